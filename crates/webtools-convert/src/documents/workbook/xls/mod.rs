//! XLS, from Excel 5 to 2003. [MS-XLS] has the records' numbers and layouts.

mod records;

use std::collections::{BTreeSet, HashMap};

use encoding_rs::Encoding;

use self::records::{BEGIN, Record, SHEET, decrypt, records};
use super::cells::{Filler, Shared, Value, binary_font, calls_hyperlink, packed_number, plain};
use super::{Book, Sheet};
use crate::documents::bytes::{Fields, code_page};
use crate::documents::damaged;
use crate::documents::grid::Place;
use crate::documents::office::model::{Block, check_box};
use crate::documents::office::writer::Writer;
use crate::documents::pictures::UNKNOWN_SIZE;
use crate::{Converted, Error, Input};

const FORMULA: usize = 0x06;
const END: usize = 0x0A;
const HEADER: usize = 0x14;
const FOOTER: usize = 0x15;
const COMMENT: usize = 0x1C;
const DATE_SYSTEM: usize = 0x22;
const FONT: usize = 0x31;
const CODE_PAGE: usize = 0x42;
const OBJECT: usize = 0x5D;
const PACKED_NUMBERS: usize = 0xBD;
const RICH_LABEL: usize = 0xD6;
const STYLE: usize = 0xE0;
const MERGED: usize = 0xE5;
const SHARED_STRINGS: usize = 0xFC;
const SHARED_LABEL: usize = 0xFD;
const OBJECT_TEXT: usize = 0x1B6;
const PICTURE_OBJECT: usize = 8;
const LINK: usize = 0x1B8;
const NUMBER: usize = 0x203;
const LABEL: usize = 0x204;
const BOOLEAN_OR_ERROR: usize = 0x205;
const FORMULA_TEXT: usize = 0x207;
const PACKED_NUMBER: usize = 0x27E;
const FORMAT: usize = 0x41E;

pub(in crate::documents) fn read(
    mut stream: Vec<u8>,
    input: &Input<'_>,
) -> Result<Converted, Error> {
    const EXCEL_97: usize = 0x600;
    if stream.u16(0) != BEGIN {
        return Err(damaged("it has no workbook"));
    }
    decrypt(&mut stream)?;
    let mut encoding = (stream.u16(4) != EXCEL_97).then_some(encoding_rs::WINDOWS_1252);
    let (mut shared, mut sheets, mut starts) = (Shared::default(), Vec::new(), BTreeSet::new());
    for mut record in records(&stream).take_while(|it| it.kind != END) {
        let data = record.data;
        match record.kind {
            CODE_PAGE => encoding = encoding.map(|_| code_page(data.u16(0))),
            DATE_SYSTEM => shared.is_1904 = data.u16(0) == 1,
            FONT => {
                let font = binary_font(data.u16(2), data.u16(8), &record.string(14, 1, encoding));
                // No font has the number 4.
                shared
                    .fonts
                    .extend(std::iter::repeat_n(font, 1 + usize::from(shared.fonts.len() == 4)));
            }
            FORMAT => {
                _ = shared.formats.insert(
                    data.u16(0),
                    record.string(2, 1 + usize::from(encoding.is_none()), encoding),
                )
            }
            STYLE => shared.styles.push((data.u16(2), data.u16(0))),
            SHARED_STRINGS => read_strings(record, &mut shared),
            // The other kinds are charts and macros.
            SHEET if starts.insert(data.u32(0)) && data.u8(5) == 0 => {
                let sheet = Sheet {
                    name: record.string(6, 1, encoding),
                    is_hidden: data.u8(4) & 3 != 0,
                    ..Sheet::default()
                };
                sheets.push((sheet, data.u32(0)));
            }
            _ => {}
        }
    }
    // A file of one sheet may have no list of them.
    sheets.extend(
        starts.is_empty().then(|| (Sheet { name: "Sheet1".into(), ..Sheet::default() }, 0)),
    );

    let (mut book, mut writer) = (Book::default(), Writer::new(input));
    for (mut sheet, start) in sheets {
        input.checkpoint()?;
        if !book.skips(&sheet, input) {
            let end = starts.range(start + 1..).next().copied().unwrap_or(usize::MAX);
            let cells =
                Filler { book: &mut book, sheet: &mut sheet, writer: &mut writer, shared: &shared };
            let mut reader = SheetReader {
                cells,
                encoding,
                formula: None,
                object: &[],
                comments: HashMap::new(),
            };
            book.unread += usize::from(!reader.read(stream.part(start, end - start)));
            book.write(sheet, &mut writer);
        }
    }
    Ok(book.finish(writer))
}

fn read_strings(mut record: Record<'_>, shared: &mut Shared) {
    record.take(8);
    while record.has_more() {
        let head = record.take(3);
        let changes = record.take(if head.u8(2) & 8 == 0 { 0 } else { 2 }).u16(0);
        let phonetic_bytes = record.take(head.u8(2) & 4).u32(0);
        let (units, changes) =
            (record.characters(head.u16(0), head.u8(2)), record.take(4 * changes));
        record.take(phonetic_bytes);
        shared
            .strings
            .push(shared.split(&units, changes.chunks_exact(4).map(|it| (it.u16(0), it.u16(2)))));
    }
}

struct SheetReader<'a, 'w> {
    cells: Filler<'a, 'w>,
    encoding: Option<&'static Encoding>,
    /// The place, style and address of the formula whose text is in a later record.
    formula: Option<(Place, usize, Option<String>)>,
    /// The drawing object whose text is in a later record.
    object: &'a [u8],
    /// By their objects' ids.
    comments: HashMap<usize, String>,
}

