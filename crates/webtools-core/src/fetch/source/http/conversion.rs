//! Turns a response into a page, through the host's converter.

use tracing::{Instrument, debug_span};
use webtools_convert::{Converted, Format, Kind, Via, image_type};
use webtools_text::pdf_page_in;

use super::{HttpSource, declared};
use crate::address::before_fragment;
use crate::context::CallContext;
use crate::converter::{ConvertRequest, Converter};
use crate::error::FetchError;
use crate::error::FetchErrorCode::{ConversionFailed, TooLarge, UnsupportedContentType};
use crate::fetch::page::Page;
use crate::fetch::response::{Redirects, Response};
use crate::fetch::source::FetchRequest;
use crate::net::ResourceLoader;
use crate::net::download::Head;
use crate::retry_after::whole_seconds;

/// The response headers that a host gets.
const KEPT_HEADERS: &[&str] = &[
    "content-type",
    "content-length",
    "last-modified",
    "etag",
    "retry-after",
    "x-markdown-tokens",
];
/// These describe a shell, and say nothing of what its scripts show.
const SHELL_HEADERS: &[&str] = &["content-length", "last-modified", "etag"];
const MAY_BE_PARTIAL: &str = "the server may have sent only part of the page";

impl HttpSource {
    pub(super) async fn page_from(
        &self,
        response: &Response,
        request: &FetchRequest,
    ) -> Result<Page, FetchError> {
        let Response { download, redirects, snapshot, .. } = response;
        let head = &download.head;
        let mut body = ConvertRequest::from(download);
        (body.url, body.format) = (Some(response.url().to_owned()), request.format);
        // As in a browser, a redirect's fragment comes first.
        body.first_page =
            redirects.fragment.as_deref().and_then(pdf_page_in).or(request.selector.pdf_page);
        body.entry.clone_from(&request.selector.entry);
        if snapshot.is_some() {
            body.set_rendered();
        }
        let converted = self.convert(body, &request.context).await;
        let mut converted = converted.map_err(|error| explained(head, error))?;
        if let Some(snapshot) = snapshot {
            converted.via = if converted.via == Via::Raw { Via::Raw } else { Via::Rendered };
            converted.notes.extend(snapshot.notes.iter().cloned());
        }
        declared::fill_in(&mut converted, head);
        converted.notes.extend(note_on_waiting(head));
        let mut page = Page::new(response.url(), converted)
            .with_status(head.status())
            .with_body_size(download.body.len(), download.is_truncated)
            .with_format(request.format)
            .with_fresh_for(redirects.lifetime.unwrap_or_default());
        page.info.is_html = download.kind == Kind::Html;
        let kept =
            KEPT_HEADERS.iter().filter(|name| snapshot.is_none() || !SHELL_HEADERS.contains(name));
        let kept = kept.filter_map(|name| Some((name, head.header(name)?)));
        let page = kept.fold(page, |page, (name, value)| page.with_header(name, value));
        Ok(reached_by(page, redirects, request))
    }

    /// Runs the host's converter, which may load resources as part of the call.
    pub(super) async fn convert(
        &self,
        mut body: ConvertRequest,
        context: &CallContext,
    ) -> Result<Converted, FetchError> {
        check_readable(body.kind(), body.bytes(), body.format, self.converter())?;
        body.deadline = context.deadline.at().into_std();
        body.resources = Some(ResourceLoader::new(&self.downloader, context.clone()));
        body.style_sheets.clone_from(&self.style_sheets);
        let has_raw_form = body.format != Format::Raw
            && !matches!(body.kind(), Kind::Document | Kind::Archive | Kind::Binary);
        let (may_be_partial, span) =
            (body.may_be_partial, debug_span!("convert", size = body.bytes().len()));
        let converted = self.converter.convert(body).instrument(span).await;
        let mut converted = converted.map_err(|error| match error.code() {
            ConversionFailed if has_raw_form && !error.is_retryable() => {
                error.with_advice("Try format \"raw\", or use another source.")
            }
            _ => error,
        })?;
        self.downloader.secrets(context).redact_conversion(&mut converted);
        converted.incomplete |= may_be_partial;
        converted.notes.extend(may_be_partial.then(|| MAY_BE_PARTIAL.to_owned()));
        Ok(converted)
    }
}

/// Records the redirects that led to a page. A cached response may be asked for by the URL that it
/// ended at, and then none did.
pub(super) fn reached_by(mut page: Page, redirects: &Redirects, request: &FetchRequest) -> Page {
    if request.cached_response.is_some() && before_fragment(page.final_url()) == request.url {
        return page.with_redirects(Vec::new());
    }
    page.info.redirect_fragment.clone_from(&redirects.fragment);
    page.with_redirects(redirects.urls.clone())
}

/// The body of an error page matters less than its status, so a failure to read it names the status.
pub(super) fn explained(head: &Head, error: FetchError) -> FetchError {
    let is_unreadable =
        matches!(error.code(), UnsupportedContentType | ConversionFailed | TooLarge);
    head.explain(if is_unreadable && head.status() >= 300 {
        FetchError::http(head.status()).with_cause(error)
    } else {
        error
    })
}

pub(super) fn check_readable(
    kind: Kind,
    start: &[u8],
    format: Format,
    converter: &dyn Converter,
) -> Result<(), FetchError> {
    let unsupported = |message| FetchError::new(UnsupportedContentType, message);
    match (kind, format) {
        (Kind::Binary, _) if converter.takes_images() && image_type(start).is_some() => Ok(()),
        (Kind::Binary, _) => Err(unsupported("the body is binary, not text or a document")),
        (Kind::Document, Format::Raw) => Err(unsupported("a document has no raw text")
            .with_reason("this is a document, which has no raw text")
            .with_advice("Call again with format \"auto\".")),
        _ => Ok(()),
    }
}

fn note_on_waiting(head: &Head) -> Option<String> {
    let wait = head.retry_after().filter(|wait| head.status() != 200 && !wait.is_zero())?;
    Some(format!("the server asks for no retry within {} s", whole_seconds(wait)))
}
