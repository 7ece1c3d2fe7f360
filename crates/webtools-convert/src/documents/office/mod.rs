//! Text documents and presentations.
//!
//! Each format's reader takes the facts from its file and fills the [`model`], and one [`writer`] turns
//! that into text. No library gives these facts whole: raised digits, sign fonts, text boxes, headers.

mod charts;
pub(super) mod doc;
pub(super) mod docx;
pub(super) mod epub;
mod fields;
mod lengths;
mod math;
pub(super) mod model;
mod numbering;
pub(super) mod open_document;
mod parts;
pub(super) mod ppt;
pub(super) mod pptx;
mod reading_order;
pub(super) mod rtf;
mod story;
pub(super) mod writer;
