//! A scatter chart of quality against speed, as SVG.

const LEFT: f64 = 64.0;
const RIGHT: f64 = 616.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = 328.0;

fn x(milliseconds: f64) -> f64 {
    LEFT + (RIGHT - LEFT) * (milliseconds.log10() / 2.5).clamp(0.0, 1.0)
}

fn y(f1: f64) -> f64 {
    BOTTOM - (BOTTOM - TOP) * ((f1 - 0.65) / 0.3).clamp(0.0, 1.0)
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}">{words}</text>"#)
}

/// Each point is a name, CPU milliseconds a page and F1. The first is set off in colour.
pub fn svg<'a>(points: impl Iterator<Item = (&'a str, f64, f64)>) -> String {
    let grid = |path: String| format!(r##"<path d="{path}" stroke="#e3e3e3"/>"##);
    let mut parts = vec![
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 384" font-family="sans-serif" font-size="13" fill="#333">"##.into(),
        r#"<rect width="640" height="384" fill="white"/>"#.into(),
        text(16.0, 26.0, "start", "Main content found (word F1; higher is better)"),
        text((LEFT + RIGHT) / 2.0, 372.0, "middle", "CPU ms a page (log scale; left is better)"),
    ];
    for tick in [1.0, 3.0, 10.0, 30.0, 100.0, 300.0] {
        parts.push(grid(format!("M{:.0} {TOP}V{BOTTOM}", x(tick))));
        parts.push(text(x(tick), BOTTOM + 20.0, "middle", &tick.to_string()));
    }
    for tick in [0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95] {
        parts.push(grid(format!("M{LEFT} {:.0}H{RIGHT}", y(tick))));
        parts.push(text(LEFT - 8.0, y(tick) + 4.0, "end", &format!("{tick:.2}")));
    }
    for (index, (name, milliseconds, f1)) in points.enumerate() {
        let (x, y, colour) = (x(milliseconds), y(f1), if index == 0 { "#0b62d6" } else { "#777" });
        parts.push(format!(r#"<circle cx="{x:.0}" cy="{y:.0}" r="6" fill="{colour}"/>"#));
        parts.push(text(x, y - 12.0, "middle", name));
    }
    parts.join("\n") + "\n</svg>\n"
}
