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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::pdf::page::PdfBlock::Paragraph;

    #[test]
    fn letters_are_halved_only_where_all_come_in_pairs() {
        for (text, read) in [("𝑦𝑦 = 2𝑎𝑎𝑥𝑥, too", "𝑦 = 2𝑎𝑥, too"), ("𝑥𝑥 = 𝑦", "𝑥𝑥 = 𝑦")]
        {
            let mut page = PdfPage { blocks: vec![Paragraph(text.into())], ..PdfPage::default() };
            undo(&mut page);
            assert_eq!(page.blocks, [Paragraph(read.into())]);
        }
    }
}
