//! Tavily, with a key or without.

use std::time::Duration;

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::reply::{item, text};
use super::{Endpoint, Reply, Wire, add_domains};
use crate::Setting;
use crate::search::{
    SearchError, SearchErrorCode as Code, SearchItem, SearchOutput, SearchRequest,
};

pub(super) struct Tavily;

impl Wire for Tavily {
    fn request(
        &self,
        endpoint: &Endpoint,
        request: &SearchRequest,
    ) -> Result<RequestBuilder, SearchError> {
        let mut body =
            json!({"query": request.query, "max_results": request.limit, "search_depth": "basic"});
        add_domains(&mut body, request, ("include_domains", 300), ("exclude_domains", 150));
        let post = endpoint.post(&["search"], &body).header("x-client-name", "webtools");
        Ok(match &endpoint.key {
            Some(key) => post.bearer_auth(key),
            None => post.header("x-tavily-access-mode", "keyless"),
        })
    }

    fn read(&self, reply: &Reply) -> Result<SearchOutput, SearchError> {
        // An empty search may leave `results` out, but still repeats the query.
        let is_absent = |field: &str| reply.json[field].is_null();
        let is_empty = reply.is_success()
            && reply.json["query"].is_string()
            && ["results", "error", "detail"].into_iter().all(is_absent);
        let results =
            reply.list("/results").or(is_empty.then_some(&[])).ok_or_else(|| failure(reply))?;
        Ok(reply.output(results.iter().filter_map(result)))
    }
}

fn result(entry: &Value) -> Option<SearchItem> {
    Some(SearchItem {
        last_modified_date: text(&entry["published_date"]),
        favicon_url: text(&entry["favicon"]),
        ..item(entry, &entry["title"], &entry["content"])?
    })
}

fn failure(reply: &Reply) -> SearchError {
    let detail = reply.text(&["/detail/error", "/detail/0/msg", "/detail", "/error/code"]);
    let wait = reply.json["error"]["retry_after_seconds"].as_u64().map(Duration::from_secs);
    match reply.text(&["/error/code"]) {
        // The service's own message invites an agent to pay, so it is not passed on.
        Some(cap) if cap.contains("cap_reached") => {
            let detail = format!("the keyless allowance is spent ({cap}); set TAVILY_API_KEY or another service's key");
            reply.error(Code::RateLimited, Some(&detail)).with_retryable(false).with_setting(Some(Setting::Credentials))
        }
        _ if matches!(reply.status, 432 | 433) => reply.error(Code::PaymentRequired, detail),
        _ => reply.error_by_status(detail),
    }
    .with_retry_after(wait)
}
