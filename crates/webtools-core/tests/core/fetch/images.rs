//! Images, for a model that can see.

use insta::assert_snapshot;
use testkit::{GIF, Reply, Site};
use webtools_core::fetch::{FetchErrorCode, FetchOutput};

use crate::support::{get, local, read};

#[tokio::test]
async fn an_image_needs_the_hosts_consent() {
    let error = read(local(), Reply::typed("image/gif", GIF)).await.unwrap_err();
    assert_eq!(error.code(), FetchErrorCode::UnsupportedContentType);
    let speaks_of_images =
        |is_on| local().images(is_on).build().unwrap().definition().description.contains("image");
    assert_eq!([false, true].map(speaks_of_images), [false, true]);
}

#[tokio::test]
async fn the_type_comes_from_the_bytes() {
    for claimed in ["image/gif", "image/png", "application/octet-stream", "text/html"] {
        let output = read(local().images(true), Reply::typed(claimed, GIF)).await.unwrap();
        let image = output.image.expect(claimed);
        assert_eq!((image.media_type(), image.size(), image.bytes()), ("image/gif", (1, 1), GIF));
    }
    let page = read(local().images(true), Reply::typed("image/png", "<html><p>Gone")).await;
    assert!(!page.is_ok_and(|page| page.image.is_some()));
}

#[tokio::test]
async fn a_second_call_and_a_stored_result_have_the_image_too() {
    let site = Site::serving(Reply::typed("image/gif", GIF).header("cache-control", "max-age=60"));
    let tool = local().images(true).build().unwrap();
    get(&tool, site.url("/")).await.unwrap();
    let stored = serde_json::to_string(&get(&tool, site.url("/")).await.unwrap()).unwrap();
    let output: FetchOutput = serde_json::from_str(&stored).unwrap();
    assert_eq!((output.image.unwrap().bytes(), site.requests().len()), (GIF, 1));
}

#[tokio::test]
async fn an_image_that_a_provider_would_refuse_is_refused_here() {
    let padded = |length: usize| [GIF, &vec![0; length - GIF.len()]].concat();
    let fetch = async |body| read(local().images(true), Reply::typed("image/gif", body)).await;
    assert!(fetch(padded(3_750_000)).await.unwrap().image.is_some());

    let too_wide = [&GIF[..6], &8001_u16.to_le_bytes(), &GIF[8..]].concat();
    let no_size = [&GIF[..6], &[0; 30]].concat();
    let mut refusals = Vec::new();
    for body in [padded(3_750_001), too_wide, no_size] {
        let error = fetch(body).await.unwrap_err();
        refusals.push(format!("{}: {}", error.code(), error.message()));
    }
    assert_snapshot!(refusals.join("\n"), @r"
    web_fetch_too_large: the image is over 3750000 bytes
    web_fetch_too_large: the image is over 8000 pixels on a side
    web_fetch_conversion_failed: the image is damaged
    ");
}
