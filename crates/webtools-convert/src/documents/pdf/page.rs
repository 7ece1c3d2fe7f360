//! One page of a PDF, in terms that name no parser.

use crate::documents::markup::Markup;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Block {
    Heading(u8, String),
    Paragraph(String),
    /// A list item, with its number if it has one.
    Item(Option<u32>, String),
    Code(String),
    Table(Vec<Vec<String>>),
}

/// Why a page's text is missing, in whole or in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Loss {
    /// The page is a picture.
    Scanned,
    /// A font does not say which characters its shapes are.
    Undecodable,
    Damaged,
}

#[derive(Debug, Default)]
pub(super) struct Page {
    pub(super) blocks: Vec<Block>,
    pub(super) loss: Option<Loss>,
}

impl Page {
    pub(super) fn write(&self, markup: Markup) -> String {
        let mut text = String::new();
        let mut after_item = false;
        for block in &self.blocks {
            let written = match block {
                Block::Heading(level, text) => markup.heading(*level, text),
                Block::Paragraph(text) => markup.paragraph(text),
                Block::Item(number, text) => {
                    let marker = number.map_or("-".into(), |number| format!("{number}."));
                    markup.item(&marker, &markup.paragraph(text))
                }
                Block::Code(code) => markup.code("", code),
                Block::Table(rows) => markup.table(rows),
            };
            let is_item = matches!(block, Block::Item(..));
            if !written.is_empty() && !text.is_empty() {
                text += if is_item && after_item { "\n" } else { "\n\n" };
            }
            text += &written;
            after_item = is_item;
        }
        text
    }

    pub(super) fn bytes(&self) -> usize {
        self.write(Markup::Plain).len()
    }

    /// Every paragraph, heading, item and cell. Code is left out, as it is literal.
    pub(super) fn prose_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.blocks.iter_mut().flat_map(|block| match block {
            Block::Heading(_, text) | Block::Paragraph(text) | Block::Item(_, text) => vec![text],
            Block::Table(rows) => rows.iter_mut().flatten().collect(),
            Block::Code(_) => Vec::new(),
        })
    }
}
