//! Which URLs a model may read.
//!
//! The rules are set on [`WebFetchBuilder`](crate::fetch::WebFetchBuilder). They are plain
//! functions that open no socket. The tool applies the host lists and the hook to every call's URL,
//! and the download applies all the rules to every hop and to each address as it is about to be
//! dialled. This module holds the two parts that a host can replace, the [`UrlHook`] and the
//! [`Lookup`].

mod address;
mod caller;
mod gate;
mod hook;
mod hosts;
mod lookup;
mod rules;
mod target;
mod trail;

pub(crate) use caller::Caller;
pub(crate) use gate::{Gate, Pass};
pub use hook::{Hop, UrlHook, Verdict};
pub(crate) use hosts::HostFilter;
pub use lookup::{Lookup, StaticLookup, SystemLookup};
pub(crate) use rules::{Policy, PolicySettings, Refusal, check_form};
pub(crate) use target::{MAX_URL_CHARS, before_fragment, parse_url, without_fragment};
pub(crate) use trail::{StoredStep, Trail};
