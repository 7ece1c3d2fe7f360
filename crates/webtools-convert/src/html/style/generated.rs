//! The text that `::before` and `::after` add, as nodes of the tree.

use super::declarations::{Declarations, Display, Switches};
use crate::html::attr::Attr;
use crate::html::dom::{Dom, Node, NodeData, NodeId};
use crate::html::hints::Hints;
use crate::html::text::is_currency;

/// In bytes. A longer attribute is a tooltip.
const LONGEST_ATTRIBUTE: usize = 40;

pub(super) struct Generated {
    pub element: NodeId,
    pub is_after: bool,
    pub text: String,
}

/// What a pseudo-element of `node` shows, if that is words or a sign with a meaning.
pub(super) fn text(node: Node<'_>, pseudo: &Declarations) -> Option<String> {
    let content =
        pseudo.content.as_ref().filter(|it| it.says_something() && it.numbering.is_none())?;
    let unseen = Switches::INVISIBLE
        | Switches::TRANSPARENT
        | Switches::NO_FONT_SIZE
        | Switches::CLIPPED
        | Switches::OFF_PAGE
        | Switches::INDENTED_AWAY;
    let has_no_room = pseudo.has(Switches::NO_ROOM) && pseudo.has(Switches::HIDES_OVERFLOW);
    // A toggle's label, such as "Show more", says nothing once all is shown.
    let is_toggle = node.tag() == "summary" || node.has(Attr::AriaExpanded);
    // An icon font draws a letter or a word as a picture. A listing's prompts and labels are not its code.
    let is_icon = pseudo.has(Switches::HAS_FONT) || node.is(Hints::ICON | Hints::LIGATURE);
    let is_code = |it: Node<'_>| matches!(it.tag(), "pre" | "code") || it.is(Hints::GUTTER);
    if pseudo.display == Some(Display::None)
        || pseudo.has(unseen)
        || has_no_room
        || is_toggle
        || is_icon
        || matches!(
            node.tag(),
            "html" | "body" | "img" | "input" | "br" | "svg" | "iframe" | "select" | "tr" | "table"
        )
        || node.and_ancestors().take(4).any(is_code)
    {
        return None;
    }
    let mut text = content.text.clone();
    if let Some((name, at)) = &content.attribute {
        let value = Attr::named(name)
            .map_or_else(|| node.other_attribute(name), |known| node.attr(known))
            .filter(|it| it.len() <= LONGEST_ATTRIBUTE && !pseudo.has(Switches::POSITIONED))?;
        // An effect draws an element's own text again.
        (!node.descendants().take(4).any(|it| it.text().trim() == value)).then_some(())?;
        text.insert_str(*at, &htmlize::unescape_attribute(value));
    }
    match text.trim().as_bytes() {
        [byte] if byte.is_ascii_alphanumeric() && node.size() == 1 && node.tag() != "td" => None,
        _ if text.chars().all(|c| is_currency(c) || c == '%') => Some(text),
        _ => Some(format!(" {text} ")),
    }
}

/// Adds each text as the first or the last child of its element. They are in document order.
pub(super) fn insert(dom: &mut Dom<'_>, generated: Vec<Generated>) {
    if generated.is_empty() {
        return;
    }
    let old = std::mem::take(&mut dom.nodes);
    let (mut generated, mut new_ids) =
        (generated.into_iter().peekable(), Vec::with_capacity(old.len()));
    // Each open element's new id, its old end and what comes after its children.
    let mut open: Vec<(u32, u32, Option<String>)> = Vec::new();
    let add_text = |dom: &mut Dom<'_>, parent, text: &str| {
        let start = dom.text.len() as u32;
        dom.text.push_str(text);
        dom.nodes.push(NodeData::new(
            None,
            start..dom.text.len() as u32,
            parent,
            dom.nodes.len() as u32 + 1,
        ));
    };
    for (id, node) in old.into_iter().enumerate() {
        let new_id = dom.nodes.len() as u32;
        new_ids.push(new_id);
        let mut own = |is_after| {
            generated.next_if(|it| it.element == id && it.is_after == is_after).map(|it| it.text)
        };
        let (before, after) = (own(false), own(true));
        open.push((new_id, node.end, after));
        dom.nodes.push(NodeData { parent: new_ids[node.parent as usize], ..node });
        before.inspect(|text| add_text(dom, new_id, text));
        while let Some((element, _, after)) = open.pop_if(|it| it.1 as usize == id + 1) {
            after.inspect(|text| add_text(dom, element, text));
            dom.nodes[element as usize].end = dom.nodes.len() as u32;
        }
    }
    dom.layouts = dom.layouts.drain().map(|(id, layout)| (new_ids[id] as NodeId, layout)).collect();
}
