//! Marking, in a copy of the file, two things that anydoc's model has no place for.
//!
//! It runs slides together, so an untitled one would read as part of the one before and none could
//! be cited by number. And it drops superscripts, so a million written as 10⁶ would read 106.

use std::collections::BTreeMap;

use anydoc::model::{Block, Inline};

use crate::documents::limits;
use crate::documents::package::Package;

/// A noncharacter, which no real slide holds.
const ODP_MARK: &str = "\u{FDD0}";

pub(super) fn docx(package: &mut Package<'_>) -> Option<Vec<u8>> {
    let is_text = |name: &str| {
        matches!(name, "word/document.xml" | "word/footnotes.xml" | "word/endnotes.xml")
    };
    let parts = raised_parts(package, is_text, "w", |run| run.contains(r#"w:val="superscript""#));
    package.with_parts(&parts)
}

/// Also makes each slide link to itself, as anydoc writes a numbered anchor on a linked slide.
pub(super) fn pptx(package: &mut Package<'_>) -> Option<Vec<u8>> {
    const FOLDER: &str = "ppt/slides/_rels/";
    const SLIDE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/slide";
    const END: &str = "</Relationships>";
    let is_raised = |run: &str| {
        run.rsplit_once(" baseline=\"").is_some_and(|(_, shift)| !shift.starts_with(['0', '-']))
    };
    let mut parts = raised_parts(package, |name| name.starts_with("ppt/slides/s"), "a", is_raised);
    parts.extend(package.names(|name| name.starts_with(FOLDER)).into_iter().filter_map(|name| {
        let slide = name.strip_prefix(FOLDER)?.strip_suffix(".rels")?;
        let link = format!(r#"<Relationship Id="self" Type="{SLIDE}" Target="{slide}"/>{END}"#);
        let links = package.text_part(&name)?.replacen(END, &link, 1);
        Some((name, links))
    }));
    package.with_parts(&parts)
}

/// Puts a slide that holds only the mark before each real one.
pub(super) fn odp(package: &mut Package<'_>) -> Option<Vec<u8>> {
    const START: &str = "<draw:page ";
    let marker =
        format!("<draw:page><draw:rect><text:p>{ODP_MARK}</text:p></draw:rect></draw:page>{START}");
    // The mark is longer than an empty slide, so countless empty ones must not each get it.
    let content = package.text_part("content.xml")?.replacen(START, &marker, limits::ENTRIES);
    package.with_parts(&BTreeMap::from([("content.xml".into(), content)]))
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

/// The wanted parts that have a raised number, with `^` put before each. "1st" needs none.
fn raised_parts(
    package: &mut Package<'_>,
    wanted: impl Fn(&str) -> bool,
    prefix: &str,
    is_raised: impl Fn(&str) -> bool,
) -> BTreeMap<String, String> {
    let (run_start, run_end) = (format!("<{prefix}:rPr"), format!("</{prefix}:r>"));
    let text_end = format!("</{prefix}:t>");
    let raise = |xml: &str| {
        let mut marked = String::with_capacity(xml.len());
        let mut was_raised = false;
        for run in xml.split_inclusive(&run_end) {
            let text_at = run.rfind(&text_end).and_then(|end| run[..end].rfind('>'));
            let (tags, text) = run.split_at(text_at.map_or(run.len(), |at| at + 1));
            let raised = tags.rsplit_once(&run_start).is_some_and(|(_, style)| is_raised(style));
            let is_number = text.starts_with(|c: char| c.is_ascii_digit() || "-−+".contains(c));
            marked.extend([tags, if raised && is_number && !was_raised { "^" } else { "" }, text]);
            was_raised = raised;
        }
        (marked.len() > xml.len()).then_some(marked)
    };
    let names = package.names(wanted).into_iter();
    names.filter_map(|name| Some((name.clone(), raise(&package.text_part(&name)?)?))).collect()
}
