//! What a page may ask for, and what the model is told when it went without.

use std::time::Duration;

use testkit::{Reply, Site};
use webtools_core::Network;
use webtools_core::fetch::{FetchErrorCode, FetchInput, Via};

use crate::support::{Wrapper, app, browser_at, local, page, program, render, shown, tool};

fn sent(site: &Site) -> Vec<String> {
    let requests = site.requests().into_iter().filter(|it| it.target != "/favicon.ico");
    requests.map(|it| format!("{} {}", it.method, it.target)).collect()
}

#[tokio::test]
async fn a_page_reads_anywhere_and_posts_only_home() {
    let Some(tool) = tool() else { return };
    let open = |reply: Reply| {
        let allowed =
            ["origin", "headers", "methods"].map(|it| format!("access-control-allow-{it}"));
        allowed.iter().fold(reply, |reply, name| reply.header(name, "*"))
    };
    let other = Site::serving(open(Reply::text("far")));
    let script = format!(
        "const tried = (...request) => text(...request).catch(() => 'no');
         const post = {{method: 'POST', body: 'near'}};
         (async () => show([
             await tried('{other}/get', {{headers: {{'x-key': '1'}}}}),
             await tried('/echo', post),
             await tried('{other}/post', post),
             await tried('/onward', post),
             await tried('/put', {{method: 'PUT'}}),
             await tried('/delete', {{method: 'DELETE'}}),
         ].join(' ')))()",
        other = other.url("")
    );
    let elsewhere = other.url("/posted");
    let site = app(&script, move |request| match request.target.as_str() {
        "/onward" => Reply::redirect(&elsewhere).status(307),
        _ => Reply::text(request.body.clone()),
    });
    let output = render(&tool, site.url("/")).await;
    assert_eq!(shown(&output), "far near no no no no");
    assert_eq!(
        output.notes,
        ["some of the page's requests were not allowed, so content may be missing"]
    );
    assert_eq!(sent(&site), ["GET /", "POST /echo", "POST /onward"]);
    assert_eq!(sent(&other), ["OPTIONS /get", "GET /get"]);
}

#[tokio::test]
async fn a_site_sees_one_client_whose_cookies_last_for_one_page() {
    let Some(program) = program() else { return };
    let script = "text('/who').then(who => {
        show(`${who} | ${localStorage.seen} | ${navigator.language} | ${isSecureContext}`);
        localStorage.seen = 1; document.cookie = 'own=1' })";
    let site = Site::tls(move |request| match request.target.as_str() {
        "/in" => Reply::redirect("/").header("set-cookie", "a=1"),
        "/" => page("", script).header("set-cookie", "b=2"),
        _ => {
            let names = ["cookie", "user-agent", "accept-language", "sec-ch-ua"];
            Reply::text(names.map(|name| request.header(name).unwrap_or("-")).join(" | "))
        }
    });
    let network =
        Network::new().no_proxy().user_agent("keeper").add_root_certificates(site.certificate());
    let tool = local()
        .network(network)
        .language("de, en;q=0.5")
        .browser(browser_at(program))
        .build()
        .unwrap();
    let rest = "keeper | de, en;q=0.5 | - | undefined | de | true";
    assert_eq!(shown(&render(&tool, site.url("/in")).await), format!("a=1; b=2 | {rest}"));
    assert_eq!(shown(&render(&tool, site.url("/")).await), format!("b=2 | {rest}"));
}

#[tokio::test]
async fn a_request_that_may_have_cost_content_is_noted() {
    let Some(tool) = tool() else { return };
    let cases = [
        ("fetch('/missing'); new Image().src = '/a.png'; navigator.sendBeacon('/b')", None),
        ("root.insertAdjacentHTML('beforeend', '<link rel=prefetch href=/broken>')", None),
        ("fetch('/broken')", Some("failed")),
        ("fetch('/never')", Some("had not ended")),
        ("new WebSocket(`ws://${location.host}`)", Some("were not allowed")),
        ("new EventSource('/events')", Some("were not allowed")),
        ("fetch('/endless')", Some("passed a limit")),
        ("for (let nth = 0; nth < 520; nth++) fetch('/missing?' + nth)", Some("passed a limit")),
    ];
    for (script, fate) in cases {
        let site = app(&format!("show(''); {script}"), |request| match request.target.as_str() {
            "/broken" => Reply::empty(599),
            "/never" => Reply::empty(200).after(Duration::from_hours(1)),
            "/endless" => Reply::text("a".repeat(1_000_000)).endless(Duration::ZERO),
            _ => Reply::empty(404),
        });
        let notes = render(&tool, site.url("/")).await.notes;
        match fate {
            Some(fate) => {
                assert!(notes.len() == 1 && notes[0].contains(fate), "{script}: {notes:?}")
            }
            None => assert_eq!(notes, [""; 0]),
        }
        assert!(site.requests().len() <= 501);
    }
}

