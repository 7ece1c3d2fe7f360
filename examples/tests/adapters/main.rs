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
    let mut settings = testkit::sample::snapshot_settings();
    settings.add_filter(r"127\.0\.0\.1:\d+", "127.0.0.1:PORT");
    settings.bind(|| match value {
        Value::String(text) => insta::assert_snapshot!(name, text),
        _ => insta::assert_json_snapshot!(name, value),
    });
}
