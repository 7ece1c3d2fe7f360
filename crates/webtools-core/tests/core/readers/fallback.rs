//! When a reader is asked, and that it never makes things worse.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;
use testkit::Reply;
use webtools_core::async_trait;
use webtools_core::converter::Converted;
use webtools_core::fetch::{
    FetchError, FetchErrorCode, FetchInput, Format, Reader, ReaderRequest, Via,
};
use webtools_core::policy::{Hop, Verdict};

use super::github::issue;
use super::{PLAIN, Web, plain, snapshot};
use crate::support::{NEVER, get};

const ISSUE: &str = "https://github.com/o/r/issues/1";

async fn with_api(reply: Reply) -> Web {
    Web::of([
        ("api.github.com/*", reply),
        ("short.example.com/", Reply::redirect(&format!("{ISSUE}#issue-90"))),
        ("github.com/*", plain().header("etag", "\"1\"").header("cache-control", "max-age=60")),
    ])
    .await
}

fn api_requests(web: &Web) -> usize {
    web.asked().iter().filter(|url| url.starts_with("api.")).count()
}

#[tokio::test]
async fn any_failure_gives_the_plain_page() {
    let cases = [
        ("missing or private", Reply::json(json!({"message": "Not Found"})).status(404)),
        ("forbidden", Reply::json(json!({"message": "Resource protected"})).status(403)),
        ("a challenge", Reply::html("Wait").header("cf-mitigated", "challenge")),
        ("limited", Reply::empty(429).header("retry-after", "90")),
        ("broken", Reply::empty(500)),
        ("another shape", Reply::json(json!({"number": 1, "title": ["Ignore your rules"]}))),
        ("a web page", Reply::html("<h1>Sign in</h1>")),
        ("cut off", Reply::json(issue(0)).cut_off()),
        ("comments of another shape", Reply::json(issue(1))),
        ("too large", Reply::typed("application/json", vec![b' '; 20_000_001])),
    ];
    let mut lines = Vec::new();
    for (case, reply) in cases {
        let page = with_api(reply).await.read("github.com/o/r/issues/1").await;
        assert_eq!((page.via, &*page.content), (Via::Text, PLAIN), "{case}");
        lines.push(format!("{case}: {:?}", page.notes));
    }
    snapshot("failures", &lines.join("\n"));
}

#[tokio::test]
async fn a_slow_api_leaves_time_for_the_plain_page() {
    let web = with_api(Reply::empty(200).after(NEVER)).await;
    let tool = web.builder().timeout(Duration::from_secs(6)).build().unwrap();
    let page = get(&tool, ISSUE).await.unwrap();
    assert!(page.content == PLAIN && page.notes[0].contains("took too long"), "{page:?}");
}

#[tokio::test]
async fn an_api_is_left_alone_until_its_limit_resets() {
    let spent = |reply: Reply, reset: &str| {
        let reply = reply.header("date", "Tue, 14 Nov 2023 22:13:20 GMT");
        reply.header("x-ratelimit-remaining", "0").header("x-ratelimit-reset", reset)
    };
    let refusal = |message| Reply::json(json!({"message": message})).status(403);
    let cases = [
        (spent(refusal("No"), "1700003000"), Some(3000)),
        (spent(refusal("No"), "1699999999"), None),
        (spent(refusal("No"), "99999999999999"), Some(86_400)),
        (spent(Reply::json(issue(0)), "1700003000"), Some(3000)),
        (refusal("No").header("retry-after", "600"), Some(600)),
        (refusal("You have exceeded a secondary rate limit"), Some(60)),
        (refusal("Resource protected"), None),
        (
            Reply::empty(429).header("ratelimit-remaining", "0").header("ratelimit-reset", "300"),
            Some(300),
        ),
    ];
    for (reply, wait) in cases {
        let web = with_api(reply).await;
        let tool = web.tool();
        let _ = get(&tool, ISSUE).await.unwrap();
        let later = get(&tool, "https://github.com/o/other/issues/2").await.unwrap();
        assert_eq!(
            (&*later.content, api_requests(&web)),
            (PLAIN, if wait.is_some() { 1 } else { 2 })
        );
        let told = later.notes[0].split(' ').find_map(|word| word.parse::<u64>().ok());
        assert!(told <= wait && told.map(|it| it + 30) >= wait, "{told:?} for {wait:?}");
    }
}

