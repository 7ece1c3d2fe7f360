//! A tool's pages: from its cache, from a download under way, or from its source.
//!
//! Scopes and the hook tell callers apart, so a caller gets a page that it did not fetch alone only
//! if it could have gone the same way to it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use webtools_convert::{Format, Via};

use super::cache::{Cache, Freshness};
use super::loading::{Loading, Outcome, Start};
use super::{FetchSource, Wanted};
use crate::digest::Digest;
use crate::fetch::contract::{FetchErrorCode, PdfPage};
use crate::fetch::page::{Bookmark, Page, PageKey, Version};
use crate::flights::{Flights, Landing};
use crate::policy::Trail;

/// A waiter with less time than this left does not start a download of its own.
const SHORTEST_ATTEMPT: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub(in crate::fetch) struct Pages(Arc<Shared>);

struct Shared {
    source: Arc<dyn FetchSource>,
    /// With no cache, no download is shared either.
    cache: Option<Cache>,
    flights: Flights<FlightKey, (Outcome, Trail)>,
}

#[derive(PartialEq, Eq, Hash)]
struct FlightKey {
    page: PageKey,
    pdf_page: Option<PdfPage>,
    is_exempt: bool,
    owner: Option<Digest>,
}

impl Pages {
    pub(in crate::fetch) fn new(source: Arc<dyn FetchSource>, cache: Option<Cache>) -> Self {
        Self(Arc::new(Shared { source, cache, flights: Flights::new() }))
    }

    /// Drops a route or a wish to render that is known to have no bearing, so that every pointer
    /// into some JSON, or page of a PDF, is read from one copy.
    pub(in crate::fetch) fn narrowed(&self, wanted: Wanted) -> Wanted {
        if wanted.route.is_none() && !wanted.render {
            return wanted;
        }
        let plain = wanted.plain();
        let stored = [Format::Auto, Format::Full, Format::Text].into_iter().find_map(|format| {
            let key = PageKey { format, ..plain.key() };
            self.0.cache.as_ref()?.latest(&key, &wanted.caller).into_iter().next()
        });
        let needs_no_browser = |page: &Page| {
            // A site that gives Markdown, or has a reader, has HTML too.
            let may_be_html = page.is_html
                || matches!(page.converted().via, Via::MarkdownNegotiated | Via::Reader);
            page.is_settled() && !page.is_scripted && !(wanted.render && may_be_html)
        };
        let is_source = wanted.format == Format::Raw && !wanted.render;
        if is_source || stored.is_some_and(|(page, _)| needs_no_browser(&page)) {
            plain
        } else {
            wanted
        }
    }

    /// The page as it is now.
    pub(in crate::fetch) async fn current(&self, wanted: &Wanted) -> Outcome {
        let Some(cache) = &self.0.cache else {
            return self.load(wanted, Start::Stale(None)).await.0;
        };
        let mut stored = best_stored(cache, wanted).await;
        if !stored.as_ref().is_some_and(|it| it.1.holds())
            && cache.catch_up(&wanted.key(), &wanted.caller).await
        {
            stored = best_stored(cache, wanted).await;
        }
        let stale = match stored {
            Some((page, freshness)) if freshness.holds() => {
                tracing::debug!("the stored page is fresh");
                return Ok(page);
            }
            stored => stored.map(|(page, _)| Box::new(page)),
        };
        let start = fresh_response(cache, wanted).await.unwrap_or(Start::Stale(stale));
        // A first try may have run out of another caller's time.
        for _ in 0..2 {
            match self.load_with_others(wanted, start.clone()).await {
                Landing::Alone((outcome, _)) => return outcome,
                Landing::Shared((outcome, trail)) => {
                    let is_late =
                        outcome.as_ref().is_err_and(|it| it.code() == FetchErrorCode::Timeout);
                    if is_late && wanted.deadline.time_left() > SHORTEST_ATTEMPT {
                        continue;
                    }
                    let is_personal = outcome.is_err() && trail.has_personal_refusal();
                    if is_late || (!is_personal && wanted.may_follow(&trail).await) {
                        return outcome;
                    }
                }
                Landing::Left => {}
            }
            break;
        }
        self.load(wanted, start).await.0
    }

    /// The bookmarked version however stale, if it is still kept and this caller may read it.
    pub(in crate::fetch) async fn at(&self, bookmark: &Bookmark, wanted: &Wanted) -> Option<Page> {
        for owner in wanted.caller.owners() {
            if let Some(page) = self.owned(owner, &bookmark.key, bookmark.version, wanted).await
                && wanted.pdf_page.is_none_or(|part| page.has_pdf_page(part))
            {
                return Some(page);
            }
        }
        None
    }

