//! A sheet's cells as a table, for every kind of spreadsheet.
//!
//! Cells are kept sparse, so one stray value in a far corner costs one row and one column.

use std::collections::{BTreeMap, BTreeSet};

use super::limits;
use crate::columns::{Filling, SAMPLED_ROWS, header_among, is_figure};
use crate::markup::{Markup, Output, repeated};

/// A row and a column, from 0.
pub(super) type Place = (usize, usize);

#[derive(Debug)]
struct Cell {
    row: usize,
    column: usize,
    text: String,
}

impl Cell {
    fn place(&self) -> Place {
        (self.row, self.column)
    }
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    cells: Vec<Cell>,
}

impl Grid {
    pub(super) fn set(&mut self, row: usize, column: usize, text: String) {
        if !text.trim().is_empty() {
            self.cells.push(Cell { row, column, text });
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Rewrites the cell at each place, which is empty if there is none.
    pub(super) fn amend<T>(
        &mut self,
        changes: impl IntoIterator<Item = (Place, T)>,
        rewrite: impl Fn(&str, T) -> String,
    ) {
        self.cells.sort_by_key(Cell::place);
        let mut added: BTreeMap<Place, String> = BTreeMap::new();
        for (place, change) in changes {
            let text = match self.cells.binary_search_by_key(&place, Cell::place) {
                Ok(at) => &mut self.cells[at].text,
                Err(_) => added.entry(place).or_default(),
            };
            *text = rewrite(text, change);
        }
        added.into_iter().for_each(|((row, column), text)| self.set(row, column, text));
    }

    /// Repeats each merged cell, given with its last row, in those of its rows that have other cells.
    pub(super) fn repeat_merged(&mut self, merged: impl IntoIterator<Item = (Place, usize)>) {
        self.cells.sort_by_key(Cell::place);
        let mut rows: Vec<_> = self.cells.iter().map(|cell| cell.row).collect();
        rows.dedup();
        let repeats = merged.into_iter().filter_map(|(place @ (first, column), last)| {
            let origin = self.cells.binary_search_by_key(&place, Cell::place).ok()?;
            let text = repeated(&self.cells[origin].text);
            let below = rows[rows.partition_point(|row| *row <= first)..].iter();
            Some(
                below
                    .take_while(move |row| **row <= last)
                    .map(move |row| ((*row, column), text.to_owned())),
            )
        });
        let repeats: Vec<_> = repeats.flatten().take(limits::CELLS).collect();
        self.amend(repeats, |_, text| text);
    }

    pub(super) fn write(mut self, markup: Markup, output: &mut Output) {
        self.cells.sort_by_key(Cell::place);
        let rows: Vec<_> = self.cells.chunk_by(|a, b| a.row == b.row).collect();
        let left = self.cells.iter().map(|cell| cell.column).min().unwrap_or(0);
        let filling = |(nth, row): (usize, &&[Cell])| Filling {
            cells: row.len(),
            span: row[row.len() - 1].column - left + 1,
            lacks_first: row.len() > 1 && row[0].column == left + 1,
            ends_block: rows.get(nth + 1).is_some_and(|next| next[0].row > row[0].row + 1),
            has_figure: row.iter().any(|cell| is_figure(&cell.text)),
        };
        let sample: Vec<_> = rows.iter().enumerate().take(SAMPLED_ROWS).map(filling).collect();
        // Names for groups of columns stand spread out, directly above the columns' own.
        let names_groups = |&nth: &usize| {
            let (row, count) = (rows[nth], rows[nth].len());
            !sample[nth].ends_block && count > 1 && row[count - 1].column > left + count
        };
        let header = header_among(&sample);
        let (titles, rows) =
            rows.split_at(header.checked_sub(1).filter(names_groups).unwrap_or(header));
        for title in titles {
            let texts: Vec<_> = title.iter().map(|cell| cell.text.as_str()).collect();
            output.block(&markup.paragraph(&texts.join(" · ")));
        }

        let used: BTreeSet<_> = rows.iter().copied().flatten().map(|cell| cell.column).collect();
        let columns = Vec::from_iter(used);
        for (index, row) in rows.iter().enumerate() {
            let mut texts = vec![""; columns.len()];
            for cell in *row {
                texts[columns.partition_point(|column| *column < cell.column)] = &cell.text;
            }
            match index {
                _ if output.is_full() => break,
                0 => output.block(&markup.header_row(&texts, columns.len())),
                _ => output.line(&markup.row(&texts, columns.len())),
            }
        }
    }
}

/// A number with all its stored digits, less the noise of binary arithmetic.
pub(super) fn number(value: f64) -> String {
    let write = |value: f64| match value.abs() {
        0.0 | 1e-9..1e21 => value.to_string(),
        _ => format!("{value:e}"),
    };
    // Spreadsheets work to 15 digits. If those end in zeros, the rest is noise, as in 0.1 + 0.2.
    let rounded = write(format!("{value:.14e}").parse().unwrap_or(value));
    let exact = write(value);
    if rounded.len() + 4 < exact.len() { rounded } else { exact }
}

/// A span of time as `h:mm:ss`.
pub(super) fn duration(seconds: f64) -> String {
    let sign = if seconds < 0.0 { "-" } else { "" };
    let millis = (seconds.abs() * 1000.0).round() as u64;
    let (hours, minutes) = (millis / 3_600_000, millis / 60_000 % 60);
    let clock = format!("{sign}{hours}:{minutes:02}:{:02}", millis / 1000 % 60);
    match millis % 1000 {
        0 => clock,
        fraction => format!("{clock}.{fraction:03}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_digits_and_lose_their_noise() {
        let cases = [
            (13.0, "13"),
            (0.1 + 0.2, "0.3"),
            (1.0 / 3.0, "0.3333333333333333"),
            (1_234_567_890_123_456.0, "1234567890123456"),
            (-0.000_000_4, "-0.0000004"),
            (6.02e23, "6.02e23"),
        ];
        for (value, written) in cases {
            assert_eq!(number(value), written);
        }
    }

    #[test]
    fn titles_and_remarks_stand_above_the_table() {
        let written = |rows: &str| {
            let mut grid = Grid::default();
            for (row, cells) in rows.split('/').enumerate() {
                cells
                    .split(',')
                    .enumerate()
                    .for_each(|(column, it)| grid.set(row, column, it.into()));
            }
            let mut output = Output::default();
            grid.write(Markup::Markdown, &mut output);
            output.finish().content
        };
        let titled = written("Tides/From:,Oslo//a,b,c,d/1,2,3,4/5,6,7,8");
        assert!(titled.starts_with("Tides\n\nFrom: · Oslo\n\n| a | b | c | d |\n|---"), "{titled}");
        let unnamed = written("Item,Cost/Rope,12,spliced");
        assert!(unnamed.starts_with("| Item | Cost | "), "{unnamed}");
        let grouped = written(",May,,June/a,b,c,d,e/1,2,3,4,5/5,6,7,8,9");
        assert!(grouped.lines().next().is_some_and(|it| it.contains("| May |")), "{grouped}");
    }

    #[test]
    fn durations_read_as_a_clock() {
        assert_eq!(duration(93_784.0), "26:03:04");
        assert_eq!(duration(-61.5), "-0:01:01.500");
    }
}