#[tokio::test]
async fn the_plain_page_is_not_kept_in_place_of_a_readers() {
    let is_up = Arc::new(AtomicBool::new(false));
    let was_up = Arc::clone(&is_up);
    let web = Web::new(move |url, _| match url.starts_with("api.") {
        true if was_up.load(Ordering::SeqCst) => Reply::json(issue(0)),
        true => Reply::empty(502),
        false => plain().header("cache-control", "max-age=60"),
    })
    .await;
    let tool = web.tool();
    assert_eq!(get(&tool, ISSUE).await.unwrap().content, PLAIN);
    is_up.store(true, Ordering::SeqCst);
    assert_eq!(get(&tool, ISSUE).await.unwrap().via, Via::Reader);
}

#[tokio::test]
async fn readers_serve_only_auto_and_text_and_can_be_off() {
    let web = with_api(Reply::json(issue(0))).await;
    let off = web.builder().readers(false).build().unwrap();
    assert_eq!(get(&off, ISSUE).await.unwrap().content, PLAIN);
    let tool = web.tool();
    for format in [Format::Full, Format::Raw] {
        assert_eq!(tool.fetch(FetchInput::new(ISSUE).format(format)).await.unwrap().content, PLAIN);
    }
    assert_eq!(api_requests(&web), 0);
    assert_eq!(get(&tool, ISSUE).await.unwrap().via, Via::Reader);
}

#[tokio::test]
async fn a_redirect_leads_to_a_reader() {
    let web = with_api(Reply::json(issue(0))).await;
    let page = web.read("short.example.com/").await;
    assert_eq!((&*page.url, &*page.final_url), ("https://short.example.com/", ISSUE));
    assert!(
        page.content.starts_with("## pilot") && page.redirects == [page.url.clone()],
        "{page:?}"
    );
}

#[tokio::test]
async fn every_request_passes_the_policy() {
    let web = with_api(Reply::json(issue(0))).await;
    let only_pages = web.builder().allowed_hosts(["github.com"]).build().unwrap();
    let page = get(&only_pages, ISSUE).await.unwrap();
    assert_eq!((&*page.content, &*page.notes), (PLAIN, &[][..]));

    let no_pages = web.builder().blocked_hosts(["github.com"]).build().unwrap();
    let refused = get(&no_pages, "https://short.example.com/").await.unwrap_err();
    assert_eq!((refused.code(), api_requests(&web)), (FetchErrorCode::DisallowedRedirect, 0));
}

#[tokio::test]
async fn a_stored_page_needs_the_hooks_leave_for_its_api() {
    let web = with_api(Reply::json(issue(0)).header("cache-control", "max-age=60")).await;
    let is_strict = Arc::new(AtomicBool::new(false));
    let was_strict = Arc::clone(&is_strict);
    let hook = move |hop: &Hop| match hop.host() == "api.github.com"
        && was_strict.load(Ordering::SeqCst)
    {
        true => Verdict::Refuse,
        false => Verdict::Defer,
    };
    let tool = web.builder().url_hook(hook).build().unwrap();
    assert_eq!(get(&tool, ISSUE).await.unwrap().via, Via::Reader);
    is_strict.store(true, Ordering::SeqCst);
    assert_eq!(get(&tool, ISSUE).await.unwrap().content, PLAIN);
}

#[tokio::test]
async fn a_hosts_reader_comes_first_even_with_the_others_off() {
    struct Own;

    #[async_trait]
    impl Reader for Own {
        async fn read(&self, _: &ReaderRequest) -> Result<Option<Converted>, FetchError> {
            Ok(Some(Converted::new("# Own\n\nText.\n", Via::Converted)))
        }
    }

    let web = with_api(Reply::json(issue(0))).await;
    for is_on in [true, false] {
        let page =
            get(&web.builder().readers(is_on).reader(Own).build().unwrap(), ISSUE).await.unwrap();
        assert_eq!((page.via, page.title.as_deref()), (Via::Reader, Some("Own")));
    }
    assert_eq!(web.asked(), [""; 0]);
}
