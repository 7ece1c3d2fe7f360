//! The requests that a page causes: a browser's for its scripts, a converter's for its resources.

use super::challenge::unchallenged;
use super::download::{Allowance, Body, Chain, Download, DownloadRequest, Downloader, Head};
use crate::context::CallContext;
use crate::error::FetchError;

/// For all the bodies that one page loads. It is several times what the heaviest apps need.
const PAGE_BYTES: usize = 50_000_000;

/// Each request is judged as a redirect from the page, carries no credential, and bounds how long
/// the page is fresh. Clones share the limit on bytes.
#[derive(Clone)]
pub(crate) struct ResourceLoader {
    pub(crate) downloader: Downloader,
    pub(crate) context: CallContext,
    allowance: Allowance,
}

impl ResourceLoader {
    pub(crate) fn new(downloader: &Downloader, context: CallContext) -> Self {
        Self::within(PAGE_BYTES, downloader, context)
    }

    pub(crate) fn within(bytes: usize, downloader: &Downloader, context: CallContext) -> Self {
        Self { downloader: downloader.clone(), context, allowance: Allowance::new(bytes) }
    }

    /// For a resource that is cached apart from the page, with a provenance of its own.
    pub(crate) fn with_own_provenance(&self) -> Self {
        let CallContext { crawl, deadline, .. } = &self.context;
        Self { context: self.context.for_crawl(crawl.clone(), deadline.clone()), ..self.clone() }
    }

    pub(crate) async fn send(
        &self,
        request: DownloadRequest,
        page_url: &str,
    ) -> Result<(Head, Body), FetchError> {
        let chain = Chain::new(&self.downloader, request.led_from(page_url), &self.context)?;
        let (head, body) = chain.for_page().finish().await?;
        Ok((head, body.charged_to(&self.allowance)))
    }

    /// A whole body, since a script or a style sheet is of no use in part.
    pub(crate) async fn load(
        &self,
        request: DownloadRequest,
        page_url: &str,
    ) -> Result<Download, FetchError> {
        let (head, body) = self.send(request, page_url).await?;
        unchallenged(body.uncut().read(head, None, |_, _| Ok(())).await?)
    }
}
