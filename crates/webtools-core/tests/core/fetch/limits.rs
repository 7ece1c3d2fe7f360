//! Bodies that are too large, too slow or endless.

use std::time::Duration;

use testkit::{Reply, Site, eventually};
use webtools_core::Setting;
use webtools_core::fetch::{DEFAULT_MAX_BYTES, FetchErrorCode as Code};

use crate::support::{NEVER, SOON, get, gzip, local, read};

#[tokio::test]
async fn text_is_cut_at_a_whole_character() {
    for (limit, content, truncated) in [(9, "潮潮潮", false), (8, "潮潮", true), (3, "潮", true)]
    {
        let reply = Reply::typed("text/plain; charset=utf-8", "潮潮潮");
        let output = read(local().max_bytes(limit), reply).await.unwrap();
        assert_eq!((&*output.content, output.truncated, output.bytes), (content, truncated, limit));
        assert_eq!(output.render().contains("truncated"), truncated);
    }
}

#[tokio::test]
async fn endless_bodies_and_bombs_stop_at_the_limit() {
    let flood = "tide ".repeat(4_000_000);
    let cases = [
        Reply::text(&flood[..50_000]).endless(Duration::ZERO),
        Reply::text(gzip(flood.as_bytes())).header("content-encoding", "gzip"),
        Reply::text(zstd::encode_all(flood.as_bytes(), 1).unwrap())
            .header("content-encoding", "zstd"),
    ];
    for reply in cases {
        let output = read(local().max_bytes(100_000), reply.clone()).await.unwrap();
        assert_eq!((output.total_chars, output.truncated), (100_000, true));
        let error = read(local().reject_oversize(true), reply).await.unwrap_err();
        assert_eq!((error.code(), error.setting()), (Code::TooLarge, Some(Setting::MaxBytes)));
        assert!(error.message().contains(&DEFAULT_MAX_BYTES.to_string()), "{error}");
    }
}

/// Each body stalls after its first bytes, so a tool that read on would time out.
#[tokio::test]
async fn what_will_be_refused_is_not_downloaded() {
    let stalled = |start: &[u8]| Reply::text([start, &[b' '; 4000]].concat()).endless(NEVER);
    let cases = [
        (local(), stalled(b"\x89PNG"), Code::UnsupportedContentType),
        (local(), stalled(b"%PDF-").header("content-length", "50000001"), Code::TooLarge),
        (local().max_bytes(3000), stalled(b"%PDF-"), Code::TooLarge),
        (
            local().reject_oversize(true),
            stalled(b"").header("content-length", "5000001"),
            Code::TooLarge,
        ),
    ];
    for (builder, reply, code) in cases {
        assert_eq!(read(builder, reply).await.unwrap_err().code(), code);
    }
}

#[tokio::test]
async fn the_deadline_covers_the_head_and_the_body() {
    let drip = Reply::text("a").endless(Duration::from_millis(5));
    for reply in [Reply::text("late").after(NEVER), drip] {
        let error = read(local().timeout(SOON), reply).await.unwrap_err();
        assert_eq!((error.code(), error.is_retryable()), (Code::Timeout, true));
    }
}

#[tokio::test]
async fn cancelling_closes_the_connection() {
    for reply in [Reply::text("late").after(NEVER), Reply::text("start").endless(NEVER)] {
        let (site, tool) = (Site::serving(reply), local().timeout(NEVER).build().unwrap());
        tokio::select! {
            outcome = get(&tool, site.url("/")) => panic!("{outcome:?}"),
            () = eventually("the request", || site.requests().len() == 1) => {}
        }
        eventually("the hang-up", || site.open_connections() == 0).await;
    }
}
