//! Builds the tree of a page whose tags nest in order, straight into its final form.
//!
//! This follows the standard for omitted and stray tags. It gives up where the standard would move
//! an element that is already placed or open one again, which [`standard`](super::standard) does.

use std::ops::Range;

use super::tags::{Tag, Traits};
use super::{Builder, MAX_DEPTH, USUAL_BYTES_PER_NODE};
use crate::html::attr::Attribute;
use crate::html::dom::{Dom, NodeData};

/// The document, `<html>` and `<body>` are always open.
const ROOTS: usize = 3;

pub(super) struct DirectBuilder<'a> {
    nodes: Vec<NodeData<'a>>,
    text: String,
    /// Each open element, with its node.
    open: Vec<(Tag<'a>, u32)>,
    /// How many of those are paragraphs and links, which saves searching for one at most tags.
    paragraphs: usize,
    links: usize,
    has_form: bool,
    /// A `<pre>` has just started, and a line break after its tag is not part of it.
    skips_newline: bool,
    gave_up: bool,
}

impl<'a> DirectBuilder<'a> {
    pub(super) fn new(bytes: usize) -> Self {
        let mut builder = Self {
            nodes: Vec::with_capacity(bytes / USUAL_BYTES_PER_NODE),
            text: String::with_capacity(bytes / 4),
            open: Vec::new(),
            paragraphs: 0,
            links: 0,
            has_form: false,
            skips_newline: false,
            gave_up: false,
        };
        for name in ["", "html", "body"] {
            builder.push(Tag::named(name), 0..0);
        }
        builder
    }

