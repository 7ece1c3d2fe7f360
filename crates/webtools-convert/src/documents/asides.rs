//! How comments and hidden text stand among a document's own words, the same in every format.

/// What goes before and after hidden text.
pub(super) const HIDDEN: [&str; 2] = ["[Hidden: ", "]"];

pub(super) fn comment(text: &str) -> String {
    format!("[Comment: {text}]")
}
