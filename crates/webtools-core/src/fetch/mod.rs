//! `web_fetch`: a URL in, a window of Markdown out.
//!
//! A [`FetchSource`] gives a whole [`Page`]. The tool, [`WebFetch`](crate::WebFetch), keeps it in
//! memory and cuts a [`FetchOutput`] from it: a window, or the passages that match some words.
//! [`FetchOutput::render`] and [`FetchError::render`] give the text for the model.
//!
//! The built-in source is a [`download`] and then a [`converter`](crate::converter), and either can
//! be used alone. For some sites, a [`Reader`] takes the content from their API.

// Each module imports only from those above it.
pub(crate) mod contract;

mod deadline;

pub(crate) mod converter;
pub mod download;
pub(crate) mod page;

mod manners;
mod source;

mod readers;

mod last_read;
mod reading;

pub(crate) mod tool;

mod builder;

pub use builder::{BuiltInSource, CustomSource, WebFetchBuilder};
pub use contract::{
    DEFAULT_CACHE_BYTES, DEFAULT_CACHE_TIME, DEFAULT_MAX_BYTES, DEFAULT_MAX_DOCUMENT_BYTES,
    DEFAULT_MAX_REDIRECTS, DEFAULT_PAGE_CHARS, DEFAULT_TIMEOUT, FetchError, FetchErrorCode,
    FetchInput, FetchOutput, Heading, Match, NAME,
};
pub use page::{Citation, Page, Validators};
pub use readers::{Forge, UnknownForge};
pub use source::{
    FetchRequest, FetchSource, Fetched, HttpSource, Reader, ReaderRequest, RenderRequest, Rendered,
    Renderer,
};
pub use webtools_convert::{Format, Image, Metadata, Via};
