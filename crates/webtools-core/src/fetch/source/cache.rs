//! Keeps converted pages in memory, as a source around another.
//!
//! Pages are stored by version, so that a conversation can go on reading the text that its offsets
//! refer to after another has seen a newer one. Each tool builds its own cache around its own
//! source, so a page never crosses from one policy to another.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use serde::{Deserialize, Serialize};
use webtools_convert::Format;

use super::flights::Flights;
use super::{FetchRequest, FetchSource, Fetched};
use crate::fetch::{FetchError, FetchErrorCode, Page};

/// Longer than any process runs, and short enough for moka.
const LONGEST_TIME: Duration = Duration::from_hours(24 * 365 * 100);
/// A waiter with less time than this left does not start a download of its own.
const SHORTEST_ATTEMPT: Duration = Duration::from_millis(250);

/// A page's identity: its URL less any fragment, and its format.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PageKey {
    pub(crate) url: String,
    pub(crate) format: Format,
}

impl PageKey {
    pub(crate) fn of(request: &FetchRequest) -> Self {
        let url = request.url.split('#').next().unwrap_or_default();
        Self { url: url.to_owned(), format: request.format }
    }
}

/// A hash of a page's text. It is stored as a string, since many JSON readers round large numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Version(pub(in crate::fetch) u64);

impl From<Version> for String {
    fn from(version: Version) -> Self {
        format!("{:016x}", version.0)
    }
}

impl TryFrom<String> for Version {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self)
    }
}

#[derive(Clone)]
pub(in crate::fetch) struct PageCache(Arc<Shared>);

struct Shared {
    source: Arc<dyn FetchSource>,
    entries: Cache<(PageKey, Option<Version>), Entry>,
    flights: Flights<(String, Format), Result<Page, FetchError>>,
}

/// Both kinds share one table, and so one bound in bytes.
#[derive(Clone)]
enum Entry {
    /// Stored under its version.
    Page(Page),
    /// Stored under no version.
    Latest(Latest),
}

#[derive(Clone, Copy)]
struct Latest {
    version: Version,
    checked: Instant,
    fresh_for: Duration,
}

impl PageCache {
    pub(in crate::fetch) fn new(
        source: Arc<dyn FetchSource>,
        bytes: usize,
        time: Duration,
    ) -> Self {
        let weigh = |(key, _): &(PageKey, _), entry: &Entry| {
            let page = if let Entry::Page(page) = entry { page.weight() } else { 0 };
            u32::try_from(size_of::<(PageKey, Entry)>() + key.url.len() + page).unwrap_or(u32::MAX)
        };
        let entries = Cache::builder()
            // The default policy may turn a new page away, and that is the one about to be read.
            .eviction_policy(EvictionPolicy::lru())
            .weigher(weigh)
            .max_capacity(bytes as u64)
            .time_to_live(time.min(LONGEST_TIME))
            .build();
        Self(Arc::new(Shared { source, entries, flights: Flights::new() }))
    }

    /// One version of a page however stale, if it is still stored and the policy still allows it.
    pub(in crate::fetch) async fn version(&self, key: PageKey, version: Version) -> Option<Page> {
        let Entry::Page(page) = self.0.entries.get(&(key, Some(version)))? else {
            return None;
        };
        let is_allowed = match &page.hook_record {
            Some(record) => record.still_holds().await,
            None => true,
        };
        is_allowed.then_some(page)
    }

    async fn latest(&self, request: &FetchRequest) -> Option<(Page, Latest)> {
        let Entry::Latest(latest) = self.0.entries.get(&(PageKey::of(request), None))? else {
            return None;
        };
        let page = self.version(PageKey::of(request), latest.version).await?;
        let first_wanted = request.pdf_page().unwrap_or("page=1");
        (page.status() < 300 && page.has_pdf_page(first_wanted)).then_some((page, latest))
    }

    async fn load(self, mut request: FetchRequest) -> Result<Page, FetchError> {
        let stored = match self.latest(&request).await {
            Some((page, latest)) if latest.checked.elapsed() < latest.fresh_for => {
                tracing::debug!("the stored page is fresh");
                return Ok(page);
            }
            stored => stored.map(|(page, _)| page),
        };
        let (key, checked) = (PageKey::of(&request), Instant::now());
        request.validators = stored.as_ref().and_then(Page::validators);
        let (fresh_for, page) = match (self.0.source.fetch(request).await?, stored) {
            (Fetched::NotModified { fresh_for }, Some(page)) => (fresh_for, page),
            (fetched, _) => (None, fetched.into_page(key.format).await?),
        };
        let (version, fresh_for) = (page.version(), fresh_for.unwrap_or(page.fresh_for()));
        self.0.entries.insert((key.clone(), Some(version)), Entry::Page(page.clone()));
        self.0.entries.insert((key, None), Entry::Latest(Latest { version, checked, fresh_for }));
        // moka otherwise evicts on some later call, and the bound would not hold meanwhile.
        self.0.entries.run_pending_tasks();
        Ok(page)
    }
}

#[async_trait]
impl FetchSource for PageCache {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        let join = || {
            let key = (request.url.clone(), request.format);
            self.0.flights.join(key, self.clone().load(request.clone()))
        };
        let flight = join();
        let is_anothers = flight.strong_count() > Some(1);
        let mut result = flight.await;
        // That download ran under the deadline of the caller that began it.
        let timed_out = result.as_ref().is_err_and(|error| error.code() == FetchErrorCode::Timeout);
        if is_anothers && timed_out && Instant::now() + SHORTEST_ATTEMPT < request.deadline {
            result = join().await;
        }
        result.map(Fetched::Page)
    }
}
