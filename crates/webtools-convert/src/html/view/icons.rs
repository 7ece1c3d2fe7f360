//! Whether an icon is a tick, a cross or an arrow: by its name, or else by its shape.

use svg::node::element::path::{Command, Data, Position};

use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::parse::every_attribute;
use crate::html::text::name_words;

/// In bytes. A larger drawing is no tick.
const LARGEST_DRAWING: usize = 3000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Tick,
    Cross,
    Dash,
}

impl Sign {
    pub(super) fn text(self) -> &'static str {
        match self {
            Self::Tick => "✓",
            Self::Cross => "✗",
            Self::Dash => "–",
        }
    }
}

/// Tracing a shape is slow, so it is only done where an icon is `likely` to be a sign.
pub(super) fn sign(icon: Node<'_>, likely: bool) -> Option<Sign> {
    names(icon).find_map(named).or_else(|| drawn(if likely { source(icon) } else { "" }))
}

/// The arrow that an icon's name makes it.
pub(super) fn direction(icon: Node<'_>) -> Option<&'static str> {
    let mut arrow = None;
    for name in names(icon).filter(|it| !it.contains("thumb") && !it.contains("vote")) {
        name_words(name, |word| match word {
            b"up" | b"upward" | b"increase" | b"rise" | b"gain" => arrow = arrow.or(Some("▲")),
            b"down" | b"downward" | b"decrease" | b"fall" | b"loss" => arrow = arrow.or(Some("▼")),
            _ => {}
        });
    }
    // One icon may serve for both directions, turned over by a class.
    let is_turned = icon.classes().any(|it| it.ends_with("rotate-180"));
    arrow.map(|it| if (it == "▲") != is_turned { "▲" } else { "▼" })
}

fn source(icon: Node<'_>) -> &str {
    icon.attr(Attr::Source).filter(|it| it.len() <= LARGEST_DRAWING).unwrap_or_default()
}

/// All that an icon is called: by its attributes, its symbol, its file and its classes.
fn names(icon: Node<'_>) -> impl Iterator<Item = &str> {
    let source = source(icon);
    let file = |name| icon.attr(name).filter(|it| !it.starts_with("data:")).and_then(file_name);
    let ligature =
        icon.is(Hints::LIGATURE).then(|| icon.descendants().map(Node::text)).into_iter().flatten();
    let symbols = every_attribute(if source.contains("<use") { source } else { "" })
        .filter(|(_, name, _)| name.ends_with("href"))
        .filter_map(|(.., address)| address.rsplit('#').next());
    let title = source.split_once("<title>").and_then(|(_, it)| it.split('<').next());
    let names = [Attr::Icon, Attr::Name, Attr::Component, Attr::Alt, Attr::AriaLabel, Attr::Title];
    let names = names.into_iter().filter_map(move |name| icon.attr(name)).chain(title);
    let names = names
        .chain(ligature.map(|it| if it.trim() == "clear" { "cross" } else { it }))
        .chain(symbols)
        .chain(file(Attr::LazySrc).or(file(Attr::Src)));
    // Utility classes such as `translate-x-1` are no names.
    let classes = icon.classes().filter(|it| {
        !it.contains(':') && !it.ends_with(|c: char| c.is_ascii_digit()) || it.contains("check")
    });
    names.chain(classes)
}

fn file_name(address: &str) -> Option<&str> {
    address.split('?').next()?.rsplit('/').next()
}

fn named(name: &str) -> Option<Sign> {
    /// "No image yet for this product" is a description.
    const LONGEST_NAME: usize = 48;
    if name.len() > LONGEST_NAME || name.split_whitespace().nth(2).is_some() {
        return None;
    }
    // The `x` of `fa-2x` and `tick@2x.png` is a size.
    let is_size = |at: usize| name[..at].ends_with(|c: char| c.is_ascii_digit());
    let name =
        name.match_indices('x').find(|(at, _)| is_size(*at)).map_or(name, |(at, _)| &name[..at]);
    match Hints::of_name(name) {
        hints if hints.contains(Hints::CROSS) => Some(Sign::Cross),
        hints if hints.contains(Hints::TICK) => Some(Sign::Tick),
        hints if hints.contains(Hints::DASH) => Some(Sign::Dash),
        _ if matches!(name.trim(), "true" | "Available" | "available") => Some(Sign::Tick),
        _ if matches!(name.trim(), "false" | "ClearIcon") => Some(Sign::Cross),
        _ => None,
    }
}

type Point = (f32, f32);

/// The strokes that slant one way: their length, and their middles weighted by it.
#[derive(Clone, Copy, Default)]
struct Strokes {
    length: f32,
    sum: Point,
}

/// A cross has as much rising stroke as falling, about one middle. A tick falls a little and then
/// rises about twice as far, to the right of that.
fn drawn(source: &str) -> Option<Sign> {
    let [mut rising, mut falling] = [Strokes::default(); 2];
    for ((x1, y1), (x2, y2)) in lines(source) {
        let (across, down) = (x2 - x1, y2 - y1);
        let length = across.hypot(down);
        if (0.5..2.0).contains(&(down / across).abs()) {
            let strokes = if across * down < 0.0 { &mut rising } else { &mut falling };
            strokes.length += length;
            strokes.sum.0 += length * (x1 + x2) / 2.0;
            strokes.sum.1 += length * (y1 + y2) / 2.0;
        }
    }
    let middle = |it: Strokes| (it.sum.0 / it.length, it.sum.1 / it.length);
    let (right, down) =
        (middle(rising).0 - middle(falling).0, middle(rising).1 - middle(falling).1);
    match rising.length / falling.length {
        0.85..1.18 if right.hypot(down) < 0.05 * rising.length => Some(Sign::Cross),
        1.3..3.5 if right > 0.15 * rising.length && down < 0.0 => Some(Sign::Tick),
        _ => None,
    }
}

/// The straight lines of a drawing's paths, polylines and lines.
fn lines(source: &str) -> Vec<(Point, Point)> {
    let (mut lines, mut ends) = (Vec::new(), [None; 4]);
    for (tag, name, value) in every_attribute(source) {
        let end = ["x1", "y1", "x2", "y2"].iter().position(|it| *it == name);
        match (tag, name, end) {
            ("path", "d", _) => trace(value, &mut lines),
            ("polyline" | "polygon", "points", _) => trace(&format!("M{value}"), &mut lines),
            ("line", _, Some(end)) => ends[end] = value.parse().ok(),
            _ => {}
        }
        if let [Some(x1), Some(y1), Some(x2), Some(y2)] = ends {
            lines.push(((x1, y1), (x2, y2)));
            ends = [None; 4];
        }
    }
    lines
}

fn trace(path: &str, lines: &mut Vec<(Point, Point)>) {
    let (mut start, mut pen) = ((0.0, 0.0), (0.0, 0.0));
    for command in Data::parse(path).unwrap_or_default().iter() {
        let (position, numbers, each) = match command {
            Command::Close => {
                lines.push((std::mem::replace(&mut pen, start), start));
                continue;
            }
            Command::HorizontalLine(at, it) | Command::VerticalLine(at, it) => (at, it, 1),
            Command::Move(at, it)
            | Command::Line(at, it)
            | Command::SmoothQuadraticCurve(at, it) => (at, it, 2),
            Command::QuadraticCurve(at, it) | Command::SmoothCubicCurve(at, it) => (at, it, 4),
            Command::CubicCurve(at, it) => (at, it, 6),
            Command::EllipticalArc(at, it) => (at, it, 7),
        };
        for (index, step) in numbers.chunks_exact(each).enumerate() {
            let origin = if matches!(position, Position::Relative) { pen } else { (0.0, 0.0) };
            let to = match command {
                Command::HorizontalLine(..) => (origin.0 + step[0], pen.1),
                Command::VerticalLine(..) => (pen.0, origin.1 + step[0]),
                _ => (origin.0 + step[each - 2], origin.1 + step[each - 1]),
            };
            match command {
                Command::Move(..) if index == 0 => start = to,
                Command::Move(..) | Command::Line(..) => lines.push((pen, to)),
                _ => {}
            }
            pen = to;
        }
    }
}
