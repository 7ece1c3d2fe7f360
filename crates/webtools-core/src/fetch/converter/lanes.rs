//! Bounds how many conversions run at once, and keeps short ones from waiting behind long ones.
//!
//! A file's size says little about its cost, so each document gets a short trial. One that outlasts
//! it moves to the slow lane. If that is full, it is stopped, and starts again when there is room.

use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::local::on_own_thread;
use super::{ConvertRequest, Kind};

/// A page of this size converts in a few tens of milliseconds.
const LARGEST_QUICK_BODY: usize = 500_000;

/// Enough for a PDF of about a hundred pages.
const TRIAL: Duration = Duration::from_millis(500);

/// Three queues, each as wide as the machine.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    quick: Arc<Semaphore>,
    trial: Arc<Semaphore>,
    slow: Arc<Semaphore>,
}

/// A conversion's room in a lane, which it keeps until its work has stopped.
#[derive(Clone)]
pub(super) struct Place(Arc<Mutex<OwnedSemaphorePermit>>);

impl Place {
    async fn in_lane(lane: &Arc<Semaphore>) -> Self {
        let permit = Arc::clone(lane).acquire_owned().await.expect("the lanes are never closed");
        Self(Arc::new(Mutex::new(permit)))
    }
}

impl Default for Lanes {
    fn default() -> Self {
        Self::of_width(std::thread::available_parallelism().map_or(2, NonZero::get))
    }
}

impl Lanes {
    fn of_width(width: usize) -> Self {
        let lane = || Arc::new(Semaphore::new(width));
        Self { quick: lane(), trial: lane(), slow: lane() }
    }

    /// Runs `work`, which must stop when its future is dropped, once or twice.
    pub(super) async fn run<F: Future>(
        &self,
        request: &ConvertRequest,
        work: impl Fn(Place) -> F,
    ) -> F::Output {
        let is_page = !matches!(request.kind(), Kind::Document | Kind::Binary);
        if is_page && request.bytes().len() <= LARGEST_QUICK_BODY {
            return work(Place::in_lane(&self.quick).await).await;
        }
        {
            let place = Place::in_lane(&self.trial).await;
            let mut attempt = std::pin::pin!(work(place.clone()));
            tokio::select! {
                biased;
                outcome = &mut attempt => return outcome,
                () = end_of_trial() => {}
            }
            if let Ok(permit) = Arc::clone(&self.slow).try_acquire_owned() {
                *place.0.lock().unwrap_or_else(PoisonError::into_inner) = permit;
                return attempt.await;
            }
        }
        work(Place::in_lane(&self.slow).await).await
    }
}

/// A thread keeps the time, since a `LocalConverter` works on a runtime that has no timers.
async fn end_of_trial() {
    let (_ends_the_wait_when_dropped, receiver) = mpsc::channel::<()>();
    let _ = on_own_thread(move |_| receiver.recv_timeout(TRIAL)).await;
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use futures_util::future::join3;
    use tokio::sync::watch;

    use super::*;

    #[tokio::test]
    async fn a_short_document_passes_long_ones_and_they_all_end() {
        let (lanes, request) = (Lanes::of_width(1), ConvertRequest::new(*b"%PDF-"));
        let (short_has_ended, starts) = (watch::Sender::new(false), AtomicUsize::new(0));
        let long = || {
            lanes.run(&request, async |_place| {
                starts.fetch_add(1, Ordering::Relaxed);
                short_has_ended.subscribe().wait_for(|ended| *ended).await.is_ok()
            })
        };
        let short = lanes.run(&request, async |_place| !short_has_ended.send_replace(true));
        assert_eq!(join3(long(), long(), short).await, (true, true, true));
        // The first long one moved over as it ran, and the second had to start again.
        assert_eq!(starts.into_inner(), 3);
    }
}
