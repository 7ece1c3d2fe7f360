//! Simultaneous calls for one page.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use futures_util::FutureExt;
use futures_util::future::join_all;
use testkit::{Reply, Site};
use tokio::sync::Semaphore;
use webtools_core::fetch::{FetchError, FetchRequest, FetchSource, Fetched, Page};
use webtools_core::{WebFetch, async_trait};

use crate::support::{get, local};

const URL: &str = "https://site.test/";

/// A download ends when the test adds a permit.
struct Gated {
    gate: Semaphore,
    started: AtomicUsize,
    /// Each download under way holds a clone.
    token: Arc<()>,
}

#[async_trait]
impl FetchSource for Gated {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        self.started.fetch_add(1, SeqCst);
        let _under_way = Arc::clone(&self.token);
        self.gate.acquire().await.unwrap().forget();
        Ok(Page::markdown(request.url, "done").into())
    }
}

impl Gated {
    fn with_tool() -> (Arc<Self>, WebFetch) {
        let source =
            Arc::new(Self { gate: Semaphore::new(0), started: 0.into(), token: Arc::default() });
        (Arc::clone(&source), WebFetch::with_source(source).build().unwrap())
    }

    fn started_and_under_way(&self) -> (usize, usize) {
        (self.started.load(SeqCst), Arc::strong_count(&self.token) - 1)
    }
}

/// A call that has run as far as it can.
fn waiting<F: Future>(call: F) -> impl Future<Output = F::Output> {
    let mut call = Box::pin(call);
    assert!((&mut call).now_or_never().is_none());
    call
}

#[tokio::test]
async fn they_share_one_download_and_its_outcome() {
    for (status, body) in [(200, "a"), (503, "")] {
        let (site, tool) =
            (Site::serving(Reply::text(body).status(status)), local().build().unwrap());
        let outcomes = join_all((0..10).map(|nth| get(&tool, site.url(&format!("/#{nth}"))))).await;
        assert!(outcomes.iter().all(|outcome| outcome.is_ok() == (status == 200)));
        assert_eq!(site.requests().len(), 1);
    }
}

#[tokio::test]
async fn the_first_callers_cancel_neither_fails_nor_restarts_it() {
    let (source, tool) = Gated::with_tool();
    let (first, second) = (waiting(get(&tool, URL)), waiting(get(&tool, URL)));
    drop(first);
    source.gate.add_permits(1);
    assert_eq!(second.await.unwrap().content, "done");
    assert_eq!(source.started_and_under_way(), (1, 0));
}

#[tokio::test]
async fn the_last_callers_cancel_ends_it() {
    let (source, tool) = Gated::with_tool();
    let calls = [waiting(get(&tool, URL)), waiting(get(&tool, URL))];
    assert_eq!(source.started_and_under_way(), (1, 1));
    drop(calls);
    assert_eq!(source.started_and_under_way(), (1, 0));

    source.gate.add_permits(1);
    assert_eq!(get(&tool, URL).await.unwrap().content, "done");
    assert_eq!(source.started_and_under_way(), (2, 0));
}
