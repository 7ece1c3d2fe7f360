//! Redirects by status and by refresh, with their cookies and fragments.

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
async fn every_kind_of_redirect_is_followed_with_its_cookie_and_no_referrer() {
    let by_status =
        [300, 301, 302, 303, 307, 308].map(|status| Reply::redirect("/é").status(status));
    let by_header = |value| Reply::text("Moved.").header("refresh", value);
    let by_refresh = [refresh("/%C3%A9"), by_header("0;URL='/é'"), by_header("2; url=/%C3%A9")];
    for reply in by_status.into_iter().chain(by_refresh) {
        let site = Site::new(move |request| match &*request.target {
            "/" => reply.clone().header("set-cookie", "id=1"),
            _ => Reply::text("arrived"),
        });
        assert_eq!(get(&local().build().unwrap(), site.url("/")).await.unwrap().content, "arrived");
        let last = &site.requests()[1];
        assert_eq!((&*last.method, &*last.target), ("GET", "/%C3%A9"));
        assert_eq!([last.header("cookie"), last.header("referer")], [Some("id=1"), None]);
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
        Reply::empty(200).header("refresh", &format!("0;{}", named(&next, "blocked.test", "/"))),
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

#[tokio::test]
async fn a_refresh_header_leaves_a_real_page_only_at_once() {
    for (header, is_followed) in [("0; url=/b", true), ("3; url=/b", false), ("0", false)] {
        let site = Site::new(move |request| match &*request.target {
            "/" => Reply::text("High water. ".repeat(200)).header("refresh", header),
            _ => Reply::text("arrived"),
        });
        let output = get(&local().build().unwrap(), site.url("/")).await.unwrap();
        assert_eq!(output.content == "arrived", is_followed, "{header}");
    }
}

#[tokio::test]
async fn a_cookie_opens_a_gate_for_its_own_call_alone() {
    let site = Site::new(|request| match (&*request.target, request.header("cookie")) {
        ("/", Some("pass=1")) => Reply::text("arrived"),
        ("/", _) => Reply::redirect("/gate"),
        _ => Reply::redirect("/").header("set-cookie", "pass=1"),
    });
    let tool = local().build().unwrap();
    for _ in 0..2 {
        assert_eq!(get(&tool, site.url("/")).await.unwrap().content, "arrived");
    }
    assert_eq!(targets(&site), ["/", "/gate", "/"].repeat(2));
}

#[tokio::test]
async fn a_cookie_goes_only_where_the_rules_send_it() {
    let cases = [
        ("a=1", "www.a.test", "/docs/b", true),
        ("a=1", "www.a.test", "/other", false),
        ("a=1; Path=/", "id.a.test", "/", false),
        ("a=1; Path=/; Domain=a.test; Max-Age=99999999999999999999", "id.a.test", "/", true),
        ("a=1; Path=/; Domain=b.test", "b.test", "/", false),
        ("a=1; Path=/; Domain=test", "b.test", "/", false),
        ("a=1; Path=/; Secure", "www.a.test", "/", false),
        ("a=1; Path=/; Max-Age=0", "www.a.test", "/", false),
    ];
    for (cookie, host, path, is_sent) in cases {
        let next = Site::serving(Reply::text("a"));
        let first =
            Site::serving(Reply::redirect(&named(&next, host, path)).header("set-cookie", cookie));
        get(&local().build().unwrap(), named(&first, "www.a.test", "/docs/a")).await.unwrap();
        assert_eq!(
            next.requests()[0].header("cookie"),
            is_sent.then_some("a=1"),
            "{cookie} {host}"
        );
    }
}

#[tokio::test]
async fn a_redirects_fragment_opens_the_page_there() {
    let site = Site::new(|request| match &*request.target {
        "/fees" => Reply::redirect("/plain#fees"),
        "/plain" => Reply::redirect("/guide"),
        "/lost" => Reply::redirect("/guide#_=_"),
        _ => Reply::markdown("# Guide\n\n## Berths\n\n## Fees\n"),
    });
    let tool = local().build().unwrap();
    let cases = [
        ("/fees", "## Fees", 1),
        ("/fees#berths", "## Fees", 1),
        ("/plain#berths", "## Berths", 0),
        ("/lost#berths", "## Berths", 0),
        ("/lost", "# Guide", 0),
    ];
    for (path, start, notes) in cases {
        let output = get(&tool, site.url(path)).await.unwrap();
        assert!(output.content.starts_with(start), "{path}: {}", output.content);
        assert_eq!((output.final_url, output.notes.len()), (site.url("/guide"), notes), "{path}");
    }
    let top = tool.fetch(FetchInput::new(site.url("/fees")).offset(0)).await.unwrap();
    assert!(top.content.starts_with("# Guide"));
}
