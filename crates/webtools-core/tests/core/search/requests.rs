//! What each service is sent.

use serde_json::{Value, json};
use testkit::{Site, Tunnel};
use webtools_core::search::ServiceName::{
    self, Brave, Cloudflare, Exa, Linkup, Searxng, Serper, Tavily,
};
use webtools_core::search::{SearchErrorCode, SearchService};
use webtools_core::{Network, WebSearch};

use super::{KEY, ask, nothing_found, parameters, service};
use crate::support::{direct, named};

async fn sent_with_hosts(name: ServiceName, allowed: Vec<String>) -> Value {
    let site = Site::serving(nothing_found());
    let tool = WebSearch::builder(service(name, &site).build().unwrap()).allowed_hosts(allowed);
    tool.blocked_hosts(["old.a.test"])
        .build()
        .unwrap()
        .call(json!({"query": "tides"}))
        .await
        .unwrap();
    parameters(&site.requests()[0])
}

#[tokio::test]
async fn each_service_gets_its_own_wire_format() {
    let (query, bearer) = ("marée & co", format!("Bearer {KEY}"));
    let bearer = ("authorization", Some(bearer.as_str()));
    let cases = [
        (
            Brave,
            "GET /res/v1/web/search",
            ("x-subscription-token", Some(KEY)),
            json!({"q": query, "count": "5", "result_filter": "web", "text_decorations": "false"}),
        ),
        (
            Exa,
            "POST /search",
            ("x-api-key", Some(KEY)),
            json!({"query": query, "type": "auto", "numResults": 5, "contents": {"highlights": true}}),
        ),
        (
            Tavily,
            "POST /search",
            bearer,
            json!({"query": query, "max_results": 5, "search_depth": "basic"}),
        ),
        (
            Linkup,
            "POST /v1/search",
            bearer,
            json!({"q": query, "depth": "fast", "outputType": "searchResults", "maxResults": 5}),
        ),
        (Serper, "POST /search", ("x-api-key", Some(KEY)), json!({"q": query, "num": 5})),
        (Searxng, "GET /search", ("authorization", None), json!({"q": query, "format": "json"})),
        (
            Cloudflare,
            "POST /client/v4/accounts/acc%2F1/ai/websearch/",
            bearer,
            json!({"query": query, "limit": 5, "options": {"gateway": {"id": "default"}}}),
        ),
    ];
    for (name, line, (key_header, key), expected) in cases {
        let site = Site::serving(nothing_found());
        let tool = WebSearch::builder(service(name, &site).build().unwrap()).build().unwrap();
        // The model can raise neither the limit nor the bill.
        let arguments =
            json!({"query": format!(" {query} "), "limit": 50, "provider": "exa", "depth": "deep"});
        assert_eq!(tool.call(arguments).await.unwrap().provider, name.as_str());

        let sent = &site.requests()[0];
        assert_eq!(format!("{} {}", sent.method, sent.target.split('?').next().unwrap()), line);
        assert_eq!((parameters(sent), sent.header(key_header)), (expected, key), "{name}");
        assert_eq!(sent.header("accept"), Some("application/json"));
        assert_eq!(
            sent.header("content-type"),
            (sent.method == "POST").then_some("application/json")
        );
    }
}

#[tokio::test]
async fn host_lists_go_to_the_services_that_take_them() {
    let lists = |include: &str, exclude: &str| json!({include: ["a.test", "b.test"], exclude: ["old.a.test"]});
    let goggles = "$discard\n$boost,site=a.test\n$boost,site=b.test\n$discard,site=old.a.test";
    let cases = [
        (Brave, json!({"goggles": goggles})),
        (Exa, lists("includeDomains", "excludeDomains")),
        (Tavily, lists("include_domains", "exclude_domains")),
        (Serper, json!({"q": "tides (site:a.test OR site:b.test) -site:old.a.test"})),
        (Linkup, lists("includeDomains", "excludeDomains")),
    ];
    for (name, expected) in cases {
        let sent = sent_with_hosts(name, vec!["*.a.test".into(), "b.test".into()]).await;
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&sent[field], value, "{name}");
        }
    }
}

#[tokio::test]
async fn an_allow_list_is_sent_whole_or_not_at_all() {
    for (name, most) in [(Brave, 50), (Exa, 1200), (Tavily, 20), (Linkup, 100), (Serper, 5)] {
        for count in [most, most + 1] {
            let sent =
                sent_with_hosts(name, (0..count).map(|nth| format!("{nth}.b.test")).collect())
                    .await;
            assert_eq!(
                sent.to_string().matches(".b.test").count(),
                if count == most { most } else { 0 },
                "{name}"
            );
        }
    }
}

#[tokio::test]
async fn keyless_tavily_sends_its_mode_and_no_key() {
    let site = Site::serving(nothing_found());
    ask(SearchService::tavily_keyless().base_url(site.url("")).network(direct()), "tides")
        .await
        .unwrap();
    let sent = &site.requests()[0];
    assert_eq!(
        [sent.header("x-tavily-access-mode"), sent.header("authorization")],
        [Some("keyless"), None]
    );
}

#[tokio::test]
async fn cloudflare_gets_the_hosts_gateway_provider_and_alias() {
    let site = Site::serving(nothing_found());
    ask(service(Cloudflare, &site).gateway("main").provider("exa").byok_alias("team_1"), "tides")
        .await
        .unwrap();
    let options = json!({"gateway": {"id": "main"}});
    let expected = json!({"query": "tides", "limit": 5, "provider": "exa", "byokAlias": "team_1", "options": options});
    assert_eq!(site.requests()[0].json(), expected);
}

#[tokio::test]
async fn searxng_keeps_its_path_and_login_and_gets_no_commands() {
    let site = Site::serving(nothing_found());
    let base = named(&site, "me:hunter2@127.0.0.1", "/searx/");
    ask(service(Searxng, &site).base_url(base), "!!g :fr <3 tides!").await.unwrap();
    let sent = &site.requests()[0];
    assert!(sent.target.starts_with("/searx/search?"));
    assert_eq!(parameters(sent)["q"], r#""!!g" ":fr" "<3" tides!"#);
    assert_eq!(sent.header("authorization"), Some("Basic bWU6aHVudGVyMg=="));
}

#[tokio::test]
async fn an_invalid_query_costs_no_request() {
    let site = Site::serving(nothing_found());
    let cases = [
        (Exa, " ".into()),
        (Exa, "é".repeat(1025)),
        (Brave, "é".repeat(401)),
        (Brave, "a ".repeat(51)),
    ];
    for (name, query) in cases {
        let error = ask(service(name, &site), &query).await.unwrap_err();
        assert!(
            *error.code() == SearchErrorCode::InvalidInput && error.render().contains("`query`")
        );
    }
    assert_eq!(site.connections(), 0);
    ask(service(Exa, &site), &"é".repeat(1024)).await.unwrap();
}

#[tokio::test]
async fn the_proxy_and_roots_apply_as_they_do_to_fetch() {
    let site = Site::tls(|_| nothing_found());
    let proxy = Tunnel::to(&site).await;
    let network = Network::new().proxy(format!("127.0.0.1:{}", proxy.port()));
    let untrusted = ask(service(Exa, &site).network(network.clone()), "tides").await.unwrap_err();
    assert_eq!(
        (untrusted.code(), untrusted.is_retryable()),
        (&SearchErrorCode::Unavailable, false)
    );

    ask(service(Exa, &site).network(network.add_root_certificates(site.certificate())), "tides")
        .await
        .unwrap();
    assert_eq!((proxy.heads().len(), site.requests().len()), (2, 1));
}
