//! Whatever a store holds is read or passed over, and never fails a call.
//!
//! A checksum keeps mutated bytes from going far, so the input is the entries' JSON, a line each: a
//! page, the note of its latest version, and the last-read marks. `VERSION` stands for the page's.

#![no_main]

use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use webtools_core::fetch::{
    FetchError, FetchErrorCode, FetchInput, FetchRequest, FetchSource, Fetched, Page,
};
use webtools_core::store::{Count, Store, StoreError};
use webtools_core::{WebFetch, async_trait};

const URL: &str = "https://a.test/";

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());

libfuzzer_sys::fuzz_target!(|lines: &str| {
    let version = version_of(lines.lines().next().unwrap_or_default()).unwrap_or_default();
    let lines = lines.replace("VERSION", &version);
    let [page, latest, marks] = lines.lines().collect::<Vec<_>>()[..] else { return };
    let read = |input: FetchInput, entries: &[&str]| {
        let entries = Mutex::new(entries.iter().rev().map(|it| it.to_string()).collect());
        let tool = WebFetch::with_source(Origin).store(Held { entries, marks: marks.into() });
        match RUNTIME.block_on(tool.page_chars(40).build().unwrap().fetch(input)) {
            Ok(output) => _ = output.render(),
            // The offset may lie past the end of the stored text.
            Err(error) => assert_eq!(error.code(), FetchErrorCode::InvalidInput),
        }
    };
    read(FetchInput::new(format!("{URL}#berths")), &[latest, page]);
    read(FetchInput::new(URL).find("south berth"), &[latest, page]);
    read(FetchInput::new(URL).offset(10), &[page]);
});

fn version_of(entry: &str) -> Option<String> {
    let mut entry: Value = serde_json::from_str(entry).ok()?;
    let converted = serde_json::from_value(entry.pointer_mut("/page/converted")?.take()).ok()?;
    Some(Page::new(URL, converted).version())
}

struct Origin;

#[async_trait]
impl FetchSource for Origin {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        Ok(Page::markdown(request.url, "The page as it is now.").into())
    }
}

/// Gives its entries in turn, under whichever keys are asked for.
struct Held {
    entries: Mutex<Vec<String>>,
    marks: String,
}

#[async_trait]
impl Store for Held {
    async fn get(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let is_marks = key.starts_with("read:");
        let json =
            if is_marks { Some(self.marks.clone()) } else { self.entries.lock().unwrap().pop() };
        let frame = |json| zstd::bulk::compress(format!("[{key:?},{json}]").as_bytes(), 1).unwrap();
        Ok(json.map(|json| [vec![1], frame(json)].concat()))
    }

    async fn put(&self, _: &str, _: &[u8], _: Duration) -> Result<(), StoreError> {
        Ok(())
    }

    async fn count(&self, _: &str, period: Duration) -> Result<Count, StoreError> {
        Ok(Count::new(1, period))
    }
}
