#![doc = include_str!("../README.md")]

mod chat;
mod responses;
mod streamed;

pub use chat::ChatTools;
pub use responses::ResponsesTools;
pub use streamed::StreamedCalls;
pub use webtools_core::*;
