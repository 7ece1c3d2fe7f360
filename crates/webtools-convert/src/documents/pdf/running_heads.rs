//! Dropping the lines that repeat at the top or foot of every page.

use std::collections::{BTreeMap, HashMap};

use super::page::{PdfBlock, PdfPage};

/// Drops a line that tops or ends three pages or more, from all but the first of them.
pub(super) fn drop_repeats(pages: &mut BTreeMap<u32, PdfPage>) {
    let mut places: HashMap<_, Vec<_>> = HashMap::new();
    for (&number, page) in pages.iter_mut() {
        // The page's marker already says this.
        let folio = PdfBlock::Paragraph(number.to_string());
        if page.blocks.len() > 1 {
            page.blocks.pop_if(|last| *last == folio);
        }
        // On a shorter page, such as a slide, the edges are the content.
        if page.blocks.len() < 3 {
            continue;
        }
        for at in [0, page.blocks.len() - 1] {
            if let PdfBlock::Paragraph(text) = &page.blocks[at] {
                places.entry((at == 0, pattern(text, number))).or_default().push((number, at));
            }
        }
    }
    for (number, at) in places.values().filter(|seen| seen.len() >= 3).flat_map(|seen| &seen[1..]) {
        if let Some(page) = pages.get_mut(number) {
            page.blocks[*at] = PdfBlock::Paragraph(String::new());
        }
    }
}

/// The text, with what may be its page number made relative to the page.
///
/// Page numbers rise with the page and so give one pattern. Totals at the foot of each page do not.
fn pattern(text: &str, page: u32) -> String {
    let mut words: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
    let labelled = words.iter().position(|word| word.eq_ignore_ascii_case("page")).map(|at| at + 1);
    let places = labelled.into_iter().chain([words.len().saturating_sub(1), 0]);
    let mut numbers = places.filter_map(|at| Some((at, words.get(at)?.parse::<u16>().ok()?)));
    // A year is not a page number.
    if let Some((at, printed)) = numbers.find(|(_, printed)| !(1900..2100).contains(printed)) {
        words[at] = format!("{:+}", i64::from(printed) - i64::from(page));
    }
    words.join(" ")
}
