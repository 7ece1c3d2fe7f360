//! Reading a PDF's pages with unpdf.

use std::collections::HashMap;
use std::ops::{ControlFlow, RangeInclusive};

use unpdf::parser::LayoutAnalyzer;
use unpdf::parser::backend::{PdfBackend, RawBackend, RawOutlineItem};
use unpdf::{
    ErrorMode, FieldValue, InlineContent, PageSelection, PageStreamOptions, Paragraph, ParseEvent,
    PdfParser,
};

use super::headings::Bookmarks;
use super::page::{Loss, PdfBlock, PdfPage};
use super::scripts::{self, Superscripts};
use super::{columns, hyphens};
use crate::documents::{contain_panic, damaged, encrypted, properties};
use crate::markup::Markup;
use crate::metadata::date;
use crate::{Error, Metadata};

pub(super) struct PdfFile {
    parser: PdfParser,
    /// The same file again, as the parser does not show where on a page its text is.
    backend: RawBackend,
    bookmarks: Bookmarks,
    markup: Markup,
}

impl PdfFile {
    pub(super) fn open(bytes: &[u8], markup: Markup) -> Result<Self, Error> {
        let explain = |error| match error {
            unpdf::Error::Encrypted | unpdf::Error::InvalidPassword => encrypted(),
            _ => damaged(error),
        };
        let parser = PdfParser::from_bytes(bytes).map_err(explain)?;
        let backend = RawBackend::load_bytes(bytes).map_err(explain)?;
        let mut bookmarks = Bookmarks::default();
        collect_bookmarks(backend.outline().unwrap_or_default(), 1, &mut bookmarks);
        Ok(Self { parser, backend, bookmarks, markup })
    }

    pub(super) fn page_count(&self) -> u32 {
        self.parser.page_count()
    }

    pub(super) fn title(&self) -> Option<String> {
        self.backend.metadata().title
    }

    pub(super) fn metadata(&self) -> Metadata {
        let info = self.backend.metadata();
        let day = |stamp: String| date::compact(stamp.trim_start_matches("D:"));
        let (created, modified) = (info.creation_date.and_then(day), info.mod_date.and_then(day));
        properties::metadata(info.author, created, modified)
    }

    pub(super) fn has_lost_pages(&self) -> bool {
        self.backend.integrity().pages_incomplete()
    }

    /// The name and value of each form field that was filled in. Values are not page text.
    pub(super) fn filled_fields(&self) -> Vec<Vec<String>> {
        let fields = self.backend.acroform_fields().into_iter().filter_map(|field| {
            let value = match field.value? {
                FieldValue::Text(text) | FieldValue::Choice(text) => text,
                FieldValue::Choices(choices) => choices.join(", "),
                FieldValue::Boolean(checked) => checked.then(|| "checked".to_owned())?,
            };
            (!value.trim().is_empty()).then(|| vec![field.name, value])
        });
        fields.collect()
    }

