//! Marking, in a copy of the file, what anydoc's model has no place for.
//!
//! It runs slides together, so an untitled one would read as part of the one before and none could
//! be cited by number. It drops superscripts, so a million written as 10⁶ would read 106. And it
//! runs an OpenDocument comment, with its author and date, into the sentence that holds it.

use std::collections::{BTreeMap, HashSet};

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

/// Also puts a slide that holds only the mark before each real one.
pub(super) fn open_document(package: &mut Package<'_>) -> Option<Vec<u8>> {
    const SLIDE: &str = "<draw:page ";
    let marker =
        format!("<draw:page><draw:rect><text:p>{ODP_MARK}</text:p></draw:rect></draw:page>{SLIDE}");
    let original = package.text_part("content.xml")?;
    // A mark is longer than what it marks, so countless empty elements must not each get one.
    let mut content = original.replacen(SLIDE, &marker, limits::ENTRIES);
    let styles = original.split("<style:style style:name=\"").skip(1).filter_map(|style| {
        let (name, rest) = style.split_once('"')?;
        let (_, shift) = rest.split_once("</style:style>")?.0.split_once("text-position=\"")?;
        (!shift.starts_with(['0', '-']) && !shift.starts_with("sub")).then_some(name)
    });
    let raised: HashSet<_> =
        styles.map(|name| format!("text:span text:style-name=\"{name}\"")).collect();
    content = raise_elements(&content, |tag| raised.contains(tag));
    content = bracket_comments(&content);
    let changed = (content != original).then(|| ("content.xml".to_owned(), content));
    package.with_parts(&BTreeMap::from_iter(changed))
}

pub(super) fn epub(package: &mut Package<'_>) -> Option<Vec<u8>> {
    let chapters = package.names(|name| name.ends_with("html") || name.ends_with(".htm"));
    let parts = chapters.into_iter().filter_map(|name| {
        let original = package.text_part(&name)?;
        let marked = raise_elements(&original, |tag| tag.split(' ').next() == Some("sup"));
        (marked != original).then_some((name, marked))
    });
    let parts = parts.collect();
    package.with_parts(&parts)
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

/// The wanted parts that have a raised number, with `^` put before each.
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
            marked.extend([
                tags,
                if raised && is_number(text) && !was_raised { "^" } else { "" },
                text,
            ]);
            was_raised = raised;
        }
        (marked.len() > xml.len()).then_some(marked)
    };
    let names = package.names(wanted).into_iter();
    names.filter_map(|name| Some((name.clone(), raise(&package.text_part(&name)?)?))).collect()
}

/// Puts `^` before a number that opens a raised element.
fn raise_elements(xml: &str, is_raised: impl Fn(&str) -> bool) -> String {
    let mut marked = String::with_capacity(xml.len());
    // How many tags ago the last raised element opened. Editors split "−6" into two.
    let mut since_raised = usize::MAX;
    for piece in xml.split_inclusive('<') {
        let (tag, text) = piece.split_once('>').unwrap_or_default();
        let raised = is_raised(tag);
        if raised && is_number(text) && since_raised != 1 {
            marked.extend([tag, ">^", text]);
        } else {
            marked += piece;
        }
        since_raised = match raised {
            true => 0,
            false if text == "<" => since_raised.saturating_add(1),
            false => usize::MAX,
        };
    }
    marked
}

/// Only a number can be misread. The end of "1st" needs no mark.
fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || "-−+".contains(c))
}

/// Leaves of each comment its paragraphs, in brackets.
fn bracket_comments(xml: &str) -> String {
    const END: &str = "</office:annotation>";
    let pieces = xml.split_inclusive(END).map(|piece| {
        let bracketed = || {
            let body = piece.strip_suffix(END)?;
            let start = body.rfind("<office:annotation")?;
            let text = &body[start + body[start..].find("<text:")?..];
            let before = &body[..start];
            Some(format!("{before}<office:annotation> [Comment: {text}] {END}"))
        };
        bracketed().unwrap_or_else(|| piece.to_owned())
    });
    pieces.collect()
}
