mod failures;
mod fallback;
mod requests;
mod results;
mod searxng_server;
mod tool;

use testkit::{Reply, Site};
use webtools_core::WebSearch;
use webtools_core::search::{
    SearchError, SearchInput, SearchOutput, SearchService, SearchServiceBuilder, ServiceName,
};

use crate::support::direct;

const KEY: &str = "sk-hunter2";
const SERVICES: [ServiceName; 6] = {
    use ServiceName::{Brave, Cloudflare, Exa, Linkup, Searxng, Tavily};
    [Brave, Exa, Tavily, Linkup, Searxng, Cloudflare]
};

/// A service whose requests go to a stand-in.
fn service(name: ServiceName, stand_in: &Site) -> SearchServiceBuilder {
    let builder = match name {
        ServiceName::Brave => SearchService::brave(KEY),
        ServiceName::Exa => SearchService::exa(KEY),
        ServiceName::Tavily => SearchService::tavily(KEY),
        ServiceName::Linkup => SearchService::linkup(KEY),
        ServiceName::Cloudflare => SearchService::cloudflare("acc/1", KEY),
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
