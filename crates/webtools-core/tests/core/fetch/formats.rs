//! One download serves every format, and what the main content lacks is looked for in the rest.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use testkit::{Reply, Site};
use webtools_core::Conversation;
use webtools_core::fetch::{FetchInput, FetchOutput, Format};

use crate::support::{get, local, targets};

fn article(edition: usize) -> String {
    let prose =
        "<p>Vessels moor here by arrangement with the office, at any state of the tide.</p>";
    format!(
        "<nav><a href=/>Home</a></nav><main><article><h1>Edition {edition}</h1>{}</article></main>\
         <footer><h2 id=contact>Contact</h2><p>Telephone 555 0100, edition {edition}.</p></footer>",
        prose.repeat(12)
    )
}

/// Has changed at each request.
fn changing() -> Site {
    let edition = AtomicUsize::new(1);
    Site::new(move |_| Reply::html(article(edition.fetch_add(1, Ordering::SeqCst))))
}

fn is_from_full(output: &FetchOutput) -> bool {
    output.format == Format::Full && output.notes.iter().any(|note| note.contains("main content"))
}

#[tokio::test]
async fn a_conversation_reads_every_format_from_one_download() {
    let (site, tool) = (changing(), local().wrap_source(|source| source).build().unwrap());
    for format in [Format::Auto, Format::Full, Format::Text, Format::Raw] {
        let output = tool.fetch(FetchInput::new(site.url("/")).format(format)).await.unwrap();
        assert!(output.content.contains("Edition 1"), "{format}");
        assert_eq!(output.render().contains("\"auto\" gives"), format == Format::Raw);
    }
    assert_eq!(site.requests().len(), 1);
    // Opening it again is asking whether it has changed.
    assert!(get(&tool, site.url("/")).await.unwrap().content.contains("Edition 2"));
}

#[tokio::test]
async fn another_conversation_shares_a_download_only_while_it_is_fresh() {
    for (cache_control, downloads) in [("max-age=600", 1), ("no-cache", 2)] {
        let site = Site::serving(Reply::html(article(1)).header("cache-control", cache_control));
        let tool = local().build().unwrap();
        get(&tool, site.url("/")).await.unwrap();
        let other = tool.in_conversation(&Conversation::new());
        other.fetch(FetchInput::new(site.url("/")).format(Format::Full)).await.unwrap();
        assert_eq!(site.requests().len(), downloads, "{cache_control}");
    }
}

#[tokio::test]
async fn a_format_that_would_get_another_body_asks_for_it() {
    let site = Site::new(|request| match &*request.target {
        "/moved" => Reply::html("<meta http-equiv=refresh content='0; url=/'>"),
        _ if request.header("accept").is_some_and(|it| it.starts_with("text/markdown")) => {
            Reply::markdown("# Negotiated")
        }
        _ => Reply::html(article(1)),
    });
    let tool = local().build().unwrap();
    for (path, source) in [("/", "<nav>"), ("/moved", "<meta")] {
        assert_eq!(get(&tool, site.url(path)).await.unwrap().content, "# Negotiated");
        let raw = tool.fetch(FetchInput::new(site.url(path)).format(Format::Raw)).await.unwrap();
        assert!(raw.content.starts_with(source), "{}", raw.content);
    }
    assert_eq!(targets(&site), ["/", "/", "/moved", "/", "/moved"]);
}

#[tokio::test]
async fn find_turns_to_the_full_page_and_its_offsets_can_be_read_on() {
    let (site, tool) = (changing(), local().build().unwrap());
    let find = |words| tool.fetch(FetchInput::new(site.url("/")).find(words));
    let found = find("office telephone contact").await.unwrap();
    assert!(is_from_full(&found) && found.render().contains("format=full"), "{}", found.render());
    assert!(found.matches[0].content.contains("555 0100, edition 1"));

    let onward = json!({"url": site.url("/"), "format": "full", "offset": found.matches[0].offset});
    assert!(tool.call(onward).await.unwrap().content.starts_with(&found.matches[0].content));
    for words in ["vessels moor", "lighthouse"] {
        assert_eq!(find(words).await.unwrap().format, Format::Auto, "{words}");
    }
    assert_eq!(site.requests().len(), 1);
}

#[tokio::test]
async fn a_fragment_outside_the_main_content_is_taken_from_the_full_page() {
    let (site, tool) = (changing(), local().build().unwrap());
    let output = get(&tool, site.url("/#contact")).await.unwrap();
    assert!(is_from_full(&output) && output.content.starts_with("## Contact"), "{output:?}");
    assert_eq!(site.requests().len(), 1);
}
