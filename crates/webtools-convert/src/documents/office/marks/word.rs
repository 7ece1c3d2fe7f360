//! Marks for DOCX.

use std::collections::HashMap;

use anydoc::model::checkbox_text;

use crate::documents::left_out::LeftOut;
use crate::documents::package::{Package, Parts};
use crate::documents::symbols::{SignFont, private_code};
use crate::documents::xml::{Element, Node};
use crate::documents::{asides, raised};

pub(in crate::documents::office) fn mark(
    package: &mut Package<'_>,
    left_out: &mut LeftOut,
) -> Parts {
    const TEXTS: [&str; 6] = ["document", "footnotes", "endnotes", "comments", "header", "footer"];
    let styles = package.xml("word/styles.xml").map(|root| styles(&root)).unwrap_or_default();
    let is_text = |name: &str| {
        name.strip_prefix("word/").is_some_and(|name| TEXTS.iter().any(|it| name.starts_with(it)))
    };
    let mut parts = Parts::new();
    let mut marker = Marker { styles, left_out };
    for name in package.names(is_text) {
        package.edit(&name, &mut parts, |root, _| marker.mark(root, Look::default()));
    }
    parts
}

/// What a style or a run says of its text. `None` leaves that to the level below.
#[derive(Clone, Copy, Default)]
struct Look {
    is_hidden: Option<bool>,
    is_raised: Option<bool>,
    font: Option<Option<SignFont>>,
}

impl Look {
    fn of(holder: &Element) -> Self {
        let property = |name| holder.child("rPr")?.child(name);
        let font =
            property("rFonts").and_then(|it| it.attribute("ascii").or(it.attribute("hAnsi")));
        Self {
            is_hidden: property("vanish").map(is_on),
            is_raised: property("vertAlign").map(|it| it.has("val", "superscript")),
            font: font.map(|name| SignFont::named(&name)),
        }
    }

    fn over(self, below: Self) -> Self {
        Self {
            is_hidden: self.is_hidden.or(below.is_hidden),
            is_raised: self.is_raised.or(below.is_raised),
            font: self.font.or(below.font),
        }
    }
}

fn is_on(switch: &Element) -> bool {
    !matches!(switch.attribute("val").as_deref(), Some("0" | "false" | "off"))
}

fn styles(root: &Element) -> HashMap<String, Look> {
    /// Ends a chain that loops.
    const GENERATIONS: usize = 16;
    let by_id: HashMap<_, _> =
        root.all("style").filter_map(|style| Some((style.attribute("styleId")?, style))).collect();
    let own: HashMap<_, _> = by_id
        .iter()
        .map(|(id, style)| {
            (id, (Look::of(style), style.child("basedOn").and_then(|it| it.attribute("val"))))
        })
        .collect();
    let looks = own.iter().map(|(id, style)| {
        let chain = std::iter::successors(Some(style), |(_, parent)| own.get(parent.as_ref()?));
        (
            id.to_string(),
            chain.take(GENERATIONS).fold(Look::default(), |look, (below, _)| look.over(*below)),
        )
    });
    looks.collect()
}

struct Marker<'a> {
    styles: HashMap<String, Look>,
    left_out: &'a mut LeftOut,
}

impl Marker<'_> {
    fn style(&self, holder: &Element, properties: &str, style: &str) -> Look {
        let id = holder.child(properties).and_then(|it| it.child(style)?.attribute("val"));
        id.and_then(|id| self.styles.get(&*id).copied()).unwrap_or_default()
    }

    fn look(&self, run: &Element, paragraph: Look) -> Look {
        Look::of(run).over(self.style(run, "rPr", "rStyle")).over(paragraph)
    }

    fn mark(&mut self, parent: &mut Element, mut paragraph: Look) {
        match parent.name() {
            "p" => paragraph = self.style(parent, "pPr", "pStyle"),
            "sdt" => show_state(parent),
            // Text that a tracked change has taken out.
            "del" | "moveFrom" => return,
            _ => {}
        }
        for child in parent.elements_mut() {
            if child.name() == "r" {
                write_signs(child, self.look(child, paragraph).font.flatten());
            }
            self.mark(child, paragraph);
        }
        if parent.child("r").is_some() {
            let is_raised = |run: &Element| self.look(run, paragraph).is_raised == Some(true);
            raised::mark(parent, |child| child.name() == "r" && is_raised(child));
            self.hide(parent, paragraph);
        }
    }

    /// Brackets each row of hidden runs, or else empties it.
    fn hide(&mut self, parent: &mut Element, paragraph: Look) {
        let runs = parent.elements_mut().filter(|run| run.all("t").next().is_some());
        let is_hidden =
            |run: &Element| run.name() == "r" && self.look(run, paragraph).is_hidden == Some(true);
        let mut runs: Vec<_> = runs.map(|run| (is_hidden(run), run)).collect();
        for row in runs.chunk_by_mut(|a, b| a.0 == b.0).filter(|row| row[0].0) {
            let has_words = row.iter().any(|(_, run)| !run.text().trim().is_empty());
            if has_words && self.left_out.admits("hidden text") {
                let [open, close] = asides::HIDDEN.map(|text| row[0].1.kin("t").with_text(text));
                row[0].1.children.insert(0, Node::Element(open));
                row[row.len() - 1].1.children.push(Node::Element(close));
                continue;
            }
            // A field's own marks stay, as its other runs may be visible.
            let is_field = |it: &Element| matches!(it.name(), "fldChar" | "instrText");
            for (_, run) in row {
                run.children.retain(|child| child.element().is_some_and(is_field));
            }
        }
    }
}

/// Turns into text all that a run shows in other ways.
fn write_signs(run: &mut Element, font: Option<SignFont>) {
    let mut written = Vec::with_capacity(run.children.len());
    for child in std::mem::take(&mut run.children) {
        let text = child.element().and_then(|child| match child.name() {
            "t" => font.map(|font| font.read(&child.text())),
            "sym" => Some(symbol(child).unwrap_or(char::REPLACEMENT_CHARACTER).into()),
            "noBreakHyphen" => Some("-".into()),
            "ruby" => Some(child.child("rubyBase")?.all("t").map(Element::text).collect()),
            "fldChar" => field_value(child.child("ffData")?),
            _ => None,
        });
        let stays = text.is_none() || child.element().is_some_and(|it| it.name() == "fldChar");
        written.extend(text.map(|text| Node::Element(run.kin("t").with_text(text))));
        written.extend(stays.then_some(child));
    }
    run.children = written;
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
    if let Some(check_box) = field.child("checkBox") {
        let state = check_box.child("checked").or(check_box.child("default"));
        return Some(format!("{} ", checkbox_text(state.is_some_and(is_on))));
    }
    let list = field.child("ddList")?;
    let choice = list.child("result").or(list.child("default"));
    let nth = choice.and_then(|choice| choice.attribute("val")?.parse().ok()).unwrap_or(0);
    list.all("listEntry").nth(nth)?.attribute("val").map(Into::into)
}

/// A check box of the newer sort can show any sign in any font, so its state is written instead.
fn show_state(control: &mut Element) {
    let Some(check_box) = control.child("sdtPr").and_then(|it| it.child("checkbox")) else {
        return;
    };
    let mut state = Some(checkbox_text(check_box.child("checked").is_some_and(is_on)));
    control.edit(&mut |run| {
        if run.name() == "r"
            && run.elements().any(|child| matches!(child.name(), "t" | "sym"))
            && let Some(state) = state.take()
        {
            *run = run.kin("r").around(run.kin("t").with_text(format!("{state} ")));
        }
    });
}
