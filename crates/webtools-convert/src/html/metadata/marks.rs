//! Small questions about the markup around a date, a name or a link.

use crate::html::attr::Attr;
use crate::html::dom::Node;

/// The classes and the id of `element`.
pub(super) fn names(element: Node<'_>) -> impl Iterator<Item = &str> {
    [Attr::Class, Attr::Id].into_iter().filter_map(move |name| element.attr(name))
}

/// Whether two elements were made by the same part of a template.
pub(super) fn is_alike(a: Node<'_>, b: Node<'_>) -> bool {
    const LEVELS: usize = 3;
    let mut pairs = a.and_ancestors().zip(b.and_ancestors()).take(LEVELS);
    pairs.all(|(a, b)| a.tag() == b.tag() && a.classes().next() == b.classes().next())
}

/// Whether `element` is a link whose text is as long as a title.
pub(super) fn is_title_link(element: Node<'_>) -> bool {
    const SHORTEST_TITLE: usize = 20;
    const MOST_NODES: usize = 30;
    let is_title = |it: Node<'_>| {
        let text = it.text().trim_ascii();
        text.len() >= SHORTEST_TITLE && (text.split(' ').nth(2).is_some() || !text.is_ascii())
    };
    element.attr(Attr::Href).is_some_and(|href| !href.contains('#'))
        && element.descendants().take(MOST_NODES).any(is_title)
}

pub(super) fn is_linked(element: Node<'_>) -> bool {
    element.and_ancestors().take(3).any(|it| it.has(Attr::Href))
}

/// Whether a `rel` attribute lists `relation`.
pub(super) fn has_relation(rel: &str, relation: &str) -> bool {
    rel.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(relation))
}
