//! Converted pages in memory, within a bound in bytes, and behind that in any store.
//!
//! Pages are kept by version, so that a conversation can go on reading the text that its offsets
//! refer to after another has seen a newer one. The responses that they were made from are several
//! times as large and seldom wanted for long, so they have a share of their own and stay in memory.
//!
//! A caller finds the pages of its own scope and those of none. Whether it may read one is for the
//! page's trail to say.

mod sharing;

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde::Serialize;
pub(in crate::fetch) use sharing::Sharing;

use super::response::Response;
use crate::digest::Digest;
use crate::fetch::page::{Page, PageKey, Version};
use crate::policy::{Caller, before_fragment};
use crate::shelf::{Shelf, Terms};

/// What the tables take for an entry, beyond its key and value.
const BYTES_PER_ENTRY: usize = 200;

pub(in crate::fetch) struct Cache {
    pages: Shelf<Slot, Entry>,
    responses: Shelf<Slot, Arc<Response>>,
    life: Duration,
    sharing: Option<Sharing>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Slot {
    owner: Option<Digest>,
    place: Place,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
enum Place {
    Page(PageKey, Version),
    Latest(PageKey),
    /// A citation names a URL and a version, and neither a format nor a route.
    KeyOf(String, Version),
}

/// One for each kind of place. They share a table, and so one bound.
#[derive(Clone)]
enum Entry {
    Page(Box<Page>),
    Latest(Version, Freshness),
    Key(PageKey),
}

#[derive(Clone, Copy)]
pub(super) struct Freshness {
    pub(super) checked: Instant,
    pub(super) lasts: Duration,
}

impl Freshness {
    pub(super) fn holds(self) -> bool {
        self.checked.elapsed() < self.lasts
    }
}

impl Cache {
    /// `None` if the host turned the cache off.
    pub(in crate::fetch) fn new(
        bytes: usize,
        life: Duration,
        sharing: Option<Sharing>,
    ) -> Option<Self> {
        let (pages, responses) = (Shelf::new(bytes - bytes / 4), Shelf::new(bytes / 4));
        (bytes > 0 && !life.is_zero()).then_some(Self { pages, responses, life, sharing })
    }

    /// The newest version of each owner's that memory has.
    pub(super) fn latest(&self, key: &PageKey, caller: &Caller) -> Vec<(Page, Freshness)> {
        let of_owner = |owner| {
            let (version, freshness) = self.here(&Slot::latest(owner, key), caller)?.latest()?;
            Some((self.here(&Slot::page(owner, key, version), caller)?.page()?, freshness))
        };
        caller.owners().filter_map(of_owner).collect()
    }

    /// Brings into memory what other replicas have read since. `true` if there was any.
    pub(super) async fn catch_up(&self, key: &PageKey, caller: &Caller) -> bool {
        let Some(sharing) = &self.sharing else { return false };
        let of_owner = async |owner| {
            let slot = Slot::latest(owner, key);
            let (version, freshness) = sharing.get(&slot).await?.latest()?;
            let is_news = |(own, known): (Version, Freshness)| {
                freshness.checked > known.checked || (own == version && freshness.holds())
            };
            if !self.here(&slot, caller).and_then(Entry::latest).is_none_or(is_news) {
                return None;
            }
            _ = self.page(owner, key, version, caller).await?;
            self.keep_here(slot, Entry::Latest(version, freshness), caller);
            Some(())
        };
        let owners: Vec<_> = caller.owners().map(of_owner).collect();
        join_all(owners).await.contains(&Some(()))
    }

    pub(super) async fn page(
        &self,
        owner: Option<Digest>,
        key: &PageKey,
        version: Version,
        caller: &Caller,
    ) -> Option<Page> {
        let entry = self.anywhere(Slot::page(owner, key, version), caller).await?;
        entry.page().filter(|page| page.hash() == version)
    }

    pub(super) async fn key_of(
        &self,
        owner: Option<Digest>,
        url: &str,
        version: Version,
        caller: &Caller,
    ) -> Option<PageKey> {
        match self.anywhere(Slot::key_of(owner, url, version), caller).await? {
            Entry::Key(key) => Some(key),
            _ => None,
        }
    }

    pub(super) async fn keep(
        &self,
        key: &PageKey,
        page: &Page,
        freshness: Freshness,
        caller: &Caller,
    ) {
        let (owner, version, mut page) = (page.trail.owner, page.hash(), page.clone());
        page.is_cached = true;
        let freshness = Freshness { lasts: freshness.lasts.min(self.life), ..freshness };
        let mut urls = vec![before_fragment(&key.url), before_fragment(page.final_url())];
        urls.dedup();
        let pointer = |url| (Slot::key_of(owner, url, version), Entry::Key(key.clone()));
        let mut entries: Vec<_> = urls.into_iter().map(pointer).collect();
        entries.push((Slot::latest(owner, key), Entry::Latest(version, freshness)));
        // Last, so that no room is made for the others at its cost.
        entries.push((Slot::page(owner, key, version), Entry::Page(Box::new(page))));
        for (slot, entry) in entries.iter().cloned() {
            self.keep_here(slot, entry, caller);
        }
        if let Some(sharing) = &self.sharing {
            sharing.put(entries, self.life).await;
        }
    }

    /// The response that a kept page was made from.
    pub(super) fn response(
        &self,
        key: &PageKey,
        page: &Page,
        caller: &Caller,
    ) -> Option<Arc<Response>> {
        self.responses.get(&Slot::page(page.trail.owner, key, page.hash()), &caller.tenant())
    }

    pub(super) fn keep_response(
        &self,
        key: &PageKey,
        page: &Page,
        response: Arc<Response>,
        caller: &Caller,
    ) {
        let slot = Slot::page(page.trail.owner, key, page.hash());
        let weight = slot.weight() + response.weight();
        self.responses.put(
            slot,
            response,
            Terms { tenant: &caller.tenant(), weight, life: self.life },
        );
    }

    async fn anywhere(&self, slot: Slot, caller: &Caller) -> Option<Entry> {
        if let Some(entry) = self.here(&slot, caller) {
            return Some(entry);
        }
        let entry = self.sharing.as_ref()?.get(&slot).await?;
        self.keep_here(slot, entry.clone(), caller);
        Some(entry)
    }

    fn here(&self, slot: &Slot, caller: &Caller) -> Option<Entry> {
        self.pages.get(slot, &caller.tenant())
    }

    fn keep_here(&self, slot: Slot, entry: Entry, caller: &Caller) {
        let weight = slot.weight()
            + match &entry {
                Entry::Page(page) => size_of::<Page>() + page.weight(),
                Entry::Latest(..) => 0,
                Entry::Key(key) => key.url.len(),
            };
        self.pages.put(slot, entry, Terms { tenant: &caller.tenant(), weight, life: self.life });
    }
}

impl Slot {
    fn page(owner: Option<Digest>, key: &PageKey, version: Version) -> Self {
        Self { owner, place: Place::Page(key.clone(), version) }
    }

    fn latest(owner: Option<Digest>, key: &PageKey) -> Self {
        Self { owner, place: Place::Latest(key.clone()) }
    }

    fn key_of(owner: Option<Digest>, url: &str, version: Version) -> Self {
        Self { owner, place: Place::KeyOf(url.to_owned(), version) }
    }

    fn weight(&self) -> usize {
        let (Place::Page(PageKey { url, .. }, _)
        | Place::Latest(PageKey { url, .. })
        | Place::KeyOf(url, _)) = &self.place;
        size_of::<(Self, Entry)>() + BYTES_PER_ENTRY + url.len()
    }
}

impl Entry {
    fn page(self) -> Option<Page> {
        if let Self::Page(page) = self { Some(*page) } else { None }
    }

    fn latest(self) -> Option<(Version, Freshness)> {
        if let Self::Latest(version, freshness) = self { Some((version, freshness)) } else { None }
    }
}
