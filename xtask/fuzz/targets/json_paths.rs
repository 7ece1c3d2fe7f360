//! Every pointer into some JSON leads to the value that a parser finds there, and JSON that is cut
//! short can still be searched.

#![no_main]

use serde_json::{Deserializer, Value};
use webtools_convert::{Converted, Via};
use webtools_core::fetch::Page;

const MOST_POINTERS: usize = 50;

libfuzzer_sys::fuzz_target!(|json: &str| {
    let page = Page::new("https://a.test/", Converted::new(json, Via::Json));
    let found = page.find("tide height");
    webtools_fuzz::assert_wrapped(&found);
    for path in found.matches.iter().filter_map(|passage| passage.path.as_ref()) {
        assert!(!path.contains('\n'), "{path:?}");
        page.locate(path);
    }

    let Ok(whole) = serde_json::from_str::<Value>(json) else { return };
    // The standard leaves open which of two equal keys counts.
    let colons = |text: &str| text.matches(':').count();
    if colons(json) != colons(&whole.to_string()) || json.contains("\\u003") {
        return;
    }
    let mut waiting = members("", &whole);
    for _ in 0..MOST_POINTERS {
        let Some((pointer, value)) = waiting.pop() else { break };
        let offset = page.locate(&pointer.replace('%', "%25"));
        let rest: String =
            json.chars().skip(offset.unwrap_or_else(|| panic!("{pointer:?}"))).collect();
        let there = Deserializer::from_str(&rest).into_iter::<Value>().next();
        assert_eq!(there.and_then(Result::ok).as_ref(), Some(value), "{pointer:?}");
        waiting.extend(members(&pointer, value));
    }
});

fn members<'v>(pointer: &str, value: &'v Value) -> Vec<(String, &'v Value)> {
    let below = |key: &str| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
    match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (below(key), value)).collect(),
        Value::Array(items) => {
            (0..).zip(items).map(|(nth, item)| (format!("{pointer}/{nth}"), item)).collect()
        }
        _ => Vec::new(),
    }
}
