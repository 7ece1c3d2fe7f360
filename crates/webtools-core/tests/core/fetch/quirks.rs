//! Servers that bend the protocol, and that curl reads all the same.

use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use flate2::Compression;
use futures_util::future::join_all;
use testkit::{RawSite, Reply, Site};
use tokio::net::{TcpSocket, TcpStream};
use webtools_core::async_trait;
use webtools_core::fetch::FetchErrorCode as Code;
use webtools_core::policy::Lookup;

use crate::support::{Outcome, compressed, direct, get, gzip, local, named, read, trusting};

const TEXT: &str = "High water is at noon.";
const PARTIAL: &str = "the server may have sent only part of the page";

fn with_headers(headers: &str) -> Vec<u8> {
    let length = TEXT.len();
    format!("HTTP/1.1 200 OK\r\n{headers}Content-Length: {length}\r\n\r\n{TEXT}").into()
}

async fn over_tls(head: &str, body: &[u8]) -> Outcome {
    let site =
        RawSite::tls([b"HTTP/1.0 200 OK\r\n", head.as_bytes(), b"\r\n", body].concat()).await;
    let network = direct().add_root_certificates(site.certificate());
    get(&local().network(network).build().unwrap(), site.url()).await
}

#[tokio::test]
async fn a_get_is_sent_again_when_a_kept_connection_closes_unanswered() {
    let site = RawSite::new(|nth| (nth == 0).then(|| with_headers(""))).await;
    let tool = local().build().unwrap();
    // The first round leaves several such connections, and a retry must not take another.
    for pages in [0..4, 4..5, 5..6] {
        let outcomes = join_all(pages.map(|nth| get(&tool, format!("{}{nth}", site.url())))).await;
        assert!(outcomes.into_iter().all(|outcome| outcome.unwrap().content == TEXT));
    }
    assert!(site.heads().len() > 6, "no connection was reused");
}

#[tokio::test]
async fn it_is_sent_again_only_once_and_only_if_nothing_came() {
    for (answer, requests) in [(None, 2), (Some(b"SSH-2.0\r\n".to_vec()), 1)] {
        let site = RawSite::new(move |_| answer.clone()).await;
        let error = get(&local().build().unwrap(), site.url()).await.unwrap_err();
        assert_eq!((error.code(), site.heads().len()), (Code::Unavailable, requests));
        assert_eq!(error.url(), Some(&*site.url()));
    }
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a second loopback address")]
async fn a_silent_address_is_passed_over() {
    const SILENT: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 2);
    struct SilentFirst;
    #[async_trait]
    impl Lookup for SilentFirst {
        async fn lookup(&self, _: &str) -> io::Result<Vec<IpAddr>> {
            // The time is shared among the addresses, so the repeats keep the first one's short.
            Ok([SILENT].into_iter().chain([Ipv4Addr::LOCALHOST; 59]).map(IpAddr::V4).collect())
        }
    }
    let site = Site::serving(Reply::text(TEXT));
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind((SILENT, site.port()).into()).unwrap();
    // A listener whose queue is full ignores further callers.
    let _full =
        (socket.listen(0).unwrap(), TcpStream::connect((SILENT, site.port())).await.unwrap());
    let tool = local().allowed_nets(["127.0.0.2"]).lookup(SilentFirst).build().unwrap();
    assert_eq!(get(&tool, named(&site, "site.test", "/")).await.unwrap().content, TEXT);
}

#[tokio::test]
async fn sloppy_headers_are_read() {
    let many: String = (0..500).map(|nth| format!("Set-Cookie: a{nth}=b\r\n")).collect();
    let cases =
        ["X-Policy: a;\r\n\tb\r\n", "X-Frame : DENY\r\n", "Cache Control: no\r\n", "junk\r\n"];
    for headers in cases.into_iter().chain([&*many]) {
        let site = RawSite::serving(with_headers(headers)).await;
        assert_eq!(get(&local().build().unwrap(), site.url()).await.unwrap().content, TEXT);
    }
}

#[tokio::test]
async fn a_large_head_is_read_over_http2() {
    let site =
        Site::tls(|_| Reply::text(TEXT).header("content-security-policy", &"a".repeat(40_000)));
    assert_eq!(get(&trusting(&site).build().unwrap(), site.url("/")).await.unwrap().content, TEXT);
    assert!(site.requests()[0].is_http2);
}

