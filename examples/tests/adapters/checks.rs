//! Checks that each framework's tests make.

use serde_json::Value;

/// Compiles only for a future that can move between threads.
pub fn sendable<F: Future + Send>(future: F) -> F {
    future
}

pub fn snapshot(name: &str, value: &Value) {
    let mut settings = testkit::sample::snapshot_settings();
    settings.add_filter(r"127\.0\.0\.1:\d+", "127.0.0.1:PORT");
    settings.bind(|| match value {
        Value::String(text) => insta::assert_snapshot!(name, text),
        _ => insta::assert_json_snapshot!(name, value),
    });
}
