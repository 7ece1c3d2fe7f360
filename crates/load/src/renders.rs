//! Many renderings, a fifth of them wild: right answers, level memory, nothing left behind.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::task::JoinSet;
use webtools_browser::Browser;
use webtools_core::WebFetch;
use webtools_core::fetch::{FetchInput, Via};

use crate::bodies::is_marked;
use crate::load::settles_at;
use crate::loopback_fetch;
use crate::server::Server;
use crate::usage::{BrowserUsage, resident_bytes};

pub(crate) const CHILD: &str = "renders";

const RENDERS: usize = 200;
/// Twice the pages that the browser has open, so that calls wait their turn.
const AT_ONCE: usize = 8;
const CANCEL_AFTER: Duration = Duration::from_secs(2);
/// Keeping each page's process would add a hundred times this.
const MOST_DRIFT_BYTES: usize = 40_000_000;

/// The script that a kind of page runs once it has shown its text.
pub(crate) fn misdeed(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "app" => "",
        "polling-app" => "setInterval(() => fetch(data), 100)",
        "spinning-app" => "for (;;);",
        "greedy-app" => "for (const all = [];;) all.push(new Array(1e6).fill(0.5))",
        _ => return None,
    })
}

pub(crate) async fn prove(server: &Server) -> Result<()> {
    let browser = Browser::new().max_wait(Duration::from_secs(8));
    // A cache that the first fifth fills.
    let builder = loopback_fetch().cache_bytes(4_000_000).timeout(Duration::from_secs(60));
    let tool = match builder.browser(browser).build() {
        Ok(tool) => tool,
        Err(error) => {
            println!("Skipped the renderings: {error}");
            return Ok(());
        }
    };
    let (started, mut levels) = (Instant::now(), Vec::new());
    for fifth in 0..5 {
        let ids = fifth * RENDERS / 5..(fifth + 1) * RENDERS / 5;
        let mut calls = ids.map(|id| render(tool.clone(), server.origin.clone(), id));
        let mut running: JoinSet<_> = calls.by_ref().take(AT_ONCE).collect();
        while let Some(outcome) = running.join_next().await {
            outcome??;
            running.extend(calls.next());
        }
        // The last pages' processes are still ending.
        tokio::time::sleep(Duration::from_secs(2)).await;
        levels.push((resident_bytes()?, BrowserUsage::now()?));
    }
    println!(
        "{RENDERS} renderings, {AT_ONCE} at a time, each answered rightly: {:.0?}",
        started.elapsed()
    );
    for (own, BrowserUsage { processes, bytes, .. }) in &levels {
        println!(
            "  after a fifth: {} MB here, {} MB in the browser's {processes} processes",
            own / 1_000_000,
            bytes / 1_000_000
        );
    }
    let total = |(own, browser): &(usize, BrowserUsage)| own + browser.bytes;
    ensure!(total(&levels[4]) <= total(&levels[1]) + MOST_DRIFT_BYTES, "memory did not level off");

    drop(tool);
    let left = settles_at(BrowserUsage::default(), async || BrowserUsage::now()).await;
    println!("Once the tool is dropped: {:?}", left.context("the browser left something")?);
    Ok(())
}

async fn render(tool: WebFetch, origin: String, id: usize) -> Result<()> {
    let (kind, parts, is_cancelled) = match id % 20 {
        0 => ("spinning-app", 30, false),
        5 => ("greedy-app", 30, false),
        10 | 15 => ("spinning-app", 30, true),
        1 | 11 => ("polling-app", 30, false),
        2 | 12 => ("app", 1000, false),
        _ => ("app", 30, false),
    };
    let call = tool.fetch(FetchInput::new(format!("{origin}/{kind}/{id}/{parts}")));
    if is_cancelled {
        ensure!(
            tokio::time::timeout(CANCEL_AFTER, call).await.is_err(),
            "call {id} was not cancelled"
        );
        return Ok(());
    }
    let page = call.await?;
    let is_own = page.via == Via::Rendered && is_marked(&page.content, id);
    let is_right = match kind {
        "greedy-app" => !page.notes.is_empty() && (is_own || page.content.is_empty()),
        "spinning-app" => is_own && !page.notes.is_empty(),
        _ => is_own && page.notes.is_empty(),
    };
    ensure!(is_right, "call {id} ({kind}) got: {}", page.render());
    Ok(())
}
