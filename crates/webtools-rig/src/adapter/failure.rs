//! The tools' errors in rig's terms, for hooks and retry policies. The original stays as the source.

use webtools_core::fetch::{FetchError, FetchErrorCode};
use webtools_core::search::{SearchError, SearchErrorCode};

use super::{ToolErrorKind as Kind, ToolExecutionError};

pub(super) fn of_fetch(error: FetchError) -> ToolExecutionError {
    use FetchErrorCode as Code;
    let failed = |kind| ToolExecutionError::new(kind, error.message());
    let failure = match (error.code(), error.status()) {
        (
            Code::DisallowedUrl
            | Code::DisallowedRedirect
            | Code::DisallowedByRobots
            | Code::UnseenUrl
            | Code::BudgetSpent,
            _,
        ) => ToolExecutionError::refused(error.message()),
        (Code::InvalidInput, _) => failed(Kind::InvalidArgs),
        (Code::Timeout, _) => failed(Kind::Timeout),
        (Code::Unavailable, _) => failed(Kind::Network),
        (Code::Blocked, _) | (Code::HttpError, Some(401 | 403)) => failed(Kind::PermissionDenied),
        (Code::HttpError, Some(404 | 410)) => failed(Kind::NotFound),
        (Code::RateLimited, _) | (Code::HttpError, Some(429)) => failed(Kind::RateLimited),
        (Code::HttpError, _) => failed(Kind::Provider),
        _ => failed(Kind::Other),
    };
    with_status(failure, error.status())
        .with_code(error.code().to_string())
        .with_retryable(error.is_retryable())
        .with_source(error)
}

pub(super) fn of_search(error: SearchError) -> ToolExecutionError {
    use SearchErrorCode as Code;
    let failed = |kind| ToolExecutionError::new(kind, error.message());
    let failure = match error.code() {
        Code::BudgetSpent => ToolExecutionError::refused(error.message()),
        Code::InvalidInput => failed(Kind::InvalidArgs),
        Code::Timeout => failed(Kind::Timeout),
        Code::RateLimited => failed(Kind::RateLimited),
        Code::Unauthorized | Code::PaymentRequired => failed(Kind::PermissionDenied),
        _ => failed(Kind::Provider),
    };
    with_status(failure, error.status())
        .with_code(error.code().to_string())
        .with_retryable(error.is_retryable())
        .with_source(error)
}

fn with_status(failure: ToolExecutionError, status: Option<u16>) -> ToolExecutionError {
    match status {
        Some(status) => failure.with_http_status(status),
        None => failure,
    }
}
