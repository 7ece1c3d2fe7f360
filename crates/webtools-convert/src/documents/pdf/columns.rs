//! Reading a page that is set in columns.
//!
//! unpdf looks for white space, and a narrow gutter with a title across it has too little: lines of
//! two columns are then joined, or taken for a table. But typesetters draw one column after another.
//! So where that has happened, the text is cut wherever the pen leaves the foot of one column for the
//! top of the next, and unpdf lays out each piece alone.

use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem;
use unpdf::parser::{BlockType, LayoutAnalyzer, TextLine, TextSpan};

use super::lines::Line;
use super::page::PdfBlock;
use crate::markup::letters;

/// The fewest lines of prose that make a column, as opposed to a label or a cell.
const COLUMN_LINES: usize = 5;

/// Whether the page's first layout leaves a column in mid-flow for a line beside it.
pub(super) fn are_mixed(lines: &[Line], parsed: &unpdf::Page) -> bool {
    /// The bytes by which either end of a line is known.
    const END: usize = 6;
    /// Bounds the work on a page with countless labels. A broadsheet has about a thousand lines.
    const MOST_LINES: usize = 2_000;
    if lines.len() > MOST_LINES || column_starts(lines).is_empty() {
        return false;
    }
    let layout = letters(&parsed.plain_text());
    let turns_aside = |text: &[u8], line: &Line, below: &Line| {
        let places = memmem::find_iter(layout.as_bytes(), text).take(MOST_LINES);
        let sequels: HashSet<_> = places
            .filter_map(|at| layout.as_bytes()[at + text.len()..].first_chunk::<END>())
            .collect();
        let follows =
            |next: &Line| Some(sequels.contains(next.letters.as_bytes().first_chunk::<END>()?));
        follows(below) == Some(false)
            && lines.iter().any(|other| other.is_beside(line) && follows(other) == Some(true))
    };
    lines.array_windows().filter(|[line, below]| line.is_prose() && line.is_over(below)).any(
        |[line, below]| {
            // Many lines may end alike, and one is not whole if the layout has moved a mark out of it.
            let whole = line.letters.as_bytes();
            whole
                .last_chunk::<END>()
                .is_some_and(|end| turns_aside(whole, line, below) || turns_aside(end, line, below))
        },
    )
}

/// Lays the page out again, a column at a time. `spans` are in drawing order.
///
/// `first_layout` supplies the tables, which unpdf finds from rules that only it can see. `None` if
/// fewer of them can be kept than the page has `ruled_tables`.
pub(super) fn lay_out(
    analyzer: &mut LayoutAnalyzer<'_>,
    spans: &[TextSpan],
    lines: &[Line],
    first_layout: &[PdfBlock],
    ruled_tables: usize,
) -> Option<Vec<PdfBlock>> {
    let tables = real_tables(spans, first_layout);
    if tables.len() < ruled_tables {
        return None;
    }
    let mut cuts = column_starts(lines);
    cuts.retain(|cut| !tables.iter().any(|(range, _)| range.contains(cut) && range.start != *cut));
    cuts.extend(tables.iter().flat_map(|(range, _)| [range.start, range.end]));
    cuts.extend([0, spans.len()]);
    cuts.sort_unstable();
    cuts.dedup();

    let sizes = analyzer.font_stats_mut();
    spans.iter().for_each(|span| sizes.add_text(span.font_size, &span.text));
    sizes.analyze();
    let pieces = cuts.windows(2).map(|cut| cut[0]..cut[1]);
    let blocks = pieces.flat_map(|piece| match tables.iter().find(|(range, _)| *range == piece) {
        Some((_, table)) => vec![(*table).clone()],
        None => text_blocks(analyzer, &spans[piece]),
    });
    Some(blocks.collect())
}

/// The spans at which the pen jumps up to start prose beside the prose that it has just drawn.
fn column_starts(lines: &[Line]) -> Vec<usize> {
    /// Bounds the work on a page with countless labels. A column has under a hundred lines.
    const NEARBY: usize = 150;
    let jumps = (1..lines.len()).filter(|&at| lines[at].y - lines[at - 1].y > 3.0 * lines[at].em);
    let edges: Vec<_> = [0].into_iter().chain(jumps).chain([lines.len()]).collect();
    let starts = edges.windows(3).filter(|edge| {
        let before = &lines[edge[1].saturating_sub(NEARBY)..edge[1]];
        let after = &lines[edge[1]..lines.len().min(edge[1] + NEARBY)];
        let Some(first) = after.iter().find(|line| line.is_prose()) else { return false };
        let is_neighbour = |line: &&Line| {
            line.is_prose()
                && line.is_beside(first)
                && line.is_beside(&after[0])
                && line.y <= after[0].y + line.em
        };
        before.iter().filter(is_neighbour).count() >= COLUMN_LINES
    });
    starts.map(|edge| lines[edge[1]].first_span).collect()
}

/// The tables whose cells were drawn in the order that they are read, each with its spans.
///
/// Columns of prose that were taken for a table fail this test.
fn real_tables<'a>(
    spans: &[TextSpan],
    blocks: &'a [PdfBlock],
) -> Vec<(Range<usize>, &'a PdfBlock)> {
    let mut drawn = String::new();
    let mut ends = Vec::new();
    for span in spans {
        drawn += &letters(&span.text);
        ends.push(drawn.len());
    }
    let mut tables: Vec<(Range<usize>, _)> = Vec::new();
    for block in blocks {
        let PdfBlock::Table(rows) = block else { continue };
        let text: String = rows.iter().flatten().map(|cell| letters(cell)).collect();
        let places = drawn.match_indices(&text).filter(|_| !text.is_empty());
        // A match within a span would take that span's other words with it.
        let mut ranges = places.filter_map(|(start, _)| {
            let first = ends.partition_point(|end| *end <= start);
            let last = ends.partition_point(|end| *end < start + text.len());
            let is_whole = first.checked_sub(1).map_or(0, |before| ends[before]) == start
                && ends[last] == start + text.len();
            is_whole.then_some(first..last + 1)
        });
        let is_free = |range: &Range<usize>| {
            tables.iter().all(|(taken, _)| taken.end <= range.start || range.end <= taken.start)
        };
        if let Some(range) = ranges.find(is_free) {
            tables.push((range, block));
        }
    }
    tables
}

fn text_blocks(analyzer: &LayoutAnalyzer<'_>, spans: &[TextSpan]) -> Vec<PdfBlock> {
    let lines = analyzer.detect_headings_pub(analyzer.group_spans_into_lines_pub(spans.to_vec()));
    let blocks = analyzer.group_lines_into_blocks_pub(lines);
    let blocks = blocks.iter().filter(|block| !block.is_empty()).map(|block| {
        let is_code = block.lines.iter().flat_map(|line| &line.spans).all(|span| span.is_monospace);
        match block.block_type {
            BlockType::Heading => PdfBlock::Heading(block.heading_level, block.text()),
            _ if is_code => {
                let lines: Vec<_> = block.lines.iter().map(TextLine::text).collect();
                PdfBlock::Code(lines.join("\n"))
            }
            BlockType::ListItem => PdfBlock::Item(block.list_item_number, block.list_item_text()),
            BlockType::Paragraph | BlockType::Unknown => PdfBlock::Paragraph(block.text()),
        }
    });
    blocks.collect()
}
