//! HTML to a [`Dom`], in time and memory that grow in step with the source.
//!
//! [`scan`] finds the tags, and this module withholds those that no reader sees. [`direct`] nests
//! the rest, or else [`standard`] does, for a page whose tags are misnested.

mod direct;
mod scan;
mod sink;
mod standard;
mod tags;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use self::direct::DirectBuilder;
use self::scan::StartTag;
pub(super) use self::scan::{Scanner, Token, attributes_of, every_attribute};
use self::standard::StandardBuilder;
use self::tags::{Tag, Traits};
use super::attr::{Attr, Attribute, value_of};
use super::dom::{Dom, Script, Sheet};
use super::{classify, style};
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

    let (options, bytes) = ((xml, noscript), html.len());
    let mut dom = Parser::new(html, options, DirectBuilder::new(bytes)).run(input)?;
    // Unclosed formatting tags are reopened in every later paragraph. If that swells the tree, the
    // page is read again without them.
    for formatting in [true, false] {
        if dom.is_none() {
            dom = Parser::new(html, options, StandardBuilder::new(bytes, formatting)).run(input)?;
        }
    }
    let mut dom = dom.ok_or_else(|| {
        Error::new(ErrorKind::TooComplex, "the page's misnested tags multiply without bound")
    })?;
    let classes = classify::elements(&mut dom, input.rendered);
    style::apply(&mut dom, &classes, input)?;
    Ok(dom)
}

