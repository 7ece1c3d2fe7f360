//! PDFs: which pages to read in the time and room given, and what to say about the rest.

mod columns;
mod file;
mod headings;
mod hyphens;
mod page;
mod running_heads;
mod scripts;
mod streams;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Instant;

use self::file::PdfFile;
use self::page::{Loss, PdfBlock, PdfPage};
use super::{damaged, is_placeholder_title};
use crate::markup::{Markup, OUTPUT_BYTES};
use crate::{Converted, Error, ErrorKind, Format, Input, Via};

pub(super) fn has_header(bytes: &[u8]) -> bool {
    memchr::memmem::find(&bytes[..bytes.len().min(crate::SNIFF_BYTES)], b"%PDF-").is_some()
}

pub(super) fn read(input: &Input<'_>) -> Result<Converted, Error> {
    // A tenth of the time is kept for the page in hand, and for passing the result on.
    let stop_at =
        input.deadline.map(|end| end - end.saturating_duration_since(Instant::now()) / 10);
    let mut bytes = 0;
    read_until(input, |page| {
        bytes += page.bytes();
        bytes > OUTPUT_BYTES || stop_at.is_some_and(|stop_at| Instant::now() >= stop_at)
    })
}

/// Reads from the requested page to the end, and then the earlier ones.
fn read_until(
    input: &Input<'_>,
    mut is_enough: impl FnMut(&PdfPage) -> bool,
) -> Result<Converted, Error> {
    streams::check(input)?;
    let markup = Markup::from(input.format);
    let file = PdfFile::open(input.bytes, markup)?;
    let total = file.page_count();
    let first = input.requested_page().filter(|page| (1..=total).contains(page)).unwrap_or(1);

    let mut pages = BTreeMap::new();
    let mut keep = |number, page: PdfPage| {
        let stop = is_enough(&page) || input.checkpoint().is_err();
        pages.insert(number, page);
        if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    if file.read(first..=total, &mut keep).is_continue() {
        let _ = file.read(1..=first - 1, &mut keep);
    }
    input.checkpoint()?;

    let unread: Vec<_> = (first..=total).chain(1..first).skip(pages.len()).collect();
    let fields = file.filled_fields();
    if unread.is_empty() && fields.is_empty() {
        require_text(&pages)?;
    }
    if input.format != Format::Full {
        running_heads::drop_repeats(&mut pages);
    }
    let mut document = assemble(&pages, markup);
    if !fields.is_empty() {
        let heading = markup.heading(2, "Form fields");
        let rows = [vec![vec!["Field".into(), "Value".into()]], fields].concat();
        document.content += &format!("\n\n{heading}\n\n{}", markup.table(&rows));
    }
    document.title = file.title().filter(|title| !is_placeholder_title(title));
    document.title = document.title.or_else(|| opening_heading(pages.get(&1)?));
    document.metadata = file.metadata();
    document.notes = loss_notes(&pages);
    let scanned = pages.iter().filter(|(_, page)| page.loss == Some(Loss::Scanned));
    document.scanned_pages = scanned.map(|(number, _)| *number).collect();
    if file.has_lost_pages() {
        document.notes.push("the file is damaged, so pages are missing".into());
    }
    if let Some(next) = unread.first() {
        document.partial = true;
        let unread = page_list((1..=total).filter(|page| !pages.contains_key(page)));
        document
            .notes
            .push(format!("{unread} of {total} not read; #page={next} on the URL continues"));
    }
    Ok(document)
}

fn require_text(pages: &BTreeMap<u32, PdfPage>) -> Result<(), Error> {
    let any = |loss| pages.values().any(|page| page.loss == Some(loss));
    if pages.values().any(|page| !page.blocks.is_empty()) {
        Ok(())
    } else if pages.is_empty() || any(Loss::Damaged) {
        Err(damaged("none of its pages can be read"))
    } else if any(Loss::Undecodable) {
        Err(Error::new(ErrorKind::Scanned, "the PDF's fonts map to no text, so it needs OCR"))
    } else if any(Loss::Scanned) {
        Err(Error::new(ErrorKind::Scanned, "the PDF is scanned: its pages are pictures, not text"))
    } else {
        Ok(())
    }
}

fn assemble(pages: &BTreeMap<u32, PdfPage>, markup: Markup) -> Converted {
    let mut document = Converted::new("", Via::Converted);
    let mut offset = 0;
    for (number, page) in pages {
        let text = format!("[Page {number}]\n{}", page.write(markup));
        let text = text.trim_end();
        if offset > 0 {
            document.content += "\n\n";
        }
        document.anchors.insert(format!("page={number}"), offset);
        document.content += text;
        offset += text.chars().count() + 2;
    }
    document
}

fn opening_heading(first_page: &PdfPage) -> Option<String> {
    let headings = first_page.blocks.iter().take(5).filter_map(|block| match block {
        PdfBlock::Heading(level, text) => Some((level, text)),
        _ => None,
    });
    headings.min_by_key(|(level, _)| **level).map(|(_, text)| text.clone())
}

fn loss_notes(pages: &BTreeMap<u32, PdfPage>) -> Vec<String> {
    const WORDING: [(Loss, &str); 3] = [
        (Loss::Scanned, "had no text, only pictures"),
        (Loss::Undecodable, "had some text that could not be decoded"),
        (Loss::Damaged, "could not be read in full"),
    ];
    let notes = WORDING.into_iter().filter_map(|(loss, wording)| {
        let mut affected = pages.iter().filter(|(_, page)| page.loss == Some(loss)).peekable();
        affected.peek()?;
        Some(format!("{} {wording}", page_list(affected.map(|(number, _)| *number))))
    });
    notes.collect()
}

/// `page 2`, or `pages 2, 5–7 and 40 more`, from ascending numbers.
fn page_list(pages: impl Iterator<Item = u32>) -> String {
    const RANGES_SHOWN: usize = 8;
    let pages: Vec<_> = pages.collect();
    let mut ranges = pages.chunk_by(|a, b| a + 1 == *b);
    let shown = ranges.by_ref().take(RANGES_SHOWN).map(|range| match range {
        [first, .., last] => format!("{first}–{last}"),
        _ => range[0].to_string(),
    });
    let shown = shown.collect::<Vec<_>>().join(", ");
    match ranges.flatten().count() {
        0 if pages.len() == 1 => format!("page {shown}"),
        0 => format!("pages {shown}"),
        more => format!("pages {shown} and {more} more"),
    }
}
