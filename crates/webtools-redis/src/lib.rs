#![doc = include_str!("../README.md")]

mod builder;
mod link;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use builder::RedisStoreBuilder;
use link::Link;
use webtools_core::async_trait;
use webtools_core::store::{Count, Store, StoreError};

/// A [`Store`] in Redis or Valkey. Clones share one connection.
#[derive(Clone)]
pub struct RedisStore {
    link: Arc<Link>,
    prefix: Arc<str>,
}

impl RedisStore {
    fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }
}

#[async_trait]
impl Store for RedisStore {
    async fn get(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let mut commands = redis::pipe();
        commands.get(self.key(key));
        let (value,) = self.link.run(commands).await?;
        Ok(value)
    }

    async fn put(&self, key: &str, value: &[u8], lifetime: Duration) -> Result<(), StoreError> {
        let mut commands = redis::pipe();
        commands.cmd("SET").arg((self.key(key), value, "PX", milliseconds(lifetime)));
        self.link.run(commands).await
    }

    async fn count(&self, key: &str, period: Duration) -> Result<Count, StoreError> {
        let (mut commands, key) = (redis::pipe(), self.key(key));
        commands.atomic().cmd("SET").arg((&key, 0, "NX", "PX", milliseconds(period))).ignore();
        commands.cmd("INCR").arg(&key).pttl(&key);
        let (value, time_left) = self.link.run(commands).await?;
        Ok(Count::new(value, Duration::from_millis(time_left)))
    }
}

/// The server refuses zero, and what would overflow its clock.
fn milliseconds(time: Duration) -> u64 {
    const TEN_YEARS: Duration = Duration::from_hours(24 * 365 * 10);
    time.clamp(Duration::from_millis(1), TEN_YEARS).as_millis() as u64
}

impl fmt::Debug for RedisStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedisStore").field("prefix", &self.prefix).finish_non_exhaustive()
    }
}
