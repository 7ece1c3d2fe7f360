//! Where pages come from. A source owns the I/O and the policy.

mod cache;
mod flights;
mod http;

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
pub(super) use cache::PageCache;
pub(crate) use cache::{PageKey, Version};
use webtools_convert::Format;

pub use self::http::HttpSource;
pub(super) use self::http::{HookRecord, HttpSettings};
use super::{DEFAULT_TIMEOUT, FetchError, Page};

/// Gives whole pages. The tool adds windows, `find`, the cache and the deadline.
///
/// ```
/// use webtools_core::fetch::{FetchError, FetchRequest, FetchSource, Fetched, HttpSource, Page};
/// use webtools_core::{WebFetch, async_trait};
///
/// /// Serves one page from memory, and the rest from the web under the usual policy.
/// struct WithHandbook(HttpSource);
///
/// #[async_trait]
/// impl FetchSource for WithHandbook {
///     async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
///         match request.url.as_str() {
///             "https://handbook.example/" => Ok(Page::markdown(request.url, "# Handbook").into()),
///             _ => self.0.fetch(request).await,
///         }
///     }
/// }
///
/// let fetch = WebFetch::builder().blocked_hosts(["example.org"]).wrap_source(WithHandbook).build()?;
/// # Ok::<(), webtools_core::BuildError>(())
/// ```
#[async_trait]
pub trait FetchSource: Send + Sync + 'static {
    /// Fetches and converts one page. The future is dropped when the call is cancelled or its
    /// deadline passes.
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError>;
}

#[async_trait]
impl<S: FetchSource + ?Sized> FetchSource for Arc<S> {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        (**self).fetch(request).await
    }
}

/// What a [`FetchSource`] is asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FetchRequest {
    /// An http or https URL, normalised. Its only fragment is a PDF's `#page=N`.
    pub url: String,
    /// The form of the content.
    pub format: Format,
    /// When the call ends.
    pub deadline: Instant,
    /// From a stored copy of the page. With these, the source may answer [`Fetched::NotModified`].
    pub validators: Option<Validators>,
}

impl FetchRequest {
    /// A request with the default format and timeout.
    pub fn new(url: impl Into<String>) -> Self {
        let deadline = Instant::now() + DEFAULT_TIMEOUT;
        Self { url: url.into(), format: Format::Auto, deadline, validators: None }
    }

    /// The URL's `page=N`.
    pub(super) fn pdf_page(&self) -> Option<&str> {
        self.url.split_once('#').map(|(_, fragment)| fragment)
    }

    fn validators_for(&self, url: &url::Url) -> Option<&Validators> {
        self.validators.as_ref().filter(|stored| stored.url == url.as_str())
    }
}

/// Identifies a stored copy of a page.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validators {
    /// The final URL of that copy. The other fields mean nothing for any other URL.
    pub url: String,
    /// Its `ETag` header.
    pub etag: Option<String>,
    /// Its `Last-Modified` header.
    pub last_modified: Option<String>,
}

/// A [`FetchSource`]'s answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fetched {
    /// The page.
    Page(Page),
    /// The copy that the request's validators describe is still current.
    NotModified {
        /// How long it may now be reused. `None` repeats the time that it came with.
        fresh_for: Option<Duration>,
    },
}

impl From<Page> for Fetched {
    fn from(page: Page) -> Self {
        Self::Page(page)
    }
}

impl Fetched {
    /// The page, in answer to a request that had no validators.
    pub(super) async fn into_page(self, format: Format) -> Result<Page, FetchError> {
        match self {
            Self::Page(page) => Ok(page.with_format(format).indexed().await),
            Self::NotModified { .. } => Err(FetchError::http(304)),
        }
    }
}