impl<'a> SheetReader<'a, '_> {
    /// Whether the sheet is whole.
    fn read(&mut self, stream: &'a [u8]) -> bool {
        // A chart's records stand inside those of its sheet.
        let mut depth = 0;
        for record in records(stream) {
            match record.kind {
                BEGIN => depth += 1,
                END if depth <= 1 => return true,
                END => depth -= 1,
                _ if depth == 1 => self.add(record),
                _ => {}
            }
        }
        false
    }

    fn add(&mut self, mut record: Record<'a>) {
        let (data, encoding) = (record.data, self.encoding);
        let (place, style) = ((data.u16(0), data.u16(2)), data.u16(4));
        let mut set = |value| self.cells.set(place, style, value, None);
        match record.kind {
            SHARED_LABEL => set(Value::Shared(data.u32(6))),
            LABEL | RICH_LABEL => set(Value::Text(&plain(record.string(6, 2, encoding)))),
            NUMBER => set(Value::Number(data.f64(6))),
            PACKED_NUMBER => set(Value::Number(packed_number(data.i32(6)))),
            BOOLEAN_OR_ERROR if data.u8(7) == 0 => set(Value::Boolean(data.u8(6) != 0)),
            BOOLEAN_OR_ERROR => set(Value::Error(data.u8(6))),
            PACKED_NUMBERS => {
                for (cell, column) in data.rest(4).chunks_exact(6).zip(place.1..) {
                    self.cells.set(
                        (place.0, column),
                        cell.u16(0),
                        Value::Number(packed_number(cell.i32(2))),
                        None,
                    );
                }
            }
            FORMULA if calls_hyperlink(data.part(22, data.u16(20))) => {
                let address = record.string(23, 1, encoding);
                // LibreOffice stores no text as the result, so a label that is written out is taken from the formula.
                let label = (record.data.u8(0) == 0x17)
                    .then(|| record.string(1, 1, encoding))
                    .filter(|_| record.data.len() == 4);
                if label.is_none() && data.u16(12) == 0xFFFF {
                    self.formula = Some((place, style, Some(address)));
                } else {
                    let text = plain(label.unwrap_or_else(|| address.clone()));
                    self.cells.set(place, style, Value::Text(&text), Some(&address));
                }
            }
            // A result that is no number has its kind in the number's first byte.
            FORMULA => match (data.u16(12), data.u8(6)) {
                (0xFFFF, 0) => self.formula = Some((place, style, None)),
                (0xFFFF, 1) => set(Value::Boolean(data.u8(8) != 0)),
                (0xFFFF, 2) => set(Value::Error(data.u8(8))),
                (0xFFFF, _) => {}
                _ => set(Value::Number(data.f64(6))),
            },
            FORMULA_TEXT if let Some((place, style, address)) = self.formula.take() => {
                self.cells.set(
                    place,
                    style,
                    Value::Text(&plain(record.string(0, 2, encoding))),
                    address.as_deref(),
                );
            }
            MERGED => {
                self.cells.sheet.merged.extend(
                    data.rest(2).chunks_exact(8).map(|it| ((it.u16(0), it.u16(4)), it.u16(2))),
                )
            }
            LINK => self
                .cells
                .sheet
                .links
                .extend(web_address(data).map(|it| ((data.u16(0), data.u16(4)), it))),
            HEADER | FOOTER => self.cells.margin(
                record.kind == HEADER,
                &record.string(0, 1 + usize::from(encoding.is_none()), encoding),
            ),
            // A picture's size is in another stream of records, so even a small one is marked.
            OBJECT if data.u16(4) == PICTURE_OBJECT => {
                self.cells.sheet.boxes.push(Block::picture("", Some(UNKNOWN_SIZE)))
            }
            OBJECT => self.object = data,
            OBJECT_TEXT => {
                record.data = &[];
                let flags = record.take(1).u8(0);
                self.add_object(String::from_utf16_lossy(&record.characters(data.u16(10), flags)));
            }
            COMMENT if encoding.is_some() => {
                self.cells.sheet.add_comment(place, &record.string(4, 2, encoding))
            }
            COMMENT if let Some(text) = self.comments.remove(&data.u16(6)) => {
                self.cells.sheet.add_comment(place, &text)
            }
            _ => {}
        }
    }

    fn add_object(&mut self, text: String) {
        const CHECK_BOX: usize = 0x0B;
        const RADIO_BUTTON: usize = 0x0C;
        const COMMENT_BOX: usize = 0x19;
        const STATE: usize = 0x12;
        let (object, boxes) = (std::mem::take(&mut self.object), &mut self.cells.sheet.boxes);
        match object.u16(4) {
            COMMENT_BOX => _ = self.comments.insert(object.u16(6), text),
            CHECK_BOX | RADIO_BUTTON => {
                let is_ticked = records(object).any(|it| it.kind == STATE && it.data.u16(0) == 1);
                boxes.push(Block::text(&format!("{}{text}", check_box(is_ticked))));
            }
            _ => boxes.push(Block::text(&text)),
        }
    }
}

/// A link's address follows the id of its kind.
fn web_address(link: &[u8]) -> Option<String> {
    const WEB: &[u8] = b"\xE0\xC9\xEA\x79\xF9\xBA\xCE\x11\x8C\x82\x00\xAA\x00\x4B\xA9\x0B";
    let at = memchr::memmem::find(link, WEB)? + WEB.len();
    Some(link.utf16(at + 4, link.u32(at) / 2))
}
