//! What a zipped workbook keeps in parts beside a sheet: comments, check boxes, text boxes, pictures and files.

use super::{Sheet, xlsb, xlsx};
use crate::documents::grid::Place;
use crate::documents::office::model::check_box;
use crate::documents::office::pptx::{picture_block, plain_paragraphs};
use crate::documents::office::writer::Writer;
use crate::documents::package::{Link, Package};
use crate::documents::xml::Element;
use crate::markup::one_line;

pub(super) fn read<'a>(
    links: impl Iterator<Item = &'a Link>,
    package: &Package<'_>,
    sheet: &mut Sheet,
    writer: &mut Writer<'_>,
) {
    let mut threads = Sheet::default();
    for Link { kind, part, .. } in links {
        let root = || package.xml(part);
        match kind.as_str() {
            "comments" if part.ends_with(".bin") => {
                xlsb::add_comments(&package.part(part).unwrap_or_default(), sheet)
            }
            "comments" => add_comments(root(), "comment", sheet),
            "threadedComment" => add_comments(root(), "threadedComment", &mut threads),
            "drawing" if let Some(drawing) = root() => {
                let text_boxes = drawing.all("sp").filter(|it| is_text_box(it));
                sheet.boxes.extend(text_boxes.flat_map(plain_paragraphs));
                sheet.boxes.extend(drawing.all("pic").map(picture_block));
            }
            // This older kind of drawing is often not well formed, and holds nothing else of use.
            "vmlDrawing" => {
                let root = package
                    .text_part(part)
                    .and_then(|xml| Element::parse(&xml.replace("<br>", " "), writer.input).ok());
                sheet
                    .check_boxes
                    .extend(root.iter().flat_map(|it| it.all("shape")).filter_map(control));
            }
            "package" | "oleObject" if let Some(file) = package.part(part) => {
                let read = |input: &crate::Input<'_>| {
                    crate::convert(&input.attachment(&file, crate::media_type_for(part)))
                };
                sheet.boxes.push(writer.embedded(Some(""), read));
            }
            _ => {}
        }
    }
    // A thread also has a comment of the older sort, which is mostly a notice about versions.
    sheet.comments.extend(threads.comments);
}

/// A control has a hidden shape too, which repeats its label.
fn is_text_box(shape: &Element) -> bool {
    !shape.all("cNvPr").any(|it| it.has("hidden", "1"))
}

fn add_comments(root: Option<Element>, name: &str, sheet: &mut Sheet) {
    for comment in root.iter().flat_map(|root| root.all(name)) {
        let place = comment.attribute("ref").and_then(|name| xlsx::place(&name));
        if let Some((place, text)) = place.zip(comment.child("text")) {
            sheet.add_comment(place, &text.text());
        }
    }
}

fn control(shape: &Element) -> Option<(Place, String)> {
    const ROW_PIXELS: usize = 20;
    let control = shape
        .child("ClientData")
        .filter(|it| it.has("ObjectType", "Checkbox") || it.has("ObjectType", "Radio"))?;
    let anchor = control.child("Anchor")?.text();
    let edges: Vec<_> = anchor
        .split(',')
        .filter_map(|number| Some(number.trim().parse::<u32>().ok()? as usize))
        .collect();
    // A box is taller than a row, so it often starts in the one above and ends in the one below.
    let [column, _, top, below_top, _, _, bottom, below_bottom] = edges[..] else { return None };
    let row = (top + bottom + (below_top + below_bottom) / ROW_PIXELS) / 2;
    let is_ticked = control.child("Checked").is_some_and(|state| state.text().trim() == "1");
    let label = shape.child("textbox").map(|label| one_line(&label.text())).unwrap_or_default();
    Some(((row, column), format!(" {}{label}", check_box(is_ticked))))
}
