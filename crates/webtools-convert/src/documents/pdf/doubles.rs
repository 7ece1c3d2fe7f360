//! Undoing a fault of Word's exports, which name each letter of a formula twice: `𝑥𝑥` for `𝑥`.

use super::page::PdfPage;

pub(super) fn undo(page: &mut PdfPage) {
    let mut texts: Vec<_> =
        page.prose_mut().filter(|text| text.contains(is_mathematical)).collect();
    // One letter that stands alone shows that the pairs are meant.
    if !texts.iter().all(|text| is_all_pairs(text)) {
        return;
    }
    for text in &mut texts {
        let mut is_first = false;
        text.retain(|c| {
            is_first ^= is_mathematical(c);
            is_first || !is_mathematical(c)
        });
    }
}

fn is_all_pairs(text: &str) -> bool {
    let characters: Vec<_> = text.chars().collect();
    let mut runs = characters.split(|c| !is_mathematical(*c));
    runs.all(|run| run.chunks(2).all(|pair| matches!(pair, [a, b] if a == b)))
}

fn is_mathematical(c: char) -> bool {
    ('\u{1D400}'..='\u{1D7FF}').contains(&c)
}
