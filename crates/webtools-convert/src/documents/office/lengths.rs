//! The formats' units of length, as points.

use crate::documents::xml::Element;

const EMUS_PER_POINT: f64 = 12_700.0;
pub(super) const TWIPS_PER_POINT: f64 = 20.0;

/// A length with its unit, such as `2.5cm`.
pub(super) fn points(length: &str) -> Option<f64> {
    let units = [("pt", 1.0), ("in", 72.0), ("cm", 72.0 / 2.54), ("mm", 7.2 / 2.54), ("px", 0.75)];
    units.into_iter().find_map(|(unit, points)| {
        Some(length.strip_suffix(unit)?.trim().parse::<f64>().ok()? * points)
    })
}

/// The width and height that an extent of DrawingML states.
pub(super) fn size_of_extent(extent: &Element) -> Option<[f64; 2]> {
    Some([extent.number("cx")?, extent.number("cy")?].map(|emus: f64| emus / EMUS_PER_POINT))
}
