//! A mark in the place of each picture that may hold text.

use crate::documents::pdf::page::{Block, Content, Look};
use crate::documents::pdf::sheet::{Picture, Sheet};
use crate::documents::pictures::may_hold_text;

/// More than this many are tiles or ornaments.
const MOST_PICTURES: usize = 40;

/// Their bounds are as seen by a reader for whom text at `angle` is level.
pub(super) fn blocks(sheet: &Sheet, angle: u16) -> Vec<Block> {
    let mut pictures = sheet.pictures.clone();
    // One picture is often drawn in strips, one after another.
    pictures.dedup_by(|strip, whole| {
        let is_part = strip.bounds.touches(whole.bounds.grown(1.0));
        whole.bounds = if is_part { whole.bounds.union(strip.bounds) } else { whole.bounds };
        is_part
    });
    let is_large = |it: &Picture| {
        let bounds = it.bounds.turned(angle);
        may_hold_text([bounds.width(), bounds.height()].map(f64::from))
    };
    // A picture with text over it is a background, or a scan that has been read already.
    let is_bare = |it: &Picture| {
        sheet
            .glyphs
            .iter()
            .filter(|glyph| {
                it.bounds.grown(-2.0).holds((glyph.x, glyph.y)) && glyph.character != ' '
            })
            .nth(30)
            .is_none()
    };
    let shown = pictures.into_iter().filter(is_large).take(MOST_PICTURES).filter(is_bare);
    let block = |Picture { bounds, description }| Block {
        content: Content::Picture(description),
        // Lines that touch its edge are beside it, and not across it.
        bounds: bounds.turned(angle).grown(-4.0),
        look: Look::default(),
    };
    shown.map(block).collect()
}
