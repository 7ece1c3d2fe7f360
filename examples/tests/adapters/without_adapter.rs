//! The examples that use the core alone.

use serde_json::{Value, json};
use testkit::{Reply, Site};
use webtools_core::fetch::WebFetchBuilder;
use webtools_core::{Network, WebFetch};

use crate::checks::snapshot;
use crate::model::{self, ANSWER, Model, QUESTION};
use crate::web::Web;

#[expect(dead_code, reason = "its `main` only prints")]
#[path = "../../custom_source.rs"]
mod custom_source;
#[expect(dead_code, reason = "its `main` reads the command line")]
#[path = "../../hop_layer.rs"]
mod hop_layer;
#[expect(dead_code, reason = "its `main` reads the command line")]
#[path = "../../htmd.rs"]
mod htmd;
#[expect(dead_code, reason = "its `main` reads the environment")]
#[path = "../../no_adapter.rs"]
mod no_adapter;
#[expect(dead_code, reason = "its `main` reads the command line")]
#[path = "../../reader.rs"]
mod reader;
#[expect(dead_code, reason = "its `main` reads the command line")]
#[path = "../../tenants.rs"]
mod tenants;

#[tokio::test]
async fn what_the_model_reads() {
    let texts = Web::start().cases("web_search").await.texts();
    let transcript: String =
        texts.iter().map(|(id, text)| format!("== {id}\n{text}\n\n")).collect();
    snapshot("what_the_model_reads", &transcript.into());
}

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
async fn the_last_turn_is_for_an_answer() {
    let (web, model) = (Web::start(), Model::tireless("web_search"));
    let post = || model::http_client().post(model.base_url() + "/messages");
    let answer = no_adapter::research(post, model::NAME, web.tools(), QUESTION).await;
    assert_eq!(answer.unwrap(), ANSWER);
    model.assert_was_asked_to_answer();
}

#[tokio::test]
async fn htmd_reads_the_wikis_own_element_and_no_other_site() {
    let page = b"<h1>Caf\xe9</h1><p><wiki-status value=retired></wiki-status></p>";
    let serve = |_: &_| Reply::typed("text/html; charset=windows-1252", &page[..]);
    let (wiki, other) = (Site::new(serve), Site::new(serve));
    let fetch = loopback().converter(htmd::Wiki::at(&wiki.url(""))).build().unwrap();
    let page = fetch.page(&wiki.url("/")).await.unwrap();
    assert_eq!(page.content(), "# Café\n\n**Status: retired**");
    assert_eq!(fetch.page(&other.url("/")).await.unwrap().content(), "# Café");
}

#[tokio::test]
async fn htmd_refuses_a_page_that_would_overflow_its_stack() {
    let wiki = Site::new(|_| Reply::html("<span>".repeat(20_000)));
    let fetch = loopback().converter(htmd::Wiki::at(&wiki.url(""))).build().unwrap();
    let error = fetch.page(&wiki.url("/")).await.unwrap_err();
    assert_eq!(error.code().to_string(), "web_fetch_conversion_failed");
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
async fn the_layer_sends_the_token_that_is_on_disk_now() {
    let site = Site::new(|request| match request.header("authorization") {
        Some("Bearer new") => Reply::text("tides"),
        _ => Reply::empty(401),
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    let layer = hop_layer::TokenFile { origin: site.url(""), path: file.path().into() };
    let fetch = loopback().layer(layer).build().unwrap();
    let told = fetch.page(&site.url("/")).await.unwrap_err().render();
    assert!(told.contains("signing in to the site failed"), "{told}");
    std::fs::write(&file, "new\n").unwrap();
    assert_eq!(fetch.page(&site.url("/")).await.unwrap().content(), "tides");
}

#[tokio::test]
async fn each_tenant_reads_the_wiki_as_itself() {
    let site = Site::new(|request| Reply::text(request.header("authorization").unwrap_or("none")));
    let (fetch, scopes) = (loopback().build().unwrap(), tenants::tenants(&site.url(""), "pass"));
    for (tenant, text) in scopes.unwrap().iter().zip(["pass", "none"]) {
        let report = tenants::read(&fetch, tenant, &site.url("/")).await.unwrap();
        assert!(report.contains("read 0..4 of") && report.contains(text), "{report}");
    }
}

fn loopback() -> WebFetchBuilder {
    WebFetch::builder().network(Network::new().no_proxy()).allowed_nets(["127.0.0.1"])
}

#[tokio::test]
async fn the_reader_takes_a_crate_from_the_api_and_leaves_other_pages() {
    let site = Site::new(|request| match request.target.as_str() {
        "/api/v1/crates/tides" => Reply::json(serde_json::json!({"crate": {
            "description": "Tide\n# tables", "max_version": "1.2.0", "repository": null}})),
        _ => Reply::text("plain"),
    });
    let fetch = loopback().reader(reader::Crates { origin: site.url("") }).build().unwrap();
    let page = fetch.page(&site.url("/crates/tides")).await.unwrap();
    assert_eq!(page.content(), "# tides\n\n- description: Tide # tables\n- max_version: 1.2.0\n");
    for path in ["/crates/other", "/crates/..%2Fme", "/about"] {
        assert_eq!(fetch.page(&site.url(path)).await.unwrap().content(), "plain");
    }
}
