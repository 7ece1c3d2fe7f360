//! DOC, from Word 97 on: one run of characters, in which the body is followed by the footnotes, headers,
//! comments, endnotes and text boxes.

mod tables;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use tables::{Formatted, Piece, StyleEntry, properties, stretches};

use super::lengths::TWIPS_PER_POINT;
use super::model::{Block, Role, Shift, Style};
use super::numbering::Lists;
use super::story::{CellShape, Story};
use super::writer::Writer;
use crate::documents::bytes::Fields;
use crate::documents::compound::Compound;
use crate::documents::symbols::SignFont;
use crate::documents::{damaged, encrypted};
use crate::{Converted, Error, Input};

/// Ends a chain of styles that loops.
const GENERATIONS: usize = 10;

struct Reader<'a, 'f> {
    writer: Writer<'a>,
    file: (&'a Compound<'f>, &'a str),
    stream: &'a [u8],
    data: &'a [u8],
    pieces: Vec<Piece>,
    runs: Vec<Formatted<'a>>,
    paragraphs: Vec<Formatted<'a>>,
    styles: Vec<StyleEntry<'a>>,
    fonts: Vec<Option<SignFont>>,
    lists: Lists,
    /// By the character that refers to each.
    notes: BTreeMap<usize, Range<usize>>,
    text_boxes: BTreeMap<usize, Range<usize>>,
    /// The size in points of each floating drawing, by the character that anchors it.
    drawings: HashMap<usize, [f64; 2]>,
    /// Whether the open field is an embedded object, whose picture is only its preview.
    is_in_object: bool,
    /// Stretches can overlap in a hostile file, so the characters that are read have a limit.
    characters_left: usize,
}

#[derive(Clone, Copy, Default)]
struct Character {
    style: Style,
    is_deleted: bool,
    /// A sign that stands in for the character, with its font.
    symbol: Option<(usize, u16)>,
    /// Where its picture, form field or object is.
    location: usize,
    is_form_field: bool,
    is_object: bool,
}

#[derive(Default)]
struct Paragraph {
    role: Role,
    style: usize,
    list: (usize, usize),
    is_in_table: bool,
    ends_row: bool,
    cells: Vec<CellShape>,
}

pub(in crate::documents) fn read(
    stream: &[u8],
    file: &Compound<'_>,
    storage: &str,
    input: &Input<'_>,
) -> Result<Converted, Error> {
    if stream.u16(2) < 106 {
        return Err(Error::unsupported("the file is from Word 95 or earlier"));
    } else if stream.u16(10) & 0x100 != 0 {
        return Err(encrypted());
    }
    let name = if stream.u16(10) & 0x200 == 0 { "0Table" } else { "1Table" };
    let all_tables = file.stream(storage, name).ok_or_else(|| damaged("its tables are missing"))?;
    let data = file.stream(storage, "Data").unwrap_or_default();
    let from = |nth: usize| all_tables.rest(stream.u32(0x9A + 8 * nth));
    let table = |nth: usize| from(nth).part(0, stream.u32(0x9E + 8 * nth));
    let mut end = 0;
    let [body, footnotes, headers, _, comments, endnotes, boxes, header_boxes] =
        std::array::from_fn(|nth| {
            let start = end;
            end = start + stream.u32(0x4C + 4 * nth);
            start..end
        });
    let within = |story: &Range<usize>, own: Range<usize>| {
        story.start + own.start..(story.start + own.end).min(story.end)
    };
    let mut notes = BTreeMap::new();
    for (references, story) in [(2, &footnotes), (46, &endnotes)] {
        let texts = stretches(table(references + 1), 0).map(|(text, _)| within(story, text));
        notes.extend(stretches(table(references), 2).map(|(mark, _)| mark.start).zip(texts));
    }
    let (anchors, drawings): (HashMap<_, _>, _) = stretches(table(40), 26)
        .map(|(mark, shape)| ((shape.u32(0), mark.start), (mark.start, floating_size(shape))))
        .unzip();
    // A box whose anchor is not known follows the body.
    let anchored = |((text, record), nth): ((Range<usize>, &[u8]), usize)| {
        (anchors.get(&record.u32(14)).copied().unwrap_or(body.end + nth), within(&boxes, text))
    };
    let mut reader = Reader {
        writer: Writer::new(input),
        file: (file, storage),
        stream,
        data: &data,
        pieces: tables::pieces(table(33)),
        runs: tables::formatting(table(12), stream, false),
        paragraphs: tables::formatting(table(13), stream, true),
        styles: tables::styles(table(1)),
        fonts: tables::fonts(table(15)),
        lists: tables::lists(
            from(73).part(0, if table(73).is_empty() { 0 } else { usize::MAX }),
            table(74),
        ),
        notes,
        text_boxes: stretches(table(56), 22).zip(0..).map(anchored).collect(),
        drawings,
        is_in_object: false,
        characters_left: 2 * stream.len(),
    };
    if reader.pieces.is_empty() {
        return Err(damaged("its text cannot be found"));
    }
    let mut blocks = reader.story(body, true)?;
    while let Some((_, text)) = reader.text_boxes.pop_first() {
        blocks.append(&mut reader.story(text, false)?);
    }
    reader.writer.write(&blocks);
    // Six separators of notes come first, and then two headers, two footers, a header and a footer for each section.
    for (nth, (text, _)) in stretches(table(11), 0).enumerate().skip(6) {
        let blocks = reader.story(within(&headers, text), false)?;
        reader.writer.margin(
            if matches!(nth % 6, 0 | 1 | 4) { "Page header" } else { "Page footer" },
            &blocks,
        );
    }
    let blocks = reader.story(header_boxes, false)?;
    reader.writer.margin("Page header", &blocks);
    let blocks = reader.story(comments, false)?;
    reader.writer.comment(&blocks);
    Ok(reader.writer.finish())
}

fn formatted_at<'a, 'b>(all: &'b [Formatted<'a>], at: usize) -> Option<&'b Formatted<'a>> {
    all[..all.partition_point(|it| it.bytes.start <= at)].last().filter(|it| it.bytes.contains(&at))
}

