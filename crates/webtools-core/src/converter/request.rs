//! What a converter is given.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use bytes::Bytes;
use webtools_convert::{Format, Kind};

use super::StyleSheets;
use crate::defaults::DEFAULT_TIMEOUT;
use crate::error::{FetchError, FetchErrorCode};
use crate::net::ResourceLoader;
use crate::net::download::{Download, DownloadRequest};
use crate::work::{CallWork, Job};

/// A body to convert. Clones share the bytes.
#[derive(Clone)]
#[non_exhaustive]
pub struct ConvertRequest {
    pub(super) bytes: Bytes,
    /// The kind, beside the type that it was judged under, since a wrapper may change that.
    pub(super) sniffed: OnceLock<(Option<String>, Kind)>,
    /// Set for a body that a tool downloaded.
    pub(crate) resources: Option<ResourceLoader>,
    /// Likewise, unless the tool reads no style sheets.
    pub(crate) style_sheets: Option<Arc<StyleSheets>>,
    pub(crate) may_be_partial: bool,
    /// Set by an [`OcrConverter`], for the converter that does the reading.
    #[cfg(feature = "ocr")]
    pub(super) ocr: Option<webtools_convert::Tesseract>,
    /// The `Content-Type` header, with any charset.
    pub content_type: Option<String>,
    /// The final URL, with the `#/route` of a rendered page.
    pub url: Option<String>,
    /// The page of a PDF, counted from 1, at which the caller wants to start.
    pub first_page: Option<u32>,
    /// The file of an archive to read, by its path there. With `None`, an archive gives its listing.
    pub entry: Option<String>,
    /// The form of the result.
    pub format: Format,
    /// Whether the body was cut at the size limit.
    pub truncated: bool,
    /// Whether this is a browser's copy of a page, with `hidden` on all that it did not show.
    pub rendered: bool,
    /// When the call ends.
    pub deadline: Instant,
}

impl ConvertRequest {
    /// A whole body of unknown type and origin, with the default format and timeout.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into().into(),
            sniffed: OnceLock::new(),
            resources: None,
            style_sheets: None,
            may_be_partial: false,
            #[cfg(feature = "ocr")]
            ocr: None,
            content_type: None,
            url: None,
            first_page: None,
            entry: None,
            format: Format::Auto,
            truncated: false,
            rendered: false,
            deadline: Instant::now() + DEFAULT_TIMEOUT,
        }
    }

    /// The body, after decompression.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What the body is, judged by its first bytes and its type.
    pub fn kind(&self) -> Kind {
        let sniff = || webtools_convert::sniff(&self.bytes, self.content_type.as_deref());
        let (judged_under, kind) =
            self.sniffed.get_or_init(|| (self.content_type.clone(), sniff()));
        if *judged_under == self.content_type { *kind } else { sniff() }
    }

    /// Gets something that the body refers to, such as a picture. The request passes the policy
    /// and the layers as one that [the page made](crate::policy::Hop::is_from_page), so it carries no
    /// credential. The page is then fresh for no longer than the response.
    ///
    /// # Errors
    ///
    /// As for [`Downloader::download`](crate::fetch::download::Downloader::download), or the page's
    /// resources pass 50 MB, or the body did not come from a tool's download.
    pub async fn load(&self, request: DownloadRequest) -> Result<Download, FetchError> {
        let Some((resources, url)) = self.resources.as_ref().zip(self.url.as_ref()) else {
            let message = "the body was not downloaded, so it can load nothing";
            return Err(FetchError::new(FetchErrorCode::DisallowedUrl, message));
        };
        resources.load(request, url).await
    }

    /// Marks the body as a browser's copy, which is in UTF-8 whatever the page was served in.
    pub(crate) fn set_rendered(&mut self) {
        let content_type = Some("text/html; charset=utf-8".to_owned());
        self.sniffed = (content_type.clone(), Kind::Html).into();
        (self.content_type, self.rendered) = (content_type, true);
    }

    /// The queues and memory of the tool that downloaded the body, if one did.
    pub(super) fn call_work(&self) -> Option<CallWork> {
        Some(self.resources.as_ref()?.context.work.clone())
    }

    /// The memory is an estimate. It covers usual bodies, and the converters' own limits bound the rest.
    pub(super) fn job(&self) -> Job {
        let size = self.bytes.len();
        match self.kind() {
            // A small file may unpack to a lot, and a large one is mostly pictures.
            Kind::Document | Kind::Archive | Kind::Binary => {
                Job::on_file(8_000_000 + size + (40 * size).min(100_000_000))
            }
            _ if self.format == Format::Raw => Job::on_text(size, 3 * size),
            Kind::Html | Kind::Feed | Kind::Json => Job::on_text(size, 12 * size),
            _ => Job::on_text(size, 3 * size),
        }
    }

    pub(super) fn is_image(&self) -> bool {
        self.kind() == Kind::Binary && webtools_convert::image_type(&self.bytes).is_some()
    }

    pub(crate) fn input(&self) -> webtools_convert::Input<'_> {
        let input = webtools_convert::Input::new(&self.bytes);
        #[cfg(feature = "ocr")]
        let input = input.ocr(self.ocr.as_ref());
        input
            .content_type(self.content_type.as_deref())
            .url(self.url.as_deref())
            .kind(self.kind())
            .first_page(self.first_page)
            .entry(self.entry.as_deref())
            .format(self.format)
            .truncated(self.truncated)
            .rendered(self.rendered)
            .deadline(self.deadline)
    }
}

impl From<&Download> for ConvertRequest {
    /// Shares the download's bytes, and takes its type and URL.
    fn from(download: &Download) -> Self {
        let content_type = download.head.header("content-type").map(str::to_owned);
        Self {
            bytes: download.body.clone(),
            sniffed: (content_type.clone(), download.kind).into(),
            content_type,
            url: Some(download.head.url().into()),
            truncated: download.is_truncated(),
            may_be_partial: download.may_be_partial(),
            ..Self::new([])
        }
    }
}

impl fmt::Debug for ConvertRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input().fmt(f)
    }
}
