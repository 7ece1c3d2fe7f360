//! From unpdf's model of a page to ours, with its layout mended where it is known to go wrong.

use std::collections::{HashMap, HashSet};

use unpdf::parser::LayoutAnalyzer;
use unpdf::parser::backend::RawBackend;
use unpdf::{InlineContent, Paragraph};

use super::page::{Ocr, PdfBlock, PdfPage};
use super::scripts::{self, Superscripts};
use super::{columns, doubles, folios, headings, hyphens, lines, losses, paragraphs};
use crate::markup::{Markup, repeated};

pub(super) struct Layout<'a> {
    pub(super) bytes: &'a [u8],
    /// The parser's file again, as the parser does not show where on a page its text is.
    pub(super) backend: RawBackend,
    pub(super) markup: Markup,
}

impl Layout<'_> {
    pub(super) fn page(&self, mut parsed: unpdf::Page) -> PdfPage {
        let mut analyzer = LayoutAnalyzer::new(&self.backend);
        let mut spans = analyzer.extract_page_spans(parsed.number).unwrap_or_default();
        if folios::took_a_figure(&analyzer, &parsed, &spans)
            && let Some(whole) =
                folios::parse_whole(self.bytes, &self.backend, parsed.number, spans.len())
        {
            (parsed.elements, parsed.ruled_tables) = (whole.elements, whole.ruled_tables);
        }
        let has_drop_cap = lines::join_drop_caps(&mut spans);
        let superscripts = Superscripts::mark(&mut spans);
        let lines = lines::of(&spans);

        let blocks = parsed.elements.iter().filter_map(|block| self.block(block, &superscripts));
        let mut blocks: Vec<_> = blocks.collect();
        let ruled_tables = parsed.ruled_tables as usize;
        if (has_drop_cap || columns::are_mixed(&lines, &parsed))
            && let Some(again) =
                columns::lay_out(&mut analyzer, &spans, &lines, &blocks, ruled_tables)
        {
            blocks = self.with_links(again, &parsed);
        }
        superscripts.reattach(&mut blocks);
        paragraphs::rejoin(&mut blocks, &lines);
        paragraphs::keep_stars(&mut blocks, &lines);
        let mut blocks = paragraphs::part_at_indents(blocks, &lines);
        headings::mend(&mut blocks, &lines, parsed.height);
        let loss = losses::of(&parsed, blocks.is_empty());
        let ocr = losses::part_for_ocr(&parsed, loss, &spans).map(Ocr::Needed);
        let mut page = PdfPage { blocks, loss, ocr };
        hyphens::rejoin(&mut page);
        doubles::undo(&mut page);
        page
    }

    fn block(&self, block: &unpdf::Block, superscripts: &Superscripts) -> Option<PdfBlock> {
        match block {
            unpdf::Block::Paragraph(paragraph) if !paragraph.plain_text().trim().is_empty() => {
                let text = superscripts.restore(&self.text(paragraph));
                Some(match (paragraph.style.heading_level, &paragraph.style.list_info) {
                    (Some(level), _) => PdfBlock::Heading(level, text),
                    (_, Some(item)) => PdfBlock::Item(item.item_number, text),
                    _ => PdfBlock::Paragraph(text),
                })
            }
            unpdf::Block::Table(table) => Some(PdfBlock::Table(self.rows(table, superscripts))),
            unpdf::Block::Code { content } => Some(PdfBlock::Code(content.clone())),
            unpdf::Block::Raw { content } => Some(PdfBlock::Paragraph(content.clone())),
            _ => None,
        }
    }

    fn rows(&self, table: &unpdf::Table, superscripts: &Superscripts) -> Vec<Vec<String>> {
        let mut rows = vec![Vec::new(); table.rows.len()];
        // For each column, the first row that no cell above reaches into, and what that cell repeats.
        let mut merged: HashMap<usize, (usize, String)> = HashMap::new();
        for (index, (row, texts)) in table.rows.iter().zip(&mut rows).enumerate() {
            for cell in &row.cells {
                repeat_merged(texts, &merged, index);
                let lines: Vec<_> = cell.content.iter().map(|line| self.text(line)).collect();
                let columns = texts.len()..texts.len() + usize::from(cell.colspan.max(1));
                texts.push(superscripts.restore(&lines.join(" ")));
                texts.resize(columns.end, String::new());
                let end = index + usize::from(cell.rowspan);
                merged
                    .extend(columns.map(|column| (column, (end, repeated(&texts[column]).into()))));
            }
            repeat_merged(texts, &merged, index);
        }
        without_empty_columns(rows)
    }

    /// Bold and italic are left out: in a PDF they mostly mark symbols and typefaces, not stress.
    fn text(&self, paragraph: &Paragraph) -> String {
        let is_raised = |inline: &InlineContent| matches!(inline, InlineContent::Text(run) if run.style.superscript);
        let groups = paragraph.content.chunk_by(|a, b| is_raised(a) == is_raised(b));
        let pieces = groups.map(|group| {
            let text: String = group.iter().map(|inline| self.inline(inline)).collect();
            if is_raised(&group[0]) { scripts::raised(&text) } else { text }
        });
        pieces.collect()
    }

    fn inline(&self, inline: &InlineContent) -> String {
        match inline {
            InlineContent::Text(run) if run.style.strikethrough => {
                self.markup.wrap("~~", &run.text)
            }
            InlineContent::Text(run) => run.text.clone(),
            InlineContent::Link { text, url, .. } => self.markup.link(text, url),
            InlineContent::LineBreak => "\n".into(),
            InlineContent::Image { .. } => String::new(),
        }
    }

    /// Puts the page's links back into text that was laid out again.
    fn with_links(&self, mut blocks: Vec<PdfBlock>, parsed: &unpdf::Page) -> Vec<PdfBlock> {
        let inlines = parsed.elements.iter().flat_map(|block| match block {
            unpdf::Block::Paragraph(paragraph) => paragraph.content.as_slice(),
            _ => &[],
        });
        for inline in inlines {
            let InlineContent::Link { text: label, url, .. } = inline else { continue };
            let mut holders = blocks.iter_mut().filter_map(|block| match block {
                PdfBlock::Paragraph(text) | PdfBlock::Item(_, text) if text.contains(label) => {
                    Some(text)
                }
                _ => None,
            });
            // A label that occurs twice could be put on the wrong words.
            if let (Some(text), None) = (holders.next(), holders.next())
                && text.matches(label.as_str()).count() == 1
            {
                *text = text.replacen(label, &self.markup.link(label, url), 1);
            }
        }
        blocks
    }
}

fn repeat_merged(texts: &mut Vec<String>, merged: &HashMap<usize, (usize, String)>, row: usize) {
    while let Some((_, text)) = merged.get(&texts.len()).filter(|(end, _)| *end > row) {
        texts.push(text.clone());
    }
}

/// A second rule close beside the first makes a column with nothing in it.
fn without_empty_columns(mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let cells = rows.iter().flat_map(|row| row.iter().enumerate());
    let filled: HashSet<_> =
        cells.filter(|(_, cell)| !cell.trim().is_empty()).map(|(column, _)| column).collect();
    for row in &mut rows {
        let mut columns = 0..;
        row.retain(|_| columns.next().is_some_and(|column| filled.contains(&column)));
    }
    rows
}
