//! A page's facts keep their forms, and are the same in every format. The input's first line ends
//! the page's address, which has a say in its date and its next page.

#![no_main]

use webtools_convert::{Format, Input, convert};

libfuzzer_sys::fuzz_target!(|data: &str| {
    let Some((path, html)) = data.split_once('\n') else { return };
    let url = format!("https://a.test/{path}");
    let input = Input::new(html.as_bytes()).content_type("text/html; charset=utf-8").url(&*url);
    let Ok(page) = convert(&input) else { return };
    webtools_fuzz::assert_sound(&page);
    if let Ok(text) = convert(&input.format(Format::Text)) {
        assert_eq!(text.metadata, page.metadata);
    }
});
