//! The examples that use the core alone.

use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Reply, Site};
use webtools_core::{Network, WebFetch};

use crate::model::{self, ANSWER, Model, QUESTION};
use crate::web::Web;

#[expect(dead_code, reason = "its `main` only prints")]
#[path = "../../custom_source.rs"]
mod custom_source;
#[expect(dead_code, reason = "its `main` reads the command line")]
#[path = "../../hop_layer.rs"]
mod hop_layer;
#[expect(dead_code, reason = "its `main` reads the environment")]
#[path = "../../no_adapter.rs"]
mod no_adapter;
#[expect(dead_code, reason = "its `main` reads the command line")]
#[path = "../../reader.rs"]
mod reader;

#[tokio::test]
async fn a_bare_harness_gives_the_same_texts() {
    let web = Web::start();
    let cases = web.cases("web_search").await;
    let model = Model::start(&cases.turns);
    let post = || model::http_client().post(model.base_url() + "/messages");
    assert_eq!(
        no_adapter::research(post, model::NAME, web.tools(), QUESTION).await.unwrap(),
        ANSWER
    );
    assert_eq!(model.texts_received(), cases.texts());

    let request = model.last_request();
    let parallel = request["messages"].as_array().unwrap().last().unwrap()["content"].as_array();
    let failed: Value = parallel.unwrap().iter().map(|result| result["is_error"].clone()).collect();
    assert_eq!(failed, json!([false, true, true]));
}

#[tokio::test]
async fn a_custom_source_serves_both_tools() {
    let tools = custom_source::handbook_tools().unwrap();
    let url = "https://handbook.example/travel";
    let found = tools.call("web_search", json!({"query": "Train"})).await.unwrap().render();
    assert!(found.contains(url) && !found.contains("Leave"), "{found}");
    let page = tools.call("web_fetch", json!({"url": url})).await.unwrap().render();
    assert!(page.contains("# Travel\n\nTake the train"), "{page}");
    assert!(tools.call("web_fetch", json!({"url": format!("{url}/x")})).await.unwrap().is_error());
}

#[tokio::test]
async fn the_layer_keeps_quiet_when_a_server_asks() {
    let site = Site::serving(Reply::empty(429).header("retry-after", "600"));
    let builder =
        WebFetch::builder().network(Network::new().no_proxy()).allowed_nets(["127.0.0.1"]);
    let fetch = builder.layer(hop_layer::Pace::new(Duration::ZERO)).build().unwrap();
    assert_eq!(fetch.page(&site.url("/a")).await.unwrap_err().status(), Some(429));
    let text = fetch.page(&site.url("/b")).await.unwrap_err().render();
    assert!(text.contains("left alone for now. Do not retry for"), "{text}");
    assert_eq!(site.requests().len(), 1);
}

#[tokio::test]
async fn the_reader_takes_a_crate_from_the_api_and_leaves_other_pages() {
    let site = Site::new(|request| match request.target.as_str() {
        "/api/v1/crates/tides" => Reply::json(serde_json::json!({"crate": {
            "description": "Tide\n# tables", "max_version": "1.2.0", "repository": null}})),
        _ => Reply::text("plain"),
    });
    let builder =
        WebFetch::builder().network(Network::new().no_proxy()).allowed_nets(["127.0.0.1"]);
    let fetch = builder.reader(reader::Crates { origin: site.url("") }).build().unwrap();
    let page = fetch.page(&site.url("/crates/tides")).await.unwrap();
    assert_eq!(page.content(), "# tides\n\n- description: Tide # tables\n- max_version: 1.2.0\n");
    for path in ["/crates/other", "/crates/..%2Fme", "/about"] {
        assert_eq!(fetch.page(&site.url(path)).await.unwrap().content(), "plain");
    }
}
