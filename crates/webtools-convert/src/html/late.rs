//! Finds the text of a page that starts out hidden, for a script to show.
//!
//! Most hidden text is a menu, a notice or a copy of what is shown. A body is told from those by
//! being prose that the page does not otherwise have.

use foldhash::HashSet;

use super::dom::{Node, NodeId};
use super::text;
use super::view::{Role, View};
use super::vocabulary::Kind;

/// The length of a few sentences.
const SHORTEST_BODY: f32 = 200.0;
/// A shorter text node is a label, unless it ends a sentence.
const SHORTEST_PROSE: f32 = 60.0;

/// The hidden elements to read after all, in document order.
pub(super) fn bodies<'d>(page: &View<'d>, title: Option<Node<'d>>) -> Vec<NodeId> {
    let candidates = page.hidden.iter().filter(|&&it| !is_pop_up(it));
    let candidates =
        candidates.map(|&it| (it, prose(it.descendants()).map(text::length).sum::<f32>()));
    let candidates: Vec<_> = candidates.filter(|&(_, length)| length >= SHORTEST_BODY).collect();
    if candidates.is_empty() || page.dom.head.scripts.is_empty() {
        return Vec::new();
    }
    let shown = || page.shown(page.dom.root());
    let shown_length: f32 = prose(shown()).map(text::length).sum();

    // The end of the title's own part of the page: where some shown prose has followed it.
    let mut since_title = 0.0;
    let lead_end =
        shown().skip_while(|it| title.is_none_or(|title| it.id < title.end())).find(|&it| {
            since_title += prose([it].into_iter()).map(text::length).sum::<f32>();
            since_title >= SHORTEST_BODY
        });
    let follows_title = |it: Node<'_>| {
        title.is_some_and(|title| title.id < it.id) && lead_end.is_none_or(|end| it.id < end.id)
    };

    let mut known: Option<HashSet<u64>> = None;
    let is_body = |&(node, length): &(Node<'_>, f32)| {
        let is_named = node.is_a(Kind::Continuation) || matches!(node.tag(), "article" | "main");
        let is_section = node.tag() == "section"
            && title.is_some_and(|title| title.id < node.id && node.parent().contains(title.id))
            && node.descendants().take(4).any(|it| it.tag() == "h2");
        let is_placed =
            is_section || (is_named && (follows_title(node) || continues_prose(page, node)));
        if !is_placed && length <= shown_length {
            return false;
        }
        let known = known.get_or_insert_with(|| {
            text::pairs(&shown().map(Node::text).collect::<Vec<_>>().join(" ")).collect()
        });
        let own: Vec<_> = prose(node.descendants()).flat_map(text::pairs).collect();
        let new = own.iter().filter(|pair| !known.contains(pair)).count() as f32
            / own.len().max(1) as f32;
        known.extend(own);
        // Sections of one text may share many phrases, but a copy has no new one.
        (is_section && new > 0.0) || new > 0.5 && (is_placed || new * length > shown_length)
    };
    candidates.into_iter().filter(is_body).map(|(node, _)| node.id).collect()
}

fn is_pop_up(node: Node<'_>) -> bool {
    let near = node.and_ancestors().take(3).chain(node.descendants().take(4));
    let is_chrome =
        |it: Node<'_>| matches!(it.tag(), "nav" | "header" | "footer" | "aside" | "form");
    node.tag() == "form"
        || node.ancestors().take(4).any(|it| is_chrome(it) && it.tag() != "form")
        || near.filter(|it| it.tag() != "body").any(|it| it.is_a(Kind::PopUp))
}

/// Whether `node` directly follows shown prose in its own parent, as the rest behind "Read more" does.
fn continues_prose(page: &View<'_>, node: Node<'_>) -> bool {
    /// In nodes: the end of a paragraph, and the control after it.
    const REACH: usize = 12;
    let before = (node.parent().id..node.id).rev().take(REACH).map(|id| node.at(id));
    prose(before.filter(|&it| page.role(it) == Role::Text)).next().is_some()
}

/// The text among `nodes` that reads as sentences, and is not data or a link.
fn prose<'d>(nodes: impl Iterator<Item = Node<'d>>) -> impl Iterator<Item = &'d str> {
    let is_sentence = |text: &&str| {
        (text::length(text) >= SHORTEST_PROSE || text.ends_with(['.', '。', '！', '？']))
            && !text.starts_with(['{', '[', '<'])
            && (text.contains(' ') || !text.is_ascii())
    };
    let is_own =
        |it: &Node<'_>| it.is_text() && !matches!(it.parent().tag(), "a" | "option" | "label");
    nodes.filter(is_own).map(|it| it.text().trim()).filter(is_sentence)
}
