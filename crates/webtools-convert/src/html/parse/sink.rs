//! The linked tree that html5ever builds and rearranges, and its flattening into a [`Dom`].

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{ExpandedName, LocalName, Namespace, QualName, local_name, ns};

use super::tags::Tag;
use super::{MAX_DEPTH, USUAL_BYTES_PER_NODE};
use crate::html::attr::{Attr, Attribute, value_of};
use crate::html::dom::{Dom, NodeData};

/// The document is node 0, and nobody's child or sibling, so 0 also serves as "none".
const NONE: u32 = 0;

#[derive(Default)]
struct Linked<'a> {
    tag: Option<&'a str>,
    span: Range<u32>,
    depth: u32,
    parent: u32,
    first: u32,
    last: u32,
    previous: u32,
    next: u32,
}

#[derive(Clone)]
pub(super) struct Handle {
    id: u32,
    ns: Namespace,
    local: LocalName,
}

pub(super) struct Sink<'a> {
    nodes: RefCell<Vec<Linked<'a>>>,
    text: RefCell<String>,
    /// The depth of the element that was placed last.
    pub depth: Cell<usize>,
    /// The tag that is being opened, and where its attributes are.
    pub opening: Cell<Option<(&'a str, Range<u32>)>>,
}

/// The one attribute that html5ever is shown: where the real ones are. It copies this along when it
/// reopens a formatting element.
pub(super) fn attribute_ticket(span: Range<u32>) -> html5ever::Attribute {
    // Eight ASCII bytes fit in a tendril without an allocation.
    let packed = u64::from(span.start) << 8 | span.len() as u64;
    let digits: [u8; 8] = std::array::from_fn(|digit| (packed >> (7 * digit)) as u8 & 0x7f);
    html5ever::Attribute {
        name: QualName::new(None, ns!(), local_name!("data")),
        value: str::from_utf8(&digits).unwrap_or_default().into(),
    }
}

fn redeem(tickets: &[html5ever::Attribute]) -> Range<u32> {
    let digits = tickets.first().map_or("", |ticket| &ticket.value);
    let packed = digits.bytes().rev().fold(0, |packed, digit| packed << 7 | u64::from(digit));
    let start = (packed >> 8) as u32;
    start..start + (packed & 0xff) as u32
}

impl<'a> Sink<'a> {
    pub(super) fn new(bytes: usize) -> Self {
        let mut nodes = Vec::with_capacity(bytes / USUAL_BYTES_PER_NODE);
        nodes.push(Linked { tag: Some(""), ..Linked::default() });
        let text = String::with_capacity(bytes / 4);
        Self {
            nodes: nodes.into(),
            text: text.into(),
            depth: Cell::new(0),
            opening: Cell::new(None),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.borrow().len()
    }

    /// An element's name and attributes. The builder also creates the elements that a tag implies,
    /// which have none, and reopens formatting elements. All of those have known names.
    fn element(&self, name: &str, tickets: &[html5ever::Attribute]) -> (&'a str, Range<u32>) {
        match self.opening.take() {
            Some(opening) if opening.0.eq_ignore_ascii_case(name) => opening,
            other => {
                self.opening.set(other);
                (Tag::known(name).map_or("span", |tag| tag.name), redeem(tickets))
            }
        }
    }

    fn create(&self, tag: Option<&'a str>, span: Range<u32>) -> u32 {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(Linked { tag, span, ..Linked::default() });
        nodes.len() as u32 - 1
    }

    fn detach(&self, id: u32) {
        let nodes = &mut *self.nodes.borrow_mut();
        let Linked { parent, previous, next, depth, .. } = nodes[id as usize];
        if depth > 0 {
            join(nodes, parent, previous, next);
            nodes[id as usize].depth = 0;
        }
    }

    /// Puts `child` under `parent`, before `next` or else at the end.
    fn insert(&self, parent: u32, next: u32, child: NodeOrText<Handle>) {
        let id = match child {
            NodeOrText::AppendNode(handle) => handle.id,
            NodeOrText::AppendText(text) => {
                let mut all = self.text.borrow_mut();
                all.push_str(&text);
                self.create(None, (all.len() - text.len()) as u32..all.len() as u32)
            }
        };
        self.place(parent, next, id);
    }

    fn place(&self, parent: u32, next: u32, id: u32) {
        self.detach(id);
        let nodes = &mut *self.nodes.borrow_mut();
        let previous = match next {
            NONE => nodes[parent as usize].last,
            _ => nodes[next as usize].previous,
        };
        join(nodes, parent, previous, id);
        join(nodes, parent, id, next);
        let depth = nodes[parent as usize].depth + 1;
        (nodes[id as usize].parent, nodes[id as usize].depth) = (parent, depth);
        self.depth.set(depth as usize);
    }

    /// Moves the tree into `dom`, in document order.
    pub(super) fn flatten(&self, dom: &mut Dom<'a>) {
        self.place_streamed_segments(&dom.attributes);
        let mut linked = self.nodes.take();
        dom.text = self.text.take();
        dom.nodes.reserve_exact(linked.len());
        // Each level holds its place in `dom` and the next of its children to visit.
        let mut open = vec![(0, linked[0].first)];
        dom.nodes.push(NodeData::new(linked[0].tag, 0..0, 0, 0));
        while let Some((parent, child)) = open.last_mut() {
            let (parent, id) = (*parent, dom.nodes.len() as u32);
            if *child == NONE {
                dom.nodes[parent as usize].end = id;
                open.pop();
                continue;
            }
            let node = std::mem::take(&mut linked[*child as usize]);
            *child = node.next;
            let goes_on = |last: &&mut NodeData<'_>| {
                node.tag.or(last.tag).is_none()
                    && last.parent == parent
                    && last.span.end == node.span.start
            };
            if node.tag == Some("head") {
                continue;
            } else if let Some(last) = dom.nodes.last_mut().filter(goes_on) {
                last.span.end = node.span.end;
                continue;
            }
            // Mending misnested tags moves subtrees, and so can deepen them behind the parser's back.
            if node.first != NONE && open.len() > MAX_DEPTH + MAX_DEPTH / 4 {
                dom.flattened = true;
                open.push((parent, node.first));
                continue;
            }
            dom.nodes.push(NodeData::new(node.tag, node.span, parent, id + 1));
            if node.first != NONE {
                open.push((id, node.first));
            }
        }
    }

