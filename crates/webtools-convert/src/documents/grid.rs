//! A sheet's cells as a table, for every kind of spreadsheet.
//!
//! Cells are kept sparse, so one stray value in a far corner costs one row and one column.

use std::collections::BTreeSet;

use crate::markup::{Markup, Output};

#[derive(Debug)]
struct Cell {
    row: usize,
    column: usize,
    text: String,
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

    pub(super) fn write(mut self, markup: Markup, output: &mut Output) {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        let rows: Vec<_> = self.cells.chunk_by(|a, b| a.row == b.row).collect();
        // A title above the table would otherwise be taken for its header.
        let titles = rows.iter().take(10).position(|row| row.len() > 1).unwrap_or(0);
        let (titles, rows) = rows.split_at(titles);
        titles.iter().for_each(|title| output.block(&markup.paragraph(&title[0].text)));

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
    fn durations_read_as_a_clock() {
        assert_eq!(duration(93_784.0), "26:03:04");
        assert_eq!(duration(-61.5), "-0:01:01.500");
    }
}
