//! `webtools mcp --http`, as its operator and its clients meet it.

#![allow(clippy::unwrap_used, reason = "a helper's panic fails its test, as it should")]

mod replica;
mod server;
mod tenants;