    fn current(&self) -> Tag<'a> {
        self.open[self.open.len() - 1].0
    }

    fn append(&mut self, tag: Option<&'a str>, span: Range<u32>) -> u32 {
        let (id, parent) = (self.nodes.len() as u32, self.open.last().map_or(0, |it| it.1));
        self.nodes.push(NodeData::new(tag, span, parent, id + 1));
        id
    }

    fn push(&mut self, tag: Tag<'a>, attributes: Range<u32>) {
        let id = self.append(Some(tag.name), attributes);
        if !tag.is(Traits::VOID) {
            self.open.push((tag, id));
            self.paragraphs += usize::from(tag.name == "p");
            self.links += usize::from(tag.name == "a");
            self.gave_up |= self.open.len() >= MAX_DEPTH;
        }
    }

    /// Closes the element at `depth` and all inside it.
    fn close(&mut self, depth: usize) {
        let end = self.nodes.len() as u32;
        let mut must_reopen = false;
        while self.open.len() > depth
            && let Some((tag, id)) = self.open.pop()
        {
            self.nodes[id as usize].end = end;
            self.paragraphs -= usize::from(tag.name == "p");
            self.links -= usize::from(tag.name == "a");
            // Formatting ends for good with the cell that it is in.
            must_reopen &= !tag.is(Traits::SCOPE) || matches!(tag.name, "table" | "select");
            must_reopen |= tag.is(Traits::FORMATTING) && self.open.len() > depth;
        }
        self.gave_up |= must_reopen;
    }

    /// The depth of the innermost `wanted` element, unless a `boundary` is open inside it.
    fn find(
        &self,
        wanted: impl Fn(Tag<'a>) -> bool,
        boundary: impl Fn(Tag<'a>) -> bool,
    ) -> Option<usize> {
        let depth = self.open.iter().rposition(|&(tag, _)| wanted(tag) || boundary(tag))?;
        (depth >= ROOTS && wanted(self.open[depth].0)).then_some(depth)
    }

    fn in_scope(&self, name: &str, or_boundaries: &[&str]) -> Option<usize> {
        self.find(
            |it| it.name == name,
            |it| it.is(Traits::SCOPE) || or_boundaries.contains(&it.name),
        )
    }

    fn in_table(&self, wanted: impl Fn(&str) -> bool) -> Option<usize> {
        self.find(|it| wanted(it.name), |it| matches!(it.name, "table" | "template"))
    }

    fn close_at(&mut self, depth: Option<usize>) {
        if let Some(depth) = depth {
            self.close(depth);
        }
    }

    /// Whether the current element takes only a table's parts. The standard moves all else out.
    fn is_between_cells(&self) -> bool {
        let current = self.current();
        current.name == "table" || (current.is(Traits::TABLE_PART) && !current.is(Traits::SCOPE))
    }

    /// Closes what a table's part ends, and opens the parts that it implies.
    fn prepare_for_part(&mut self, name: &str) -> Option<()> {
        let table = self.in_table(|it| it == "table")?;
        let parents: &[&str] = match name {
            "td" | "th" => &["tbody", "tr"],
            "tr" => &["tbody"],
            "col" => &["colgroup"],
            _ => &[],
        };
        let mut depth = table + 1;
        for &parent in parents {
            let fits =
                |it: &str| it == parent || (parent == "tbody" && matches!(it, "thead" | "tfoot"));
            if !self.open.get(depth).is_some_and(|it| fits(it.0.name)) {
                self.close(depth);
                self.push(Tag::named(parent), 0..0);
            }
            depth += 1;
        }
        self.close(depth);
        Some(())
    }

    /// Closes the elements that a tag outside tables ends. `None` where the standard does more.
    fn prepare_for(&mut self, tag: Tag<'a>) -> Option<()> {
        let ends_item =
            |it: Tag<'_>| it.is(Traits::SPECIAL) && !matches!(it.name, "address" | "div" | "p");
        match tag.name {
            "li" => self.close_at(self.find(|it| it.name == "li", ends_item)),
            "dd" | "dt" => self.close_at(self.find(|it| matches!(it.name, "dd" | "dt"), ends_item)),
            "button" => self.close_at(self.in_scope("button", &[])),
            "a" if self.links > 0 => {
                let depth = self.find(|it| it.name == "a", |it| it.is(Traits::SPECIAL))?;
                self.close(depth);
            }
            "option" | "optgroup" => {
                let in_select = self.in_scope("select", &[]).is_some();
                while self.current().name == "option"
                    || (in_select && tag.name == "optgroup" && self.current().name == "optgroup")
                {
                    self.close(self.open.len() - 1);
                }
            }
            "rp" | "rt" if self.current().is(Traits::OPTIONAL_END) => return None,
            "math" | "image" | "isindex" | "nobr" | "rb" | "rtc" => return None,
            _ => {}
        }
        if tag.is(Traits::CLOSES_PARAGRAPH) && self.paragraphs > 0 {
            self.close_at(self.in_scope("p", &["button"]));
        }
        if tag.is(Traits::HEADING) && self.current().is(Traits::HEADING) {
            self.close(self.open.len() - 1);
        }
        Some(())
    }

    fn has_template(&self) -> bool {
        self.open.iter().any(|it| it.0.name == "template")
    }

    fn is_in_select(&self) -> bool {
        matches!(self.current().name, "select" | "option" | "optgroup")
    }

    fn try_start(&mut self, tag: Tag<'a>, attributes: Range<u32>) -> Option<()> {
        match tag.name {
            "option" | "optgroup" if !self.is_between_cells() => self.prepare_for(tag)?,
            _ if self.is_in_select() => return None,
            "html" | "body" => {
                let span = &mut self.nodes[if tag.name == "html" { 1 } else { 2 }].span;
                if span.start == span.end {
                    *span = attributes;
                }
                return (!self.has_template()).then_some(());
            }
            name if tag.is(Traits::TABLE_PART) => self.prepare_for_part(name)?,
            _ if self.is_between_cells() => return None,
            "form" if self.has_template() => return None,
            "form" if std::mem::replace(&mut self.has_form, true) => return Some(()),
            _ => self.prepare_for(tag)?,
        }
        self.push(tag, attributes);
        self.skips_newline = matches!(tag.name, "pre" | "listing" | "textarea");
        Some(())
    }

    fn try_end(&mut self, tag: Tag<'a>) -> Option<()> {
        let is_same = |it: Tag<'_>| it.name.eq_ignore_ascii_case(tag.name);
        let depth = match tag.name {
            "form" => {
                let depth = self.in_scope("form", &[]).filter(|_| self.has_form);
                let inner = depth.map_or(&[][..], |it| &self.open[it + 1..]);
                self.has_form = false;
                // The standard closes the form alone, and leaves open what is inside it.
                let is_simple = inner.iter().all(|it| it.0.is(Traits::OPTIONAL_END));
                (is_simple && !self.has_template()).then_some(depth)?
            }
            name if name == self.current().name => Some(self.open.len() - 1),
            "template" => self.find(is_same, |_| false),
            name if name == "table" || tag.is(Traits::TABLE_PART) => {
                let depth = self.in_table(|it| it == name);
                (depth.is_some() || self.current().name != "colgroup").then_some(depth)?
            }
            _ if self.is_between_cells() || self.current().name == "template" => return None,
            "br" => return self.try_start(tag, 0..0),
            "p" => self.in_scope("p", &["button"]).or_else(|| {
                self.append(Some("p"), 0..0);
                None
            }),
            "li" => self.in_scope("li", &["ul", "ol"]),
            _ if tag.is(Traits::HEADING) => {
                self.find(|it| it.is(Traits::HEADING), |it| it.is(Traits::SCOPE))
            }
            name if tag.is(Traits::FORMATTING) => {
                let depth = self.in_scope(name, &[]);
                let inner = depth.map_or(&[][..], |it| &self.open[it + 1..]);
                (!inner.iter().any(|it| it.0.is(Traits::SPECIAL))).then_some(depth)?
            }
            name if tag.is(Traits::CLOSES_PARAGRAPH) || matches!(name, "button" | "select") => {
                self.in_scope(name, &[])
            }
            _ => self.find(is_same, |it| it.is(Traits::SPECIAL)),
        };
        self.close_at(depth);
        Some(())
    }
}

impl<'a> Builder<'a> for DirectBuilder<'a> {
    fn start(&mut self, tag: Tag<'a>, _: &'a str, attributes: Range<u32>, is_empty: bool) {
        self.skips_newline = false;
        self.gave_up |= self.try_start(tag, attributes).is_none();
        if is_empty && tag.name == "svg" && !self.gave_up {
            self.close(self.open.len() - 1);
        }
    }

    fn end(&mut self, tag: Tag<'a>) {
        self.skips_newline = false;
        self.gave_up |= self.try_end(tag).is_none();
    }

    fn text(&mut self, text: &str) {
        let skips = std::mem::take(&mut self.skips_newline) && text.starts_with('\n');
        let text = &text[usize::from(skips)..];
        self.gave_up |= self.is_between_cells() && !text.trim_ascii().is_empty();
        if !text.is_empty() {
            let start = self.text.len() as u32;
            self.text.push_str(text);
            let parent = self.open[self.open.len() - 1].1;
            match self.nodes.last_mut() {
                // React puts a comment around each value in a sentence.
                Some(last) if last.tag.is_none() && last.parent == parent => {
                    last.span.end = self.text.len() as u32
                }
                _ => _ = self.append(None, start..self.text.len() as u32),
            }
        }
    }

    fn has_failed(&self, _: bool) -> bool {
        self.gave_up
    }

    fn finish(mut self, dom: &mut Dom<'a>) -> Option<()> {
        self.close(0);
        // React's streamed segments have to be moved.
        let is_slot = |it: &NodeData<'_>| {
            let own = || &dom.attributes[it.span.start as usize..it.span.end as usize];
            it.tag == Some("template") && own().iter().any(Attribute::is_streamed_id)
        };
        (!self.nodes.iter().any(is_slot)).then(|| (dom.nodes, dom.text) = (self.nodes, self.text))
    }
}
