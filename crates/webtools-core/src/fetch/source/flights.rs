//! Lets simultaneous callers share one piece of work.
//!
//! The waiters drive the work themselves and no task is spawned, so it goes on while any of them
//! waits, and is dropped with the last.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, WeakShared};

type Work<T> = BoxFuture<'static, T>;

pub(super) struct Flights<K, T>(Mutex<HashMap<K, Flight<T>>>);

struct Flight<T> {
    work: WeakShared<Work<T>>,
    is_shared: Arc<AtomicBool>,
}

impl<K: Eq + Hash, T: Clone> Flights<K, T> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    /// The outcome of the work under way for a key, or else of `work`, and whether any other
    /// caller had a part in it.
    pub(super) async fn share(&self, key: K, work: Work<T>) -> (T, bool) {
        let (work, is_shared) = self.join(key, work);
        (work.await, is_shared.load(Ordering::SeqCst))
    }

    fn join(&self, key: K, work: Work<T>) -> (Shared<Work<T>>, Arc<AtomicBool>) {
        let mut flights = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(flight) = flights.get(&key)
            && let Some(under_way) = flight.work.upgrade().filter(|work| work.peek().is_none())
        {
            flight.is_shared.store(true, Ordering::SeqCst);
            return (under_way, Arc::clone(&flight.is_shared));
        }
        // Sweeping before the table grows keeps it as small as the peak load.
        if flights.len() == flights.capacity() {
            flights.retain(|_, flight| flight.work.upgrade().is_some());
        }
        let (work, is_shared) = (work.shared(), Arc::default());
        if let Some(weak) = work.downgrade() {
            flights.insert(key, Flight { work: weak, is_shared: Arc::clone(&is_shared) });
        }
        (work, is_shared)
    }
}
