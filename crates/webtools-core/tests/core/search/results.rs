//! How each service's results are read.

use serde_json::{Value, json};
use testkit::Reply;
use webtools_core::search::ServiceName::{Brave, Cloudflare, Exa, Linkup, Searxng, Serper, Tavily};

use super::answered;

const URL: &str = "https://a.test/";
const DAY: &str = "2026-01-02T03:04:05";

#[tokio::test]
async fn a_query_string_in_a_title_keeps_its_parameters() {
    let title = "It&#x27;s at /a?b=1&region=eu&copy=2";
    let reply = Reply::json(json!({"web": {"results": [{"url": URL, "title": title}]}}));
    let output = answered(Brave, reply).await.unwrap();
    assert_eq!(output.items[0].title, "It's at /a?b=1&region=eu&copy=2");
}

#[tokio::test]
async fn every_service_gives_the_same_item() {
    let (title, text) = ("Tides & <b>times</b>", "High … water");
    let brave = json!({"url": URL, "title": "Tides &amp; <strong>times</strong>", "description": text, "page_age": DAY});
    let exa = json!({"url": URL, "title": title, "highlights": ["High", 7, "water"], "publishedDate": DAY});
    let tavily = json!({"url": URL, "title": title, "content": text, "published_date": DAY});
    let linkup = json!({"type": "text", "url": URL, "name": title, "content": text});
    let searxng = json!({"url": URL, "title": title, "content": text, "publishedDate": DAY});
    let serper = json!({"link": URL, "title": title, "snippet": text, "date": DAY});
    let cloudflare =
        json!({"url": URL, "title": title, "description": text, "lastModifiedDate": DAY});
    let cases = [
        (Brave, json!({"web": {"results": [brave]}}), None),
        (Exa, json!({"requestId": "r1", "results": [exa]}), Some("r1")),
        (Tavily, json!({"request_id": "r1", "results": [tavily]}), Some("r1")),
        (
            Linkup,
            json!({"results": [{"type": "image", "url": "https://a.test/i.png"}, linkup]}),
            None,
        ),
        (
            Searxng,
            json!({"results": [searxng], "unresponsive_engines": [["one", "timeout"]]}),
            None,
        ),
        (Serper, json!({"organic": [serper]}), None),
        (Cloudflare, json!({"items": [cloudflare], "metadata": {"requestId": "r1"}}), Some("r1")),
    ];
    for (name, body, request_id) in cases {
        let output = answered(name, Reply::json(body)).await.unwrap();
        let mut expected = json!({"url": URL, "title": "Tides & times", "description": text});
        if name != Linkup {
            expected["last_modified_date"] = DAY.into();
        }
        assert_eq!(json!(output.items), json!([expected]), "{name}");
        assert_eq!(
            (&*output.metadata.query, output.metadata.request_id.as_deref()),
            ("tides", request_id)
        );
    }
}

#[tokio::test]
async fn a_bad_entry_or_field_spoils_nothing_else() {
    let entries = json!([
        null,
        {"title": "No URL"},
        {"url": "javascript:alert(1)"},
        {"url": URL, "title": 7, "description": [], "lastModifiedDate": {}, "imageUrl": "i", "faviconUrl": "f"},
    ]);
    let output = answered(
        Cloudflare,
        Reply::json(json!({"items": entries, "metadata": {"latencyMs": 512}})),
    )
    .await
    .unwrap();
    assert_eq!(
        json!(output.items),
        json!([{"url": URL, "title": URL, "image_url": "i", "favicon_url": "f"}])
    );
    assert_eq!(output.metadata.latency_ms, Some(512));
}

#[tokio::test]
async fn each_way_of_finding_nothing_is_an_empty_result() {
    let cases: [(_, _, Value); 10] = [
        (Brave, 200, json!({"type": "search"})),
        (Brave, 200, json!({"web": {"results": []}})),
        (Exa, 200, json!({"results": []})),
        (Tavily, 200, json!({"results": []})),
        (Tavily, 200, json!({"query": "tides"})),
        (Linkup, 200, json!({"results": []})),
        (Linkup, 400, json!({"error": {"code": "SEARCH_QUERY_NO_RESULT"}})),
        (Searxng, 200, json!({"results": [], "unresponsive_engines": []})),
        (Cloudflare, 200, json!({"items": []})),
        (Serper, 200, json!({"searchParameters": {"q": "tides"}})),
    ];
    for (name, status, body) in cases {
        assert_eq!(
            answered(name, Reply::json(body).status(status)).await.unwrap().items,
            [],
            "{name}"
        );
    }
}
