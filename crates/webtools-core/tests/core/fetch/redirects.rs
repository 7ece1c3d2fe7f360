//! Redirects by status and by meta refresh.

use testkit::{Reply, Site};
use webtools_core::fetch::{FetchErrorCode as Code, FetchInput, Format};

use crate::support::{get, local, named, read, targets, trusting};

/// `/3` leads to `/2`, and so on down to a page at `/0`.
fn countdown() -> Site {
    Site::new(|request| match request.target[1..].parse::<u8>().unwrap() {
        0 => Reply::text("arrived"),
        left => Reply::redirect(&format!("{}#part", left - 1)),
    })
}

fn refresh(target: &str) -> Reply {
    Reply::html(format!(r#"<meta http-equiv="refresh" content="0; url={target}">"#))
}

#[tokio::test]
async fn the_output_lists_the_urls_that_redirected() {
    let site = countdown();
    let output = get(&local().build().unwrap(), site.url("/2#top")).await.unwrap();
    assert_eq!([output.url, output.final_url], [site.url("/2"), site.url("/0")]);
    assert_eq!(output.redirects, [site.url("/2"), site.url("/1")]);
}

#[tokio::test]
async fn every_kind_of_redirect_is_followed_with_no_cookie_or_referrer() {
    let by_status = [301, 302, 303, 307, 308].map(|status| Reply::redirect("/é").status(status));
    for reply in by_status.into_iter().chain([refresh("/%C3%A9")]) {
        let site = Site::new(move |request| match &*request.target {
            "/" => reply.clone().header("set-cookie", "id=1"),
            _ => Reply::text("arrived"),
        });
        assert_eq!(get(&local().build().unwrap(), site.url("/")).await.unwrap().content, "arrived");
        let last = &site.requests()[1];
        assert_eq!((&*last.method, &*last.target), ("GET", "/%C3%A9"));
        assert_eq!([last.header("cookie"), last.header("referer")], [None, None]);
    }
}

#[tokio::test]
async fn the_limit_is_exact() {
    for limit in [0, 5] {
        let (site, tool) = (countdown(), local().max_redirects(limit).build().unwrap());
        let error = get(&tool, site.url(&format!("/{}", limit + 1))).await.unwrap_err();
        assert_eq!((error.code(), site.requests().len()), (Code::TooManyRedirects, limit + 1));
        assert_eq!(
            get(&tool, site.url(&format!("/{limit}"))).await.unwrap().redirects.len(),
            limit
        );
    }
}

#[tokio::test]
async fn a_loop_ends_when_it_closes() {
    let site =
        Site::new(
            |request| if request.target == "/a" { refresh("/b") } else { Reply::redirect("/a") },
        );
    let error = get(&local().build().unwrap(), site.url("/a")).await.unwrap_err();
    assert_eq!(error.code(), Code::TooManyRedirects);
    assert_eq!(targets(&site), ["/a", "/b"]);
}

#[tokio::test]
async fn a_refresh_is_not_followed_to_itself_or_for_raw() {
    let (site, tool) = (Site::serving(refresh("/b")), local().build().unwrap());
    assert!(get(&tool, site.url("/b")).await.unwrap().redirects.is_empty());
    let raw = tool.fetch(FetchInput::new(site.url("/a")).format(Format::Raw)).await.unwrap();
    assert!(raw.content.starts_with("<meta"));
    assert_eq!(targets(&site), ["/b", "/a"]);
}

#[tokio::test]
async fn every_hop_must_pass_the_policy() {
    let next = Site::serving(Reply::text("secret"));
    let cases = [
        Reply::redirect(&named(&next, "blocked.test", "/")),
        refresh(&named(&next, "blocked.test", "/")),
        Reply::redirect(&named(&next, "localhost", "/")),
        Reply::redirect(&named(&next, "me:hunter2@site.test", "/")),
        Reply::redirect(&next.url(&"/a".repeat(1000))),
        Reply::redirect(&next.url("/").replace("http", "ftp")),
        Reply::redirect("http://["),
    ];
    for reply in cases {
        let error = read(local().blocked_hosts(["blocked.test"]), reply.clone()).await.unwrap_err();
        assert_eq!(error.code(), Code::DisallowedRedirect, "{reply:?}");
        assert!(!format!("{error:?}").contains("hunter2"));
    }
    assert_eq!(next.connections(), 0);
}

#[tokio::test]
async fn http_may_lead_to_https_but_not_back() {
    let plain = Site::serving(Reply::text("plain"));
    let back = Reply::redirect(&plain.url("/"));
    let secure = Site::tls(move |_| back.clone());
    let error = read(trusting(&secure), Reply::redirect(&secure.url("/"))).await.unwrap_err();
    assert_eq!((error.code(), error.url()), (Code::DisallowedRedirect, Some(&*plain.url("/"))));
    assert_eq!(plain.connections(), 0);
}
