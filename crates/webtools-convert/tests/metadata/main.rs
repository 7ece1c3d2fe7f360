//! A page's small facts, and what it gives when it shows nothing, through the public API.
#![allow(clippy::unwrap_used)]

mod bylines;
mod leads;
mod limits;
mod notebooks;
mod offers;
mod pagers;
mod unshown;

use webtools_convert::{Converted, Input, Metadata, convert};

const URL: &str = "https://example.com/log/weir";
const PROSE: &str = "<p>The weir was rebuilt over two dry summers, and the crew kept a daily log of the \
    water level on both sides of the gate, so that later keepers could compare their own readings \
    with those that were taken before the old sill was lifted.</p>";

fn convert_at(url: &str, html: &str) -> Converted {
    convert(&Input::new(html.as_bytes()).content_type("text/html").url(url)).unwrap()
}

/// The metadata of a page in which `TITLE` stands for its headline and `PROSE` for a paragraph.
fn metadata_at(url: &str, markup: &str) -> Metadata {
    let markup = markup.replace("TITLE", "<h1>Rebuilding the weir</h1>").replace("PROSE", PROSE);
    convert_at(url, &format!("<title>Rebuilding the weir | Mill Log</title>{markup}")).metadata
}

/// Checks one field of each page. An empty value stands for none.
fn check(field: fn(Metadata) -> Option<String>, cases: &[(&str, &str)]) {
    let found =
        cases.iter().map(|&(markup, wanted)| (markup, wanted, field(metadata_at(URL, markup))));
    let wrong = found.filter(|(_, wanted, found)| found.as_deref().unwrap_or_default() != *wanted);
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn json_ld(json: &str) -> String {
    format!("<script type='application/ld+json'>{json}</script>")
}

#[test]
fn the_site_is_named() {
    check(
        |it| it.site_name,
        &[
            ("<meta property='og:site_name' content=' Mill &amp;\n Weir '>", "Mill & Weir"),
            (&json_ld(r#"{"@graph":[{"@type":"WebSite","name":"Mill Log"}]}"#), "Mill Log"),
            ("TITLE PROSE", ""),
        ],
    );
}

#[test]
fn the_language_is_a_tag() {
    check(
        |it| it.language,
        &[
            ("<html lang='zh-hant-tw'>", "zh-Hant-TW"),
            ("<meta property='og:locale' content='en_gb'>", "en-GB"),
            ("<meta http-equiv='Content-Language' content='de'>", "de"),
            ("<html lang='{{ locale }}'>", ""),
        ],
    );
    assert_eq!(convert_at(URL, "<html lang=en><title>重建水闸</title>").metadata.language, None);
}

#[test]
fn the_canonical_address_is_absolute() {
    check(
        |it| it.canonical_url,
        &[
            (
                "<link rel=canonical href='weir?a=1&amp;b=2'>",
                "https://example.com/log/weir?a=1&b=2",
            ),
            (
                "<base href='/en/'><meta property='og:url' content='weir'>",
                "https://example.com/en/weir",
            ),
            ("<link rel=canonical href='https://example.com/'>", ""),
            ("<link rel=canonical href='javascript:void(0)'>", ""),
        ],
    );
}
