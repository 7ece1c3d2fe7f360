//! Why a request gets no further than HTTP.

use hyper::StatusCode;
use hyper::header::{HeaderValue, RETRY_AFTER, WWW_AUTHENTICATE};

use super::routes::{LARGEST_BODY, Reply, plain};

#[derive(Clone, Copy)]
pub(super) enum Refusal {
    NoSuchPath,
    WebPage,
    Token,
    TooLarge,
    Incomplete,
    TenantIsBusy,
    ServerIsBusy,
}

impl Refusal {
    pub(super) fn reply(self) -> Reply {
        let too_large = format!("a request may have at most {LARGEST_BODY} bytes");
        let (status, text) = match self {
            Self::NoSuchPath => (StatusCode::NOT_FOUND, "MCP is at /mcp"),
            Self::WebPage => (StatusCode::FORBIDDEN, "the Origin or Host is not this server's"),
            Self::Token => (StatusCode::UNAUTHORIZED, "a valid bearer token is needed"),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, &*too_large),
            Self::Incomplete => (StatusCode::REQUEST_TIMEOUT, "the request did not arrive whole"),
            Self::TenantIsBusy => {
                (StatusCode::TOO_MANY_REQUESTS, "you have too many calls at once")
            }
            Self::ServerIsBusy => {
                (StatusCode::SERVICE_UNAVAILABLE, "there are too many calls at once")
            }
        };
        let mut reply = plain("text/plain", format!("{text}\n"));
        *reply.status_mut() = status;
        reply.headers_mut().extend(match self {
            Self::Token => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            Self::TenantIsBusy | Self::ServerIsBusy => Some((RETRY_AFTER, 1.into())),
            _ => None,
        });
        reply
    }
}
