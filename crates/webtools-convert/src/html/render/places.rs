//! Where things landed in the output: each id, and each term with its definition.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::Definition;
use crate::html::attr::Attr;
use crate::html::dom::{Node, NodeId};
use crate::html::hints::Hints;
use crate::html::select::Selection;
use crate::html::view::listings::is_gutter;
use crate::html::view::{Role, View};

/// In nodes. A larger element with such a name holds the description too.
const LARGEST_SIGNATURE: usize = 400;

/// Nodes, each with the offset at which it was written. Both rise.
#[derive(Default)]
pub(super) struct Written(Vec<(NodeId, usize)>);

impl Written {
    /// Notes that the nodes up to `last` were written from this byte on, unless they have a place.
    pub(super) fn note(&mut self, last: NodeId, at: usize) {
        if self.0.last().is_none_or(|&(node, _)| node < last) {
            self.0.push((last, at));
        }
    }
}

pub(super) struct Places<'p> {
    page: &'p View<'p>,
    /// In characters.
    written: Vec<(NodeId, usize)>,
    total: usize,
    pub anchors: BTreeMap<String, usize>,
    pub definitions: Vec<Definition>,
}

impl<'p> Places<'p> {
    pub(super) fn new(
        page: &'p View<'p>,
        selection: &Selection,
        Written(mut written): Written,
        content: &str,
    ) -> Self {
        let (mut bytes, mut chars) = (0, 0);
        for (_, offset) in &mut written {
            let at = content.floor_char_boundary(*offset).max(bytes);
            chars += content[bytes..at].chars().count();
            (bytes, *offset) = (at, chars);
        }
        let total = chars + content[bytes..].chars().count();
        let mut places =
            Self { page, written, total, anchors: BTreeMap::new(), definitions: Vec::new() };
        places.walk(selection);
        places
    }

    /// An id in a part that was left out leads nowhere, or it would open at some other text. One
    /// with no words of its own shares the fate of the words that follow it.
    fn walk(&mut self, selection: &Selection) {
        let page = self.page;
        let (mut unwritten_end, mut whole_end, mut terms_end, mut table_end) = (0, 0, 0, 0);
        let mut waiting = Vec::new();
        for node in page.dom.root().descendants() {
            let role = page.role(node);
            let is_left_out = if node.id < whole_end {
                is_column_of_numbers(node)
            } else {
                role == Role::Skip || !selection.keeps(node)
            };
            if is_left_out {
                unwritten_end = unwritten_end.max(node.end());
            }
            let is_written = node.id >= unwritten_end;
            for name in names(node) {
                if is_written || is_permalink(page, node, &name) {
                    self.add_anchor(name, node.id);
                } else {
                    waiting.push((name, node.id));
                }
            }
            if !waiting.is_empty() && node.text().contains(char::is_alphanumeric) {
                let reached = waiting.drain(..).filter(|_| is_written);
                reached.for_each(|(name, id)| self.add_anchor(name, id));
            }
            match role {
                _ if !is_written => {}
                _ if node.id >= terms_end.max(table_end).max(whole_end) && is_term(page, node) => {
                    terms_end = self.add_definition(node);
                }
                Role::Table => table_end = table_end.max(node.end()),
                _ => {}
            }
            if is_written && matches!(role, Role::CodeBlock | Role::Heading(_) | Role::Math) {
                whole_end = whole_end.max(node.end());
            }
        }
    }

    fn add_anchor(&mut self, name: Cow<'_, str>, node: NodeId) {
        let offset = self.offset_of(node);
        if offset < self.total {
            self.anchors.entry(name.into_owned()).or_insert(offset);
        }
    }

    /// Terms in a row, such as an option's short and long names, share what follows them. Gives
    /// the end of the last.
    fn add_definition(&mut self, first: Node<'p>) -> NodeId {
        let page = self.page;
        let is_heading = |it| matches!(page.role(it), Role::Heading(_));
        let row = || first.following_siblings().filter(|it| !it.is_text());
        let last = row().take_while(|&it| is_term(page, it)).last().unwrap_or(first);
        let body =
            last.following_siblings().take_while(|&it| !is_term(page, it) && !is_heading(it));
        let Some(end) = body.filter(|it| !it.is_text()).last().map(Node::end) else {
            return last.end();
        };
        let is_link = |it: Node<'_>| it.ancestors().take(3).any(|it| page.role(it) == Role::Link);
        let texts = || {
            let nodes = (last.end()..end).map(|id| page.dom.node(id));
            nodes.filter(|it| it.text().contains(char::is_alphanumeric))
        };
        let is_contents = texts().next().is_some() && texts().all(is_link);
        let term = self.offset_of(first.id)..self.offset_of(last.end());
        if !term.is_empty() && !is_contents && !page.shown(first).any(is_heading) {
            self.definitions.push(Definition::new(term, self.offset_of(end)));
        }
        last.end()
    }

    /// The offset of the first thing that was written from a node on.
    fn offset_of(&self, node: NodeId) -> usize {
        let next = self.written.partition_point(|&(written, _)| written < node);
        self.written.get(next).map_or(self.total, |&(_, offset)| offset)
    }
}

fn names(node: Node<'_>) -> impl Iterator<Item = Cow<'_, str>> {
    let name = node.decoded(Attr::Name).filter(|_| node.tag() == "a");
    node.decoded(Attr::Id).into_iter().chain(name)
}

/// A heading's link to itself marks its place, whatever it says to a screen reader.
fn is_permalink(page: &View<'_>, node: Node<'_>, name: &str) -> bool {
    node.attr(Attr::Href).and_then(|href| href.strip_prefix('#')) == Some(name)
        && node.following_siblings().take(2).any(|it| matches!(page.role(it), Role::Heading(_)))
}

/// Line numbers that stand apart from their lines, and so do not tell where those are.
fn is_column_of_numbers(node: Node<'_>) -> bool {
    let mut numbers = node.descendants().filter(|it| !it.text().trim().is_empty());
    matches!(node.tag(), "td" | "div") && is_gutter(node) && numbers.nth(1).is_some()
}

/// A term of a definition list, or a function's signature above its description.
fn is_term<'p>(page: &View<'p>, node: Node<'p>) -> bool {
    let is_call = |line: String| {
        line.split_once('(').is_some_and(|(name, _)| name.ends_with(char::is_alphanumeric))
    };
    let is_code = || node.and_descendants().any(|it| matches!(it.tag(), "code" | "pre" | "tt"));
    node.tag() == "dt"
        || (node.is(Hints::SIGNATURE)
            && node.size() <= LARGEST_SIGNATURE
            && page.role(node).is_block()
            && !matches!(page.role(node), Role::Heading(_))
            && (is_code() || is_call(page.line(node))))
}
