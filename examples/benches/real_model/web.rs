//! A made-up harbour's site and its search service, behind one loopback proxy. So the model sees
//! the same addresses in every run, and none that it invents leaves this machine.

use std::collections::BTreeMap;

use serde_json::json;
use testkit::{Reply, Site};
use webtools_core::search::SearchService;
use webtools_core::{Network, WebFetch, WebSearch, WebTools};

use crate::Outcome;

pub const DUES: &str = "http://skerry.example/dues";
pub const PILOTS: &str = "http://skerry.example/pilots";

pub struct Web(Site);

impl Web {
    pub fn start() -> Self {
        let results = json!({"results": [
            {"url": DUES, "title": "Skerry Harbour dues", "content": "What a visiting boat pays."},
            {"url": PILOTS, "title": "Skerry Harbour pilots", "content": "How to call a pilot."},
        ]});
        Self(Site::new(move |request| match request.target.as_str() {
            DUES => page("Dues", "A visiting yacht pays 23 pounds a night, with water and power."),
            PILOTS => {
                page("Pilots", "Call the pilot on VHF channel 71, an hour before you arrive.")
            }
            search if search.starts_with("/search") => Reply::json(results.clone()),
            _ => Reply::empty(404),
        }))
    }

    pub fn tools(&self) -> Outcome<WebTools> {
        let search = SearchService::searxng(self.0.url("")).network(Network::new().no_proxy());
        let fetch = WebFetch::builder().network(Network::new().proxy(self.0.url("")));
        let search = WebSearch::builder(search.build()?).build()?;
        Ok(WebTools::new(search, fetch.trust_proxy_dns(true).build()?)?)
    }

    /// How often each address was asked for. All searches count as one address.
    pub fn visits(&self) -> BTreeMap<String, usize> {
        let mut visits = BTreeMap::new();
        for request in self.0.requests() {
            let is_search = request.target.starts_with("/search");
            *visits
                .entry(if is_search { "a search".into() } else { request.target })
                .or_default() += 1;
        }
        visits
    }
}

fn page(title: &str, text: &str) -> Reply {
    Reply::html(format!("<nav><a href=/>Home</a></nav><main><h1>{title}</h1><p>{text}</p></main>"))
}
