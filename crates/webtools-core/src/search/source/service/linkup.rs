//! Linkup.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::reply::{item, text};
use super::{Endpoint, Reply, Wire, add_domains, add_given, earliest};
use crate::search::{
    SearchError, SearchErrorCode as Code, SearchItem, SearchOutput, SearchRequest,
};

/// Linkup publishes no limit. This is a cautious one.
const MAX_DOMAINS: usize = 100;

pub(super) struct Linkup;

impl Wire for Linkup {
    fn request(
        &self,
        endpoint: &Endpoint,
        request: &SearchRequest,
    ) -> Result<RequestBuilder, SearchError> {
        let mut body = json!({
            "q": request.query,
            "depth": "fast",
            "outputType": "searchResults",
            "maxResults": request.limit,
        });
        add_domains(
            &mut body,
            request,
            ("includeDomains", MAX_DOMAINS),
            ("excludeDomains", MAX_DOMAINS),
        );
        add_given(
            &mut body,
            [("fromDate", earliest(request).map(|it| it.date_naive().to_string()))],
        );
        Ok(endpoint.post(&["v1", "search"], &body).bearer_auth(endpoint.key()))
    }

    fn read(&self, reply: &Reply) -> Result<SearchOutput, SearchError> {
        let detail = reply.text(&["/error/details/0/message", "/error/message", "/error/code"]);
        match (reply.list("/results"), reply.text(&["/error/code"])) {
            (Some(results), _) => Ok(reply.output(results.iter().filter_map(result))),
            (_, Some("SEARCH_QUERY_NO_RESULT")) => Ok(reply.output([])),
            // These come as 429, but waiting does not help.
            (_, Some("INSUFFICIENT_FUNDS_CREDITS" | "EXCEED_BUDGET_LIMIT")) => {
                Err(reply.error(Code::PaymentRequired, detail))
            }
            // A demand to pay by the request, which means that no key was recognised.
            _ if reply.status == 402 => Err(reply.error(Code::Unauthorized, detail)),
            _ => Err(reply.error_by_status(detail)),
        }
    }
}

fn result(entry: &Value) -> Option<SearchItem> {
    let item =
        item(entry, &entry["name"], &entry["content"]).filter(|_| entry["type"] != "image")?;
    Some(SearchItem { favicon_url: text(&entry["favicon"]), ..item })
}
