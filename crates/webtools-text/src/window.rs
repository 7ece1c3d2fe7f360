//! Cutting a window from a page.

use std::ops::Range;

use crate::line::prefix;
use crate::{Document, Link};

/// A stretch of a page, verbatim, with what is needed to read it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The text.
    pub content: String,
    /// Where it starts.
    pub offset: usize,
    /// Where the next window starts. `None` at the end of the page.
    pub next_offset: Option<usize>,
    /// The header row of the table that it starts inside.
    pub table_header: Option<String>,
    /// Its links whose addresses stand only in an earlier part of the page.
    pub links: Vec<Link>,
    /// The headings over a fragment's section, the lines of a listing, or a JSON Pointer.
    pub path: Option<String>,
    /// Where the section that a fragment named ends, if the page goes on after it.
    pub section_end: Option<usize>,
    /// Why it is not what a fragment asked for.
    pub note: Option<&'static str>,
}

impl Document {
    /// At most `max_chars` characters from `offset`. Following [`Window::next_offset`] covers the
    /// text exactly.
    pub fn window(&self, offset: usize, max_chars: usize) -> Window {
        let (text, index) = (self.content(), &self.index);
        let start = index.position_of(text, offset);
        // Prose has headings to tell where a window is. In a data file they may be far above it.
        let section = index.sections.at(start).filter(|_| index.markup.syntax().is_some());
        let path = index.sections.path(text, section);
        Window { offset, path, ..self.window_of(start..text.len(), max_chars) }
    }

    /// The start of a range of bytes.
    pub(crate) fn window_of(&self, range: Range<usize>, max_chars: usize) -> Window {
        let (text, index) = (self.content(), &self.index);
        let offset = index.offset_of(text, range.start);
        let content = end_at_line(&text[range.clone()], max_chars.max(1));
        let has_more = range.start + content.len() < text.len();
        Window {
            content: content.to_owned(),
            offset,
            next_offset: has_more.then(|| offset + content.chars().count()),
            table_header: index.table_header(text, range.start),
            links: self.links_without_address(offset, content),
            ..Window::default()
        }
    }
}

/// The first `max_chars` characters, ended after a line break if that costs under a fifth of them.
fn end_at_line(rest: &str, max_chars: usize) -> &str {
    let longest = prefix(rest, max_chars);
    let is_cheap = |&end: &usize| longest[end..].chars().count() * 5 < max_chars;
    match longest.rfind('\n').map(|at| at + 1).filter(is_cheap) {
        Some(end) if longest.len() < rest.len() => &longest[..end],
        _ => longest,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_break_ends_a_window_only_when_it_is_near() {
        assert_eq!(end_at_line("12345678\nabcdef", 10), "12345678\n");
        assert_eq!(end_at_line("1234567\nabcdef", 10), "1234567\nab");
        assert_eq!(end_at_line("12345678\na", 10), "12345678\na");
    }

    #[test]
    fn windows_tile_any_text() {
        let pieces =
            ["a", "é", "潮", "🌊", " ", "\n", "\r\n", "\n\n", "# ", "```", "|a|\n|-|\n", "---"];
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..300 {
            let text: String =
                (0..random.usize(..900)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (page, size) = (Document::markdown(&text), random.usize(1..700));
            let (mut read, mut next) = (String::new(), Some(0));
            while let Some(offset) = next {
                assert_eq!(offset, read.chars().count());
                let window = page.window(offset, size);
                assert!(window.content.chars().count() <= size);
                read += &window.content;
                next = window.next_offset;
            }
            assert_eq!(read, text);
            assert_eq!(page.window(usize::MAX, size).content, "");
            for found in page.find("a 潮", crate::FindLimits::CALL, &|| true).matches {
                assert!(page.window(found.offset, usize::MAX).content.starts_with(&found.content));
            }
        }
    }
}
