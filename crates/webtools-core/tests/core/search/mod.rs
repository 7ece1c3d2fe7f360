mod failures;
mod fallback;
mod filters;
mod reading;
mod requests;
mod results;
mod searxng_server;
mod tool;

use serde_json::{Value, json};
use testkit::{Reply, Request, Site};
use url::form_urlencoded;
use webtools_core::WebSearch;
use webtools_core::search::{
    SearchError, SearchInput, SearchOutput, SearchService, SearchServiceBuilder, ServiceName,
};

use crate::support::direct;

const KEY: &str = "sk-hunter2";
const SERVICES: [ServiceName; 7] = {
    use ServiceName::{Brave, Cloudflare, Exa, Linkup, Searxng, Serper, Tavily};
    [Brave, Exa, Tavily, Linkup, Searxng, Cloudflare, Serper]
};

/// A service whose requests go to a stand-in.
fn service(name: ServiceName, stand_in: &Site) -> SearchServiceBuilder {
    let builder = match name {
        ServiceName::Brave => SearchService::brave(KEY),
        ServiceName::Exa => SearchService::exa(KEY),
        ServiceName::Tavily => SearchService::tavily(KEY),
        ServiceName::Linkup => SearchService::linkup(KEY),
        ServiceName::Cloudflare => SearchService::cloudflare("acc/1", KEY),
        ServiceName::Serper => SearchService::serper(KEY),
        _ => SearchService::searxng(""),
    };
    builder.base_url(stand_in.url("")).network(direct())
}

async fn ask(service: SearchServiceBuilder, query: &str) -> Result<SearchOutput, SearchError> {
    WebSearch::builder(service.build().unwrap())
        .build()
        .unwrap()
        .search(SearchInput::new(query))
        .await
}

async fn answered(name: ServiceName, reply: Reply) -> Result<SearchOutput, SearchError> {
    ask(service(name, &Site::serving(reply)), "tides").await
}

/// Every service reads this as an empty search.
fn nothing_found() -> Reply {
    Reply::json(json!({"type": "search", "results": [], "items": []}))
}

/// The JSON body, or else the query string as an object.
fn parameters(request: &Request) -> Value {
    match request.target.split_once('?') {
        Some((_, query)) => form_urlencoded::parse(query.as_bytes()).collect(),
        None => request.json(),
    }
}
