//! The examples are the files beside this package's manifest. This library only compiles the Rust
//! snippets of the docs.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/frameworks.md")]
struct Frameworks;

#[cfg(doctest)]
#[doc = include_str!("../../docs/fetch.md")]
struct Fetch;

#[cfg(doctest)]
#[doc = include_str!("../../docs/downloads.md")]
struct Downloads;

#[cfg(doctest)]
#[doc = include_str!("../../docs/documents.md")]
struct Documents;

#[cfg(doctest)]
#[doc = include_str!("../../docs/search.md")]
struct Search;

#[cfg(doctest)]
#[doc = include_str!("../../docs/browser.md")]
struct Browser;

#[cfg(doctest)]
#[doc = include_str!("../../docs/readers.md")]
struct Readers;

#[cfg(doctest)]
#[doc = include_str!("../../docs/pictures.md")]
struct Pictures;

#[cfg(doctest)]
#[doc = include_str!("../../docs/fleet.md")]
struct Fleet;
