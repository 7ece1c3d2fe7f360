//! robots.txt.

use futures_util::future::join_all;
use testkit::{Reply, Site};
use webtools_core::fetch::FetchErrorCode as Code;
use webtools_core::policy::{Hop, Verdict};

use super::{member, text};
use crate::support::{closed_port, get, guarded, local, named, targets};

const CLOSED: &str = "User-agent: *\nDisallow: /closed\n";

fn site(rules: Reply) -> Site {
    Site::new(move |request| match request.target.as_str() {
        "/robots.txt" => rules.clone(),
        "/rules" => Reply::text(CLOSED),
        "/link" => Reply::redirect("/closed"),
        _ => Reply::text("page"),
    })
}

#[tokio::test]
async fn each_kind_of_answer_means_what_the_standard_says() {
    let padding = "# padding\n".repeat(49_000);
    let cut_rule = format!("User-agent: *\n#{}\nDisallow: /closed-door\n", "a".repeat(511_967));
    let cases = [
        ("for all", Reply::text(CLOSED), false),
        (
            "for us",
            Reply::text("User-agent: *\nAllow: /\n\nUser-agent: WebTools\nDisallow: /c*d$"),
            false,
        ),
        (
            "for others",
            Reply::text("User-agent: *\nDisallow: /\n\nUser-agent: webtools\nDisallow:"),
            true,
        ),
        ("a longer allow", Reply::text("User-agent: *\nDisallow: /\nAllow: /clo"), true),
        (
            "saved on Windows",
            Reply::text(format!("\u{feff}{}", CLOSED.replace('\n', "\r\n"))),
            false,
        ),
        ("long", Reply::text(padding + CLOSED), false),
        ("cut within a rule", Reply::text(cut_rule), true),
        ("moved", Reply::redirect("/rules"), false),
        ("a loop", Reply::redirect("/robots.txt"), true),
        ("moved out of bounds", Reply::redirect("http://blocked.test/"), false),
        ("missing", Reply::text(CLOSED).status(404), true),
        ("private", Reply::empty(401), true),
        ("busy", Reply::empty(429), false),
        ("failing", Reply::empty(503), false),
    ];
    // The standard's limits hold, whatever the host's are for pages.
    let builder = local().robots(true).max_bytes(10).max_redirects(0);
    let tool = builder.blocked_hosts(["blocked.test"]).build().unwrap();
    let sites = cases.map(|(case, rules, is_open)| (case, site(rules), is_open));
    for (case, site, is_open) in &sites {
        let expected = if *is_open { Ok("page".into()) } else { Err(Code::DisallowedByRobots) };
        assert_eq!(text(get(&tool, site.url("/closed")).await), expected, "{case}");
        assert_eq!(targets(site).contains(&"/closed".into()), *is_open, "{case}");
    }
}

#[tokio::test]
async fn the_rules_are_read_once_for_all_and_hold_on_a_redirect() {
    let (site, tool) = (site(Reply::text(CLOSED)), local().robots(true).build().unwrap());
    let own = tool.in_scope(&member("a", &site));
    let opened = join_all(["/a", "/b", "/c"].map(|path| get(&own, site.url(path)))).await;
    assert!(opened.iter().all(Result::is_ok));
    let error = get(&tool, site.url("/link")).await.unwrap_err();
    assert_eq!((error.is_retryable(), error.url()), (false, Some(&*site.url("/closed"))));
    insta::assert_snapshot!(error.render(), @"Fetch failed: the site's robots.txt does not allow reading this page. Do not retry; use another source.");
    assert_eq!((site.requests().len(), site.requests()[0].header("authorization")), (5, None));
    assert!(get(&local().build().unwrap(), site.url("/closed")).await.is_ok());
}

#[tokio::test]
async fn they_are_read_under_the_policy_with_the_pages_leave() {
    let site = site(Reply::text(CLOSED));
    let hook = |hop: &Hop| if hop.path() == "/closed" { Verdict::Allow } else { Verdict::Defer };
    let tool = guarded().url_hook(hook).robots(true).build().unwrap();
    let read = async |path| text(get(&tool, named(&site, "site.test", path)).await);
    assert_eq!((read("/open").await, site.connections()), (Err(Code::DisallowedUrl), 0));
    assert_eq!(read("/closed").await, Err(Code::DisallowedByRobots));
    assert_eq!(read("/closed/too").await, Err(Code::DisallowedUrl));
}

#[tokio::test]
async fn a_site_that_is_down_is_reported_as_that() {
    let (_held, url) = closed_port();
    assert_eq!(
        text(get(&local().robots(true).build().unwrap(), url).await),
        Err(Code::Unavailable)
    );
}
