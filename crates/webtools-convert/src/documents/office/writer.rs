//! Writing anydoc's document model. Its own renderer has no plain form and pads its tables.

use std::collections::HashMap;

use anydoc::model::{
    Block, CellSlot, Document, ImageSource, Inline, LinkTarget, List, Note, Style, Table,
    checkbox_text,
};
use url::Url;

use crate::Input;
use crate::markup::{Markup, one_line, repeated};

pub(super) struct Writer<'a> {
    pub(super) markup: Markup,
    base: Option<&'a Url>,
    notes: &'a [Note],
    note_numbers: HashMap<&'a str, usize>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(document: &'a Document, input: &'a Input<'_>) -> Self {
        Self {
            markup: input.format.into(),
            base: input.url.as_ref(),
            notes: &document.notes,
            note_numbers: document.notes.iter().map(|note| note.id.as_str()).zip(1..).collect(),
        }
    }

    pub(super) fn footnotes(&self) -> impl Iterator<Item = String> {
        self.notes.iter().map(|note| {
            format!("{}: {}", self.note_mark(&note.id), self.blocks(&note.blocks, "\n"))
        })
    }

    pub(super) fn blocks(&self, blocks: &[Block], separator: &str) -> String {
        let written = blocks.iter().map(|block| self.block(block));
        written.filter(|block| !block.is_empty()).collect::<Vec<_>>().join(separator)
    }

    pub(super) fn block(&self, block: &Block) -> String {
        match block {
            Block::Heading { level, content, .. } => {
                self.markup.heading(*level, &self.inlines(content, false))
            }
            Block::Paragraph(content) => self.markup.paragraph(&self.inlines(content, true)),
            Block::List(list) => self.list(list),
            Block::Table(table) => self.table(table),
            Block::BlockQuote(blocks) => self.markup.quote(&self.blocks(blocks, "\n\n")),
            Block::CodeBlock { lang, text } => {
                self.markup.code(&one_line(lang.as_deref().unwrap_or("")), text)
            }
            Block::Rule if self.markup == Markup::Markdown => "---".into(),
            Block::Rule => String::new(),
            Block::Math(tex) => self.markup.wrap("$$", tex),
        }
    }

    fn list(&self, list: &List) -> String {
        let items = list.items.iter().enumerate().filter_map(|(index, item)| {
            let counted = || list.marker.label(list.start.saturating_add(index as u64));
            let marker = item.marker_label.clone().unwrap_or_else(counted);
            let body = self.blocks(&item.blocks, "\n");
            (!body.is_empty()).then(|| self.markup.item(&marker, &body))
        });
        items.collect::<Vec<_>>().join("\n")
    }

    fn table(&self, table: &Table) -> String {
        // One cell is a frame around text, not data.
        if let [row] = table.grid.as_slice()
            && let [CellSlot::Origin(cell)] = row.as_slice()
        {
            return self.blocks(&cell.blocks, "\n\n");
        }
        self.markup.table(&self.rows(table).collect::<Vec<_>>())
    }

    pub(super) fn rows(&self, table: &Table) -> impl Iterator<Item = Vec<String>> {
        // By column, what a cell that is merged downwards shows in its later rows.
        let mut repeats = HashMap::new();
        table.grid.iter().map(move |row| {
            let own = row.iter().map(|slot| match slot {
                CellSlot::Origin(cell) => self.cell(&cell.blocks),
                CellSlot::Covered { .. } => String::new(),
            });
            let mut texts: Vec<_> = own.collect();
            let is_filled = texts.iter().any(|text| !text.trim().is_empty());
            for (column, (slot, text)) in row.iter().zip(&mut texts).enumerate() {
                match slot {
                    CellSlot::Origin(_) => drop(repeats.insert(column, repeated(text).to_owned())),
                    CellSlot::Covered { origin_col, .. } if *origin_col == column && is_filled => {
                        *text = repeats.get(&column).cloned().unwrap_or_default();
                    }
                    CellSlot::Covered { .. } => {}
                }
            }
            texts
        })
    }

    /// A cell holds lines of text, so headings and tables inside it lose their form.
    fn cell(&self, blocks: &[Block]) -> String {
        let lines = blocks.iter().map(|block| match block {
            Block::Heading { content, .. } | Block::Paragraph(content) => {
                self.inlines(content, false)
            }
            Block::Table(table) => {
                self.rows(table).map(|row| row.join("; ")).collect::<Vec<_>>().join("\n")
            }
            Block::CodeBlock { text, .. } => text.clone(),
            _ => self.block(block),
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Headings and cells are often bold throughout, so they are written without `emphasis`.
    fn inlines(&self, inlines: &[Inline], emphasis: bool) -> String {
        let style = |inline: &Inline| match inline {
            Inline::Text { style, .. } if emphasis => Some(*style),
            Inline::Text { style, .. } => Some(Style { bold: false, italic: false, ..*style }),
            _ => None,
        };
        // Editors split a run of one style wherever it was edited.
        let runs = inlines.chunk_by(|a, b| style(a) == style(b));
        runs.map(|run| {
            let text = run.iter().map(|inline| self.inline(inline, emphasis)).collect();
            self.styled(text, style(&run[0]).unwrap_or_default())
        })
        .collect()
    }

    fn styled(&self, text: String, style: Style) -> String {
        let marks =
            [(style.code, "`"), (style.italic, "*"), (style.bold, "**"), (style.strike, "~~")];
        let applied = marks.into_iter().filter(|(applies, _)| *applies);
        applied.fold(text, |text, (_, mark)| self.markup.wrap(mark, &text))
    }

    fn inline(&self, inline: &Inline, emphasis: bool) -> String {
        match inline {
            Inline::Text { text, .. } => text.clone(),
            Inline::Link { content, target } => {
                let text = self.inlines(content, emphasis);
                match self.address(target) {
                    Some(url) => self.markup.link(&text, &url),
                    None => text,
                }
            }
            Inline::Image { alt, .. } if alt.trim().is_empty() => String::new(),
            Inline::Image { alt, source: ImageSource::External(url) }
                if self.markup == Markup::Markdown && url.starts_with("http") =>
            {
                format!("![{}]({url})", one_line(alt))
            }
            Inline::Image { alt, .. } => format!("[Image: {}]", one_line(alt)),
            Inline::Anchor(_) => String::new(),
            Inline::NoteRef(id) => self.note_mark(id),
            Inline::LineBreak => "\n".into(),
            Inline::Math(tex) => self.markup.wrap("$", tex),
            Inline::Checkbox(checked) => format!("{} ", checkbox_text(*checked)),
        }
    }

    /// Where a link leads, if that is outside the document.
    fn address(&self, target: &LinkTarget) -> Option<String> {
        match (target, self.base) {
            (LinkTarget::Anchor(_), _) => None,
            (LinkTarget::Relative(path), Some(base)) => base.join(path).ok().map(String::from),
            (LinkTarget::External(url) | LinkTarget::Relative(url), _) => {
                Some(url.clone()).filter(|url| !url.is_empty())
            }
        }
    }

    fn note_mark(&self, id: &str) -> String {
        match (self.note_numbers.get(id), self.markup) {
            (Some(number), Markup::Markdown) => format!("[^{number}]"),
            (Some(number), Markup::Plain) => format!("[{number}]"),
            (None, _) => String::new(),
        }
    }
}
