//! Lets simultaneous callers share one piece of work.
//!
//! The waiters drive the work themselves and no task is spawned, so it goes on while any of them
//! waits, and is dropped with the last.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, WeakShared};

type Work<T> = BoxFuture<'static, T>;

pub(super) struct Flights<K, T>(Mutex<HashMap<K, WeakShared<Work<T>>>>);

impl<K: Eq + Hash, T: Clone> Flights<K, T> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    /// The work under way for a key, or else `work`.
    pub(super) fn join(
        &self,
        key: K,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Shared<Work<T>> {
        let mut flights = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let under_way =
            |flight: &WeakShared<_>| flight.upgrade().filter(|flight| flight.peek().is_none());
        if let Some(flight) = flights.get(&key).and_then(under_way) {
            return flight;
        }
        // Sweeping before the table grows keeps it as small as the peak load.
        if flights.len() == flights.capacity() {
            flights.retain(|_, flight| flight.upgrade().is_some());
        }
        let flight = work.boxed().shared();
        if let Some(weak) = flight.downgrade() {
            flights.insert(key, weak);
        }
        flight
    }
}
