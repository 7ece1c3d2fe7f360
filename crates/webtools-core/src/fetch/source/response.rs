//! A whole response, kept so that one download serves every format.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use webtools_convert::{Format, Kind, media_type_for};

use super::FetchRequest;
use crate::fetch::converter::ConvertRequest;
use crate::fetch::download::Head;
use crate::policy::{Gate, before_fragment};

pub(super) struct Response {
    pub(super) head: Head,
    /// With the format that it was first asked in.
    pub(super) body: ConvertRequest,
    pub(super) may_be_partial: bool,
    pub(super) route: Route,
    /// Set if the body is a browser's copy of the page.
    pub(super) snapshot: Option<Snapshot>,
}

pub(super) struct Snapshot {
    /// With its `#/route`.
    pub(super) url: String,
    pub(super) notes: Vec<String>,
}

/// How a request came to its response.
pub(super) struct Route {
    /// The policy of the source that made it.
    pub(super) gate: Arc<Gate>,
    pub(super) redirects: Vec<String>,
    pub(super) has_refresh: bool,
    pub(super) landing: Option<String>,
    /// No longer than any of its redirects.
    pub(super) fresh_for: Duration,
}

impl Response {
    pub(super) fn url(&self) -> &str {
        self.snapshot.as_ref().map_or(self.head.url(), |snapshot| &snapshot.url)
    }

    /// Whether the request is for the URL that this ended at.
    pub(super) fn is_at(&self, request: &FetchRequest) -> bool {
        before_fragment(self.url()) == request.plain_url()
    }

    /// Whether a new request would have been given the same.
    pub(super) fn can_answer(&self, gate: &Arc<Gate>, request: &FetchRequest) -> bool {
        let (Self { head, body, route, .. }, format) = (self, request.format);
        let is_same_url = self.is_at(request)
            || route.redirects.first().is_some_and(|it| it == request.plain_url());
        if self.snapshot.is_some() || request.render {
            let is_same_kind = self.snapshot.is_some() && (request.render || format != Format::Raw);
            return Arc::ptr_eq(gate, &route.gate) && is_same_url && is_same_kind;
        }
        // Only `auto` asks for Markdown first, and only `raw` stops at a refresh.
        let is_negotiated = if body.format == Format::Auto {
            let path = head.url().split('?').next().unwrap_or_default();
            body.kind() == Kind::Markdown && media_type_for(path) != Some("text/markdown")
        } else {
            let mut varied = head.all("vary").flat_map(|names| names.split(','));
            format == Format::Auto && varied.any(|name| name.trim().eq_ignore_ascii_case("accept"))
        };
        Arc::ptr_eq(gate, &route.gate)
            && is_same_url
            && !is_negotiated
            && !(route.has_refresh && format == Format::Raw)
    }

    pub(super) fn weight(&self) -> usize {
        let headers = self.head.headers().map(|(name, value)| name.len() + value.len());
        let urls = self.route.redirects.iter().map(String::len);
        size_of::<Self>() + self.body.bytes().len() + headers.chain(urls).sum::<usize>()
    }
}

/// Carries responses between a tool's memory and the built-in source, through any wrapper.
#[derive(Clone, Default)]
pub(super) struct Relay {
    pub(super) kept: Option<Arc<Response>>,
    used: Arc<Mutex<Option<Arc<Response>>>>,
    is_scripted: Arc<AtomicBool>,
}

impl Relay {
    pub(super) fn offering(kept: Option<Arc<Response>>) -> Self {
        Self { kept, ..Self::default() }
    }

    /// Says that a browser had a part in the page, whatever a wrapper then makes of it.
    pub(super) fn mark_scripted(&self) {
        self.is_scripted.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_scripted(&self) -> bool {
        self.is_scripted.load(Ordering::Relaxed)
    }

    pub(super) fn hand_back(&self, response: Arc<Response>) {
        *self.used.lock().unwrap_or_else(PoisonError::into_inner) = Some(response);
    }

    pub(super) fn take_used(&self) -> Option<Arc<Response>> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl fmt::Debug for Relay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Relay").finish_non_exhaustive()
    }
}
