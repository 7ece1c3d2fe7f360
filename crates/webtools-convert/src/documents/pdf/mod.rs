//! PDFs: which pages to read in the time and room given, and what to say about the rest.

mod columns;
mod comments;
mod doubles;
mod excerpt;
mod file;
mod folios;
mod headings;
mod hyphens;
mod layout;
mod levels;
mod lines;
mod losses;
mod notes;
mod page;
mod paragraphs;
mod running_heads;
#[cfg(feature = "ocr")]
pub(super) mod scans;
mod scripts;
mod streams;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Instant;

use self::file::PdfFile;
use self::page::{Loss, Ocr, PdfBlock, PdfPage};
use super::{count, damaged, is_placeholder_title};
use crate::markup::{Markup, OUTPUT_BYTES};
use crate::{Converted, Error, ErrorKind, Format, Input, Via};

pub(super) fn has_header(bytes: &[u8]) -> bool {
    memchr::memmem::find(&bytes[..bytes.len().min(crate::SNIFF_BYTES)], b"%PDF-").is_some()
}

pub(super) fn read(input: &Input<'_>) -> Result<Converted, Error> {
    let stop_at = time_to_stop(input);
    let mut bytes = 0;
    read_until(input, |page| {
        bytes += page.bytes();
        bytes > OUTPUT_BYTES || stop_at.is_some_and(|stop_at| Instant::now() >= stop_at)
    })
}

/// A tenth of the time is kept for the page in hand, and for passing the result on.
fn time_to_stop(input: &Input<'_>) -> Option<Instant> {
    input.deadline.map(|end| end - end.saturating_duration_since(Instant::now()) / 10)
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

    #[cfg(feature = "ocr")]
    if let Some(ocr) = input.ocr {
        scans::read_pages(&file, &mut pages, first, input, ocr)?;
    }

    let rest = notes::on_the_rest(&pages, first, total);
    let fields = file.filled_fields();
    if rest.is_none() && fields.is_empty() {
        require_text(&pages)?;
    }
    if input.format != Format::Full {
        running_heads::drop_repeats(&mut pages);
    }
    let comments_left_out = add_comments(&file, &mut pages, input.format);
    let mut document = assemble(&pages, markup);
    if !fields.is_empty() {
        let heading = markup.heading(2, "Form fields");
        let rows = [vec![vec!["Field".into(), "Value".into()]], fields].concat();
        document.content += &format!("\n\n{heading}\n\n{}", markup.table(&rows));
    }
    document.title = file.title().filter(|title| !is_placeholder_title(title));
    document.title = document.title.or_else(|| opening_heading(pages.get(&1)?));
    document.metadata = file.metadata();
    let numbers = |is_listed: fn(&PdfPage) -> bool| {
        pages.iter().filter(|(_, page)| is_listed(page)).map(|(number, _)| *number).collect()
    };
    document.scanned_pages = numbers(|page| page.loss == Some(Loss::Scanned));
    document.pages_awaiting_ocr = numbers(|page| page.ocr == Some(Ocr::Awaited));
    document.needs_ocr = pages.values().any(|page| matches!(page.ocr, Some(Ocr::Needed(_))));
    document.notes = notes::on_pages(&pages);
    if comments_left_out > 0 {
        document.notes.push(format!("format=full adds {}", count(comments_left_out, "comment")));
    }
    if file.has_lost_pages() {
        document.notes.push("the file is damaged, so pages are missing".into());
    }
    document.partial = rest.is_some();
    document.notes.extend(rest);
    Ok(document)
}

/// Puts comments at the foot of their pages, and counts those that this format leaves out.
fn add_comments(file: &PdfFile, pages: &mut BTreeMap<u32, PdfPage>, format: Format) -> usize {
    let mut left_out = 0;
    for (number, page) in pages {
        for comment in file.comments(*number) {
            if comment.is_printed || format == Format::Full {
                page.add_comment(comment);
            } else {
                left_out += 1;
            }
        }
    }
    left_out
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
