//! DOCX, and the flat XML of Word 2003, whose paragraphs and tables are the same.

mod styles;

use std::collections::HashMap;

use styles::{Format, Look};

use super::lengths::{points, size_of_extent};
use super::model::{Block, Cell, MOST_COLUMNS, Style, check_box};
use super::numbering::Lists;
use super::story::Story;
use super::writer::Writer;
use super::{math, parts};
use crate::documents::damaged;
use crate::documents::package::{Links, Package};
use crate::documents::pictures::UNKNOWN_SIZE;
use crate::documents::symbols::{SignFont, private_code};
use crate::documents::xml::{self, Element, Piece};
use crate::{Converted, Error, Input};

const BLOCKS: [&str; 8] =
    ["p", "tbl", "altChunk", "AlternateContent", "styles", "lists", "hdr", "ftr"];

struct Reader<'a> {
    writer: Writer<'a>,
    package: Option<&'a Package<'a>>,
    /// Those of the part that is being read.
    links: Links,
    styles: HashMap<String, Format>,
    lists: Lists,
    /// Footnotes and endnotes by their kind and id, until they are referred to.
    notes: HashMap<(bool, String), Vec<Block>>,
}

pub(in crate::documents) fn read(
    package: &Package<'_>,
    main: &str,
    input: &Input<'_>,
) -> Result<Converted, Error> {
    let (mut reader, links) = (Reader::new(Some(package), input), package.links(main));
    // A file that a program wrote may have the usual parts and no links to them.
    let parts = |kind: &str| {
        let mut parts: Vec<_> =
            links.values().filter(|it| it.kind == kind).map(|it| it.part.clone()).collect();
        if links.is_empty() {
            parts = package
                .names(|name| name.strip_prefix("word/").is_some_and(|it| it.starts_with(kind)));
        }
        parts.sort();
        parts.dedup();
        parts.into_iter().filter_map(|part| Some((package.xml(&part)?, part)))
    };
    parts("styles").take(1).for_each(|(root, _)| reader.styles = styles::styles(&root));
    parts("numbering").take(1).for_each(|(root, _)| reader.lists = styles::lists(&root));
    for kind in ["footnotes", "endnotes", "header", "footer", "comments"] {
        for (root, part) in parts(kind) {
            reader.links = package.links(&part);
            reader.side_part(&root);
        }
    }
    reader.links = package.links(main);
    let mut body = Story::default();
    let whole = package.stream(main, &BLOCKS, |piece| reader.piece(piece, &mut body));
    let document = reader.writer.finish();
    if whole.is_none() && document.content.is_empty() {
        Err(damaged("its body cannot be read"))
    } else {
        Ok(document)
    }
}

pub(in crate::documents) fn read_flat(text: &str, input: &Input<'_>) -> Result<Converted, Error> {
    let (mut reader, mut body) = (Reader::new(None, input), Story::default());
    let whole = xml::stream(
        text,
        input,
        |name| BLOCKS.contains(&name),
        |piece| reader.piece(piece, &mut body),
    );
    whole
        .or_else(|error| if input.truncated { Ok(()) } else { Err(error) })
        .map(|()| reader.writer.finish())
}

impl<'a> Reader<'a> {
    fn new(package: Option<&'a Package<'a>>, input: &'a Input<'a>) -> Self {
        let (links, styles, lists, notes) = Default::default();
        Self { writer: Writer::new(input), package, links, styles, lists, notes }
    }

    fn piece(&mut self, piece: Piece<'_>, body: &mut Story) -> Result<(), Error> {
        let Piece::Whole(element) = piece else { return Ok(()) };
        match element.name() {
            "styles" => self.styles = styles::styles(&element),
            "lists" => self.lists = styles::lists(&element),
            "hdr" | "ftr" => self.side_part(&element),
            _ => self.block(&element, body),
        }
        self.writer.write(&std::mem::take(&mut body.blocks));
        Ok(())
    }

    fn side_part(&mut self, root: &Element) {
        if matches!(root.name(), "footnotes" | "endnotes") {
            for note in root.elements() {
                let (id, blocks) =
                    (note.attribute("id").unwrap_or_default().into(), self.story(note));
                self.notes.insert((root.name() == "endnotes", id), blocks);
            }
            return;
        }
        let blocks = self.story(root);
        match root.name() {
            "hdr" => self.writer.margin("Page header", &blocks),
            "ftr" => self.writer.margin("Page footer", &blocks),
            _ => self.writer.comment(&blocks),
        }
    }

