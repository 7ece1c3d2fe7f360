//! `webtools mcp`.

use webtools_core::converter::ProcessConverter;
use webtools_core::{Conversation, WebFetch, WebTools};

use crate::failure::Failure;
use crate::flags::{CommonFlags, FetchFlags, Maybe, SearchFlags};

const HELP: &str = "With no search service set up, queries go to Tavily. `webtools search --help` \
lists the variables.

Examples:
  webtools mcp
  webtools mcp --only fetch --allow-host docs.rs
  webtools mcp --max-fetches 50 --seen-urls-only --seen-url https://example.com/";

/// Serve web_search and web_fetch over MCP, on standard input and output
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub(crate) struct Args {
    /// Serve one tool alone
    #[arg(long, value_name = "TOOL")]
    only: Option<Tool>,
    /// The most calls of web_fetch
    #[arg(long, value_name = "N")]
    max_fetches: Option<usize>,
    /// The most calls of web_search
    #[arg(long, value_name = "N")]
    max_searches: Option<usize>,
    /// Fetch only URLs that --seen-url supplied or an earlier result showed
    #[arg(long)]
    seen_urls_only: bool,
    /// Count this URL as seen (repeatable)
    #[arg(long, value_name = "URL", requires = "seen_urls_only")]
    seen_url: Vec<String>,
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
            Some(Tool::Search) => self.search.build(&self.common, || self.fetch_tool())?.into(),
            None => {
                let fetch = self.fetch_tool()?;
                WebTools::new(self.search.build(&self.common, || Ok(fetch.clone()))?, fetch)?
            }
        };
        let conversation = Conversation::new()
            .maybe(self.max_fetches, Conversation::max_fetches)
            .maybe(self.max_searches, Conversation::max_searches)
            .seen_urls_only(self.seen_urls_only);
        self.seen_url.iter().try_for_each(|url| conversation.allow_url(url))?;
        Ok(webtools_mcp::serve_stdio(tools.in_conversation(&conversation)).await?)
    }

    /// A server outlives any one document, so their parsers run where they can be killed.
    fn fetch_tool(&self) -> Result<WebFetch, Failure> {
        let converter = ProcessConverter::new(std::env::current_exe()?);
        Ok(self.fetch.builder_with(converter, &self.common)?.build()?)
    }
}
