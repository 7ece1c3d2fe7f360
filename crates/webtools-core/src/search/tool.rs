//! Joins the contract to a source: arguments, limits, the deadline and the host filter.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::{Instrument, debug_span};
use url::Url;

use super::contract::{SearchSchema, description};
use super::source::within_deadline;
use super::{SearchError, SearchInput, SearchItem, SearchOutput, SearchRequest, SearchSource};
use crate::definition::Label;
use crate::policy::{HostFilter, MAX_URL_CHARS};
use crate::{Conversation, ToolDefinition, ToolKind};

/// The `web_search` tool. Clones share connections and the conversation.
///
/// ```no_run
/// use webtools_core::WebSearch;
/// use webtools_core::search::{SearchInput, SearchService};
///
/// # async fn demo(key: String) -> Result<(), Box<dyn std::error::Error>> {
/// let search = WebSearch::builder(SearchService::brave(key).build()?).max_results(3).build()?;
/// println!("{}", search.search(SearchInput::new("tide tables")).await?.render());
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct WebSearch {
    pub(crate) label: Label,
    pub(super) searcher: Arc<Searcher>,
    pub(super) conversation: Conversation,
}

pub(super) struct Searcher {
    pub(super) source: Arc<dyn SearchSource>,
    pub(super) hosts: HostFilter,
    pub(super) max_results: usize,
    pub(super) description_chars: Option<usize>,
    pub(super) timeout: Duration,
}

impl WebSearch {
    /// The tool as it is described to a model.
    pub fn definition(&self) -> ToolDefinition {
        self.definition_beside(None)
    }

    pub(crate) fn definition_beside(&self, fetch_name: Option<&str>) -> ToolDefinition {
        self.label.define::<SearchSchema>(
            ToolKind::Search,
            description(self.searcher.max_results, fetch_name),
        )
    }

    /// The same tool, with its connections, under a conversation's limits.
    #[must_use]
    pub fn in_conversation(&self, conversation: &Conversation) -> Self {
        Self { conversation: conversation.clone(), ..self.clone() }
    }

    /// Answers a model's call. The arguments are a JSON object or its text.
    ///
    /// # Errors
    ///
    /// Any [`SearchError`]. Give the model its [`render`](SearchError::render).
    pub async fn call(&self, arguments: impl Into<Value>) -> Result<SearchOutput, SearchError> {
        self.search(SearchInput::from_arguments(arguments)?).await
    }

    /// Answers a call whose arguments are typed already.
    ///
    /// # Errors
    ///
    /// Any [`SearchError`].
    pub async fn search(&self, input: SearchInput) -> Result<SearchOutput, SearchError> {
        let query = input.checked_query()?;
        self.conversation.admit_search()?;
        let limit = input.limit.unwrap_or(usize::MAX).min(self.searcher.max_results);
        let span = debug_span!("web_search", query, limit);
        let result = self.searcher.search(query, limit).instrument(span.clone()).await;
        match &result {
            Ok(output) => self.conversation.saw_results(output),
            Err(error) => tracing::debug!(parent: &span, code = %error.code(), %error, "failed"),
        }
        result
    }
}

impl Searcher {
    async fn search(&self, query: &str, limit: usize) -> Result<SearchOutput, SearchError> {
        let started = Instant::now();
        let request = SearchRequest {
            query: query.to_owned(),
            limit,
            include_domains: self.hosts.included_domains(),
            exclude_domains: self.hosts.excluded_domains(),
            deadline: started + self.timeout,
        };
        let mut output = within_deadline(request.deadline, self.source.search(request)).await?;
        output.items =
            output.items.into_iter().filter_map(|item| self.admit(item)).take(limit).collect();
        output.metadata.query = query.to_owned();
        output.metadata.latency_ms.get_or_insert(started.elapsed().as_millis() as u64);
        output.description_chars = self.description_chars;
        Ok(output)
    }

    /// Keeps a result only if it is a web page on a permitted host.
    fn admit(&self, item: SearchItem) -> Option<SearchItem> {
        let url = Url::parse(&item.url).ok()?;
        let is_page =
            matches!(url.scheme(), "http" | "https") && url.as_str().len() <= MAX_URL_CHARS;
        let title = if item.title.trim().is_empty() { url.to_string() } else { item.title };
        (is_page && self.hosts.check(&url).is_ok()).then(|| SearchItem {
            url: url.into(),
            title,
            ..item
        })
    }
}

impl fmt::Debug for WebSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebSearch").field("name", &self.label.name).finish_non_exhaustive()
    }
}
