//! The flags of the store that replicas share.

use std::path::PathBuf;

use webtools_redis::{RedisStore, RedisStoreBuilder};

use super::Maybe;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct StoreFlags {
    /// Share pages, last-read versions and budgets through redis://… or rediss://…, with any
    /// password in WEBTOOLS_STORE_PASSWORD
    #[arg(long, value_name = "URL")]
    store: Option<String>,
    /// Trust the certificates in this PEM file for the store, in place of the system's
    #[arg(long, value_name = "FILE", requires = "store")]
    store_ca_file: Option<PathBuf>,
}

impl StoreFlags {
    pub(crate) fn is_set(&self) -> bool {
        self.store.is_some()
    }

    pub(crate) fn open(&self) -> Result<Option<RedisStore>, Failure> {
        let Some(url) = &self.store else { return Ok(None) };
        let read = |path: &PathBuf| {
            let unreadable = |error| format!("--store-ca-file {}: {error}", path.display());
            std::fs::read(path).map_err(unreadable).map_err(Failure::Usage)
        };
        let password = std::env::var("WEBTOOLS_STORE_PASSWORD").ok().filter(|it| !it.is_empty());
        // A secret that was read from a file may still have its line break.
        let password = password.as_deref().map(|it| it.trim_end_matches(['\r', '\n']));
        let store = RedisStore::builder(url).maybe(password, RedisStoreBuilder::password).maybe(
            self.store_ca_file.as_ref().map(read).transpose()?,
            RedisStoreBuilder::root_certificates,
        );
        Ok(Some(store.build()?))
    }
}
