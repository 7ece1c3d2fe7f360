//! Turns to the browser for a page that needs it, and keeps the better of the two results.

use std::sync::Arc;
use std::time::Duration;

use tracing::{Instrument, debug_span};
use url::Url;

use super::renderer::{Record, RenderRequest, Rendered, Renderer, may_render};
use super::{HttpSource, reading};
use crate::fetch::contract::{AppRoute, FetchError, FetchErrorCode};
use crate::fetch::converter::ConvertRequest;
use crate::fetch::deadline::within_deadline;
use crate::fetch::download::Download;
use crate::fetch::page::Page;
use crate::fetch::source::FetchRequest;
use crate::fetch::source::response::{Response, Route, Snapshot};
use crate::policy::{MAX_URL_CHARS, before_fragment, check_form, without_fragment};

/// The most of a call's time that is kept back to convert what the browser gives.
const CONVERSION_TIME: Duration = Duration::from_secs(1);
/// In bytes. A page this much shorter than it was served, after trouble, is an app's error message.
const TELLING_LOSS: usize = 500;

const AS_SERVED: &str = "so this is the page as served";

pub(super) fn is_wanted(plain: &Page, served: &Response, request: &FetchRequest) -> bool {
    (request.render || plain.converted().needs_scripts)
        && served.snapshot.is_none()
        && may_render(&served.head, served.body.kind())
}

pub(super) struct Rendering<'a> {
    pub(super) source: &'a HttpSource,
    pub(super) request: &'a FetchRequest,
    pub(super) served: &'a Arc<Response>,
    /// The `Cookie` header that the page was asked for with.
    pub(super) cookies: String,
}

impl Rendering<'_> {
    /// The page, and the response that other formats of it can be made from.
    pub(super) async fn run(
        self,
        browser: &dyn Renderer,
        plain: Page,
    ) -> Result<(Page, Arc<Response>), FetchError> {
        self.request.relay.mark_scripted();
        let as_served = |page| Ok((page, Arc::clone(self.served)));
        let response = match self.render(browser).await {
            Ok(response) => Arc::new(response),
            Err(error) if error.code() == FetchErrorCode::Blocked => return Err(error),
            Err(error) => return as_served(after_failure(plain, &error)),
        };
        let converted = reading::page(&response, self.request, self.source.converter()).await;
        match (converted, &response.snapshot) {
            (Ok(page), Some(Snapshot { notes, .. })) if has_lost(&page, &plain, notes) => {
                let loss = format!("rendering gave less, {AS_SERVED}");
                as_served(plain.into_second_best(notes.iter().cloned().chain([loss])))
            }
            (Err(error), Some(_)) => as_served(after_failure(plain, &error)),
            (page, _) => Ok((page?, response)),
        }
    }

    async fn render(&self, browser: &dyn Renderer) -> Result<Response, FetchError> {
        let Self { source, request, served, .. } = self;
        // As in a browser, a redirect's fragment comes first.
        let landing = served.route.landing.as_deref().and_then(AppRoute::in_fragment);
        let url = AppRoute::add_to(served.head.url(), landing.as_ref().or(request.route.as_ref()));
        let due = request.due();
        let deadline = due.earlier_by(CONVERSION_TIME.min(due.time_left() / 8));
        let (cookies, downloader) = (self.cookies.clone(), source.downloader.clone());
        let (job, mut departed) =
            RenderRequest::new(url, Arc::clone(served), cookies, deadline.clone(), downloader);
        let work = async {
            tokio::select! {
                rendered = browser.render(&job) => Ok(self.snapshot(rendered?, job.record().clone())),
                Some(departure) = departed.recv() => Ok(self.arrival(departure?, job.record().clone())),
            }
        };
        within_deadline(deadline, None, work).instrument(debug_span!("render")).await
    }

    fn snapshot(&self, Rendered { url, mut html, notes }: Rendered, record: Record) -> Response {
        let mut documents = record.documents.iter().rev();
        let head = documents.find(|it| is_same_origin(it.url(), &url)).unwrap_or(&self.served.head);
        let url = address(&url, head.url());
        let limit = self.source.downloader.text_limit();
        let truncated = html.len() > limit || self.served.body.truncated;
        html.truncate(html.floor_char_boundary(limit));
        let content_type = Some("text/html; charset=utf-8".to_owned());
        let mut body = ConvertRequest::sniffed(html.into(), content_type, self.served.body.kind());
        (body.truncated, body.rendered) = (truncated, true);
        Response {
            route: self.route_to(&url, &record),
            head: head.clone(),
            body,
            may_be_partial: self.served.may_be_partial,
            snapshot: Some(Snapshot { url, notes }),
        }
    }

    /// What a script led to, when that is not a page to render.
    fn arrival(&self, download: Download, record: Record) -> Response {
        let (head, may_be_partial) = (download.head.clone(), download.may_be_partial());
        let route = self.route_to(head.url(), &record);
        let body = reading::body_of(download, self.request);
        Response { head, body, may_be_partial, route, snapshot: None }
    }

    fn route_to(&self, url: &str, record: &Record) -> Route {
        let Response { head, route, .. } = &**self.served;
        let has_moved = before_fragment(url) != head.url();
        let left = has_moved.then(|| head.url().to_owned());
        Route {
            gate: Arc::clone(&route.gate),
            redirects: route.redirects.iter().cloned().chain(left).collect(),
            has_refresh: route.has_refresh || has_moved,
            landing: route.landing.clone(),
            fresh_for: record.fresh_for,
        }
    }
}

