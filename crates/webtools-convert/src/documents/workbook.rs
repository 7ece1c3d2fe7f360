//! Excel workbooks, read by calamine, which gives stored values and hidden sheets as anydoc does not.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{
    Data, DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError,
    XlsOptions, Xlsb, Xlsx,
};

use super::grid::{self, Grid};
use super::package::Package;
use super::{count, damaged, encrypted, limits, too_complex};
use crate::markup::{Markup, OUTPUT_BYTES, Output};
use crate::{Converted, Error, ErrorKind, Format, Input};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub(super) fn read_xls(input: &Input<'_>) -> Result<Converted, Error> {
    let mut options = XlsOptions::default();
    // This reader allocates every sheet's whole rectangle at once, values and formulas apart.
    options.max_cells = 2 * limits::CELLS;
    match Xls::new_with_options(Cursor::new(input.bytes), options) {
        Ok(workbook) => read(input, Sheets::Xls(workbook)),
        Err(XlsError::Password) => Err(encrypted()),
        Err(error @ XlsError::CellLimitExceeded { .. }) => Err(too_complex(error)),
        Err(error) => Err(damaged(error)),
    }
}

pub(super) fn read_zipped(input: &Input<'_>, package: &Package<'_>) -> Result<Converted, Error> {
    let bytes = Cursor::new(input.bytes);
    let workbook = if package.names(|name| name.ends_with("workbook.bin")).is_empty() {
        Sheets::Xlsx(Xlsx::new(bytes).map_err(damaged)?)
    } else {
        Sheets::Xlsb(Xlsb::new(bytes).map_err(damaged)?)
    };
    read(input, workbook)
}

fn read(input: &Input<'_>, mut workbook: Workbook<'_>) -> Result<Converted, Error> {
    let markup = Markup::from(input.format);
    let mut output = Output::default();
    let mut cells = Cells { input, grid: Grid::default(), count: 0, bytes: 0 };
    let (mut hidden, mut failures, mut written) = (0, Vec::new(), 0);
    for sheet in workbook.sheets_metadata().to_vec() {
        let is_hidden = sheet.visible != SheetVisible::Visible;
        if sheet.typ != SheetType::WorkSheet || cells.is_full() {
            continue;
        } else if is_hidden && input.format != Format::Full {
            hidden += 1;
            continue;
        }
        match cells.read(&mut workbook, &sheet.name) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            result => failures.extend(result.err()),
        }
        let grid = std::mem::take(&mut cells.grid);
        if !grid.is_empty() {
            let suffix = if is_hidden { " (hidden)" } else { "" };
            output.block(&markup.heading(2, &format!("{}{suffix}", sheet.name)));
            grid.write(markup, &mut output);
            written += 1;
        }
    }
    if let (0, Some(failure)) = (written, failures.first()) {
        return Err(failure.clone());
    }

    let mut document = output.finish();
    if cells.is_full() && document.notes.is_empty() {
        document.notes.push(format!("only the first {} cells were read", cells.count));
    }
    if !failures.is_empty() {
        document
            .notes
            .push(format!("{} could not be read in full", count(failures.len(), "sheet")));
    }
    if hidden > 0 {
        document.notes.push(format!("format=full adds {}", count(hidden, "hidden sheet")));
    }
    Ok(document)
}

/// Reads cells into one sheet's grid, and counts them over the whole workbook.
struct Cells<'a> {
    input: &'a Input<'a>,
    grid: Grid,
    count: usize,
    /// One long shared string can fill any number of cells.
    bytes: usize,
}

