//! Indenting JSON changes its spacing and nothing else.

#![no_main]

use serde::de::IgnoredAny;
use serde_json::Value;
use webtools_convert::{Format, Input, Via, convert};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let read = |text: &str, format| {
        let input = Input::new(text.as_bytes()).content_type("application/json; charset=utf-8");
        convert(&input.format(format)).ok()
    };
    let Some(indented) = read(json, Format::Auto).filter(|page| page.via == Via::Json) else {
        return;
    };
    let (served, indented) = (read(json, Format::Raw).unwrap().content, indented.content);

    assert!(serde_json::from_str::<IgnoredAny>(&indented).is_ok(), "{indented}");
    let squeezed = |text: &str| text.split_ascii_whitespace().collect::<String>();
    assert_eq!(squeezed(&indented), squeezed(&served));
    let value = |text: &str| serde_json::from_str::<Value>(text).ok();
    assert_eq!(value(&indented), value(&served));
    assert_eq!(read(&indented, Format::Auto).unwrap().content, indented);
});
