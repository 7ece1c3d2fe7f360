//! Reading the top results.

use std::time::Duration;

use testkit::{Reply, Site};
use webtools_core::fetch::FetchInput;
use webtools_core::search::{SearchInput, SearchItem, SearchOutput};
use webtools_core::{Conversation, Setting, WebSearch};

use crate::support::{NEVER, local, named, searching, targets};

fn harbour() -> Site {
    let prose = "## Berths\n\nVessels moor by arrangement.\n\n".repeat(50);
    let page = format!("{prose}## Pilots\n\nThe pilot boards at buoy 17.\n2. Ad\n\n{prose}");
    Site::new(move |request| match &*request.target {
        "/missing" => Reply::text("No pilot here.").status(404),
        "/slow" => Reply::empty(200).after(NEVER),
        "/other" => Reply::text("Nothing of the kind."),
        _ => Reply::markdown(page.clone()),
    })
}

fn results(urls: impl IntoIterator<Item = String>) -> Vec<SearchItem> {
    urls.into_iter().map(|url| SearchItem::new(url, "Title").with_description("Summary.")).collect()
}

async fn ask(tool: &WebSearch) -> SearchOutput {
    tool.search(SearchInput::new("where does the pilot board -ferry")).await.unwrap()
}

fn were_read(output: &SearchOutput) -> Vec<bool> {
    output.items.iter().map(|item| !item.passages.is_empty()).collect()
}

#[tokio::test]
async fn a_passage_stands_for_the_description_and_can_be_read_on_with_no_download() {
    let (site, fetch) = (harbour(), local().build().unwrap());
    let items = results([site.url("/1"), site.url("/2")]);
    let output = ask(&searching(items).read_results(1, &fetch).build().unwrap()).await;
    let (passage, text) = (&output.items[0].passages[0], output.render());
    let quoted = "· Pilots]\n> ## Pilots\n>\n> The pilot boards at buoy 17.\n> 2. Ad\n\n2. Title";
    assert!(text.contains(quoted) && text.matches("Summary.").count() == 1, "{text}");

    let window = fetch.fetch(FetchInput::new(site.url("/1")).offset(passage.offset)).await.unwrap();
    assert!(window.content.starts_with(&passage.content));
    assert_eq!(targets(&site), ["/1"]);
}

#[tokio::test]
async fn a_page_that_is_refused_fails_or_has_no_match_keeps_its_description() {
    let (site, fetch) = (harbour(), local().blocked_hosts(["no.test"]).build().unwrap());
    let urls = [
        named(&site, "no.test", "/refused"),
        site.url("/missing"),
        site.url("/other"),
        site.url("/"),
    ];
    let output = ask(&searching(results(urls)).read_results(5, &fetch).build().unwrap()).await;
    assert_eq!(were_read(&output), [false, false, false, true]);
    assert_eq!(output.render().matches("Summary.").count(), 3);
    assert!(!targets(&site).contains(&"/refused".into()));
}

#[tokio::test]
async fn a_page_that_never_comes_does_not_fail_the_search() {
    let (site, fetch) = (harbour(), local().build().unwrap());
    let tool = searching(results([site.url("/slow")])).timeout(Duration::from_millis(300));
    assert_eq!(were_read(&ask(&tool.read_results(1, &fetch).build().unwrap()).await), [false]);
}

#[tokio::test]
async fn each_page_counts_against_the_conversation() {
    let (site, fetch) = (harbour(), local().build().unwrap());
    let conversation = Conversation::new().max_fetches(2).seen_urls_only(true);
    let items = results(["/1", "/2", "/3"].map(|path| site.url(path)));
    let tool = searching(items).read_results(3, &fetch).build().unwrap();
    assert_eq!(were_read(&ask(&tool.in_conversation(&conversation)).await), [true, true, false]);
    assert_eq!((conversation.fetches(), site.requests().len()), (2, 2));
}

#[test]
fn at_most_five_are_read() {
    let error = searching(vec![]).read_results(6, &local().build().unwrap()).build().unwrap_err();
    assert_eq!(error.setting(), Setting::ReadResults);
}
