//! Finding where each slide starts.
//!
//! anydoc runs slides together, so an untitled one would read as part of the one before, and none
//! could be cited by number. A copy of the file is given a mark on every slide that anydoc passes on.

use anydoc::model::{Block, Inline};

use crate::documents::limits;
use crate::documents::package::Package;

/// A noncharacter, which no real slide holds.
const ODP_MARK: &str = "\u{FDD0}";

/// Makes each slide link to itself, as anydoc writes a numbered anchor on every linked slide.
pub(super) fn mark_pptx(package: &mut Package<'_>) -> Option<Vec<u8>> {
    const FOLDER: &str = "ppt/slides/_rels/";
    const SLIDE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/slide";
    const END: &str = "</Relationships>";
    let names = package.names(|name| name.starts_with(FOLDER));
    let marked = names.into_iter().filter_map(|name| {
        let slide = name.strip_prefix(FOLDER)?.strip_suffix(".rels")?;
        let link = format!(r#"<Relationship Id="self" Type="{SLIDE}" Target="{slide}"/>{END}"#);
        let links = package.text_part(&name)?.replacen(END, &link, 1);
        Some((name, links))
    });
    let marked: Vec<_> = marked.collect();
    package.with_parts(&marked).ok()
}

/// Puts a slide that holds only the mark before each real one.
pub(super) fn mark_odp(package: &mut Package<'_>) -> Option<Vec<u8>> {
    const START: &str = "<draw:page ";
    let marker =
        format!("<draw:page><draw:rect><text:p>{ODP_MARK}</text:p></draw:rect></draw:page>{START}");
    let content = package.text_part("content.xml")?;
    // The mark is longer than an empty slide, so a file of those must not be multiplied.
    let content = content.replacen(START, &marker, limits::ENTRIES);
    package.with_parts(&[("content.xml".into(), content)]).ok()
}

/// The number of the slide that `block` starts, if it is a mark.
pub(super) fn started_by(block: &Block, previous: usize) -> Option<usize> {
    let Block::Paragraph(inlines) = block else { return None };
    match inlines.as_slice() {
        [Inline::Anchor(anchor)] => anchor.strip_prefix("slide-")?.parse().ok(),
        [Inline::Text { text, .. }] if text == ODP_MARK => Some(previous + 1),
        _ => None,
    }
}
