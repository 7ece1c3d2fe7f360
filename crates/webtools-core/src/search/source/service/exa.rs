//! Exa.

use chrono::SecondsFormat;
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::reply::{item, text};
use super::{Endpoint, Reply, Wire, add_domains, add_given, earliest};
use crate::search::{SearchError, SearchErrorCode, SearchItem, SearchOutput, SearchRequest};

const MAX_DOMAINS: usize = 1200;

pub(super) struct Exa;

impl Wire for Exa {
    fn request(
        &self,
        endpoint: &Endpoint,
        request: &SearchRequest,
    ) -> Result<RequestBuilder, SearchError> {
        // Without `contents` a result has no description.
        let mut body = json!({
            "query": request.query,
            "type": "auto",
            "numResults": request.limit,
            "contents": {"highlights": true},
        });
        add_domains(
            &mut body,
            request,
            ("includeDomains", MAX_DOMAINS),
            ("excludeDomains", MAX_DOMAINS),
        );
        let start = earliest(request).map(|it| it.to_rfc3339_opts(SecondsFormat::Millis, true));
        add_given(
            &mut body,
            [("startPublishedDate", start), ("userLocation", request.country.clone())],
        );
        Ok(endpoint.post(&["search"], &body).header("x-api-key", endpoint.key_header()))
    }

    fn read(&self, reply: &Reply) -> Result<SearchOutput, SearchError> {
        let results = reply.list("/results").ok_or_else(|| failure(reply))?;
        Ok(reply.output(results.iter().filter_map(result)))
    }
}

fn result(entry: &Value) -> Option<SearchItem> {
    let highlights: Vec<_> =
        entry["highlights"].as_array().into_iter().flatten().filter_map(text).collect();
    Some(SearchItem {
        last_modified_date: text(&entry["publishedDate"]),
        image_url: text(&entry["image"]),
        favicon_url: text(&entry["favicon"]),
        ..item(entry, &entry["title"], &highlights.join(" … ").into())?
    })
}

fn failure(reply: &Reply) -> SearchError {
    let detail = reply.text(&["/error", "/error/message"]);
    match reply.text(&["/tag", "/error/code"]) {
        Some("NO_MORE_CREDITS" | "API_KEY_BUDGET_EXCEEDED") => {
            reply.error(SearchErrorCode::PaymentRequired, detail)
        }
        _ => reply.error_by_status(detail),
    }
}
