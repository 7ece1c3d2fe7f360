//! Windows tile a page, matches are verbatim, fragments land inside it, and nothing closes the
//! untrusted wrapper. The input's first line is what to find and to locate, and the page's metadata.

#![no_main]

use webtools_convert::{Converted, Via};
use webtools_core::fetch::Page;
use webtools_fuzz::assert_wrapped;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((words, text)) = input.split_once('\n') else { return };
    let served_as = |content_type: &str| {
        let mut converted = Converted::new(text, Via::Text);
        converted.metadata.author = Some(words.into());
        converted.metadata.next_page = Some(words.into());
        Page::new("https://a.test/", converted).with_header("content-type", content_type)
    };
    let chars = text.chars().count();
    for page in ["text/markdown", "text/csv", "text/plain", "application/json"].map(served_as) {
        assert_eq!(read_through(&page, 1 + chars / (2 + words.len() % 7)), text);

        let found = page.find(words);
        assert_wrapped(&found);
        for passage in &found.matches {
            assert!(page.window(passage.offset, usize::MAX).content.starts_with(&passage.content));
        }
        assert!(found.outline.iter().all(|heading| heading.offset < chars));
        assert!(page.locate(words).is_none_or(|offset| offset <= chars));
    }
});

fn read_through(page: &Page, window_chars: usize) -> String {
    let (mut read, mut next) = (String::new(), Some(0));
    while let Some(offset) = next {
        let window = page.window(offset, window_chars);
        assert!(window.content.chars().count() <= window_chars);
        assert!(window.next_offset.is_none_or(|next| next > offset));
        assert_wrapped(&window);
        read += &window.content;
        next = window.next_offset;
    }
    read
}
