//! Decides what one response is: a redirect, a page or a failure.

use std::sync::Arc;

use percent_encoding::{CONTROLS, percent_encode};
use reqwest::Response;
use reqwest::header::{HeaderMap, LOCATION};
use tracing::{Instrument, debug_span};
use url::Url;
use webtools_convert::Format;

use super::body::BodyLimits;
use super::challenge;
use crate::converter::{ConvertRequest, Converter, Kind};
use crate::fetch::FetchErrorCode::{ConversionFailed, TooLarge, UnsupportedContentType};
use crate::fetch::{FetchError, FetchRequest, Page};
use crate::policy::without_fragment;

/// The response headers that a host gets.
const KEPT_HEADERS: &[&str] =
    &["content-type", "content-length", "last-modified", "etag", "x-markdown-tokens"];

pub(super) enum Step {
    Follow(String),
    NotModified,
    Page(Page),
}

pub(super) struct ResponseReader {
    pub(super) limits: BodyLimits,
    pub(super) converter: Arc<dyn Converter>,
}

impl ResponseReader {
    pub(super) async fn read(
        &self,
        response: Response,
        request: &FetchRequest,
        url: &Url,
    ) -> Result<Step, FetchError> {
        let status = response.status().as_u16();
        let content_type = header_text(response.headers(), "content-type").unwrap_or_default();
        self.step(response, request, url).await.map_err(|error| {
            let is_unreadable =
                matches!(error.code(), UnsupportedContentType | ConversionFailed | TooLarge);
            let error = if is_unreadable && status >= 300 {
                FetchError::http(status).with_cause(error)
            } else {
                error
            };
            error.with_url(url.as_str()).with_status(status).with_content_type(&content_type)
        })
    }

    async fn step(
        &self,
        response: Response,
        request: &FetchRequest,
        url: &Url,
    ) -> Result<Step, FetchError> {
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        challenge::check_headers(&headers)?;
        match (status, headers.get(LOCATION)) {
            (301..=303 | 307 | 308, Some(location)) => {
                return Ok(Step::Follow(percent_encode(location.as_bytes(), CONTROLS).to_string()));
            }
            (304, _) if request.validators_for(url).is_some() => return Ok(Step::NotModified),
            _ => {}
        }
        let content_type = header_text(&headers, "content-type");
        let reading = self.limits.read(response, content_type.as_deref(), request.format);
        let (bytes, truncated) = reading.instrument(debug_span!("body", status)).await?;
        let size = bytes.len();

        let mut body = ConvertRequest::new(bytes);
        body.url = Some(
            request.pdf_page().map_or_else(|| url.to_string(), |page| format!("{url}#{page}")),
        );
        body.content_type = content_type;
        body.truncated = truncated;
        body.format = request.format;
        body.deadline = request.deadline;
        challenge::check_body(status, &body)?;
        if let Some(target) = refresh_target(status, &body, url) {
            return Ok(Step::Follow(target));
        }

        let has_raw_form = body.format != Format::Raw && body.kind() != Kind::Document;
        let converting = self.converter.convert(body).instrument(debug_span!("convert", size));
        let converted = converting.await.map_err(|error| match error.code() {
            ConversionFailed if has_raw_form && !error.is_retryable() => {
                error.with_advice("Try format \"raw\", or use another source.")
            }
            _ => error,
        })?;
        if status >= 300 && converted.content.trim().is_empty() {
            return Err(FetchError::http(status));
        }
        let page =
            Page::new(url.as_str(), converted).with_status(status).with_body_size(size, truncated);
        let kept =
            KEPT_HEADERS.iter().filter_map(|name| Some((name, header_text(&headers, name)?)));
        let page = kept.fold(page, |page, (name, value)| page.with_header(name, value));
        Ok(Step::Page(page.with_format(request.format)))
    }
}

fn header_text(headers: &HeaderMap, name: &str) -> Option<String> {
    headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

/// `raw` shows the stub itself, and a page that refreshes to its own URL is not going anywhere.
fn refresh_target(status: u16, body: &ConvertRequest, url: &Url) -> Option<String> {
    if status >= 300 || body.format == Format::Raw {
        return None;
    }
    let leaves = |target: &String| {
        url.join(target).is_ok_and(|next| without_fragment(&next) != url.as_str())
    };
    webtools_convert::refresh_target(&body.input()).filter(leaves)
}
