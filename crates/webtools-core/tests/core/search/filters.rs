//! Recency, site, country and language.

use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use testkit::{Reply, Site};
use webtools_core::search::ServiceName::{
    self, Brave, Cloudflare, Exa, Linkup, Searxng, Serper, Tavily,
};
use webtools_core::search::{
    SearchErrorCode, SearchInput, SearchItem, SearchOutput, WebSearchBuilder,
};
use webtools_core::{Setting, WebSearch};

use super::{answered, nothing_found, parameters, service};
use crate::support::searching;

async fn narrowed(name: ServiceName) -> (Value, SearchOutput) {
    let site = Site::serving(nothing_found());
    let tool = WebSearch::builder(service(name, &site).build().unwrap());
    let tool = tool.country("br").language("pt_br").build().unwrap();
    let output = tool.call(json!({"query": "tides", "recency": "Week", "site": "a.test"})).await;
    (parameters(&site.requests()[0]), output.unwrap())
}

#[tokio::test]
async fn each_service_gets_the_filters_that_it_takes() {
    let cases = [
        (
            Brave,
            json!({"freshness": "pw", "country": "BR", "search_lang": "pt-br",
                   "goggles": "$discard\n$boost,site=a.test"}),
        ),
        (Exa, json!({"userLocation": "BR", "includeDomains": ["a.test"]})),
        (
            Tavily,
            json!({"time_range": "week", "country": "brazil", "language": "pt",
                   "include_domains": ["a.test"], "include_domains_mode": "restrict"}),
        ),
        (Linkup, json!({"includeDomains": ["a.test"]})),
        (Searxng, json!({"q": "tides site:a.test", "time_range": "week", "language": "pt-BR"})),
        (Cloudflare, json!({"query": "tides site:a.test"})),
        (Serper, json!({"q": "tides site:a.test", "tbs": "qdr:w", "gl": "br", "hl": "pt-br"})),
    ];
    for (name, expected) in cases {
        let (sent, output) = narrowed(name).await;
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&sent[field], value, "{name}");
        }
        assert_eq!(output.render().contains("cannot filter by recency"), name == Cloudflare);
    }
}

#[tokio::test]
async fn a_service_that_filters_by_date_gets_the_start_of_the_span() {
    let a_week_ago = || {
        let time = DateTime::<Utc>::from(SystemTime::now() - Duration::from_hours(24 * 7));
        time.date_naive().to_string()
    };
    for (name, field) in [(Exa, "startPublishedDate"), (Linkup, "fromDate")] {
        // Midnight may pass meanwhile.
        let (before, (sent, _), after) = (a_week_ago(), narrowed(name).await, a_week_ago());
        let date = sent[field].as_str().unwrap();
        assert!(date.starts_with(&before) || date.starts_with(&after), "{name}: {date}");
    }
}

fn three_sites() -> Vec<SearchItem> {
    ["b.test", "a.test", "docs.a.test"]
        .map(|host| SearchItem::new(format!("https://{host}"), "T"))
        .into()
}

#[tokio::test]
async fn a_site_is_applied_to_the_results_however_it_is_written() {
    let tool = searching(three_sites()).build().unwrap();
    for site in ["a.test", " A.test. ", "site:a.test", "*.a.test", "https://a.test/docs"] {
        let output = tool.search(SearchInput::new("tides").site(site)).await.unwrap();
        let urls: Vec<_> = output.items.iter().map(|item| item.url.as_str()).collect();
        assert_eq!(urls, ["https://a.test/", "https://docs.a.test/"], "{site}");
        assert_eq!(output.render().contains("only a domain"), site.ends_with("/docs"));
    }
    let unfiltered = json!({"query": "tides", "site": "", "recency": "any"});
    assert_eq!(tool.call(unfiltered).await.unwrap().items.len(), 3);
}

#[tokio::test]
async fn a_bad_filter_or_a_site_outside_the_hosts_lists_is_refused() {
    let tool = searching(three_sites()).allowed_hosts(["*.a.test"]).build().unwrap();
    assert!(tool.definition().description.contains("Searches only *.a.test."));
    let cases = [
        ("site", "b.test", "which is only *.a.test"),
        ("site", "a.test OR b.test", "one domain"),
        ("site", "a.test,b.test", "one domain"),
        ("recency", "decade", "day, week, month or year"),
    ];
    for (field, value, advice) in cases {
        let error = tool.call(json!({"query": "tides", field: value})).await.unwrap_err();
        assert_eq!(error.code(), &SearchErrorCode::InvalidInput);
        assert!(error.render().contains(advice), "{}", error.render());
    }
}

#[test]
fn a_country_or_language_that_is_no_code_fails_the_build() {
    let setting = |builder: WebSearchBuilder| builder.build().unwrap_err().setting();
    assert_eq!(setting(searching(vec![]).country("Brazil")), Setting::Country);
    assert_eq!(setting(searching(vec![]).language("pt&x=1")), Setting::SearchLanguage);
}

#[tokio::test]
async fn a_corrected_query_is_told_inside_the_wrapper() {
    let reply = json!({"type": "search", "query": {"original": "tides", "altered": "tiles"}});
    let text = answered(Brave, Reply::json(reply)).await.unwrap().render();
    assert!(
        text.contains("<untrusted_web_content>\n[Corrected, and searched as: tiles]"),
        "{text}"
    );
}
