//! The built-in services by name.

use std::fmt;
use std::str::FromStr;

use crate::setting::{BuildError, Setting};

/// One of the built-in services.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ServiceName {
    /// The Brave Search API: `BRAVE_SEARCH_API_KEY` or `BRAVE_API_KEY`.
    Brave,
    /// Exa: `EXA_API_KEY`.
    Exa,
    /// Tavily: `TAVILY_API_KEY`.
    Tavily,
    /// Linkup: `LINKUP_API_KEY`.
    Linkup,
    /// A SearXNG server: `SEARXNG_URL`.
    Searxng,
    /// Cloudflare's Web Search API: `CLOUDFLARE_API_TOKEN` and `CLOUDFLARE_ACCOUNT_ID`.
    Cloudflare,
    /// Serper: `SERPER_API_KEY`.
    Serper,
}

impl ServiceName {
    /// In the order in which the environment is searched.
    pub(super) const ALL: [Self; 7] = [
        Self::Brave,
        Self::Exa,
        Self::Tavily,
        Self::Linkup,
        Self::Searxng,
        Self::Cloudflare,
        Self::Serper,
    ];

    /// The name in lower case, as it stands in an output's `provider`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Brave => "brave",
            Self::Exa => "exa",
            Self::Tavily => "tavily",
            Self::Linkup => "linkup",
            Self::Searxng => "searxng",
            Self::Cloudflare => "cloudflare",
            Self::Serper => "serper",
        }
    }

    pub(super) fn origin(self) -> Option<&'static str> {
        match self {
            Self::Brave => Some("https://api.search.brave.com"),
            Self::Exa => Some("https://api.exa.ai"),
            Self::Tavily => Some("https://api.tavily.com"),
            Self::Linkup => Some("https://api.linkup.so"),
            Self::Searxng => None,
            Self::Cloudflare => Some("https://api.cloudflare.com"),
            Self::Serper => Some("https://google.serper.dev"),
        }
    }

    pub(super) fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::Brave => &["BRAVE_SEARCH_API_KEY", "BRAVE_API_KEY"],
            Self::Exa => &["EXA_API_KEY"],
            Self::Tavily => &["TAVILY_API_KEY"],
            Self::Linkup => &["LINKUP_API_KEY"],
            Self::Searxng => &[],
            Self::Cloudflare => &["CLOUDFLARE_API_TOKEN"],
            Self::Serper => &["SERPER_API_KEY"],
        }
    }
}

impl fmt::Display for ServiceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for ServiceName {
    type Err = BuildError;

    fn from_str(name: &str) -> Result<Self, BuildError> {
        let found =
            Self::ALL.into_iter().find(|service| service.as_str().eq_ignore_ascii_case(name));
        let choices = Self::ALL.map(Self::as_str).join(", ");
        found
            .ok_or_else(|| BuildError::new(Setting::Service, format!("the services are {choices}")))
    }
}
