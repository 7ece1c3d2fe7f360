//! The examples are the files beside this package's manifest. This library only compiles the Rust
//! snippets of the docs.
