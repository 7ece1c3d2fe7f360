//! Both tools over a source of your own, here a handbook in memory. It prints what a model would
//! read, and the same `WebTools` goes into any adapter.
//!
//! Needs no variables and no network.
//!
//! Depends on webtools-core and tokio (`full`).

use std::error::Error;

use webtools_core::fetch::{FetchError, FetchErrorCode, FetchRequest, FetchSource, Fetched, Page};
use webtools_core::search::{SearchError, SearchItem, SearchOutput, SearchRequest, SearchSource};
use webtools_core::{BuildError, WebFetch, WebSearch, WebTools, async_trait};

/// Each page's URL, title and text.
const PAGES: [(&str, &str, &str); 2] = [
    ("https://handbook.example/leave", "Leave", "Book leave two weeks ahead."),
    ("https://handbook.example/travel", "Travel", "Take the train if it is under five hours."),
];

struct Handbook;

#[async_trait]
impl SearchSource for Handbook {
    async fn search(&self, request: SearchRequest) -> Result<SearchOutput, SearchError> {
        let query = request.query.to_lowercase();
        let items = PAGES
            .into_iter()
            .filter(|(.., text)| {
                query.split_whitespace().any(|word| text.to_lowercase().contains(word))
            })
            .map(|(url, title, text)| SearchItem::new(url, title).with_description(text));
        Ok(SearchOutput::new("handbook", items.collect()))
    }
}

/// A source owns its policy. To add pages to the guarded web instead, see `wrap_source`.
#[async_trait]
impl FetchSource for Handbook {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        match PAGES.into_iter().find(|(url, ..)| *url == request.url) {
            Some((url, title, text)) => {
                Ok(Page::markdown(url, format!("# {title}\n\n{text}")).into())
            }
            None => Err(FetchError::new(FetchErrorCode::DisallowedUrl, "not a handbook page")),
        }
    }
}

pub fn handbook_tools() -> Result<WebTools, BuildError> {
    let search =
        WebSearch::builder(Handbook).description("Searches the staff handbook.").build()?;
    WebTools::new(search, WebFetch::with_source(Handbook).build()?)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let tools = handbook_tools()?;
    for (name, arguments) in [
        ("web_search", r#"{"query": "train"}"#),
        ("web_fetch", r#"{"url": "https://handbook.example/travel"}"#),
    ] {
        println!("{}\n", tools.call(name, arguments).await.ok_or("no such tool")?.render());
    }
    Ok(())
}
