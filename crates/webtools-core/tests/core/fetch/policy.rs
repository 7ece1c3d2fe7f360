//! The policy where the connection is made, and the URL hook.

use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use testkit::{Reply, Site};
use webtools_core::fetch::{FetchErrorCode as Code, FetchInput};
use webtools_core::policy::{Hop, Lookup, StaticLookup, Verdict};
use webtools_core::{Setting, async_trait};

use crate::support::{SOON, get, guarded, local, named, targets};

const ALLOWED: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
const REFUSED: IpAddr = IpAddr::V4(Ipv4Addr::new(127, 0, 0, 2));

/// Gives each answer in turn, and panics if asked once too often.
struct Answers(Vec<Vec<IpAddr>>, AtomicUsize);

#[async_trait]
impl Lookup for Answers {
    async fn lookup(&self, _: &str) -> io::Result<Vec<IpAddr>> {
        Ok(self.0[self.1.fetch_add(1, SeqCst)].clone())
    }
}

#[tokio::test]
async fn a_refused_url_opens_no_connection() {
    let site = Site::serving(Reply::text("secret"));
    let cases = [
        (guarded(), "127.0.0.1", Some(Setting::AllowedNets)),
        (guarded(), "site.test", Some(Setting::AllowedNets)),
        (guarded().allowed_hosts(["site.test"]), "site.test", Some(Setting::AllowedNets)),
        (local(), "localhost", Some(Setting::AllowedHosts)),
        (local().allowed_hosts(["*.site.test"]), "site.test", Some(Setting::AllowedHosts)),
        (
            local().allowed_hosts(["*"]).blocked_hosts(["site.test"]),
            "SITE.test.",
            Some(Setting::BlockedHosts),
        ),
        (local(), "me:hunter2@site.test", None),
    ];
    for (builder, host, setting) in cases {
        let error = get(&builder.build().unwrap(), named(&site, host, "/")).await.unwrap_err();
        assert_eq!((error.code(), error.setting()), (Code::DisallowedUrl, setting), "{host}");
        assert!(!error.render().contains("127.") && !format!("{error:?}").contains("hunter2"));
    }
    assert_eq!(site.connections(), 0);
    let lifted = guarded().allow_private_hosts(true).build().unwrap();
    assert_eq!(get(&lifted, named(&site, "site.test", "/")).await.unwrap().content, "secret");
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a second loopback address")]
async fn a_name_that_changes_its_address_is_judged_each_time_it_is_dialled() {
    let public = Site::serving(Reply::text("public").header("connection", "close"));
    let private = Site::at((REFUSED, public.port()), |_| Reply::text("private"));
    let tool =
        local().lookup(Answers(vec![vec![ALLOWED], vec![REFUSED]], 0.into())).build().unwrap();
    let url = named(&public, "site.test", "/");
    assert_eq!(get(&tool, &url).await.unwrap().content, "public");
    assert_eq!(get(&tool, &url).await.unwrap_err().code(), Code::DisallowedUrl);
    assert_eq!((public.connections(), private.connections()), (1, 0));
}

#[tokio::test]
async fn one_refused_address_refuses_the_url() {
    let site = Site::serving(Reply::text("a"));
    let cases = [
        (vec![ALLOWED, REFUSED], Code::DisallowedUrl),
        (vec![REFUSED, ALLOWED], Code::DisallowedUrl),
        (vec![], Code::Unavailable),
    ];
    for (answer, code) in cases {
        let tool = local().lookup(Answers(vec![answer], 0.into())).build().unwrap();
        assert_eq!(get(&tool, named(&site, "site.test", "/")).await.unwrap_err().code(), code);
    }
    assert_eq!(site.connections(), 0);
}

#[tokio::test]
async fn the_deadline_covers_the_lookup() {
    struct Silent;
    #[async_trait]
    impl Lookup for Silent {
        async fn lookup(&self, _: &str) -> io::Result<Vec<IpAddr>> {
            std::future::pending().await
        }
    }
    let tool = local().lookup(Silent).timeout(SOON).build().unwrap();
    assert_eq!(get(&tool, "site.test").await.unwrap_err().code(), Code::Timeout);
}

#[tokio::test]
async fn check_judges_the_url_as_written_with_no_lookup() {
    let tool =
        guarded().lookup(Answers(vec![], 0.into())).blocked_hosts(["b.test"]).build().unwrap();
    assert_eq!(tool.check("A.test/x y#z").await.unwrap(), "https://a.test/x%20y");
    for (url, code) in [("b.test", Code::DisallowedUrl), ("tides", Code::InvalidInput)] {
        assert_eq!(tool.check(url).await.unwrap_err().code(), code);
    }
}

#[tokio::test]
async fn the_hook_sees_every_hop_before_it_is_requested() {
    let site = Site::new(|request| Reply::redirect(&format!("{}x", request.target)));
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let hook = move |hop: &Hop| {
        log.lock().unwrap().push((hop.path().to_owned(), hop.is_redirect()));
        if hop.path() == "/xx" { Verdict::Refuse } else { Verdict::Defer }
    };
    let error = get(&local().url_hook(hook).build().unwrap(), site.url("/")).await.unwrap_err();
    assert_eq!(error.code(), Code::DisallowedRedirect);
    assert_eq!(
        *seen.lock().unwrap(),
        [("/".into(), false), ("/x".into(), true), ("/xx".into(), true)]
    );
    assert_eq!(targets(&site), ["/", "/x"]);
}

#[tokio::test]
async fn allow_lifts_the_rules_for_that_url_alone() {
    let site = Site::new(|request| match &*request.target {
        "/open/away" => Reply::redirect("/admin"),
        _ => Reply::text("a"),
    });
    let hook =
        |hop: &Hop| if hop.path().starts_with("/open") { Verdict::Allow } else { Verdict::Defer };
    let tool = guarded().url_hook(hook).build().unwrap();
    let code = async |path| {
        get(&tool, named(&site, "site.test", path)).await.err().map(|error| error.code())
    };
    assert_eq!(code("/open").await, None);
    // A connection kept from the first call would let this one skip the address rules.
    assert_eq!(code("/admin").await, Some(Code::DisallowedUrl));
    assert_eq!(code("/open/away").await, Some(Code::DisallowedRedirect));
    assert_eq!(targets(&site), ["/open", "/open/away"]);
}

#[tokio::test]
async fn a_page_allowed_as_a_redirect_is_not_served_from_the_store_as_a_first_url() {
    let site = Site::new(|request| {
        if request.target == "/" { Reply::redirect("/file") } else { Reply::text("secret") }
    });
    let hook = |hop: &Hop| {
        if hop.path() == "/" || hop.is_redirect() { Verdict::Allow } else { Verdict::Refuse }
    };
    let tool = guarded().url_hook(hook).build().unwrap();
    get(&tool, site.url("/")).await.unwrap();
    let error = tool.fetch(FetchInput::new(site.url("/file")).offset(1)).await.unwrap_err();
    assert_eq!(error.code(), Code::DisallowedUrl);
}

#[tokio::test]
async fn a_stored_page_is_not_served_once_the_hook_stops_allowing_it() {
    for later in [Verdict::Refuse, Verdict::Defer] {
        let site = Site::serving(Reply::text("secret").header("cache-control", "max-age=600"));
        let is_open = Arc::new(AtomicBool::new(true));
        let switch = Arc::clone(&is_open);
        let hook = move |_: &Hop| if switch.load(SeqCst) { Verdict::Allow } else { later };
        let (tool, input) =
            (guarded().url_hook(hook).build().unwrap(), FetchInput::new(site.url("/")));
        tool.fetch(input.clone()).await.unwrap();
        is_open.store(false, SeqCst);
        for input in [input.clone(), input.clone().offset(1), input.find("secret")] {
            assert_eq!(tool.fetch(input).await.unwrap_err().code(), Code::DisallowedUrl);
        }
    }
}

#[tokio::test]
async fn a_private_name_is_read_if_both_it_and_its_range_are_allowed() {
    let site = Site::serving(Reply::text("wiki"));
    let url = named(&site, "wiki.corp.internal", "/");
    let allowing = |range| {
        let builder = guarded().lookup(StaticLookup::new().with("wiki.corp.internal", ALLOWED));
        builder.allowed_hosts(["*", "wiki.corp.internal"]).allowed_nets([range]).build().unwrap()
    };
    assert_eq!(get(&allowing("127.0.0.1"), &url).await.unwrap().content, "wiki");
    let outside_the_range = get(&allowing("127.0.0.2"), &url).await.unwrap_err();
    assert_eq!(outside_the_range.setting(), Some(Setting::AllowedNets));
    assert_eq!(site.connections(), 1);
}
