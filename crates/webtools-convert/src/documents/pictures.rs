//! What stands in a document's text in place of a picture.

use crate::markup::one_line;

/// A width and a height, in points.
pub(super) type Size = [f64; 2];

/// A picture of unknown size counts as large, as a needless mark costs less than a missing one.
pub(super) const UNKNOWN_SIZE: Size = [f64::INFINITY; 2];

/// Whether a picture is more than an icon, a signature or a logo.
pub(super) fn may_hold_text([width, height]: Size) -> bool {
    width >= 110.0 && height >= 30.0
}

pub(super) fn mark(description: &str) -> String {
    match one_line(description) {
        words if words.is_empty() => "[Image]".into(),
        words => format!("[Image: {words}]"),
    }
}
