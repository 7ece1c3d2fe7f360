//! Labels that stand above their heading, as an entry's date or a method's version may.
//!
//! A page shows by a frame that they belong to it. In Markdown they would end the section above, so
//! the heading is written first.

use super::Renderer;
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::view::Role;

/// A date, a category and a name, with their links and icons.
const MOST_LABEL_NODES: usize = 24;
const MOST_LABEL_BYTES: usize = 80;
/// A card's text is this many elements inside the one that repeats, at most.
const CARD_WRAPPERS: usize = 3;

impl<'r> Renderer<'r> {
    /// The child that heads all of `block`, if labels stand before it.
    pub(super) fn late_heading(&self, block: Node<'r>) -> Option<Node<'r>> {
        let page = self.page;
        let level = |it| if let Role::Heading(level) = page.role(it) { Some(level) } else { None };
        let is_written =
            |it: &Node<'_>| self.selection.keeps(*it) && !page.text(*it).trim().is_empty();
        let heading = page.shown(block).take(MOST_LABEL_NODES).find(|&it| level(it).is_some())?;
        let child = heading.and_ancestors().find(|it| it.parent().id == block.id)?;
        let before = || page.shown(block).take_while(|it| it.id < child.id);
        let after = || page.shown(block).skip_while(|it| it.id < child.end());

        let labels: String = before().filter(is_written).map(|it| page.text(it).trim()).collect();
        let is_body = |it| matches!(page.role(it), Role::CodeBlock | Role::Table | Role::Quote);
        let is_header = || !after().any(|it| is_written(&it));
        let is_card = || {
            block.and_ancestors().take(CARD_WRAPPERS).any(has_twin)
                && after().filter_map(level).all(|it| Some(it) > level(heading))
        };
        let moves = (1..=MOST_LABEL_BYTES).contains(&labels.len())
            && !labels.ends_with(['.', ':', '!', '?', '。', '：'])
            && !before().any(is_body)
            && self.selection.keeps(heading)
            && page.shown(child).filter(is_written).all(|it| heading.contains(it.id))
            && (is_header() || is_card());
        moves.then_some(child)
    }
}

/// Whether the first or the next element beside `node` is built like it.
fn has_twin(node: Node<'_>) -> bool {
    let next = node.following_siblings().find(|it| !it.is_text());
    let mut others = node.parent().child_elements().take(1).chain(next);
    (node.has(Attr::Class) || matches!(node.tag(), "li" | "article"))
        && others.any(|it| {
            it.id != node.id
                && it.tag() == node.tag()
                && it.classes().next() == node.classes().next()
        })
}
