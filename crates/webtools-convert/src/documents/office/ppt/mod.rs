//! PPT: each slide's shapes in reading order, and once, the text of its masters and footers.

mod records;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::Read;

use records::{Record, Shared, TEXT_HEADER, paragraphs, records};

use super::model::{Block, Cell, MOST_COLUMNS, comment};
use super::reading_order::{self, Place};
use super::writer::Writer;
use crate::documents::bytes::Fields;
use crate::documents::compound::Compound;
use crate::documents::symbols::SignFont;
use crate::documents::{damaged, encrypted, limits, note_unread};
use crate::{Converted, Error, Input};

const SLIDE_LIST: usize = 4080;
const SLIDE_ENTRY: usize = 1011;
const FOOTERS: usize = 4057;
const STRING: usize = 4026;
const GROUP: usize = 0xF003;
const SHAPE: usize = 0xF004;
const PICTURE_ID: usize = 0x104;
const DESCRIPTION: usize = 0x381;
const UNITS_PER_POINT: f64 = 8.0;
const DEEPEST_GROUP: usize = 32;

struct Reader<'a> {
    writer: Writer<'a>,
    stream: &'a [u8],
    /// Where the latest version of each object is. It is taken out once read, so none is read twice.
    objects: HashMap<usize, usize>,
    /// The object that holds each embedded file, and that file's kind.
    embedded: HashMap<usize, (usize, String)>,
    shared: Shared,
    /// The texts of the current slide that the outline holds.
    outline: Vec<Vec<Record<'a>>>,
    title: Vec<Block>,
}

/// A slide, a master or a page of notes in the presentation's lists.
struct Entry<'a> {
    object: usize,
    id: usize,
    outline: Vec<Vec<Record<'a>>>,
}

pub(in crate::documents) fn read(
    stream: &[u8],
    current_user: &[u8],
    input: &Input<'_>,
) -> Result<Converted, Error> {
    if current_user.u32(12) == 0xF3D1_C4DF {
        return Err(encrypted());
    }
    let (objects, document) = latest_objects(stream, current_user.u32(16));
    let document = document.ok_or_else(|| damaged("its list of slides cannot be found"))?;
    let string = |holder: Record<'_>, instance| {
        holder
            .children()
            .find(|it| it.kind == STRING && it.instance == instance)
            .map(Record::string)
    };
    let link = |link: Record<'_>| Some((link.child(4051)?.data.u32(0), string(link, 1)?.into()));
    let file = |file: Record<'_>| {
        file.child(4035)
            .map(|it| (it.data.u32(8), (it.data.u32(16), string(file, 2).unwrap_or_default())))
    };
    let shared = Shared {
        fonts: document.all(4023).map(|font| SignFont::named(&font.data.utf16(0, 32))).collect(),
        links: document.all(4055).filter_map(link).collect(),
    };
    let embedded = document.all(4044).filter_map(file).collect();
    let mut reader = Reader {
        writer: Writer::new(input),
        stream,
        objects,
        embedded,
        shared,
        outline: Vec::new(),
        title: Vec::new(),
    };
    reader.footers(document);

    let mut notes: HashMap<_, _> =
        entries(document, 2).into_iter().map(|entry| (entry.id, entry)).collect();
    let mut masters: HashMap<_, _> =
        entries(document, 1).into_iter().map(|entry| (entry.id, entry)).collect();
    let mut unread = 0;
    for (entry, number) in entries(document, 0).into_iter().zip(1..) {
        input.checkpoint()?;
        let Some((slide, mut body)) = reader.page(entry, false) else {
            unread += 1;
            continue;
        };
        let (title, facts) =
            (std::mem::take(&mut reader.title), slide.child(1007).unwrap_or_default().data);
        let spoken =
            notes.remove(&facts.u32(16)).and_then(|it| reader.page(it, false)).map(|it| it.1);
        let mut master = facts.u32(12);
        while let Some((page, text)) = masters.remove(&master).and_then(|it| reader.page(it, true))
        {
            reader.writer.margin("Slide master", &text);
            master = page.child(1007).unwrap_or_default().data.u32(12);
        }
        let comments = slide
            .all(5003)
            .flat_map(Record::children)
            .filter(|it| it.kind == 12000)
            .filter_map(|it| string(it, 1));
        body.extend(
            comments
                .filter(|_| reader.writer.left_out.admits("comments"))
                .map(|text| Block::text(&comment(&text))),
        );
        let is_hidden = slide.child(1017).is_some_and(|show| show.data.u16(10) & 4 != 0);
        reader.writer.slide(number, is_hidden, &title, &body, &spoken.unwrap_or_default());
        reader.title.clear();
    }
    Ok(note_unread(reader.writer.finish(), unread, "slide"))
}

