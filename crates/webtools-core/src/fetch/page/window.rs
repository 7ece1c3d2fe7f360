//! Cutting a window from a page.

use std::ops::Range;

use super::Page;
use super::blocks::Markup;
use crate::fetch::contract::{DEFAULT_PAGE_CHARS, FetchOutput};
use crate::text::prefix;

/// How large a tool's windows are.
#[derive(Clone, Copy)]
pub(in crate::fetch) struct WindowSize {
    pub(in crate::fetch) chars: usize,
    is_default: bool,
    /// For all the text that the model reads.
    bytes: Option<usize>,
}

impl WindowSize {
    pub(in crate::fetch) fn new(chars: Option<usize>) -> Self {
        Self {
            chars: chars.unwrap_or(DEFAULT_PAGE_CHARS),
            is_default: chars.is_none(),
            bytes: None,
        }
    }

    /// A size that the host chose stands.
    pub(in crate::fetch) fn or_at_most(self, bytes: usize) -> Self {
        Self { bytes: self.is_default.then_some(bytes), ..self }
    }

    /// Whether one window is sure to hold all of a page.
    pub(in crate::fetch) fn holds(self, page: &Page) -> bool {
        page.index().total_chars <= self.chars
            && self.bytes.is_none_or(|bytes| page.content().len() <= bytes / 2)
    }

    /// A shorter window may gain an outline, and so need cutting again.
    pub(in crate::fetch) fn fit(self, mut output: FetchOutput) -> FetchOutput {
        while let Some(excess @ 1..) =
            self.bytes.map(|most| output.render().len().saturating_sub(most))
            && output.content.chars().nth(1).is_some()
        {
            let text = &output.content;
            let room = text.len().saturating_sub(excess).max(text.len() / 2);
            let kept = cut(text, text[..text.floor_char_boundary(room)].chars().count().max(1));
            output.next_offset = Some(output.offset + kept.chars().count());
            output.content.truncate(kept.len());
        }
        output
    }
}

impl Page {
    /// At most `max_chars` characters from `offset`. A window ends after a line break if that costs
    /// under a fifth of it, and following [`FetchOutput::next_offset`] covers the text exactly.
    pub fn window(&self, offset: usize, max_chars: usize) -> FetchOutput {
        let (text, index) = (self.content(), self.index());
        let start = index.position_of(text, offset);
        // Prose has headings to tell where a window is. In JSON they may be far above it.
        let section = index.sections.at(start).filter(|_| index.markup == Markup::Json);
        let path = index.sections.path(text, section);
        let window = self.window_of(start..text.len(), max_chars);
        FetchOutput { offset, path, image: window.image.filter(|_| offset == 0), ..window }
    }

    /// The start of a range of bytes.
    pub(super) fn window_of(&self, range: Range<usize>, max_chars: usize) -> FetchOutput {
        let (text, index) = (self.content(), self.index());
        let offset = index.offset_of(text, range.start);
        let content = cut(&text[range.clone()], max_chars.max(1));
        let has_more = range.start + content.len() < text.len();
        FetchOutput {
            content: content.to_owned(),
            offset,
            next_offset: has_more.then(|| offset + content.chars().count()),
            table_header: index.table_header(text, range.start),
            ..self.empty_output()
        }
    }

    pub(super) fn empty_output(&self) -> FetchOutput {
        FetchOutput {
            url: self.url.clone(),
            final_url: self.final_url.clone(),
            status: self.status,
            content_type: self.content_type(),
            via: self.converted.via,
            title: self.title().map(str::to_owned),
            metadata: self.converted.metadata.clone(),
            content: String::new(),
            offset: 0,
            next_offset: None,
            total_chars: self.index().total_chars,
            truncated: self.truncated,
            bytes: self.bytes,
            redirects: self.redirects.clone(),
            headers: self.headers.clone(),
            notes: self.notes(),
            format: self.format,
            find: None,
            outline: self.index().outline.clone(),
            matches: Vec::new(),
            table_header: None,
            path: None,
            section_end: None,
            setting: self.setting,
            image: self.converted.image.clone(),
            version: self.version(),
            cached: self.is_cached,
        }
    }
}

fn cut(rest: &str, max_chars: usize) -> &str {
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
        assert_eq!(cut("12345678\nabcdef", 10), "12345678\n");
        assert_eq!(cut("1234567\nabcdef", 10), "1234567\nab");
        assert_eq!(cut("12345678\na", 10), "12345678\na");
    }

    #[test]
    fn windows_tile_any_text() {
        let pieces =
            ["a", "é", "潮", "🌊", " ", "\n", "\r\n", "\n\n", "# ", "```", "|a|\n|-|\n", "---"];
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..300 {
            let text: String =
                (0..random.usize(..900)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (page, size) = (Page::markdown("https://a.test/", &text), random.usize(1..700));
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
            for found in page.find("a 潮").matches {
                assert!(page.window(found.offset, usize::MAX).content.starts_with(&found.content));
            }
        }
    }
}
