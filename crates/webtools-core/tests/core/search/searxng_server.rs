//! The SearXNG source against a real server. `docs/search.md` has the set-up.

use webtools_core::WebSearch;
use webtools_core::search::{Recency, SearchErrorCode, SearchInput, SearchService};

use super::ask;
use crate::support::direct;

#[tokio::test]
#[ignore = "needs a searx server that runs searx.yml"]
async fn a_real_server_gives_results_no_results_and_failures() {
    let search =
        |query| ask(SearchService::searxng("http://127.0.0.1:18888").network(direct()), query);
    let found = search("marée & co").await.unwrap();
    assert_eq!((found.provider.as_str(), found.items.len()), ("searxng", 1));
    assert_eq!(
        (&*found.items[0].url, &*found.items[0].title),
        ("https://a.test/tides", "Tide tables")
    );
    assert_eq!(found.items[0].description.as_deref(), Some("Asked: marée & co"));

    // Unquoted, these would be taken as commands and never reach the engine.
    let quoted = search(":fr !tides <3 noon").await.unwrap();
    assert_eq!(quoted.items[0].description.as_deref(), Some(r#"Asked: ":fr" "!tides" "<3" noon"#));

    assert_eq!(search("nothing").await.unwrap().items, []);
    let broken = search("break").await.unwrap_err();
    assert!(
        *broken.code() == SearchErrorCode::Unavailable && broken.message().contains("tides"),
        "{broken}"
    );
}

#[tokio::test]
#[ignore = "needs a searx server that runs searx.yml"]
async fn a_real_server_takes_the_filters() {
    let service = SearchService::searxng("http://127.0.0.1:18888").network(direct()).build();
    let tool = WebSearch::builder(service.unwrap()).language("pt-BR").build().unwrap();
    let on_site = tool.search(SearchInput::new("tides").site("a.test")).await.unwrap();
    assert_eq!(on_site.items[0].description.as_deref(), Some("Asked: tides site:a.test"));

    // Its one engine cannot filter by time, and so is not asked.
    let recent = tool.search(SearchInput::new("tides").recency(Recency::Week)).await.unwrap();
    assert!(recent.items.is_empty() && recent.render().contains("leaving out site or recency"));
}
