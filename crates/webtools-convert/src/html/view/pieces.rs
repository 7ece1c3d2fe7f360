//! A page's text as a row of pieces, with what stands between each and the next.

use super::{Role, View};
use crate::html::dom::Node;
use crate::html::hints::Hints;

/// A text node that is shown, outside code blocks and formulas.
#[derive(Clone, Copy)]
pub(super) struct Piece<'d> {
    pub node: Node<'d>,
    /// Trimmed, and never empty.
    pub text: &'d str,
    /// What parts it from the piece before.
    pub gap: Gap,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    /// The two have been found to be one figure.
    Joined,
    None,
    /// Something drawn, such as an icon.
    Picture,
    Space,
    Block,
}

pub(super) fn of<'d>(view: &View<'d>) -> Vec<Piece<'d>> {
    let (dom, mut pieces) = (view.dom, Vec::with_capacity(view.dom.len() / 4));
    let (mut id, mut gap) = (0, Gap::Block);
    let mut block_ends = Vec::new();
    while id < dom.len() {
        while block_ends.pop_if(|end| *end <= id).is_some() {
            gap = Gap::Block;
        }
        let (node, role) = (dom.node(id), view.roles[id]);
        id += 1;
        match role {
            Role::Skip => id = node.end(),
            Role::Text if node.is_text() => {
                let (whole, text) = (node.text(), node.text().trim_ascii().trim());
                if !whole.is_empty()
                    && (text.is_empty() || !std::ptr::eq(whole.as_ptr(), text.as_ptr()))
                {
                    gap = gap.max(Gap::Space);
                }
                if !text.is_empty() {
                    pieces.push(Piece { node, text, gap });
                    gap = if whole.ends_with(char::is_whitespace) { Gap::Space } else { Gap::None };
                }
            }
            Role::Text | Role::Math | Role::CodeBlock => (id, gap) = (node.end(), Gap::Block),
            Role::LineBreak => gap = Gap::Block,
            _ if role.is_block() => {
                block_ends.push(node.end());
                gap = Gap::Block;
            }
            _ if node.is(Hints::LIGATURE) => (id, gap) = (node.end(), gap.max(Gap::Picture)),
            _ if role == Role::Image
                || (node.size() == 1 && node.is(Hints::ICON | Hints::SPACED)) =>
            {
                gap = gap.max(Gap::Picture);
            }
            _ => {}
        }
    }
    pieces
}

/// Where one piece meets the next.
#[derive(Clone, Copy)]
pub(super) struct Seam<'d> {
    pub left: Piece<'d>,
    pub right: Piece<'d>,
}

impl<'d> Seam<'d> {
    /// The seam before piece `at`.
    pub(super) fn before(pieces: &[Piece<'d>], at: usize) -> Option<Self> {
        Some(Self { left: *pieces.get(at.checked_sub(1)?)?, right: *pieces.get(at)? })
    }

    /// The elements that end here, innermost first.
    pub(super) fn closed(self) -> impl Iterator<Item = Node<'d>> + Clone {
        self.left.node.ancestors().take_while(move |it| !it.contains(self.right.node.id))
    }

    /// The elements that start here, innermost first.
    pub(super) fn opened(self) -> impl Iterator<Item = Node<'d>> + Clone {
        self.right.node.ancestors().take_while(move |it| !it.contains(self.left.node.id))
    }

    pub(super) fn edges(self) -> impl Iterator<Item = Node<'d>> + Clone {
        self.closed().chain(self.opened())
    }

    /// The innermost element around both pieces.
    pub(super) fn parent(self) -> Node<'d> {
        self.opened().last().unwrap_or(self.right.node).parent()
    }

    /// The characters on either side.
    pub(super) fn characters(self) -> (char, char) {
        let (last, first) = (self.left.text.chars().next_back(), self.right.text.chars().next());
        (last.unwrap_or(' '), first.unwrap_or(' '))
    }
}
