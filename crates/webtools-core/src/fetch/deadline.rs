//! The one deadline of a call.

use std::time::Instant;

use super::contract::FetchError;

pub(super) async fn within_deadline<T>(
    deadline: Instant,
    url: Option<&str>,
    work: impl Future<Output = Result<T, FetchError>>,
) -> Result<T, FetchError> {
    tokio::select! {
        // The work has limits of its own that may end in the same instant, with a vaguer error.
        biased;
        () = tokio::time::sleep_until(deadline.into()) => {
            Err(url.into_iter().fold(FetchError::timeout(), FetchError::with_url))
        }
        result = work => result,
    }
}
