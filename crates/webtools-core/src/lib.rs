//! `web_search` and `web_fetch` for Rust agents.
