//! HTML to a [`Dom`], in time and memory that grow in step with the source.
//!
//! [`scan`] finds the tags, html5ever's tree builder nests them as a browser would, and [`sink`]
//! stores the result. This module stands between the first two: it withholds what no reader sees
//! and whatever would make the builder's work grow faster than the page.

mod scan;
mod sink;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use html5ever::tokenizer::{self, TagKind, TokenSink};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts};
use html5ever::{LocalName, local_name};

use self::scan::StartTag;
pub(super) use self::scan::{Scanner, Token, attributes_of, every_attribute};
use self::sink::{Handle, Sink, attribute_ticket};
use super::attr::{Attr, Attribute, value_of};
use super::dom::{Dom, Node, Script};
use super::hints::HintCache;
use crate::{Error, ErrorKind, Input, media_type};

/// The builder's work for a tag grows with its depth, and so does the renderer's stack. The
/// deepest of 1,050 real pages has 56 levels.
const MAX_DEPTH: usize = 200;
/// Offsets are 32 bits wide, and decoding can lengthen text a little.
const MAX_BYTES: usize = 1 << 30;
/// For the first size of each buffer, which saves growing it on most pages.
const USUAL_BYTES_PER_NODE: usize = 48;
const TOKENS_PER_CHECKPOINT: usize = 1024;

/// Whether to read a page as a browser with scripts would, or as one without.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Noscript {
    Skip,
    Read,
}

pub(super) fn parse<'a>(
    html: &'a str,
    noscript: Noscript,
    input: &Input<'_>,
) -> Result<Dom<'a>, Error> {
    if html.len() > MAX_BYTES {
        return Err(Error::new(ErrorKind::TooComplex, "the page is over a gigabyte of HTML"));
    }
    let xml = html.trim_start().starts_with("<?xml")
        || input.content_type.is_some_and(|label| label.to_ascii_lowercase().contains("xhtml"));
    // Unclosed formatting tags are reopened in every later paragraph. If that swells the tree, the
    // page is read again without them.
    for formatting in [true, false] {
        if let Some(dom) = Parser::new(html, xml, noscript, formatting).run(html.len(), input)? {
            return Ok(dom);
        }
    }
    Err(Error::new(ErrorKind::TooComplex, "the page's misnested tags multiply without bound"))
}

/// The tag that the next text would directly follow.
#[derive(Default)]
enum Edge {
    /// The start of a block. Not of a `<div>`, which may be a line of code with its indentation.
    Start,
    /// Any other tag of a block.
    Block,
    #[default]
    None,
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    builder: TreeBuilder<Handle, Sink>,
    dom: Dom<'a>,
    xml: bool,
    noscript: Noscript,
    formatting: bool,
    /// The builder reopens at most three equal formatting tags, so equal ones must look equal.
    formatting_attributes: HashMap<&'a str, Range<u32>>,
    /// Start tags ignored for their depth, whose end tags must be ignored too.
    too_deep: HashMap<LocalName, usize>,
    edge: Edge,
    in_pre: bool,
    in_select: bool,
}

impl<'a> Parser<'a> {
    fn new(html: &'a str, xml: bool, noscript: Noscript, formatting: bool) -> Self {
        Self {
            scanner: Scanner::new(html, xml),
            builder: TreeBuilder::new(Sink::new(html.len()), TreeBuilderOpts::default()),
            dom: Dom {
                attributes: Vec::with_capacity(html.len() / USUAL_BYTES_PER_NODE),
                ..Dom::default()
            },
            xml,
            noscript,
            formatting,
            formatting_attributes: HashMap::new(),
            too_deep: HashMap::new(),
            edge: Edge::None,
            in_pre: false,
            in_select: false,
        }
    }

