//! Many calls at once, a tenth of them troubled: right answers, level memory, nothing left behind.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use tokio::task::JoinSet;
use webtools_core::fetch::{DEFAULT_MAX_BYTES, FetchErrorCode};
use webtools_core::search::SearchService;
use webtools_core::{Network, ToolResult, WebSearch, WebTools};

use crate::bodies::{is_marked, mark};
use crate::server::Server;
use crate::usage::{Holdings, peak_resident_bytes, resident_bytes};
use crate::{loopback_fetch, percentile};

const CALLS: usize = 10_000;
const AT_ONCE: usize = 200;
const CANCEL_AFTER: Duration = Duration::from_millis(200);
/// Keeping each ordinary page would add more than this between the second fifth and the last.
const MOST_DRIFT_BYTES: usize = 50_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Page,
    /// A page that several calls in flight ask for.
    SharedPage,
    Json,
    Search,
    Slow,
    CutOff,
    Oversize,
    Cancelled,
}

impl Kind {
    fn of(call: usize) -> Self {
        match call % 10 {
            0 => [Self::Slow, Self::CutOff, Self::Oversize, Self::Cancelled][call / 10 % 4],
            1 => Self::SharedPage,
            2 => Self::Json,
            3 => Self::Search,
            _ => Self::Page,
        }
    }
}

pub(crate) async fn prove(server: &Server) -> Result<()> {
    let idle = Holdings::now()?;
    let service = SearchService::searxng(&server.origin).network(Network::new().no_proxy());
    let search = WebSearch::builder(service.build()?).build()?;
    let tools = WebTools::new(search, loopback_fetch().build()?)?;

    let started = Instant::now();
    let (mut running, mut memory) = (JoinSet::new(), Vec::with_capacity(CALLS));
    let mut calls = (0..CALLS).map(|call| make_call(tools.clone(), server, call));
    running.extend(calls.by_ref().take(AT_ONCE));
    while let Some(outcome) = running.join_next().await {
        outcome??;
        memory.push(resident_bytes()?);
        running.extend(calls.next());
    }
    let elapsed = started.elapsed();
    println!("{} calls, {AT_ONCE} at a time, each answered rightly: {elapsed:.1?}", memory.len());

    let fifths: Vec<_> = memory.chunks(CALLS / 5).map(|fifth| percentile(fifth, 50)).collect();
    let megabytes: Vec<_> = fifths.iter().map(|bytes| bytes / 1_000_000).collect();
    let peak = peak_resident_bytes()? / 1_000_000;
    println!("Median resident MB in each fifth of the run: {megabytes:?}; peak {peak}");
    // The first fifth fills the cache.
    ensure!(fifths[4] <= fifths[1] + MOST_DRIFT_BYTES, "memory did not level off");

    let (observer, url) = (loopback_fetch().build()?, format!("{}/unfinished", server.origin));
    let unfinished = async || Ok(observer.page(&url).await?.content().parse::<usize>()?);
    settles_at(0, unfinished)
        .await
        .context("cut, oversize or cancelled requests are still open")?;
    println!("With the tools alive, no cut, oversize or cancelled request is still open");

    let pooled = Holdings::now()?;
    drop((tools, observer));
    let left = settles_at(idle, async || Holdings::now()).await.context("something was left")?;
    println!("Pooled: {pooled:?}\nOnce the tools are dropped, as before they were built: {left:?}");
    Ok(())
}

fn make_call(
    tools: WebTools,
    server: &Server,
    call: usize,
) -> impl Future<Output = Result<()>> + use<> {
    let kind = Kind::of(call);
    let id = if kind == Kind::SharedPage { CALLS + call / 100 } else { call };
    let Server { origin, faulty_origin, .. } = server;
    let fetch = |url: String| ("web_fetch", json!({"url": url}));
    let (tool, arguments) = match kind {
        Kind::Page | Kind::SharedPage => fetch(format!("{origin}/html/{id}/30")),
        Kind::Json => fetch(format!("{origin}/json/{id}/200")),
        Kind::Search => ("web_search", json!({"query": mark(id, 0)})),
        Kind::Slow => fetch(format!("{origin}/slow/{id}/30")),
        Kind::CutOff => fetch(format!("{faulty_origin}/cut-off/{id}/30")),
        Kind::Oversize => fetch(format!("{faulty_origin}/oversize/{id}/300")),
        Kind::Cancelled => fetch(format!("{faulty_origin}/trickle/{id}/30")),
    };
    async move {
        let answer = tools.call(tool, arguments.clone());
        if kind == Kind::Cancelled {
            let ended = tokio::time::timeout(CANCEL_AFTER, answer).await;
            ensure!(ended.is_err(), "call {call} ended before it was cancelled: {ended:?}");
            return Ok(());
        }
        let result = answer.await.context("no such tool")?;
        let is_right = is_right(&result, kind, id, arguments["url"].as_str());
        ensure!(is_right, "call {call} ({kind:?}) got: {}", result.render());
        Ok(())
    }
}

fn is_right(result: &ToolResult, kind: Kind, id: usize, url: Option<&str>) -> bool {
    match (kind, result) {
        (Kind::CutOff, ToolResult::FetchFailed(error)) => {
            error.code() == FetchErrorCode::Unavailable && error.url() == url
        }
        (Kind::CutOff, _) => false,
        (Kind::Search, ToolResult::Searched(found)) => {
            matches!(&found.items[..], [only] if is_marked(&only.title, id))
        }
        (_, ToolResult::Fetched(page)) => {
            Some(page.url.as_str()) == url
                && is_marked(&page.content, id)
                && page.truncated == (kind == Kind::Oversize)
                && page.bytes <= DEFAULT_MAX_BYTES
        }
        _ => false,
    }
}

/// Connections and threads end a moment after the calls that used them.
pub(crate) async fn settles_at<T: Debug + PartialEq>(
    wanted: T,
    read: impl AsyncFn() -> Result<T>,
) -> Result<T> {
    for _ in 0..50 {
        if read().await? == wanted {
            return Ok(wanted);
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    bail!("{:?}, not {wanted:?}", read().await?)
}
