//! A notebook loses no word of its code.

#![no_main]

use serde_json::Value;
use webtools_convert::{Format, Input, Via, convert};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let input = Input::new(json.as_bytes()).content_type("application/json; charset=utf-8");
    let notebook: Value = serde_json::from_str(json).unwrap_or_default();
    let cells = notebook["cells"].as_array().into_iter().flatten();
    let code: Vec<_> = cells.filter(|cell| cell["cell_type"] == "code").map(source).collect();
    for format in [Format::Auto, Format::Full, Format::Text] {
        let Ok(page) = convert(&input.clone().format(format)) else { continue };
        webtools_fuzz::assert_sound(&page);
        for word in code.iter().flat_map(|code| code.split(|c: char| !c.is_alphanumeric())) {
            assert!(page.via != Via::Converted || page.content.contains(word), "{word}: {page:?}");
        }
    }
});

fn source(cell: &Value) -> String {
    let lines = serde_json::from_value::<Vec<String>>(cell["source"].clone()).unwrap_or_default();
    cell["source"].as_str().map_or_else(|| lines.concat(), String::from)
}
