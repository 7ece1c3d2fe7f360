//! Converted pages in memory, within a bound in bytes.
//!
//! Pages are stored by version, so that a conversation can go on reading the text that its offsets
//! refer to after another has seen a newer one.

use std::time::{Duration, Instant};

use moka::policy::EvictionPolicy;
use moka::sync::Cache;

use crate::fetch::page::{Page, PageKey, Version};

/// Longer than any process runs, and short enough for moka.
const LONGEST_TIME: Duration = Duration::from_hours(24 * 365 * 100);

pub(super) struct Memory(Cache<(PageKey, Option<Version>), Entry>);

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
        let weigh = |(key, _): &(PageKey, _), entry: &Entry| {
            let page = if let Entry::Page(page) = entry { page.weight() } else { 0 };
            u32::try_from(size_of::<(PageKey, Entry)>() + key.url.len() + page).unwrap_or(u32::MAX)
        };
        let entries = Cache::builder()
            // The default policy may turn a new page away, and that is the one about to be read.
            .eviction_policy(EvictionPolicy::lru())
            .weigher(weigh)
            .max_capacity(bytes as u64)
            .time_to_live(time.min(LONGEST_TIME));
        Self(entries.build())
    }

    pub(super) fn version(&self, key: &PageKey, version: Version) -> Option<Page> {
        match self.0.get(&(key.clone(), Some(version)))? {
            Entry::Page(page) => Some(page),
            Entry::Latest(..) => None,
        }
    }

    pub(super) fn latest(&self, key: &PageKey) -> Option<(Page, Freshness)> {
        match self.0.get(&(key.clone(), None))? {
            Entry::Latest(version, freshness) => Some((self.version(key, version)?, freshness)),
            Entry::Page(_) => None,
        }
    }

    pub(super) fn keep(&self, key: PageKey, page: &Page, freshness: Freshness) {
        self.0.insert((key.clone(), Some(page.version())), Entry::Page(page.clone()));
        self.0.insert((key, None), Entry::Latest(page.version(), freshness));
        // moka otherwise evicts on some later call, and the bound would not hold meanwhile.
        self.0.run_pending_tasks();
    }
}
