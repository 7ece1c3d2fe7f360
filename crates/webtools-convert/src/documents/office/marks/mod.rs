//! Writing out as plain text, in a copy of the file, what anydoc's model has no place for.
//!
//! Left to itself it would read 10⁶ as 106, 5 µg as 5 g and a ticked box as nothing, show hidden text
//! as any other, and run slides together with their boxes in stacking order.

mod open_document;
mod reading_order;
mod rtf;
mod slides;
mod word;

use anydoc::model::{Block, Inline};

pub(super) use self::open_document::mark as open_document;
pub(super) use self::rtf::mark as rtf;
pub(super) use self::slides::mark as pptx;
pub(super) use self::word::mark as docx;
use crate::documents::package::{Package, Parts};
use crate::documents::raised;

/// A noncharacter, which no real slide holds.
const ODP_MARK: &str = "\u{FDD0}";

pub(super) fn epub(package: &mut Package<'_>) -> Parts {
    let mut parts = Parts::new();
    for chapter in package.names(|name| name.ends_with("html") || name.ends_with(".htm")) {
        package.edit(&chapter, &mut parts, |root, _| {
            root.edit(&mut |parent| raised::mark(parent, |child| child.name() == "sup"));
        });
    }
    parts
}

/// The number of the slide that `block` starts, if it is a slide's mark.
pub(super) fn slide_number(block: &Block, previous: usize) -> Option<usize> {
    let Block::Paragraph(inlines) = block else { return None };
    match inlines.as_slice() {
        [Inline::Anchor(anchor)] => anchor.strip_prefix("slide-")?.parse().ok(),
        [Inline::Text { text, .. }] if text == ODP_MARK => Some(previous + 1),
        _ => None,
    }
}