    fn story(&mut self, holder: &Element) -> Vec<Block> {
        let mut story = Story::default();
        holder.elements().for_each(|child| self.block(child, &mut story));
        story.finish()
    }

    fn block(&mut self, element: &Element, story: &mut Story) {
        match element.name() {
            "p" => self.paragraph(element, story),
            "tbl" => {
                let rows = element
                    .all("tr")
                    .filter(|row| row.child("trPr").is_none_or(|it| it.child("del").is_none()));
                let rows = rows.map(|row| self.row(row)).collect();
                story.blocks.push(Block::Table(rows));
            }
            "altChunk" => story.blocks.extend(self.linked(element).into_iter().flatten()),
            "AlternateContent" => {
                element.elements().take(1).for_each(|choice| self.block(choice, story))
            }
            _ => element.elements().for_each(|child| self.block(child, story)),
        }
    }

    fn row(&mut self, row: &Element) -> Vec<Cell> {
        let count = |holder: Option<&Element>, name| holder?.value(name)?.parse::<usize>().ok();
        let mut cells =
            vec![Cell::Left; count(row.child("trPr"), "gridBefore").unwrap_or(0).min(MOST_COLUMNS)];
        for cell in row.all("tc") {
            let properties = cell.child("tcPr");
            let merge = properties.and_then(|it| it.child("vMerge").or(it.child("vmerge")));
            let blocks = self.story(cell);
            let continues = merge.is_some_and(|it| !it.has("val", "restart")) && blocks.is_empty();
            let span = count(properties, "gridSpan")
                .unwrap_or(1)
                .clamp(1, MOST_COLUMNS.saturating_sub(cells.len()).max(1));
            cells.push(if continues { Cell::Above } else { Cell::Own(blocks) });
            cells.resize(cells.len() + span - 1, Cell::Left);
        }
        cells
    }

    fn style_of(&self, holder: &Element, properties: &str, style: &str) -> Option<&Format> {
        self.styles.get(&*holder.child(properties)?.value(style)?)
    }

    fn paragraph(&mut self, paragraph: &Element, story: &mut Story) {
        let mut format = Format::of(paragraph);
        if let Some(style) = self.style_of(paragraph, "pPr", "pStyle") {
            format = format.over(style);
        }
        let mut role = format.role;
        role.heading =
            format.outline_level.map_or(role.heading, |level| (level < 9).then(|| level + 1));
        paragraph.elements().for_each(|child| self.inline(child, format.look, story));
        // A paragraph that a tracked change took out has no number.
        let mark = paragraph.child("pPr").and_then(|it| it.child("rPr"));
        if !story.runs.is_blank() || mark.is_none_or(|it| it.child("del").is_none()) {
            role.item =
                format.list.and_then(|list| self.lists.next(list, format.level.unwrap_or(0)));
        }
        story.end_paragraph(role, false);
    }

