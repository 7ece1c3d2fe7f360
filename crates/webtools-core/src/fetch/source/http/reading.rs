//! Decides what one response is: a redirect, a page or a failure.

use std::sync::Arc;

use tracing::{Instrument, debug_span};
use webtools_convert::{Converted, Format, Kind};

use super::{challenge, declared, refresh};
use crate::fetch::contract::FetchErrorCode::{ConversionFailed, TooLarge, UnsupportedContentType};
use crate::fetch::contract::{FetchError, PdfPage};
use crate::fetch::converter::{ConvertRequest, Converter};
use crate::fetch::download::{Body, Head};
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
const MAY_BE_PARTIAL: &str = "the server may have sent only part of the page";

pub(super) enum Step {
    Follow(String),
    NotModified,
    Read { body: ConvertRequest, may_be_partial: bool },
}

pub(super) async fn step(
    head: &Head,
    body: Body,
    request: &FetchRequest,
) -> Result<Step, FetchError> {
    next_step(head, body, request).await.map_err(|error| explained(head, error))
}

pub(super) async fn page(
    response: &Arc<Response>,
    request: &FetchRequest,
    converter: &dyn Converter,
) -> Result<Fetched, FetchError> {
    let page = convert_page(response, request, converter).await;
    let page = page.map_err(|error| explained(&response.head, error))?;
    request.relay.hand_back(Arc::clone(response));
    Ok(page.into())
}

/// A response's body, as this request wants it converted.
pub(super) fn body_for(response: &Response, request: &FetchRequest) -> ConvertRequest {
    let landing = response.route.landing.as_deref().and_then(PdfPage::in_fragment);
    let mut body = response.body.clone();
    body.url =
        Some(PdfPage::add_to(response.head.url(), landing.or(PdfPage::in_url(&request.url))));
    (body.format, body.deadline) = (request.format, request.deadline);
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

async fn next_step(head: &Head, body: Body, request: &FetchRequest) -> Result<Step, FetchError> {
    let (status, format) = (head.status(), request.format);
    challenge::check_headers(head)?;
    if let Some(location) = head.location() {
        return Ok(Step::Follow(location.to_owned()));
    }
    if status == 304 && request.validators_for(head.url()).is_some() {
        return Ok(Step::NotModified);
    }
    let download = body.read(head.clone(), None, |kind| check_readable(kind, format)).await?;
    let (truncated, may_be_partial) = (download.is_truncated(), download.may_be_partial());

    let content_type = head.header("content-type").map(str::to_owned);
    let mut body = ConvertRequest::sniffed(download.body, content_type, download.kind);
    body.url = Some(head.url().to_owned());
    (body.truncated, body.format, body.deadline) = (truncated, format, request.deadline);
    challenge::check_body(status, &body)?;
    Ok(refresh::target(head, &body).map_or(Step::Read { body, may_be_partial }, Step::Follow))
}

async fn convert_page(
    response: &Response,
    request: &FetchRequest,
    converter: &dyn Converter,
) -> Result<Page, FetchError> {
    let Response { head, body, may_be_partial, route } = response;
    let status = head.status();
    check_readable(body.kind(), request.format)?;
    let mut converted = convert(body_for(response, request), converter).await?;
    if status >= 300 && converted.content.trim().is_empty() {
        return Err(FetchError::http(status));
    }
    declared::fill_in(&mut converted.metadata, head);
    converted.notes.extend(may_be_partial.then(|| MAY_BE_PARTIAL.to_owned()));
    converted.notes.extend(note_on_waiting(head));
    let page = Page::new(head.url(), converted)
        .with_status(status)
        .with_body_size(body.bytes().len(), body.truncated);
    let kept = KEPT_HEADERS.iter().filter_map(|name| Some((name, head.header(name)?)));
    let page = kept.fold(page, |page, (name, value)| page.with_header(name, value));
    let mut page = page.with_format(request.format).with_fresh_for(route.fresh_for);
    // A kept response may be asked for by the URL that it ended at.
    if !request.url.split('#').take(1).eq([head.url()]) || request.relay.kept.is_none() {
        page = page.with_redirects(route.redirects.clone());
        page.landing.clone_from(&route.landing);
    }
    (page.trail, page.is_html) = (route.trail.clone(), body.kind() == Kind::Html);
    Ok(page)
}

fn check_readable(kind: Kind, format: Format) -> Result<(), FetchError> {
    let unsupported = |message| FetchError::new(UnsupportedContentType, message);
    match (kind, format) {
        (Kind::Binary, _) => Err(unsupported("the body is binary, not text or a document")),
        (Kind::Document, Format::Raw) => Err(unsupported("a document has no raw text")
            .with_reason("this is a document, which has no raw text")
            .with_advice("Call again with format \"auto\".")),
        _ => Ok(()),
    }
}

async fn convert(body: ConvertRequest, converter: &dyn Converter) -> Result<Converted, FetchError> {
    let has_raw_form = body.format != Format::Raw && body.kind() != Kind::Document;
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
