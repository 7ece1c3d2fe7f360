//! A set of URLs that forgets the oldest.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use url::Url;

use crate::fetch::contract::AppRoute;
use crate::policy::without_fragment;

/// More than the URLs in a million tokens, so that none is forgotten while a model can still see it.
const MOST_BYTES: usize = 4_000_000;
/// What a URL costs beyond its text.
const BYTES_PER_URL: usize = 40;

/// Stored as a list, oldest first.
#[derive(Clone, Default)]
pub(super) struct RecentUrls {
    turns: HashMap<Arc<str>, u64>,
    by_turn: BTreeMap<u64, Arc<str>>,
    bytes: usize,
}

impl RecentUrls {
    pub(super) fn is_empty(&self) -> bool {
        self.turns.is_empty()
    }

    pub(super) fn contains(&self, url: &str) -> bool {
        self.turns.contains_key(url)
    }

    pub(super) fn add(&mut self, urls: &[Url]) {
        for url in urls {
            let plain = without_fragment(url);
            self.push(plain.into());
            if let Some(route) = AppRoute::of(url) {
                self.push(AppRoute::add_to(plain, Some(&route)).into());
            }
        }
        while self.bytes > MOST_BYTES
            && let Some((_, oldest)) = self.by_turn.pop_first()
        {
            self.turns.remove(&oldest);
            self.bytes -= oldest.len() + BYTES_PER_URL;
        }
    }

    fn push(&mut self, url: Arc<str>) {
        let turn = self.by_turn.last_key_value().map_or(0, |(last, _)| last + 1);
        match self.turns.insert(Arc::clone(&url), turn) {
            Some(earlier) => drop(self.by_turn.remove(&earlier)),
            None => self.bytes += url.len() + BYTES_PER_URL,
        }
        self.by_turn.insert(turn, url);
    }
}

impl Serialize for RecentUrls {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.by_turn.values().map(|url| &**url))
    }
}

impl<'de> Deserialize<'de> for RecentUrls {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut recent = Self::default();
        Vec::<String>::deserialize(deserializer)?
            .into_iter()
            .for_each(|url| recent.push(url.into()));
        Ok(recent)
    }
}
