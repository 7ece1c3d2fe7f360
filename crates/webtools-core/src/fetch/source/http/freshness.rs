//! How long a server says that its response may be reused.

use std::time::{Duration, SystemTime};

use http::header::{CACHE_CONTROL, EXPIRES};
use http::{HeaderMap, Request, Response, StatusCode};
use http_cache_semantics::{CacheOptions, CachePolicy};

/// `None` if the response sets no bound of its own: a permanent redirect or a 304 that states
/// none. No lifetime is ever guessed, since a model that asks again wants what is there now.
pub(super) fn lifetime(status: StatusCode, headers: &HeaderMap) -> Option<Duration> {
    lifetime_at(status, headers, SystemTime::now())
}

fn lifetime_at(status: StatusCode, headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    if !headers.contains_key(CACHE_CONTROL) && !headers.contains_key(EXPIRES) {
        return (!matches!(status.as_u16(), 301 | 304 | 308)).then_some(Duration::ZERO);
    }
    let mut response = Response::new(());
    *response.headers_mut() = headers.clone();
    // A 304 is not stored itself: its headers renew the 200 that was.
    *response.status_mut() =
        if status == StatusCode::NOT_MODIFIED { StatusCode::OK } else { status };
    let options = CacheOptions {
        shared: false,
        cache_heuristic: 0.0,
        immutable_min_time_to_live: Duration::ZERO,
        ..CacheOptions::default()
    };
    Some(CachePolicy::new_options(&Request::new(()), &response, now, options).time_to_live(now))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stated_lifetime_counts() {
        let cases = [
            (200, "last-modified: Thu, 01 Jan 1970 00:00:00 GMT", Some(0)),
            (200, "cache-control: private, max-age=60\nage: 15", Some(45)),
            (200, "cache-control: max-age=60, no-cache", Some(0)),
            (200, "cache-control: max-age=60, no-store", Some(0)),
            (200, "cache-control: max-age=60\nvary: *", Some(0)),
            (200, "cache-control: max-age=60\nage: 18446744073709551615", Some(0)),
            (200, "expires: Thu, 01 Jan 1970 00:02:00 GMT", Some(120)),
            (200, "expires: 0", Some(0)),
            (302, "", Some(0)),
            (301, "", None),
            (304, "", None),
            (304, "cache-control: max-age=60", Some(60)),
        ];
        for (status, lines, seconds) in cases {
            let pairs = lines.lines().map(|line| line.split_once(": ").unwrap());
            let headers = pairs
                .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
                .collect();
            let lifetime =
                lifetime_at(status.try_into().unwrap(), &headers, SystemTime::UNIX_EPOCH);
            assert_eq!(lifetime.map(|time| time.as_secs()), seconds, "{status} {lines}");
        }
    }
}
