//! One page of a PDF, in terms that name no parser.

use crate::markup::Markup;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum PdfBlock {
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
    /// OCR saw text that it could not make out.
    #[cfg_attr(not(feature = "ocr"), allow(dead_code))]
    Illegible,
    Damaged,
}

/// The part of a page that OCR has to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scan {
    Whole,
    /// All but its text, which is sound.
    Pictures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ocr {
    Needed(Scan),
    /// The time ran out first, or reading began at a later page.
    Awaited,
    Failed,
    Read(Scan),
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
    pub(super) blocks: Vec<PdfBlock>,
    pub(super) loss: Option<Loss>,
    pub(super) ocr: Option<Ocr>,
}

impl PdfPage {
    pub(super) fn add_comment(&mut self, Comment { author, text, .. }: Comment) {
        let by = author.map(|author| format!(" by {author}")).unwrap_or_default();
        self.blocks.push(PdfBlock::Paragraph(format!("Comment{by}: {text}")));
    }

    pub(super) fn write(&self, markup: Markup) -> String {
        let mut text = String::new();
        let mut after_item = false;
        for block in &self.blocks {
            let written = match block {
                PdfBlock::Heading(level, text) => markup.heading(*level, text),
                PdfBlock::Paragraph(text) => markup.paragraph(text),
                PdfBlock::Item(number, text) => {
                    let marker = number.map_or("-".into(), |number| format!("{number}."));
                    markup.item(&marker, &markup.paragraph(text))
                }
                PdfBlock::Code(code) => markup.code("", code),
                PdfBlock::Table(rows) => markup.table(rows),
            };
            let is_item = matches!(block, PdfBlock::Item(..));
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
            PdfBlock::Heading(_, text) | PdfBlock::Paragraph(text) | PdfBlock::Item(_, text) => {
                vec![text]
            }
            PdfBlock::Table(rows) => rows.iter_mut().flatten().collect(),
            PdfBlock::Code(_) => Vec::new(),
        })
    }
}
