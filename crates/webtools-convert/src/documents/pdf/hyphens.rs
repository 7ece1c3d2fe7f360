//! Rejoining words that were broken at the end of a line, which arrive as `type- setting`.

use std::collections::HashSet;

use super::page::PdfPage;

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{AD}'];

/// Words that follow a hyphen left hanging on purpose, as in "pre- and post-war".
const CONJUNCTIONS: [&str; 8] = ["and", "or", "to", "und", "oder", "bzw", "och", "og"];

pub(super) fn rejoin(page: &mut PdfPage) {
    let mut compounds = HashSet::new();
    for text in page.prose_mut() {
        compounds.extend(text.split(' ').map(bare).filter(|word| word.contains('-')).map(fold));
    }
    for text in page.prose_mut() {
        *text = rejoined(text, &compounds);
    }
}

/// `compounds` are the words seen whole with a hyphen, which therefore keep it.
fn rejoined(text: &str, compounds: &HashSet<String>) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut words = text.split(' ').peekable();
    while let Some(word) = words.next() {
        let Some(next) = words.peek() else { return joined + word };
        match word.strip_suffix(HYPHENS) {
            Some(stem) if stem.ends_with(char::is_alphanumeric) && continues(stem, next) => {
                let is_compound = !next.starts_with(char::is_lowercase)
                    || !stem.ends_with(char::is_lowercase)
                    || stem.contains('-')
                    || compounds.contains(&fold(bare(&format!("{word}{next}"))));
                joined += if is_compound { word } else { stem };
            }
            _ => joined.extend([word, " "]),
        }
    }
    joined
}

/// A single letter or digit before the hyphen is more often a list's label or a formula's term.
fn continues(stem: &str, next: &str) -> bool {
    stem.chars().count() > 1
        && next.starts_with(char::is_alphanumeric)
        && !CONJUNCTIONS.contains(&bare(next))
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

fn fold(word: &str) -> String {
    word.to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::super::page::PdfBlock;
    use super::*;

    #[test]
    fn a_broken_word_loses_its_hyphen_and_a_compound_keeps_it() {
        let cases = [
            ("type- setting", "typesetting"),
            ("Stra\u{AD} ße", "Straße"),
            ("pre- and post-war", "pre- and post-war"),
            ("Well-known, or well- known.", "Well-known, or well-known."),
            ("state-of- the-art", "state-of-the-art"),
            ("Navier- Stokes, pages 298- 306", "Navier-Stokes, pages 298-306"),
            ("high - low, a- b", "high - low, a- b"),
        ];
        for (broken, whole) in cases {
            let mut page =
                PdfPage { blocks: vec![PdfBlock::Paragraph(broken.into())], ..PdfPage::default() };
            rejoin(&mut page);
            assert_eq!(page.blocks, [PdfBlock::Paragraph(whole.into())]);
        }
    }
}
