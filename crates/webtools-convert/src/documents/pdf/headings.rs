//! Telling headings from other text that stands out: captions, running heads and bold lines.

use std::collections::HashMap;

use super::lines::{self, Line};
use super::page::PdfBlock;
use crate::markup::letters;

/// The share of a page's height at which its head and foot end. An inch of a letter page is 0.09.
const MARGIN: f32 = 0.075;
const MARGIN_LINES: usize = 8;

pub(super) fn mend(blocks: &mut [PdfBlock], lines: &[Line], page_height: f32) {
    let body = lines::body_size(lines);
    let (margins, inside): (Vec<_>, Vec<_>) = lines.iter().partition(|line| {
        let from_edge = line.y.min(page_height - line.y);
        (0.0..MARGIN * page_height).contains(&from_edge) && line.em < 1.5 * body
    });
    let inside: HashMap<_, _> = inside.into_iter().map(|line| (&*line.letters, line)).collect();
    // A running head may be only part of its line, and may quote a heading that is on the page.
    let is_running = |letters: &str| {
        !inside.contains_key(letters)
            && margins.iter().take(MARGIN_LINES).any(|line| line.letters.contains(letters))
    };
    let is_bold_line = |letters: &str| {
        inside.get(letters).is_some_and(|line| line.is_bold && line.em > 0.85 * body)
    };
    for at in 0..blocks.len() {
        let leads_prose = matches!(
            blocks.get(at + 1),
            Some(PdfBlock::Paragraph(text))
                if text.len() > 100 && !text.starts_with(char::is_lowercase)
        );
        match &mut blocks[at] {
            PdfBlock::Heading(_, text)
                if is_caption(text) || ends_sentence(text) || is_running(&letters(text)) =>
            {
                blocks[at] = PdfBlock::Paragraph(std::mem::take(text));
            }
            PdfBlock::Paragraph(text)
                if leads_prose && reads_as_title(text) && is_bold_line(&letters(text)) =>
            {
                blocks[at] = PdfBlock::Heading(3, std::mem::take(text));
            }
            _ => {}
        }
    }
}

/// `Table 3: Tides`, but not `Table manners`.
fn is_caption(text: &str) -> bool {
    const LABELS: [&str; 10] = [
        "figure",
        "fig.",
        "table",
        "chart",
        "diagram",
        "abbildung",
        "tabelle",
        "tableau",
        "figura",
        "tabla",
    ];
    let mut words = text.split_whitespace();
    words.next().is_some_and(|label| LABELS.contains(&label.to_lowercase().as_str()))
        && words.next().is_some_and(|number| number.contains(|c: char| c.is_ascii_digit()))
}

/// The tail of a sentence that began on the page before.
fn ends_sentence(text: &str) -> bool {
    text.starts_with(char::is_lowercase) && text.trim_end().ends_with('.')
}

fn reads_as_title(text: &str) -> bool {
    text.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
        && !text.trim_end().ends_with(['.', ',', ';', ':'])
        && text.split_whitespace().count() <= 12
        && text.chars().filter(|c| c.is_alphabetic()).count() > 3
        && !text.contains("..")
        && !is_caption(text)
}
