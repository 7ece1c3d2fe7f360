//! Serper, which gives Google's results.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::reply::{item_at, text};
use super::{Endpoint, Reply, Wire};
use crate::search::{SearchError, SearchErrorCode, SearchItem, SearchOutput, SearchRequest};

/// Google reads 32 words of a query, and each operator is one or two of them.
const MAX_DOMAINS: usize = 5;

pub(super) struct Serper;

impl Wire for Serper {
    fn request(
        &self,
        endpoint: &Endpoint,
        request: &SearchRequest,
    ) -> Result<RequestBuilder, SearchError> {
        let mut body = json!({"q": with_sites(request), "num": request.limit});
        let filters = [
            ("tbs", request.recency.map(|it| format!("qdr:{}", &it.as_str()[..1]))),
            ("gl", request.country.as_deref().map(str::to_lowercase)),
            ("hl", request.language.as_deref().map(str::to_lowercase)),
        ];
        super::add_given(&mut body, filters);
        Ok(endpoint.post(&["search"], &body).header("x-api-key", endpoint.key_header()))
    }

    fn read(&self, reply: &Reply) -> Result<SearchOutput, SearchError> {
        let is_empty = reply.is_success()
            && reply.json.is_object()
            && ["organic", "message"].iter().all(|field| reply.json[field].is_null());
        let results =
            reply.list("/organic").or(is_empty.then_some(&[])).ok_or_else(|| failure(reply))?;
        Ok(reply.output(results.iter().filter_map(result)))
    }
}

fn with_sites(request: &SearchRequest) -> String {
    let mut words = vec![request.query.clone()];
    let sites: Vec<_> = request.include_domains.iter().map(|it| format!("site:{it}")).collect();
    match sites.len() {
        1 => words.extend(sites),
        2..=MAX_DOMAINS => words.push(format!("({})", sites.join(" OR "))),
        _ => {}
    }
    words.extend(request.exclude_domains.iter().take(MAX_DOMAINS).map(|it| format!("-site:{it}")));
    words.join(" ")
}

fn result(entry: &Value) -> Option<SearchItem> {
    let item = item_at(&entry["link"], &entry["title"], &entry["snippet"])?;
    Some(SearchItem { last_modified_date: text(&entry["date"]), ..item })
}

fn failure(reply: &Reply) -> SearchError {
    match reply.text(&["/message"]) {
        // This comes as 400, which would blame the query.
        Some(message) if message.to_lowercase().contains("credits") => {
            reply.error(SearchErrorCode::PaymentRequired, Some(message))
        }
        detail => reply.error_by_status(detail),
    }
}
