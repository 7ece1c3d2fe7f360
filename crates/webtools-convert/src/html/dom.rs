//! A parsed page: its nodes in one array, in document order.
//!
//! A node's descendants follow it directly, so a subtree is a range of indices. Walks are loops,
//! facts about nodes are plain vectors, and dropping the tree cannot overflow the stack.

use std::borrow::Cow;
use std::ops::Range;

use super::attr::{Attr, Attribute, value_of};
use super::hints::Hints;
use super::parse::attributes_of;
use super::style::Layout;
use super::vocabulary::{Kind, Kinds};

/// A node's place in document order. The root is 0.
pub(super) type NodeId = usize;

#[derive(Debug, Default)]
pub(super) struct Dom<'a> {
    pub nodes: Vec<NodeData<'a>>,
    pub attributes: Vec<Attribute<'a>>,
    /// The text of every text node, decoded.
    pub text: String,
    pub head: Head<'a>,
    /// How the few elements that have one number their items or lay out their children.
    pub layouts: foldhash::HashMap<NodeId, Layout>,
    /// Whether tags were ignored because they nested too deeply.
    pub flattened: bool,
    /// Whether its style sheets were set aside, as they took too long to match.
    pub unstyled: bool,
}

/// What a page says about itself outside its visible tree. Values are as written: character
/// references are still encoded.
#[derive(Debug, Default)]
pub(super) struct Head<'a> {
    pub title: Option<&'a str>,
    pub base: Option<&'a str>,
    pub refresh: Option<&'a str>,
    /// The name and the content of each `<meta>`. One with an `itemprop` is also a node.
    pub metas: Vec<(&'a str, &'a str)>,
    /// The `rel` and the address of each `<link>`, likewise.
    pub links: Vec<(&'a str, &'a str)>,
    /// Those of the `links` whose type is Markdown.
    pub markdown_links: Vec<(&'a str, &'a str)>,
    pub json_ld: Vec<&'a str>,
    /// The other scripts, be they code or data.
    pub scripts: Vec<Script<'a>>,
    /// The source of each `<noscript>` that was passed over.
    pub noscripts: Vec<&'a str>,
    /// In document order.
    pub sheets: Vec<Sheet<'a>>,
}

impl<'a> Head<'a> {
    /// The content of the first `<meta>` of this name that has any.
    pub(super) fn meta(&self, name: &str) -> Option<&'a str> {
        let mut named = self.metas.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name));
        named.find_map(|&(_, content)| (!content.trim_ascii().is_empty()).then_some(content))
    }
}

/// A style sheet, with the media that it is for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sheet<'a> {
    Inline { css: &'a str, media: &'a str },
    Linked { href: &'a str, media: &'a str },
}

impl<'a> Sheet<'a> {
    /// The sheet that a `<link>` applies to the page, now or once it has loaded.
    pub(super) fn of_link(attributes: &[Attribute<'a>]) -> Option<Self> {
        let value = |name| value_of(attributes, name).unwrap_or_default();
        let is = |wanted| {
            value(Attr::Rel).split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(wanted))
        };
        // To keep a sheet from blocking the page, it is linked for print or as a preload, and then switched on.
        let on_load =
            || attributes_of(value(Attr::Others)).find(|it| it.0 == "onload").unwrap_or_default().1;
        let applies = (is("stylesheet") && !is("alternate"))
            || (is("preload") && on_load().contains("stylesheet"));
        let href = value_of(attributes, Attr::Href)
            .filter(|_| applies && value_of(attributes, Attr::Disabled).is_none())?;
        Some(Self::Linked {
            href,
            media: if on_load().contains("media") { "" } else { value(Attr::Media) },
        })
    }
}

/// A `<script>`. What it lacks is empty.
#[derive(Debug)]
pub(super) struct Script<'a> {
    pub kind: &'a str,
    pub id: &'a str,
    pub src: &'a str,
    pub text: &'a str,
}

#[derive(Debug)]
pub(super) struct NodeData<'a> {
    /// `None` for text.
    pub tag: Option<&'a str>,
    /// An element's part of [`Dom::attributes`], or a text node's part of [`Dom::text`].
    pub span: Range<u32>,
    pub parent: u32,
    /// The first node after this one's descendants.
    pub end: u32,
    pub hints: Hints,
    pub kinds: Kinds,
}

impl<'a> NodeData<'a> {
    pub(super) fn new(tag: Option<&'a str>, span: Range<u32>, parent: u32, end: u32) -> Self {
        Self { tag, span, parent, end, hints: Hints::empty(), kinds: Kinds::default() }
    }
}

impl Dom<'_> {
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn node(&self, id: NodeId) -> Node<'_> {
        Node { dom: self, id }
    }

    pub(super) fn root(&self) -> Node<'_> {
        self.node(0)
    }
}

/// A node, with the means to reach the others.
#[derive(Clone, Copy)]
pub(super) struct Node<'d> {
    dom: &'d Dom<'d>,
    pub id: NodeId,
}

impl<'d> Node<'d> {
    pub(super) fn data(self) -> &'d NodeData<'d> {
        &self.dom.nodes[self.id]
    }

    fn span(self) -> Range<usize> {
        let span = &self.data().span;
        span.start as usize..span.end as usize
    }

