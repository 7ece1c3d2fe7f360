//! The Brave Search API.

use std::time::Duration;

use html_escape::decode_html_entities;
use reqwest::RequestBuilder;
use serde_json::Value;

use super::reply::{item, text};
use super::{Endpoint, Reply, Wire};
use crate::search::{
    SearchError, SearchErrorCode as Code, SearchItem, SearchOutput, SearchRequest,
};

const MAX_QUERY_CHARS: usize = 400;
const MAX_QUERY_WORDS: usize = 50;
/// Goggles travel in the URL, which has to stay a few kilobytes long.
const MAX_RULES: usize = 50;

pub(super) struct Brave;

impl Wire for Brave {
    fn request(
        &self,
        endpoint: &Endpoint,
        request: &SearchRequest,
    ) -> Result<RequestBuilder, SearchError> {
        let query = request.query.as_str();
        if query.chars().count() > MAX_QUERY_CHARS
            || query.split_whitespace().count() > MAX_QUERY_WORDS
        {
            let limits = format!("{MAX_QUERY_CHARS} characters and {MAX_QUERY_WORDS} words");
            return Err(SearchError::invalid_input(format!("`query` may have at most {limits}")));
        }
        let (count, goggles) = (request.limit.to_string(), goggles(request));
        let mut pairs = vec![
            ("q", query),
            ("count", &count),
            ("result_filter", "web"),
            ("text_decorations", "false"),
        ];
        pairs.extend((!goggles.is_empty()).then_some(("goggles", goggles.as_str())));
        Ok(endpoint
            .get(&["res", "v1", "web", "search"], &pairs)
            .header("x-subscription-token", endpoint.key_header()))
    }

    fn read(&self, reply: &Reply) -> Result<SearchOutput, SearchError> {
        // With no results, `web` may be missing altogether.
        let is_empty = reply.is_success()
            && reply.json["type"] == "search"
            && reply.json["web"]["results"].is_null();
        let results =
            reply.list("/web/results").or(is_empty.then_some(&[])).ok_or_else(|| failure(reply))?;
        Ok(reply.output(results.iter().filter_map(result)))
    }
}

fn goggles(request: &SearchRequest) -> String {
    let rule = |action: &'static str| move |site| format!("${action},site={site}");
    let mut rules = Vec::new();
    if (1..=MAX_RULES).contains(&request.include_domains.len()) {
        rules.push("$discard".to_owned());
        rules.extend(request.include_domains.iter().map(rule("boost")));
    }
    rules.extend(request.exclude_domains.iter().take(MAX_RULES).map(rule("discard")));
    rules.join("\n")
}

fn result(entry: &Value) -> Option<SearchItem> {
    let item = item(entry, &entry["title"], &entry["description"])?;
    let decode = |text: &String| decode_html_entities(text).into_owned();
    Some(SearchItem {
        title: decode(&item.title),
        description: item.description.as_ref().map(decode),
        last_modified_date: text(&entry["page_age"]),
        ..item
    })
}

fn failure(reply: &Reply) -> SearchError {
    let detail = reply.text(&["/error/detail", "/error/code"]);
    // A bad key and a bad parameter share the status 422.
    match reply.text(&["/error/code"]) {
        Some("SUBSCRIPTION_TOKEN_INVALID") => reply.error(Code::Unauthorized, detail),
        Some("QUOTA_LIMITED" | "USAGE_LIMIT_EXCEEDED" | "CREDIT_EXHAUSTED") => {
            reply.error(Code::PaymentRequired, detail)
        }
        _ if reply.status == 429 => {
            reply.error_by_status(detail).with_retry_after(shortest_reset(reply))
        }
        _ => reply.error_by_status(detail),
    }
}

/// The header lists the per-second window, then the monthly one.
fn shortest_reset(reply: &Reply) -> Option<Duration> {
    reply
        .header("x-ratelimit-reset")?
        .split(',')
        .next()?
        .trim()
        .parse()
        .ok()
        .map(Duration::from_secs)
}
