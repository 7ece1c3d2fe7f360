//! Turning to the next source.

use std::time::Duration;

use webtools_core::WebSearch;
use webtools_core::search::SearchErrorCode::{
    self, InvalidInput, PaymentRequired, RateLimited, Timeout, Unauthorized, Unavailable,
};
use webtools_core::search::{Fallback, SearchError, SearchInput, SearchOutput};

use crate::support::{Canned, Stuck};

fn answering(provider: &str) -> Canned {
    Canned(Ok(SearchOutput::new(provider, vec![])))
}

fn failing(code: SearchErrorCode) -> Canned {
    Canned(Err(SearchError::new(code, "failed")))
}

/// The provider that answered, or the failure's code.
async fn outcome(sources: Fallback) -> Result<String, SearchErrorCode> {
    let tool = WebSearch::builder(sources).timeout(Duration::from_secs(600)).build().unwrap();
    let result = tool.search(SearchInput::new("tides")).await;
    result.map(|output| output.provider).map_err(|error| error.code().clone())
}

#[tokio::test]
async fn only_a_source_that_is_down_limited_or_spent_gives_way() {
    for code in [Unavailable, Timeout, RateLimited, PaymentRequired] {
        let sources = Fallback::new(failing(code.clone())).or(failing(code)).or(answering("third"));
        assert_eq!(outcome(sources).await.as_deref(), Ok("third"));
    }
    for code in [InvalidInput, Unauthorized] {
        assert_eq!(
            outcome(Fallback::new(failing(code.clone())).or(answering("second"))).await,
            Err(code)
        );
    }
    assert_eq!(
        outcome(Fallback::new(answering("first")).or(answering("second"))).await.as_deref(),
        Ok("first")
    );
}

#[tokio::test]
async fn when_all_fail_search_is_worth_retrying_if_any_source_is() {
    let cases = [
        (RateLimited, PaymentRequired, RateLimited),
        (PaymentRequired, RateLimited, RateLimited),
        (RateLimited, Unauthorized, Unauthorized),
    ];
    for (first, second, reported) in cases {
        assert_eq!(outcome(Fallback::new(failing(first)).or(failing(second))).await, Err(reported));
    }
}

#[tokio::test(start_paused = true)]
async fn a_source_that_hangs_leaves_time_for_the_next() {
    assert_eq!(
        outcome(Fallback::new(Stuck).or(answering("second"))).await.as_deref(),
        Ok("second")
    );
}