/// Nests tags and text into a tree.
trait Builder<'a> {
    /// `source` has the attributes as written, and `attributes` their part of [`Dom::attributes`].
    /// `is_empty` counts only where the standard heeds a slash: in SVG and MathML.
    fn start(&mut self, tag: Tag<'a>, source: &'a str, attributes: Range<u32>, is_empty: bool);

    fn end(&mut self, tag: Tag<'a>);

    fn text(&mut self, text: &str);

    /// Whether another builder has to start again. Costly checks wait for a checkpoint.
    fn has_failed(&self, is_checkpoint: bool) -> bool;

    /// Moves the tree into `dom`. `None` if another builder has to start again.
    fn finish(self, dom: &mut Dom<'a>) -> Option<()>;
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

struct Parser<'a, B> {
    scanner: Scanner<'a>,
    builder: B,
    dom: Dom<'a>,
    xml: bool,
    noscript: Noscript,
    edge: Edge,
    in_pre: bool,
}

impl<'a, B: Builder<'a>> Parser<'a, B> {
    fn new(html: &'a str, (xml, noscript): (bool, Noscript), builder: B) -> Self {
        let attributes = Vec::with_capacity(html.len() / USUAL_BYTES_PER_NODE);
        let (scanner, dom) = (Scanner::new(html, xml), Dom { attributes, ..Dom::default() });
        Self { scanner, builder, dom, xml, noscript, edge: Edge::None, in_pre: false }
    }

    /// `None` if the builder gave up.
    fn run(mut self, input: &Input<'_>) -> Result<Option<Dom<'a>>, Error> {
        let mut tokens = 0_usize;
        while let Some(token) = self.scanner.next() {
            self.token(token);
            tokens += 1;
            let is_checkpoint = tokens.is_multiple_of(TOKENS_PER_CHECKPOINT);
            if self.builder.has_failed(is_checkpoint) {
                return Ok(None);
            } else if is_checkpoint {
                input.checkpoint()?;
            }
        }
        Ok(self.builder.finish(&mut self.dom).map(|()| self.dom))
    }

    fn token(&mut self, token: Token<'a>) {
        if let Token::Start(StartTag { tag, .. }) | Token::End(tag) = token {
            let starts = matches!(token, Token::Start(_));
            self.edge = match tag.is(Traits::TRIMS) {
                true if starts && tag.name != "div" => Edge::Start,
                true => Edge::Block,
                false => Edge::None,
            };
            self.in_pre = if tag.name == "pre" { starts } else { self.in_pre };
        }
        match token {
            Token::Text(text) if self.is_indentation(text) => {}
            Token::Text(text) if memchr::memchr3(b'&', b'\r', b'\0', text.as_bytes()).is_none() => {
                self.builder.text(text)
            }
            Token::Text(text) => self.text(&htmlize::unescape(text)),
            Token::Literal(text) => self.text(text),
            Token::Start(start) if start.tag.is(Traits::INTERCEPTED) => self.intercept(start),
            Token::Start(start) => {
                self.open(start.tag, start.source, start.self_closing);
                if start.self_closing && self.xml && !start.tag.is(Traits::VOID) {
                    self.builder.end(start.tag);
                }
            }
            // No start tag of these was passed on, or else its end went with it.
            Token::End(tag) if tag.is(Traits::INTERCEPTED) => {}
            Token::End(tag) => self.builder.end(tag),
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
        let before_block = Tag::trims(name);
        match after {
            Edge::Start => text.contains('\n') || before_block,
            Edge::Block => before_block,
            // A block that starts here may be hidden, and the text go on after it.
            Edge::None => before_block && name.len() < tag.len() && text.contains('\n'),
        }
    }

    fn text(&mut self, text: &str) {
        let text = match memchr::memchr2(b'\r', b'\0', text.as_bytes()) {
            Some(_) => Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "")),
            None => Cow::Borrowed(text),
        };
        self.builder.text(&text);
    }

    fn intercept(&mut self, start: StartTag<'a>) {
        let StartTag { tag, source, .. } = start;
        match tag.name {
            "meta" | "link" | "base" => {
                self.read_declaration(tag.name);
                if self.attribute(Attr::ItemProp).is_some() {
                    self.open(tag, source, false);
                }
            }
            // Those of a `<picture>` have only a `srcset`.
            "source" if self.attribute(Attr::Src).is_some() => self.open(tag, source, false),
            "html" | "body" => self.open(tag, source, false),
            "object" | "embed" | "frame" => self.frame(),
            "noscript" | "noframes" if self.noscript == Noscript::Read => {}
            "script" | "style" | "title" | "textarea" | "noscript" | "iframe" | "noembed"
            | "noframes" | "xmp" => self.raw_element(start),
            "svg" => self.drawing(start),
            // The rest add nothing to the tree. Left unclosed, each `<applet>` or `<marquee>` would
            // lengthen a list that html5ever searches at every tag.
            _ => {}
        }
    }

    /// Starts an element with the attributes of the latest tag.
    fn open(&mut self, tag: Tag<'a>, source: &'a str, is_empty: bool) {
        let start = self.dom.attributes.len() as u32;
        self.dom.attributes.extend_from_slice(self.scanner.attributes());
        self.builder.start(tag, source, start..self.dom.attributes.len() as u32, is_empty);
    }

    /// An element whose content is not markup.
    fn raw_element(&mut self, StartTag { tag, source, self_closing }: StartTag<'a>) {
        let [kind, id, src, media] = [Attr::Type, Attr::Id, Attr::Src, Attr::Media]
            .map(|it| self.attribute(it).unwrap_or_default());
        // Browsers ignore the slash of `<script/>` and lose the rest of the page, which no author
        // means.
        let text = if self_closing { "" } else { self.scanner.raw_text(tag.name) };
        match tag.name {
            "title" => _ = self.dom.head.title.get_or_insert(text),
            "script" if kind.eq_ignore_ascii_case("application/ld+json") => {
                self.dom.head.json_ld.push(text);
            }
            "script" if !kind.starts_with("math/tex") => {
                self.dom.head.scripts.push(Script { kind, id, src, text })
            }
            "script" | "xmp" | "textarea" => {
                self.open(tag, source, false);
                self.text(&if tag.name == "textarea" {
                    htmlize::unescape(text)
                } else {
                    text.into()
                });
                self.builder.end(tag);
            }
            "noscript" => self.dom.head.noscripts.push(text),
            "style" if kind.is_empty() || kind.eq_ignore_ascii_case("text/css") => {
                self.dom.head.sheets.push(Sheet::Inline { css: text, media })
            }
            "iframe" => self.frame(),
            _ => {}
        }
    }

    /// Everything that shows another address becomes an empty `<iframe>`.
    fn frame(&mut self) {
        let tag = Tag::named("iframe");
        self.open(tag, "", false);
        self.builder.end(tag);
    }

    /// Keeps an `<svg>` as one node, with its shapes as unparsed source.
    fn drawing(&mut self, StartTag { tag, source, self_closing }: StartTag<'a>) {
        let start = self.dom.attributes.len() as u32;
        self.dom.attributes.extend_from_slice(self.scanner.attributes());
        let inside = self.scanner.rest();
        let next = if self_closing { None } else { self.skip_shapes() };
        let value = &inside[..inside.len() - self.scanner.rest().len()];
        self.dom.attributes.push(Attribute { name: Attr::Source, value });
        self.builder.start(tag, source, start..self.dom.attributes.len() as u32, true);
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
                Token::Start(start) if !start.self_closing => (start.tag.name, true),
                Token::End(tag) => (tag.name, false),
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
        let (head, attributes) = (&mut self.dom.head, self.scanner.attributes());
        match tag {
            "base" => head.base = head.base.or(href),
            "link" => {
                head.links.extend(rel.zip(href));
                head.sheets.extend(Sheet::of_link(attributes));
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
}
