//! A small web, and the one table of calls that every adapter must answer alike.

use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Reply, Site};
use tokio::sync::Barrier;
use webtools_core::fetch::{FetchError, FetchRequest, FetchSource, Fetched, HttpSource};
use webtools_core::search::SearchService;
use webtools_core::{Network, ToolKind, ToolResult, WebFetch, WebSearch, WebTools, async_trait};

use crate::model::Call;

const TIDES: &str = "# Tides\n\nHigh water at the harbour is at \"06:12\" and 18:40 on Monday.\n\n\
    ## Springs\n\nThe range is greatest two days after a full moon, about 5½ m.\n";

pub struct Web {
    pub site: Site,
    search: Site,
}

/// A scripted conversation, and what the core itself gives for each call in it.
pub struct Cases {
    pub turns: Vec<Vec<Call>>,
    pub results: Vec<ToolResult>,
    tools: WebTools,
}

impl Web {
    pub fn start() -> Self {
        let site = Site::new(|request| match request.target.as_str() {
            "/tides" => Reply::markdown(TIDES),
            "/pair/north" => Reply::html("<h1>North pier</h1><p>It is <b>open</b>.</p>"),
            "/pair/south" => Reply::empty(503),
            "/endless" => Reply::text("a").endless(Duration::from_millis(20)),
            _ => Reply::empty(404),
        });
        let found =
            json!({"url": site.url("/tides"), "title": "Tides", "content": "Times of high water."});
        let search = Site::new(move |request| match request.target.contains("busy") {
            true => Reply::empty(429),
            false => Reply::json(json!({"results": [found]})),
        });
        Self { site, search }
    }

    pub fn search_tool(&self) -> WebSearch {
        let service =
            SearchService::searxng(self.search.url("")).network(Network::new().no_proxy());
        WebSearch::builder(service.build().unwrap()).build().unwrap()
    }

    pub fn fetch_tool(&self) -> WebFetch {
        let builder = WebFetch::builder().network(Network::new().no_proxy()).page_chars(80);
        let builder = builder.allowed_nets(["127.0.0.1/32"]).timeout(Duration::from_secs(60));
        builder.wrap_source(|http| Paired(http, Barrier::new(2))).build().unwrap()
    }

    pub fn tools(&self) -> WebTools {
        WebTools::new(self.search_tool(), self.fetch_tool()).unwrap()
    }

    /// The table, for a model that knows the search tool by this name.
    pub async fn cases(&self, search_name: &str) -> Cases {
        let tides = self.site.url("/tides");
        let first = self.fetch_tool().call(json!({"url": tides})).await.unwrap();
        let search = |id, arguments: Value| Call::new(id, search_name, arguments);
        let fetch = |id, arguments: Value| Call::new(id, "web_fetch", arguments);
        let turns = vec![
            vec![search("search", json!({"query": "tide times", "limit": null}))],
            vec![fetch("fetch", json!({"url": tides}))],
            vec![fetch(
                "continue",
                json!({"url": tides, "offset": first.next_offset.unwrap().to_string()}),
            )],
            vec![fetch(
                "refused",
                json!({"url": format!("http://127.0.0.2:{}/", self.site.port())}),
            )],
            vec![fetch("bad_offset", json!({"url": tides, "offset": -1}))],
            vec![
                fetch("parallel_page", json!({"url": self.site.url("/pair/north")})),
                search("parallel_search", json!({"query": "busy"})),
                fetch("parallel_error", json!({"url": self.site.url("/pair/south")})),
            ],
        ];
        let tools = self.tools().renamed(ToolKind::Search, search_name).unwrap();
        let mut results = Vec::new();
        for turn in &turns {
            let batch =
                tools.call_all(turn, |call| Some((&call.name, call.arguments.as_str().into())));
            results.extend(batch.await.answered.into_iter().map(|(_, result)| result));
        }
        Cases { turns, results, tools }
    }
}

impl Cases {
    /// Each call's id, and the text that the model must get for it.
    pub fn texts(&self) -> Vec<(String, String)> {
        let calls = self.turns.iter().flatten();
        calls.zip(&self.results).map(|(call, result)| (call.id.clone(), result.render())).collect()
    }

    /// Replaces what is exactly the core's wording or schema with a label, leaving the adapter's
    /// share of a message for a snapshot.
    pub fn labelled(&self, message: &Value) -> Value {
        let mut labels: Vec<_> = self
            .texts()
            .into_iter()
            .map(|(id, text)| (json!(text), format!("[text of {id}]")))
            .collect();
        for tool in self.tools.definitions() {
            labels.push((json!(tool.description), format!("[description of {}]", tool.name)));
            labels.push((tool.schema, format!("[schema of {}]", tool.name)));
        }
        relabel(message, &labels)
    }
}

fn relabel(value: &Value, labels: &[(Value, String)]) -> Value {
    match (labels.iter().find(|(known, _)| known == value), value) {
        (Some((_, label)), _) => json!(label),
        (None, Value::Array(items)) => items.iter().map(|item| relabel(item, labels)).collect(),
        (None, Value::Object(fields)) => {
            fields.iter().map(|(key, field)| (key.clone(), relabel(field, labels))).collect()
        }
        (None, _) => value.clone(),
    }
}

/// Holds a page under `/pair/` until a second is asked for, so calls run in turn would time out.
struct Paired(HttpSource, Barrier);

#[async_trait]
impl FetchSource for Paired {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        if request.url.contains("/pair/") {
            self.1.wait().await;
        }
        self.0.fetch(request).await
    }
}
