//! A reader's way to the network.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use url::Url;
use webtools_convert::{Converted, Format};

use super::challenge::unchallenged;
use super::reading::{MAY_BE_PARTIAL, check_readable};
use super::{HttpSource, freshness, rest};
use crate::clock::Deadline;
use crate::fetch::contract::{AppRoute, FetchError, FetchErrorCode, PdfPage};
use crate::fetch::converter::{ConvertRequest, on_own_thread};
use crate::fetch::download::{Allowance, Body, Chain, Download, DownloadRequest};
use crate::fetch::source::FetchRequest;
use crate::policy::Hop;

/// For all the JSON of one page. A pull request at every cap needs about half of it.
const JSON_BYTES: usize = 20_000_000;
/// This much parses in about a millisecond.
const QUICK_JSON_BYTES: usize = 200_000;

/// A page to read, and the means to ask its site.
///
/// Those requests pass the policy and the layers. Once an origin says that its limit is reached,
/// they fail unsent until the limit resets. Await them within the reader's method and not on a
/// task of their own, so that a hook can tell whose call they are for.
pub struct ReaderRequest {
    source: HttpSource,
    hop: Hop,
    /// Whether a server had a say in where the reader turns.
    is_led: bool,
    format: Format,
    pdf_page: Option<PdfPage>,
    route: Option<AppRoute>,
    pub(super) deadline: Deadline,
    allowance: Allowance,
    record: Mutex<Record>,
}

/// What a reader's requests add to what is known of the page.
#[derive(Default)]
pub(super) struct Record {
    /// The shortest life of any response.
    pub(super) fresh_for: Option<Duration>,
    pub(super) bytes: usize,
    /// The size of a converted body that was cut at the limit.
    pub(super) cut_at: Option<usize>,
    /// That of the last converted body.
    pub(super) content_type: Option<String>,
    pub(super) depends_on_route: bool,
}

impl ReaderRequest {
    pub(super) fn new(source: &HttpSource, call: &FetchRequest, hop: Hop, is_led: bool) -> Self {
        let due = call.due();
        Self {
            source: source.clone(),
            hop,
            is_led,
            format: call.format,
            pdf_page: PdfPage::in_url(&call.url),
            route: call.route.clone(),
            deadline: due.earlier_by(due.time_left() / 2),
            allowance: Allowance::new(JSON_BYTES),
            record: Mutex::default(),
        }
    }

    /// The page's address.
    pub fn hop(&self) -> &Hop {
        &self.hop
    }

    /// [`Format::Auto`] or [`Format::Text`].
    pub fn format(&self) -> Format {
        self.format
    }

    /// When the reader must have answered.
    pub fn deadline(&self) -> Instant {
        self.deadline.at()
    }

    /// Gets a file, under the host's limits.
    ///
    /// # Errors
    ///
    /// As for [`Downloader::download`](crate::fetch::download::Downloader::download), or the status
    /// is not 2xx, the answer is a bot challenge, or the origin's limit has yet to reset.
    pub async fn download(&self, request: DownloadRequest) -> Result<Download, FetchError> {
        successful(self.send(request, |body| body).await?)
    }

    /// Gets JSON.
    ///
    /// # Errors
    ///
    /// As for [`download`](Self::download), or the reply is not a `T`, or it brings the page's JSON
    /// over 20 MB.
    pub async fn json<T>(&self, request: DownloadRequest) -> Result<T, FetchError>
    where
        T: DeserializeOwned + Send + 'static,
    {
        Self::parse(successful(self.send_for_json(request).await?)?).await
    }

    /// Puts a download through the host's converter, in the caller's format.
    ///
    /// # Errors
    ///
    /// The body is binary or cannot be read.
    pub async fn convert(&self, download: Download) -> Result<Converted, FetchError> {
        self.convert_as(download, self.format).await
    }

