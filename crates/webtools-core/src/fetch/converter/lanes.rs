//! Bounds how many conversions run at once.

use std::num::NonZero;
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{ConvertRequest, Kind};

/// A page of this size converts in a few tens of milliseconds.
const LARGEST_QUICK_BODY: usize = 500_000;

/// Two queues, each as wide as the machine, so that ordinary pages never wait behind slow files.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    quick: Arc<Semaphore>,
    slow: Arc<Semaphore>,
}

impl Default for Lanes {
    fn default() -> Self {
        let width = std::thread::available_parallelism().map_or(2, NonZero::get);
        Self { quick: Arc::new(Semaphore::new(width)), slow: Arc::new(Semaphore::new(width)) }
    }
}

impl Lanes {
    pub(super) async fn enter(&self, request: &ConvertRequest) -> OwnedSemaphorePermit {
        let is_quick =
            request.bytes().len() <= LARGEST_QUICK_BODY && request.kind() != Kind::Document;
        let lane = if is_quick { &self.quick } else { &self.slow };
        Arc::clone(lane).acquire_owned().await.expect("the lanes are never closed")
    }
}
