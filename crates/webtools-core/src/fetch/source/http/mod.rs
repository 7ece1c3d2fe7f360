//! The built-in source: a reader if one knows the page, or else download, convert, and render if
//! that is not enough.

mod challenge;
mod declared;
mod freshness;
mod offer;
mod reader;
mod reader_request;
mod reading;
mod refresh;
mod renderer;
mod rendering;
mod rest;

use std::fmt;
use std::sync::{Arc, Once};
use std::time::Duration;

use async_trait::async_trait;
use offer::Offer;
pub use reader::Reader;
pub use reader_request::ReaderRequest;
pub(in crate::fetch) use reader_request::successful;
use reading::Step;
pub use renderer::{RenderRequest, Rendered, Renderer};
use rendering::Rendering;
use rest::Rests;
use webtools_convert::Format;

use super::response::{Response, Route};
use super::{FetchRequest, FetchSource, Fetched};
use crate::Setting;
use crate::fetch::contract::FetchError;
use crate::fetch::converter::Converter;
use crate::fetch::deadline::within_deadline;
use crate::fetch::download::{Chain, DownloadRequest, Downloader};
use crate::fetch::page::{Page, Validators};

const ACCEPT_MARKDOWN: &str = "text/markdown, text/html;q=0.9, */*;q=0.8";
const ACCEPT_HTML: &str = "text/html, application/xhtml+xml, */*;q=0.8";

/// The built-in source, with its policy. A custom source gets one from
/// [`WebFetchBuilder::wrap_source`](crate::fetch::WebFetchBuilder::wrap_source). Clones share its
/// connections.
#[derive(Clone)]
pub struct HttpSource {
    downloader: Downloader,
    converter: Arc<dyn Converter>,
    browser: Option<Arc<dyn Renderer>>,
    readers: Arc<[Box<dyn Reader>]>,
    rests: Rests,
}

impl HttpSource {
    pub(in crate::fetch) fn new(
        downloader: Downloader,
        converter: Arc<dyn Converter>,
        browser: Option<Arc<dyn Renderer>>,
        readers: Vec<Box<dyn Reader>>,
    ) -> Self {
        Self { downloader, converter, browser, readers: readers.into(), rests: Rests::default() }
    }

    /// Its guarded download, for a source that makes requests of its own. They are under no scope.
    pub fn downloader(&self) -> &Downloader {
        &self.downloader
    }

    /// The host's converter, for a source that has bytes of its own.
    pub fn converter(&self) -> &dyn Converter {
        &*self.converter
    }

    async fn read(
        &self,
        request: &FetchRequest,
        offer: &mut Offer<'_>,
    ) -> Result<Fetched, FetchError> {
        let can_answer = |kept: &&Arc<Response>| {
            let refresh = || refresh::target(&kept.head, &reading::body_for(kept, request));
            kept.can_answer(self.downloader.gate(), request)
                && (kept.snapshot.is_some() || refresh().is_none())
        };
        if let Some(kept) = request.relay.kept.as_ref().filter(can_answer) {
            if let Some(page) = offer.by_address_of(kept).await {
                return Ok(page.into());
            }
            let plain = reading::page(kept, request, self.converter()).await?;
            if let Some(page) = offer.by_page(&plain, kept).await {
                return reading::answer(page, Arc::clone(kept), request);
            }
            // A browser starts from a download of this call's, since no cookie outlives its call.
            if self.browser.is_none() || !rendering::is_wanted(&plain, kept, request) {
                let page = offer.explain(self.with_remedy(plain));
                return reading::answer(page, Arc::clone(kept), request);
            }
        }
        self.follow_redirects(request, offer).await
    }

    async fn read_new(
        &self,
        served: Arc<Response>,
        cookies: String,
        request: &FetchRequest,
        offer: &mut Offer<'_>,
    ) -> Result<Fetched, FetchError> {
        let plain = reading::page(&served, request, self.converter()).await?;
        if let Some(page) = offer.by_page(&plain, &served).await {
            return reading::answer(page, served, request);
        }
        let (page, response) = match &self.browser {
            Some(browser) if rendering::is_wanted(&plain, &served, request) => {
                let rendering = Rendering { source: self, request, served: &served, cookies };
                // Boxed, so that a call which renders nothing has a small future.
                Box::pin(rendering.run(&**browser, plain)).await?
            }
            _ => (self.with_remedy(plain), served),
        };
        reading::answer(offer.explain(page), response, request)
    }

