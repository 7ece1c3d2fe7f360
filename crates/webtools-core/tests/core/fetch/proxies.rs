//! Fetching through a proxy.

use testkit::{Reply, Site, Tunnel};
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use webtools_core::fetch::{FetchError, FetchErrorCode as Code};
use webtools_core::{Network, Setting};

use crate::support::{closed_port, get, guarded, local, named, targets};

/// `me:hunter2`.
const LOGIN: &str = "Basic bWU6aHVudGVyMg==";

fn through(scheme: &str, port: u16) -> Network {
    Network::new().proxy(format!("{scheme}://me:hunter2@proxy.test:{port}"))
}

fn assert_proxys_refusal(error: &FetchError) {
    assert_eq!((error.code(), error.is_retryable()), (Code::Unavailable, false), "{error:?}");
    assert_eq!(error.setting(), Some(Setting::Proxy));
    let printed = format!("{error:?} {}", serde_json::json!(error));
    assert!(!printed.contains("hunter2") && !printed.contains(LOGIN), "{printed}");
}

#[tokio::test]
async fn a_plain_request_goes_to_the_proxy_with_its_login() {
    let proxy = Site::serving(Reply::text("relayed"));
    let tool = local().network(through("http", proxy.port())).build().unwrap();
    assert_eq!(get(&tool, "http://site.test/a").await.unwrap().content, "relayed");
    assert_eq!(targets(&proxy), ["http://site.test/a"]);
    assert_eq!(proxy.requests()[0].header("proxy-authorization"), Some(LOGIN));
}

#[tokio::test]
async fn https_is_tunnelled_and_the_site_never_sees_the_login() {
    let site = Site::tls(|_| Reply::text("tunnelled"));
    let proxy = Tunnel::to(&site).await;
    let network = through("http", proxy.port()).add_root_certificates(site.certificate());
    let output =
        get(&local().network(network).build().unwrap(), named(&site, "site.test", "/")).await;
    assert_eq!(output.unwrap().content, "tunnelled");
    let head = &proxy.heads()[0];
    assert!(head.starts_with("CONNECT site.test:") && head.contains(LOGIN), "{head}");
    assert_eq!(site.requests()[0].header("proxy-authorization"), None);
}

#[tokio::test]
async fn the_target_is_still_judged_even_if_it_is_the_proxy() {
    let proxy = Site::serving(Reply::text("relayed"));
    let tool = guarded().network(through("http", proxy.port())).build().unwrap();
    for host in ["site.test", "proxy.test", "127.0.0.1"] {
        let error = get(&tool, named(&proxy, host, "/")).await.unwrap_err();
        assert_eq!(error.code(), Code::DisallowedUrl, "{host}");
    }
    let unknown = get(&tool, "http://only-the-proxy-knows.invalid/").await.unwrap_err();
    assert_eq!(unknown.setting(), Some(Setting::TrustProxyDns));
    assert!(unknown.message().contains("trust_proxy_dns") && !unknown.render().contains("proxy"));
    assert_eq!(proxy.connections(), 0);
}

#[tokio::test]
async fn trusting_the_proxy_skips_the_lookup_and_nothing_else() {
    let proxy = Site::serving(Reply::text("relayed"));
    let trusting = || guarded().trust_proxy_dns(true);
    let proxied = trusting().network(through("http", proxy.port())).build().unwrap();
    assert_eq!(
        get(&proxied, "http://only-the-proxy-knows.invalid/").await.unwrap().content,
        "relayed"
    );
    let direct = trusting().build().unwrap();
    for (tool, host) in [(&proxied, "127.0.0.1"), (&proxied, "localhost"), (&direct, "site.test")] {
        assert_eq!(
            get(tool, named(&proxy, host, "/")).await.unwrap_err().code(),
            Code::DisallowedUrl
        );
    }
    assert_eq!(proxy.requests().len(), 1);
}

#[tokio::test]
async fn an_http_proxys_refusal_is_final() {
    for (scheme, status) in [("https", 403), ("https", 407), ("http", 407)] {
        let proxy = Site::serving(Reply::empty(status));
        let tool = local().network(through("http", proxy.port())).build().unwrap();
        assert_proxys_refusal(&get(&tool, format!("{scheme}://site.test/")).await.unwrap_err());
    }
}

