//! What a page's authors call an element, in its class, id and the like.

use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::metadata::words::Words;

/// Parts of a page that are about something other than its subject.
static ELSEWHERE: Words = Words::new(
    "related recommended recommendations recommendation similar popular trending recent latest \
     upsell upsells crosssell carousel teaser promo newsletter testimonial testimonials reviews \
     megamenu minicart cookie cookies consent modal",
);
static COMMENTS: Words = Words::new("comment comments commentlist replies respond disqus");

/// Whether one of the words by which `element` is known is among `wanted`.
pub(super) fn is_named(element: Node<'_>, wanted: &Words) -> bool {
    use Attr::{Class, Component, Id, ItemProp, Rel};
    let names = element.attributes().iter();
    let mut names = names.filter(|it| matches!(it.name, Class | Id | ItemProp | Rel | Component));
    names.any(|name| has_word(name.value, wanted))
}

/// Whether `element` or one of the `levels` above it is so named.
pub(super) fn is_within(element: Node<'_>, levels: usize, wanted: &Words) -> bool {
    element.and_ancestors().take(levels + 1).any(|it| is_named(it, wanted))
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

pub(super) fn is_elsewhere(element: Node<'_>) -> bool {
    is_named(element, &ELSEWHERE)
}

pub(super) fn is_comment(element: Node<'_>) -> bool {
    is_named(element, &COMMENTS)
}

/// Whether a `rel` attribute lists `relation`.
pub(super) fn has_relation(rel: &str, relation: &str) -> bool {
    rel.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(relation))
}

/// Words end at anything but a letter, and where `camelCase` starts another.
pub(super) fn has_word(name: &str, wanted: &Words) -> bool {
    // Utility classes run to hundreds of bytes, and come after the names that say something.
    const LONGEST: usize = 120;
    let name = &name[..name.floor_char_boundary(LONGEST)];
    let (mut start, mut is_after_lower) = (0, false);
    for (at, byte) in name.bytes().enumerate() {
        let is_lower = byte.is_ascii_lowercase();
        let is_letter = is_lower || byte.is_ascii_uppercase();
        if !is_letter || (is_after_lower && !is_lower) {
            if start < at && wanted.has(&name[start..at]) {
                return true;
            }
            start = at + usize::from(!is_letter);
        }
        is_after_lower = is_lower;
    }
    wanted.has(&name[start..])
}
