//! No spelling of a forbidden URL passes the policy. `check` makes no lookup and opens no socket.

#![no_main]

use std::net::Ipv4Addr;
use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};
use url::{Host, Url};
use webtools_core::{Network, WebFetch};

const BLOCKED: &str = "blocked.test";
const MAX_URL_CHARS: usize = 2000;

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());

static FETCH: LazyLock<WebFetch> = LazyLock::new(|| {
    let blocked = [BLOCKED.to_owned(), format!("*.{BLOCKED}")];
    WebFetch::builder().network(Network::new().no_proxy()).blocked_hosts(blocked).build().unwrap()
});

libfuzzer_sys::fuzz_target!(|written: &str| {
    let check = |url: &str| RUNTIME.block_on(FETCH.check(url));
    let passed = match check(written) {
        Ok(passed) => passed,
        Err(error) => return assert!(!error.is_retryable() && !error.render().is_empty()),
    };
    let url = Url::parse(&passed).unwrap();
    assert!(matches!(url.scheme(), "http" | "https"), "{url}");
    assert_eq!((url.username(), url.password(), url.fragment()), ("", None, None));
    assert!(!is_forbidden(url.host().unwrap()), "{url}");
    // The limit applies to a URL as written, which percent-encoding may then take past it.
    if passed.len() <= MAX_URL_CHARS {
        assert_eq!(check(&passed).unwrap(), passed, "a normalised URL stays as it is");
    }
});

/// A second opinion that shares no code with the policy, and so covers only the plain cases.
fn is_forbidden(host: Host<&str>) -> bool {
    match host {
        Host::Domain(name) => {
            let dotted = format!(".{}", name.trim_end_matches('.'));
            let tails = [".localhost", ".internal", ".local", &format!(".{BLOCKED}")];
            tails.iter().any(|tail| name.contains('.') && dotted.ends_with(tail))
                || name == "localhost"
        }
        Host::Ipv4(address) => is_local(address),
        Host::Ipv6(address) => {
            address.is_loopback()
                || address.is_unspecified()
                || address.is_multicast()
                || address.is_unique_local()
                || address.is_unicast_link_local()
                || address.to_ipv4_mapped().is_some_and(is_local)
        }
    }
}

fn is_local(address: Ipv4Addr) -> bool {
    address.is_loopback()
        || address.is_private()
        || address.is_link_local()
        || address.is_unspecified()
        || address.is_multicast()
        || address.is_broadcast()
}