    /// The same, for a version in whichever format it was read.
    pub(in crate::fetch) async fn cited(&self, version: Version, wanted: &Wanted) -> Option<Page> {
        let cache = self.0.cache.as_ref()?;
        for owner in wanted.caller.owners() {
            if let Some(key) = cache.key_of(owner, wanted.url(), version, &wanted.caller).await
                && let Some(page) = self.owned(owner, &key, version, wanted).await
            {
                return Some(page);
            }
        }
        None
    }

    async fn owned(
        &self,
        owner: Option<Digest>,
        key: &PageKey,
        version: Version,
        wanted: &Wanted,
    ) -> Option<Page> {
        let page = self.0.cache.as_ref()?.page(owner, key, version, &wanted.caller).await?;
        if !wanted.may_follow(&page.trail).await {
            return None;
        }
        let is_by_final_url = page.url() != wanted.url() && page.final_url() == wanted.url();
        Some(if is_by_final_url { page.with_redirects(Vec::new()) } else { page })
    }

    /// The page from the same download as a bookmarked version in another format, or if that is
    /// gone, as it is now.
    pub(in crate::fetch) async fn beside(&self, other: &Bookmark, wanted: &Wanted) -> Outcome {
        let (key, caller) = (wanted.key(), &wanted.caller);
        let (Some(cache), Some(sibling)) = (&self.0.cache, self.at(other, wanted).await) else {
            return self.current(wanted).await;
        };
        let Some(response) = cache.response(&other.key, &sibling, caller) else {
            return self.current(wanted).await;
        };
        for (page, _) in cache.latest(&key, caller) {
            if cache.response(&key, &page, caller).is_some_and(|it| Arc::ptr_eq(&it, &response))
                && can_stand_for(&page, wanted).await
            {
                return Ok(page);
            }
        }
        let latest = cache.latest(&other.key, caller);
        let own = latest.iter().find(|(page, _)| page.hash() == other.version);
        let spent = Freshness { checked: Instant::now(), lasts: Duration::ZERO };
        self.load(wanted, Start::Kept(response, own.map_or(spent, |it| it.1), sibling.trail))
            .await
            .0
    }

    async fn load_with_others(&self, wanted: &Wanted, start: Start) -> Landing<(Outcome, Trail)> {
        let key = FlightKey {
            page: wanted.key(),
            pdf_page: wanted.pdf_page,
            is_exempt: wanted.pass.is_exempt(),
            owner: wanted.caller.hand_in(wanted.pass.hop()),
        };
        let (pages, own) = (self.clone(), wanted.clone());
        let work = async move { pages.load(&own, start).await };
        self.0.flights.share(key, &wanted.caller.clock, work.boxed()).await
    }

    async fn load(&self, wanted: &Wanted, start: Start) -> (Outcome, Trail) {
        Loading { source: &*self.0.source, cache: self.0.cache.as_ref(), wanted }.run(start).await
    }
}

/// Of the kept pages that this caller may read, a fresh one, or else any.
async fn best_stored(cache: &Cache, wanted: &Wanted) -> Option<(Page, Freshness)> {
    let mut stored = cache.latest(&wanted.key(), &wanted.caller);
    stored.sort_by_key(|(_, freshness)| !freshness.holds());
    for (page, freshness) in stored {
        if can_stand_for(&page, wanted).await {
            return Some((page, freshness));
        }
    }
    None
}

/// The response behind the page in another format, if the server's word for it still holds.
async fn fresh_response(cache: &Cache, wanted: &Wanted) -> Option<Start> {
    for format in [Format::Auto, Format::Full, Format::Text, Format::Raw] {
        let key = PageKey { format, ..wanted.key() };
        for (page, freshness) in cache.latest(&key, &wanted.caller) {
            if freshness.holds()
                && let Some(response) = cache.response(&key, &page, &wanted.caller)
                && wanted.may_follow(&page.trail).await
            {
                return Some(Start::Kept(response, freshness, page.trail));
            }
        }
    }
    None
}

async fn can_stand_for(stored: &Page, wanted: &Wanted) -> bool {
    stored.is_settled()
        && stored.has_pdf_page(wanted.pdf_page.unwrap_or(PdfPage::FIRST))
        && wanted.may_follow(&stored.trail).await
}