impl Reader<'_, '_> {
    /// The body is written as it is read, and gives only what is left.
    fn story(&mut self, range: Range<usize>, is_body: bool) -> Result<Vec<Block>, Error> {
        let (mut story, mut paragraph) = (Story::default(), Vec::new());
        let first = self.pieces.partition_point(|piece| piece.characters.end <= range.start);
        for nth in first..self.pieces.len() {
            let Piece { ref characters, at, width } = self.pieces[nth];
            let (start, end) = (characters.start, characters.end);
            self.characters_left = self.characters_left.saturating_sub(1);
            if start >= range.end || self.characters_left == 0 {
                break;
            }
            for place in (start.max(range.start)..end.min(range.end)).take(self.characters_left) {
                let at = at + (place - start) * width;
                let unit = match self.stream.u8(at) {
                    _ if width == 2 => self.stream.u16(at) as u16,
                    byte @ 0x80..0xA0 => encoding_rs::WINDOWS_1252
                        .decode(&[byte as u8])
                        .0
                        .encode_utf16()
                        .next()
                        .unwrap_or(0),
                    byte => byte as u16,
                };
                self.characters_left = self.characters_left.saturating_sub(1);
                paragraph.push((place, at, unit));
                if matches!(unit, 7 | 13) {
                    self.paragraph(&std::mem::take(&mut paragraph), &mut story, is_body)?;
                }
            }
        }
        self.paragraph(&paragraph, &mut story, false)?;
        Ok(story.finish())
    }

