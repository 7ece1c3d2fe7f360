//! A tool's pages: from memory, from a download under way, or from its source.
//!
//! Each tool has its own, so a page never crosses from one policy to another. Within a tool, the
//! hook may tell callers apart, so each caller's pass must cover the way to a page that it did not
//! fetch alone.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use webtools_convert::{Format, Via};

use super::flights::Flights;
use super::memory::{Freshness, Memory};
use super::response::{Relay, Response};
use super::{FetchRequest, FetchSource, Fetched};
use crate::fetch::contract::{AppRoute, FetchError, FetchErrorCode, PdfPage};
use crate::fetch::page::{Bookmark, Page, PageKey};
use crate::policy::Pass;

/// A waiter with less time than this left does not start a download of its own.
const SHORTEST_ATTEMPT: Duration = Duration::from_millis(250);

/// The page that one caller wants, and its leave to read it.
#[derive(Clone)]
pub(in crate::fetch) struct Wanted {
    pub(in crate::fetch) pass: Pass,
    pub(in crate::fetch) format: Format,
    pub(in crate::fetch) pdf_page: Option<PdfPage>,
    /// Only a route that a browser or a reader could follow.
    pub(in crate::fetch) route: Option<AppRoute>,
    /// Only a tool with a browser is asked to render.
    pub(in crate::fetch) render: bool,
    pub(in crate::fetch) deadline: Instant,
}

impl Wanted {
    pub(in crate::fetch) fn key(&self) -> PageKey {
        let url = AppRoute::add_to(self.url(), self.route.as_ref());
        PageKey { url, format: self.format, render: self.render }
    }

    /// The same wish, less what turned out to have no bearing on this page.
    pub(in crate::fetch) fn as_met_by(&self, page: &Page) -> Self {
        if page.is_scripted { self.clone() } else { self.plain() }
    }

    fn plain(&self) -> Self {
        Self { route: None, render: false, ..self.clone() }
    }

    fn url(&self) -> &str {
        self.pass.hop().url()
    }
}

#[derive(Clone)]
pub(in crate::fetch) struct Pages(Arc<Shared>);

struct Shared {
    source: Arc<dyn FetchSource>,
    /// `None` if the host turned the cache off, and with it the sharing of downloads.
    memory: Option<Memory>,
    flights: Flights<FlightKey, Result<Page, FetchError>>,
}

#[derive(PartialEq, Eq, Hash)]
struct FlightKey {
    page: PageKey,
    pdf_page: Option<PdfPage>,
    is_exempt: bool,
}

/// What a source may start from.
#[derive(Clone)]
enum Start {
    /// An earlier version, if there is one, to ask whether it still holds.
    Stale(Option<Page>),
    /// The response behind the page in another format, and how long that holds.
    Kept(Arc<Response>, Freshness),
}

impl Pages {
    pub(in crate::fetch) fn new(
        source: Arc<dyn FetchSource>,
        bytes: usize,
        time: Duration,
    ) -> Self {
        let memory = (bytes > 0 && !time.is_zero()).then(|| Memory::new(bytes, time));
        Self(Arc::new(Shared { source, memory, flights: Flights::new() }))
    }

