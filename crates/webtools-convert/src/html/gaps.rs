//! Notices the places in a page's content that its scripts would fill with a value.

use super::attr::Attr;
use super::dom::Node;
use super::hints::Hints;
use super::view::{Role, View};
use super::vocabulary::Kind;
use super::vocabulary::shops::BUY_LABELS;

/// In nodes. The gaps that matter stand in the text or beside the price, and not among the widgets
/// at the end of a long page.
const REACH: usize = 1500;
/// In nodes: a few grey bars.
const LARGEST_PLACEHOLDER: usize = 12;
/// Parts around the content, which scripts fill with things that nobody asked for.
const AROUND: [Kind; 13] = [
    Kind::Nav,
    Kind::Footer,
    Kind::Aside,
    Kind::Comments,
    Kind::Related,
    Kind::Elsewhere,
    Kind::Share,
    Kind::Promo,
    Kind::Overlay,
    Kind::Widget,
    Kind::Reviews,
    Kind::Slides,
    Kind::Byline,
];

pub(super) fn any_in_content<'d>(page: &View<'d>, headline: Option<Node<'d>>) -> bool {
    let Some(headline) = headline.filter(|_| !page.dom.head.scripts.is_empty()) else {
        return false;
    };
    let end = page.dom.len().min(headline.id + REACH);
    let (mut id, mut lacks_price, mut sells) = (headline.id, false, false);
    while id < end {
        let node = page.dom.node(id);
        if matches!(page.role(node), Role::Skip | Role::CodeBlock | Role::Code | Role::Math)
            || (node.id > headline.id && node.kinds().has_any(&AROUND))
        {
            id = node.end();
            continue;
        } else if is_template(node) || (is_filled_by_script(page, node) && is_awaited(page, node)) {
            return true;
        }
        lacks_price |=
            node.kinds().has_any(&[Kind::Price, Kind::Placeholder]) && is_blank(page, node);
        sells |= node.is_text() && BUY_LABELS.has(node.text().trim_ascii());
        id += 1;
    }
    lacks_price && sells && page.prices_in(headline.id..end).is_empty()
}

fn is_blank<'d>(page: &View<'d>, node: Node<'d>) -> bool {
    let is_drawn = |it| matches!(page.role(it), Role::Image | Role::Frame | Role::Math);
    !node.is_text()
        && node.size() <= LARGEST_PLACEHOLDER
        && !page.has_text(node)
        && !page.shown(node).any(is_drawn)
}

/// Text such as `{{ price }}`, in the scope of a framework that replaces it. A manual about such
/// templates has none.
fn is_template(text: Node<'_>) -> bool {
    let is_scope = |it: Node<'_>| {
        it.other_attributes().any(|(name, _)| name.starts_with("ng-") || name.starts_with("v-"))
    };
    let is_root = |it: Node<'_>| it.attr(Attr::Id) == Some("app");
    memchr::memchr(b'{', text.text().as_bytes()).is_some()
        && text.text().contains("{{")
        && text.text().contains("}}")
        && text.ancestors().any(|it| is_scope(it) || is_root(it))
}

/// An empty web component, an element that is bound to data, or one that says that it is loading.
fn is_filled_by_script<'d>(page: &View<'d>, node: Node<'d>) -> bool {
    let is_component = || {
        node.tag().contains('-')
            && !node.is(Hints::ICON)
            && !["icon", "img", "image", "tooltip"].iter().any(|it| node.tag().contains(it))
    };
    let is_bound = || {
        node.other_attributes().any(|(name, _)| {
            matches!(name, "x-text" | "v-text" | "ng-bind" | "data-bind" | "hx-get")
        })
    };
    let is_loading = matches!(node.text().trim_ascii(), "Loading..." | "Loading…");
    is_loading
        || (node.size() <= LARGEST_PLACEHOLDER
            && (is_component() || node.is_a(Kind::Placeholder) || is_bound())
            && is_blank(page, node))
}

/// Whether the text around an element has a hole without it: in a sentence, after a label, in a
/// cell, or as all that stands below a heading.
fn is_awaited<'d>(page: &View<'d>, node: Node<'d>) -> bool {
    let node = if node.is_text() && node.parent().size() == 2 { node.parent() } else { node };
    let before = node.at(node.id - 1);
    let lead = if before.parent().id == node.parent().id { before.text() } else { "" };
    let goes_on = node.following_siblings().next().is_some_and(|it| !it.text().trim().is_empty());
    let is_in_sentence = lead.trim_end().ends_with(':')
        || (lead.ends_with(' ') && lead.trim_end().ends_with(char::is_alphabetic) && goes_on);
    let is_alone = node.parent().size() == node.size() + 1;
    let is_heading = |it: Node<'_>| matches!(page.role(it), Role::Heading(2..));
    let is_section = || {
        node.previous_element().is_some_and(is_heading)
            && node.next_element().is_none_or(is_heading)
    };
    is_in_sentence || (is_alone && matches!(node.parent().tag(), "td" | "dd")) || is_section()
}
