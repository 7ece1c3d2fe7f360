//! One page of a PDF after its layout.

use serde::{Deserialize, Serialize};

use super::sheet::Rect;
use crate::documents::pictures;
use crate::markup::Markup;

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) content: Content,
    pub(super) bounds: Rect,
    pub(super) look: Look,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Heading(u8, String),
    Paragraph(String),
    /// An item with a bullet. One with a number is a paragraph that starts with it.
    Item(String),
    Code(String),
    Table(Table),
    /// With its description, if the file has one.
    Picture(Option<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Table {
    /// `None` if it starts with a row of data.
    pub(super) header: Option<Vec<String>>,
    pub(super) rows: Vec<Vec<String>>,
}

/// How a block is set, which tells whether it is a heading.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Look {
    pub(super) size: f32,
    pub(super) lines: usize,
    pub(super) is_bold: bool,
    pub(super) is_italic: bool,
    /// The level of heading that a tagged PDF gives it.
    pub(super) tagged_level: Option<u8>,
}

/// Why a page's text is missing, in whole or in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Loss {
    /// The page is a picture.
    Scanned,
    /// A font does not say which characters its shapes are.
    Undecodable,
    /// OCR saw text that it could not make out.
    Illegible,
    Damaged,
    TooComplex,
}

/// The part of a page that OCR has to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Scan {
    Whole,
    /// All but its text, which is sound.
    Pictures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ocr {
    Needed(Scan),
    /// The time ran out first, or reading began at a later page.
    Awaited,
    Failed,
    Read(Scan),
}

/// What the notes say of a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct PageState {
    pub(super) loss: Option<Loss>,
    pub(super) ocr: Option<Ocr>,
    pub(super) comments_left_out: usize,
}

#[derive(Debug)]
pub(super) struct Comment {
    pub(super) author: Option<String>,
    pub(super) text: String,
    /// Whether it shows on the page, as what is typed onto a form does.
    pub(super) is_printed: bool,
}

#[derive(Debug, Default)]
pub(super) struct PdfPage {
    pub(super) blocks: Vec<Block>,
    pub(super) bounds: Rect,
    pub(super) state: PageState,
}

impl Table {
    pub(super) fn width(&self) -> usize {
        self.header.iter().chain(&self.rows).next().map_or(0, Vec::len)
    }

    /// Markdown needs a header, so a table that has none gets a blank one.
    fn write(&self, markup: Markup) -> String {
        let header = markup.header_row(self.header.as_deref().unwrap_or_default(), self.width());
        let rows = self.rows.iter().map(|row| markup.row(row, self.width()));
        [header]
            .into_iter()
            .chain(rows)
            .filter(|row| !row.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl PdfPage {
    pub(super) fn has_text(&self) -> bool {
        self.blocks.iter().any(|block| !matches!(block.content, Content::Picture(_)))
    }

    pub(super) fn add_comment(&mut self, Comment { author, text, .. }: Comment) {
        let by = author.map(|author| format!(" by {author}")).unwrap_or_default();
        let content = Content::Paragraph(format!("Comment{by}: {text}"));
        self.blocks.push(Block { content, bounds: Rect::default(), look: Look::default() });
    }

    pub(super) fn write(&self, markup: Markup) -> String {
        let mut text = String::new();
        let mut after_item = false;
        for block in &self.blocks {
            let written = match &block.content {
                Content::Heading(level, text) => markup.heading(*level, text),
                Content::Paragraph(text) => markup.paragraph(text),
                Content::Item(text) => markup.item("-", &markup.paragraph(text)),
                Content::Code(code) => markup.code("", code),
                Content::Table(table) => table.write(markup),
                Content::Picture(description) => {
                    pictures::mark(description.as_deref().unwrap_or_default())
                }
            };
            let is_item = matches!(block.content, Content::Item(_));
            if !written.is_empty() && !text.is_empty() {
                text += if is_item && after_item { "\n" } else { "\n\n" };
            }
            text += &written;
            after_item = is_item;
        }
        text
    }

    /// About how long its text is.
    pub(super) fn bytes(&self) -> usize {
        let length = |block: &Block| match &block.content {
            Content::Heading(_, text)
            | Content::Paragraph(text)
            | Content::Item(text)
            | Content::Code(text) => text.len(),
            Content::Table(table) => {
                table.header.iter().chain(&table.rows).flatten().map(|cell| cell.len() + 3).sum()
            }
            Content::Picture(description) => description.as_ref().map_or(0, String::len),
        };
        self.blocks.iter().map(|block| length(block) + 10).sum()
    }
}
