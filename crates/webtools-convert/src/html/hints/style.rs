//! Hints from a `style` attribute.

use super::Hints;
use crate::html::dom::declarations;

/// No layout puts something that it means to show this many pixels off the page.
const OFF_SCREEN: f32 = -999.0;

pub(super) fn of_style(style: &str) -> Hints {
    let style = style.to_ascii_lowercase();
    let has = |wanted: &str| declarations(&style).any(|(it, _)| it.starts_with(wanted));
    let mut hints = Hints::empty();
    let (mut clips, mut has_no_room) = (false, false);
    for (property, value) in declarations(&style) {
        let number = || value.trim_end_matches(|c: char| c.is_alphabetic() || c == '%').parse();
        let at_most = |limit: f32| number().is_ok_and(|number: f32| number <= limit);
        hints |= match (property, value) {
            ("display", "none") | ("visibility", "hidden" | "collapse") => Hints::HIDDEN,
            ("display", "flex" | "inline-flex" | "grid" | "inline-grid") => Hints::SPREADS,
            ("display", "block") | ("float", "right") => Hints::SPACED,
            ("display", "table") => Hints::TABLE,
            ("display", "table-row") => Hints::ROW,
            ("display", "table-cell") => Hints::CELL,
            ("margin-left" | "margin-right" | "padding-left" | "padding-right", _)
                if !at_most(0.0) =>
            {
                Hints::SPACED
            }
            ("font-size", _) if at_most(0.0) => Hints::INKLESS,
            // A script fades in a section that starts out transparent and displaced.
            ("opacity", _) if at_most(0.0) && !has("trans") && !has("will-change") => {
                Hints::INKLESS
            }
            ("opacity", _) if at_most(0.6) => Hints::GREYED,
            ("left" | "top" | "right" | "text-indent", _) if at_most(OFF_SCREEN) => Hints::OFF_PAGE,
            ("text-decoration" | "text-decoration-line", _) if value.contains("line-through") => {
                Hints::STRUCK
            }
            ("white-space", _) if value.starts_with("pre") => Hints::KEEPS_SPACES,
            ("font-family", _) if value.contains("monospace") => Hints::MONOSPACE,
            ("user-select", "none") => Hints::GUTTER,
            ("color" | "font-family" | "font-size" | "font-weight" | "letter-spacing", _) => {
                Hints::RUN
            }
            _ => Hints::empty(),
        };
        clips |= (property, value) == ("overflow", "hidden");
        has_no_room |= matches!(property, "height" | "max-height" | "width") && at_most(1.0);
    }
    match clips && has_no_room {
        true if has("clip") => hints | Hints::SPOKEN,
        true if !has("padding") => hints | Hints::OFF_PAGE,
        _ => hints,
    }
}
