//! Marks for ODT, ODP and ODS.

mod looks;

use std::collections::HashMap;

use anydoc::model::checkbox_text;

use self::looks::Look;
use super::{ODP_MARK, reading_order};
use crate::documents::left_out::LeftOut;
use crate::documents::package::{Package, Parts};
use crate::documents::symbols::SignFont;
use crate::documents::xml::{Element, Node};
use crate::documents::{asides, limits, raised};

pub(in crate::documents::office) fn mark(
    package: &mut Package<'_>,
    left_out: &mut LeftOut,
) -> Parts {
    let mut parts = Parts::new();
    package.edit("content.xml", &mut parts, |root, package| {
        let styles = looks::by_style(package.xml("styles.xml").iter().chain([&*root]).collect());
        let check_boxes = root.all("checkbox").chain(root.all("radio"));
        let check_boxes =
            check_boxes.filter_map(|it| Some((it.attribute("id")?.into(), check_box(it))));
        let mut marker = Marker { styles, check_boxes: check_boxes.collect(), left_out };
        marker.mark(root, None);
    });
    parts
}

struct Marker<'a> {
    styles: HashMap<String, Look>,
    /// Each is taken out when it is shown, so that none is shown over and over.
    check_boxes: HashMap<String, String>,
    left_out: &'a mut LeftOut,
}

impl Marker<'_> {
    fn look(&self, element: &Element) -> Look {
        let is_styled = holds_text(element) || element.name() == "table-cell";
        let style = element.attribute("style-name").filter(|_| is_styled);
        style.and_then(|name| self.styles.get(&*name).copied()).unwrap_or_default()
    }

    fn mark(&mut self, parent: &mut Element, font: Option<SignFont>) {
        let look = self.look(parent);
        let font = match parent.name() {
            "annotation" => None,
            // Signs are typed as letters, and a number in such a font is read as it is stored.
            "table-cell" if !parent.has("value-type", "string") => None,
            _ => look.font.unwrap_or(font),
        };
        if parent.name() == "table" {
            looks::hand_down_from_columns(parent, &self.styles);
        }
        for mut child in std::mem::take(&mut parent.children) {
            match &mut child {
                Node::Text(text) if let Some(font) = font => *text = font.read(text),
                Node::Text(_) => {}
                Node::Element(element) => self.mark(element, font),
            }
            let shown = self.shown(child, parent);
            parent.children.extend(shown);
        }
        match parent.name() {
            "presentation" => mark_slides(parent),
            "page" | "g" => {
                let is_box = |it: &Element| {
                    !matches!(it.name(), "notes" | "annotation") && !it.text().trim().is_empty()
                };
                reading_order::sort(parent, is_box, place);
                write_comments_last(parent, text_box);
            }
            "table-cell" => {
                let lines = parent.elements_mut().filter(|it| look.is_struck && it.name() == "p");
                for line in lines.filter(|line| !line.text().trim().is_empty()) {
                    line.children.insert(0, Node::Text("~~".into()));
                    line.children.push(Node::Text("~~".into()));
                }
                write_comments_last(parent, |text| Element::new("text:p").with_text(text));
            }
            _ => raised::mark(parent, |child| child.name() == "span" && self.look(child).is_raised),
        }
    }

    fn shown(&mut self, child: Node, parent: &Element) -> Option<Node> {
        let Node::Element(mut element) = child else { return Some(child) };
        let is_hidden = self.look(&element).is_hidden
            || (element.name() == "section" && element.has("display", "none"));
        match element.name() {
            "annotation" if holds_text(parent) => {
                return Some(Node::Text(format!(" {} ", comment_text(&element))));
            }
            "annotation" if !self.left_out.admits("comments") => return None,
            "frame" if element.has("class", "page-number") => return None,
            // anydoc reads those that stand in a sheet's cells.
            "control" if holds_text(parent) => {
                return self.check_boxes.remove(&*element.attribute("control")?).map(Node::Text);
            }
            "fieldmark"
                if element.attribute("type").is_some_and(|it| it.ends_with("FORMCHECKBOX")) =>
            {
                let is_ticked = element
                    .elements()
                    .any(|it| it.has("name", "Checkbox_Checked") && it.has("value", "true"));
                return Some(Node::Text(format!("{} ", checkbox_text(is_ticked))));
            }
            _ if is_hidden && !element.text().trim().is_empty() => {
                if !self.left_out.admits("hidden text") {
                    return None;
                }
                let [open, close] = asides::HIDDEN.map(|text| match holds_text(&element) {
                    true => Node::Text(text.into()),
                    false => Node::Element(Element::new("text:p").with_text(text)),
                });
                element.children.insert(0, open);
                element.children.push(close);
            }
            _ => {}
        }
        Some(Node::Element(element))
    }
}

fn holds_text(element: &Element) -> bool {
    matches!(element.name(), "p" | "h" | "span" | "a")
}

/// Its author and date are left out, as they would run into the sentence.
fn comment_text(comment: &Element) -> String {
    asides::comment(&comment.all("p").map(Element::text).collect::<Vec<_>>().join(" "))
}

fn write_comments_last(parent: &mut Element, write: impl Fn(String) -> Element) {
    let is_comment = |element: &Element| element.name() == "annotation";
    parent.children.sort_by_key(|child| child.element().is_some_and(is_comment));
    for comment in parent.elements_mut().filter(|child| is_comment(child)) {
        *comment = write(comment_text(comment));
    }
}

fn check_box(control: &Element) -> String {
    let is_ticked =
        control.has("current-state", "checked") || control.has("current-selected", "true");
    format!("{} {} ", checkbox_text(is_ticked), control.attribute("label").unwrap_or_default())
}

fn text_box(text: String) -> Element {
    Element::new("draw:rect").around(Element::new("text:p").with_text(text))
}

/// Puts a slide that holds only the mark before each real one.
fn mark_slides(deck: &mut Element) {
    let mark = Node::Element(Element::new("draw:page").around(text_box(ODP_MARK.into())));
    // A mark is longer than what it marks, so countless empty elements must not each get one.
    let mut marks = std::iter::repeat_n(mark, limits::ENTRIES);
    let marked = std::mem::take(&mut deck.children).into_iter().flat_map(|child| {
        let is_slide = child.element().is_some_and(|it| it.name() == "page");
        is_slide.then(|| marks.next()).flatten().into_iter().chain([child])
    });
    deck.children = marked.collect();
}

fn place(shape: &Element) -> Option<reading_order::Place> {
    const MILLIMETRES: [(&str, f64); 5] =
        [("cm", 10.0), ("mm", 1.0), ("in", 25.4), ("pt", 0.3528), ("pc", 4.233)];
    if shape.name() == "g" {
        let union = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        return shape
            .elements()
            .filter_map(place)
            .reduce(|a, b| [union(a[0], b[0]), union(a[1], b[1])]);
    }
    let length = |name| {
        let text = shape.attribute(name)?;
        MILLIMETRES
            .iter()
            .find_map(|(unit, size)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * size))
    };
    Some(reading_order::place([length("x")?, length("y")?, length("width")?, length("height")?]))
}
