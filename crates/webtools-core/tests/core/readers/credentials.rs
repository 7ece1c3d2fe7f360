//! A token goes to its origin, and nowhere else.

use testkit::Reply;
use webtools_core::Setting;

use super::github::issue;
use super::{Web, plain};
use crate::support::{get, local};

#[tokio::test]
async fn a_credential_is_decided_again_at_each_hop() {
    let web = Web::of([
        ("api.github.com/repos/o/r/issues/1", Reply::redirect("https://other.example.com/")),
        ("other.example.com/", Reply::redirect("https://api.github.com:8443/")),
        ("api.github.com:8443/", Reply::redirect("https://api.github.com/moved")),
        ("api.github.com/moved", Reply::json(issue(0))),
        ("github.com/about", plain()),
    ])
    .await;
    let builder =
        web.builder().credential("https://API.github.com/", "authorization", "Bearer hunter2\n");
    assert!(!format!("{builder:?}").contains("hunter2"));
    let tool = builder.build().unwrap();
    for url in ["https://github.com/o/r/issues/1", "https://github.com/about"] {
        let _ = get(&tool, url).await.unwrap();
    }
    let requests = web.site.requests();
    let sent: Vec<_> = requests.iter().map(|request| request.header("authorization")).collect();
    assert_eq!(sent, [Some("Bearer hunter2"), None, None, Some("Bearer hunter2"), None]);
}

#[test]
fn a_bad_credential_is_refused_and_not_quoted() {
    let cases = [
        ("a.test", "authorization", "hunter2"),
        ("https://a.test/api", "authorization", "hunter2"),
        ("https://*.a.test", "authorization", "hunter2"),
        ("https://hunter2@a.test", "authorization", "b"),
        ("https://a.test", "Bearer hunter2", "b"),
        ("https://a.test", "host", "hunter2"),
        ("https://a.test", "authorization", "hunter2\nx: y"),
        ("https://a.test", "authorization", " "),
    ];
    for (origin, header, value) in cases {
        let error = local().credential(origin, header, value).build().unwrap_err();
        assert_eq!(error.setting(), Setting::OriginCredential, "{origin} {header}");
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
}
