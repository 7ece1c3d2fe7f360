//! A layer that spaces requests out, and keeps quiet for as long as a server asks. It reads the
//! URLs on the command line side by side, and prints each header line.
//!
//! Needs no variables.
//!
//! Depends on webtools-core, futures-util and tokio (`full`).

use std::error::Error;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::sync::Mutex;
use webtools_core::fetch::download::{Head, HopLayer, HopRequest};
use webtools_core::fetch::{FetchError, FetchErrorCode, FetchInput};
use webtools_core::policy::Hop;
use webtools_core::{WebFetch, async_trait};

/// A server's word is web text, so it gets a bound.
const LONGEST_QUIET: Duration = Duration::from_hours(1);

/// One queue for all hosts, which suits an agent that reads one site.
pub struct Pace {
    gap: Duration,
    next_turn: Mutex<Instant>,
}

impl Pace {
    pub fn new(gap: Duration) -> Self {
        Self { gap, next_turn: Mutex::new(Instant::now()) }
    }
}

#[async_trait]
impl HopLayer for Pace {
    async fn before(&self, request: &mut HopRequest) -> Result<(), FetchError> {
        let mut next_turn = self.next_turn.lock().await;
        let turn = Instant::now().max(*next_turn);
        if turn >= request.deadline() {
            return Err(FetchError::new(
                FetchErrorCode::Unavailable,
                "no turn before the deadline",
            )
            .with_reason("the site must be left alone for now")
            .with_retry_after(turn - Instant::now()));
        }
        *next_turn = turn + self.gap;
        drop(next_turn);
        tokio::time::sleep_until(turn.into()).await;
        Ok(())
    }

    async fn after(&self, _: &Hop, head: &Head) -> Result<(), FetchError> {
        if let Some(wait) = head.retry_after() {
            let mut next_turn = self.next_turn.lock().await;
            *next_turn = (Instant::now() + wait.min(LONGEST_QUIET)).max(*next_turn);
        }
        Ok(())
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let fetch = WebFetch::builder().layer(Pace::new(Duration::from_secs(1))).build()?;
    let calls = std::env::args().skip(1).map(|url| fetch.fetch(FetchInput::new(url)));
    for outcome in join_all(calls).await {
        let text = outcome.map_or_else(|error| error.render(), |output| output.render());
        println!("{}", text.lines().next().unwrap_or_default());
    }
    Ok(())
}
