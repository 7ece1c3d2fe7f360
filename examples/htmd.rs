//! A converter of your own: one site's pages go through htmd, with a handler for an element that
//! only that site has. It reads the URL on the command line.
//!
//! htmd cannot be stopped at the deadline, so give it only sites that you trust. Other sites and
//! other kinds of body go to the built-in converter.
//!
//! Needs `WIKI_ORIGIN`, such as `https://wiki.example.com`.
//!
//! Depends on webtools-core, htmd 0.8 and tokio (`full`).

use std::env;
use std::error::Error;

use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, HandlerResult, Handlers};
use htmd::options::{NestingDepthLimit, Options};
use webtools_core::converter::{ConvertRequest, Converted, Converter, Kind, LocalConverter};
use webtools_core::fetch::{FetchError, FetchErrorCode, FetchInput, Format, Via};
use webtools_core::{WebFetch, async_trait};

pub struct Wiki {
    root: String,
    built_in: LocalConverter,
}

impl Wiki {
    pub fn at(origin: &str) -> Self {
        Self { root: format!("{origin}/"), built_in: LocalConverter::new() }
    }

    fn takes(&self, request: &ConvertRequest) -> bool {
        request.url.as_ref().is_some_and(|url| url.starts_with(&self.root))
            && request.kind() == Kind::Html
            && matches!(request.format, Format::Auto | Format::Full)
    }
}

#[async_trait]
impl Converter for Wiki {
    async fn convert(&self, mut request: ConvertRequest) -> Result<Converted, FetchError> {
        if !self.takes(&request) {
            return self.built_in.convert(request).await;
        }
        // `Raw` gives the page as text, whatever its charset.
        request.format = Format::Raw;
        let html = self.built_in.convert(request).await?.content;
        let markdown = tokio::task::spawn_blocking(move || to_markdown(&html)).await;
        Ok(Converted::new(markdown.map_err(failed)?.map_err(failed)?, Via::Converted))
    }

    fn identity(&self) -> String {
        format!("htmd for {}, or {}", self.root, self.built_in.identity())
    }
}

fn to_markdown(html: &str) -> std::io::Result<String> {
    // With no limit, a deep page overflows the stack, which ends the process.
    let nesting_depth_limit = NestingDepthLimit::Error(200);
    HtmlToMarkdown::builder()
        .options(Options { nesting_depth_limit, ..Options::default() })
        .skip_tags(vec!["head", "nav", "script", "style"])
        .add_handler(vec!["wiki-status"], status)
        .build()
        .convert(html)
}

/// A script draws `<wiki-status value="retired">` as a badge, so the element has no text.
fn status(_: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    Some(format!("**Status: {}**", element.node.attr("value")?).into())
}

fn failed(cause: impl Error + Send + Sync + 'static) -> FetchError {
    FetchError::new(FetchErrorCode::ConversionFailed, "htmd failed").with_cause(cause)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let url = env::args().nth(1).ok_or("give a URL as the argument")?;
    let origin = env::var("WIKI_ORIGIN").map_err(|_| "set WIKI_ORIGIN")?;
    let fetch = WebFetch::builder().converter(Wiki::at(&origin)).build()?;
    println!("{}", fetch.fetch(FetchInput::new(url)).await?.render());
    Ok(())
}
