//! The sites, what the tenants ask of them, and which answers are right.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use testkit::{Reply, Request, Site};
use webtools_core::ToolResult::{self, FetchFailed, Fetched, Searched};
use webtools_core::fetch::{FetchErrorCode, FetchOutput};

use super::replicas::{Fleet, GUEST, TENANTS};
use crate::bodies::{html, is_marked};

const POPULAR_PAGES: usize = 199;
const WIKI_PAGES: usize = 47;
/// Two windows' worth.
const SECTIONS: usize = 30;

pub(super) struct Web {
    pub(super) public: Site,
    /// Gives each credential its own text at the same URL.
    pub(super) wiki: Site,
    /// Names the tenant whose source was asked.
    pub(super) search: Site,
}

impl Web {
    pub(super) fn new() -> Self {
        let edition = AtomicUsize::new(0);
        let lasting = |reply: Reply| reply.header("cache-control", "max-age=3600");
        let public =
            Site::new(move |Request { target, host, .. }| match target[1..].split_once('/') {
                Some(("page", id)) => lasting(Reply::html(html(id.parse().unwrap_or(0), SECTIONS))),
                Some(("link", id)) => {
                    let closed = host.replace("127.0.0.1", "closed.test");
                    lasting(Reply::redirect(&format!("http://{closed}/page/{id}")))
                }
                _ => Reply::html(html(edition.fetch_add(1, SeqCst), SECTIONS)),
            });
        let wiki = Site::new(move |request| {
            let reader = request.header("authorization").unwrap_or(GUEST);
            lasting(Reply::text(format!("{} for {reader}", request.target)))
        });
        let search = Site::new(|request| {
            let tenant = request.target.split('/').nth(1);
            Reply::json(json!({"results": [{"url": "https://site.test/", "title": tenant}]}))
        });
        Self { public, wiki, search }
    }

    pub(super) fn downloads(&self) -> usize {
        let is_page = |request: &&Request| !request.target.starts_with("/link/");
        [&self.public, &self.wiki]
            .iter()
            .map(|site| site.requests().iter().filter(is_page).count())
            .sum()
    }
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) calls: AtomicUsize,
    pub(super) lost: AtomicUsize,
    /// The calls that gave a page.
    pub(super) fetches: AtomicUsize,
    /// Those that read on, and said that offsets may have moved.
    pub(super) doubted: AtomicUsize,
}

pub(super) struct Visitor {
    pub(super) web: Web,
    pub(super) fleet: Fleet,
    pub(super) tally: Tally,
}

impl Visitor {
    pub(super) fn new(web: Web, fleet: Fleet) -> Self {
        Self { web, fleet, tally: Tally::default() }
    }

    pub(super) async fn visit(self: Arc<Self>, nth: usize) -> Result<()> {
        let tenant = tenant(nth);
        match nth % 20 {
            0..10 => self.popular_page(nth).await,
            10..13 => self.page(nth, POPULAR_PAGES + nth).await,
            13..16 => {
                let path = format!("/{}", nth % WIKI_PAGES);
                let is_own = |page: &FetchOutput| page.content == format!("{path} for {tenant}");
                self.fetch(nth, json!({"url": self.web.wiki.url(&path)}), is_own).await.map(drop)
            }
            16..18 => self.changing_page(nth).await,
            18 => {
                let id = nth % WIKI_PAGES;
                let arguments = json!({"url": self.web.public.url(&format!("/link/{id}"))});
                let is_right = |result: &ToolResult| match result {
                    FetchFailed(it) => {
                        tenant == GUEST && it.code() == FetchErrorCode::DisallowedRedirect
                    }
                    Fetched(page) => tenant != GUEST && is_marked(&page.content, id),
                    _ => false,
                };
                self.call(nth, "web_fetch", arguments, is_right).await.map(drop)
            }
            _ => {
                let is_own = |it: &ToolResult| matches!(it, Searched(it) if it.items.iter().map(|it| &it.title).eq([tenant]));
                self.call(nth, "web_search", json!({"query": "tides"}), is_own).await.map(drop)
            }
        }
    }

    pub(super) async fn popular_page(&self, nth: usize) -> Result<()> {
        self.page(nth, nth % POPULAR_PAGES).await
    }

    pub(super) async fn shares_a_new_page(&self) -> Result<bool> {
        let arguments = json!({"url": self.web.public.url("/page/new")});
        self.fleet.call(0, GUEST, "web_fetch", arguments.clone()).await?;
        let second = self.fleet.call(1, GUEST, "web_fetch", arguments).await?;
        Ok(matches!(second, Some(Fetched(page)) if page.cached))
    }

    async fn page(&self, nth: usize, id: usize) -> Result<()> {
        let arguments = json!({"url": self.web.public.url(&format!("/page/{id}"))});
        self.fetch(nth, arguments, |page| is_marked(&page.content, id)).await.map(drop)
    }

    /// Its second window must be of the same edition as its first, or say that it may not be.
    async fn changing_page(&self, nth: usize) -> Result<()> {
        let url = self.web.public.url(&format!("/changing/{nth}"));
        let has_more = |page: &FetchOutput| page.next_offset.is_some();
        let Some(first) = self.fetch(nth, json!({"url": url}), has_more).await? else {
            return Ok(());
        };
        let edition = |page: &FetchOutput| {
            Some(page.content.split_once("Mark")?.1.split_once('x')?.0.to_owned())
        };
        let is_right = |page: &FetchOutput| {
            let is_doubted = page.notes.iter().any(|note| note.contains("offsets may have moved"));
            self.tally.doubted.fetch_add(is_doubted.into(), SeqCst);
            is_doubted || (edition(page).is_some() && edition(page) == edition(&first))
        };
        self.fetch(nth, json!({"url": url, "offset": first.next_offset}), is_right).await.map(drop)
    }

    async fn fetch(
        &self,
        nth: usize,
        arguments: Value,
        is_right: impl Fn(&FetchOutput) -> bool,
    ) -> Result<Option<FetchOutput>> {
        let is_right = |result: &ToolResult| matches!(result, Fetched(page) if is_right(page));
        let result = self.call(nth, "web_fetch", arguments, is_right).await?;
        Ok(if let Some(Fetched(page)) = result { Some(page) } else { None })
    }

    async fn call(
        &self,
        nth: usize,
        tool: &str,
        arguments: Value,
        is_right: impl Fn(&ToolResult) -> bool,
    ) -> Result<Option<ToolResult>> {
        self.tally.calls.fetch_add(1, SeqCst);
        // A call to read on goes to the next replica.
        let turn = nth + usize::from(arguments.get("offset").is_some());
        let Some(result) = self.fleet.call(turn, tenant(nth), tool, arguments.clone()).await?
        else {
            self.tally.lost.fetch_add(1, SeqCst);
            return Ok(None);
        };
        ensure!(
            is_right(&result),
            "{} asked {arguments} and got: {}",
            tenant(nth),
            result.render()
        );
        self.tally.fetches.fetch_add(matches!(result, Fetched(_)).into(), SeqCst);
        Ok(Some(result))
    }
}

/// Seven shares no factor with the kinds of visit or the replicas, so each tenant meets them all.
fn tenant(visit: usize) -> &'static str {
    TENANTS[visit / 7 % TENANTS.len()]
}
