//! A bad setting is an error when the tool is built, and names itself.

use std::time::Duration;

use webtools_core::search::SearchService;
use webtools_core::{Conversation, Network, Setting};

use crate::support::{direct, local, searching};

#[test]
fn fetch() {
    let cases = [
        (local().name("web fetch"), Setting::Name),
        (local().timeout(Duration::ZERO), Setting::Timeout),
        (local().timeout(Duration::MAX), Setting::Timeout),
        (local().page_chars(0), Setting::PageChars),
        (local().max_bytes(0), Setting::MaxBytes),
        (local().max_redirects(21), Setting::MaxRedirects),
        (local().allowed_hosts(["https://a.test"]), Setting::AllowedHosts),
        (local().blocked_hosts([""]), Setting::BlockedHosts),
        (local().allowed_nets(["127.0.0.0/33"]), Setting::AllowedNets),
        (local().language("en\r\nx: y"), Setting::Language),
        (local().network(direct().user_agent("")), Setting::UserAgent),
        (local().network(direct().add_root_certificates("not PEM")), Setting::RootCertificates),
        (local().network(Network::new().proxy("ftp://proxy.test")), Setting::Proxy),
        (local().network(Network::new().proxy("")), Setting::Proxy),
    ];
    for (builder, setting) in cases {
        assert_eq!(builder.build().unwrap_err().setting(), setting);
    }
    assert_eq!(Conversation::new().allow_url("tides").unwrap_err().setting(), Setting::SeenUrls);
}

#[test]
fn search() {
    let tool = || searching(vec![]);
    let cases = [
        (tool().name(""), Setting::Name),
        (tool().timeout(Duration::ZERO), Setting::Timeout),
        (tool().max_results(0), Setting::MaxResults),
        (tool().max_results(11), Setting::MaxResults),
        (tool().description_chars(0), Setting::DescriptionChars),
        (tool().allowed_hosts(["a.test/docs"]), Setting::AllowedHosts),
    ];
    for (builder, setting) in cases {
        assert_eq!(builder.build().unwrap_err().setting(), setting);
    }
}

#[test]
fn search_services() {
    let cloudflare = || SearchService::cloudflare("account", "hunter2");
    let cases = [
        (SearchService::brave(" "), Setting::Credentials),
        (SearchService::exa("hunter2\nx: y"), Setting::Credentials),
        (SearchService::cloudflare("..", "hunter2"), Setting::Credentials),
        (SearchService::searxng("me:hunter2@a.test"), Setting::BaseUrl),
        (SearchService::searxng("http://a.test/?key=hunter2"), Setting::BaseUrl),
        (SearchService::tavily("hunter2").gateway("main"), Setting::Gateway),
        (cloudflare().gateway(""), Setting::Gateway),
        (cloudflare().provider("bing"), Setting::Provider),
        (cloudflare().byok_alias("my key"), Setting::ByokAlias),
        (cloudflare().byok_alias("a".repeat(65)), Setting::ByokAlias),
    ];
    for (builder, setting) in cases {
        let error = builder.network(direct()).build().unwrap_err();
        assert_eq!(error.setting(), setting, "{error}");
        assert!(!error.to_string().contains("hunter2"));
    }
}
