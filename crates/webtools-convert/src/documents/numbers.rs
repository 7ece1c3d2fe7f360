//! Apple Numbers, read by iwork from entries that [`Package`] has already bounded.

use std::collections::{HashMap, VecDeque};

use iwork::drawable::Kind;
use iwork::table::{Cell, CellFormat, CellValue, TableInfo};

use super::grid::{self, Grid};
use super::office::model::Block;
use super::office::writer::Writer;
use super::package::Package;
use super::{count, damaged, encrypted, limits, unpacks_past};
use crate::markup::{Markup, Output};
use crate::{Converted, Error, Input};

pub(super) fn is_iwork(package: &Package<'_>) -> bool {
    let is_index = |name: &str| {
        [".iwa", "Index.zip"].iter().any(|end| name.ends_with(end))
            || matches!(name, "index.xml" | "index.xml.gz")
    };
    !package.names(is_index).is_empty()
}

pub(super) fn read(input: &Input<'_>, package: &Package<'_>) -> Result<Converted, Error> {
    let document = open(input, package)?;
    input.checkpoint()?;
    let tables = document.tables();
    let mut elements: HashMap<u64, _> =
        document.elements().into_iter().map(|it| (it.identifier.into(), it)).collect();
    let mut texts: HashMap<_, _> =
        document.text_storages().into_iter().map(|it| (it.identifier, it.text)).collect();
    let mut writer = Writer::new(input);
    let mut other_objects = 0;
    for sheet in document.sheets() {
        writer.output.block(&writer.markup.heading(2, &sheet.name));
        let mut pending = VecDeque::from(sheet.drawables);
        while let Some(drawable) = pending.pop_front() {
            input.checkpoint()?;
            if let Some(table) = tables.iter().find(|table| table.identifier == drawable) {
                write_table(table, writer.markup, &mut writer.output);
                continue;
            }
            match elements.remove(&drawable) {
                Some(group) if group.kind == Kind::Group => pending.extend(group.children),
                Some(shape) if shape.kind == Kind::Shape => {
                    let text = shape.text.and_then(|id| texts.remove(&id)).unwrap_or_default();
                    writer.write_beside_table(&paragraphs(&text));
                }
                // Its text is among the document's comments.
                Some(note) if note.kind == Kind::Comment => {}
                _ => other_objects += 1,
            }
        }
    }
    for text in document.annotations().comments.into_iter().filter_map(|it| it.text) {
        writer.comment(&paragraphs(&text));
    }

    let unreadable = tables.iter().filter(|table| !table.problems.is_empty()).count();
    let has_cells = tables.iter().flat_map(TableInfo::cells).any(|cell| !cell.value.is_empty());
    if !has_cells && (unreadable > 0 || tables.is_empty()) {
        return Err(too_old());
    }
    let mut converted = writer.finish();
    if unreadable > 0 {
        converted.notes.push(format!("{} could not be read in full", count(unreadable, "table")));
    }
    if other_objects > 0 {
        let objects = count(other_objects, "object");
        converted.notes.push(format!("{objects} left out: charts or pictures"));
    }
    Ok(converted)
}

fn paragraphs(text: &str) -> Vec<Block> {
    text.lines().map(Block::text).collect()
}

fn too_old() -> Error {
    Error::unsupported("the iWork file has no table that can be read; it may be in an old format")
}

fn open(input: &Input<'_>, package: &Package<'_>) -> Result<iwork::Document, Error> {
    let mut entries = entries(package);
    // A document saved as a folder keeps its streams in an inner archive.
    if let Some(name) = package.names(|name| name.ends_with("Index.zip")).first() {
        let index = package.part(name).unwrap_or_default();
        entries.extend(self::entries(&Package::open(&index, input)?));
    }
    let streams = || entries.iter().filter(|(name, _)| name.ends_with(".iwa"));
    if streams().next().is_none() {
        return Err(too_old());
    }
    let limit = limits::unpacked_bytes(input.bytes.len());
    if streams().map(|(_, stream)| expanded_bytes(stream)).sum::<u64>() > limit {
        return Err(unpacks_past(limit));
    }
    match iwork::Document::from_package(iwork::Package { entries, ..Default::default() }) {
        Ok(document) if document.kind() == iwork::Kind::Numbers => Ok(document),
        Ok(_) => Err(Error::unsupported("of the iWork formats, only Numbers is read")),
        Err(iwork::Error::Encrypted { .. }) => Err(encrypted()),
        Err(error) => Err(damaged(error)),
    }
}

fn entries(package: &Package<'_>) -> Vec<(String, Vec<u8>)> {
    let names = package.names(|name| !name.starts_with("Data/") && !name.starts_with("__MACOSX/"));
    names.into_iter().filter_map(|name| package.part(&name).map(|bytes| (name, bytes))).collect()
}

/// A stream is compressed a second time, in blocks that each open with their expanded size.
fn expanded_bytes(mut stream: &[u8]) -> u64 {
    let mut total = 0;
    while let [0, low, middle, high, rest @ ..] = stream {
        let size = iwork::pb::Reader::new(rest).varint().unwrap_or(0);
        total += size.min(iwork::iwa::BLOCK_SIZE as u64);
        let length = u32::from_le_bytes([*low, *middle, *high, 0]) as usize;
        stream = rest.get(length..).unwrap_or_default();
    }
    total
}

fn write_table(table: &TableInfo, markup: Markup, output: &mut Output) {
    let mut grid = Grid::default();
    table.cells().iter().for_each(|cell| {
        let code = currency(cell, table).map(|code| format!(" {code}")).unwrap_or_default();
        grid.set(cell.row, cell.column, text(cell) + &code)
    });
    let merged = table.merges.iter();
    grid.repeat_merged(
        merged.map(|it| ((it.row, it.column), (it.row + it.rows).saturating_sub(1))),
    );
    if !grid.is_empty() {
        output.block(&markup.heading(3, &table.name));
        grid.write(markup, output);
    }
}

/// The three letters of the currency that an amount is shown in.
fn currency<'t>(cell: &Cell, table: &'t TableInfo) -> Option<&'t str> {
    const CODE_FIELD: u32 = 3;
    let is_amount = matches!(cell.value, CellValue::Currency(_));
    let key = cell.record.currency_format_id.filter(|_| is_amount)?;
    let format = table.side_tables().formats.entries.get(&key)?.format.as_ref()?;
    str::from_utf8(format.bytes(CODE_FIELD)?).ok().filter(|code| code.len() == 3)
}

fn text(cell: &Cell) -> String {
    match &cell.value {
        CellValue::Number(value) if cell.format == CellFormat::Percentage => {
            format!("{}%", grid::number(value.to_f64() * 100.0))
        }
        // Numbers stores decimals, but many began as binary floats and kept their noise.
        CellValue::Number(value) | CellValue::Currency(value) if value.exponent < 0 => {
            value.to_string().parse().map_or_else(|_| value.to_string(), grid::number)
        }
        CellValue::Duration(seconds) => grid::duration(*seconds),
        CellValue::Date(_) => {
            let moment = cell.value.to_text().replace('T', " ");
            moment.trim_end_matches('Z').trim_end_matches(" 00:00:00").to_owned()
        }
        value => value.to_text(),
    }
}
