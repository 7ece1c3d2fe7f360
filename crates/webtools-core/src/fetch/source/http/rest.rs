//! Leaves an API alone until its limit resets, since pressing on can bring a ban.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use memchr::memmem;
use moka::sync::Cache;

use crate::fetch::download::Download;

/// A server's word is web text, so it gets a bound. The longest quota that we know is a day's.
const LONGEST: Duration = Duration::from_hours(24);
/// What GitHub asks for when it names no time.
const UNSTATED: Duration = Duration::from_mins(1);
const MOST_ORIGINS: u64 = 1000;

/// When readers may next ask each origin. Clones share it.
#[derive(Clone)]
pub(super) struct Rests(Cache<String, Instant>);

impl Default for Rests {
    fn default() -> Self {
        Self(Cache::builder().max_capacity(MOST_ORIGINS).time_to_live(LONGEST).build())
    }
}

impl Rests {
    pub(super) fn time_left(&self, origin: &str) -> Option<Duration> {
        self.0.get(origin)?.checked_duration_since(Instant::now()).filter(|it| !it.is_zero())
    }

    pub(super) fn begin(&self, origin: &str, time: Duration) {
        let time = time.min(LONGEST).max(self.time_left(origin).unwrap_or_default());
        self.0.insert(origin.to_owned(), Instant::now() + time);
    }
}

/// The rest that a response calls for. The last request of a quota succeeds, and still does.
pub(super) fn asked_by(Download { head, body, .. }: &Download) -> Option<Duration> {
    let number = |name: &str| {
        let names = [format!("x-ratelimit-{name}"), format!("ratelimit-{name}")];
        names.iter().find_map(|name| head.header(name)?.parse::<u64>().ok())
    };
    let is_spent = number("remaining") == Some(0);
    let is_refusal = match head.status() {
        429 => true,
        403 => head.retry_after().is_some() || memmem::find(body, b"rate limit").is_some(),
        503 => head.retry_after().is_some(),
        _ => false,
    };
    let reset = || number("reset").filter(|_| is_spent).map(|it| until(it, head.header("date")));
    let wait = (is_spent || is_refusal).then(|| head.retry_after().or_else(reset))?;
    Some(wait.unwrap_or(UNSTATED).min(LONGEST)).filter(|wait| !wait.is_zero())
}

/// A reset is a moment by the server's clock or, if it is too small for one, a number of seconds.
fn until(reset: u64, date: Option<&str>) -> Duration {
    let reset = Duration::from_secs(reset);
    let now =
        date.and_then(|it| httpdate::parse_http_date(it).ok()).unwrap_or_else(SystemTime::now);
    match now.duration_since(UNIX_EPOCH) {
        Ok(now) if reset > LONGEST => reset.saturating_sub(now),
        _ => reset,
    }
}
