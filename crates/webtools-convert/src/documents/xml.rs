//! An XML part as a tree that can be edited and written out again.
//!
//! Names are matched without their prefixes, which differ between writers.

use std::borrow::Cow;

use quick_xml::escape::partial_escape;
use quick_xml::events::{BytesStart, Event};

// anydoc refuses a part past either of these.
const MOST_NODES: usize = 2_000_000;
const DEEPEST: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Element {
    tag: BytesStart<'static>,
    pub(super) children: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Element(Element),
    Text(String),
}

impl Node {
    pub(super) fn element(&self) -> Option<&Element> {
        match self {
            Self::Element(element) => Some(element),
            Self::Text(_) => None,
        }
    }
}

impl Element {
    pub(super) fn new(name: &str) -> Self {
        Self { tag: BytesStart::new(name.to_owned()), children: Vec::new() }
    }

    /// A new element with the same prefix as this one.
    pub(super) fn kin(&self, name: &str) -> Self {
        let qualified = self.tag.name();
        let prefix = qualified.as_ref().strip_suffix(self.name()).unwrap_or_default();
        Self::new(&format!("{prefix}{name}"))
    }

    pub(super) fn with_attributes(mut self, attributes: &[(&str, &str)]) -> Self {
        self.tag.extend_attributes(attributes.iter().copied());
        self
    }

    pub(super) fn add_attribute(&mut self, name: &str, value: &str) {
        self.tag.push_attribute((name, value));
    }

    pub(super) fn around(mut self, child: Self) -> Self {
        self.children.push(Node::Element(child));
        self
    }

    pub(super) fn with_text(mut self, text: impl Into<String>) -> Self {
        self.children = vec![Node::Text(text.into())];
        self
    }

    /// `None` if it is cut short or past a limit.
    pub(super) fn parse(xml: &str) -> Option<Self> {
        let mut reader = quick_xml::Reader::from_str(xml);
        // anydoc reads such a part, so it must not escape its marks.
        reader.config_mut().check_end_names = false;
        let mut open = vec![Self::new("")];
        let mut nodes = 0;
        loop {
            let start = |tag: BytesStart<'_>| Self { tag: tag.into_owned(), children: Vec::new() };
            let node = match reader.read_event().ok()? {
                Event::Start(tag) if open.len() <= DEEPEST => {
                    open.push(start(tag));
                    continue;
                }
                Event::Start(_) | Event::Eof => return None,
                Event::End(_) => Node::Element(open.pop()?),
                Event::Empty(tag) => Node::Element(start(tag)),
                Event::Text(text) => Node::Text(text.into_inner().into()),
                Event::CData(text) => Node::Text(text.into_inner().into()),
                Event::GeneralRef(name) => {
                    Node::Text(htmlize::unescape(format!("&{};", name.into_inner())).into())
                }
                _ => continue,
            };
            let is_root = open.len() == 1;
            let siblings = &mut open.last_mut()?.children;
            match (siblings.last_mut(), node) {
                (_, Node::Element(root)) if is_root => return Some(root),
                (Some(Node::Text(before)), Node::Text(text)) => *before += &text,
                _ if nodes >= MOST_NODES => return None,
                (_, node) => {
                    nodes += 1;
                    siblings.push(node);
                }
            }
        }
    }

    pub(super) fn write(&self, xml: &mut String) {
        xml.extend(["<", &self.tag]);
        if self.children.is_empty() {
            return xml.push_str("/>");
        }
        xml.push('>');
        for child in &self.children {
            match child {
                Node::Element(element) => element.write(xml),
                Node::Text(text) => xml.push_str(&partial_escape(text)),
            }
        }
        xml.extend(["</", self.tag.name().as_ref(), ">"]);
    }

    pub(super) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub(super) fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes();
        let mut attributes = attributes.with_checks(false).flatten();
        attributes
            .find(|it| it.key.local_name().as_ref() == name)
            .map(|it| htmlize::unescape(it.value))
    }

    pub(super) fn has(&self, attribute: &str, value: &str) -> bool {
        self.attribute(attribute).is_some_and(|own| own == value)
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(Node::element)
    }

    pub(super) fn elements_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.children.iter_mut().filter_map(|child| match child {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.elements().find(|child| child.name() == name)
    }

    /// The elements of this name at any depth, in order, but not those inside one another.
    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        let mut ahead = vec![self.elements()];
        std::iter::from_fn(move || {
            loop {
                match ahead.last_mut()?.next() {
                    Some(element) if element.name() == name => return Some(element),
                    Some(element) => ahead.push(element.elements()),
                    None => drop(ahead.pop()),
                }
            }
        })
    }

    pub(super) fn text(&self) -> String {
        let pieces = self.children.iter().map(|child| match child {
            Node::Element(element) => Cow::Owned(element.text()),
            Node::Text(text) => Cow::Borrowed(text.as_str()),
        });
        pieces.collect()
    }

    /// Visits this element, and then those that `edit` has left inside it.
    pub(super) fn edit(&mut self, edit: &mut impl FnMut(&mut Self)) {
        edit(self);
        self.elements_mut().for_each(|child| child.edit(edit));
    }
}
