//! Asks the source for one page, and keeps what it gives.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cache::{Cache, Freshness};
use super::response::{Relay, Response};
use super::{FetchRequest, FetchSource, Fetched, Wanted};
use crate::fetch::contract::{FetchError, PdfPage};
use crate::fetch::download::forbids_storing;
use crate::fetch::page::Page;
use crate::policy::{Caller, Trail};

pub(super) type Outcome = Result<Page, FetchError>;

/// What a source may start from.
#[derive(Clone)]
pub(super) enum Start {
    /// An earlier version, if there is one, to ask whether it still holds.
    Stale(Option<Box<Page>>),
    /// The response behind the page in another format, how long that holds, and the way to it.
    Kept(Arc<Response>, Freshness, Trail),
}

pub(super) struct Loading<'a> {
    pub(super) source: &'a dyn FetchSource,
    pub(super) cache: Option<&'a Cache>,
    pub(super) wanted: &'a Wanted,
}

impl Loading<'_> {
    /// The outcome, and the way to it.
    pub(super) async fn run(self, start: Start) -> (Outcome, Trail) {
        let wanted = self.wanted;
        let mut trail = match &start {
            Start::Kept(.., trail) => trail.clone(),
            Start::Stale(_) => Trail::default(),
        };
        // It holds the verdict on the call's own URL.
        trail.extend(&wanted.caller.trail());
        let caller = wanted.caller.with_trail(trail);
        let outcome = self.load(&caller, start).await;
        let trail = outcome.as_ref().map_or_else(|_| caller.trail().clone(), |it| it.trail.clone());
        (outcome, trail)
    }

    async fn load(self, caller: &Caller, start: Start) -> Outcome {
        let Self { source, cache, wanted } = self;
        let (stale, kept, age) = match start {
            Start::Stale(page) => {
                (page, None, Freshness { checked: Instant::now(), lasts: Duration::MAX })
            }
            Start::Kept(response, freshness, _) => (None, Some(response), freshness),
        };
        let relay = Relay::offering(kept);
        let deadline = caller.clock.deadline(wanted.deadline.at());
        let request = FetchRequest {
            url: PdfPage::add_to(wanted.url(), wanted.pdf_page),
            format: wanted.format,
            render: wanted.render,
            deadline: deadline.at(),
            validators: stale.as_ref().and_then(|page| page.validators()),
            pass: Some(wanted.pass.clone()),
            caller: caller.clone(),
            first_deadline: deadline,
            route: wanted.route.clone(),
            relay: relay.clone(),
        };
        let (fetched, used) = (source.fetch(request).await?, relay.take_used());
        let (mut page, renewed_for) = match (fetched, stale) {
            (Fetched::Page(page), _) => {
                let mut page = page.with_format(wanted.format).indexed().await;
                page.trail.extend(&caller.trail());
                page.trail.stays_here |= page.header("cache-control").is_some_and(forbids_storing);
                page.is_cached =
                    used.as_ref().zip(relay.kept.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
                (page, None)
            }
            (Fetched::NotModified { fresh_for }, Some(mut page)) => {
                page.trail.restrict_as(&caller.trail());
                (*page, fresh_for)
            }
            (Fetched::NotModified { .. }, None) => return Err(FetchError::http(304)),
        };
        page.is_scripted |= relay.is_scripted();
        if let Some(cache) = cache {
            let key = wanted.as_met_by(&page).key();
            if let Some(response) = used.filter(|_| page.is_settled()) {
                cache.keep_response(&key, &page, response, caller);
            }
            let lasts = renewed_for.unwrap_or(page.fresh_for()).min(age.lasts);
            cache.keep(&key, &page, Freshness { lasts, ..age }, caller).await;
        }
        Ok(page)
    }
}
