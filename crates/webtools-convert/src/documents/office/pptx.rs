//! PPTX: each slide's boxes in reading order, and once, the text of its masters and footers.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::lengths::size_of_extent;
use super::model::{Block, Cell, Role, Runs, Shift, Style, comment};
use super::numbering::{LEVELS, Numeral};
use super::reading_order::{self, Place};
use super::writer::Writer;
use super::{math, parts};
use crate::documents::package::{Links, Package, linked};
use crate::documents::pictures::UNKNOWN_SIZE;
use crate::documents::symbols::SignFont;
use crate::documents::xml::Element;
use crate::documents::{damaged, note_unread};
use crate::{Converted, Error, Input};

struct Reader<'a> {
    writer: Writer<'a>,
    package: &'a Package<'a>,
    /// Those of the part that is being read.
    links: Links,
    layout: Rc<Layout>,
    layouts: HashMap<String, Rc<Layout>>,
    /// A part that many slides claim is read for the first alone.
    seen: HashSet<String>,
    title: Vec<Block>,
}

/// Where the placeholders are that a slide has not moved.
#[derive(Clone, Default)]
struct Layout {
    by_index: HashMap<String, Place>,
    by_role: HashMap<String, Place>,
}

pub(in crate::documents) fn read(
    package: &Package<'_>,
    main: &str,
    input: &Input<'_>,
) -> Result<Converted, Error> {
    let (deck, slides) = (
        package.xml(main).ok_or_else(|| damaged("its list of slides cannot be read"))?,
        package.links(main),
    );
    let (links, layout, layouts, seen, title) = Default::default();
    let mut reader =
        Reader { writer: Writer::new(input), package, links, layout, layouts, seen, title };
    let mut unread = 0;
    for (slide, number) in deck.named("sldIdLst").flat_map(Element::elements).zip(1..) {
        let part = slide.link_id().and_then(|id| slides.get(&*id));
        unread += usize::from(part.and_then(|link| reader.slide(&link.part, number)).is_none());
    }
    Ok(note_unread(reader.writer.finish(), unread, "slide"))
}

/// The paragraphs of a shape or a cell, with no links.
pub(in crate::documents) fn plain_paragraphs(holder: &Element) -> Vec<Block> {
    paragraphs(holder, false, &Links::new())
}

