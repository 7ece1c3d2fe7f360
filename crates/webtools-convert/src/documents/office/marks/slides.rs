//! Marks for PPTX.

use std::collections::{HashMap, HashSet};

use super::reading_order::{self, Place};
use crate::documents::left_out::LeftOut;
use crate::documents::package::{Link, Package, Parts, links_part};
use crate::documents::symbols::SignFont;
use crate::documents::xml::{Element, Node};
use crate::documents::{asides, raised};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

pub(in crate::documents::office) fn mark(
    package: &mut Package<'_>,
    left_out: &mut LeftOut,
) -> Parts {
    let mut parts = Parts::new();
    let mut layouts = HashMap::new();
    let mut commented = HashSet::new();
    for slide in package.names(|name| name.starts_with("ppt/slides/") && name.ends_with(".xml")) {
        let links = package.links(&slide);
        let layout = linked(&links, "slideLayout").unwrap_or_default().to_owned();
        let layout = layouts.entry(layout).or_insert_with_key(|part| Layout::read(package, part));
        // A part that many slides claim would otherwise be read and shown for each.
        let own = linked(&links, "comments").filter(|part| commented.insert(part.to_string()));
        let comments = own.and_then(|part| package.xml(part)).map(|root| comments(&root));
        let comments = comments.filter(|it| !it.is_empty() && left_out.admits("comments"));
        package.edit(&slide, &mut parts, |root, _| {
            root.edit(&mut |parent| match parent.name() {
                "p" => mark_runs(parent),
                "grpSp" => sort(parent, layout),
                "spTree" => {
                    sort(parent, layout);
                    parent.children.extend(comments.iter().flatten().map(|it| shape(it)));
                }
                _ => {}
            });
        });
        // anydoc writes a numbered anchor on a slide that is linked to.
        package.edit(&links_part(&slide), &mut parts, |root, _| {
            let kind = format!("{SCHEMAS}/officeDocument/2006/relationships/slide");
            let link = [("Id", "self"), ("Type", &kind), ("Target", &format!("/{slide}"))];
            root.children.push(Node::Element(root.kin("Relationship").with_attributes(&link)));
        });
    }
    for notes in package.names(|name| name.starts_with("ppt/notesSlides/n")) {
        package.edit(&notes, &mut parts, |root, _| root.edit(&mut mark_runs));
    }
    parts
}

fn linked<'a>(links: &'a [Link], kind: &str) -> Option<&'a str> {
    links.iter().find(|link| link.kind == kind).map(|link| link.part.as_str())
}

fn mark_runs(paragraph: &mut Element) {
    if paragraph.name() != "p" {
        return;
    }
    for run in paragraph.elements_mut() {
        let font = |role| SignFont::named(&run.child("rPr")?.child(role)?.attribute("typeface")?);
        let (for_letters, for_signs) = (font("latin"), font("sym"));
        for text in run.elements_mut().filter(|child| child.name() == "t") {
            let shown = for_signs.map_or(text.text(), |font| font.read_private(&text.text()));
            text.children =
                vec![Node::Text(for_letters.map_or(shown.clone(), |it| it.read(&shown)))];
        }
    }
    raised::mark(paragraph, |run| {
        let shift = run.child("rPr").and_then(|look| look.attribute("baseline"));
        shift.is_some_and(|shift| !shift.starts_with(['0', '-']))
    });
}

/// The title comes first wherever it stands, as it heads the slide.
fn sort(parent: &mut Element, layout: &Layout) {
    let is_title = |shape: &Element| matches!(role(shape).as_deref(), Some("title" | "ctrTitle"));
    let shows_something = |shape: &Element| {
        let is_furniture = matches!(role(shape).as_deref(), Some("sldNum" | "dt" | "ftr"));
        let is_described = shape.all("cNvPr").any(|it| it.attribute("descr").is_some());
        let has_text = shape.all("t").any(|text| !text.text().trim().is_empty());
        !is_furniture && (has_text || is_described || shape.name() == "graphicFrame")
    };
    parent.children.sort_by_key(|child| !child.element().is_some_and(is_title));
    let is_box = |shape: &Element| !is_title(shape) && shows_something(shape);
    reading_order::sort(parent, is_box, |shape| place(shape).or_else(|| layout.place_for(shape)));
}

fn placeholder(shape: &Element) -> Option<&Element> {
    shape.elements().next()?.child("nvPr")?.child("ph")
}

fn role(shape: &Element) -> Option<String> {
    Some(placeholder(shape)?.attribute("type").unwrap_or("body".into()).into())
}

fn place(shape: &Element) -> Option<Place> {
    let frame = shape.all("xfrm").next()?;
    let length = |part, name| frame.child(part)?.attribute(name)?.parse().ok();
    let corner = [length("off", "x")?, length("off", "y")?];
    Some(reading_order::place([corner[0], corner[1], length("ext", "cx")?, length("ext", "cy")?]))
}

/// Where the placeholders are that a slide has not moved.
#[derive(Default)]
struct Layout {
    by_index: HashMap<String, Place>,
    by_role: HashMap<String, Place>,
}

impl Layout {
    fn read(package: &mut Package<'_>, part: &str) -> Self {
        let master = linked(&package.links(part), "slideMaster").and_then(|it| package.xml(it));
        let mut layout = Self::default();
        for shape in master.iter().flat_map(|root| root.all("sp")) {
            layout.by_role.extend(role(shape).zip(place(shape)));
        }
        for shape in package.xml(part).iter().flat_map(|root| root.all("sp")) {
            let index = placeholder(shape).and_then(|it| it.attribute("idx"));
            layout.by_index.extend(index.map(Into::into).zip(place(shape)));
        }
        layout
    }

    fn place_for(&self, shape: &Element) -> Option<Place> {
        let own = placeholder(shape)?.attribute("idx").and_then(|it| self.by_index.get(&*it));
        own.or_else(|| self.by_role.get(&role(shape)?)).copied()
    }
}

/// A comment of the older sort has a `text`, and a newer one paragraphs, its replies' first.
fn comments(root: &Element) -> Vec<String> {
    let threads = root.all("cm").flat_map(|comment| {
        let replies = comment.all("reply").filter_map(|reply| reply.child("txBody"));
        comment.child("text").or(comment.child("txBody")).into_iter().chain(replies)
    });
    let text = |body: &Element| match body.name() {
        "text" => body.text(),
        _ => body.all("p").map(Element::text).collect::<Vec<_>>().join(" "),
    };
    threads.map(text).filter(|text| !text.trim().is_empty()).collect()
}

fn shape(comment: &str) -> Node {
    let spaces = ["presentationml", "drawingml"].map(|it| format!("{SCHEMAS}/{it}/2006/main"));
    let shape =
        Element::new("p:sp").with_attributes(&[("xmlns:p", &spaces[0]), ("xmlns:a", &spaces[1])]);
    let text = Element::new("a:t").with_text(asides::comment(comment));
    let body =
        ["a:r", "a:p", "p:txBody"].into_iter().fold(text, |it, name| Element::new(name).around(it));
    Node::Element(shape.around(body))
}