    /// Each character is its place in the text, its byte position and its UTF-16 unit.
    fn paragraph(
        &mut self,
        characters: &[(usize, usize, u16)],
        story: &mut Story,
        is_body: bool,
    ) -> Result<(), Error> {
        let Some(&(_, mark_at, mark)) = characters.last() else { return Ok(()) };
        self.writer.input.checkpoint()?;
        let mut paragraph = self.paragraph_at(mark_at);
        let mut of_style = Character::default();
        self.chain(paragraph.style)
            .for_each(|style| self.apply(style.character, &mut of_style, Style::default()));
        let (mut rest, mut is_deleted) = (characters, false);
        while let [(_, at, _), ..] = rest {
            let (bytes, own) = formatted_at(&self.runs, *at)
                .map_or((*at..*at + 1, &[][..]), |it| (it.bytes.clone(), it.properties));
            let mut character = of_style;
            if let Some((_, style)) = properties(own).find(|(code, _)| *code == 0x4A30) {
                self.chain(style.u16(0))
                    .for_each(|style| self.apply(style.character, &mut character, of_style.style));
            }
            let inherited = character.style;
            self.apply(own, &mut character, inherited);
            let (run, after) =
                rest.split_at(rest.iter().take_while(|it| bytes.contains(&it.1)).count());
            self.run(run, character, story, is_body)?;
            (rest, is_deleted) = (after, character.is_deleted);
        }
        if !(is_deleted && story.runs.is_blank()) {
            paragraph.role.item = self.lists.next(paragraph.list.0, paragraph.list.1);
        }
        match mark {
            7 if paragraph.ends_row => story.end_row(&paragraph.cells),
            7 => story.end_cell(paragraph.role),
            _ => story.end_paragraph(paragraph.role, paragraph.is_in_table),
        }
        if is_body {
            self.writer.write(&std::mem::take(&mut story.blocks));
        }
        Ok(())
    }

    fn run(
        &mut self,
        run: &[(usize, usize, u16)],
        character: Character,
        story: &mut Story,
        is_body: bool,
    ) -> Result<(), Error> {
        let (style, mut units) = (character.style, Vec::new());
        let sign = Style { font: None, ..style };
        for &(place, _, unit) in run {
            let note = is_body.then(|| self.notes.remove(&place)).flatten();
            if unit >= 32 && note.is_none() && character.symbol.is_none() {
                units.extend((!character.is_deleted).then_some(unit));
                continue;
            }
            story.push(&String::from_utf16_lossy(&std::mem::take(&mut units)), style);
            match (unit, note) {
                (19, _) => story.fields.begin(),
                (21, _) => {
                    self.is_in_object = false;
                    story.end_field(style);
                }
                (20, _) => {
                    story.fields.separate();
                    self.is_in_object = character.is_object;
                    if character.is_object && !character.is_deleted {
                        let (file, storage) = self.file;
                        let storage = format!("{storage}/ObjectPool/_{}", character.location);
                        story.anchored.push(
                            self.writer.embedded(Some(""), |input| file.read(&storage, input)),
                        );
                    }
                }
                _ if character.is_deleted => {}
                (_, Some(text)) => {
                    let blocks = self.story(text, false)?;
                    story.runs.push_mark(&self.writer.footnote(&blocks), style);
                }
                (32.., _) if let Some((font, code)) = character.symbol => {
                    let font = self.fonts.get(font).copied().flatten();
                    let is_known = font.is_some() || code < 0xF000;
                    story.push(
                        &String::from_utf16_lossy(&[if is_known { code } else { 0xFFFD }]),
                        Style { font, ..style },
                    );
                }
                (1, _) if character.is_form_field => {
                    story.runs.push_mark(
                        &tables::field_value(self.data.rest(character.location))
                            .unwrap_or_default(),
                        style,
                    );
                }
                (8, _)
                    if let Some(text) =
                        is_body.then(|| self.text_boxes.remove(&place)).flatten() =>
                {
                    story.anchored.append(&mut self.story(text, false)?);
                }
                (1, _) if !self.is_in_object => {
                    let size = inline_size(self.data.rest(character.location));
                    story.runs.push_picture("", Some(size), style);
                }
                (8, _) if is_body => {
                    story.runs.push_picture("", self.drawings.remove(&place), style)
                }
                (9, _) => story.push("\t", sign),
                (11 | 12 | 14, _) => story.push("\n", sign),
                (30, _) => story.push("-", sign),
                _ => {}
            }
        }
        story.push(&String::from_utf16_lossy(&units), style);
        Ok(())
    }

