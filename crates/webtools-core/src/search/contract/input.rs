//! The model's arguments.

use schemars::JsonSchema;
use serde_json::Value;

use super::SearchError;
use crate::arguments::Arguments;

/// Cloudflare's limit.
const MAX_QUERY_CHARS: usize = 1024;

/// What to search for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct SearchInput {
    /// From 1 to 1,024 characters, once trimmed.
    pub query: String,
    /// How many results to return. The host's setting is the default and the cap.
    pub limit: Option<usize>,
}

/// [`SearchInput`] in the words that a model needs.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub(in crate::search) struct SearchSchema {
    /// What to search for.
    query: String,
    /// The most results to return.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
}

impl SearchInput {
    /// A search for the host's usual number of results.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), limit: None }
    }

    /// Asks for at most this many results.
    pub fn limit(mut self, results: usize) -> Self {
        self.limit = Some(results);
        self
    }

    /// Reads a model's arguments, a JSON object or its text, forgiving what is sloppy but clear.
    ///
    /// # Errors
    ///
    /// [`SearchErrorCode::InvalidInput`](super::SearchErrorCode::InvalidInput), naming the field.
    pub fn from_arguments(arguments: impl Into<Value>) -> Result<Self, SearchError> {
        let read = |arguments: Arguments| {
            Ok(Self {
                query: arguments.required_text("query")?,
                limit: arguments.count("limit", 1)?,
            })
        };
        Arguments::parse(arguments.into()).and_then(read).map_err(SearchError::invalid_input)
    }

    pub(in crate::search) fn checked_query(&self) -> Result<&str, SearchError> {
        let query = self.query.trim();
        let problem = if !(1..=MAX_QUERY_CHARS).contains(&query.chars().count()) {
            format!("`query` must have from 1 to {MAX_QUERY_CHARS} characters")
        } else if self.limit == Some(0) {
            "`limit` must be 1 or more".into()
        } else {
            return Ok(query);
        };
        Err(SearchError::invalid_input(problem))
    }
}
