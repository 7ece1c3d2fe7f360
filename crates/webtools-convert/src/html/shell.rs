//! Notices a page whose few words stand around the empty place where its scripts put the content.

use super::attr::Attr;
use super::dom::Node;
use super::select;
use super::view::{Role, View};

/// In bytes, outside menus: a notice, an introduction and a footer's small print. A page with more
/// has content of its own, and its empty root is a widget's.
const MOST_PROSE: usize = 1200;
/// In bytes: "Loading the application, please wait…"
const LONGEST_PLACEHOLDER: usize = 60;
/// In nodes: a spinner.
const LARGEST_PLACEHOLDER: usize = 40;

/// The ids that frameworks' templates give their roots.
const ROOT_IDS: &[&str] = &[
    "root",
    "app",
    "app-root",
    "react-root",
    "react-app",
    "vue-app",
    "q-app",
    "svelte",
    "__next",
    "__nuxt",
    "___gatsby",
    "swagger-ui",
    "redoc",
    "redoc-container",
];
const ROOT_TAGS: &[&str] = &["main", "app-root", "redoc", "rapi-doc", "elements-api"];

pub(super) fn has_empty_root(page: &View<'_>) -> bool {
    let is_code = |kind: &str| kind.is_empty() || kind == "module" || kind.ends_with("javascript");
    page.dom.head.scripts.iter().any(|script| is_code(script.kind))
        && select::prose_length(page, MOST_PROSE) < MOST_PROSE
        && page.shown(page.dom.root()).any(|node| is_root(node) && is_empty(page, node))
}

fn is_root(node: Node<'_>) -> bool {
    ROOT_TAGS.contains(&node.tag()) || node.attr(Attr::Id).is_some_and(|id| ROOT_IDS.contains(&id))
}

fn is_empty(page: &View<'_>, root: Node<'_>) -> bool {
    let is_content = |node| matches!(page.role(node), Role::Link | Role::Frame | Role::Heading(_));
    let texts = page.shown(root).filter(|&node| page.role(node) == Role::Text);
    root.size() <= LARGEST_PLACEHOLDER
        && !page.shown(root).any(is_content)
        && texts.map(|text| page.text(text).trim().len()).sum::<usize>() <= LONGEST_PLACEHOLDER
}
