//! `web_fetch`: a URL in, a window of Markdown out.
//!
//! A [`FetchSource`] gives a whole [`Page`]. The tool, [`WebFetch`](crate::WebFetch), keeps it in
//! memory and cuts a [`FetchOutput`] from it: a window, or the passages that match some words.
//! [`FetchOutput::render`] and [`FetchError::render`] give the text for the model.

mod builder;
mod contract;
mod page;
mod source;
pub(crate) mod tool;

pub use builder::{
    BuiltInSource, CustomSource, DEFAULT_CACHE_BYTES, DEFAULT_CACHE_TIME, DEFAULT_MAX_BYTES,
    DEFAULT_MAX_DOCUMENT_BYTES, DEFAULT_MAX_REDIRECTS, DEFAULT_PAGE_CHARS, DEFAULT_TIMEOUT,
    WebFetchBuilder,
};
pub use contract::{FetchError, FetchErrorCode, FetchInput, FetchOutput, Heading, Match, NAME};
pub use page::Page;
pub use source::{FetchRequest, FetchSource, Fetched, HttpSource, Validators};
pub(crate) use source::{PageKey, Version};
pub use webtools_convert::{Format, Via};