    /// React streams late parts of a page as `<div hidden id="S:1">`, and a script moves each to
    /// its `<template id="B:1">` or `"P:1"`. This does what that script would.
    fn place_streamed_segments(&self, attributes: &[Attribute<'_>]) {
        let mut slots = HashMap::new();
        for id in 1..self.len() as u32 {
            let (span, is_slot) = match &self.nodes.borrow()[id as usize] {
                Linked { tag: Some("template"), span, .. } => (span.clone(), true),
                Linked { tag: Some("div"), span, .. } => (span.clone(), false),
                _ => continue,
            };
            let own = &attributes[span.start as usize..span.end as usize];
            if !is_slot && (slots.is_empty() || value_of(own, Attr::Hidden).is_none()) {
                continue;
            }
            let Some((kind, number)) = value_of(own, Attr::Id).and_then(|id| id.split_once(':'))
            else {
                continue;
            };
            if is_slot {
                slots.insert(number, id);
            } else if let Some(slot) = slots.remove(number).filter(|_| kind.ends_with('S')) {
                let parent = self.nodes.borrow()[slot as usize].parent;
                self.nodes.borrow_mut()[id as usize].span = 0..0;
                self.place(parent, slot, id);
            }
        }
    }
}

/// Makes `left` and `right` neighbours under `parent`. Either may be [`NONE`].
fn join(nodes: &mut [Linked<'_>], parent: u32, left: u32, right: u32) {
    match left {
        NONE => nodes[parent as usize].first = right,
        _ => nodes[left as usize].next = right,
    }
    match right {
        NONE => nodes[parent as usize].last = left,
        _ => nodes[right as usize].previous = left,
    }
}

impl TreeSink for Sink<'_> {
    type Handle = Handle;
    type Output = Self;
    type ElemName<'a>
        = ExpandedName<'a>
    where
        Self: 'a;

    fn finish(self) -> Self {
        self
    }

    fn get_document(&self) -> Handle {
        Handle { id: 0, ns: ns!(), local: local_name!("") }
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        ExpandedName { ns: &target.ns, local: &target.local }
    }

    fn create_element(
        &self,
        name: QualName,
        tickets: Vec<html5ever::Attribute>,
        _: ElementFlags,
    ) -> Handle {
        let (tag, attributes) = self.element(&name.local, &tickets);
        let id = self.create(Some(tag), attributes);
        Handle { id, ns: name.ns, local: name.local }
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        Handle { id: self.create(None, 0..0), ..self.get_document() }
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(parent.id, NONE, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let parent = self.nodes.borrow()[sibling.id as usize].parent;
        self.insert(parent, sibling.id, child);
    }

    fn append_based_on_parent_node(
        &self,
        element: &Handle,
        previous: &Handle,
        child: NodeOrText<Handle>,
    ) {
        let has_parent = self.nodes.borrow()[element.id as usize].depth > 0;
        if has_parent {
            self.append_before_sibling(element, child);
        } else {
            self.append(previous, child);
        }
    }

    fn get_template_contents(&self, target: &Handle) -> Handle {
        target.clone()
    }

    fn same_node(&self, x: &Handle, y: &Handle) -> bool {
        x.id == y.id
    }

    fn add_attrs_if_missing(&self, target: &Handle, tickets: Vec<html5ever::Attribute>) {
        let span = &mut self.nodes.borrow_mut()[target.id as usize].span;
        if span.start == span.end {
            *span = self.element(&target.local, &tickets).1;
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.detach(target.id);
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let first = || self.nodes.borrow()[node.id as usize].first;
        while first() != NONE {
            self.place(new_parent.id, NONE, first());
        }
    }

    fn allow_declarative_shadow_roots(&self, _: &Handle) -> bool {
        false
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}
}
