//! Chooses a page's main content.

use super::attr::Attr;
use super::dom::Node;
use super::page::{Page, Role};
use crate::{Error, Input};

pub(super) struct Selection {
    kept: Vec<bool>,
    /// A title to write first, as no kept heading gives it.
    pub missing_title: Option<String>,
    pub left_out_much: bool,
}

impl Selection {
    pub(super) fn everything(page: &Page<'_>) -> Self {
        Self { kept: vec![true; page.dom.len()], missing_title: None, left_out_much: false }
    }

    pub(super) fn keeps(&self, node: Node<'_>) -> bool {
        self.kept[node.id]
    }
}

pub(super) fn main_content(
    page: &Page<'_>,
    _title: Option<&str>,
    _input: &Input<'_>,
) -> Result<Selection, Error> {
    let mut selection = Selection::everything(page);
    for node in page.dom.root().descendants().filter(|&node| is_chrome(node)) {
        selection.kept[node.id] = false;
    }
    Ok(selection)
}

/// A part that the page itself declares to be no content.
fn is_chrome(node: Node<'_>) -> bool {
    matches!(node.tag(), "nav" | "footer" | "dialog")
        || (node.tag() == "header" && node.parent().tag() == "body")
        || matches!(node.attr(Attr::Role), Some("navigation" | "banner" | "contentinfo" | "dialog"))
}

/// The bytes of text outside the page's menus and footers, counted up to `enough`.
pub(super) fn prose_length(page: &Page<'_>, enough: usize) -> usize {
    let (mut length, mut chrome_until) = (0, 0);
    for node in page.shown(page.dom.root()) {
        if length >= enough {
            break;
        } else if node.id < chrome_until {
            continue;
        } else if page.role(node) == Role::Text {
            length += node.text().trim().len();
        } else if is_chrome(node) {
            chrome_until = node.end();
        }
    }
    length
}