impl Reader<'_> {
    fn once(&mut self, part: &str) -> Option<Element> {
        self.seen.insert(part.to_owned()).then(|| self.package.xml(part))?
    }

    fn slide(&mut self, part: &str, number: usize) -> Option<()> {
        let (root, links) = (self.once(part)?, self.package.links(part));
        let (notes, comments) = (
            linked(&links, "notesSlide").and_then(|it| self.once(it)),
            linked(&links, "comments").and_then(|it| self.once(it)),
        );
        self.layout =
            linked(&links, "slideLayout").map(|part| self.layout(part, true)).unwrap_or_default();
        self.links = links;
        let mut body = self.shapes(root.all("spTree").next()?);
        let comments = comments
            .map(|root| comments_in(&root))
            .filter(|it| !it.is_empty() && self.writer.left_out.admits("comments"));
        body.extend(comments.into_iter().flatten());
        let mut spoken = Vec::new();
        for shape in notes.iter().flat_map(|root| root.all("sp")) {
            match role(shape).as_deref() {
                None | Some("body") => spoken.append(&mut plain_paragraphs(shape)),
                Some("hdr" | "ftr") => {
                    self.writer.margin("On the notes pages", &plain_paragraphs(shape))
                }
                _ => {}
            }
        }
        self.writer.slide(
            number,
            root.has("show", "0"),
            &std::mem::take(&mut self.title),
            &body,
            &spoken,
        );
        Some(())
    }

    /// Reads a layout or a master. Its placeholders hold only prompts, and its other text is on every slide.
    fn layout(&mut self, part: &str, has_master: bool) -> Rc<Layout> {
        if let Some(known) = self.layouts.get(part) {
            return Rc::clone(known);
        }
        let links = self.package.links(part);
        let master =
            linked(&links, "slideMaster").filter(|_| has_master).map(|it| self.layout(it, false));
        let mut layout = Layout {
            by_role: master.map(|it| it.by_role.clone()).unwrap_or_default(),
            ..Layout::default()
        };
        for shape in self.package.xml(part).iter().flat_map(|root| root.all("sp")) {
            let index = placeholder(shape).and_then(|it| it.attribute("idx"));
            layout.by_index.extend(index.map(Into::into).zip(place(shape)));
            layout.by_role.extend(
                role(shape)
                    .zip(place(shape))
                    .filter(|(role, _)| role.len() < 16 && layout.by_role.len() < 32),
            );
            if matches!(role(shape).as_deref(), None | Some("ftr" | "hdr")) {
                self.writer.margin("Slide master", &paragraphs(shape, false, &links));
            }
        }
        Rc::clone(self.layouts.entry(part.to_owned()).or_insert(layout.into()))
    }

    fn shapes(&mut self, group: &Element) -> Vec<Block> {
        let mut boxes = Vec::new();
        for shape in group.elements() {
            let chosen = shape.elements().next().and_then(|choice| choice.elements().next());
            let shape = chosen.filter(|_| shape.name() == "AlternateContent").unwrap_or(shape);
            let role = role(shape);
            let by_index = || self.layout.by_index.get(&*placeholder(shape)?.attribute("idx")?);
            let place = place(shape).or_else(|| {
                by_index().or_else(|| self.layout.by_role.get(role.as_ref()?)).copied()
            });
            let blocks = match shape.name() {
                "grpSp" => self.shapes(shape),
                "graphicFrame" => self.frame(shape),
                "pic" => vec![picture_block(shape)],
                _ => {
                    paragraphs(shape, matches!(role.as_deref(), Some("body" | "obj")), &self.links)
                }
            };
            match role.as_deref() {
                Some("title" | "ctrTitle") if self.title.is_empty() => self.title = blocks,
                Some("ftr" | "hdr" | "dt") => self.writer.margin("Slide footer", &blocks),
                Some("sldNum") => {}
                _ => boxes.push((place, blocks)),
            }
        }
        reading_order::sorted(boxes)
    }

    fn frame(&mut self, element: &Element) -> Vec<Block> {
        let is_on = |cell: &Element, name| cell.has(name, "1") || cell.has(name, "true");
        let cell = |cell: &Element| match () {
            () if is_on(cell, "hMerge") => Cell::Left,
            () if is_on(cell, "vMerge") => Cell::Above,
            () => Cell::Own(paragraphs(cell, false, &self.links)),
        };
        match element.name() {
            "tbl" => vec![Block::Table(
                element.named("tr").map(|row| row.named("tc").map(cell).collect()).collect(),
            )],
            "AlternateContent" => {
                element.elements().take(1).flat_map(|choice| self.frame(choice)).collect()
            }
            _ => parts::linked_blocks(element, self.package, &self.links, &mut self.writer)
                .unwrap_or_else(|| {
                    element.elements().flat_map(|child| self.frame(child)).collect()
                }),
        }
    }
}

/// A placeholder for the body has bullets unless it says otherwise.
fn paragraphs(holder: &Element, is_body: bool, links: &Links) -> Vec<Block> {
    let has_bullets =
        is_body && holder.all("p").filter(|it| it.child("r").is_some()).nth(1).is_some();
    let mut counts = [0_u32; LEVELS];
    let paragraph = |paragraph: &Element| {
        let (runs, properties) = (runs(paragraph, links), paragraph.child("pPr"));
        let level = properties.and_then(|it| it.number("lvl")).unwrap_or(0).min(LEVELS - 1);
        let bullet = |name| properties.and_then(|it| it.child(name));
        let marker = match bullet("buAutoNum") {
            _ if runs.is_blank() => None,
            Some(scheme) => {
                counts[level] += 1;
                counts[level + 1..].fill(0);
                Some(number(scheme, counts[level]))
            }
            None => {
                counts[level..].fill(0);
                (bullet("buNone").is_none() && (has_bullets || bullet("buChar").is_some()))
                    .then(|| "-".into())
            }
        };
        Block::Paragraph(
            Role { item: marker.map(|marker| (level, marker)), ..Role::default() },
            runs,
        )
    };
    holder.all("p").map(paragraph).collect()
}

