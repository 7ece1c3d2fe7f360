//! The policy holds for each caller, whoever or whatever got the page.

use testkit::{Reply, Site};
use webtools_core::fetch::{
    FetchError, FetchErrorCode as Code, FetchInput, FetchRequest, FetchSource, Fetched, HttpSource,
    Page, WebFetchBuilder,
};
use webtools_core::policy::{Hop, Verdict};
use webtools_core::{WebFetch, async_trait};

use crate::support::{get, guarded, local, named};

tokio::task_local! {
    /// What the hook says of `/secret` to the current caller.
    static ON_SECRETS: Verdict;
}

fn by_caller(builder: WebFetchBuilder) -> WebFetchBuilder {
    builder.url_hook(
        |hop: &Hop| if hop.path() == "/secret" { ON_SECRETS.get() } else { Verdict::Defer },
    )
}

async fn read_as(verdict: Verdict, tool: &WebFetch, input: FetchInput) -> Result<String, Code> {
    let outcome = ON_SECRETS.scope(verdict, tool.fetch(input)).await;
    outcome.map(|output| output.url).map_err(|error| error.code())
}

fn secrets() -> Site {
    Site::new(|request| match &*request.target {
        "/secret" => Reply::text("secret").header("cache-control", "max-age=600"),
        _ => Reply::redirect("/secret"),
    })
}

#[tokio::test]
async fn a_caller_that_joins_a_download_gets_what_it_would_alone() {
    let cases = [
        (local as fn() -> _, "/secret", Verdict::Defer, Verdict::Refuse, Code::DisallowedUrl),
        (guarded, "/secret", Verdict::Allow, Verdict::Defer, Code::DisallowedUrl),
        (local, "/link", Verdict::Defer, Verdict::Refuse, Code::DisallowedRedirect),
    ];
    for (builder, path, welcome, unwelcome, code) in cases {
        for welcome_is_first in [true, false] {
            let (site, tool) = (secrets(), by_caller(builder()).build().unwrap());
            let url = named(&site, "site.test", path);
            let call = |verdict| read_as(verdict, &tool, FetchInput::new(&url));
            let (allowed, refused) = if welcome_is_first {
                tokio::join!(biased; call(welcome), call(unwelcome))
            } else {
                let (refused, allowed) = tokio::join!(biased; call(unwelcome), call(welcome));
                (allowed, refused)
            };
            assert_eq!((allowed, refused), (Ok(url), Err(code)), "{path} {welcome_is_first}");
        }
    }
}

#[tokio::test]
async fn callers_that_the_hook_treats_alike_still_share_a_download() {
    let (site, tool) = (secrets(), by_caller(local()).build().unwrap());
    let call = || read_as(Verdict::Defer, &tool, FetchInput::new(site.url("/link")));
    let (first, second) = tokio::join!(call(), call());
    assert_eq!((first.is_ok(), second.is_ok(), site.requests().len()), (true, true, 2));
}

/// Reads every page from a mirror and makes a page of its own from it, or else answers itself.
struct Mirror(HttpSource, Option<String>);

#[async_trait]
impl FetchSource for Mirror {
    async fn fetch(&self, mut request: FetchRequest) -> Result<Fetched, FetchError> {
        let asked = request.url.clone();
        if let Some(mirror) = &self.1 {
            request.url.clone_from(mirror);
            self.0.fetch(request).await?;
        }
        Ok(Page::markdown(asked, "secret").with_fresh_for(std::time::Duration::MAX).into())
    }
}

#[tokio::test]
async fn the_host_lists_hold_over_a_wrapper_that_answers_or_rewrites() {
    let site = Site::serving(Reply::text("a"));
    for mirror in [None, Some(site.url("/"))] {
        let lists = local().allowed_hosts(["*.test", "127.0.0.1"]).blocked_hosts(["blocked.test"]);
        let tool = lists.wrap_source(|http| Mirror(http, mirror)).build().unwrap();
        for url in ["https://blocked.test/", "https://unlisted.invalid/"] {
            assert_eq!(get(&tool, url).await.unwrap_err().code(), Code::DisallowedUrl);
            assert_eq!(tool.page(url).await.unwrap_err().code(), Code::DisallowedUrl);
        }
        assert_eq!(get(&tool, "https://open.test/").await.unwrap().content, "secret");
    }
    assert_eq!(site.requests().len(), 1);
}

/// The rules on private names and addresses are about connections, and this makes none.
#[tokio::test]
async fn a_wrapper_may_answer_for_a_private_name() {
    let tool = guarded().wrap_source(|http| Mirror(http, None)).build().unwrap();
    assert_eq!(get(&tool, "https://handbook.internal/").await.unwrap().content, "secret");
}

#[tokio::test]
async fn leave_for_one_url_is_none_for_the_url_that_a_wrapper_makes_of_it() {
    let site = secrets();
    let tool = by_caller(guarded()).wrap_source(|http| Mirror(http, Some(site.url("/admin"))));
    let input = FetchInput::new(site.url("/secret"));
    assert_eq!(
        read_as(Verdict::Allow, &tool.build().unwrap(), input).await,
        Err(Code::DisallowedUrl)
    );
    assert_eq!(site.connections(), 0);
}

#[tokio::test]
async fn a_wrappers_stored_page_is_put_to_the_hook() {
    let site = secrets();
    let url = site.url("/secret");
    let tool = by_caller(guarded()).wrap_source(|http| Mirror(http, Some(url.clone())));
    let (tool, input) = (tool.build().unwrap(), FetchInput::new(&url));
    assert_eq!(read_as(Verdict::Allow, &tool, input.clone()).await, Ok(url));
    for later in [Verdict::Refuse, Verdict::Defer] {
        for input in [input.clone(), input.clone().offset(1), input.clone().find("secret")] {
            assert_eq!(read_as(later, &tool, input).await, Err(Code::DisallowedUrl));
        }
    }
}
