//! One connection, which is made anew after any failure.
//!
//! The client's own manager keeps a connection that has gone silent, or that a failover has left
//! on a read-only server.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, FromRedisValue, Pipeline, RedisResult};
use tokio::sync::OnceCell;
use webtools_core::store::StoreError;

/// Longer than any caller waits. After this long, the connection is given up too.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(3));

pub(crate) struct Link {
    client: Client,
    current: Mutex<Arc<OnceCell<RedisResult<MultiplexedConnection>>>>,
}

impl Link {
    pub(crate) fn new(client: Client) -> Self {
        Self { client, current: Mutex::default() }
    }

    /// It runs on a task of its own, so that a caller who gives up neither cuts a slow handshake
    /// short nor hides a dead connection.
    pub(crate) async fn run<T>(self: &Arc<Self>, commands: Pipeline) -> Result<T, StoreError>
    where
        T: FromRedisValue + Send + 'static,
    {
        let link = Arc::clone(self);
        let task = tokio::spawn(async move {
            match link.attempt(&commands).await {
                // The server closes idle connections, and may have restarted since the last call.
                Err(error) if error.is_connection_dropped() => link.attempt(&commands).await,
                answer => answer,
            }
        });
        Ok(task.await??)
    }

    async fn attempt<T: FromRedisValue>(&self, commands: &Pipeline) -> RedisResult<T> {
        let config = AsyncConnectionConfig::new();
        let config = config.set_connection_timeout(PATIENCE).set_response_timeout(PATIENCE);
        let connect = || self.client.get_multiplexed_async_connection_with_config(&config);
        let used = Arc::clone(&self.current());
        let answer = match used.get_or_init(connect).await.clone() {
            Ok(mut connection) => commands.query_async(&mut connection).await,
            Err(error) => Err(error),
        };
        let mut current = self.current();
        if answer.is_err() && Arc::ptr_eq(&current, &used) {
            *current = Arc::default();
        }
        answer
    }

    fn current(&self) -> MutexGuard<'_, Arc<OnceCell<RedisResult<MultiplexedConnection>>>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