    /// Drops a route or a wish to render that is known to have no bearing, so that every pointer
    /// into some JSON, or page of a PDF, is read from one copy.
    pub(in crate::fetch) fn narrowed(&self, wanted: Wanted) -> Wanted {
        if wanted.route.is_none() && !wanted.render {
            return wanted;
        }
        let plain = wanted.plain();
        let stored = [Format::Auto, Format::Full, Format::Text]
            .into_iter()
            .find_map(|format| self.0.memory.as_ref()?.latest(&PageKey { format, ..plain.key() }));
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
    pub(in crate::fetch) async fn current(&self, wanted: &Wanted) -> Result<Page, FetchError> {
        let Some(memory) = &self.0.memory else {
            return self.load(wanted, Start::Stale(None)).await;
        };
        let stale = match memory.latest(&wanted.key()) {
            Some((page, _)) if !can_stand_for(&page, wanted).await => None,
            Some((page, freshness)) if freshness.holds() => {
                tracing::debug!("the stored page is fresh");
                return Ok(page);
            }
            stored => stored.map(|(page, _)| page),
        };
        let start = fresh_response(memory, wanted).await.unwrap_or(Start::Stale(stale));
        let (outcome, is_shared) = self.load_with_others(wanted, start.clone()).await;
        if !is_shared || is_also_for(&outcome, wanted).await {
            outcome
        } else if wanted.pass.is_personal() {
            self.load(wanted, start).await
        } else {
            self.load_with_others(wanted, start).await.0
        }
    }

    /// The bookmarked version however stale, if it is still stored and this caller may read it.
    pub(in crate::fetch) async fn at(&self, bookmark: &Bookmark, wanted: &Wanted) -> Option<Page> {
        let page = self.0.memory.as_ref()?.version(&bookmark.key, bookmark.version)?;
        let has_part = wanted.pdf_page.is_none_or(|part| page.has_pdf_page(part));
        if !has_part || !wanted.pass.covers(&page.trail).await {
            return None;
        }
        let is_by_final_url = page.url() != wanted.url() && page.final_url() == wanted.url();
        Some(if is_by_final_url { page.with_redirects(Vec::new()) } else { page })
    }

    /// The page from the same download as a bookmarked version in another format, or if that is
    /// gone, as it is now.
    pub(in crate::fetch) async fn beside(
        &self,
        other: &Bookmark,
        wanted: &Wanted,
    ) -> Result<Page, FetchError> {
        let Some(memory) = &self.0.memory else { return self.current(wanted).await };
        let (Some(response), Some(_)) =
            (memory.response(&other.key, other.version), self.at(other, wanted).await)
        else {
            return self.current(wanted).await;
        };
        let is_from_it = |page: &Page| {
            memory
                .response(&wanted.key(), page.version())
                .is_some_and(|it| Arc::ptr_eq(&it, &response))
        };
        match memory.latest(&wanted.key()) {
            Some((page, _)) if is_from_it(&page) && can_stand_for(&page, wanted).await => Ok(page),
            _ => {
                let latest =
                    memory.latest(&other.key).filter(|(page, _)| page.version() == other.version);
                let spent = Freshness { checked: Instant::now(), lasts: Duration::ZERO };
                self.load(wanted, Start::Kept(response, latest.map_or(spent, |it| it.1))).await
            }
        }
    }

    async fn load_with_others(
        &self,
        wanted: &Wanted,
        start: Start,
    ) -> (Result<Page, FetchError>, bool) {
        let is_exempt = wanted.pass.is_exempt();
        let key = FlightKey { page: wanted.key(), pdf_page: wanted.pdf_page, is_exempt };
        let (pages, wanted) = (self.clone(), wanted.clone());
        self.0.flights.share(key, async move { pages.load(&wanted, start).await }.boxed()).await
    }

    async fn load(&self, wanted: &Wanted, start: Start) -> Result<Page, FetchError> {
        let (stale, kept, age) = match start {
            Start::Stale(page) => {
                (page, None, Freshness { checked: Instant::now(), lasts: Duration::MAX })
            }
            Start::Kept(response, freshness) => (None, Some(response), freshness),
        };
        let relay = Relay::offering(kept);
        let request = FetchRequest {
            url: PdfPage::add_to(wanted.url(), wanted.pdf_page),
            format: wanted.format,
            render: wanted.render,
            deadline: wanted.deadline,
            validators: stale.as_ref().and_then(Page::validators),
            pass: Some(wanted.pass.clone()),
            route: wanted.route.clone(),
            relay: relay.clone(),
        };
        let (mut page, renewed_for) = match (self.0.source.fetch(request).await?, stale) {
            (Fetched::Page(page), _) => (page.with_format(wanted.format).indexed().await, None),
            (Fetched::NotModified { fresh_for }, Some(page)) => (page, fresh_for),
            (Fetched::NotModified { .. }, None) => return Err(FetchError::http(304)),
        };
        // A wrapping source may have made the page itself, with no trail.
        page.trail.record(&wanted.pass);
        page.is_scripted |= relay.is_scripted();
        if let Some(memory) = &self.0.memory {
            let key = wanted.as_met_by(&page).key();
            let lasts = renewed_for.unwrap_or(page.fresh_for()).min(age.lasts);
            memory.keep(key.clone(), &page, Freshness { lasts, ..age });
            if let Some(response) = relay.take_used().filter(|_| page.is_settled()) {
                memory.keep_response(key, page.version(), response);
            }
        }
        Ok(page)
    }
}

/// The response behind the page in another format, if the server's word for it still holds.
async fn fresh_response(memory: &Memory, wanted: &Wanted) -> Option<Start> {
    for format in [Format::Auto, Format::Full, Format::Text, Format::Raw] {
        let key = PageKey { format, ..wanted.key() };
        if let Some((page, freshness)) = memory.latest(&key).filter(|it| it.1.holds())
            && let Some(response) = memory.response(&key, page.version())
            && wanted.pass.covers(&page.trail).await
        {
            return Some(Start::Kept(response, freshness));
        }
    }
    None
}

async fn can_stand_for(stored: &Page, wanted: &Wanted) -> bool {
    stored.is_settled()
        && stored.has_pdf_page(wanted.pdf_page.unwrap_or(PdfPage::FIRST))
        && wanted.pass.covers(&stored.trail).await
}

/// A shared download ran under the deadline of the caller that began it, and its redirects were
/// put to the hook for whichever caller was driving it.
async fn is_also_for(outcome: &Result<Page, FetchError>, wanted: &Wanted) -> bool {
    match outcome {
        Ok(page) => wanted.pass.covers(&page.trail).await,
        Err(error) if error.code() == FetchErrorCode::Timeout => {
            Instant::now() + SHORTEST_ATTEMPT >= wanted.deadline
        }
        Err(error) => {
            !wanted.pass.is_personal() || error.url().is_none_or(|url| url == wanted.url())
        }
    }
}
