//! The one deadline of a call.

use super::contract::FetchError;
use crate::clock::Deadline;

pub(super) async fn within_deadline<T>(
    deadline: impl Into<Deadline>,
    url: Option<&str>,
    work: impl Future<Output = Result<T, FetchError>>,
) -> Result<T, FetchError> {
    let deadline = deadline.into();
    tokio::select! {
        // The work has limits of its own that may end in the same instant, with a vaguer error.
        biased;
        () = deadline.passed() => {
            Err(url.into_iter().fold(FetchError::timeout(), FetchError::with_url))
        }
        result = work => result,
    }
}
