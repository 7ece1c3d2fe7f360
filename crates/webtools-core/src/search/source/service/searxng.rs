//! A SearXNG server.

use reqwest::RequestBuilder;
use serde_json::Value;

use super::reply::{item, text};
use super::{Endpoint, Reply, Wire, query_with_site};
use crate::search::{
    SearchError, SearchErrorCode as Code, SearchItem, SearchOutput, SearchRequest,
};

const JSON_IS_OFF: &str =
    "JSON is probably off; add `json` to `search.formats` in its settings.yml";

pub(super) struct Searxng;

impl Wire for Searxng {
    fn request(
        &self,
        endpoint: &Endpoint,
        request: &SearchRequest,
    ) -> Result<RequestBuilder, SearchError> {
        let query =
            request.query.split_whitespace().map(as_plain_word).collect::<Vec<_>>().join(" ");
        let query = query_with_site(&query, request);
        let mut pairs = vec![("q", query.as_str()), ("format", "json")];
        pairs.extend(request.recency.map(|it| ("time_range", it.as_str())));
        pairs.extend(request.language.as_deref().map(|it| ("language", it)));
        Ok(endpoint.get(&["search"], &pairs))
    }

    fn read(&self, reply: &Reply) -> Result<SearchOutput, SearchError> {
        let failed_engines = reply.list("/unresponsive_engines").unwrap_or_default();
        match reply.list("/results") {
            Some([]) if !failed_engines.is_empty() => {
                let engines: Vec<_> = failed_engines.iter().map(engine_and_reason).collect();
                let detail =
                    format!("no results, and these engines failed: {}", engines.join(", "));
                Err(reply.error(Code::Unavailable, Some(&detail)))
            }
            Some(results) => Ok(reply.output(results.iter().filter_map(result))),
            None if reply.status == 403 => {
                Err(reply.error(Code::Unauthorized, Some(JSON_IS_OFF)).with_setting(None))
            }
            None => Err(reply.error_by_status(reply.text(&["/error"]))),
        }
    }
}

/// Quotes a word that SearXNG would read as a command. Those choose engines or redirect elsewhere,
/// which is not for a model to do.
fn as_plain_word(word: &str) -> String {
    if word.starts_with(['!', ':', '<', '?']) { format!("\"{word}\"") } else { word.to_owned() }
}

fn engine_and_reason(pair: &Value) -> String {
    format!("{} ({})", text(&pair[0]).unwrap_or_default(), text(&pair[1]).unwrap_or_default())
}

fn result(entry: &Value) -> Option<SearchItem> {
    Some(SearchItem {
        last_modified_date: text(&entry["publishedDate"]),
        image_url: text(&entry["img_src"]),
        ..item(entry, &entry["title"], &entry["content"])?
    })
}
