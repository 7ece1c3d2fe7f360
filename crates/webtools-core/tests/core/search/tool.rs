//! What the tool does over any source.

use serde_json::json;
use testkit::{Reply, Site, eventually};
use webtools_core::WebSearch;
use webtools_core::search::{SearchErrorCode, SearchInput, SearchItem, ServiceName};

use super::service;
use crate::support::{NEVER, SOON, Stuck, searching};

#[tokio::test]
async fn the_host_lists_apply_before_the_limit() {
    let hosts = ["other.test", "OLD.a.test.", "a.test", "1.a.test", "2.a.test", "3.a.test"];
    let items = hosts.map(|host| SearchItem::new(format!("https://{host}"), "Title"));
    let tool = searching(items.into()).allowed_hosts(["*.a.test"]).blocked_hosts(["old.a.test"]);
    let tool = tool.max_results(2).build().unwrap();
    for (limit, count) in [(json!(null), 2), (json!("1"), 1), (json!(99), 2)] {
        let output = tool.call(json!({"query": "tides", "limit": limit})).await.unwrap();
        let urls: Vec<_> = output.items.iter().map(|item| item.url.as_str()).collect();
        assert_eq!(urls, ["https://1.a.test/", "https://2.a.test/"][..count]);
    }
}

#[tokio::test]
async fn the_model_reads_part_of_a_description_and_the_host_gets_all_of_it() {
    let description = "word ".repeat(200);
    for (chars, words) in [(Some(12), 2), (None, 200)] {
        let item = SearchItem::new("https://a.test/", "Title").with_description(&description);
        let tool = searching(vec![item]).description_chars(chars).build().unwrap();
        let output = tool.search(SearchInput::new("tides")).await.unwrap();
        assert_eq!(output.render().matches("word").count(), words);
        assert_eq!(output.items[0].description.as_ref(), Some(&description));
    }
}

#[tokio::test]
async fn a_source_that_never_returns_times_out() {
    let tool = WebSearch::builder(Stuck).timeout(SOON).build().unwrap();
    let error = tool.search(SearchInput::new("tides")).await.unwrap_err();
    assert_eq!((error.code(), error.is_retryable()), (&SearchErrorCode::Timeout, true));
}

#[tokio::test]
async fn cancelling_closes_the_connection() {
    let site = Site::serving(Reply::empty(200).after(NEVER));
    let tool =
        WebSearch::builder(service(ServiceName::Exa, &site).build().unwrap()).build().unwrap();
    tokio::select! {
        outcome = tool.search(SearchInput::new("tides")) => panic!("{outcome:?}"),
        () = eventually("the request", || site.requests().len() == 1) => {}
    }
    eventually("the hang-up", || site.open_connections() == 0).await;
}