/// Each save adds a directory of the objects that it changed, and points to the save before.
fn latest_objects(stream: &[u8], last_save: usize) -> (HashMap<usize, usize>, Option<Record<'_>>) {
    const SAVE: usize = 4085;
    let at = |at: usize| records(stream.rest(at)).next();
    let mut save = at(last_save)
        .filter(|it| it.kind == SAVE)
        .or_else(|| records(stream).filter(|it| it.kind == SAVE).last());
    let (document, mut objects, mut seen) =
        (save.map(|it| it.data.u32(16)), HashMap::new(), HashSet::new());
    while let Some(Record { data, .. }) =
        save.filter(|it| it.kind == SAVE && seen.len() < 1000 && seen.insert(it.data.u32(12)))
    {
        let mut rest = at(data.u32(12)).unwrap_or_default().data.part(0, 1 << 20);
        while rest.len() >= 8 {
            let (first, count) = (rest.u32(0) & 0xF_FFFF, rest.u32(0) >> 20);
            rest.part(4, 4 * count)
                .chunks(4)
                .zip(first..)
                .for_each(|(place, id)| _ = objects.entry(id).or_insert(place.u32(0)));
            rest = rest.rest(4 + 4 * count);
        }
        save = Some(data.u32(8)).filter(|earlier| *earlier > 0).and_then(at);
    }
    let document = document.and_then(|id| at(*objects.get(&id)?)).filter(|it| it.kind == 1000);
    (objects, document)
}

fn entries(document: Record<'_>, list: usize) -> Vec<Entry<'_>> {
    let mut entries = Vec::<Entry<'_>>::new();
    for record in document
        .children()
        .filter(|it| it.kind == SLIDE_LIST && it.instance == list)
        .flat_map(Record::children)
    {
        match (record.kind, entries.last_mut()) {
            (SLIDE_ENTRY, _) => entries.push(Entry {
                object: record.data.u32(0),
                id: record.data.u32(12),
                outline: Vec::new(),
            }),
            (TEXT_HEADER, Some(entry)) => entry.outline.push(vec![record]),
            (_, entry) => entry
                .and_then(|it| it.outline.last_mut())
                .into_iter()
                .for_each(|text| text.push(record)),
        }
    }
    entries
}

impl<'a> Reader<'a> {
    fn object(&mut self, id: usize) -> Option<Record<'a>> {
        records(self.stream.rest(self.objects.remove(&id)?)).next()
    }

    fn footers(&mut self, holder: Record<'_>) {
        let strings =
            holder.children().filter(|it| it.kind == FOOTERS).flat_map(|it| it.all(STRING));
        self.writer.margin(
            "Slide footer",
            &strings.map(|it| Block::text(&it.string())).collect::<Vec<_>>(),
        );
    }

    fn page(&mut self, entry: Entry<'a>, is_master: bool) -> Option<(Record<'a>, Vec<Block>)> {
        let page = self.object(entry.object).filter(|_| !self.writer.output.is_full())?;
        self.outline = entry.outline;
        self.footers(page);
        let mut blocks =
            page.all(GROUP).next().map(|group| self.group(group, is_master, 0)).unwrap_or_default();
        // Text of the outline that no shape showed.
        blocks.extend(self.outline.iter().flat_map(|text| paragraphs(text, &self.shared)));
        Some((page, blocks))
    }

    fn group(&mut self, group: Record<'a>, is_master: bool, depth: usize) -> Vec<Block> {
        let mut boxes = Vec::new();
        for child in group.children() {
            match child.kind {
                GROUP if depth < DEEPEST_GROUP => boxes.push((
                    child.child(SHAPE).and_then(place),
                    self.group(child, is_master, depth + 1),
                )),
                SHAPE => boxes.push((place(child), self.shape(child, is_master))),
                _ => {}
            }
        }
        let is_table = group
            .child(SHAPE)
            .and_then(|own| option(own, 0xF122, 0x39F))
            .is_some_and(|it| it.0 & 1 == 1);
        if is_table {
            table(boxes.split_off(1.min(boxes.len())))
        } else {
            reading_order::sorted(boxes)
        }
    }

    fn shape(&mut self, shape: Record<'a>, is_master: bool) -> Vec<Block> {
        let (own, extra) =
            (shape.child(0xF00D).unwrap_or_default(), shape.child(0xF011).unwrap_or_default());
        let in_outline =
            own.child(3998).and_then(|it| self.outline.get_mut(it.data.u32(0))).map(std::mem::take);
        let text = in_outline.unwrap_or_else(|| own.children().collect());
        let mut blocks = paragraphs(&text, &self.shared);
        // WordArt has its text among its options.
        blocks.extend(
            option(shape, 0xF00B, 0xC0).map(|(_, text)| Block::text(&text.utf16(0, text.len()))),
        );
        if let Some((object, kind)) =
            extra.child(3009).and_then(|it| self.embedded.remove(&it.data.u32(0)))
        {
            let file = self.object(object).unwrap_or_default();
            let limit =
                limits::unpacked_bytes(self.stream.len()).min(self.writer.input.memory_bytes / 2);
            blocks.push(self.writer.embedded(Some(&kind), |input| {
                Compound::open(&unpacked(file, limit))?.read("", input)
            }));
        } else if option(shape, 0xF00B, PICTURE_ID).is_some() {
            blocks.push(picture_block(shape));
        }
        let is_title = text
            .first()
            .is_some_and(|it| it.kind == TEXT_HEADER && matches!(it.data.u32(0), 0 | 6));
        match extra.child(3011).map(|placeholder| placeholder.data.u8(4)) {
            Some(7..=10) => self.writer.margin("Slide footer", &blocks),
            // A master's other placeholders hold only prompts.
            Some(_) if is_master => {}
            _ if is_title && self.title.is_empty() => self.title = blocks,
            _ => return blocks,
        }
        Vec::new()
    }
}

