//! Any markup is parsed, selected from and rendered, with anchors inside the content.

#![no_main]

use webtools_convert::{Format, Input, convert, refresh_target};

libfuzzer_sys::fuzz_target!(|html: &[u8]| {
    let input = Input::new(html).content_type("text/html; charset=utf-8").url("https://a.test/b/");
    refresh_target(&input);
    // One format for each input, so that three times as many are tried.
    let format = [Format::Auto, Format::Full, Format::Text][html.len() % 3];
    convert(&input.format(format)).iter().for_each(webtools_fuzz::assert_sound);
});
