//! The versions that a tenant last read, for calls that come with no conversation.
//!
//! Over HTTP, a call to read on may reach any replica, and nothing but its tenant ties it to the
//! call before. Many users may stand behind one tenant, so a mark is followed only as far as that
//! cannot mislead another.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::page::Bookmark;
use crate::digest::Digest;
use crate::policy::{Caller, before_fragment};
use crate::shelf::{Shelf, Terms};
use crate::store::GuardedStore;

/// For this long, a `find` or another format is taken to belong with the call before.
const SAME_VISIT: Duration = Duration::from_mins(1);
/// For this long after a change, a call to read on is warned of it.
const LATELY: Duration = Duration::from_mins(15);
/// A mark outlives its page by this much, so that a change can still be told.
const AFTERLIFE: Duration = Duration::from_hours(1);
/// Formats and routes of one URL.
const MOST_MARKS: usize = 8;
const MEMORY_BYTES: usize = 8_000_000;

pub(super) struct LastRead {
    here: Shelf<Digest, Vec<Mark>>,
    store: Option<GuardedStore>,
    life: Duration,
}

#[derive(Clone, Serialize, Deserialize)]
struct Mark {
    bookmark: Bookmark,
    /// When it was the current version.
    read: SystemTime,
    /// When it, or one before it, took the place of another.
    changed: Option<SystemTime>,
}

/// A tenant's marks at one URL, oldest first.
pub(super) struct Marks(Vec<Mark>);

impl LastRead {
    pub(super) fn new(store: Option<GuardedStore>, cache_time: Duration) -> Self {
        Self { here: Shelf::new(MEMORY_BYTES), store, life: cache_time.saturating_add(AFTERLIFE) }
    }

    /// With neither a scope nor a store, the tool's own conversation does this work.
    pub(super) fn serves(&self, caller: &Caller) -> bool {
        caller.scope.is_some() || self.store.is_some()
    }

    pub(super) async fn at(&self, url: &str, caller: &Caller) -> Marks {
        let key = key(url, caller);
        let mut all = self.here.get(&key, &caller.tenant()).unwrap_or_default();
        if let Some(store) = &self.store {
            all.extend(store.get::<Vec<Mark>>(format!("read:{key}")).await.unwrap_or_default());
        }
        all.sort_by_key(|mark| mark.read);
        let mut marks = Marks(Vec::new());
        all.into_iter().for_each(|mark| marks.add(mark));
        marks
    }

    /// Marks what a call at `url` has newly read. `marks` are those that were there before it.
    pub(super) async fn keep(&self, read: Vec<Bookmark>, url: &str, marks: Marks, caller: &Caller) {
        let Some(last) = read.last() else { return };
        // The model sees where a page redirected to, and may read on with either URL.
        let urls = [Some(&last.key.url), last.final_url.as_ref()];
        for other in
            urls.into_iter().flatten().map(|it| before_fragment(it)).filter(|it| *it != url)
        {
            self.put(&read, other, self.at(other, caller).await, caller).await;
        }
        self.put(&read, url, marks, caller).await;
    }

    async fn put(&self, read: &[Bookmark], url: &str, mut marks: Marks, caller: &Caller) {
        let now = SystemTime::now();
        for bookmark in read {
            let earlier = marks.0.iter().rfind(|mark| mark.bookmark.is_for_same_page(bookmark));
            let changed = earlier.and_then(|it| {
                if it.bookmark.version == bookmark.version { it.changed } else { Some(now) }
            });
            marks.add(Mark { bookmark: bookmark.clone(), read: now, changed });
        }
        let (key, life) = (key(url, caller), self.life);
        let weight = marks
            .0
            .iter()
            .map(|it| 4 * size_of::<Mark>() + it.bookmark.key.url.len() + url.len())
            .sum();
        self.here.put(key, marks.0.clone(), Terms { tenant: &caller.tenant(), weight, life });
        if let Some(store) = &self.store {
            store.put(format!("read:{key}"), marks.0, life).await;
        }
    }
}

impl Marks {
    /// An offset means nothing but in its own version, however old. Rendering costs too much to
    /// repeat.
    pub(super) fn to_follow(&self, is_at_offset: bool) -> Vec<Bookmark> {
        let holds =
            |it: &&Mark| is_at_offset || it.bookmark.key.render || is_within(it.read, SAME_VISIT);
        self.0.iter().filter(holds).map(|mark| mark.bookmark.clone()).collect()
    }

    /// Whether another user of the tenant may still hold offsets from before this version.
    pub(super) fn has_changed_lately(&self, version: &str) -> bool {
        let is_it = |mark: &&Mark| String::from(mark.bookmark.version) == version;
        self.0.iter().filter(is_it).filter_map(|it| it.changed).any(|at| is_within(at, LATELY))
    }

    fn add(&mut self, mark: Mark) {
        self.0.retain(|own| own.bookmark.key != mark.bookmark.key);
        self.0.drain(..(self.0.len() + 1).saturating_sub(MOST_MARKS));
        self.0.push(mark);
    }
}

fn key(url: &str, caller: &Caller) -> Digest {
    Digest::of((caller.scope.as_ref().map(|scope| (scope.name(), scope.id())), url))
}

fn is_within(moment: SystemTime, time: Duration) -> bool {
    moment.elapsed().unwrap_or_default() < time
}
