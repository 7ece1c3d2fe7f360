//! What a source is asked for.

use std::time::Instant;

use webtools_convert::Format;

use super::response::Relay;
use crate::clock::Deadline;
use crate::fetch::contract::{AppRoute, DEFAULT_TIMEOUT, PdfPage};
use crate::fetch::page::Validators;
use crate::policy::{Caller, Pass, before_fragment};

/// What a [`FetchSource`](super::FetchSource) is asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FetchRequest {
    /// An http or https URL, normalised. Its only fragment is a PDF's `#page=N`.
    pub url: String,
    /// The form of the content.
    pub format: Format,
    /// Whether the caller asked for the page's scripts to be run. It is never set for a tool that
    /// has no [`browser`](crate::fetch::WebFetchBuilder::browser).
    pub render: bool,
    /// When the call ends.
    pub deadline: Instant,
    /// From a stored copy of the page. With these, the source may answer
    /// [`Fetched::NotModified`](super::Fetched::NotModified).
    pub validators: Option<Validators>,
    /// The tool's verdict on the URL that it was called with.
    pub(super) pass: Option<Pass>,
    pub(super) caller: Caller,
    /// The deadline as the tool set it.
    pub(super) first_deadline: Deadline,
    pub(super) route: Option<AppRoute>,
    pub(super) relay: Relay,
}

impl FetchRequest {
    /// A request with the default format and timeout.
    pub fn new(url: impl Into<String>) -> Self {
        let (deadline, caller) = (Instant::now() + DEFAULT_TIMEOUT, Caller::default());
        Self {
            url: url.into(),
            format: Format::Auto,
            render: false,
            deadline,
            validators: None,
            pass: None,
            first_deadline: caller.clock.deadline(deadline),
            caller,
            route: None,
            relay: Relay::default(),
        }
    }

    /// The page of a PDF, counted from 1, at which the caller wants to start.
    pub fn pdf_page(&self) -> Option<u32> {
        PdfPage::in_url(&self.url).map(|page| page.0)
    }

    /// The deadline as any wrapper left it, moved on by the waits that do not count.
    pub(super) fn due(&self) -> Deadline {
        self.first_deadline.had_it_been(self.deadline)
    }

    pub(super) fn plain_url(&self) -> &str {
        before_fragment(&self.url)
    }

    pub(super) fn validators_for(&self, url: &str) -> Option<&Validators> {
        self.validators.as_ref().filter(|stored| stored.url == url)
    }
}