impl Cells<'_> {
    fn is_full(&self) -> bool {
        self.count >= limits::CELLS || self.bytes > OUTPUT_BYTES
    }

    /// The zipped formats are read a cell at a time, as a whole range is a dense rectangle.
    fn read(&mut self, workbook: &mut Workbook<'_>, sheet: &str) -> Result<(), Error> {
        match workbook {
            Sheets::Xlsx(workbook) => self.read_xlsx(workbook, sheet)?,
            Sheets::Xlsb(workbook) => {
                let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
                while !self.is_full()
                    && let Some(cell) = reader.next_cell().map_err(damaged)?
                {
                    self.add(cell.get_position(), text(cell.get_value().clone().into(), ""))?;
                }
            }
            _ => {
                let range = workbook.worksheet_range(sheet).map_err(damaged)?;
                for (row, column, value) in range.used_cells() {
                    if !self.is_full() {
                        self.add((row as u32, column as u32), text(value.clone(), ""))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn read_xlsx(&mut self, workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<(), Error> {
        let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        let mut blanks = HashSet::new();
        while !self.is_full()
            && let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)?
        {
            let format = reader.styles().get(style).and_then(|s| s.number_format.as_ref());
            let format = format.map_or("", |format| &format.format_code);
            if *cell.get_value() == DataRef::Empty && blanks.len() < limits::CELLS {
                blanks.insert(cell.get_position());
            }
            self.add(cell.get_position(), text(cell.get_value().clone().into(), format))?;
        }
        drop(reader);
        // Libraries that write workbooks leave formulas for Excel to work out.
        let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        while !blanks.is_empty()
            && !self.is_full()
            && let Some(cell) = reader.next_formula().map_err(damaged)?
        {
            if blanks.remove(&cell.get_position()) && !cell.get_value().is_empty() {
                self.add(cell.get_position(), format!("={}", cell.get_value()))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, (row, column): (u32, u32), text: String) -> Result<(), Error> {
        self.count += usize::from(!text.is_empty());
        self.bytes += text.len();
        self.grid.set(row as usize, column as usize, text);
        self.input.checkpoint()
    }
}

fn text(value: Data, format: &str) -> String {
    match value {
        Data::Float(value) => formatted(value, format),
        Data::Int(value) => formatted(value as f64, format),
        Data::Bool(value) => if value { "TRUE" } else { "FALSE" }.into(),
        Data::DateTime(moment) => date(&moment),
        Data::String(text) => text,
        other => other.to_string(),
    }
}

/// Keeps the parts of a number format that carry meaning, and none of its rounding.
fn formatted(value: f64, format: &str) -> String {
    const CURRENCIES: [char; 6] = ['€', '£', '¥', '₹', '₩', '$'];
    let unquoted = || format.split('"').step_by(2);
    if unquoted().any(|part| part.replace("\\%", "").replace("_%", "").contains('%')) {
        return format!("{}%", grid::number(value * 100.0));
    }
    let number = grid::number(value);
    // A postcode or an account number, whose leading zeros are in its format.
    if format.len() > 1 && format.bytes().all(|digit| digit == b'0') && value.fract() == 0.0 {
        return format!("{value:0width$}", width = format.len().min(32));
    }
    // `[$` opens a locale, as in `[$€-407]`, and is no dollar sign.
    match CURRENCIES.iter().find(|sign| format.replace("[$", "").contains(**sign)) {
        Some(sign) if value < 0.0 => format!("-{sign}{}", &number[1..]),
        Some(sign) => format!("{sign}{number}"),
        None => number,
    }
}

fn date(moment: &ExcelDateTime) -> String {
    const DAY: f64 = 86_400.0;
    // Less than one day is a time with no date.
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return grid::duration(moment.as_f64() * DAY);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (_, _, 0, 0) => format!("{date} {hour:02}:{minute:02}"),
        (_, _, _, 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_gives_its_unit_but_never_rounds() {
        let cases = [
            (1.23456, "0.00", "1.23456"),
            (0.07125, "0.0%", "7.125%"),
            (7.0, "0\"%\"", "7"),
            (-1234.567, "\"$\"#,##0.00", "-$1234.567"),
            (9.5, "#,##0.00\\ [$€-407]", "€9.5"),
            (9.5, "[$-409]0.00", "9.5"),
            (2134.0, "00000", "02134"),
        ];
        for (value, format, written) in cases {
            assert_eq!(formatted(value, format), written, "{format}");
        }
    }
}
