//! Getting back a table's figure that unpdf took for the page's number.
//!
//! It drops a whole number near any edge that has no other beside it, and has no switch for that.
//! So such a page is parsed again on larger paper, where nothing is near an edge.

use std::ops::ControlFlow;

use pdf_writer::Rect;
use unpdf::parser::backend::{PageBox, PdfBackend, RawBackend};
use unpdf::parser::raw::RawDocument;
use unpdf::parser::{LayoutAnalyzer, TextSpan};
use unpdf::{ParseEvent, PdfParser};

use super::{excerpt, file};

/// Whether a number was dropped that stands in a column of figures, as no page number does.
pub(super) fn took_a_figure(
    analyzer: &LayoutAnalyzer<'_>,
    parsed: &unpdf::Page,
    spans: &[TextSpan],
) -> bool {
    /// Bounds the work on a page with countless labels.
    const MOST_DROPPED: usize = 50;
    if parsed.omitted_page_number_chars == 0 {
        return false;
    }
    let mut kept = spans.to_vec();
    analyzer.filter_spans_for_page(&mut kept, parsed.number);
    let mut kept = kept.iter().peekable();
    let dropped = spans.iter().filter(|span| {
        kept.next_if(|it| (it.x, it.y, &it.text) == (span.x, span.y, &span.text)).is_none()
    });
    let mut figures = dropped.filter(|span| is_figure(span)).take(MOST_DROPPED);
    figures.any(|lost| spans.iter().any(|other| are_stacked(lost, other) && is_figure(other)))
}

fn is_figure(span: &TextSpan) -> bool {
    span.text.contains(char::is_numeric) && !span.text.contains(char::is_alphabetic)
}

/// As in neighbouring rows of one column.
fn are_stacked(a: &TextSpan, b: &TextSpan) -> bool {
    (0.5 * a.font_size..3.5 * a.font_size).contains(&(a.y - b.y).abs())
        && a.x < b.x + b.width
        && b.x < a.x + a.width
}

/// `None` if the larger paper shows more than the page's own `span_count`, which it had cropped.
pub(super) fn parse_whole(
    bytes: &[u8],
    backend: &RawBackend,
    number: u32,
    span_count: usize,
) -> Option<unpdf::Page> {
    let id = *backend.pages().get(&number)?;
    let shown @ PageBox { llx, lly, urx, ury } = backend.crop_box(id);
    let (x, y) = (shown.width() / 4.0, shown.height() / 4.0);
    let paper = Rect::new(llx - x, lly - y, urx + x, ury + y);
    let copy = excerpt::on_paper(&RawDocument::load(bytes).ok()?, id, paper);
    let spans = LayoutAnalyzer::new(&RawBackend::load_bytes(&copy).ok()?).extract_page_spans(1);
    if spans.ok()?.len() != span_count {
        return None;
    }
    let mut whole = None;
    let keep = |event| {
        if let ParseEvent::PageParsed(page) = event {
            whole = Some(page);
        }
        ControlFlow::Continue(())
    };
    PdfParser::from_bytes(&copy).ok()?.for_each_page(file::options(), keep).ok()?;
    whole
}
