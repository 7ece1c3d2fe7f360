//! A source that turns to a second when the first cannot answer.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;

use super::{SearchRequest, SearchSource, within_deadline};
use crate::search::SearchErrorCode::{PaymentRequired, RateLimited, Timeout, Unavailable};
use crate::search::{SearchError, SearchOutput};

/// Tries the next source when one is down, rate-limited or out of credit.
///
/// A bad query or key is reported at once, since someone has to fix it. Each source but the last
/// gets an equal share of the time that is left, so one that hangs cannot use it all.
///
/// ```
/// use webtools_core::WebSearch;
/// use webtools_core::search::{Fallback, SearchService};
///
/// let own = SearchService::searxng("http://127.0.0.1:8888").build()?;
/// let search = WebSearch::builder(Fallback::new(own).or(SearchService::tavily_keyless().build()?)).build()?;
/// # Ok::<(), webtools_core::BuildError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Fallback {
    earlier: Vec<Arc<dyn SearchSource>>,
    last: Arc<dyn SearchSource>,
}

impl Fallback {
    /// Starts with the source to try first.
    pub fn new(first: impl SearchSource) -> Self {
        Self { earlier: Vec::new(), last: Arc::new(first) }
    }

    /// Adds the source to try next.
    pub fn or(mut self, next: impl SearchSource) -> Self {
        self.earlier.push(std::mem::replace(&mut self.last, Arc::new(next)));
        self
    }
}

#[async_trait]
impl SearchSource for Fallback {
    async fn search(&self, request: SearchRequest) -> Result<SearchOutput, SearchError> {
        let mut worth_retrying = None;
        for (tried, source) in self.earlier.iter().enumerate() {
            let (now, sources_left) = (Instant::now(), self.earlier.len() + 1 - tried);
            let deadline =
                now + request.deadline.saturating_duration_since(now) / sources_left as u32;
            match within_deadline(
                deadline,
                source.search(SearchRequest { deadline, ..request.clone() }),
            )
            .await
            {
                Err(error) if gives_way(&error) => {
                    tracing::warn!(%error, "a search source failed, so the next is tried");
                    worth_retrying = worth_retrying.or(error.is_retryable().then_some(error));
                }
                result => return result,
            }
        }
        // Search as a whole is worth retrying if any source is.
        self.last.search(request).await.map_err(|error| match worth_retrying {
            Some(earlier) if gives_way(&error) && !error.is_retryable() => earlier,
            _ => error,
        })
    }
}

fn gives_way(error: &SearchError) -> bool {
    error.is_retryable()
        || matches!(error.code(), Unavailable | Timeout | RateLimited | PaymentRequired)
}

impl fmt::Debug for Fallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fallback").field("sources", &(self.earlier.len() + 1)).finish()
    }
}
