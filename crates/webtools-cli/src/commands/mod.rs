//! A module for each subcommand, with its arguments and its `run`.

pub(crate) mod check;
pub(crate) mod convert;
pub(crate) mod fetch;
pub(crate) mod mcp;
pub(crate) mod search;