    /// The element's name in lower case; empty for text.
    pub(super) fn tag(self) -> &'d str {
        self.data().tag.unwrap_or_default()
    }

    pub(super) fn is_text(self) -> bool {
        self.data().tag.is_none()
    }

    /// A text node's text; empty for an element.
    pub(super) fn text(self) -> &'d str {
        if self.is_text() { &self.dom.text[self.span()] } else { "" }
    }

    pub(super) fn attributes(self) -> &'d [Attribute<'d>] {
        if self.is_text() { &[] } else { &self.dom.attributes[self.span()] }
    }

    /// An attribute as written, which will do for keywords and numbers.
    pub(super) fn attr(self, name: Attr) -> Option<&'d str> {
        value_of(self.attributes(), name)
    }

    /// An attribute that holds prose or an address.
    pub(super) fn decoded(self, name: Attr) -> Option<Cow<'d, str>> {
        self.attr(name).map(htmlize::unescape_attribute)
    }

    pub(super) fn has(self, name: Attr) -> bool {
        self.attr(name).is_some()
    }

    pub(super) fn hints(self) -> Hints {
        self.data().hints
    }

    /// Whether the element has any of these hints.
    pub(super) fn is(self, hints: Hints) -> bool {
        self.hints().intersects(hints)
    }

    pub(super) fn kinds(self) -> Kinds {
        self.data().kinds
    }

    /// Whether the markup names the element so.
    pub(super) fn is_a(self, kind: Kind) -> bool {
        self.kinds().has(kind)
    }

    /// Whether the markup names the element so, or one of the `levels` above it.
    pub(super) fn is_within(self, levels: usize, kind: Kind) -> bool {
        self.and_ancestors().take(levels + 1).any(|it| it.is_a(kind))
    }

    /// The name and the value of every attribute, if the element has any that [`Attr`] lacks.
    pub(super) fn other_attributes(self) -> impl Iterator<Item = (&'d str, &'d str)> {
        attributes_of(self.attr(Attr::Others).unwrap_or_default())
    }

    /// An attribute that [`Attr`] lacks, by its name in lower case.
    pub(super) fn other_attribute(self, name: &str) -> Option<&'d str> {
        let all = self.attr(Attr::Others).filter(|all| all.contains(name))?;
        attributes_of(all).find(|it| it.0 == name).map(|it| it.1)
    }

    pub(super) fn layout(self) -> Option<Layout> {
        self.dom.layouts.get(&self.id).copied()
    }

    pub(super) fn attr_is(self, name: Attr, keyword: &str) -> bool {
        self.attr(name).is_some_and(|value| value.trim_ascii().eq_ignore_ascii_case(keyword))
    }

    pub(super) fn number(self, name: Attr) -> Option<usize> {
        self.attr(name)?.trim().trim_end_matches("px").parse().ok()
    }

    pub(super) fn classes(self) -> impl Iterator<Item = &'d str> {
        self.attr(Attr::Class).unwrap_or_default().split_ascii_whitespace()
    }

    pub(super) fn has_class(self, class: &str) -> bool {
        self.attr(Attr::Class).is_some_and(|all| {
            all == class
                || (all.len() > class.len() && all.split_ascii_whitespace().any(|own| own == class))
        })
    }

    /// The first node after this one's descendants.
    pub(super) fn end(self) -> NodeId {
        self.data().end as usize
    }

    /// How many nodes this one and its descendants are.
    pub(super) fn size(self) -> usize {
        self.end() - self.id
    }

    /// Another node of the same page.
    pub(super) fn at(self, id: NodeId) -> Self {
        self.dom.node(id)
    }

    pub(super) fn contains(self, id: NodeId) -> bool {
        (self.id..self.end()).contains(&id)
    }

    /// The root is its own parent.
    pub(super) fn parent(self) -> Self {
        self.dom.node(self.data().parent as usize)
    }

    /// From the parent up to the root.
    pub(super) fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        self.and_ancestors().skip(1)
    }

    pub(super) fn and_ancestors(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |node| (node.id > 0).then(|| node.parent()))
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let child = move |id| (id < self.end()).then(|| self.dom.node(id));
        std::iter::successors(child(self.id + 1), move |previous| child(previous.end()))
    }

    pub(super) fn following_siblings(self) -> impl Iterator<Item = Self> {
        let end = self.parent().end();
        let sibling = move |id| (id < end).then(|| self.dom.node(id));
        std::iter::successors(sibling(self.end()), move |previous| sibling(previous.end()))
    }

    /// The nearest element before this one in its parent.
    pub(super) fn previous_element(self) -> Option<Self> {
        let parent = self.parent().id;
        let before = |node: &Self| {
            self.at(node.id.checked_sub(1)?).and_ancestors().take_while(|it| it.id > parent).last()
        };
        std::iter::successors(before(&self), before).find(|it| !it.is_text())
    }

    pub(super) fn next_element(self) -> Option<Self> {
        self.following_siblings().find(|it| !it.is_text())
    }

    pub(super) fn child_elements(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| !child.is_text())
    }

    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.id + 1..self.end()).map(move |id| self.dom.node(id))
    }

    pub(super) fn and_descendants(self) -> impl Iterator<Item = Self> {
        (self.id..self.end()).map(move |id| self.dom.node(id))
    }

    /// All text below this node, seen or not, as written.
    pub(super) fn all_text(self) -> String {
        self.descendants().map(Node::text).collect()
    }
}
