//! Converted pages in memory, within a bound in bytes.
//!
//! Pages are stored by version, so that a conversation can go on reading the text that its offsets
//! refer to after another has seen a newer one. The responses that they were made from are several
//! times as large and seldom wanted for long, so they have a share of their own.

use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use moka::policy::EvictionPolicy;
use moka::sync::Cache;

use super::response::Response;
use crate::fetch::page::{Page, PageKey, Version};

/// Longer than any process runs, and short enough for moka.
const LONGEST_TIME: Duration = Duration::from_hours(24 * 365 * 100);

pub(super) struct Memory {
    pages: Cache<(PageKey, Option<Version>), Entry>,
    responses: Cache<(PageKey, Version), Arc<Response>>,
}

/// Both kinds share one table, and so one bound.
#[derive(Clone)]
enum Entry {
    /// Stored under its version.
    Page(Page),
    /// Stored under no version.
    Latest(Version, Freshness),
}

#[derive(Clone, Copy)]
pub(super) struct Freshness {
    pub(super) checked: Instant,
    pub(super) lasts: Duration,
}

impl Freshness {
    pub(super) fn holds(self) -> bool {
        self.checked.elapsed() < self.lasts
    }
}

impl Memory {
    pub(super) fn new(bytes: usize, time: Duration) -> Self {
        let of_entry =
            |entry: &Entry| if let Entry::Page(page) = entry { page.weight() } else { 0 };
        Self {
            pages: table(bytes - bytes / 4, time, of_entry),
            responses: table(bytes / 4, time, |response: &Arc<Response>| response.weight()),
        }
    }

    pub(super) fn version(&self, key: &PageKey, version: Version) -> Option<Page> {
        match self.pages.get(&(key.clone(), Some(version)))? {
            Entry::Page(page) => Some(page),
            Entry::Latest(..) => None,
        }
    }

    pub(super) fn latest(&self, key: &PageKey) -> Option<(Page, Freshness)> {
        match self.pages.get(&(key.clone(), None))? {
            Entry::Latest(version, freshness) => Some((self.version(key, version)?, freshness)),
            Entry::Page(_) => None,
        }
    }

    pub(super) fn keep(&self, key: PageKey, page: &Page, freshness: Freshness) {
        self.pages.insert((key.clone(), Some(page.version())), Entry::Page(page.clone()));
        self.pages.insert((key, None), Entry::Latest(page.version(), freshness));
        // moka otherwise evicts on some later call, and the bound would not hold meanwhile.
        self.pages.run_pending_tasks();
    }

    /// The response that a stored page was made from.
    pub(super) fn response(&self, key: &PageKey, version: Version) -> Option<Arc<Response>> {
        self.responses.get(&(key.clone(), version))
    }

    pub(super) fn keep_response(&self, key: PageKey, version: Version, response: Arc<Response>) {
        self.responses.insert((key, version), response);
        self.responses.run_pending_tasks();
    }
}

fn table<Which, Value>(
    bytes: usize,
    time: Duration,
    weight: fn(&Value) -> usize,
) -> Cache<(PageKey, Which), Value>
where
    Which: Hash + Eq + Send + Sync + 'static,
    Value: Clone + Send + Sync + 'static,
{
    let weigh = move |(key, _): &(PageKey, Which), value: &Value| {
        u32::try_from(size_of::<(PageKey, Value)>() + key.url.len() + weight(value))
            .unwrap_or(u32::MAX)
    };
    Cache::builder()
        // The default policy may turn a new page away, and that is the one about to be read.
        .eviction_policy(EvictionPolicy::lru())
        .weigher(weigh)
        .max_capacity(bytes as u64)
        .time_to_live(time.min(LONGEST_TIME))
        .build()
}