fn unpacked(file: Record<'_>, limit: u64) -> Vec<u8> {
    if file.instance == 0 {
        return file.data.to_vec();
    }
    // Some writers leave out the stream's end, and what came before it is whole.
    let mut bytes = Vec::new();
    _ = flate2::read::ZlibDecoder::new(file.data.rest(4)).take(limit).read_to_end(&mut bytes);
    bytes
}

/// One of a shape's options: its number, and for a long one its data.
fn option(shape: Record<'_>, kind: usize, wanted: usize) -> Option<(usize, &[u8])> {
    let options = shape.child(kind)?;
    let mut at = 6 * options.instance;
    options.data.part(0, at).chunks(6).find_map(|entry| {
        let data = options.data.part(at, if entry.u16(0) & 0x8000 == 0 { 0 } else { entry.u32(2) });
        at += data.len();
        (entry.u16(0) & 0x3FFF == wanted).then(|| (entry.u32(2), data))
    })
}

fn place(shape: Record<'_>) -> Option<Place> {
    let [left, top, right, bottom] = match shape.child(0xF00F).or(shape.child(0xF010))?.data {
        short if short.len() == 8 => [2, 0, 4, 6].map(|at| short.i16(at)),
        long => [0, 4, 8, 12].map(|at| long.i32(at)),
    }
    .map(f64::from);
    Some([[top, bottom], [left, right]])
}

fn picture_block(shape: Record<'_>) -> Block {
    let description = option(shape, 0xF00B, DESCRIPTION).map(|(_, it)| it.utf16(0, it.len()));
    let length = |[start, end]: [f64; 2]| (end - start) / UNITS_PER_POINT;
    let size = place(shape).map(|[down, across]| [length(across), length(down)]);
    Block::picture(&description.unwrap_or_default(), size)
}

/// A table is a group of boxes and the lines between them.
fn table(boxes: Vec<(Option<Place>, Vec<Block>)>) -> Vec<Block> {
    let has_area = |place: &Place| place.iter().all(|[start, end]| start < end);
    let corner = |place: Place| (place[0][0] as i64, place[1][0] as i64);
    let columns: BTreeSet<_> =
        boxes.iter().filter_map(|it| it.0.filter(has_area)).map(|it| corner(it).1).collect();
    if columns.len() > MOST_COLUMNS {
        return reading_order::sorted(boxes);
    }
    let mut rows = BTreeMap::<_, Vec<Cell>>::new();
    let mut merged = Vec::new();
    for (place, mut blocks) in
        boxes.into_iter().filter_map(|(place, blocks)| Some((place.filter(has_area)?, blocks)))
    {
        let (top, column) = (corner(place).0, columns.range(..corner(place).1).count());
        match &mut rows.entry(top).or_insert_with(|| vec![Cell::Left; columns.len()])[column] {
            Cell::Own(known) => known.append(&mut blocks),
            cell => *cell = Cell::Own(blocks),
        }
        merged.push((top + 1..(place[0][1] as i64).max(top + 1), column));
    }
    for (below, column) in merged {
        let covered = rows.range_mut(below).take(MOST_COLUMNS).map(|(_, row)| &mut row[column]);
        covered.filter(|cell| matches!(cell, Cell::Left)).for_each(|cell| *cell = Cell::Above);
    }
    vec![Block::Table(rows.into_values().collect())]
}