    pub(in crate::fetch) async fn convert_as(
        &self,
        download: Download,
        format: Format,
    ) -> Result<Converted, FetchError> {
        let (may_be_partial, truncated) = (download.may_be_partial(), download.is_truncated());
        let Download { head, body, kind, .. } = download;
        let content_type = head.header("content-type").map(str::to_owned);
        let mut body = ConvertRequest::sniffed(body, content_type, kind);
        (body.url, body.truncated, body.format) = (Some(head.url().into()), truncated, format);
        let mut converted = self.convert_body(body).await?;
        converted.notes.extend(may_be_partial.then(|| MAY_BE_PARTIAL.to_owned()));
        Ok(converted)
    }

    pub(in crate::fetch) async fn convert_body(
        &self,
        mut body: ConvertRequest,
    ) -> Result<Converted, FetchError> {
        check_readable(body.kind(), body.bytes(), body.format, self.source.converter())?;
        body.url = body.url.map(|url| PdfPage::add_to(&url, self.pdf_page));
        (body.deadline, body.tenant) = (self.deadline(), self.source.downloader.caller().tenant());
        self.record().content_type.clone_from(&body.content_type);
        self.record().cut_at = body.truncated.then(|| body.bytes().len());
        self.source.converter().convert(body).await
    }

    /// Any status is a result.
    pub(in crate::fetch) async fn send_for_json(
        &self,
        request: DownloadRequest,
    ) -> Result<Download, FetchError> {
        let request = request.or_header("accept", "application/json");
        self.send(request, |body| body.uncut().charged_to(&self.allowance)).await
    }

    pub(in crate::fetch) async fn parse<T>(download: Download) -> Result<T, FetchError>
    where
        T: DeserializeOwned + Send + 'static,
    {
        let is_quick = download.body.len() <= QUICK_JSON_BYTES;
        let parse = move || {
            serde_json::from_slice(&download.body).map_err(|error| {
                let message = format!("the reply is not of the expected shape: {error}");
                download.head.explain(FetchError::new(FetchErrorCode::ConversionFailed, message))
            })
        };
        if is_quick { parse() } else { on_own_thread(move |_| parse()).await? }
    }

    /// The fragment by which the site's scripts would choose what to show. Once it is asked for,
    /// the page is stored for this route alone.
    pub(in crate::fetch) fn route(&self) -> Option<&AppRoute> {
        self.record().depends_on_route = true;
        self.route.as_ref()
    }

    /// For an API that states its limits in its own way.
    pub(in crate::fetch) fn rest(&self, origin: &str, time: Duration) {
        self.source.rests.begin(origin, &self.source.downloader.caller(), time);
    }

    async fn send(
        &self,
        request: DownloadRequest,
        limited: impl FnOnce(Body) -> Body,
    ) -> Result<Download, FetchError> {
        let max_bytes = request.max_bytes;
        let request = if self.is_led { request.led_from(self.hop.url()) } else { request };
        let mut chain = Chain::new(&self.source.downloader, request, self.deadline.clone())?;
        let origin = Url::parse(chain.url()).map(|url| url.origin().ascii_serialization());
        let origin = origin.unwrap_or_default();
        if let Some(wait) = self.source.rests.time_left(&origin, &self.source.downloader.caller()) {
            return Err(FetchError::limited(wait).with_url(chain.url()));
        }
        let (head, body) = chain.finish().await?;
        let mut download = unchallenged(limited(body).read(head, max_bytes, |_, _| Ok(())).await?)?;
        let (is_success, mut record) = (download.head.status() < 300, self.record());
        if is_success {
            let life = freshness::lifetime(&download.head);
            record.fresh_for = record.fresh_for.into_iter().chain(life).min();
            record.bytes += download.body.len();
        }
        if let Some(wait) = rest::asked_by(&download) {
            self.rest(&origin, wait);
            // The last request of a quota may get a 404 on its own merits.
            if matches!(download.head.status(), 403 | 429 | 503) {
                return Err(download.head.explain(FetchError::limited(wait)));
            }
        }
        download.redirects = chain.redirects();
        Ok(download)
    }

    pub(super) fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(in crate::fetch) fn successful(download: Download) -> Result<Download, FetchError> {
    match download.head.status() {
        200..300 => Ok(download),
        status => Err(download.head.explain(FetchError::http(status))),
    }
}

impl fmt::Debug for ReaderRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReaderRequest").field("url", &self.hop.url()).finish_non_exhaustive()
    }
}
