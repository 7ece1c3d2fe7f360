//! From an output back to the text that it was cut from.

use std::sync::Arc;

use serde_json::json;
use testkit::{Reply, Site};
use webtools_core::converter::Converted;
use webtools_core::fetch::{Page, Via};

use super::{MapStore, editions};
use crate::support::{get, local};

#[test]
fn a_version_is_the_hash_that_the_first_release_saved() {
    assert_eq!(Page::markdown("https://a.test/", "High water é 潮").version(), "7ebcfec9313fb09a");
}

#[tokio::test]
async fn every_kind_of_output_leads_back_to_its_very_text_on_any_replica() {
    let site = Site::new(|request| match &*request.target {
        "/moved" => Reply::redirect("/page"),
        "/page" => Reply::html(
            "<nav>Ferries</nav><main><h1>潮</h1><p>Noon.<h2 id=p>Pilots</h2><p>At dusk.</main>",
        ),
        "/data" => Reply::json(json!({"é": 1, "tides": {"high": "noon"}})),
        _ => Reply::text("é one\ntwo\nthree\n"),
    });
    let calls = [
        json!({"url": site.url("/moved")}),
        json!({"url": site.url("/page"), "offset": 3, "format": "text"}),
        json!({"url": site.url("/page#p")}),
        json!({"url": site.url("/page"), "find": "dusk"}),
        json!({"url": site.url("/page"), "find": "ferries"}),
        json!({"url": site.url("/data#/tides")}),
        json!({"url": site.url("/code.rs#L2")}),
    ];
    let store = MapStore::new();
    let replica = || local().store(Arc::clone(&store)).build().unwrap();
    for call in calls {
        let output = replica().call(call.clone()).await.unwrap();
        let page = replica().page_version(&output.url, &output.version).await.unwrap().unwrap();
        let cited: String =
            output.offsets().into_iter().map(|it| page.cite(it).unwrap().text).collect();
        let read: String =
            output.matches.iter().map(|it| &*it.content).chain([&*output.content]).collect();
        assert!(!read.is_empty() && cited == read, "{call}: {cited:?} is not {read:?}");
    }
}

#[tokio::test]
async fn it_is_the_version_that_was_read_or_none() {
    let (site, tool) = (editions(), local().build().unwrap());
    let first = get(&tool, site.url("/")).await.unwrap();
    assert_ne!(get(&tool, site.url("/")).await.unwrap().version, first.version);
    let page = tool.page_version(&first.url, &first.version).await.unwrap().unwrap();
    assert_eq!(page.content(), first.content);
    for version in ["", "not a hash", "0123456789abcdef"] {
        assert!(tool.page_version(&first.url, version).await.unwrap().is_none());
    }
    assert_eq!(site.requests().len(), 2);
}

#[test]
fn a_citation_names_the_pdf_pages_that_its_words_are_on() {
    let mut converted = Converted::new("Nine é\n\nEleven\n\nTwelve", Via::Converted);
    let starts = [(9, 0), (10, 8), (11, 8), (12, 16)];
    converted.anchors = starts.map(|(page, offset)| (format!("page={page}"), offset)).into();
    let page = Page::new("https://a.test/", converted);
    for (offsets, pages) in [(0..8, 9..=9), (6..16, 11..=11), (5..22, 9..=12), (6..8, 9..=9)] {
        assert_eq!(page.cite(offsets).unwrap().pdf_pages, Some(pages));
    }
    assert_eq!((page.cite(3..3), page.cite(0..23)), (None, None));
}
