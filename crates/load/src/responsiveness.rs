//! Small pages stay quick while large ones convert.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::task::JoinSet;
use webtools_core::WebFetch;

use crate::server::Server;
use crate::{loopback_fetch, percentile};

const SMALL_SECTIONS: usize = 30;
const LARGE_SECTIONS: usize = 4500;
const CALLS_ALONE: usize = 200;
/// Enough that large pages queue for the converter, where a small one could be stuck behind them.
const LARGE_PER_CORE: usize = 8;

pub(crate) async fn prove(server: &Server) -> Result<()> {
    let fetch = loopback_fetch().cache_bytes(0).build()?;
    let url = |id, sections| format!("{}/html/{id}/{sections}", server.origin);
    let time_small = || time_page(fetch.clone(), url(0, SMALL_SECTIONS));

    let mut alone = Vec::new();
    for _ in 0..CALLS_ALONE {
        alone.push(time_small().await?);
    }
    let one_large = time_page(fetch.clone(), url(0, LARGE_SECTIONS)).await?;

    let count = LARGE_PER_CORE * std::thread::available_parallelism()?.get();
    let large = (0..count).map(|id| time_page(fetch.clone(), url(id, LARGE_SECTIONS)));
    let (mut large, mut beside) = (JoinSet::from_iter(large), Vec::new());
    while !large.is_empty() {
        beside.push(time_small().await?);
        while let Some(finished) = large.try_join_next() {
            finished??;
        }
    }

    println!("One large page alone: {one_large:.0?}");
    println!("Small pages alone: {}", summary(&alone));
    println!("Small pages beside {count} large ones: {}", summary(&beside));
    ensure!(percentile(&beside, 95) < one_large / 2, "small pages waited for large ones");
    Ok(())
}

async fn time_page(fetch: WebFetch, url: String) -> Result<Duration> {
    let started = Instant::now();
    let page = fetch.page(&url).await?;
    ensure!(page.status() == 200 && !page.is_truncated(), "{url} did not come whole");
    Ok(started.elapsed())
}

fn summary(times: &[Duration]) -> String {
    let [median, high, worst] = [50, 95, 100].map(|percent| percentile(times, percent));
    format!("median {median:.1?}, 95th percentile {high:.1?}, worst {worst:.1?} of {}", times.len())
}
