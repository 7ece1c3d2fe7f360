//! The built-in source: a reader if one knows the page, or else download, convert, and render if
//! that is not enough.

mod contact;
mod conversion;
mod declared;
mod dispatch;
mod reader;
mod reader_request;
mod redirects;
mod refresh;
mod renderer;
mod rendering;

use std::fmt;
use std::sync::{Arc, Once};

use async_trait::async_trait;
use dispatch::ReaderDispatch;
pub use reader::Reader;
pub use reader_request::ReaderRequest;
use redirects::Downloaded;
pub use renderer::{RenderRequest, Rendered, Renderer};

use super::{FetchRequest, FetchSource, Fetched};
use crate::converter::{Converter, StyleSheets};
use crate::deadline::within_deadline;
use crate::error::FetchError;
use crate::fetch::page::Page;
use crate::fetch::response::{CachedResponse, Response};
use crate::net::backoff::Backoffs;
use crate::net::download::Downloader;
use crate::setting::Setting;

/// The built-in source, with its policy. A custom source gets one from
/// [`WebFetchBuilder::wrap_source`](crate::fetch::WebFetchBuilder::wrap_source). Clones share its
/// connections.
#[derive(Clone)]
pub struct HttpSource {
    pub(crate) downloader: Downloader,
    pub(crate) converter: Arc<dyn Converter>,
    pub(crate) browser: Option<Arc<dyn Renderer>>,
    pub(crate) readers: Arc<[Box<dyn Reader>]>,
    pub(crate) backoffs: Backoffs,
    pub(crate) style_sheets: Option<Arc<StyleSheets>>,
}

impl HttpSource {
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
        readers: &mut ReaderDispatch<'_>,
    ) -> Result<Fetched, FetchError> {
        let mut cached = self.cached_response(request);
        loop {
            let (response, cookies) = match cached.take() {
                Some(response) => match readers.by_address_of(&response).await {
                    Some(page) => return Ok(page.into()),
                    None => (response, None),
                },
                None => match self.download(request, readers).await? {
                    Downloaded::Answer(fetched) => return Ok(fetched),
                    Downloaded::Response { response, cookies } => (response, Some(cookies)),
                },
            };
            let is_cached = cookies.is_none();
            let plain = self.page_from(&response, request).await?;
            if let Some(page) = readers.by_page(&plain, &response).await {
                return finish(page, response, is_cached);
            }
            let browser = self.browser.as_deref();
            let browser = browser.filter(|_| rendering::is_wanted(&plain, &response, request));
            let (page, response) = match (browser, cookies) {
                (None, _) => (self.with_remedy(plain), response),
                // A browser needs the cookies of this call's own download, since none is cached.
                (Some(_), None) => continue,
                // Boxed, so that a call which renders nothing has a small future.
                (Some(browser), Some(cookies)) => {
                    Box::pin(self.render(browser, plain, response, cookies, request)).await?
                }
            };
            return finish(readers.note_failure(page), response, is_cached);
        }
    }

    /// The response that the cache offers, if a new download would give the same.
    fn cached_response(&self, request: &FetchRequest) -> Option<Arc<Response>> {
        let CachedResponse { response, provenance } = request.cached_response.as_ref()?;
        let is_usable = Arc::ptr_eq(&response.guard, self.downloader.guard())
            && response.can_answer(&request.url, request.format, request.render)
            && (response.snapshot.is_some()
                || refresh::target(&response.download, request.format).is_none());
        is_usable.then(|| {
            request.context.provenance().extend(provenance);
            Arc::clone(response)
        })
    }

    /// Names the host's setting that would read more of the page.
    fn with_remedy(&self, mut page: Page) -> Page {
        static WARNING: Once = Once::new();
        if self.browser.is_none() && page.converted().needs_scripts {
            page.info.setting = Some(Setting::Browser);
            WARNING.call_once(|| {
                tracing::warn!("a page needs JavaScript; to run it, set browser (--browser)")
            });
        } else if page.converted().needs_ocr && !page.converted().scanned_pages.is_empty() {
            page.info.setting = Some(Setting::Ocr);
        }
        page
    }
}

/// An error status is a result only if there is something to read beside it.
fn finish(mut page: Page, response: Arc<Response>, is_cached: bool) -> Result<Fetched, FetchError> {
    if page.status() >= 300 && page.content().trim().is_empty() {
        return Err(response.download.head.explain(FetchError::http(page.status())));
    }
    (page.response, page.is_cached) = (Some(response), is_cached);
    Ok(page.into())
}

#[async_trait]
impl FetchSource for HttpSource {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        let mut readers = ReaderDispatch::new(self, &request);
        let read = self.read(&request, &mut readers);
        let outcome = within_deadline(&request.context.deadline, Some(&request.url), read).await;
        self.suggest_contact(outcome.map_err(|error| readers.advise(error)))
    }
}

impl fmt::Debug for HttpSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpSource").field("downloader", &self.downloader).finish_non_exhaustive()
    }
}
