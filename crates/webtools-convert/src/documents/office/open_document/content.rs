//! OpenDocument's paragraphs, lists, tables and objects, which texts, slides and cells all have.

use std::rc::Rc;

use super::styles::OUTLINE;
use super::{Reader, comment_text};
use crate::Input;
use crate::documents::compound::Compound;
use crate::documents::office::lengths::points;
use crate::documents::office::math;
use crate::documents::office::model::{
    Block, Cell, MOST_COLUMNS, Role, Runs, Style, check_box, comment,
};
use crate::documents::office::numbering::{LEVELS, Level, marker};
use crate::documents::package::resolve;
use crate::documents::xml::{Element, Node};

/// A table in a text that repeats more is padded to a sheet's size.
const MOST_REPEATS: usize = 20;

impl Reader<'_> {
    pub(super) fn drawing(&mut self, shape: &Element) -> Vec<Block> {
        self.blocks(shape, Style::default())
    }

    pub(super) fn blocks(&mut self, element: &Element, around: Style) -> Vec<Block> {
        let look = self.styles.of(element).filter(|_| matches!(element.name(), "p" | "h"));
        let mut style = look.map_or(around, |look| look.over(around));
        match element.name() {
            name @ ("p" | "h") => {
                let mut role = look.map(|it| it.role.clone()).unwrap_or_default();
                if name == "h" {
                    let level =
                        element.number::<usize>("outline-level").unwrap_or(1).clamp(1, LEVELS);
                    let is_counted = !element.has("is-list-header", "true")
                        && self.styles.lists.contains_key(OUTLINE);
                    (role.heading, role.item) =
                        (Some(level as u8), is_counted.then(|| self.next_item(OUTLINE, level - 1)));
                }
                let (mut runs, mut after) = (Runs::default(), Vec::new());
                self.inlines(element, style, None, &mut runs, &mut after);
                // A comment follows its paragraph's words, so that it parts no sentence.
                element.all("annotation").for_each(|it| {
                    runs.push_mark(&format!(" {}", comment(&comment_text(it))), style)
                });
                [Block::Paragraph(role, runs)].into_iter().chain(after).collect()
            }
            "list" => self.list(element, "-", 0, style),
            "table" => vec![self.table(element, style)],
            "object" => self.object(element),
            "object-ole" => {
                let linked = self.package.zip(element.attribute("href"));
                let file = linked
                    .and_then(|(package, href)| package.part(&resolve("", &href)))
                    .unwrap_or_default();
                let read = |input: &Input<'_>| Compound::open(&file)?.read("", input);
                vec![self.writer.embedded(Some(""), read)]
            }
            "control" => element
                .attribute("control")
                .and_then(|id| self.controls.get(&*id))
                .map(|it| Block::text(it))
                .into_iter()
                .collect(),
            "desc" => vec![Block::picture(&element.text(), None)],
            "annotation" | "tracked-changes" | "binary-data" => Vec::new(),
            name if name.ends_with("-source") => Vec::new(),
            _ => {
                style.is_hidden |= element.has("display", "none");
                let inner = element.elements().flat_map(|child| self.blocks(child, style));
                bare_picture(element).into_iter().chain(inner).collect()
            }
        }
    }

    fn inlines(
        &mut self,
        parent: &Element,
        style: Style,
        link: Option<&Rc<str>>,
        runs: &mut Runs,
        after: &mut Vec<Block>,
    ) {
        let sign = Style { font: None, ..style };
        for child in &parent.children {
            let element = match child {
                Node::Element(element) => element,
                Node::Text(text) => {
                    runs.push(&text.replace(['\n', '\r', '\t'], " "), style, link);
                    continue;
                }
            };
            match element.name() {
                "s" => runs.push(&" ".repeat(element.number("c").unwrap_or(1).min(20)), sign, link),
                "tab" => runs.push("\t", sign, link),
                "line-break" => runs.push("\n", sign, link),
                "annotation" | "ruby-text" | "page-number" | "page-count" | "number" => {}
                "hidden-text" => self.inlines(
                    element,
                    Style { is_hidden: element.has("is-hidden", "true"), ..style },
                    link,
                    runs,
                    after,
                ),
                "note" => {
                    let blocks = element
                        .child("note-body")
                        .map(|body| self.drawing(body))
                        .unwrap_or_default();
                    runs.push_mark(&self.writer.footnote(&blocks), style);
                }
                "control" => {
                    let shown = element.attribute("control").and_then(|id| self.controls.get(&*id));
                    runs.push_mark(&shown.map(|it| format!("{it} ")).unwrap_or_default(), style);
                }
                "fieldmark"
                    if element.attribute("type").is_some_and(|it| it.ends_with("FORMCHECKBOX")) =>
                {
                    runs.push_mark(
                        check_box(element.elements().any(|it| {
                            it.has("name", "Checkbox_Checked") && it.has("value", "true")
                        })),
                        style,
                    );
                }
                "frame" | "custom-shape" | "g" | "rect" | "ellipse" | "caption" | "line"
                | "polygon" | "connector" => {
                    for block in self
                        .blocks(element, Style { is_hidden: style.is_hidden, ..Style::default() })
                    {
                        match block {
                            Block::Written(formula) if formula.starts_with('$') => {
                                runs.push_mark(&formula, style)
                            }
                            block => after.push(block),
                        }
                    }
                }
                name => {
                    let own =
                        element.attribute("href").filter(|_| name == "a").map(|it| Rc::from(&*it));
                    let style = self.styles.of(element).map_or(style, |look| look.over(style));
                    self.inlines(element, style, own.as_ref().or(link), runs, after);
                }
            }
        }
    }

    fn next_item(&mut self, style: &str, level: usize) -> (usize, String) {
        let (bullets, counts) =
            (<[Level; LEVELS]>::default(), self.counts.entry(style.to_owned()).or_default());
        (level, marker(self.styles.lists.get(style).unwrap_or(&bullets), counts, level))
    }

    /// A list inside another has that one's style unless it names its own.
    fn list(&mut self, list: &Element, outer: &str, level: usize, style: Style) -> Vec<Block> {
        let (name, level) =
            (list.attribute("style-name").unwrap_or(outer.into()), level.min(LEVELS - 1));
        if level == 0
            && !list.has("continue-numbering", "true")
            && list.attribute("continue-list").is_none()
        {
            self.counts.remove(&*name);
        }
        let mut blocks = Vec::new();
        for item in list.elements() {
            if let Some(start) = item.number::<u32>("start-value") {
                self.counts.entry(name.to_string()).or_default()[level] = start.checked_sub(1);
            }
            let mut needs_marker = item.name() == "list-item";
            for child in item.elements() {
                let mut own = if child.name() == "list" {
                    self.list(child, &name, level + 1, style)
                } else {
                    self.blocks(child, style)
                };
                if let Some(Block::Paragraph(Role { item, .. }, _)) = own.first_mut()
                    && std::mem::take(&mut needs_marker)
                    && child.name() != "list"
                {
                    *item = Some(self.next_item(&name, level));
                }
                blocks.append(&mut own);
            }
        }
        blocks
    }

    fn table(&mut self, table: &Element, style: Style) -> Block {
        let (mut rows, mut merged_until) = (Vec::new(), Vec::<usize>::new());
        for (nth, row) in table.all("table-row").enumerate() {
            let mut cells = Vec::new();
            for cell in row.elements().filter(|it| it.name().ends_with("table-cell")) {
                let blocks = self.blocks(cell, style);
                // What is repeated is short, such as an empty cell or a zero.
                let is_short =
                    cell.text().len() < 40 && cells.len() < MOST_COLUMNS && blocks.len() <= 1;
                let repeats =
                    cell.number("number-columns-repeated").filter(|_| is_short).unwrap_or(1);
                for _ in 0..repeats.clamp(1, MOST_REPEATS) {
                    merged_until.resize(merged_until.len().max(cells.len() + 1), 0);
                    let until = &mut merged_until[cells.len()];
                    cells.push(match cell.name() {
                        "covered-table-cell" if nth < *until => Cell::Above,
                        "covered-table-cell" => Cell::Left,
                        _ => {
                            *until =
                                nth.saturating_add(cell.number("number-rows-spanned").unwrap_or(1));
                            Cell::Own(blocks.clone())
                        }
                    });
                }
            }
            rows.push(cells);
        }
        Block::Table(rows)
    }

    /// A formula, a chart or a sheet, which is a document in a folder of its own.
    fn object(&mut self, object: &Element) -> Vec<Block> {
        let package = self.package.take();
        let linked = package
            .zip(object.attribute("href"))
            .and_then(|(package, href)| package.xml(&resolve("", &format!("{href}/content.xml"))));
        let root = linked.as_ref().or(object.elements().next());
        let blocks = match root {
            Some(root) if root.name() == "math" => vec![Block::Written(math::formula(root))],
            root => root
                .iter()
                .flat_map(|root| root.all("body"))
                .flat_map(|body| self.drawing(body))
                .collect(),
        };
        // An object's own objects are not read, which ends any that contain themselves.
        self.package = package;
        blocks
    }
}

/// The mark of a frame's picture that has no description. One that follows an object is only its preview.
fn bare_picture(frame: &Element) -> Option<Block> {
    let is_bare = frame.name() == "frame"
        && frame.elements().next()?.name() == "image"
        && frame.child("desc").is_none_or(|it| it.text().trim().is_empty());
    let side = |name| points(&frame.attribute(name)?);
    is_bare.then(|| Block::picture("", side("width").zip(side("height")).map(Into::into)))
}
