//! Cuts a page into blocks: the runs of text that are kept or dropped as one.
//!
//! A code listing or a table of data is one block, so it can never be kept in part. So is a menu,
//! whose items would otherwise be most of a page's blocks.

use std::ops::Range;

use crate::html::attr::Attr;
use crate::html::dom::{Node, NodeId};
use crate::html::text;
use crate::html::view::{Role, View};
use crate::html::vocabulary::shops::BUY_LABELS;

/// What a formula counts for, as its copies' text says nothing about its length.
const FORMULA: &str = "formula";

#[derive(Default)]
pub(super) struct TextBlock {
    /// Its first text.
    pub start: NodeId,
    /// Every node from the cut before it to the cut after it.
    pub extent: Range<NodeId>,
    /// The nearest block element around it.
    pub owner: NodeId,
    /// Its part of [`Blocks::text`].
    text: Range<usize>,
    /// Its [`text::length`]: in all, and inside links, controls, emphasis and code.
    pub length: f32,
    pub linked: f32,
    pub in_controls: f32,
    pub emphasised: f32,
    pub in_code: f32,
    pub links: f32,
    /// Links to a part of this page, and links that name a host.
    pub local_links: f32,
    pub absolute_links: f32,
    pub line_breaks: f32,
    /// Images since the block before.
    pub images: f32,
    pub prices: f32,
    /// Lists of options and buttons to choose from.
    pub choices: f32,
    /// Values from outside the text, such as a field's or a rating.
    pub values: f32,
    /// Whether it is the label of a button to buy.
    pub is_buy_button: bool,
}

#[derive(Default)]
pub(super) struct Blocks {
    /// The blocks that have text.
    pub all: Vec<TextBlock>,
    /// Images that stand alone, each with the index of the block after it.
    pub pictures: Vec<(NodeId, usize)>,
    /// Frames, each with the index of the block that it is in or before.
    pub frames: Vec<(NodeId, usize)>,
    text: String,
    /// For each node, how many blocks start before it.
    before: Vec<u32>,
}

