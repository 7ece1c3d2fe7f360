//! Where pages come from. A source owns the I/O.

mod cache;
mod http;
mod loading;
mod pages;
mod request;
mod response;
mod wanted;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
pub(super) use cache::{Cache, Sharing};
pub(super) use pages::Pages;
pub use request::FetchRequest;
pub(super) use wanted::Wanted;

pub(super) use self::http::successful;
pub use self::http::{HttpSource, Reader, ReaderRequest, RenderRequest, Rendered, Renderer};
use super::contract::FetchError;
use super::page::Page;

/// Gives whole pages. The tool adds windows, `find`, the cache and the deadline.
///
/// A wrapper passes on the request that it was given, which carries the caller's
/// [`Scope`](crate::Scope), and leaves caching to the tool, which knows whose each page is.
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

/// A [`FetchSource`]'s answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "it is returned once, and never kept")]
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
