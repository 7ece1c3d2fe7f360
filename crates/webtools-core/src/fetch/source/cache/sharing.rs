//! The cache's entries in a store.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use super::{Entry, Freshness, Slot};
use crate::digest::Digest;
use crate::fetch::page::{PageKey, StoredPage, Version};
use crate::policy::Gate;
use crate::store::GuardedStore;

pub(in crate::fetch) struct Sharing {
    pub(in crate::fetch) store: GuardedStore,
    /// Of all the tool's settings that shape a page.
    pub(in crate::fetch) settings: Digest,
    pub(in crate::fetch) gate: Arc<Gate>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Page(Box<StoredPage>),
    Latest { version: Version, checked: SystemTime, lasts: Duration },
    Key(PageKey),
}

impl Sharing {
    pub(super) async fn get(&self, slot: &Slot) -> Option<Entry> {
        Some(match self.store.get(self.key(slot)).await? {
            Stored::Page(page) => {
                Entry::Page(Box::new(page.into_page(&self.gate, slot.owner)?.indexed().await))
            }
            Stored::Latest { version, checked, lasts } => {
                let checked = Instant::now().checked_sub(checked.elapsed().unwrap_or_default())?;
                Entry::Latest(version, Freshness { checked, lasts })
            }
            Stored::Key(key) => Entry::Key(key),
        })
    }

    /// Stores all the entries for one page, or none if that page must stay here.
    pub(super) async fn put(&self, entries: Vec<(Slot, Entry)>, life: Duration) {
        let put = |(slot, entry)| Some(self.store.put(self.key(&slot), self.stored(entry)?, life));
        let puts: Option<Vec<_>> = entries.into_iter().map(put).collect();
        join_all(puts.unwrap_or_default()).await;
    }

    fn stored(&self, entry: Entry) -> Option<Stored> {
        Some(match entry {
            Entry::Page(page) => Stored::Page(Box::new(StoredPage::of(&page, &self.gate)?)),
            Entry::Latest(version, Freshness { checked, lasts }) => {
                let checked = SystemTime::now().checked_sub(checked.elapsed())?;
                Stored::Latest { version, checked, lasts }
            }
            Entry::Key(key) => Stored::Key(key),
        })
    }

    fn key(&self, slot: &Slot) -> String {
        format!("page:{}", Digest::of((self.settings, slot)))
    }
}
