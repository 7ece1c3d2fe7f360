//! The `tracing` spans of a call.

use std::cell::RefCell;

use serde_json::json;
use testkit::{Reply, Site};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::support::{get, local, named, searching};

thread_local! {
    static OPENED: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

/// Global, because tracing caches across threads whether anything listens to a span. Each test has
/// a thread, and so a list, of its own.
struct SpanNames;

impl Subscriber for SpanNames {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_span() && metadata.target().starts_with("webtools_core")
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        OPENED.with_borrow_mut(|names| names.push(span.metadata().name()));
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[tokio::test]
async fn each_step_of_a_call_has_one() {
    tracing::subscriber::set_global_default(SpanNames).unwrap();
    tracing::callsite::rebuild_interest_cache();
    let site = Site::serving(Reply::text("a"));
    get(&local().build().unwrap(), named(&site, "site.test", "/")).await.unwrap();
    searching(vec![]).build().unwrap().call(json!({"query": "a"})).await.unwrap();
    assert_eq!(OPENED.take(), ["web_fetch", "request", "lookup", "body", "convert", "web_search"]);
}
