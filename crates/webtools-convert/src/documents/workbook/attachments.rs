//! What an XLSX file keeps outside its cells: comments, check boxes and text of mixed looks.

use std::collections::{BTreeMap, HashMap, HashSet};

use anydoc::model::checkbox_text;

use crate::documents::grid::Place;
use crate::documents::package::{Package, Parts};
use crate::documents::symbols::SignFont;
use crate::documents::xml::{Element, Node};
use crate::documents::{asides, raised};
use crate::markup::one_line;

const WORKBOOK: &str = "xl/workbook.xml";

#[derive(Default)]
pub(super) struct Attachments {
    pub(super) comments: BTreeMap<Place, String>,
    pub(super) check_boxes: Vec<(Place, String)>,
    pub(super) has_links: bool,
}

/// Each sheet's, by its name.
pub(super) fn read(package: &mut Package<'_>) -> HashMap<String, Attachments> {
    let mut parts: HashMap<_, _> =
        package.links(WORKBOOK).into_iter().map(|it| (it.id, it.part)).collect();
    let workbook = package.xml(WORKBOOK);
    // A part that many sheets claim is read for the first alone.
    let mut seen = HashSet::new();
    let sheets = workbook.iter().flat_map(|root| root.all("sheet")).filter_map(|sheet| {
        let part =
            parts.remove(&*sheet.attribute("id")?).filter(|part| seen.insert(part.clone()))?;
        let mut attachments = Attachments::default();
        let mut threads = BTreeMap::new();
        for link in package.links(&part) {
            let mut root =
                || seen.insert(link.part.clone()).then(|| package.xml(&link.part)).flatten();
            match link.kind.as_str() {
                "hyperlink" => attachments.has_links = true,
                "comments" => add_comments(root(), "comment", &mut attachments.comments),
                "threadedComment" => add_comments(root(), "threadedComment", &mut threads),
                "vmlDrawing" => {
                    attachments
                        .check_boxes
                        .extend(root().iter().flat_map(|it| it.all("shape")).filter_map(check_box));
                }
                _ => {}
            }
        }
        // A thread also has a comment of the older sort, which is mostly a notice about versions.
        attachments.comments.extend(threads);
        Some((sheet.attribute("name")?.into_owned(), attachments))
    });
    sheets.collect()
}

fn add_comments(root: Option<Element>, name: &str, comments: &mut BTreeMap<Place, String>) {
    for comment in root.iter().flat_map(|root| root.all(name)) {
        let place = comment.attribute("ref").and_then(|name| place(&name));
        if let Some((place, text)) = place.zip(comment.child("text")) {
            *comments.entry(place).or_default() +=
                &format!(" {}", asides::comment(&one_line(&text.text())));
        }
    }
}

/// `B3` is row 2 and column 1.
fn place(name: &str) -> Option<Place> {
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?);
    let column =
        letters.bytes().take(3).fold(0, |sum, letter| sum * 26 + usize::from(letter - b'@'));
    digits.parse::<usize>().ok()?.checked_sub(1).zip(column.checked_sub(1))
}

fn check_box(shape: &Element) -> Option<(Place, String)> {
    let control = shape
        .child("ClientData")
        .filter(|it| it.has("ObjectType", "Checkbox") || it.has("ObjectType", "Radio"))?;
    let anchor = control.child("Anchor")?.text();
    let edges: Vec<usize> = anchor
        .split(',')
        .filter_map(|number| number.trim().parse::<u32>().ok())
        .map(|it| it as usize)
        .collect();
    // A box is taller than a row, so it often starts in the one above and ends in the one below.
    let [column, _, top, below_top, _, _, bottom, below_bottom] = edges[..] else { return None };
    const ROW_PIXELS: usize = 20;
    let row = (top + bottom + (below_top + below_bottom) / ROW_PIXELS) / 2;
    let is_ticked = control.child("Checked").is_some_and(|state| state.text().trim() == "1");
    let label = shape.child("textbox").map(|label| one_line(&label.text())).unwrap_or_default();
    Some(((row, column), format!(" {} {label}", checkbox_text(is_ticked))))
}

/// Writes out the looks that apply to only part of a cell's text, which calamine passes over.
pub(super) fn mark_runs(package: &mut Package<'_>) -> Parts {
    let holds_strings =
        |name: &str| name == "xl/sharedStrings.xml" || name.starts_with("xl/worksheets/");
    let mut parts = Parts::new();
    for name in package.names(holds_strings) {
        // Most workbooks have none, and these parts are most of a large one.
        if package.text_part(&name).is_some_and(|xml| xml.contains("rPr>")) {
            package.edit(&name, &mut parts, |root, _| {
                root.edit(&mut |string| {
                    if matches!(string.name(), "si" | "is") {
                        mark_string(string);
                    }
                });
            });
        }
    }
    parts
}

fn mark_string(string: &mut Element) {
    fn look<'a>(run: &'a Element, name: &str) -> Option<&'a Element> {
        run.child("rPr")?.child(name)
    }
    raised::mark(string, |run| {
        look(run, "vertAlign").is_some_and(|it| it.has("val", "superscript"))
    });
    for run in string.elements_mut() {
        let font = look(run, "rFont").and_then(|font| SignFont::named(&font.attribute("val")?));
        let is_struck =
            look(run, "strike").is_some_and(|it| !it.has("val", "0") && !it.has("val", "false"));
        for text in run.elements_mut().filter(|child| child.name() == "t") {
            text.children = vec![Node::Text(super::as_shown(text.text(), font, is_struck))];
        }
    }
}
