//! A host's own converter or source.

use testkit::{Reply, Site};
use webtools_core::converter::{ConvertRequest, Converted, Converter, Kind};
use webtools_core::fetch::{
    FetchError, FetchErrorCode as Code, FetchInput, FetchRequest, FetchSource, Fetched, Format,
    HttpSource, Page, Via,
};
use webtools_core::{WebFetch, async_trait};

use crate::support::{SOON, Stuck, get, local, named, read};

/// Describes what it was given.
struct Echo;

#[async_trait]
impl Converter for Echo {
    async fn convert(&self, request: ConvertRequest) -> Result<Converted, FetchError> {
        let (served, body) =
            (request.content_type.as_deref().unwrap(), String::from_utf8_lossy(request.bytes()));
        Ok(Converted::new(
            format!("{served} {} {} {body}", request.format, request.truncated),
            Via::Text,
        ))
    }
}

#[async_trait]
impl FetchSource for Echo {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        Ok(match request.validators {
            Some(stored) if stored.etag.as_deref() == Some("1") => {
                Fetched::NotModified { fresh_for: None }
            }
            _ => Page::markdown(&request.url, &request.url).with_header("ETag", "1").into(),
        })
    }
}

struct Shouting(HttpSource);

#[async_trait]
impl FetchSource for Shouting {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        Ok(match self.0.fetch(request).await? {
            Fetched::Page(page) => {
                let loud = Converted::new(page.content().to_uppercase(), Via::Text);
                page.with_converted(loud).into()
            }
            other => other,
        })
    }
}

#[tokio::test]
async fn a_converter_gets_the_body_within_the_limit() {
    let site = Site::serving(Reply::typed("text/html; charset=utf-8", "<p>tides"));
    let tool = local().converter(Echo).max_bytes(7).build().unwrap();
    let output = tool.fetch(FetchInput::new(site.url("/")).format(Format::Full)).await.unwrap();
    assert_eq!(output.content, "text/html; charset=utf-8 full true <p>tide");
}

#[tokio::test]
async fn a_wrapped_source_keeps_the_policy() {
    let site = Site::serving(Reply::text("tides"));
    let tool = local().blocked_hosts(["site.test"]).wrap_source(Shouting).build().unwrap();
    assert_eq!(get(&tool, site.url("/")).await.unwrap().content, "TIDES");
    let blocked = named(&site, "site.test", "/");
    assert_eq!(get(&tool, &blocked).await.unwrap_err().code(), Code::DisallowedUrl);
    assert_eq!(tool.check(&blocked).await.unwrap_err().code(), Code::DisallowedUrl);
}

#[tokio::test]
async fn a_custom_source_gets_only_well_formed_web_urls_and_may_revalidate() {
    let tool = WebFetch::with_source(Echo).build().unwrap();
    for _ in 0..2 {
        assert_eq!(
            get(&tool, "Wiki.test/a b#top").await.unwrap().content,
            "https://wiki.test/a%20b"
        );
    }
    for url in ["ftp://wiki.test/", "https://me:hunter2@wiki.test/"] {
        assert_eq!(get(&tool, url).await.unwrap_err().code(), Code::DisallowedUrl);
    }
}

#[tokio::test]
async fn the_deadline_holds_over_what_never_returns() {
    let source =
        get(&WebFetch::with_source(Stuck).timeout(SOON).build().unwrap(), "wiki.test").await;
    let converter = read(local().converter(Stuck).timeout(SOON), Reply::text("a")).await;
    assert_eq!([source, converter].map(|outcome| outcome.unwrap_err().code()), [Code::Timeout; 2]);
}

#[test]
fn a_bodys_kind_follows_a_change_of_its_type() {
    let mut request = ConvertRequest::new("# Tides");
    assert_eq!(request.kind(), Kind::Text);
    request.content_type = Some("text/markdown".into());
    assert_eq!(request.kind(), Kind::Markdown);
}

#[tokio::test]
async fn a_source_finds_a_pdfs_page_in_the_url_and_as_a_number() {
    let tool = WebFetch::with_source(Echo).build().unwrap();
    let url = tool.page("wiki.test/a.pdf#zoom=50&page=3").await.unwrap().content().to_owned();
    assert_eq!(url, "https://wiki.test/a.pdf#page=3");
    assert_eq!(FetchRequest::new(url).pdf_page(), Some(3));
}
