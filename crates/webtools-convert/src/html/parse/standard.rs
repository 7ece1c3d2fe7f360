//! Builds the tree of any page with html5ever, which mends misnested tags as a browser does.

use std::cell::Cell;
use std::ops::Range;

use foldhash::HashMap;
use html5ever::LocalName;
use html5ever::tokenizer::{self, TagKind, TokenSink};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts};

use super::sink::{Handle, Sink, attribute_ticket};
use super::tags::{Tag, Traits};
use super::{Builder, MAX_DEPTH};
use crate::html::attr::Attribute;
use crate::html::dom::Dom;

pub(super) struct StandardBuilder<'a> {
    builder: TreeBuilder<Handle, Sink<'a>>,
    most_nodes: usize,
    /// Whether bold, italics and the like are built. Unclosed, they are reopened in every paragraph.
    formatting: bool,
    /// The builder reopens at most three equal formatting tags, so equal ones must look equal.
    formatting_attributes: HashMap<&'a str, Range<u32>>,
    /// Start tags ignored for their depth, whose end tags must be ignored too.
    too_deep: HashMap<&'a str, usize>,
    flattened: bool,
}

impl<'a> StandardBuilder<'a> {
    pub(super) fn new(bytes: usize, formatting: bool) -> Self {
        let builder = Self {
            builder: TreeBuilder::new(Sink::new(bytes), TreeBuilderOpts::default()),
            // Without reopened tags, `<p>x` is as dense as HTML gets.
            most_nodes: 1000 + bytes / 2,
            formatting,
            formatting_attributes: HashMap::default(),
            too_deep: HashMap::default(),
            flattened: false,
        };
        // The parser keeps what a `<head>` declares, so the tree is all body.
        builder.send(tokenizer::TagToken(token(TagKind::StartTag, "body")));
        builder
    }

    fn is_too_deep(&self) -> bool {
        // The sink sees elements open but not close, so its depth is only a reason to count. It is
        // left above the limit to save counting again before the next end tag.
        let depth = &self.builder.sink.depth;
        if depth.get() == MAX_DEPTH {
            depth.set(self.open_elements());
        }
        depth.get() > MAX_DEPTH
    }

    fn open_elements(&self) -> usize {
        let open = OpenElements::default();
        self.builder.trace_handles(&open);
        open.0.get()
    }

    /// Ignores a tag, but keeps the words on either side of it apart.
    fn flatten(&mut self, tag: Tag<'a>) {
        self.flattened = true;
        if !tag.is(Traits::FORMATTING) && tag.name != "span" {
            self.text("\n");
        }
        *self.too_deep.entry(tag.name).or_default() += 1;
    }

    fn send(&self, token: tokenizer::Token) {
        // The builder's answer tells a tokenizer to read raw text, which the parser has done.
        _ = self.builder.process_token(token, 1);
    }
}

impl<'a> Builder<'a> for StandardBuilder<'a> {
    fn start(&mut self, tag: Tag<'a>, source: &'a str, mut attributes: Range<u32>, is_empty: bool) {
        // Only one link is ever open, so links cannot multiply.
        let multiplies = tag.is(Traits::FORMATTING) && tag.name != "a";
        if multiplies && !self.formatting {
            self.flattened = true;
            return;
        } else if !tag.is(Traits::INTERCEPTED) && self.is_too_deep() {
            return self.flatten(tag);
        }
        let mut start =
            tokenizer::Tag { self_closing: is_empty, ..token(TagKind::StartTag, tag.name) };
        if tag.is(Traits::FORMATTING) && !attributes.is_empty() {
            if multiplies {
                attributes = self.formatting_attributes.entry(source).or_insert(attributes).clone();
            }
            start.attrs.push(attribute_ticket(attributes));
        } else {
            self.builder.sink.opening.set(Some((tag.name, attributes)));
        }
        self.send(tokenizer::TagToken(start));
        self.builder.sink.opening.take();
    }

    fn end(&mut self, tag: Tag<'a>) {
        match self.too_deep.get_mut(tag.name) {
            Some(unclosed) if *unclosed > 0 => *unclosed -= 1,
            _ => {
                self.builder.sink.depth.update(|depth| depth.min(MAX_DEPTH));
                self.send(tokenizer::TagToken(token(TagKind::EndTag, tag.name)));
            }
        }
    }

    fn text(&mut self, text: &str) {
        self.send(tokenizer::CharacterTokens(text.into()));
    }

    fn has_failed(&self, is_checkpoint: bool) -> bool {
        // Mending misnested tags can leave more elements open than the tree is deep.
        self.builder.sink.len() > self.most_nodes
            || (is_checkpoint && self.open_elements() > 2 * MAX_DEPTH)
    }

    fn finish(self, dom: &mut Dom<'a>) -> Option<()> {
        self.send(tokenizer::EOFToken);
        dom.flattened = self.flattened;
        self.builder.sink.flatten(dom);
        // Each reopened tag repeats its attributes.
        let bytes = |attributes: &[_]| {
            attributes.iter().map(|it: &Attribute<'_>| it.value.len()).sum::<usize>()
        };
        let repeated: usize = dom.root().descendants().map(|it| bytes(it.attributes())).sum();
        (repeated <= 10_000_000 + 4 * bytes(&dom.attributes)).then_some(())
    }
}

fn token(kind: TagKind, name: &str) -> tokenizer::Tag {
    let name = match name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        true => LocalName::from(name.to_ascii_lowercase()),
        false => LocalName::from(name),
    };
    tokenizer::Tag {
        kind,
        name,
        attrs: Vec::new(),
        self_closing: false,
        had_duplicate_attributes: false,
    }
}

#[derive(Default)]
struct OpenElements(Cell<usize>);

impl Tracer for OpenElements {
    type Handle = Handle;

    fn trace_handle(&self, _: &Handle) {
        self.0.update(|count| count + 1);
    }
}
