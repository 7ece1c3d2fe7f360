//! Writes the chosen nodes of a page as Markdown or as plain text, and notes where each id lands.
//!
//! The reader is a model, so there is no padding, and only what would change the document's
//! structure is escaped. That leaves TeX, paths and identifiers as their author typed them.

mod blocks;
mod frames;
mod headers;
mod inline;
mod links;
mod lists;
mod places;
mod tables;
mod writer;

use std::collections::BTreeMap;

use self::links::Links;
use self::places::{Places, Written};
use self::writer::{Context, Gap, Writer};
use super::dom::{Node, NodeId};
use super::select::Selection;
use super::view::{Role, View};
use crate::{Definition, Error, Format, Input, Structure};

const NODES_PER_CHECKPOINT: usize = 4096;

pub(super) struct Rendered {
    pub content: String,
    pub anchors: BTreeMap<String, usize>,
    pub definitions: Vec<Definition>,
    pub structure: Structure,
    /// Whether some addresses were left out because they outweighed the page.
    pub lost_links: bool,
}

pub(super) fn render(
    page: &View<'_>,
    selection: &Selection,
    input: &Input<'_>,
) -> Result<Rendered, Error> {
    let mut renderer = Renderer::new(page, selection, input, Links::new(page.dom, input));
    if let Some(title) = &selection.missing_title {
        renderer.title(title);
    }
    renderer.node(page.dom.root())?;
    renderer.name_omitted(&selection.omitted.names);
    let Renderer { writer: Writer { out: mut content, .. }, written, structure, links, .. } =
        renderer;
    let Places { anchors, definitions, .. } = Places::new(page, selection, written, &content);
    let structure = structure.count_in_chars(&content);
    content.shrink_to_fit();
    Ok(Rendered { content, anchors, definitions, structure, lost_links: links.ran_out })
}

struct Renderer<'r> {
    page: &'r View<'r>,
    selection: &'r Selection,
    input: &'r Input<'r>,
    writer: Writer,
    links: Links,
    markup: bool,
    written: Written,
    /// By byte position.
    structure: Structure,
    /// The furthest node reached.
    at: NodeId,
    visited: usize,
    list_depth: usize,
    /// What the item that comes next is counted as.
    numeral: Option<String>,
    /// Those of the items around it.
    outer_numerals: Vec<String>,
    links_are_plain: bool,
    /// The page is the `srcdoc` of a frame in another.
    is_framed: bool,
}

impl<'r> Renderer<'r> {
    fn new(
        page: &'r View<'r>,
        selection: &'r Selection,
        input: &'r Input<'r>,
        links: Links,
    ) -> Self {
        Self {
            page,
            selection,
            input,
            writer: Writer::with_capacity(page.dom.text.len()),
            links,
            markup: input.format != Format::Text,
            written: Written::default(),
            structure: Structure::default(),
            at: 0,
            visited: 0,
            list_depth: 0,
            numeral: None,
            outer_numerals: Vec::new(),
            links_are_plain: false,
            is_framed: false,
        }
    }

    fn node(&mut self, node: Node<'r>) -> Result<(), Error> {
        self.visited += 1;
        if self.visited.is_multiple_of(NODES_PER_CHECKPOINT) {
            self.input.checkpoint()?;
        }
        let role = self.page.role(node);
        if !self.selection.keeps(node) {
            if role.is_block() {
                self.block_gap();
            }
            return Ok(());
        }
        self.at = self.at.max(node.id);
        if let Some(label) = role.is_block().then(|| self.page.tab_label(node)).flatten() {
            self.tab_label(&label);
        }
        if self.page.is_apart(node) {
            self.writer.gap(Gap::Space);
        }
        if let Some(label) = self.selection.label(node) {
            self.introduce(node, label);
        }
        // Plain text keeps this one mark, as a struck price would otherwise read as current.
        let strikes = self.page.is_struck(node) && !self.writer.has_mark("~~");
        if strikes {
            self.writer.open_mark("~~", "~~");
        }
        self.with_role(node, role)?;
        if strikes {
            self.writer.close_mark();
        }
        Ok(())
    }

    fn with_role(&mut self, node: Node<'r>, role: Role) -> Result<(), Error> {
        match role {
            Role::Skip => {}
            Role::Text => self.text(self.page.text(node)),
            Role::Inline | Role::Control => self.children(node)?,
            Role::Strong => self.marked(node, "**")?,
            Role::Emphasis => self.marked(node, "*")?,
            Role::Superscript => self.script(node, "^")?,
            Role::Subscript => self.script(node, "_")?,
            Role::Code => self.code(node)?,
            Role::Link => self.link(node)?,
            Role::Image => self.image(node),
            Role::Frame => self.frame(node)?,
            Role::Checkbox => self.checkbox(node),
            Role::Math => self.math(node),
            Role::LineBreak => self.writer.line_break(),
            Role::Block | Role::Diagram => self.block(node)?,
            Role::Heading(level) => self.heading(node, level)?,
            Role::Label => self.label(node)?,
            Role::List => self.list(node)?,
            Role::Item => self.item(node)?,
            Role::Quote => self.quote(node)?,
            Role::CodeBlock => self.code_block(node),
            Role::Table => self.table(node)?,
            Role::Rule => self.writer.gap(Gap::Paragraph),
        }
        Ok(())
    }

    fn children(&mut self, node: Node<'r>) -> Result<(), Error> {
        self.text(self.page.text(node));
        for child in node.children() {
            self.node(child)?;
        }
        Ok(())
    }

    /// Writes `piece` as it is, after whatever gap and marks are due.
    fn put(&mut self, piece: &str) {
        let offset = self.writer.settle();
        self.written.note(self.at, offset);
        self.links.text_start.get_or_insert(self.writer.out.len());
        if self.markup && self.writer.context == Context::Cell && piece.contains('|') {
            self.writer.out.push_str(&piece.replace('|', "\\|"));
        } else {
            self.writer.out.push_str(piece);
        }
    }
}