fn number(scheme: &Element, count: u32) -> String {
    let name = scheme.attribute("type").unwrap_or_default();
    let numeral = match name.contains("Uc") {
        is_upper if name.starts_with("alpha") => Numeral::Letter { is_upper },
        is_upper if name.starts_with("roman") => Numeral::Roman { is_upper },
        _ => Numeral::Decimal,
    };
    let count = scheme.number::<u32>("startAt").unwrap_or(1).saturating_add(count - 1);
    numeral.write(count) + if name.contains("Paren") { ")" } else { "." }
}

fn runs(paragraph: &Element, links: &Links) -> Runs {
    let mut runs = Runs::default();
    for run in paragraph.elements() {
        let properties = run.child("rPr");
        let is_on = |name| properties.is_some_and(|it| it.has(name, "1") || it.has(name, "true"));
        let font = |role| SignFont::named(&properties?.child(role)?.attribute("typeface")?);
        let height =
            properties.and_then(|it| it.attribute("baseline")?.trim_end_matches('%').parse().ok());
        let style = Style {
            is_bold: is_on("b"),
            is_italic: is_on("i"),
            is_struck: properties
                .and_then(|it| it.attribute("strike"))
                .is_some_and(|it| it != "noStrike"),
            is_hidden: false,
            shift: Shift::of(height.unwrap_or(0)),
            font: font("latin"),
        };
        let link = properties
            .and_then(|it| links.get(&*it.child("hlinkClick")?.link_id()?))
            .filter(|it| it.kind == "hyperlink");
        match run.name() {
            "fld" if run.has("type", "slidenum") => {}
            "r" | "fld" => {
                let text = run.child("t").map(Element::text).unwrap_or_default();
                let text = font("sym").map(|font| font.read_private(&text)).unwrap_or(text);
                runs.push(
                    &text,
                    style,
                    link.map(|it| Rc::from(&it.target[..it.target.floor_char_boundary(2001)]))
                        .as_ref(),
                );
            }
            "br" => runs.push("\n", Style::default(), None),
            _ => run.all("oMath").take(1).for_each(|it| runs.push_mark(&math::formula(it), style)),
        }
    }
    runs
}

fn placeholder(shape: &Element) -> Option<&Element> {
    shape.elements().next()?.child("nvPr")?.child("ph")
}

fn role(shape: &Element) -> Option<String> {
    Some(placeholder(shape)?.attribute("type").unwrap_or("body".into()).into())
}

/// A picture that fills a placeholder or a range of cells may state no size.
pub(in crate::documents) fn picture_block(shape: &Element) -> Block {
    let description = shape.all("cNvPr").find_map(|it| it.attribute("descr")).unwrap_or_default();
    let size = shape.all("xfrm").find_map(|it| size_of_extent(it.child("ext")?));
    let size = size.filter(|size| *size != [0.0; 2]).unwrap_or(UNKNOWN_SIZE);
    Block::picture(&description, Some(size))
}

fn place(shape: &Element) -> Option<Place> {
    let frame = shape.all("xfrm").next()?;
    let length = |part, name| frame.child(part)?.number(name);
    Some(reading_order::place([
        length("off", "x")?,
        length("off", "y")?,
        length("ext", "cx")?,
        length("ext", "cy")?,
    ]))
}

/// A comment of the older sort has a `text`, and a newer one paragraphs, its replies' first.
fn comments_in(root: &Element) -> Vec<Block> {
    let threads = root.all("cm").flat_map(|comment| {
        let replies = comment.all("reply").filter_map(|reply| reply.child("txBody"));
        comment.child("text").or(comment.child("txBody")).into_iter().chain(replies)
    });
    let text = |body: &Element| match body.name() {
        "text" => body.text(),
        _ => body.all("p").map(Element::text).collect::<Vec<_>>().join(" "),
    };
    threads
        .map(text)
        .filter(|text| !text.trim().is_empty())
        .map(|text| Block::text(&comment(&text)))
        .collect()
}
