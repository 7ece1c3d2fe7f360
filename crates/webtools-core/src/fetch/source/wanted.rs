//! The page that one caller wants, and its leave to read it.

use webtools_convert::Format;

use crate::clock::Deadline;
use crate::fetch::contract::{AppRoute, PdfPage};
use crate::fetch::page::{Page, PageKey};
use crate::policy::{Caller, Pass, Trail};

#[derive(Clone)]
pub(in crate::fetch) struct Wanted {
    pub(in crate::fetch) caller: Caller,
    pub(in crate::fetch) pass: Pass,
    pub(in crate::fetch) format: Format,
    pub(in crate::fetch) pdf_page: Option<PdfPage>,
    /// Only a route that a browser or a reader could follow.
    pub(in crate::fetch) route: Option<AppRoute>,
    /// Only a tool with a browser is asked to render.
    pub(in crate::fetch) render: bool,
    pub(in crate::fetch) deadline: Deadline,
}

impl Wanted {
    pub(in crate::fetch) fn key(&self) -> PageKey {
        let url = AppRoute::add_to(self.url(), self.route.as_ref());
        PageKey { url, format: self.format, render: self.render }
    }

    /// The same wish, less what turned out to have no bearing on this page.
    pub(in crate::fetch) fn as_met_by(&self, page: &Page) -> Self {
        if page.is_scripted { self.clone() } else { self.plain() }
    }

    pub(in crate::fetch) fn url(&self) -> &str {
        self.pass.hop().url()
    }

    pub(super) fn plain(&self) -> Self {
        Self { route: None, render: false, ..self.clone() }
    }

    pub(super) async fn may_follow(&self, trail: &Trail) -> bool {
        trail.is_open_to(&self.caller, &self.pass).await
    }
}