    /// `None` if the tree outgrows its source.
    fn run(mut self, bytes: usize, input: &Input<'_>) -> Result<Option<Dom<'a>>, Error> {
        // Without reopened tags, `<p>x` is as dense as HTML gets.
        let most_nodes = 1000 + bytes / 2;
        let mut tokens = 0;
        while let Some(token) = self.scanner.next() {
            self.token(token);
            if self.builder.sink.len() > most_nodes {
                return Ok(None);
            }
            tokens += 1;
            if tokens % TOKENS_PER_CHECKPOINT == 0 {
                input.checkpoint()?;
                // Mending misnested tags can leave more elements open than the tree is deep.
                if self.open_elements() > 2 * MAX_DEPTH {
                    return Ok(None);
                }
            }
        }
        self.send(tokenizer::EOFToken);
        self.builder.sink.flatten(&mut self.dom, HintCache::new(input.rendered));
        let attributes = self.dom.root().descendants().flat_map(Node::attributes);
        let attribute_bytes: usize = attributes.map(|attribute| attribute.value.len()).sum();
        Ok((attribute_bytes <= 10_000_000 + 4 * bytes).then_some(self.dom))
    }

    fn token(&mut self, token: Token<'a>) {
        if let Token::Start(StartTag { name, .. }) | Token::End(name) = &token {
            let (name, starts) = (name.as_bytes(), matches!(token, Token::Start(_)));
            self.edge = match is_plain_block(name) {
                true if starts && name != b"div" => Edge::Start,
                true => Edge::Block,
                false => Edge::None,
            };
            self.in_select = if name == b"select" {
                starts
            } else {
                self.in_select && matches!(name, b"option" | b"optgroup")
            };
            self.in_pre = if name == b"pre" { starts } else { self.in_pre };
        }
        match token {
            Token::Text(_) | Token::End(local_name!("option")) if self.in_select => {}
            Token::Text(text) if self.is_indentation(text) => {}
            Token::Text(text) if memchr::memchr(b'&', text.as_bytes()).is_some() => {
                self.text(&htmlize::unescape(text))
            }
            Token::Text(text) | Token::Literal(text) => self.text(text),
            Token::Start(tag) => self.start(tag),
            Token::End(name) => self.end(name),
        }
    }

    /// Whitespace at the edge of a block shows as nothing, and is a third of some pages' nodes.
    fn is_indentation(&mut self, text: &str) -> bool {
        let after = std::mem::take(&mut self.edge);
        if self.in_pre || !text.trim_ascii_start().is_empty() {
            return false;
        }
        let tag = self.scanner.rest().as_bytes().get(1..).unwrap_or_default();
        let name = tag.strip_prefix(b"/").unwrap_or(tag);
        let before_block =
            name.split(|byte| !byte.is_ascii_alphanumeric()).next().is_some_and(is_plain_block);
        match after {
            Edge::Start => text.contains('\n') || before_block,
            Edge::Block => before_block,
            // A block that starts here may be hidden, and the text go on after it.
            Edge::None => before_block && name.len() < tag.len() && text.contains('\n'),
        }
    }

    fn text(&self, text: &str) {
        let text = match memchr::memchr2(b'\r', b'\0', text.as_bytes()) {
            Some(_) => Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "")),
            None => Cow::Borrowed(text),
        };
        self.send(tokenizer::CharacterTokens(text.as_ref().into()));
    }

    fn start(&mut self, tag: StartTag<'a>) {
        match &*tag.name {
            "meta" | "link" if self.attribute(Attr::ItemProp).is_some() => {
                self.read_declaration(&tag.name);
                self.open(&tag);
            }
            "meta" | "link" | "base" => self.read_declaration(&tag.name),
            "source" | "frameset" | "plaintext" => {}
            // A list of all countries is not read, and neither is what it is in.
            "option" if self.in_select => {}
            // Left unclosed, each of these lengthens a list that the builder searches at every tag.
            "applet" | "marquee" => {}
            "object" | "embed" | "frame" => self.frame(tag),
            "noscript" | "noframes" if self.noscript == Noscript::Read => {}
            "script" | "style" | "title" | "textarea" | "noscript" | "iframe" | "noembed"
            | "noframes" | "xmp" => self.raw_element(tag),
            "svg" => self.drawing(tag),
            name if !self.formatting && is_formatting(name) => self.dom.flattened = true,
            _ if self.is_too_deep() => self.flatten(tag),
            name => {
                let closes = tag.self_closing && self.xml && name != "br";
                self.open(&tag);
                if closes {
                    self.send_tag(TagKind::EndTag, tag.name);
                }
            }
        }
    }

    fn end(&mut self, name: LocalName) {
        match self.too_deep.get_mut(&name) {
            Some(unclosed) if *unclosed > 0 => *unclosed -= 1,
            _ => {
                self.builder.sink.depth.update(|depth| depth.min(MAX_DEPTH));
                self.send_tag(TagKind::EndTag, name);
            }
        }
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
    fn flatten(&mut self, tag: StartTag<'a>) {
        self.dom.flattened = true;
        if !is_formatting(&tag.name) && !matches!(&*tag.name, "a" | "span") {
            self.text("\n");
        }
        *self.too_deep.entry(tag.name).or_default() += 1;
    }

    fn open(&mut self, tag: &StartTag<'a>) {
        let (all, own) = (&mut self.dom.attributes, self.scanner.attributes());
        let mut store = || {
            all.extend_from_slice(own);
            (all.len() - own.len()) as u32..all.len() as u32
        };
        let start = tokenizer::Tag {
            self_closing: tag.self_closing,
            ..bare_tag(TagKind::StartTag, tag.name.clone())
        };
        let span = match &*tag.name {
            _ if own.is_empty() => return self.send(tokenizer::TagToken(start)),
            "a" => store(),
            name if is_formatting(name) => {
                self.formatting_attributes.entry(tag.source).or_insert_with(store).clone()
            }
            _ => {
                let span = store();
                return self.send_with_attributes(start, span);
            }
        };
        self.send(tokenizer::TagToken(tokenizer::Tag {
            attrs: vec![attribute_ticket(span)],
            ..start
        }));
    }

    /// Opens an element that the builder will never reopen, and so needs no ticket.
    fn send_with_attributes(&self, tag: tokenizer::Tag, span: Range<u32>) {
        let opening = &self.builder.sink.opening;
        opening.set(Some((tag.name.clone(), span)));
        self.send(tokenizer::TagToken(tag));
        opening.take();
    }

    /// An element whose content is not markup.
    fn raw_element(&mut self, tag: StartTag<'a>) {
        let [kind, id, src] =
            [Attr::Type, Attr::Id, Attr::Src].map(|it| self.attribute(it).unwrap_or_default());
        // Browsers ignore the slash of `<script/>` and lose the rest of the page, which no author
        // means.
        let text = if tag.self_closing { "" } else { self.scanner.raw_text(&tag.name) };
        match &*tag.name {
            "title" => _ = self.dom.head.title.get_or_insert(text),
            "script" if kind.eq_ignore_ascii_case("application/ld+json") => {
                self.dom.head.json_ld.push(text);
            }
            name if name == "xmp" || (name == "script" && kind.starts_with("math/tex")) => {
                self.open(&tag);
                self.text(text);
                self.send_tag(TagKind::EndTag, tag.name);
            }
            "script" => self.dom.head.scripts.push(Script { kind, id, src, text }),
            "noscript" => self.dom.head.noscripts.push(text),
            "style" => self.dom.head.styles.push(text),
            "iframe" => self.frame(tag),
            _ => {}
        }
    }

    /// Everything that shows another address becomes an empty `<iframe>`.
    fn frame(&mut self, tag: StartTag<'a>) {
        let name = local_name!("iframe");
        self.open(&StartTag { name: name.clone(), ..tag });
        self.send_tag(TagKind::EndTag, name);
    }

    /// Keeps an `<svg>` as one node, with its shapes as unparsed source.
    fn drawing(&mut self, tag: StartTag<'a>) {
        let start = self.dom.attributes.len() as u32;
        self.dom.attributes.extend_from_slice(self.scanner.attributes());
        let inside = self.scanner.rest();
        let next = if tag.self_closing { None } else { self.skip_shapes() };
        let value = &inside[..inside.len() - self.scanner.rest().len()];
        self.dom.attributes.push(Attribute { name: Attr::Source, value });
        let empty = tokenizer::Tag { self_closing: true, ..bare_tag(TagKind::StartTag, tag.name) };
        self.send_with_attributes(empty, start..self.dom.attributes.len() as u32);
        if let Some(token) = next {
            self.token(token);
        }
    }

    /// Moves beyond the end of a drawing, and gives the token that ended it if it was never closed.
    fn skip_shapes(&mut self) -> Option<Token<'a>> {
        let (mut depth, mut embeds_html) = (1, false);
        while depth > 0
            && let Some(token) = self.scanner.next()
        {
            let (name, opens) = match &token {
                Token::Start(tag) if !tag.self_closing => (&*tag.name, true),
                Token::End(name) => (&**name, false),
                _ => continue,
            };
            match name {
                "svg" if opens => depth += 1,
                "svg" => depth -= 1,
                "foreignobject" | "desc" => embeds_html = opens,
                // An unclosed drawing ends where the page plainly goes on.
                "div" | "p" | "span" | "li" | "ul" | "button" | "table" | "td" | "h1" | "h2"
                    if !embeds_html =>
                {
                    return Some(token);
                }
                _ => {}
            }
        }
        None
    }

    /// An attribute of the latest tag.
    fn attribute(&self, name: Attr) -> Option<&'a str> {
        value_of(self.scanner.attributes(), name)
    }

    fn read_declaration(&mut self, tag: &str) {
        let [name, header, content, rel, href, linked_type] =
            [Attr::Name, Attr::HttpEquiv, Attr::Content, Attr::Rel, Attr::Href, Attr::Type]
                .map(|it| self.attribute(it));
        let head = &mut self.dom.head;
        match tag {
            "base" => head.base = head.base.or(href),
            "link" => {
                head.links.extend(rel.zip(href));
                if linked_type.and_then(media_type).is_some_and(|it| it == "text/markdown") {
                    head.markdown_links.extend(rel.zip(href));
                }
            }
            _ if header.is_some_and(|it| it.trim().eq_ignore_ascii_case("refresh")) => {
                head.refresh = head.refresh.or(content);
            }
            _ => head.metas.extend(name.or(header).map(str::trim).zip(content)),
        }
    }

    fn send_tag(&self, kind: TagKind, name: LocalName) {
        self.send(tokenizer::TagToken(bare_tag(kind, name)));
    }

    fn send(&self, token: tokenizer::Token) {
        // The builder's answer tells a tokenizer to read raw text, which `raw_element` has done.
        _ = self.builder.process_token(token, 1);
    }
}

fn bare_tag(kind: TagKind, name: LocalName) -> tokenizer::Tag {
    let attrs = Vec::new();
    tokenizer::Tag { kind, name, attrs, self_closing: false, had_duplicate_attributes: false }
}

fn is_plain_block(name: &[u8]) -> bool {
    matches!(name, b"div" | b"li" | b"ul" | b"p" | b"section" | b"tr" | b"td" | b"h2" | b"h3")
}

/// The tags that the HTML standard reopens after a block closes them, less `<a>`, of which only one
/// is ever open.
fn is_formatting(name: &str) -> bool {
    matches!(name, "b" | "big" | "code" | "em" | "font" | "i" | "nobr" | "s" | "small")
        || matches!(name, "strike" | "strong" | "tt" | "u")
}

#[derive(Default)]
struct OpenElements(Cell<usize>);

impl Tracer for OpenElements {
    type Handle = Handle;

    fn trace_handle(&self, _: &Handle) {
        self.0.update(|count| count + 1);
    }
}