    /// A style and those that it is based on, the most distant first.
    fn chain(&self, nth: usize) -> impl Iterator<Item = &StyleEntry<'_>> {
        let chain =
            std::iter::successors(self.styles.get(nth), |style| self.styles.get(style.parent));
        chain.take(GENERATIONS).collect::<Vec<_>>().into_iter().rev()
    }

    fn apply(&self, list: &[u8], character: &mut Character, inherited: Style) {
        for (code, operand) in properties(list) {
            // 128 keeps what the style says, and 129 gives its opposite.
            let switch = |of_style: bool| {
                if operand.u8(0) < 128 {
                    operand.u8(0) == 1
                } else {
                    of_style != (operand.u8(0) == 129)
                }
            };
            match code {
                0x0835 => character.style.is_bold = switch(inherited.is_bold),
                0x0836 => character.style.is_italic = switch(inherited.is_italic),
                0x0837 => character.style.is_struck = switch(inherited.is_struck),
                0x2A53 => character.style.is_struck |= switch(false),
                0x083C => character.style.is_hidden = switch(inherited.is_hidden),
                0x0800 => character.is_deleted = switch(false),
                0x0806 => character.is_form_field = switch(false),
                0x080A => character.is_object = switch(false),
                0x2A48 => {
                    character.style.shift =
                        Shift::of([0, 1, -1].get(operand.u8(0)).copied().unwrap_or(0))
                }
                0x4845 if operand.i16(0).abs() > 3 => {
                    character.style.shift = Shift::of(operand.i16(0))
                }
                0x4A4F => character.style.font = self.fonts.get(operand.u16(0)).copied().flatten(),
                0x6A09 => character.symbol = Some((operand.u16(0), operand.u16(2) as u16)),
                0x6A03 => character.location = operand.u32(0),
                _ => {}
            }
        }
    }

    fn paragraph_at(&self, mark_at: usize) -> Paragraph {
        let own = formatted_at(&self.paragraphs, mark_at).map_or(&[][..], |it| it.properties);
        let mut paragraph = Paragraph { style: own.u16(0), ..Paragraph::default() };
        // Properties that do not fit their page, such as a wide row's, are in the data stream.
        let elsewhere = properties(own.rest(2)).find(|(code, _)| matches!(code, 0x6645 | 0x6646));
        let elsewhere =
            elsewhere.map(|(_, at)| self.data.part(at.u32(0) + 2, self.data.u16(at.u32(0))));
        for style in self.chain(paragraph.style) {
            if style.role != Role::default() {
                paragraph.role = style.role.clone();
            }
            paragraph.apply(style.paragraph);
        }
        [own.rest(2)].into_iter().chain(elsewhere).for_each(|list| paragraph.apply(list));
        paragraph
    }
}

impl Paragraph {
    fn apply(&mut self, list: &[u8]) {
        for (code, operand) in properties(list) {
            match code {
                0x2416 => self.is_in_table = operand.u8(0) == 1,
                0x2417 => self.ends_row = operand.u8(0) == 1,
                0x460B => self.list.0 = operand.u16(0),
                0x260A => self.list.1 = operand.u8(0),
                0x2640 => self.role.heading = (operand.u8(0) < 9).then(|| operand.u8(0) as u8 + 1),
                0xD608 => {
                    let count = operand.u8(0);
                    let shape = |nth| {
                        let flags = operand.u16(3 + 2 * count + 20 * nth);
                        CellShape {
                            right_edge: operand.i16(3 + 2 * nth),
                            continues_above: flags >> 5 & 3 == 1,
                            continues_left: flags & 2 != 0,
                        }
                    };
                    self.cells = (0..count).map(shape).collect();
                }
                0xD62B if let Some(cell) = self.cells.get_mut(operand.u8(0)) => {
                    cell.continues_above = operand.u8(1) == 1
                }
                _ => {}
            }
        }
    }
}

/// A floating shape's record has its id, and then its four edges.
fn floating_size(shape: &[u8]) -> [f64; 2] {
    [4, 8].map(|at| (f64::from(shape.i32(at + 8)) - f64::from(shape.i32(at))) / TWIPS_PER_POINT)
}

/// An inline picture's header has its own width and height, and then their scales in thousandths.
fn inline_size(header: &[u8]) -> [f64; 2] {
    [28, 30].map(|at| (header.u16(at) * header.u16(at + 4)) as f64 / 1000.0 / TWIPS_PER_POINT)
}
