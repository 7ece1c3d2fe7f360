//! A reader for crates.io, whose pages are shells for its scripts. It prints what a model reads for
//! the URL on the command line.
//!
//! Needs no variables.
//!
//! Depends on webtools-core, serde_json and tokio (`full`).

use std::error::Error;

use serde_json::Value;
use webtools_core::converter::Converted;
use webtools_core::fetch::download::DownloadRequest;
use webtools_core::fetch::{FetchError, FetchInput, Reader, ReaderRequest, Via};
use webtools_core::{WebFetch, async_trait};

pub struct Crates {
    pub origin: String,
}

#[async_trait]
impl Reader for Crates {
    async fn read(&self, request: &ReaderRequest) -> Result<Option<Converted>, FetchError> {
        let page = request.hop();
        // Only a plain name goes into the API's path.
        let is_name =
            |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let name = page.path().strip_prefix("/crates/").filter(is_name);
        let Some(name) = name.filter(|_| page.origin() == self.origin) else { return Ok(None) };

        let url = format!("{}/api/v1/crates/{name}", self.origin);
        let reply: Value = request.json(DownloadRequest::get(url)).await?;
        let fields = ["description", "max_version", "repository", "documentation"];
        let line = |field| {
            let words: Vec<_> = reply["crate"][field].as_str()?.split_whitespace().collect();
            Some(format!("- {field}: {}\n", words.join(" ")))
        };
        let facts: String = fields.into_iter().filter_map(line).collect();
        // With nothing to say, leave it to the plain page.
        Ok((!facts.is_empty())
            .then(|| Converted::new(format!("# {name}\n\n{facts}"), Via::Converted)))
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let url =
        std::env::args().nth(1).ok_or("give a URL, such as https://crates.io/crates/serde")?;
    let fetch =
        WebFetch::builder().reader(Crates { origin: "https://crates.io".into() }).build()?;
    println!("{}", fetch.fetch(FetchInput::new(url)).await?.render());
    Ok(())
}
