//! How each service's failures map to our codes.

use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Reply, Site};
use webtools_core::search::SearchErrorCode::{
    ByokNotConfigured, GatewayNotConfigured, InvalidInput, Other, PaymentRequired, RateLimited,
    Timeout, Unauthorized, Unavailable,
};
use webtools_core::search::ServiceName::{Brave, Cloudflare, Exa, Linkup, Searxng, Serper, Tavily};

use super::{KEY, SERVICES, answered, ask, service};
use crate::support::{closed_port, gzip, named};

fn coded(code: &str) -> Value {
    json!({"error": {"code": code}})
}

#[tokio::test]
async fn any_service_may_fail_with_no_json() {
    let elsewhere = Site::serving(Reply::empty(200));
    let status = |status| Reply::html("<h1>Front proxy</h1>").status(status);
    let padded = format!(r#"{{"type":"search","results":[],"items":[]}}{}"#, " ".repeat(2_000_000));
    let cases = [
        (status(400), InvalidInput, false),
        (status(401), Unauthorized, false),
        (status(403), Unauthorized, false),
        (status(404), Unavailable, false),
        (status(429), RateLimited, true),
        (status(502), Unavailable, true),
        (status(504), Timeout, true),
        (status(200), Unavailable, true),
        (Reply::json(json!({"message": "Forbidden"})), Unavailable, true),
        (Reply::json(json!({"results": [], "items": []})).status(500), Unavailable, true),
        (Reply::text("[".repeat(100_000)), Unavailable, true),
        (Reply::text("{").cut_off(), Unavailable, true),
        (
            Reply::text(gzip(padded.as_bytes())).header("content-encoding", "gzip"),
            Unavailable,
            true,
        ),
        (Reply::text(" ".repeat(100_000)).endless(Duration::ZERO), Unavailable, true),
        (Reply::redirect(&elsewhere.url("/")).status(307), Unavailable, false),
    ];
    for name in SERVICES {
        for (nth, (reply, code, retryable)) in cases.iter().enumerate() {
            let error = answered(name, reply.clone()).await.unwrap_err();
            assert_eq!(
                (error.code(), error.is_retryable()),
                (code, *retryable),
                "{name}, case {nth}"
            );
        }
    }
    assert_eq!(elsewhere.connections(), 0);
}

#[tokio::test]
#[rustfmt::skip]
async fn each_services_own_errors_are_understood() {
    let gateway = |code, retryable| json!({"ok": false, "error": {"code": code, "retryable": retryable}});
    let api = |code| json!({"success": false, "errors": [{"code": code}]});
    let engines_down = json!({"results": [], "unresponsive_engines": [["one", "CAPTCHA"]]});
    let cases = [
        (Brave, 422, coded("SUBSCRIPTION_TOKEN_INVALID"), Unauthorized, false),
        (Brave, 422, coded("VALIDATION"), InvalidInput, false),
        (Brave, 429, coded("RATE_LIMITED"), RateLimited, true),
        (Brave, 429, coded("QUOTA_LIMITED"), PaymentRequired, false),
        (Brave, 402, coded("USAGE_LIMIT_EXCEEDED"), PaymentRequired, false),
        (Exa, 402, json!({"error": "no credit"}), PaymentRequired, false),
        (Exa, 429, json!({"error": "no credit", "tag": "NO_MORE_CREDITS"}), PaymentRequired, false),
        (Exa, 403, coded("API_KEY_BUDGET_EXCEEDED"), PaymentRequired, false),
        (Tavily, 432, json!({"detail": {"error": "plan"}}), PaymentRequired, false),
        (Tavily, 433, json!({"detail": {"error": "pay as you go"}}), PaymentRequired, false),
        (Tavily, 422, json!({"detail": [{"msg": "too long"}]}), InvalidInput, false),
        (Tavily, 429, coded("daily_cap_reached"), RateLimited, false),
        (Tavily, 200, json!({"query": "tides", "detail": {"error": "down"}}), Unavailable, true),
        (Linkup, 429, coded("INSUFFICIENT_FUNDS_CREDITS"), PaymentRequired, false),
        (Linkup, 429, coded("EXCEED_BUDGET_LIMIT"), PaymentRequired, false),
        (Linkup, 429, coded("TOO_MANY_REQUESTS"), RateLimited, true),
        (Linkup, 402, json!({}), Unauthorized, false),
        (Serper, 400, json!({"message": "Not enough credits", "statusCode": 400}), PaymentRequired, false),
        (Serper, 400, json!({"message": "Missing query", "statusCode": 400}), InvalidInput, false),
        (Searxng, 200, engines_down, Unavailable, true),
        (Cloudflare, 402, gateway("web_search_payment_required", true), PaymentRequired, false),
        (Cloudflare, 400, gateway("web_search_byok_not_configured", false), ByokNotConfigured, false),
        (Cloudflare, 503, gateway("web_search_unavailable", false), Unavailable, false),
        (Cloudflare, 409, gateway("web_search_busy", true), Other("web_search_busy".into()), true),
        (Cloudflare, 502, coded("web_search_busy"), Other("web_search_busy".into()), true),
        (Cloudflare, 402, gateway("credit_low", true), Other("credit_low".into()), false),
        (Cloudflare, 400, api(7000), InvalidInput, false),
        (Cloudflare, 400, api(10000), Unauthorized, false),
        (Cloudflare, 400, json!({"error": [{"code": 2001}]}), GatewayNotConfigured, false),
    ];
    for (name, status, body, code, retryable) in cases {
        let error = answered(name, Reply::json(body.clone()).status(status)).await.unwrap_err();
        let found = (error.code(), error.is_retryable(), error.status());
        assert_eq!(found, (&code, retryable, Some(status)), "{name}: {body}");
    }
}

#[tokio::test]
async fn the_host_gets_the_services_details() {
    let failed = |body| Reply::json(body).status(429);
    let cap = json!({"error": {"code": "daily_cap_reached", "retry_after_seconds": 600}});
    let cases = [
        (
            Cloudflare,
            failed(json!({"error": {"gatewayRequestId": "r1"}})),
            "request_id",
            json!("r1"),
        ),
        (Cloudflare, failed(json!({"errors": [{"code": 971}]})), "api_code", json!(971)),
        (Exa, failed(json!({})).header("x-request-id", "r1"), "request_id", json!("r1")),
        (
            Exa,
            failed(json!({"error": "slow\ndown"})),
            "message",
            json!("exa answered 429: slow down"),
        ),
        (Exa, failed(json!({})).header("retry-after", "7"), "retry_after", json!(7)),
        (
            Exa,
            failed(json!({})).header("retry-after", "Thu, 01 Jan 1970 00:00:00 GMT"),
            "retry_after",
            json!(0),
        ),
        (Brave, failed(json!({})).header("x-ratelimit-reset", "1, 86400"), "retry_after", json!(1)),
        (Tavily, failed(cap), "retry_after", json!(600)),
    ];
    for (name, reply, field, expected) in cases {
        assert_eq!(json!(answered(name, reply).await.unwrap_err())[field], expected, "{name}");
    }
    let json_is_off = answered(Searxng, Reply::html("Forbidden").status(403)).await.unwrap_err();
    assert!(json_is_off.message().contains("search.formats"));
}

#[tokio::test]
async fn a_key_is_never_printed_even_if_the_service_repeats_it() {
    let echo = format!("{KEY} is wrong. {}{KEY}", "x".repeat(440));
    let nested = json!({"error": {"code": echo, "message": echo, "id": echo}, "detail": echo});
    let (_held, closed) = closed_port();
    for name in SERVICES {
        for body in [&nested, &json!({"error": echo})] {
            let site = Site::serving(Reply::json(body.clone()).status(401));
            let login = format!("me:{KEY}@127.0.0.1");
            let (open, closed) = match name {
                Searxng => (named(&site, &login, ""), closed.replace("127.0.0.1", &login)),
                _ => (site.url(""), closed.clone()),
            };
            for base in [open, closed] {
                let builder = service(name, &site).base_url(base);
                let (source, error) =
                    (builder.clone().build(), ask(builder.clone(), "tides").await.unwrap_err());
                let printed =
                    format!("{builder:?} {source:?} {error:?} {} {}", json!(error), error.render());
                assert!(!printed.contains("sk-h"), "{printed}");
            }
        }
    }
}
