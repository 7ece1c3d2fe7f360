//! Finding the pages whose text is missing, and those that OCR would read more of.

use unpdf::parser::TextSpan;

use super::page::{Loss, Scan};

/// The share of a page that pictures must cover. Logos and icons stay well below it.
const LARGE_PICTURES: f32 = 0.1;

pub(super) fn of(page: &unpdf::Page, is_empty: bool) -> Option<Loss> {
    // A scan often carries a stamp or a page number as real text.
    let only_margins =
        page.invisible_text_chars == 0 && page.painted_text_chars == page.margin_text_chars;
    let is_drawn = page.image_op_count > 0 || page.fill_op_count > 1;
    if page.undecodable_content_streams > 0 {
        Some(Loss::Damaged)
    } else if page.suppressed_text_runs > 0 {
        Some(Loss::Undecodable)
    } else if (is_empty && is_drawn) || (only_margins && page.image_coverage > 0.5) {
        Some(Loss::Scanned)
    } else {
        None
    }
}

pub(super) fn part_for_ocr(
    page: &unpdf::Page,
    loss: Option<Loss>,
    spans: &[TextSpan],
) -> Option<Scan> {
    let area: f32 = spans.iter().map(|span| span.width * span.font_size).sum();
    let text_coverage = area / (page.width * page.height);
    // Invisible text is an earlier OCR of the pictures.
    let is_mostly_pictures =
        page.invisible_text_chars == 0 && page.image_coverage > LARGE_PICTURES.max(text_coverage);
    match loss {
        Some(Loss::Scanned) if spans.is_empty() => Some(Scan::Whole),
        Some(Loss::Scanned) => Some(Scan::Pictures),
        Some(Loss::Undecodable) if page.suppressed_text_runs > spans.len() => Some(Scan::Whole),
        _ => is_mostly_pictures.then_some(Scan::Pictures),
    }
}
