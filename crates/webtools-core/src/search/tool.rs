//! Joins the contract to a source: arguments, limits, the deadline and the host filter.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::{Instrument, debug, debug_span};
use url::Url;

use super::contract::{description, search_schema};
use super::read_results::ResultReader;
use super::source::within_deadline;
use super::{
    SearchError, SearchErrorCode, SearchInput, SearchItem, SearchOutput, SearchRequest,
    SearchSource,
};
use crate::address::{HostFilter, MAX_URL_CHARS};
use crate::conversation::{Conversation, REPEATED};
use crate::definition::Label;
use crate::definition::{ToolDefinition, ToolKind};
use crate::setting::Setting;
use crate::tenant::Budgets;
use crate::tenant::{Scope, hosts_for};

const ANY_AGE: &str = "this source cannot filter by recency, so results may be older";
const WHOLE_SITE: &str = "site takes only a domain, so all of it was searched";
const NARROWED: &str = "leaving out site or recency may help";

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
    pub(crate) scope: Option<Scope>,
}

pub(super) struct Searcher {
    pub(super) source: Option<Arc<dyn SearchSource>>,
    pub(super) hosts: HostFilter,
    pub(super) max_results: usize,
    pub(super) description_chars: Option<usize>,
    pub(super) timeout: Duration,
    pub(super) country: Option<String>,
    pub(super) language: Option<String>,
    pub(super) reader: Option<ResultReader>,
    pub(super) budgets: Arc<Budgets>,
}

impl WebSearch {
    /// The tool as it is described to a model.
    pub fn definition(&self) -> ToolDefinition {
        self.definition_beside(None)
    }

    pub(crate) fn definition_beside(&self, fetch_name: Option<&str>) -> ToolDefinition {
        let Searcher { max_results, reader, hosts, .. } = &*self.searcher;
        let hosts = hosts_for(hosts, self.scope.as_ref()).short_list();
        let text = description(*max_results, reader.is_some(), hosts, fetch_name);
        self.label.define(ToolKind::Search, text, search_schema())
    }

    /// The scope's source, or else the tool's.
    pub(crate) fn source(&self) -> Option<&dyn SearchSource> {
        self.scope.as_ref().and_then(Scope::search_source).or(self.searcher.source.as_deref())
    }

    /// The same tool, with its connections, under a conversation's limits.
    #[must_use]
    pub fn in_conversation(&self, conversation: &Conversation) -> Self {
        Self { conversation: conversation.clone(), ..self.clone() }
    }

    /// The same tool, with its connections, for one tenant in place of any other.
    #[must_use]
    pub fn in_scope(&self, scope: &Scope) -> Self {
        Self { scope: Some(scope.clone()), ..self.clone() }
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
        let (query, site) = (input.checked_query()?, input.checked_site()?);
        let (searcher, scope) = (&*self.searcher, self.scope.as_ref());
        let source = self.source().ok_or_else(|| {
            let error =
                SearchError::new(SearchErrorCode::Unavailable, "the caller has no search source");
            error.with_retryable(false).with_setting(Setting::Service)
        })?;
        let all = hosts_for(&searcher.hosts, scope);
        let narrowed = site.as_ref().map(|site| within(&all, &site.domain)).transpose()?;
        let hosts = narrowed.as_ref().unwrap_or(&all);
        if self.conversation.is_out_of_chars() {
            return Err(SearchError::out_of_chars());
        } else if !self.conversation.admit_search() {
            return Err(SearchError::conversation_spent());
        }
        searcher.budgets.spend(scope).await.map_err(SearchError::over_budget)?;
        let deadline = Instant::now() + searcher.timeout;
        let request = SearchRequest {
            query: query.to_owned(),
            limit: input.limit.unwrap_or(usize::MAX).min(searcher.max_results),
            include_domains: hosts.included_domains(),
            exclude_domains: hosts.excluded_domains(),
            deadline,
            recency: input.recency,
            site: site.as_ref().map(|site| site.domain.clone()),
            country: searcher.country.clone(),
            language: searcher.language.clone(),
        };
        let span = debug_span!("web_search", query, limit = request.limit);
        let log =
            |error: &SearchError| debug!(parent: &span, code = %error.code(), %error, "failed");
        let mut output = searcher
            .search(source, request, hosts)
            .instrument(span.clone())
            .await
            .inspect_err(log)?;
        let notes = [
            (input.recency.is_some() && output.metadata.recency.is_none(), ANY_AGE),
            (site.as_ref().is_some_and(|site| site.had_path), WHOLE_SITE),
            (
                output.items.is_empty() && (site.is_some() || output.metadata.recency.is_some()),
                NARROWED,
            ),
        ];
        output.notes.extend(notes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        self.conversation.record_seen(|| output.urls_shown());
        if let Some(reader) = &searcher.reader {
            reader
                .add_passages(&mut output, &self.conversation, scope, deadline)
                .instrument(span)
                .await;
            self.conversation.record_seen(|| output.urls_shown());
        }
        self.fit_conversation(output)
    }

    /// Notes a repeat, and leaves out the last results until the conversation has room for the rest.
    fn fit_conversation(&self, mut output: SearchOutput) -> Result<SearchOutput, SearchError> {
        let call = self.conversation.call_digest(|| output.render());
        if self.conversation.has_made(call.as_ref()) {
            output.notes.push(REPEATED.into());
        }
        while !self.conversation.give(call.clone(), || output.render()) {
            match output.items.as_mut_slice() {
                [.., last] if !last.passages.is_empty() => _ = last.passages.pop(),
                [_, _, ..] => _ = output.items.pop(),
                _ => return Err(SearchError::out_of_chars()),
            }
        }
        Ok(output)
    }
}

fn within(hosts: &HostFilter, site: &str) -> Result<HostFilter, SearchError> {
    hosts.within(site).ok_or_else(|| {
        let hosts = hosts.short_list().map(|hosts| format!(", which is only {hosts}"));
        let problem =
            format!("`site` is outside what this tool may search{}", hosts.unwrap_or_default());
        SearchError::invalid_input(problem)
    })
}

impl Searcher {
    async fn search(
        &self,
        source: &dyn SearchSource,
        request: SearchRequest,
        hosts: &HostFilter,
    ) -> Result<SearchOutput, SearchError> {
        let (started, query, limit) = (Instant::now(), request.query.clone(), request.limit);
        let mut output = within_deadline(request.deadline, source.search(request)).await?;
        output.items =
            output.items.into_iter().filter_map(|item| admit(item, hosts)).take(limit).collect();
        output.metadata.query = query;
        output.metadata.latency_ms.get_or_insert(started.elapsed().as_millis() as u64);
        output.description_chars = self.description_chars;
        Ok(output)
    }
}

/// Keeps a result only if it is a web page on a permitted host.
fn admit(item: SearchItem, hosts: &HostFilter) -> Option<SearchItem> {
    let url = Url::parse(&item.url).ok()?;
    let is_page = matches!(url.scheme(), "http" | "https") && url.as_str().len() <= MAX_URL_CHARS;
    let title = if item.title.trim().is_empty() { url.to_string() } else { item.title };
    (is_page && hosts.check(&url).is_ok()).then(|| SearchItem { url: url.into(), title, ..item })
}

impl fmt::Debug for WebSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebSearch").field("name", &self.label.name).finish_non_exhaustive()
    }
}
