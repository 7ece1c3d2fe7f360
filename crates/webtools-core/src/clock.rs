//! A call's time, which stands still while a person is being asked.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::{Duration, Instant};

use tokio::sync::watch;

/// Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clock(watch::Sender<Stops>);

#[derive(Clone, Copy, Debug, Default)]
struct Stops {
    /// Of those that are over.
    total: Duration,
    since: Option<Instant>,
    /// A rendered page may have several requests waiting at once.
    waits: usize,
}

// No panic can leave it half changed, and public types that hold one are unwind safe.
impl UnwindSafe for Clock {}
impl RefUnwindSafe for Clock {}

impl Clock {
    pub(crate) fn deadline(&self, at: Instant) -> Deadline {
        Deadline { at, stopped_before: self.time_stopped(), clock: self.clone() }
    }

    pub(crate) async fn stop_for<T>(&self, wait: impl Future<Output = T>) -> T {
        self.0.send_modify(|stops| {
            stops.waits += 1;
            stops.since.get_or_insert_with(Instant::now);
        });
        let _restart = Restart(self);
        wait.await
    }

    pub(crate) async fn stopped(&self) {
        self.until(|stops| stops.waits > 0).await;
    }

    async fn until(&self, holds: impl FnMut(&Stops) -> bool) {
        // It fails only if the sender is gone, and `self` is one.
        let _ = self.0.subscribe().wait_for(holds).await;
    }

    fn time_stopped(&self) -> Duration {
        let Stops { total, since, .. } = *self.0.borrow();
        total + since.map(|since| since.elapsed()).unwrap_or_default()
    }
}

struct Restart<'a>(&'a Clock);

impl Drop for Restart<'_> {
    fn drop(&mut self) {
        self.0.0.send_modify(|stops| {
            stops.waits -= 1;
            if let Some(since) = stops.since.take_if(|_| stops.waits == 0) {
                stops.total += since.elapsed();
            }
        });
    }
}

/// A moment that moves on by as long as its clock stands still.
#[derive(Clone, Debug)]
pub(crate) struct Deadline {
    at: Instant,
    stopped_before: Duration,
    clock: Clock,
}

impl Deadline {
    /// Where it stands now.
    pub(crate) fn at(&self) -> Instant {
        self.at + self.clock.time_stopped().saturating_sub(self.stopped_before)
    }

    pub(crate) fn time_left(&self) -> Duration {
        self.at().saturating_duration_since(Instant::now())
    }

    pub(crate) fn earlier_by(&self, time: Duration) -> Self {
        self.had_it_been(self.at.checked_sub(time).unwrap_or(self.at))
    }

    /// Another that was set in the same moment as this one.
    pub(crate) fn had_it_been(&self, at: Instant) -> Self {
        Self { at, ..self.clone() }
    }

    pub(crate) async fn passed(&self) {
        loop {
            let at = self.at();
            tokio::time::sleep_until(at.into()).await;
            self.clock.until(|stops| stops.waits == 0).await;
            if self.at() == at {
                return;
            }
        }
    }
}

impl From<Instant> for Deadline {
    fn from(at: Instant) -> Self {
        Clock::default().deadline(at)
    }
}