#[tokio::test]
async fn odd_compression_is_undone() {
    let (bytes, level) = (TEXT.as_bytes(), Compression::fast());
    let zstd = |bytes: &[u8]| zstd::encode_all(bytes, 1).unwrap();
    let cases: [(&[&str], _); 12] = [
        (&["deflate"], compressed(flate2::read::DeflateEncoder::new(bytes, level))),
        (&["deflate"], gzip(bytes)),
        (&["gzip"], compressed(flate2::read::ZlibEncoder::new(bytes, level))),
        (&["x-gzip"], gzip(bytes)),
        (&["GZip"], gzip(bytes)),
        (&["gzip, zstd"], zstd(&gzip(bytes))),
        (&["zstd", "identity,gzip"], gzip(&zstd(bytes))),
        (&["gzip"], [gzip(&bytes[..4]), gzip(b""), gzip(&bytes[4..])].concat()),
        (&["zstd"], [zstd(&bytes[..4]), zstd(&bytes[4..])].concat()),
        (&["gzip"], [gzip(bytes), b"\n".into()].concat()),
        (&["identity"], bytes.into()),
        (&["UTF-8"], bytes.into()),
    ];
    for (codings, body) in cases {
        let reply = Reply::text(body);
        let reply =
            codings.iter().fold(reply, |reply, name| reply.header("content-encoding", name));
        let output = read(local(), reply).await.unwrap();
        assert_eq!((&*output.content, output.notes), (TEXT, vec![]), "{codings:?}");
    }
}

#[tokio::test]
async fn half_of_a_compressed_body_is_a_failure() {
    let text: String = (0..5000).map(|nth| format!("{nth} ")).collect();
    let (bytes, level) = (text.as_bytes(), Compression::fast());
    let cases = [
        ("gzip", gzip(bytes)),
        ("gzip", [gzip(b"a"), gzip(bytes)].concat()),
        ("deflate", compressed(flate2::read::DeflateEncoder::new(bytes, level))),
        ("deflate", compressed(flate2::read::ZlibEncoder::new(bytes, level))),
        ("br", compressed(brotli::CompressorReader::new(bytes, 4096, 1, 18))),
        ("zstd", zstd::encode_all(bytes, 1).unwrap()),
    ];
    for (coding, body) in cases {
        let reply = Reply::text(&body[..body.len() / 2]).header("content-encoding", coding);
        assert_eq!(read(local(), reply).await.unwrap_err().code(), Code::Unavailable, "{coding}");
    }
}

#[tokio::test]
async fn compression_cannot_hide_unbounded_work() {
    // An empty stored block of deflate, which decodes to nothing.
    let idle = gzip(&[0, 0, 0, 0xFF, 0xFF].repeat(400_000));
    let reply = Reply::text(idle).header("content-encoding", "deflate, gzip");
    assert_eq!(read(local().max_bytes(1000), reply).await.unwrap_err().code(), Code::TooLarge);

    let deep = (0..6).fold(TEXT.as_bytes().to_vec(), |bytes, _| gzip(&bytes));
    let reply = Reply::text(deep).header("content-encoding", &["gzip"; 6].join(","));
    assert!(read(local(), reply).await.unwrap_err().message().contains("more than 5 times"));
}

#[tokio::test]
async fn a_tls_body_with_no_length_may_end_with_no_close_notify() {
    let plain = over_tls("", TEXT.as_bytes()).await.unwrap();
    assert_eq!((&*plain.content, plain.notes), (TEXT, vec![PARTIAL.into()]));

    let (coded, body) = ("Content-Encoding: gzip\r\n", gzip(TEXT.as_bytes()));
    let proven_whole = over_tls(coded, &body).await.unwrap();
    assert_eq!((&*proven_whole.content, proven_whole.notes), (TEXT, vec![]));

    for (head, body) in [(coded, &body[..20]), ("Content-Length: 99\r\n", TEXT.as_bytes())] {
        assert_eq!(over_tls(head, body).await.unwrap_err().code(), Code::Unavailable, "{head}");
    }
}

#[tokio::test]
async fn an_unasked_part_is_noted() {
    for (range, is_part) in
        [("bytes 0-21/99", true), ("bytes 0-21/*", true), ("bytes 0-21/22", false)]
    {
        let reply = Reply::text(TEXT).status(206).header("content-range", range);
        assert_eq!(read(local(), reply).await.unwrap().notes == [PARTIAL], is_part, "{range}");
    }
}

#[tokio::test]
async fn a_wait_reaches_the_host_and_the_model() {
    let error = read(local(), Reply::empty(429).header("retry-after", "3600")).await.unwrap_err();
    assert_eq!((error.retry_after(), error.is_retryable()), (Some(Duration::from_hours(1)), true));
    assert!(error.render().contains("3600 s"), "{}", error.render());

    let dated = Reply::empty(503).header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT");
    assert!(read(local(), dated).await.unwrap_err().retry_after() > Some(Duration::from_hours(24)));

    let page = Reply::text("Busy.").status(503).header("retry-after", "90");
    let output = read(local(), page).await.unwrap();
    assert_eq!(output.headers["retry-after"], "90");
    assert_eq!(output.notes, ["the server asks for no retry within 90 s"]);
}
