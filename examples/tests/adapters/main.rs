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
    let mut settings = insta::Settings::clone_current();
    settings.set_sort_maps(true);
    settings.set_omit_expression(true);
    settings.set_prepend_module_to_snapshot(false);
    settings.add_filter(r"127\.0\.0\.1:\d+", "127.0.0.1:PORT");
    // A description has these words only if the build has the `documents` feature.
    settings.add_filter(", PDF, Office document|, and #page=N at that page of a PDF", "");
    settings.bind(|| match value {
        Value::String(text) => insta::assert_snapshot!(name, text),
        _ => insta::assert_json_snapshot!(name, value),
    });
}
