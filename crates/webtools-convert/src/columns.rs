//! Which row of a CSV file or a sheet names its columns.
//!
//! Exports put a title, a source, a date or a comment above that row. Each fills fewer cells than
//! the table below it.

use std::ops::Range;

/// Enough for any preamble and some rows of data after it.
pub(crate) const SAMPLED_ROWS: usize = 200;
const SAMPLED_BYTES: usize = 200_000;

/// How one row that is not blank is filled.
#[derive(Clone, Copy)]
pub(crate) struct Filling {
    /// Its cells that are not empty.
    pub cells: usize,
    /// The columns up to the last of them.
    pub span: usize,
    /// Whether its first cell is empty, as a header's is above the names of the rows.
    pub lacks_first: bool,
    /// Whether a blank row parts it from the next.
    pub ends_block: bool,
    /// Whether a cell [is a figure](is_figure).
    pub has_figure: bool,
}

/// Whether a cell is a number that would hardly name a column, as a year or a date does.
pub(crate) fn is_figure(cell: &str) -> bool {
    let digits = cell.trim_matches(|c| " +-−()%$€£".contains(c));
    digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || " .,".contains(c))
        && digits.matches('.').count() < 2
        && !digits.parse().is_ok_and(|year: u16| (1500..2200).contains(&year))
}

/// The header's place among a table's first rows.
pub(crate) fn header_among(rows: &[Filling]) -> usize {
    let mut counts: Vec<_> = rows.iter().map(|row| row.cells).collect();
    counts.sort_unstable();
    // A few rows may be wider than the table, with a remark beside them.
    let Some(&usual) = counts.get(counts.len() * 3 / 4) else { return 0 };
    let fills = |row: &Filling| row.cells + usize::from(row.lacks_first) >= usual;
    let is_wide = |row: &Filling| row.cells * 2 > usual && row.cells > 2;
    let is_header = |(nth, row): &(usize, &Filling)| {
        // Some files have a blank row below their header, or below every row.
        let wider_follows = rows.get(nth + 1).is_some_and(|next| next.cells > row.cells);
        let stands_apart = row.ends_block && wider_follows && row.span < usual;
        fills(row) || (is_wide(row) && !stands_apart)
    };
    let Some((nth, first)) = rows.iter().enumerate().find(is_header) else { return 0 };
    // A narrow table's header that lacks one name looks like a title. The row below it is then data.
    let is_data = first.has_figure || nth + 1 == rows.len();
    let lacks_a_name = |&above: &usize| {
        let row = rows[above];
        row.cells > 1 && row.cells + 1 >= first.cells && !row.ends_block && !row.has_figure
    };
    nth.checked_sub(1).filter(|above| is_data && lacks_a_name(above)).unwrap_or(nth)
}

/// The row that names the columns of CSV or TSV text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CsvHeader {
    /// Where it stands, in bytes and without its line break.
    pub row: Range<usize>,
    /// What separates the cells.
    pub delimiter: u8,
}

/// Finds the header. A `sep=` line, comments and titles above it are passed over.
///
/// ```
/// let text = "sep=;\nTide report;;\nport;time;height\nOslo;06:12;0,4\n";
/// let header = webtools_convert::csv_header(text).unwrap();
/// assert_eq!((&text[header.row], header.delimiter), ("port;time;height", b';'));
/// ```
pub fn csv_header(text: &str) -> Option<CsvHeader> {
    let text = &text[..text.floor_char_boundary(SAMPLED_BYTES)];
    let tables = [b'|', b',', b';', b'\t'].map(|delimiter| (delimiter, rows(text, delimiter)));
    // The true delimiter parts the most rows into the same number of cells.
    let regularity = |(_, rows): &&(u8, Vec<Row>)| {
        let like = |row: &Row| rows.iter().filter(|it| it.width == row.width).count();
        rows.iter().filter(|row| row.width > 1).map(|row| (like(row), row.width)).max()
    };
    let (delimiter, rows) = tables.iter().max_by_key(regularity)?;
    let is_comment = |row: &Row| {
        let line = text[row.place.clone()].trim_start_matches(['"', '\u{feff}']);
        let has_mark = line.starts_with("# ") || line.starts_with("##") || line.starts_with("//");
        line.starts_with("sep=") || has_mark || (line.starts_with('#') && row.filling.cells == 1)
    };
    let (places, data): (Vec<_>, Vec<_>) = (0..rows.len())
        .filter(|&nth| !is_comment(&rows[nth]))
        .map(|nth| (nth, rows[nth].filling))
        .unzip();
    let nth = *places.get(header_among(&data))?;
    // Some programs write the names themselves as a comment, directly above the figures.
    let above = nth.checked_sub(1).map(|above| &rows[above]).filter(|above| {
        is_comment(above) && above.filling.cells == rows[nth].width && rows[nth].has_number
    });
    let header = above.filter(|it| it.width > 1 && !it.has_number).unwrap_or(&rows[nth]);
    Some(CsvHeader { row: header.place.clone(), delimiter: *delimiter })
}

