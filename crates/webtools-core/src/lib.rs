//! `web_search` and `web_fetch` for Rust agents, independent of any framework.
//!
//! The model chooses what to read. The host chooses policy, limits, provider and billing. Each call
//! yields text for the model, and a typed output or error for the host.
//!
//! [`WebTools`] puts both tools behind the two things that every harness needs:
//!
//! ```no_run
//! use webtools_core::WebTools;
//!
//! # async fn demo() -> Result<(), webtools_core::BuildError> {
//! let tools = WebTools::from_env()?;
//! for tool in tools.definitions() {
//!     println!("{}: {} {}", tool.name, tool.description, tool.schema);
//! }
//! if let Some(result) = tools.call("web_fetch", r#"{"url": "docs.rs/tokio"}"#).await {
//!     println!("{}", result.render());
//! }
//! # Ok(()) }
//! ```
//!
//! [`WebFetch`] and [`WebSearch`] are the tools themselves, and work with no model. Each gets its
//! data from a source that can be replaced or wrapped: see [`fetch`] and [`search`]. A
//! [`Conversation`] adds limits for one conversation, and a [`Scope`] those of one tenant. Replicas
//! share a [`store`].
//!
//! Calls need a tokio runtime with time and I/O enabled. Dropping a call's future cancels it.

mod arguments;
mod cause;
mod clock;
mod conversation;
mod definition;
mod digest;
pub mod fetch;
mod flights;
mod network;
pub mod policy;
mod scope;
pub mod search;
mod setting;
mod shelf;
pub mod store;
mod text;
mod toolset;
mod untrusted;
mod waiting;

pub mod converter {
    //! Turning a downloaded body into the text that a model reads.
    //!
    //! The default is [`LocalConverter`]. [`ProcessConverter`] keeps document parsers out of this
    //! process, and [`WorkersAiConverter`] uses a service. Set one of those, or your own, with
    //! [`WebFetchBuilder::converter`](crate::fetch::WebFetchBuilder::converter).

    pub use webtools_convert::{Converted, Definition, Kind};

    #[cfg(feature = "ocr")]
    pub use crate::fetch::converter::OcrConverter;
    #[doc(hidden)]
    pub use crate::fetch::converter::child;
    pub use crate::fetch::converter::{
        ConvertRequest, Converter, DEFAULT_CHILD_MEMORY_BYTES, LocalConverter, ProcessConverter,
        WorkersAiConverter, WorkersAiConverterBuilder,
    };
}

/// Put this on an `impl` of any of this crate's async traits.
pub use async_trait::async_trait;
pub use conversation::Conversation;
pub use definition::{ToolDefinition, ToolKind};
pub use fetch::tool::WebFetch;
pub use network::Network;
pub use scope::{Scope, ScopeBuilder};
pub use search::tool::WebSearch;
pub use setting::{BuildError, Setting};
pub use toolset::{Answers, Batch, ToolResult, WebTools};

const _: () = {
    const fn is_shareable<T: Clone + Send + Sync>() {}
    is_shareable::<(WebTools, WebFetch, WebSearch, Conversation, ToolResult, fetch::Page)>();
    is_shareable::<(fetch::download::Downloader, Scope)>();

    const fn is_unwind_safe<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    is_unwind_safe::<(fetch::FetchRequest, fetch::Page, policy::Hop, converter::ConvertRequest)>();
    is_unwind_safe::<fetch::WebFetchBuilder<()>>();
};