    fn inline(&mut self, element: &Element, look: Look, story: &mut Story) {
        let style = look.style();
        let sign = Style { font: None, ..style };
        match element.name() {
            "pPr" | "rPr" | "sdtPr" | "del" | "moveFrom" | "rt" | "binData" => {}
            "r" => {
                let of_style =
                    self.style_of(element, "rPr", "rStyle").map(|it| it.look).unwrap_or_default();
                let look = Look::of(element).over(of_style).over(look);
                element.elements().for_each(|child| self.inline(child, look, story));
            }
            "t" => story.push(&element.text(), style),
            "instrText" => story.push(&element.text(), sign),
            "tab" | "ptab" => story.push("\t", sign),
            "br" | "cr" => story.push("\n", sign),
            "noBreakHyphen" => story.push("-", sign),
            "sym" => story
                .push(&symbol(element).unwrap_or(char::REPLACEMENT_CHARACTER).to_string(), sign),
            "oMath" => story.runs.push_mark(&math::formula(element), style),
            "fldChar" => match element.attribute("fldCharType").as_deref() {
                Some("begin") => {
                    story.runs.push_mark(
                        &element.child("ffData").and_then(field_value).unwrap_or_default(),
                        style,
                    );
                    story.fields.begin();
                }
                Some("separate") => story.fields.separate(),
                _ => story.end_field(style),
            },
            "hyperlink" | "hlink" | "fldSimple" => {
                if let Some(instruction) = element.attribute("instr") {
                    story.fields.begin();
                    story.push(&instruction, sign);
                    story.fields.separate();
                } else {
                    let linked = element
                        .link_id()
                        .and_then(|id| Some(self.links.get(&*id)?.target.as_str().into()));
                    let place =
                        element.attribute("anchor").map(|it| format!("#{it}")).unwrap_or_default();
                    story.fields.begin_link(
                        linked
                            .or(element.attribute("dest"))
                            .map(|it| it.into_owned() + &place)
                            .as_deref(),
                    );
                }
                element.elements().for_each(|child| self.inline(child, look, story));
                story.end_field(style);
            }
            // A check box can show any sign in any font, so its state is written instead.
            "sdt"
                if let Some(state) = element.child("sdtPr").and_then(|it| it.child("checkbox")) =>
            {
                story.runs.push_mark(check_box(state.switch("checked") == Some(true)), style);
            }
            name @ ("footnoteReference" | "endnoteReference" | "footnote" | "endnote") => {
                let id = element.attribute("id").unwrap_or_default().into_owned();
                let blocks = self
                    .notes
                    .remove(&(name == "endnoteReference", id))
                    .unwrap_or_else(|| self.story(element));
                story.runs.push_mark(
                    &if blocks.is_empty() { String::new() } else { self.writer.footnote(&blocks) },
                    style,
                );
            }
            "AlternateContent" => {
                element.elements().take(1).for_each(|choice| self.inline(choice, look, story))
            }
            "txbxContent" => story.anchored.append(&mut self.story(element)),
            "inline" | "anchor" | "pict" => {
                let description = element.child("docPr").and_then(|it| it.attribute("descr"));
                story.runs.push_picture(
                    &description.unwrap_or_default(),
                    picture_size(element),
                    style,
                );
                element.elements().for_each(|child| self.inline(child, look, story));
            }
            "textpath" => {
                story.anchored.push(Block::text(&element.attribute("string").unwrap_or_default()))
            }
            "hdr" | "ftr" => self.side_part(element),
            _ if let Some(mut blocks) = self.linked(element) => story.anchored.append(&mut blocks),
            _ => element.elements().for_each(|child| self.inline(child, look, story)),
        }
    }

    fn linked(&mut self, element: &Element) -> Option<Vec<Block>> {
        parts::linked_blocks(element, self.package?, &self.links, &mut self.writer)
    }
}

/// In points. `None` for a drawing that is no picture, such as a chart or a text box.
fn picture_size(drawing: &Element) -> Option<[f64; 2]> {
    if let Some(older) = drawing.child("shape").filter(|it| it.child("imagedata").is_some()) {
        let style = older.attribute("style").unwrap_or_default();
        let side = |name| style.split(';').find_map(|it| points(it.trim().strip_prefix(name)?));
        return Some(side("width:").zip(side("height:")).map_or(UNKNOWN_SIZE, Into::into));
    }
    drawing.child("graphic")?.all("pic").next()?;
    size_of_extent(drawing.child("extent")?)
}

fn symbol(symbol: &Element) -> Option<char> {
    let code = char::from_u32(u32::from_str_radix(&symbol.attribute("char")?, 16).ok()?)?;
    match symbol.attribute("font").and_then(|font| SignFont::named(&font)) {
        Some(font) => font.read(&code.to_string()).pop(),
        // The codes from U+F000 on mean nothing without their font.
        None => private_code(code).is_none().then_some(code),
    }
}

/// What a check box or a drop-down list of the older sort shows.
fn field_value(field: &Element) -> Option<String> {
    if let Some(state) = field.child("checkBox") {
        return Some(
            check_box(state.switch("checked").or(state.switch("default")) == Some(true)).into(),
        );
    }
    let list = field.child("ddList")?;
    let nth =
        list.value("result").or(list.value("default")).and_then(|it| it.parse().ok()).unwrap_or(0);
    list.named("listEntry").nth(nth)?.attribute("val").map(Into::into)
}
