//! Reads a body, no further than its kind allows.

use reqwest::Response;
use webtools_convert::{Format, Kind, SNIFF_BYTES, sniff};

use crate::cause;
use crate::fetch::{DEFAULT_MAX_BYTES, DEFAULT_MAX_DOCUMENT_BYTES, FetchError, FetchErrorCode};
use crate::network::read_up_to;
use crate::setting::{BuildError, Setting, require};

#[derive(Debug)]
pub(super) struct BodyLimits {
    text: usize,
    document: usize,
    reject_oversize: bool,
}

impl BodyLimits {
    pub(super) fn new(max_bytes: Option<usize>, reject_oversize: bool) -> Result<Self, BuildError> {
        require(
            max_bytes != Some(0),
            Setting::MaxBytes,
            "the body limit must be at least one byte",
        )?;
        Ok(Self {
            text: max_bytes.unwrap_or(DEFAULT_MAX_BYTES),
            document: max_bytes.unwrap_or(DEFAULT_MAX_DOCUMENT_BYTES),
            reject_oversize,
        })
    }

    /// The decompressed body, and whether it was cut. What will be refused is not downloaded.
    pub(super) async fn read(
        &self,
        mut response: Response,
        content_type: Option<&str>,
        format: Format,
    ) -> Result<(Vec<u8>, bool), FetchError> {
        let declared = response.content_length().unwrap_or(0);
        let mut body = Vec::new();
        let head = read_up_to(&mut response, &mut body, SNIFF_BYTES.min(self.text));
        let ended = head.await.map_err(cut_short)?;
        let unsupported =
            |message| FetchError::new(FetchErrorCode::UnsupportedContentType, message);
        let (limit, may_cut) = match sniff(&body, content_type) {
            Kind::Binary => return Err(unsupported("the body is binary, not text or a document")),
            Kind::Document if format == Format::Raw => {
                return Err(unsupported("a document has no raw text")
                    .with_reason("this is a document, which has no raw text")
                    .with_advice("Call again with format \"auto\"."));
            }
            Kind::Document => (self.document, false),
            _ => (self.text, !self.reject_oversize),
        };
        let too_large = || {
            let message = format!("the body is over the limit of {limit} bytes");
            FetchError::new(FetchErrorCode::TooLarge, message).with_setting(Setting::MaxBytes)
        };
        if !may_cut && declared > limit as u64 {
            return Err(too_large());
        }
        if !ended {
            read_up_to(&mut response, &mut body, limit).await.map_err(cut_short)?;
        }
        let truncated = body.len() > limit;
        if truncated && !may_cut {
            return Err(too_large());
        }
        body.truncate(limit);
        Ok((body, truncated))
    }
}

fn cut_short(error: reqwest::Error) -> FetchError {
    let message = format!("the body could not be read to its end: {}", cause::root(&error));
    FetchError::new(FetchErrorCode::Unavailable, message)
        .with_reason("the page did not arrive whole")
        .with_cause(error.without_url())
}
