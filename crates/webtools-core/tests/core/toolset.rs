//! Both tools behind one face.

use serde_json::{Value, json};
use testkit::{Reply, Site, eventually};
use webtools_core::{Conversation, Setting, ToolKind, ToolResult, WebTools};

use crate::support::{NEVER, local, searching};

fn both() -> WebTools {
    WebTools::new(searching(vec![]).build().unwrap(), local().build().unwrap()).unwrap()
}

fn read<'a>(call: &'a (&str, Value)) -> Option<(&'a str, Value)> {
    Some((call.0, call.1.clone()))
}

#[tokio::test]
async fn a_tool_answers_to_its_own_name_alone() {
    let tools = both().renamed(ToolKind::Fetch, "open").unwrap();
    let definitions = tools.definitions();
    assert_eq!([&definitions[0].name, &definitions[1].name], ["web_search", "open"]);
    assert!(definitions[0].description.contains("use open"));
    assert!(matches!(tools.call("open", "{}").await, Some(ToolResult::FetchFailed(_))));
    assert!(matches!(
        tools.call("web_search", r#"{"query": "a"}"#).await,
        Some(ToolResult::Searched(_))
    ));
    assert_eq!(tools.call("web_fetch", "{}").await, None);
    assert_eq!(tools.renamed(ToolKind::Search, "open").unwrap_err().setting(), Setting::Name);
}

#[test]
fn a_tool_alone_does_not_mention_the_other() {
    let definitions = WebTools::from(local().build().unwrap()).definitions();
    assert!(definitions.len() == 1 && !definitions[0].description.contains("web_search"));
}

/// Spawning also proves that the futures are `Send`.
#[tokio::test]
async fn a_batch_keeps_the_models_order_and_hands_back_other_calls() {
    let site = Site::serving(Reply::text("a"));
    let calls = vec![
        ("web_fetch", json!({"url": site.url("/")})),
        ("calculator", json!({})),
        ("web_search", json!({"query": "a"})),
        ("web_search", json!({"query": "b"})),
    ];
    let tools = both().in_conversation(&Conversation::new().max_searches(1));
    let batch = tokio::spawn(async move { tools.call_all(calls, read).await }).await.unwrap();
    let answered: Vec<_> =
        batch.answered.iter().map(|(call, result)| (call.0, result.is_error())).collect();
    assert_eq!(answered, [("web_fetch", false), ("web_search", false), ("web_search", true)]);
    assert_eq!(batch.others, [("calculator", json!({}))]);
}

#[tokio::test]
async fn a_batch_runs_as_many_calls_at_once_as_it_may() {
    let (site, conversation) = (Site::serving(Reply::empty(200).after(NEVER)), Conversation::new());
    let tools = both().concurrency(3).in_conversation(&conversation);
    let calls = (0..9).map(|nth| ("web_fetch", json!({"url": site.url(&format!("/{nth}"))})));
    tokio::select! {
        batch = tools.call_all(calls, read) => panic!("{batch:?}"),
        () = eventually("three requests", || site.requests().len() >= 3) => {}
    }
    assert_eq!(conversation.fetches(), 3);
}
