//! A feed, whole or cut short, gives sound metadata and text in step with its size.

#![no_main]

use webtools_convert::{Format, Input, convert};

libfuzzer_sys::fuzz_target!(|xml: &[u8]| {
    let input = Input::new(xml).content_type("application/rss+xml").url("https://a.test/feed");
    for (format, truncated) in [(Format::Auto, false), (Format::Full, true), (Format::Text, false)]
    {
        let Ok(feed) = convert(&input.clone().format(format).truncated(truncated)) else {
            continue;
        };
        webtools_fuzz::assert_sound(&feed);
        assert!(feed.content.len() <= 200_000 + 50 * xml.len());
    }
});