impl Blocks {
    /// `None` if there are more than `most`.
    pub(super) fn new(page: &View<'_>, most: usize) -> Option<Self> {
        let (text, before) =
            (String::with_capacity(page.dom.text.len()), Vec::with_capacity(page.dom.len() + 1));
        let blocks = Self { text, before, ..Self::default() };
        let mut cutter =
            Cutter { page, blocks, block: TextBlock::default(), images: Vec::new(), most };
        cutter.visit(page.dom.root(), Within::default());
        let mut blocks = cutter.blocks;
        if blocks.all.len() > most {
            return None;
        }
        for (index, block) in blocks.all.iter().enumerate() {
            blocks.before.resize(block.start + 1, index as u32);
        }
        blocks.before.resize(page.dom.len() + 1, blocks.all.len() as u32);
        Some(blocks)
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn text(&self, index: usize) -> &str {
        self.text[self.all[index].text.clone()].trim_ascii_end()
    }

    /// The blocks that start inside `node`, or else the one that it is in or before.
    pub(super) fn at(&self, node: Node<'_>) -> Range<usize> {
        let under = self.under(node);
        let around =
            under.start.checked_sub(1).filter(|&it| self.all[it].extent.contains(&node.id));
        let start = around.unwrap_or(under.start);
        start..under.end.max(start + 1).min(self.len())
    }

    /// The blocks that start inside `node`.
    pub(super) fn under(&self, node: Node<'_>) -> Range<usize> {
        self.before[node.id] as usize..self.before[node.end()] as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Within {
    owner: NodeId,
    /// Inside something that is one block whatever it holds.
    whole: bool,
    link: bool,
    control: bool,
    emphasis: bool,
    code: bool,
}

struct Cutter<'p> {
    page: &'p View<'p>,
    blocks: Blocks,
    block: TextBlock,
    /// Images since the last cut.
    images: Vec<NodeId>,
    most: usize,
}

impl Cutter<'_> {
    fn visit(&mut self, node: Node<'_>, mut within: Within) {
        let role = self.page.role(node);
        let cuts = role.is_block() && !within.whole;
        if !cuts {
            self.count_controls(node);
        }
        match role {
            Role::Skip => return,
            _ if self.blocks.all.len() > self.most => return,
            Role::Text => return self.text(node, self.page.text(node), within),
            Role::Math => return self.text(node, FORMULA, Within { code: true, ..within }),
            Role::Image => self.images.push(node.id),
            Role::Frame => self.blocks.frames.push((node.id, self.blocks.all.len())),
            Role::LineBreak => self.block.line_breaks += 1.0,
            Role::Link => within.link = true,
            Role::Control => within.control = true,
            Role::Strong | Role::Emphasis => within.emphasis = true,
            Role::Code | Role::CodeBlock => within.code = true,
            _ => {}
        }
        if cuts {
            self.cut(node.id);
            self.count_controls(node);
            within.owner = node.id;
            within.whole = matches!(role, Role::CodeBlock | Role::Table) || self.is_menu(node);
        } else if role.is_block() || matches!(role, Role::LineBreak | Role::Link | Role::Control) {
            self.space();
        }
        if role == Role::Link {
            let href = node.attr(Attr::Href).unwrap_or_default();
            self.block.links += 1.0;
            self.block.local_links += f32::from(href.starts_with('#'));
            self.block.absolute_links += f32::from(href.starts_with("http"));
        }
        if role.is_block() && !self.page.text(node).is_empty() {
            self.text(node, self.page.text(node), within);
        }
        for child in node.children() {
            self.visit(child, within);
        }
        if cuts {
            self.cut(node.end());
        }
    }

    fn count_controls(&mut self, node: Node<'_>) {
        self.block.choices += f32::from(self.page.is_choice(node));
        self.block.values += f32::from(self.page.is_value(node));
    }

    /// Whether `node` is a list with nothing in it but links of a few words each.
    fn is_menu(&self, node: Node<'_>) -> bool {
        /// In bytes. A longer link is a headline.
        const LONGEST_ENTRY: usize = 40;
        if self.page.role(node) != Role::List && node.tag() != "nav" {
            return false;
        }
        let mut link_end = 0;
        self.page.shown(node).all(|it| match self.page.role(it) {
            Role::Link | Role::Control => {
                link_end = link_end.max(it.end());
                true
            }
            Role::Text => {
                let length = self.page.text(it).trim_ascii().len();
                length == 0
                    || (length <= LONGEST_ENTRY && (it.id < link_end || node.tag() == "nav"))
            }
            Role::Heading(level) => level > 1 && node.tag() == "nav",
            role => !matches!(role, Role::CodeBlock | Role::Table),
        })
    }

    fn space(&mut self) {
        if self.block.length > 0.0 && !self.blocks.text.ends_with(' ') {
            self.blocks.text.push(' ');
        }
    }

    fn text(&mut self, node: Node<'_>, text: &str, within: Within) {
        let words = text.trim_ascii().trim();
        if !text.starts_with(words) || words.is_empty() || self.page.is_apart(node) {
            self.space();
        }
        if words.is_empty() {
            return;
        }
        let (block, all) = (&mut self.block, &mut self.blocks.text);
        if block.length == 0.0 {
            (block.start, block.text.start, block.owner) = (node.id, all.len(), within.owner);
        }
        let start = all.len();
        // Indentation in the source must not pass for length.
        let mut line_start = 0;
        for end in memchr::memchr_iter(b'\n', words.as_bytes()).chain([words.len()]) {
            all.extend([words[line_start..end].trim_ascii(), " "]);
            line_start = end;
        }
        if text.ends_with(words) {
            all.pop();
        }
        let length = text::length(&all[start..]);
        block.text.end = all.len();
        block.length += length;
        block.linked += length * f32::from(within.link);
        block.in_controls += length * f32::from(within.control);
        block.emphasised += length * f32::from(within.emphasis);
        block.in_code += length * f32::from(within.code);
    }

    /// Ends the block before node `at`.
    fn cut(&mut self, at: NodeId) {
        let mut block = std::mem::take(&mut self.block);
        (block.extent.end, self.block.extent.start) = (at, at);
        block.images += self.images.len() as f32;
        if block.length > 0.0 {
            self.images.clear();
            block.prices = self.page.prices_in(block.extent.clone()).len() as f32;
            block.is_buy_button =
                BUY_LABELS.has(self.blocks.text[block.text.clone()].trim_ascii_end());
            self.blocks.all.push(block);
        } else {
            let next = self.blocks.all.len();
            self.blocks.pictures.extend(self.images.drain(..).map(|image| (image, next)));
            self.block.images = block.images;
        }
    }
}
