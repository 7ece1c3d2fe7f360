//! Each framework's real client against a scripted model, a search stand-in and a site, all on
//! loopback. It is one binary because linking the frameworks is slow.

mod with_genai;
mod with_mcp;
mod with_openai;
mod with_rig;
mod without_adapter;

mod model;
mod web;

use serde_json::Value;

/// Compiles only for a future that can move between threads.
fn sendable<F: Future + Send>(future: F) -> F {
    future
}

fn snapshot(name: &str, value: &Value) {
    let filters = vec![(r"(127\.0\.0\.\d):\d+", "$1:PORT")];
    insta::with_settings!({sort_maps => true, filters => filters, omit_expression => true, prepend_module_to_snapshot => false}, {
        match value {
            Value::String(text) => insta::assert_snapshot!(name, text),
            _ => insta::assert_json_snapshot!(name, value),
        }
    });
}
