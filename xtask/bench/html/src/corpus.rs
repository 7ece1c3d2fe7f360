//! Reads the labelled pages.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Page {
    id: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// The true main content.
    pub text: String,
    #[serde(skip)]
    pub html: String,
}

pub fn load(folder: &Path) -> Result<Vec<Page>> {
    let mut pages = Vec::new();
    for line in unpack(&folder.join("truth.jsonl.gz"))?.lines() {
        let mut page: Page = serde_json::from_str(line).context("a line of labels is malformed")?;
        page.html = unpack(&folder.join(format!("html/{}.html.gz", page.id)))?;
        pages.push(page);
    }
    ensure!(!pages.is_empty(), "the corpus has no pages");
    Ok(pages)
}

/// The Markdown of each page, from a JSON object keyed by id.
pub fn load_contents(file: &Path, pages: &[Page]) -> Result<Vec<String>> {
    let json = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut contents: HashMap<String, String> = serde_json::from_slice(&json)?;
    let missing = |id| format!("{} has no page {id}", file.display());
    pages.iter().map(|page| contents.remove(&page.id).with_context(|| missing(&page.id))).collect()
}

fn unpack(file: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|packed| GzDecoder::new(packed).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", file.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
