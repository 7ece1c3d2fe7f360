//! One page from its turn to its copy: open it, wait until it is ready, and read it.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{sleep, sleep_until, timeout, timeout_at};
use webtools_core::fetch::{RenderRequest, Rendered};

use crate::failure::Failure;
use crate::pool::{Pool, Turn};
use crate::readiness::{Readiness, Sample};
use crate::tab::Tab;
use crate::traffic::Traffic;

const MEASURE: &str = include_str!("scripts/measure.js");
const FLATTEN: &str = include_str!("scripts/flatten.js");

const SAMPLE_INTERVAL: Duration = Duration::from_millis(50);
/// The most of a call's time that is kept back to copy the page.
const COPYING_TIME: Duration = Duration::from_secs(3);
/// A page that takes longer to answer is running a script, which is then stopped.
const PULSE: Duration = Duration::from_millis(250);
const MOST_COPIES: usize = 20;
/// Twice the default limit on a body. Escaped, it still fits in a message.
const MOST_CHARS: usize = 10_000_000;

const UNSETTLED: &str = "the page was still loading or changing when it was read";
const CUT: &str = "the rendered page was cut for its size";

/// What `flatten.js` gives.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageCopy {
    url: String,
    html: String,
    is_cut: bool,
}

pub(crate) async fn visit(
    pool: &Pool,
    request: &RenderRequest,
    max_wait: Duration,
) -> Result<Rendered, Failure> {
    let time_left = request.deadline().saturating_duration_since(Instant::now());
    let last_moment = request.deadline() - COPYING_TIME.min(time_left / 4);
    let turn = timeout_at(last_moment.into(), pool.turn()).await.map_err(|_| Failure::Busy)??;
    let explain = turn.explainer();
    let stop =
        || Instant::now().checked_add(max_wait).map_or(last_moment, |it| it.min(last_moment));
    in_tab(turn, request, stop).await.map_err(explain)
}

/// `stop` gives the end of a wait that begins now.
async fn in_tab(
    turn: Turn,
    request: &RenderRequest,
    stop: impl FnOnce() -> Instant,
) -> Result<Rendered, Failure> {
    let (tab, events) = Tab::open(turn, request.language()).await?;
    let served: Sample = tab.run(MEASURE, String::from_utf8_lossy(request.body()).into()).await?;
    let traffic = Traffic::new(&tab, request, Readiness::new(served.chars, Instant::now()));
    let reading = async {
        let is_settled = tokio::select! {
            settled = settle(&tab, &traffic, request.url()) => settled.map(|()| true)?,
            () = sleep_until(stop().into()) => false,
            () = traffic.flooded() => false,
        };
        tracing::debug!(is_settled, "reading the page");
        let mut notes = traffic.notes();
        if !is_settled {
            notes.insert(0, UNSETTLED.into());
        }
        let PageCopy { url, html, is_cut } = copy(&tab, request.deadline()).await?;
        let mut rendered = Rendered::new(url, html);
        rendered.notes = notes.into_iter().chain(is_cut.then(|| CUT.into())).collect();
        Ok(rendered)
    };
    tokio::select! {
        // A crash also fails the reading, with a vaguer error.
        biased;
        failure = traffic.serve(events) => Err(failure),
        rendered = reading => rendered,
    }
}

async fn settle(tab: &Tab, traffic: &Traffic<'_>, url: &str) -> Result<(), Failure> {
    tab.call("Page.navigate", json!({"url": url})).await?;
    loop {
        sleep(SAMPLE_INTERVAL).await;
        match tab.run(MEASURE, Value::Null).await {
            Ok(sample) if traffic.state().readiness.is_ready(sample, Instant::now()) => {
                return Ok(());
            }
            Ok(_) | Err(Failure::Rejected(_)) => {}
            Err(failure) => return Err(failure),
        }
    }
}

/// Stops the page's scripts, even in an endless loop, and copies what they left.
async fn copy(tab: &Tab, deadline: Instant) -> Result<PageCopy, Failure> {
    tab.tell("Emulation.setScriptExecutionDisabled", json!({"value": true}));
    for _ in 1..MOST_COPIES {
        match stop_and_copy(tab, deadline).await {
            // A stop that came late ends our own script, and so does a navigation.
            Err(Failure::Rejected(_)) => {}
            outcome => return outcome,
        }
    }
    stop_and_copy(tab, deadline).await
}

/// A stopped page may have much queued work to get through, so it has as long as the call does.
async fn stop_and_copy(tab: &Tab, deadline: Instant) -> Result<PageCopy, Failure> {
    while timeout(PULSE, tab.call("Runtime.evaluate", json!({"expression": "0"}))).await.is_err() {
        if Instant::now() + PULSE >= deadline {
            return Err(Failure::PageStuck);
        }
        tab.tell("Runtime.terminateExecution", json!({}));
    }
    tab.run(FLATTEN, MOST_CHARS.into()).await
}