    fn with_remedy(&self, mut page: Page) -> Page {
        static TOLD: Once = Once::new();
        if self.browser.is_none() && page.converted().needs_scripts {
            page.setting = Some(Setting::Browser);
            TOLD.call_once(|| {
                tracing::warn!("a page needs JavaScript; to run it, set browser (--browser)")
            });
        } else if page.converted().needs_ocr && !page.converted().scanned_pages.is_empty() {
            page.setting = Some(Setting::Ocr);
        }
        page
    }

    async fn follow_redirects(
        &self,
        request: &FetchRequest,
        offer: &mut Offer<'_>,
    ) -> Result<Fetched, FetchError> {
        let takes_markdown = request.format == Format::Auto && !request.render;
        let accept = if takes_markdown { ACCEPT_MARKDOWN } else { ACCEPT_HTML };
        let first = DownloadRequest::get(&request.url).header("accept", accept);
        let mut chain =
            Chain::new(&self.downloader, first, request.due())?.with_pass(request.pass.clone());
        // A page is only as fresh as the redirects that led to it.
        let mut shortest_life: Option<Duration> = None;
        let mut has_refresh = false;
        let route = |chain: &Chain<'_>, has_refresh, fresh_for| Route {
            gate: Arc::clone(self.downloader.gate()),
            redirects: chain.redirects(),
            has_refresh,
            landing: chain.landing().map(str::to_owned),
            fresh_for,
        };
        loop {
            let hop = chain.judge().await?;
            let so_far = route(&chain, has_refresh, shortest_life.unwrap_or(Duration::MAX));
            if let Some(page) = offer.by_address(hop, &so_far).await {
                return Ok(page.into());
            }
            let (head, body) = chain.send(&conditions(request.validators_for(chain.url()))).await?;
            let (status, life) = (head.status(), freshness::lifetime(&head));
            shortest_life = shortest_life.into_iter().chain(life).min();
            match reading::step(&head, body, request, self.converter()).await? {
                Step::Follow(location) => {
                    has_refresh |= head.location().is_none();
                    chain.follow(&location, status)?;
                }
                Step::NotModified => {
                    // A redirect's lifetime can shorten the page's own, but never stand in for it.
                    let fresh_for = shortest_life.filter(|time| life.is_some() || time.is_zero());
                    return Ok(Fetched::NotModified { fresh_for });
                }
                Step::Read { body, may_be_partial } => {
                    let cookies = chain.cookies_sent();
                    let route = route(&chain, has_refresh, shortest_life.unwrap_or_default());
                    let response =
                        Response { head, body: *body, may_be_partial, route, snapshot: None };
                    return self.read_new(Arc::new(response), cookies, request, offer).await;
                }
            }
        }
    }
}

fn conditions(stored: Option<&Validators>) -> Vec<(&str, &str)> {
    let Some(Validators { etag, last_modified, .. }) = stored else { return Vec::new() };
    let conditions = [("if-none-match", etag), ("if-modified-since", last_modified)];
    conditions.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?))).collect()
}

#[async_trait]
impl FetchSource for HttpSource {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        let source =
            Self { downloader: self.downloader.for_caller(request.caller.clone()), ..self.clone() };
        let mut offer = Offer::new(&source, &request);
        let read = source.read(&request, &mut offer);
        let outcome = within_deadline(request.due(), Some(&request.url), read).await;
        let mut fetched = outcome.map_err(|error| offer.advise(error))?;
        // The request may be a wrapper's own, whose trail the tool would not see.
        if let Fetched::Page(page) = &mut fetched {
            page.trail = request.caller.trail().clone();
        }
        Ok(fetched)
    }
}

impl fmt::Debug for HttpSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpSource").field("downloader", &self.downloader).finish_non_exhaustive()
    }
}
