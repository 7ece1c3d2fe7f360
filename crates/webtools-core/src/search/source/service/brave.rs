//! The Brave Search API.

use std::time::Duration;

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
/// It refuses any other country or language.
const COUNTRIES: &str = "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO \
                         NZ PH PL PT RU SA SE TR TW US ZA";
const LANGUAGES: &str = "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv \
                         ml mr ms nb nl pa pl ro ru sk sl sr sv ta te th tr uk vi";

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
        let freshness = request.recency.map(|it| format!("p{}", &it.as_str()[..1]));
        pairs.extend(freshness.as_deref().map(|it| ("freshness", it)));
        // Left out, the country would be the United States.
        pairs.extend(
            request.country.as_deref().map(|it| ("country", among(COUNTRIES, it).unwrap_or("ALL"))),
        );
        pairs.extend(request.language.as_deref().and_then(language).map(|it| ("search_lang", it)));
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
        let mut output = reply.output(results.iter().filter_map(result));
        let query = &reply.json["query"];
        output.metadata.corrected_query =
            text(&query["altered"]).filter(|_| query["altered"] != query["original"]);
        Ok(output)
    }
}

fn among(list: &'static str, code: &str) -> Option<&'static str> {
    list.split_whitespace().find(|listed| *listed == code)
}

fn language(tag: &str) -> Option<&'static str> {
    Some(match tag.split_once('-').unwrap_or((tag, "")) {
        ("ja", _) => "jp",
        ("no", _) => "nb",
        ("en", "GB") => "en-gb",
        ("pt", "PT") => "pt-pt",
        ("pt", _) => "pt-br",
        ("zh", "TW" | "HK" | "MO") => "zh-hant",
        ("zh", _) => "zh-hans",
        (language, _) => among(LANGUAGES, language)?,
    })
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
    // By the rule for attributes, the `&reg` of a quoted `?a=1&region=eu` is no entity.
    let decode = |text: &String| htmlize::unescape_attribute(text).into_owned();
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
