//! Reading a PDF's pages with unpdf.

use std::ops::{ControlFlow, RangeInclusive};

use unpdf::parser::backend::{ObjectId, PdfBackend, RawBackend, RawOutlineItem};
use unpdf::parser::raw::RawDocument;
use unpdf::{ErrorMode, FieldValue, PageSelection, PageStreamOptions, ParseEvent, PdfParser};

use super::comments;
use super::excerpt::{self, Keep};
use super::layout::Layout;
use super::levels::Bookmarks;
use super::page::{Comment, Loss, PdfPage};
use crate::documents::{contain_panic, damaged, encrypted, properties};
use crate::markup::Markup;
use crate::metadata::date;
use crate::{Error, Metadata};

/// Fewer would load the same fonts more often, and more would lengthen the parser's walks.
const EXCERPT_PAGES: u32 = 48;

pub(super) struct PdfFile {
    pub(super) document: RawDocument,
    pub(super) pages: Vec<ObjectId>,
    has_lost_pages: bool,
    front_matter: RawBackend,
    pub(super) bookmarks: Bookmarks,
    markup: Markup,
}

impl PdfFile {
    pub(super) fn open(bytes: &[u8], markup: Markup) -> Result<Self, Error> {
        let document = RawDocument::load(bytes).map_err(|error| match error {
            unpdf::Error::Encrypted | unpdf::Error::InvalidPassword => encrypted(),
            _ => damaged(error),
        })?;
        let tree = document.scan_page_tree();
        let pages: Vec<_> = tree.pages.into_values().collect();
        let has_lost_pages = tree.unresolved_nodes > 0
            || document.declared_page_count().is_some_and(|count| count as usize > pages.len());
        let front_matter =
            RawBackend::load_bytes(&excerpt::of_front_matter(&document)).map_err(damaged)?;
        let mut bookmarks = Bookmarks::default();
        collect_bookmarks(front_matter.outline().unwrap_or_default(), 1, &mut bookmarks);
        Ok(Self { document, pages, has_lost_pages, front_matter, bookmarks, markup })
    }

    pub(super) fn page_count(&self) -> u32 {
        self.pages.len() as u32
    }

    pub(super) fn title(&self) -> Option<String> {
        self.front_matter.metadata().title
    }

    pub(super) fn metadata(&self) -> Metadata {
        let info = self.front_matter.metadata();
        let day = |stamp: String| date::compact(stamp.trim_start_matches("D:"));
        let (created, modified) = (info.creation_date.and_then(day), info.mod_date.and_then(day));
        properties::metadata(info.author, created, modified)
    }

    pub(super) fn has_lost_pages(&self) -> bool {
        self.has_lost_pages
    }

    /// The name and value of each form field that was filled in. Values are not page text.
    pub(super) fn filled_fields(&self) -> Vec<Vec<String>> {
        let fields = self.front_matter.acroform_fields().into_iter().filter_map(|field| {
            let value = match field.value? {
                FieldValue::Text(text) | FieldValue::Choice(text) => text,
                FieldValue::Choices(choices) => choices.join(", "),
                FieldValue::Boolean(checked) => checked.then(|| "checked".to_owned())?,
            };
            (!value.trim().is_empty()).then(|| vec![field.name, value])
        });
        fields.collect()
    }

    pub(super) fn comments(&self, number: u32) -> Vec<Comment> {
        comments::on_page(&self.document, self.pages[number as usize - 1])
    }

    /// Gives `keep` every page of the range in order, until it breaks.
    pub(super) fn read(
        &self,
        pages: RangeInclusive<u32>,
        keep: &mut impl FnMut(u32, PdfPage) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut next, last) = pages.into_inner();
        while next <= last {
            let end = last.min(next + EXCERPT_PAGES - 1);
            let mut flow = ControlFlow::Continue(());
            let _ = contain_panic(|| {
                let pages = &self.pages[next as usize - 1..end as usize];
                let excerpt = excerpt::of_pages(&self.document, pages, Keep::Text);
                let streamed = stream(&excerpt, self.markup, |mut page| {
                    self.bookmarks.correct_levels(&mut page, next == 1);
                    flow = keep(next, page);
                    next += 1;
                    flow
                });
                streamed.map_err(damaged)
            });
            flow?;
            // The parser failed at this page, which need not cost the later ones.
            if next <= end {
                keep(next, damaged_page())?;
                next += 1;
            }
        }
        ControlFlow::Continue(())
    }
}

/// Gives `keep` each page of a short file, until it breaks.
pub(super) fn stream(
    bytes: &[u8],
    markup: Markup,
    mut keep: impl FnMut(PdfPage) -> ControlFlow<()>,
) -> unpdf::Result<()> {
    let layout = Layout { bytes, backend: RawBackend::load_bytes(bytes)?, markup };
    PdfParser::from_bytes(bytes)?.for_each_page(options(), |event| match event {
        ParseEvent::PageParsed(page) => keep(layout.page(page)),
        ParseEvent::PageFailed { .. } => keep(damaged_page()),
        _ => ControlFlow::Continue(()),
    })?;
    Ok(())
}

/// Every field is named because the default value starts a thread pool.
pub(super) fn options() -> PageStreamOptions {
    PageStreamOptions {
        pages: PageSelection::All,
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
    PdfPage { loss: Some(Loss::Damaged), ..PdfPage::default() }
}

fn collect_bookmarks(items: Vec<RawOutlineItem>, level: u8, bookmarks: &mut Bookmarks) {
    for item in items {
        bookmarks.insert(&item.title, level);
        collect_bookmarks(item.children, level.saturating_add(1), bookmarks);
    }
}