#[tokio::test]
async fn a_socks_proxys_refusal_is_final() {
    let no_method: &[&[u8]] = &[&[5, 0xFF]];
    let bad_login: &[&[u8]] = &[&[5, 2], &[1, 1]];
    let against_the_rules: &[&[u8]] = &[&[5, 2], &[1, 0], &[5, 2, 0, 1, 0, 0, 0, 0, 0, 0]];
    for answers in [no_method, bad_login, against_the_rules] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let network = through("socks5h", listener.local_addr().unwrap().port());
        let tool = local().network(network).build().unwrap();
        let proxy = async {
            let (mut socket, _) = listener.accept().await.unwrap();
            for answer in answers {
                assert!(socket.read(&mut [0; 512]).await.unwrap() > 0);
                socket.write_all(answer).await.unwrap();
            }
            socket
        };
        let (outcome, _) = tokio::join!(get(&tool, "http://site.test/"), proxy);
        assert_proxys_refusal(&outcome.unwrap_err());
    }
}

#[tokio::test]
async fn a_proxys_outage_is_named_and_may_pass() {
    let ((_held, closed), busy) = (closed_port(), Site::serving(Reply::empty(503)));
    let cases = [
        (closed.clone(), "http", "gave no connection"),
        (closed.clone(), "https", "gave no connection"),
        (closed.replace("http", "socks5h"), "https", "gave no connection"),
        ("http://unknown.invalid:1".into(), "https", "no such name"),
        (busy.url(""), "https", "answered 503"),
    ];
    for (proxy, scheme, words) in cases {
        let (proxy_scheme, address) = proxy.split_once("://").unwrap();
        let network = Network::new().proxy(format!("{proxy_scheme}://me:hunter2@{address}"));
        let tool = local().network(network).build().unwrap();
        let error = get(&tool, format!("{scheme}://site.test/")).await.unwrap_err();
        assert_eq!(
            (error.is_retryable(), error.setting()),
            (true, Some(Setting::Proxy)),
            "{error}"
        );
        let message = error.message();
        assert!(
            message.contains(&format!("the proxy {address}")) && message.contains(words),
            "{error}"
        );
        assert!(!format!("{error:?}").contains("hunter2") && !error.render().contains(address));
    }
    for request in busy.requests() {
        assert_eq!((&*request.method, &*request.target), ("CONNECT", "site.test:443"));
        assert_eq!(request.header("proxy-authorization"), Some(LOGIN));
    }
}

#[tokio::test]
async fn a_sites_fault_behind_a_tunnel_is_not_the_proxys() {
    let site = Site::serving(Reply::text("not TLS"));
    let proxy = Tunnel::to(&site).await;
    let tool = local().network(through("http", proxy.port())).build().unwrap();
    assert_eq!(get(&tool, "https://site.test/").await.unwrap_err().setting(), None);
}

#[tokio::test]
async fn socks_means_version_five_with_the_address_that_was_judged() {
    let (site, listener) =
        (Site::serving(Reply::text("relayed")), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let network = Network::new().proxy(format!("socks://{}/", listener.local_addr().unwrap()));
    let tool = local().network(network).build().unwrap();
    let proxy = async {
        let (mut client, _) = listener.accept().await.unwrap();
        let (mut greeting, mut request) = ([0; 3], [0; 10]);
        client.read_exact(&mut greeting).await.unwrap();
        client.write_all(&[5, 0]).await.unwrap();
        client.read_exact(&mut request).await.unwrap();
        assert_eq!(request, [5, 1, 0, 1, 127, 0, 0, 1, 0, 80]);
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await.unwrap();
        let mut server = TcpStream::connect(("127.0.0.1", site.port())).await.unwrap();
        copy_bidirectional(&mut client, &mut server).await
    };
    tokio::select! {
        outcome = get(&tool, "http://site.test/") => assert_eq!(outcome.unwrap().content, "relayed"),
        ended = proxy => panic!("{ended:?}"),
    }
}
