//! Three replicas of the command and four tenants, while a replica dies and Redis restarts.

mod replicas;
mod visits;

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use replicas::{Fleet, REPLICAS};
use testkit::Redis;
use tokio::task::JoinSet;
use visits::{Visitor, Web};

use crate::percentile;

const CALLS: usize = 10_000;
const AT_ONCE: usize = 64;
/// In calls.
const REPLICA_DIES: usize = 4000;
const REDIS_DIES: usize = 6000;
const REDIS_RETURNS: usize = 7000;
/// Keeping each new page would add several times this between the third fifth and the last.
const MOST_DRIFT_BYTES: usize = 15_000_000;

pub(crate) async fn prove() -> Result<()> {
    let mut redis = Redis::start(&[]).context("the proof needs redis-server")?;
    println!("With Redis:");
    outage(Some(&mut redis)).await?;
    redis.restart();
    cached_pages(Some(&redis)).await?;
    println!("With no store:");
    outage(None).await?;
    cached_pages(None).await
}

async fn outage(mut redis: Option<&mut Redis>) -> Result<()> {
    let web = Web::new();
    let fleet = Fleet::start(&web, redis.as_deref())?;
    let visitor = Arc::new(Visitor::new(web, fleet));
    let (tally, fleet) = (&visitor.tally, &visitor.fleet);
    let (mut running, mut memory, mut events) = (JoinSet::new(), Vec::new(), 0);
    let mut visits = (0..).map(|nth| Arc::clone(&visitor).visit(nth));
    running.extend(visits.by_ref().take(AT_ONCE));
    while let Some(outcome) = running.join_next().await {
        outcome??;
        let calls = tally.calls.load(SeqCst);
        if [REPLICA_DIES, REDIS_DIES, REDIS_RETURNS].get(events).is_some_and(|&at| calls >= at) {
            match (events, &mut redis) {
                (0, _) => fleet.kill_last()?,
                (1, Some(redis)) => redis.kill(),
                (_, Some(redis)) => redis.restart(),
                _ => {}
            }
            events += 1;
        }
        memory.push(fleet.largest_survivor()?);
        running.extend(visits.next().filter(|_| calls < CALLS));
    }
    let [calls, lost, fetches, doubted] =
        [&tally.calls, &tally.lost, &tally.fetches, &tally.doubted].map(|it| it.load(SeqCst));
    println!("  {calls} calls, {AT_ONCE} at a time, none wrong; {lost} lost on the killed replica");
    let downloads = visitor.web.downloads();
    println!(
        "  {fetches} pages given from {downloads} downloads; {doubted} with a note on offsets"
    );

    let fifths: Vec<_> =
        memory.chunks(memory.len().div_ceil(5)).map(|it| percentile(it, 50)).collect();
    let megabytes: Vec<_> = fifths.iter().map(|bytes| bytes / 1_000_000).collect();
    println!("  Median resident MB of the largest replica in each fifth: {megabytes:?}");
    ensure!(fifths[4] <= fifths[2] + MOST_DRIFT_BYTES, "memory did not level off");
    if redis.is_some() {
        // A replica leaves a failed store alone for a second.
        tokio::time::sleep(Duration::from_secs(2)).await;
        ensure!(visitor.shares_a_new_page().await?, "the replicas did not go back to the store");
    }
    Ok(())
}

async fn cached_pages(redis: Option<&Redis>) -> Result<()> {
    let web = Web::new();
    let fleet = Fleet::start(&web, redis)?;
    let visitor = Arc::new(Visitor::new(web, fleet));
    // The first round fills the caches.
    read_popular_pages(&visitor).await?;
    let (downloads, began) = (visitor.web.downloads(), Instant::now());
    let times = read_popular_pages(&visitor).await?;
    let rate = CALLS as f64 / began.elapsed().as_secs_f64();
    ensure!(visitor.web.downloads() == downloads, "a cached page was downloaded");
    let (median, slow) = (percentile(&times, 50), percentile(&times, 99));
    println!(
        "  Cached pages on {REPLICAS} replicas: {rate:.0} calls a second, median {median:.1?}, 99% {slow:.1?}"
    );
    Ok(())
}

async fn read_popular_pages(visitor: &Arc<Visitor>) -> Result<Vec<Duration>> {
    let worker = |first| {
        let visitor = Arc::clone(visitor);
        async move {
            let mut times = Vec::new();
            for nth in (first..CALLS).step_by(AT_ONCE) {
                let began = Instant::now();
                visitor.popular_page(nth).await?;
                times.push(began.elapsed());
            }
            Ok(times)
        }
    };
    let times = (0..AT_ONCE).map(worker).collect::<JoinSet<_>>().join_all().await;
    Ok(times.into_iter().collect::<Result<Vec<_>>>()?.concat())
}