struct Row {
    place: Range<usize>,
    /// Its cells, empty ones included.
    width: usize,
    has_number: bool,
    filling: Filling,
}

/// The first rows that are not blank.
fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let (mut rows, mut cells) = (Vec::<Row>::new(), Vec::new());
    let (mut row_start, mut cell_start, mut is_quoted) = (0, 0, false);
    for (at, byte) in text.bytes().chain([b'\n']).enumerate() {
        // A quote inside a bare cell, as in `5" nail`, opens nothing.
        is_quoted ^= byte == b'"' && text[cell_start..].starts_with('"');
        let ends_row = matches!(byte, b'\n' | b'\r');
        if is_quoted || !(ends_row || byte == delimiter) {
            continue;
        }
        cells.push(text[cell_start..at].trim_matches(['"', ' ']));
        cell_start = at + 1;
        if !ends_row {
            continue;
        }
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        if let Some(last) = cells.iter().rposition(|cell| !cell.is_empty()) {
            let lacks_first = cells[0].is_empty();
            rows.push(Row {
                place: row_start..at,
                width: cells.len(),
                has_number: cells.iter().any(|cell| cell.parse::<f64>().is_ok()),
                filling: Filling {
                    cells: filled,
                    span: last + 1,
                    lacks_first,
                    ends_block: false,
                    has_figure: cells.iter().any(|cell| is_figure(cell)),
                },
            });
        } else if let Some(last) = rows.last_mut() {
            last.filling.ends_block |= &text[last.place.end..text.len().min(at + 1)] != "\r\n";
        }
        if rows.len() == SAMPLED_ROWS {
            break;
        }
        row_start = at + 1;
        cells.clear();
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(above: &str, header: &str, row: &str) {
        for (line_end, rows) in [("\n", 3), ("\r\n", 100), ("\r", 100), ("\n\n", 100)] {
            let lines = format!("{above}{header}\n{}", format!("{row}\n").repeat(rows));
            let text = lines.replace('\n', line_end);
            let found = csv_header(&text).map(|header| &text[header.row]);
            assert_eq!(found, Some(&*header.replace('\n', line_end)), "{above:?} {line_end:?}");
        }
    }

    #[test]
    fn what_stands_above_the_names_is_passed_over() {
        for above in [
            "",
            "sep=,\n",
            "Tides of 2026\n",
            "Tides of 2026,,,\n,,,\n",
            "# Exported on 4 March, at noon, by the office, in full\n#units: m\n",
            "\"Source\",\"Harbour Office\",\n\n\"Updated\",\"2026-03-04\",\n\n",
            "Station,Oslo\nFrom,2026,on\n\n",
        ] {
            check(above, "port,time,height,note", "Oslo,06:12,0.4,low");
        }
    }

    #[test]
    fn a_narrow_header_may_lack_a_name() {
        let header = |text: &'static str| &text[csv_header(text).unwrap().row];
        assert_eq!(header("port,,height\nOslo,east,0.4\nBodø,north,1.2\n"), "port,,height");
        assert_eq!(header("Tides\nport,height,\nOslo,4%,low\nBodø,5%,high\n"), "port,height,");
        assert_eq!(header("name,role,\nmate,pilot,on leave\n"), "name,role,");
        for names in ["port,time,height", "port,2025,2026", "port,01.02.2026,2026-03-01"] {
            let text = format!("Source,Harbour Office\n{names}\nOslo,4,5\n");
            assert_eq!(&text[csv_header(&text).unwrap().row], names);
        }
    }

    #[test]
    fn odd_headers_are_headers_still() {
        check("", ",height", "0,4.8");
        check("", "#,port,height", "1,Oslo,0.4");
        check("", "height", "4.8");
        check("", "port,time,,,height", "Oslo,06:12,a,b,0.4");
        check("", "port,time,height,note", "Oslo,,,");
        check("", "\"port, by name\",\"height\nin metres\"", "5\" nail,0.4");
        check("Tides, by port\n", "port;height;depth", "Oslo;0,4;12,5");
        check("Tides\n", "port\theight", "Oslo, east\t0.4");
        check("# Tides\n", "# hour,height", "6,0.4");
        assert_eq!(csv_header("\n"), None);
    }
}
