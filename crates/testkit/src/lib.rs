//! Real HTTP and TLS servers on loopback, for tests.
//!
//! A [`Site`] answers each [`Request`] with the [`Reply`] that a closure gives, and records it. It
//! also serves as a plain HTTP proxy; a [`Tunnel`] is a proxy that passes connections on. A
//! [`RawSite`] sends what no HTTP library would. A [`Redis`] is an installed server.

mod raw;
mod redis;
mod reply;
#[cfg(feature = "sample")]
pub mod sample;
mod site;
mod tls;
mod tunnel;

use std::time::Duration;

pub use raw::RawSite;
pub use redis::Redis;
pub use reply::Reply;
pub use site::{Request, Site};
pub use tunnel::Tunnel;

/// An image of one pixel.
pub const GIF: &[u8] =
    b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xFF\xFF\xFF,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

/// Waits for something that another task or process is about to do.
///
/// # Panics
///
/// It has not happened after 30 seconds, which is a hang and not a slow machine.
pub async fn eventually(what: &str, has_happened: impl Fn() -> bool) {
    for _ in 0..3000 {
        if has_happened() {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("this never happened: {what}");
}
