//! Reading a page that is set in columns.
//!
//! unpdf looks for white space, and a narrow gutter with a title across it has too little: lines of
//! two columns are then joined, or taken for a table. But typesetters draw one column after another.
//! So the text is cut wherever the pen leaves the foot of one column for the top of the next, and
//! unpdf lays out each piece alone.

use std::ops::Range;

use unpdf::parser::{BlockType, LayoutAnalyzer, TextBlock, TextLine, TextSpan};

use super::page::PdfBlock;
use crate::markup::letters;

/// The fewest lines of prose that make a column, as opposed to a label or a cell.
const COLUMN_LINES: usize = 5;

/// The narrowest line of prose, in multiples of its type size. Newspapers set about 14.
const PROSE_EMS: f32 = 11.0;

/// Lays the page out again if it has columns. `spans` are in drawing order.
///
/// `first_layout` supplies the tables, which unpdf finds from rules that only it can see.
pub(super) fn lay_out(
    analyzer: &mut LayoutAnalyzer<'_>,
    spans: &[TextSpan],
    first_layout: &[PdfBlock],
) -> Option<Vec<PdfBlock>> {
    let mut cuts = column_starts(&lines(spans));
    if cuts.is_empty() {
        return None;
    }
    let tables = real_tables(spans, first_layout);
    cuts.retain(|cut| !tables.iter().any(|(range, _)| range.contains(cut) && range.start != *cut));
    if cuts.is_empty() {
        return None;
    }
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

/// Spans drawn one after another along one baseline.
#[derive(Debug)]
struct Line {
    first_span: usize,
    left: f32,
    right: f32,
    y: f32,
    em: f32,
}

impl Line {
    fn is_prose(&self) -> bool {
        self.right - self.left > PROSE_EMS * self.em
    }

    fn is_beside(&self, other: &Self) -> bool {
        self.right <= other.left || other.right <= self.left
    }
}

fn lines(spans: &[TextSpan]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for (first_span, span) in spans.iter().enumerate().filter(|(_, span)| !span.is_rotated()) {
        let (left, right) = (span.x, span.x + span.width);
        match lines.last_mut() {
            Some(line) if (line.y - span.y).abs() < 0.7 * line.em => {
                line.left = line.left.min(left);
                line.right = line.right.max(right);
            }
            _ => lines.push(Line { first_span, left, right, y: span.y, em: span.font_size }),
        }
    }
    lines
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
    let blocks = blocks.iter().filter(|block| !block.is_empty()).flat_map(|block| {
        let is_code = block.lines.iter().flat_map(|line| &line.spans).all(|span| span.is_monospace);
        match block.block_type {
            BlockType::Heading => vec![PdfBlock::Heading(block.heading_level, block.text())],
            _ if is_code => {
                let lines: Vec<_> = block.lines.iter().map(TextLine::text).collect();
                vec![PdfBlock::Code(lines.join("\n"))]
            }
            BlockType::ListItem => {
                vec![PdfBlock::Item(block.list_item_number, block.list_item_text())]
            }
            BlockType::Paragraph | BlockType::Unknown => paragraphs(&block.lines),
        }
    });
    blocks.collect()
}

/// In columns, paragraphs are usually parted by an indent alone, which unpdf passes over.
fn paragraphs(lines: &[TextLine]) -> Vec<PdfBlock> {
    let starts_paragraph = |above: &TextLine, line: &TextLine| {
        line.x - above.x > 0.7 * line.font_size
            && above.text().trim_end().ends_with(['.', '?', '!'])
    };
    let paragraphs = lines.chunk_by(|above, line| !starts_paragraph(above, line));
    let text = |lines: &[TextLine]| TextBlock::new(lines.to_vec(), BlockType::Paragraph).text();
    paragraphs.map(|lines| PdfBlock::Paragraph(text(lines))).collect()
}