/// The model reads this outside the wrapper, so it must be a URL that a redirect could have named.
fn address(claimed: &str, document: &str) -> String {
    let is_usable = |url: &Url| is_same_origin(claimed, document) && check_form(url, None).is_ok();
    let url = Url::parse(claimed).ok().filter(is_usable);
    url.map(|url| AppRoute::add_to(without_fragment(&url), AppRoute::of(&url).as_ref()))
        .filter(|url| url.len() <= MAX_URL_CHARS)
        .unwrap_or_else(|| document.to_owned())
}

fn is_same_origin(one: &str, other: &str) -> bool {
    Url::parse(one).is_ok_and(|one| Url::parse(other).is_ok_and(|it| it.origin() == one.origin()))
}

fn has_lost(rendered: &Page, plain: &Page, troubles: &[String]) -> bool {
    let (now, before) = (rendered.content().trim().len(), plain.content().trim().len());
    let is_far_shorter = before > TELLING_LOSS.max(now) + now;
    // The source of a copy lacks the scripts and styles, so its length says nothing.
    !plain.is_html_source()
        && ((now == 0 && before > 0) || (is_far_shorter && !troubles.is_empty()))
}

fn after_failure(plain: Page, error: &FetchError) -> Page {
    let reason = match (error.reason(), error.code()) {
        (Some(reason), _) => reason,
        (None, FetchErrorCode::Timeout) => "rendering took too long",
        (None, _) => "rendering failed",
    };
    tracing::debug!(%error, "rendering failed");
    let mut page = plain.into_second_best([format!("{reason}, {AS_SERVED}")]);
    page.setting = error.setting();
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_names_its_address_only_within_its_origin() {
        let long = format!("https://a.test/#/{}", "a".repeat(MAX_URL_CHARS));
        let cases = [
            ("https://a.test/b?c#/d e", "https://a.test/b?c#/d%20e"),
            ("https://a.test/b#place", "https://a.test/b"),
            ("https://b.test/", "https://a.test/"),
            ("https://me@a.test/b", "https://a.test/"),
            ("blob:https://a.test/1", "https://a.test/"),
            ("about:blank", "https://a.test/"),
            (&long, "https://a.test/"),
        ];
        for (claimed, expected) in cases {
            assert_eq!(address(claimed, "https://a.test/"), expected);
        }
    }
}
