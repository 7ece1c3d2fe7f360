//! Why a page could not be rendered, for the operator and for the model.

use webtools_core::Setting;
use webtools_core::fetch::{FetchError, FetchErrorCode};

#[derive(Debug)]
pub(crate) enum Failure {
    /// With the system's or the browser's own words.
    NotStarted(String),
    /// No turn came in time.
    Busy,
    /// The browser has ended.
    Gone,
    PageCrashed,
    /// The page's scripts could not be stopped to read it.
    PageStuck,
    /// The browser turned a command down.
    Rejected(String),
}

impl From<Failure> for FetchError {
    fn from(failure: Failure) -> Self {
        let (reason, detail) = match &failure {
            Failure::NotStarted(why) => ("the browser could not start", Some(why)),
            Failure::Busy => ("the browser was busy", None),
            Failure::Gone => ("the browser crashed", None),
            Failure::PageCrashed => ("the page crashed the browser or used too much memory", None),
            Failure::PageStuck => ("the page's scripts hung", None),
            Failure::Rejected(why) => ("rendering failed", Some(why)),
        };
        let message = detail.map_or_else(|| reason.to_owned(), |why| format!("{reason}: {why}"));
        let is_hosts = matches!(failure, Failure::NotStarted(_));
        if is_hosts {
            tracing::warn!("{message}");
        }
        Self::new(FetchErrorCode::Unavailable, message)
            .with_reason(reason)
            .with_setting(is_hosts.then_some(Setting::Browser))
    }
}
