//! What a host stored under one release must open in every later one. Add a file when a format
//! grows, and never edit one.

mod entries;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use webtools_core::converter::Converted;
use webtools_core::fetch::{Citation, FetchError, FetchErrorCode, Page};
use webtools_core::{Conversation, ToolDefinition, ToolKind, ToolResult};

use crate::support::{get, local};

/// A later release may add fields, but may not lose or change one.
fn keeps(now: &Value, stored: &Value) -> bool {
    match (now, stored) {
        (Value::Object(now), Value::Object(stored)) => {
            stored.iter().all(|(name, value)| now.get(name).is_some_and(|now| keeps(now, value)))
        }
        (Value::Array(now), Value::Array(stored)) => {
            now.len() == stored.len()
                && now.iter().zip(stored).all(|(now, stored)| keeps(now, stored))
        }
        _ => now == stored,
    }
}

fn open<T: Serialize + DeserializeOwned>(text: &str) -> T {
    let opened: T = serde_json::from_str(text).unwrap();
    assert!(keeps(&json!(opened), &serde_json::from_str(text).unwrap()), "{}", json!(opened));
    opened
}

#[test]
fn outputs_and_errors_open_whole_and_render() {
    for (name, stored) in [
        ("results", include_str!("results-0.1.json")),
        ("results_0_2", include_str!("results-0.2.json")),
        ("results_0_3", include_str!("results-0.3.json")),
    ] {
        let texts: Vec<_> =
            open::<Vec<ToolResult>>(stored).iter().map(ToolResult::render).collect();
        insta::assert_snapshot!(name, texts.join("\n\n"));
    }
}

#[test]
fn definitions_open_whole() {
    for stored in [
        include_str!("definitions-0.1.json"),
        include_str!("definitions-0.2.json"),
        include_str!("definitions-0.3.json"),
    ] {
        let kinds = open::<[ToolDefinition; 2]>(stored).map(|definition| definition.kind);
        assert_eq!(kinds, [ToolKind::Search, ToolKind::Fetch]);
    }
}

#[test]
fn a_conversion_and_a_citation_open_whole() {
    let converted: Converted = open(include_str!("converted-0.2.json"));
    let citation: Citation = open(include_str!("citation-0.2.json"));
    let again = Page::new(&citation.url, converted).cite(citation.offsets.clone());
    assert!(keeps(&json!(again), &json!(citation)));
}

#[test]
fn a_conversion_keeps_its_structure_and_a_files_dates() {
    let [page, file]: [Converted; 2] = open(include_str!("converted-0.3.json"));
    assert!(page.structure.is_some());
    assert_eq!(file.metadata.created.as_deref(), Some("2026-03-04"));
}

#[tokio::test]
async fn a_conversation_opens_whole_with_its_limits() {
    for stored in [include_str!("conversation-0.1.json"), include_str!("conversation-0.2.json")] {
        let conversation: Conversation = open(stored);
        assert_eq!((conversation.fetches(), conversation.searches()), (1, 2));
        let tool = local().build().unwrap().in_conversation(&conversation);
        let steps = [
            ("https://a.invalid/other", FetchErrorCode::UnseenUrl),
            ("https://a.invalid/old", FetchErrorCode::Unavailable),
            ("https://a.invalid/old", FetchErrorCode::BudgetSpent),
        ];
        for (url, code) in steps {
            assert_eq!(get(&tool, url).await.unwrap_err().code(), code);
        }
    }
}

#[test]
fn a_citation_keeps_its_link_and_a_conversation_its_sources() {
    let citation: Citation = open(include_str!("citation-0.3.json"));
    assert_eq!(json!(citation)["link"], "https://example.com/docs/pilots#boarding");
    let conversation: Conversation = open(include_str!("conversation-0.3.json"));
    assert_eq!((conversation.fetches(), conversation.sources().len()), (7, 4));
}

#[test]
fn a_later_releases_error_opens_whole() {
    let later =
        r#"{"code": "web_fetch_new", "message": "m", "retryable": false, "setting": "new"}"#;
    let error: FetchError = open(later);
    assert_eq!((error.code(), error.setting()), (FetchErrorCode::Unknown, None));
    assert!(error.render().starts_with("Fetch failed: the page could not be read."));
    assert_eq!(serde_json::from_str(r#""web_fetch_new""#).ok(), Some(FetchErrorCode::Unknown));
}
