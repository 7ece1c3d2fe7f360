//! The versions that a tenant last read, for calls that come with no conversation.
//!
//! Over HTTP, a call to read on may reach any replica, and nothing but its tenant ties it to the
//! call before. Many users may stand behind one tenant, so a mark is followed only as far as that
//! cannot mislead another.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::contract::FetchOutput;
use super::page::Bookmark;
use crate::digest::Digest;
use crate::policy::{Caller, before_fragment};
use crate::shelf::{Shelf, Terms};
use crate::store::GuardedStore;

const UNKNOWN: &str = "which version was read before is not known, so offsets may have moved";
const CHANGED_LATELY: &str = "the text changed a short while ago, so older offsets may have moved";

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
pub(super) struct Marks {
    all: Vec<Mark>,
    /// Whether another replica can have no newer one.
    pub(super) is_confirmed: bool,
}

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
        let shared: Option<Vec<Mark>> = match &self.store {
            Some(store) => store.get(format!("read:{key}")).await,
            None => Some(Vec::new()),
        };
        let mut marks = Marks { all: Vec::new(), is_confirmed: shared.is_some() };
        all.extend(shared.unwrap_or_default());
        all.sort_by_key(|mark| mark.read);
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
            let earlier = marks.all.iter().rfind(|mark| mark.bookmark.is_for_same_page(bookmark));
            let changed = earlier.and_then(|it| {
                if it.bookmark.version == bookmark.version { it.changed } else { Some(now) }
            });
            marks.add(Mark { bookmark: bookmark.clone(), read: now, changed });
        }
        let (key, life) = (key(url, caller), self.life);
        let weight = marks
            .all
            .iter()
            .map(|it| 4 * size_of::<Mark>() + it.bookmark.key.url.len() + url.len())
            .sum();
        self.here.put(key, marks.all.clone(), Terms { tenant: &caller.tenant(), weight, life });
        if let Some(store) = &self.store {
            store.put(format!("read:{key}"), marks.all, life).await;
        }
    }
}

impl Marks {
    /// An offset means nothing but in its own version, however old. Rendering costs too much to
    /// repeat.
    pub(super) fn to_follow(&self, is_at_offset: bool) -> Vec<Bookmark> {
        let holds =
            |it: &&Mark| is_at_offset || it.bookmark.key.render || is_within(it.read, SAME_VISIT);
        self.all.iter().filter(holds).map(|mark| mark.bookmark.clone()).collect()
    }

    /// Why an offset may not count in the text that it was taken in.
    pub(super) fn doubt(&self, output: &FetchOutput) -> Option<&'static str> {
        let mut own = self.all.iter().filter(|mark| mark.bookmark.key.format == output.format);
        if !self.is_confirmed || own.clone().next().is_none() {
            return Some(UNKNOWN);
        }
        let mark = own.rfind(|mark| String::from(mark.bookmark.version) == output.version)?;
        // Another user of the tenant may have opened the page since.
        is_within(mark.changed?, LATELY).then_some(CHANGED_LATELY)
    }

    fn add(&mut self, mark: Mark) {
        self.all.retain(|own| own.bookmark.key != mark.bookmark.key);
        self.all.drain(..(self.all.len() + 1).saturating_sub(MOST_MARKS));
        self.all.push(mark);
    }
}

fn key(url: &str, caller: &Caller) -> Digest {
    Digest::of((caller.scope.as_ref().map(|scope| (scope.name(), scope.id())), url))
}

fn is_within(moment: SystemTime, time: Duration) -> bool {
    moment.elapsed().unwrap_or_default() < time
}
