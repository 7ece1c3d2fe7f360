//! `webtools mcp`.

mod http;
mod tenants;

use http::HttpFlags;
use webtools_core::converter::ProcessConverter;
use webtools_core::search::WebSearchBuilder;
use webtools_core::{Conversation, WebFetch, WebSearch, WebTools};

use crate::failure::Failure;
use crate::flags::{CommonFlags, FetchFlags, Maybe, SearchFlags};

const HELP: &str = "With no search service set up, queries go to Tavily. `webtools search --help` \
lists the variables.

With --http, clients must bear the token in WEBTOOLS_TOKEN, or one that --tenants names. With \
neither, only a loopback address can be used.

Examples:
  webtools mcp
  webtools mcp --only fetch --allow-host docs.rs
  webtools mcp --max-fetches 50 --seen-urls-only --seen-url https://example.com/
  webtools mcp --http 0.0.0.0:8080 --tenants tenants.toml --store redis://cache:6379";

/// Serve web_search and web_fetch over MCP, on standard input and output or HTTP
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub(crate) struct Args {
    /// Serve one tool alone
    #[arg(long, value_name = "TOOL")]
    only: Option<Tool>,
    /// The most calls of web_fetch; over HTTP, for each tenant in each period
    #[arg(long, value_name = "N")]
    max_fetches: Option<usize>,
    /// The most calls of web_search, likewise
    #[arg(long, value_name = "N")]
    max_searches: Option<usize>,
    /// Fetch only URLs that --seen-url supplied or an earlier result showed
    #[arg(long, conflicts_with = "tenants")]
    seen_urls_only: bool,
    /// Count this URL as seen (repeatable)
    #[arg(long, value_name = "URL", requires = "seen_urls_only")]
    seen_url: Vec<String>,
    #[command(flatten)]
    http: HttpFlags,
    #[command(flatten)]
    fetch: FetchFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    common: CommonFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tool {
    Fetch,
    Search,
}

impl Args {
    pub(crate) async fn run(self) -> Result<(), Failure> {
        let tools = match self.only {
            Some(Tool::Fetch) => self.fetch_tool()?.into(),
            Some(Tool::Search) => self.search_tool(|| self.fetch_tool())?.into(),
            None => {
                let fetch = self.fetch_tool()?;
                WebTools::new(self.search_tool(|| Ok(fetch.clone()))?, fetch)?
            }
        };
        let conversation = Conversation::new().seen_urls_only(self.seen_urls_only);
        self.seen_url.iter().try_for_each(|url| conversation.allow_url(url))?;
        let Some(address) = self.http.address() else {
            let conversation = conversation
                .maybe(self.max_fetches, Conversation::max_fetches)
                .maybe(self.max_searches, Conversation::max_searches);
            return Ok(webtools_mcp::serve_stdio(tools.in_conversation(&conversation)).await?);
        };
        if self.seen_urls_only && self.fetch.store.is_set() {
            let reason = "replicas do not share seen URLs, so --http cannot have both \
                          --seen-urls-only and --store";
            return Err(Failure::Usage(reason.into()));
        }
        let tools = if self.seen_urls_only { tools.in_conversation(&conversation) } else { tools };
        self.serve_http(tools, address).await
    }

    fn search_tool(
        &self,
        fetch: impl FnOnce() -> Result<WebFetch, Failure>,
    ) -> Result<WebSearch, Failure> {
        let builder = self.search.builder(&self.common, fetch)?;
        Ok(builder.maybe(self.fetch.store.open()?, WebSearchBuilder::store).build()?)
    }

    /// A server outlives any one document, so their parsers run where they can be killed.
    fn fetch_tool(&self) -> Result<WebFetch, Failure> {
        let converter = ProcessConverter::new(std::env::current_exe()?);
        Ok(self.fetch.builder_with(converter, &self.common)?.build()?)
    }
}
