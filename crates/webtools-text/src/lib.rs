#![doc = include_str!("../README.md")]

mod blocks;
mod data;
mod document;
mod find;
mod fragment;
mod index;
mod inline;
mod line;
mod lines;
mod links;
mod outline;
mod phrase;
mod sections;
mod tables;
mod titles;
mod window;

pub use document::{Document, Origin};
// The items that are hidden from the docs are for the core alone, which requires this very version.
#[doc(hidden)]
pub use find::PageScore;
pub use find::{FindLimits, Found, Listing, ListingKind, Match, MultiPageSearch};
#[doc(hidden)]
pub use fragment::pdf_page_in;
#[doc(hidden)]
pub use line::{abridge, counted, one_line, prefix};
pub use links::Link;
pub use outline::{Heading, thin_outline};
pub use tables::{Row, Table};
pub use window::Window;
