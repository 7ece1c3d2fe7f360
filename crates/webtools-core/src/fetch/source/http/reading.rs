//! Decides what one response is: a redirect, a page or a failure.

use std::sync::Arc;

use tracing::{Instrument, debug_span};
use webtools_convert::{Converted, Format, Kind, Via, image_type};

use super::{challenge, declared, refresh};
use crate::fetch::contract::FetchErrorCode::{ConversionFailed, TooLarge, UnsupportedContentType};
use crate::fetch::contract::{FetchError, PdfPage};
use crate::fetch::converter::{ConvertRequest, Converter};
use crate::fetch::download::{Body, Download, Head};
use crate::fetch::page::Page;
use crate::fetch::source::response::Response;
use crate::fetch::source::{FetchRequest, Fetched};
use crate::waiting::whole_seconds;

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
pub(super) const MAY_BE_PARTIAL: &str = "the server may have sent only part of the page";

pub(super) enum Step {
    Follow(String),
    NotModified,
    Read { body: Box<ConvertRequest>, may_be_partial: bool },
}

pub(super) async fn step(
    head: &Head,
    body: Body,
    request: &FetchRequest,
    converter: &dyn Converter,
) -> Result<Step, FetchError> {
    next_step(head, body, request, converter).await.map_err(|error| explained(head, error))
}

pub(super) async fn page(
    response: &Response,
    request: &FetchRequest,
    converter: &dyn Converter,
) -> Result<Page, FetchError> {
    convert_page(response, request, converter).await.map_err(|it| explained(&response.head, it))
}

/// The source's last word: an error status needs something to read beside it.
pub(super) fn answer(
    page: Page,
    response: Arc<Response>,
    request: &FetchRequest,
) -> Result<Fetched, FetchError> {
    if page.status() >= 300 && page.content().trim().is_empty() {
        return Err(response.head.explain(FetchError::http(page.status())));
    }
    if response.snapshot.is_some() {
        request.relay.mark_scripted();
    }
    request.relay.hand_back(response);
    Ok(page.into())
}

pub(super) fn body_of(download: Download, request: &FetchRequest) -> ConvertRequest {
    let (head, truncated) = (download.head(), download.is_truncated());
    let (url, content_type) =
        (head.url().to_owned(), head.header("content-type").map(str::to_owned));
    let mut body = ConvertRequest::sniffed(download.body, content_type, download.kind);
    (body.url, body.truncated) = (Some(url), truncated);
    (body.format, body.deadline) = (request.format, request.due().at());
    body
}

/// A response's body, as this request wants it converted.
pub(super) fn body_for(response: &Response, request: &FetchRequest) -> ConvertRequest {
    let landing = response.route.landing.as_deref().and_then(PdfPage::in_fragment);
    let mut body = response.body.clone();
    let pdf_page = landing.or(PdfPage::in_url(&request.url)).filter(|_| !body.rendered);
    body.url = Some(PdfPage::add_to(response.url(), pdf_page));
    (body.format, body.deadline) = (request.format, request.due().at());
    body.tenant = request.caller.tenant();
    body
}

fn explained(head: &Head, error: FetchError) -> FetchError {
    let is_unreadable =
        matches!(error.code(), UnsupportedContentType | ConversionFailed | TooLarge);
    head.explain(if is_unreadable && head.status() >= 300 {
        FetchError::http(head.status()).with_cause(error)
    } else {
        error
    })
}

async fn next_step(
    head: &Head,
    body: Body,
    request: &FetchRequest,
    converter: &dyn Converter,
) -> Result<Step, FetchError> {
    let (status, format) = (head.status(), request.format);
    challenge::check_headers(head)?;
    if let Some(location) = head.location() {
        return Ok(Step::Follow(location.to_owned()));
    }
    if status == 304 && request.validators_for(head.url()).is_some() {
        return Ok(Step::NotModified);
    }
    let accept = |kind, start: &[u8]| check_readable(kind, start, format, converter);
    let download = body.read(head.clone(), None, accept).await?;
    challenge::check_body(status, download.kind, &download.body)?;
    let (may_be_partial, body) = (download.may_be_partial(), body_of(download, request));
    let refresh = refresh::target(head, &body);
    Ok(refresh.map_or(Step::Read { body: body.into(), may_be_partial }, Step::Follow))
}

async fn convert_page(
    response: &Response,
    request: &FetchRequest,
    converter: &dyn Converter,
) -> Result<Page, FetchError> {
    let Response { head, body, may_be_partial, route, snapshot } = response;
    check_readable(body.kind(), body.bytes(), request.format, converter)?;
    let mut converted = convert(body_for(response, request), converter).await?;
    if let Some(snapshot) = snapshot {
        converted.via = if converted.via == Via::Raw { Via::Raw } else { Via::Rendered };
        converted.notes.extend(snapshot.notes.iter().cloned());
    }
    declared::fill_in(&mut converted, head);
    converted.notes.extend(may_be_partial.then(|| MAY_BE_PARTIAL.to_owned()));
    converted.notes.extend(note_on_waiting(head));
    let page = Page::new(response.url(), converted)
        .with_status(head.status())
        .with_body_size(body.bytes().len(), body.truncated);
    let kept =
        KEPT_HEADERS.iter().filter(|name| snapshot.is_none() || !SHELL_HEADERS.contains(name));
    let kept = kept.filter_map(|name| Some((name, head.header(name)?)));
    let page = kept.fold(page, |page, (name, value)| page.with_header(name, value));
    let mut page = page.with_format(request.format).with_fresh_for(route.fresh_for);
    (page.is_html, page.is_scripted) = (body.kind() == Kind::Html, snapshot.is_some());
    // A kept response may be asked for by the URL that it ended at.
    if response.is_at(request) && request.relay.kept.is_some() {
        return Ok(page.with_redirects(Vec::new()));
    }
    page.landing.clone_from(&route.landing);
    Ok(page.with_redirects(route.redirects.clone()))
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

async fn convert(body: ConvertRequest, converter: &dyn Converter) -> Result<Converted, FetchError> {
    let has_raw_form =
        body.format != Format::Raw && !matches!(body.kind(), Kind::Document | Kind::Binary);
    let span = debug_span!("convert", size = body.bytes().len());
    converter.convert(body).instrument(span).await.map_err(|error| match error.code() {
        ConversionFailed if has_raw_form && !error.is_retryable() => {
            error.with_advice("Try format \"raw\", or use another source.")
        }
        _ => error,
    })
}

fn note_on_waiting(head: &Head) -> Option<String> {
    let wait = head.retry_after().filter(|wait| head.status() != 200 && !wait.is_zero())?;
    Some(format!("the server asks for no retry within {} s", whole_seconds(wait)))
}