#[tokio::test]
async fn a_scripts_navigation_is_followed_like_a_redirect() {
    let Some(tool) = tool() else { return };
    let site = Site::new(|request| match request.target.split_once("?to=") {
        Some((_, target)) => page("", &format!("location = '{target}'")),
        None => match request.target.as_str() {
            "/hop" => Reply::redirect("/app"),
            "/app" => page(
                "",
                "text('/data', {method: 'POST'}).then(show); history.pushState(0, '', '/app/home')",
            ),
            "/loop" => page("", "show('Again'); setTimeout(() => location.reload())"),
            "/challenge" => page("", "fetch('/solved')").header("cf-mitigated", "challenge"),
            _ => Reply::text("Arrived"),
        },
    });
    let via =
        async |target: &str| tool.fetch(FetchInput::new(site.url(&format!("/?to={target}")))).await;
    let output = via("/hop").await.unwrap();
    assert_eq!((shown(&output), &output.final_url), ("Arrived", &site.url("/app/home")));
    let output = via("/data").await.unwrap();
    assert_eq!((output.content.as_str(), output.via), ("Arrived", Via::Text));
    let output = via("/loop").await.unwrap();
    assert_eq!(output.notes, ["the page leads on to one that could not be read"]);
    assert_eq!(via("/challenge").await.unwrap_err().code(), FetchErrorCode::Blocked);
    assert!(!sent(&site).contains(&"GET /solved".into()));
}

#[tokio::test]
async fn a_page_can_read_no_file() {
    let Some(tool) = tool() else { return };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("secret.js");
    std::fs::write(&file, "document.body.append('OKAPI')").unwrap();
    let file = format!("file://{}", file.display());
    let redirect = Reply::redirect(&file);
    let script = format!(
        "show(`<iframe src='{file}'></iframe><iframe src=/onward></iframe>`);
         document.head.append(Object.assign(document.createElement('script'), {{src: '{file}'}}));
         for (const url of ['{file}', '/onward']) text(url).then(it => root.append(it));
         location = '{file}'"
    );
    let site = app(&script, move |_| redirect.clone());
    let output = render(&tool, site.url("/")).await;
    assert!(!shown(&output).contains("OKAPI"), "{}", output.render());
}

#[tokio::test]
async fn a_page_can_start_no_other_program() {
    let Some(program) = program() else { return };
    let opener = Wrapper::new(r#"touch "${0%/*}/opened""#);
    for name in ["xdg-email", "xdg-open"] {
        std::os::unix::fs::symlink(opener.path(), opener.file(name)).unwrap();
    }
    let wrapper =
        Wrapper::new(&format!(r#"PATH={:?}:$PATH exec {program:?} "$@""#, opener.file("")));
    let tool = local().browser(browser_at(wrapper.path())).build().unwrap();
    for script in ["location = 'mailto:a@b.test'", "show('<iframe src=mailto:a@b.test></iframe>')"]
    {
        let site = app(&format!("show(''); {script}"), |_| Reply::empty(404));
        render(&tool, site.url("/")).await;
        assert!(!opener.file("opened").exists(), "{script}");
    }
}

#[tokio::test]
async fn a_flood_of_requests_ends_the_wait() {
    let Some(tool) = tool() else { return };
    let site = app("show('Before'); for (;;) fetch('/' + Math.random())", |_| Reply::empty(404));
    let output = render(&tool, site.url("/")).await;
    assert_eq!(shown(&output), "Before");
    assert!(output.notes[1].contains("passed a limit"), "{:?}", output.notes);
}
