//! Giving headings levels that agree from page to page.
//!
//! unpdf ranks type sizes one page at a time, so a subsection is a top heading on any page that has
//! nothing larger. A heading's number and the file's bookmarks know better.

use std::collections::HashMap;

use super::page::{PdfBlock, PdfPage};
use crate::markup::one_line;

/// The depth of each title in the file's own table of contents.
#[derive(Debug, Default)]
pub(super) struct Bookmarks(HashMap<String, u8>);

impl Bookmarks {
    pub(super) fn insert(&mut self, title: &str, level: u8) {
        self.0.entry(key(title)).or_insert(level);
    }

    pub(super) fn correct_levels(&self, page: &mut PdfPage, is_first: bool) {
        for block in &mut page.blocks {
            let PdfBlock::Heading(level, text) = block else { continue };
            match numbered_level(text).or_else(|| self.level(text)) {
                Some(known) => *level = known,
                // What the contents leave out is minor, except for the document's title.
                None if !self.0.is_empty() && !is_first => *level = (*level).max(3),
                None => {}
            }
        }
    }

    fn level(&self, heading: &str) -> Option<u8> {
        // A bookmark may leave out a label such as "IV." or "Appendix B".
        let words: Vec<_> = heading.split_whitespace().collect();
        let keys = (0..words.len().min(3)).map(|skipped| key(&words[skipped..].concat()));
        keys.filter(|key| !key.is_empty()).find_map(|key| self.0.get(&key).copied())
    }
}

fn key(title: &str) -> String {
    one_line(title).chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// 2 for "3.1 Tides" or "B.1 Tides". A number with no dot may be a year or a count.
fn numbered_level(heading: &str) -> Option<u8> {
    let (number, _) = heading.trim_start().split_once(' ')?;
    let (chapter, sections) = number.trim_end_matches('.').split_once('.')?;
    let is_number = |part: &str| part.parse::<u8>().is_ok();
    let is_numbered =
        (is_number(chapter) || chapter.len() == 1) && sections.split('.').all(is_number);
    is_numbered.then(|| 1 + sections.split('.').count().min(5) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_bookmarks_overrule_type_size() {
        let mut bookmarks = Bookmarks::default();
        bookmarks.insert("4 Currents", 1);
        bookmarks.insert("Eddies", 2);
        let cases = [
            ("3.1 Tides", 1, 2),
            ("B.1.2. Tides", 1, 3),
            ("4 CURRENTS", 3, 1),
            ("Appendix C Eddies", 1, 2),
            ("Key points", 1, 3),
        ];
        for (text, guessed, level) in cases {
            let mut page = PdfPage {
                blocks: vec![PdfBlock::Heading(guessed, text.into())],
                ..PdfPage::default()
            };
            bookmarks.correct_levels(&mut page, false);
            assert_eq!(page.blocks, [PdfBlock::Heading(level, text.into())]);
        }
    }
}
