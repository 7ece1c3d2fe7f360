//! A real browser, through the tool. Where none is installed these tests say so and pass, unless
//! `WEBTOOLS_TEST_BROWSER` names the one to use.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

// Other systems have one loopback address, and no `/proc`.
#[cfg(target_os = "linux")]
mod escapes;
#[cfg(target_os = "linux")]
mod life_cycle;
mod reading;
mod requests;
mod support;
