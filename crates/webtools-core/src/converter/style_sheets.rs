//! Loads the style sheets that a page links to, and keeps them for the other pages of its site.
//!
//! A page is read without a sheet that is refused, slow or large, and has a note that says so.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use url::{Origin, Url};
use webtools_convert::{Kind, StyleSheet};

use crate::context::{CallContext, Owner, Provenance};
use crate::deadline::within_deadline;
use crate::lru::{Cost, FairLruCache};
use crate::net::ResourceLoader;
use crate::net::download::{DownloadRequest, Downloader};
use crate::policy::Hop;
use crate::single_flight::{FlightOutcome, SingleFlight};

const MOST_SHEETS: usize = 24;
/// For all of a page's sheets.
const MOST_BYTES: usize = 4_000_000;
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// The page's own sheets, those that they import, and those that these import.
const LEVELS: usize = 3;
const CACHE_BYTES: usize = 16_000_000;
const CACHE_TIME: Duration = Duration::from_mins(10);
/// A sheet that failed is not waited for again by each page of its site.
const FAILURE_TIME: Duration = Duration::from_mins(1);

/// No caller and no site learns from the cache what another has loaded.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    caller: Owner,
    site: Origin,
    url: String,
}

#[derive(Clone)]
struct Entry {
    sheet: Option<StyleSheet>,
    provenance: Provenance,
}

#[derive(Default)]
pub(super) struct Loaded {
    pub(super) sheets: Vec<StyleSheet>,
    pub(super) has_missing: bool,
}

pub(crate) struct StyleSheets {
    cache: FairLruCache<Key, Entry>,
    loading: SingleFlight<Key, Entry>,
}

impl StyleSheets {
    pub(crate) fn new(caches: bool) -> Self {
        Self {
            cache: FairLruCache::new(if caches { CACHE_BYTES } else { 0 }),
            loading: SingleFlight::new(),
        }
    }

    /// The sheets at `urls`, and their imports, as far as they come in time.
    pub(super) async fn load(
        self: &Arc<Self>,
        mut urls: Vec<String>,
        page_url: &str,
        resources: &ResourceLoader,
    ) -> Loaded {
        let Ok(page) = Url::parse(page_url) else { return Loaded::default() };
        let call = &resources.context;
        let time_left = call.deadline.time_left();
        let deadline = call.deadline.earlier_by(time_left - LONGEST_WAIT.min(time_left / 4));
        let loader =
            ResourceLoader::within(MOST_BYTES, &resources.downloader, call.with_deadline(deadline));
        let (mut sheets, mut asked, mut has_too_many) = (Vec::new(), Vec::new(), false);
        for _ in 0..LEVELS {
            let start = asked.len();
            for url in urls {
                match asked.contains(&url) {
                    true => {}
                    false if asked.len() < MOST_SHEETS => asked.push(url),
                    false => has_too_many = true,
                }
            }
            let mut loaded = Vec::new();
            // A crawl has only so many requests open, one for each page.
            for batch in asked[start..].chunks(if call.crawl.is_some() { 1 } else { MOST_SHEETS }) {
                loaded.extend(
                    join_all(batch.iter().map(|url| self.get(url, &page, &loader)))
                        .await
                        .into_iter()
                        .flatten(),
                );
            }
            urls = loaded.iter().flat_map(StyleSheet::imports).collect();
            sheets.extend(loaded);
        }
        Loaded { has_missing: has_too_many || sheets.len() < asked.len(), sheets }
    }

    async fn get(
        self: &Arc<Self>,
        url: &str,
        page: &Url,
        loader: &ResourceLoader,
    ) -> Option<StyleSheet> {
        let (call, target) = (&loader.context, Url::parse(url).ok()?);
        // A crawl has read the robots.txt of its own site alone.
        if call.crawl.as_ref().is_some_and(|rules| {
            target.origin() != rules.origin || rules.check(&target, false).is_err()
        }) {
            return None;
        }
        let key = Key { caller: call.as_owner(), site: page.origin(), url: url.to_owned() };
        let (entry, is_judged) = match self.cache.get(&key, &call.tenant()) {
            Some(entry) => (entry, false),
            None if call.deadline.time_left().is_zero() => return None,
            None => {
                let work = Arc::clone(self).download(
                    key.clone(),
                    page.to_string(),
                    loader.with_own_provenance(),
                );
                match self.loading.share(key, call.deadline.clock(), work.boxed()).await {
                    FlightOutcome::Alone(entry) => (entry, true),
                    FlightOutcome::Shared(entry) => (entry, false),
                    FlightOutcome::Abandoned => return None,
                }
            }
        };
        let may_read =
            is_judged || is_open_to(&entry, call, &loader.downloader, (&target, page)).await;
        // The page depends on the verdicts, but a sheet's lifetime and privacy are not the page's.
        may_read.then(|| call.provenance().add_hops_of(&entry.provenance, call)).and(entry.sheet)
    }

    async fn download(
        self: Arc<Self>,
        key: Key,
        page_url: String,
        loader: ResourceLoader,
    ) -> Entry {
        let context = &loader.context;
        let request = DownloadRequest::get(&key.url)
            .header("accept", "text/css,*/*;q=0.1")
            .follow_redirects(context.crawl.is_none());
        let download =
            within_deadline(&context.deadline, None, loader.load(request, &page_url)).await;
        let body = download
            .inspect_err(|error| tracing::debug!(%error, "a style sheet did not load"))
            .ok()
            .and_then(|it| match it.head.status() {
                200 if it.kind != Kind::Html => Some(it.body),
                // A browser would show the page without it too.
                200 | 404 | 410 => Some(bytes::Bytes::new()),
                _ => None,
            });
        let provenance = context.provenance().clone();
        let weight = body.as_ref().map_or(0, |it| it.len())
            + 2 * key.url.len()
            + provenance.weight()
            + size_of::<Entry>();
        let life = if body.is_some() { CACHE_TIME } else { FAILURE_TIME };
        let entry = Entry { sheet: body.map(|it| StyleSheet::new(&key.url, &it)), provenance };
        self.cache.put(key, entry.clone(), Cost { tenant: &context.tenant(), weight, life });
        entry
    }
}

/// Whether the policy says of a cached sheet's requests what it said when they were made.
async fn is_open_to(
    entry: &Entry,
    call: &CallContext,
    downloader: &Downloader,
    (target, page): (&Url, &Url),
) -> bool {
    let judging = async {
        let first = call.authorize(downloader.guard(), Hop::of_page(target), Some(page)).await;
        Ok(match first {
            Ok(first) => entry.provenance.is_open_to(call, &first).await,
            Err(_) => false,
        })
    };
    within_deadline(&call.deadline, None, judging).await.unwrap_or(false)
}
