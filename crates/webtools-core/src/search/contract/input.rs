//! The model's arguments.

use serde_json::{Value, json};

use super::{Recency, SearchError};
use crate::address::parse_url;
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
    /// How far back results may date.
    pub recency: Option<Recency>,
    /// The one domain to search, with its subdomains. It narrows the host's lists.
    pub site: Option<String>,
}

/// [`SearchInput`] in the words that a model needs.
pub(in crate::search) fn search_schema() -> Value {
    let properties = json!({
        "query": {"type": "string", "description": "What to search for."},
        "limit": {
            "type": "integer",
            "minimum": 1,
            "description": "Leave out unless fewer results will do.",
        },
        "recency": {
            "type": "string",
            "enum": Recency::ALL,
            "description": "Leave out unless only recent pages will do.",
        },
        "site": {
            "type": "string",
            "description": "Leave out unless the search must keep to one domain, such as docs.rs.",
        },
    });
    json!({"type": "object", "properties": properties, "required": ["query"]})
}

/// The model's `site`, as a domain.
pub(in crate::search) struct Site {
    pub(in crate::search) domain: String,
    pub(in crate::search) had_path: bool,
}

impl SearchInput {
    /// A search for the host's usual number of results.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), limit: None, recency: None, site: None }
    }

    /// Asks for at most this many results.
    pub fn limit(mut self, results: usize) -> Self {
        self.limit = Some(results);
        self
    }

    /// Asks for results no older than this.
    pub fn recency(mut self, recency: Recency) -> Self {
        self.recency = Some(recency);
        self
    }

    /// Asks for results from this domain and its subdomains alone.
    pub fn site(mut self, domain: impl Into<String>) -> Self {
        self.site = Some(domain.into());
        self
    }

    /// Reads a model's arguments, a JSON object or its text, forgiving what is sloppy but clear.
    ///
    /// # Errors
    ///
    /// [`SearchErrorCode::InvalidInput`](super::SearchErrorCode::InvalidInput), naming the field.
    pub fn from_arguments(arguments: impl Into<Value>) -> Result<Self, SearchError> {
        let read = |arguments: Arguments| {
            // A model that must fill every field has these words for none.
            let given = |field| {
                let is_none =
                    |text: &String| ["any", "all", "none", "null"].contains(&&*text.to_lowercase());
                arguments.text(field).map(|text| text.filter(|text| !is_none(text)))
            };
            let recency = given("recency")?.map(|name| name.parse().map_err(|_| Recency::RULE));
            Ok(Self {
                query: arguments.required_text("query")?,
                limit: arguments.count("limit", 1)?,
                recency: recency.transpose()?,
                site: given("site")?,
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

    /// Takes a URL, `site:a.com` and `*.a.com` too. What is left is safe in any service's syntax.
    pub(in crate::search) fn checked_site(&self) -> Result<Option<Site>, SearchError> {
        let read = |written: &str| {
            let written =
                written.strip_prefix("site:").unwrap_or(written).trim_start_matches(['*', '.']);
            let url = parse_url(written).ok()?;
            let domain = url.host_str()?.trim_end_matches('.').to_owned();
            let is_plain =
                domain.bytes().all(|it| it.is_ascii_alphanumeric() || b"-._".contains(&it));
            (is_plain && !domain.is_empty()).then(|| Site { domain, had_path: url.path() != "/" })
        };
        let error =
            || SearchError::invalid_input("`site` must be one domain, such as docs.rs".into());
        self.site.as_deref().map(|site| read(site.trim()).ok_or_else(error)).transpose()
    }
}
