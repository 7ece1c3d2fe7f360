//! Turns at a host.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use testkit::{Reply, Site};
use webtools_core::Setting;
use webtools_core::fetch::FetchErrorCode as Code;

use super::{lasting, text};
use crate::support::{get, local, named};

#[tokio::test]
async fn requests_are_spaced_and_redirects_count() {
    let site = Site::new(|request| match request.target.strip_prefix("/link") {
        Some(rest) => Reply::redirect(rest),
        None => Reply::text("a"),
    });
    let (tool, began) = (local().host_rate(20.0).build().unwrap(), Instant::now());
    let outcomes = join_all((0..4).map(|nth| get(&tool, site.url(&format!("/link/{nth}"))))).await;
    assert!(outcomes.iter().all(Result::is_ok));
    assert!(began.elapsed() >= 7 * Duration::from_millis(50));
}

#[tokio::test]
async fn a_turn_past_the_deadline_is_refused_but_for_stored_pages_and_other_hosts() {
    let (site, tool) =
        (Site::serving(lasting(Reply::text("a"))), local().host_rate(0.001).build().unwrap());
    for url in [site.url("/"), site.url("/"), named(&site, "other.test", "/")] {
        get(&tool, url).await.unwrap();
    }
    let error = get(&tool, site.url("/more")).await.unwrap_err();
    assert_eq!((error.code(), error.is_retryable()), (Code::RateLimited, true));
    assert!(error.retry_after().is_some_and(|wait| (900..=1000).contains(&wait.as_secs())));
    assert!(error.render().contains("may not be asked again so soon. Do not retry for"));
    assert_eq!(site.requests().len(), 2);
}

#[tokio::test]
async fn retry_after_is_waited_out_or_passed_on() {
    for (status, seconds, expected) in
        [(503, "1", Ok("a".into())), (429, "99999999999999", Err(Code::RateLimited))]
    {
        let site = Site::new(move |request| match &*request.target {
            "/first" => Reply::empty(status).header("retry-after", seconds),
            _ => Reply::text("a"),
        });
        let (tool, began) = (local().host_rate(1000.0).build().unwrap(), Instant::now());
        assert_eq!(text(get(&tool, site.url("/first")).await), Err(Code::HttpError));
        assert_eq!(text(get(&tool, site.url("/second")).await), expected);
        assert!(expected.is_err() || began.elapsed() >= Duration::from_secs(1));
    }
}

#[test]
fn a_rate_must_be_a_rate() {
    for rate in [0.0, -1.0, f64::NAN, 1e-300] {
        assert_eq!(local().host_rate(rate).build().unwrap_err().setting(), Setting::HostRate);
    }
    assert!(local().host_rate(f64::INFINITY).build().is_ok());
}
