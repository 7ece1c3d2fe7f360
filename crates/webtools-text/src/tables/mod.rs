//! A page's tables, whatever they are written in, as named columns and rows of plain text.

mod delimited;
mod header;
mod lists;
mod markdown;

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use serde::{Deserialize, Serialize};

use crate::Document;
use crate::blocks::Markup;
use crate::data::Tree;
use crate::index::Index;
use crate::line::abridge;

/// An annual report has some two hundred.
const MAX_TABLES: usize = 500;
/// The rows that are compared to tell a header of two rows, or none, from a header of one.
const FIRST_ROWS: usize = 4;
const MAX_TITLE_CHARS: usize = 250;

/// One of a page's tables, or a list of objects in JSON or YAML.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// `t1`, `t2` and so on, in the page's order.
    pub name: String,
    /// The headings over it and its caption, or its pointer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The page's own names, made distinct. A column with none is `c1`, `c2` and so on by its place.
    pub columns: Vec<String>,
    /// The rows of data.
    pub rows: usize,
    /// Where it starts.
    pub offset: usize,
    /// Where it ends.
    pub end: usize,
}

/// A row of data.
#[derive(Debug)]
pub struct Row<'a> {
    pub(crate) range: Range<usize>,
    /// The cells without their markup. There may be fewer or more of them than columns.
    pub cells: Vec<Cow<'a, str>>,
}

pub(crate) type Visit<'v> = &'v mut dyn FnMut(&Row<'_>) -> ControlFlow<()>;

/// Where a table's rows are, by byte position.
pub(crate) struct Source {
    pub(crate) range: Range<usize>,
    pub(crate) layout: Layout,
    header_rows: usize,
    /// For a list, the path of keys that leads to each column.
    keys: Vec<String>,
}

pub(crate) enum Layout {
    Delimited(u8),
    /// One part for each PDF page that the table is on.
    Markdown(Vec<Range<usize>>),
    List,
    /// A JSON object on each line.
    Lines,
}

impl Source {
    /// The header's rows come first, where there are any.
    fn read(&self, text: &str, markup: Markup, visit: Visit<'_>) {
        _ = match &self.layout {
            Layout::Delimited(delimiter) => {
                delimited::rows(text, self.range.start, *delimiter, visit)
            }
            Layout::Markdown(parts) => markdown::rows(text, parts, visit),
            Layout::List | Layout::Lines => lists::rows(self.tree(text, markup), self, visit),
        };
    }

    fn tree<'a>(&self, text: &'a str, markup: Markup) -> Tree<'a> {
        markup.syntax().and_then(|syntax| Tree::new(text, syntax)).unwrap_or(Tree::json(text))
    }

    /// Leaves out the header, and its repeats further down.
    fn read_data(&self, text: &str, markup: Markup, visit: Visit<'_>) {
        let mut header = Vec::<Vec<String>>::new();
        self.read(text, markup, &mut |row| {
            if header.len() < self.header_rows {
                header.push(row.cells.iter().map(|cell| cell.to_string()).collect());
            } else if header.iter().all(|names| *names != row.cells || names.len() == 1) {
                return visit(row);
            }
            ControlFlow::Continue(())
        });
    }

    /// The names of the columns and the number of rows.
    fn measure(&mut self, text: &str, markup: Markup) -> (Vec<String>, usize) {
        if matches!(self.layout, Layout::List | Layout::Lines) {
            let rows;
            (self.keys, rows) = lists::measure(self.tree(text, markup), self);
            return (self.keys.clone(), rows);
        }
        let mut first = Vec::<Vec<String>>::new();
        self.read(text, markup, &mut |row| {
            first.push(row.cells.iter().map(|cell| cell.to_string()).collect());
            if first.len() < FIRST_ROWS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        let (names, header_rows) = header::read(&first);
        self.header_rows = header_rows;
        let mut rows = 0;
        self.read_data(text, markup, &mut |_| {
            rows += 1;
            ControlFlow::Continue(())
        });
        (names, rows)
    }
}

/// Finds and measures the tables. `blocks` are those of Markdown.
pub(crate) fn find(
    text: &str,
    index: &Index,
    delimiter: Option<u8>,
    blocks: &[Range<usize>],
) -> (Vec<Table>, Vec<Source>) {
    let markup = index.markup;
    let tree = markup.syntax().and_then(|syntax| Tree::new(text, syntax));
    let found: Vec<_> = match (delimiter, tree) {
        (Some(delimiter), _) => {
            blocks.iter().map(|it| (it.clone(), Layout::Delimited(delimiter))).collect()
        }
        (_, Some(tree)) => {
            lists::find(tree, &index.sections).into_iter().map(|it| (it, Layout::List)).collect()
        }
        _ if markup == Markup::Plain && text.starts_with("{\"") => {
            vec![(0..text.len(), Layout::Lines)]
        }
        _ => markdown::joined(text, blocks),
    };
    let table = |((range, layout), number): ((Range<usize>, Layout), usize)| {
        let mut source = Source { range: range.clone(), layout, header_rows: 0, keys: Vec::new() };
        let (names, rows) = source.measure(text, markup);
        let path = index.sections.path(text, index.sections.at(range.start));
        let title = path.into_iter().chain(index.caption(text, range.start).map(|it| it.1));
        let title =
            title.map(|part| abridge(&part, MAX_TITLE_CHARS)).collect::<Vec<_>>().join(" · ");
        let table = Table {
            name: format!("t{number}"),
            title: Some(title).filter(|title| !title.is_empty()),
            columns: header::distinct(names),
            rows,
            offset: index.offset_of(text, range.start),
            end: index.offset_of(text, range.end),
        };
        (table, source)
    };
    found.into_iter().zip(1..=MAX_TABLES).map(table).unzip()
}

impl Document {
    /// The first 500 tables.
    pub fn tables(&self) -> &[Table] {
        &self.index.tables
    }

    /// Visits the rows of one of the [`tables`](Self::tables), by its place among them.
    pub fn for_each_row(&self, nth: usize, mut visit: impl FnMut(&Row<'_>) -> ControlFlow<()>) {
        let (index, text) = (&self.index, self.content());
        index.table_sources[nth].read_data(text, index.markup, &mut visit);
    }

    /// Whether a table is in a format whose numbers have a decimal point in every language.
    #[doc(hidden)]
    pub fn has_decimal_points(&self, nth: usize) -> bool {
        let layout = &self.index.table_sources[nth].layout;
        matches!(layout, Layout::List | Layout::Lines | Layout::Delimited(b','))
    }
}

#[cfg(test)]
mod tests;