    /// Gives `keep` every page of the range in order, until it breaks.
    pub(super) fn read(
        &self,
        pages: RangeInclusive<u32>,
        keep: &mut impl FnMut(u32, PdfPage) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut next, last) = pages.into_inner();
        while next <= last {
            let mut flow = ControlFlow::Continue(());
            let _ = contain_panic(|| {
                let streamed = self.parser.for_each_page(options(next..=last), |event| {
                    let page = match event {
                        ParseEvent::PageParsed(page) => self.page(&page),
                        ParseEvent::PageFailed { .. } => damaged_page(),
                        _ => return ControlFlow::Continue(()),
                    };
                    flow = keep(next, page);
                    next += 1;
                    flow
                });
                streamed.map_err(damaged)
            });
            flow?;
            // The parser failed at this page, which need not cost the later ones.
            if next <= last {
                keep(next, damaged_page())?;
                next += 1;
            }
        }
        ControlFlow::Continue(())
    }

    fn page(&self, parsed: &unpdf::Page) -> PdfPage {
        let mut analyzer = LayoutAnalyzer::new(&self.backend);
        let mut spans = analyzer.extract_page_spans(parsed.number).unwrap_or_default();
        let superscripts = Superscripts::mark(&mut spans);

        let blocks = parsed.elements.iter().filter_map(|block| self.block(block, &superscripts));
        let mut blocks: Vec<_> = blocks.collect();
        if let Some(in_columns) = columns::lay_out(&mut analyzer, &spans, &blocks) {
            blocks = self.with_links(in_columns, parsed);
        }
        let mut page = PdfPage { loss: loss(parsed, blocks.is_empty()), blocks };
        hyphens::rejoin(&mut page);
        self.bookmarks.correct_levels(&mut page, parsed.number == 1);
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
        // For each column, the first row that no cell above reaches into.
        let mut free_from: HashMap<usize, usize> = HashMap::new();
        for (index, (row, texts)) in table.rows.iter().zip(&mut rows).enumerate() {
            for cell in &row.cells {
                while free_from.get(&texts.len()).is_some_and(|free| *free > index) {
                    texts.push(String::new());
                }
                let lines: Vec<_> = cell.content.iter().map(|line| self.text(line)).collect();
                let columns = texts.len()..texts.len() + usize::from(cell.colspan.max(1));
                texts.push(superscripts.restore(&lines.join(" ")));
                texts.resize(columns.end, String::new());
                free_from.extend(columns.map(|column| (column, index + usize::from(cell.rowspan))));
            }
        }
        rows
    }

    /// Bold and italic are left out: in a PDF they mostly mark symbols and typefaces, not stress.
    fn text(&self, paragraph: &Paragraph) -> String {
        let pieces = paragraph.content.iter().map(|inline| match inline {
            InlineContent::Text(run) if run.style.superscript => scripts::raised(&run.text),
            InlineContent::Text(run) if run.style.strikethrough => {
                self.markup.wrap("~~", &run.text)
            }
            InlineContent::Text(run) => run.text.clone(),
            InlineContent::Link { text, url, .. } => self.markup.link(text, url),
            InlineContent::LineBreak => "\n".into(),
            InlineContent::Image { .. } => String::new(),
        });
        pieces.collect()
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

/// Every field is named because the default value starts a thread pool.
fn options(pages: RangeInclusive<u32>) -> PageStreamOptions {
    PageStreamOptions {
        pages: PageSelection::Range(pages),
        error_mode: ErrorMode::Lenient,
        extract_text: true,
        extract_resources: false,
        min_image_dimension: 0,
        password: None,
        parallel: false,
        suppress_low_confidence_ocr: true,
        window_size: 1,
        emit_progress_every: u32::MAX,
    }
}

fn damaged_page() -> PdfPage {
    PdfPage { blocks: Vec::new(), loss: Some(Loss::Damaged) }
}

fn loss(page: &unpdf::Page, is_empty: bool) -> Option<Loss> {
    // A scan often carries a stamp or a page number as real text.
    let only_margins =
        page.invisible_text_chars == 0 && page.painted_text_chars == page.margin_text_chars;
    let is_drawn = page.image_op_count > 0 || page.fill_op_count > 1;
    if page.undecodable_content_streams > 0 {
        Some(Loss::Damaged)
    } else if page.suppressed_text_runs > 0 {
        Some(Loss::Undecodable)
    } else if (is_empty && is_drawn) || (only_margins && page.image_coverage > 0.5) {
        Some(Loss::Scanned)
    } else {
        None
    }
}

fn collect_bookmarks(items: Vec<RawOutlineItem>, level: u8, bookmarks: &mut Bookmarks) {
    for item in items {
        bookmarks.insert(&item.title, level);
        collect_bookmarks(item.children, level.saturating_add(1), bookmarks);
    }
}
