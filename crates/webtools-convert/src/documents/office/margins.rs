//! A text document's comments, page headers and page footers, which anydoc does not read.

use super::Kind;
use crate::documents::package::{Package, Parts};
use crate::documents::xml::Element;

/// For each kind that the file has: its name, its heading and its paragraphs.
pub(super) fn read(
    kind: Kind,
    package: &mut Package<'_>,
    marked: &Parts,
) -> Vec<(&'static str, &'static str, Vec<String>)> {
    const SECTIONS: [(&str, &str, &str); 3] = [
        ("comments", "Comments", "comments"),
        ("page headers", "Page headers", "header"),
        ("page footers", "Page footers", "footer"),
    ];
    let sections = SECTIONS.into_iter().filter_map(|(name, heading, stem)| {
        let mut paragraphs = match kind {
            Kind::Docx => in_word(package, marked, &format!("word/{stem}")),
            Kind::Odt => in_open_document(package, stem),
            _ => Vec::new(),
        };
        // A bare page number is not worth a note.
        let is_margin = name != "comments";
        paragraphs.retain(|text| {
            text.contains(|c: char| c.is_alphabetic() || (!is_margin && c.is_numeric()))
        });
        paragraphs.dedup();
        (!paragraphs.is_empty()).then_some((name, heading, paragraphs))
    });
    sections.collect()
}

fn in_word(package: &mut Package<'_>, marked: &Parts, prefix: &str) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for part in package.names(|name| name.starts_with(prefix)) {
        let root = marked.get(&part).map_or_else(|| package.xml(&part), |xml| Element::parse(xml));
        paragraphs.extend(root.iter().flat_map(|root| root.all("p")).map(word_text));
    }
    paragraphs
}

fn word_text(element: &Element) -> String {
    match element.name() {
        "t" => element.text(),
        "tab" | "br" => " ".into(),
        // The second holds a text box again, for older readers.
        "pPr" | "Fallback" => String::new(),
        _ => element.elements().map(word_text).collect(),
    }
}

fn in_open_document(package: &mut Package<'_>, stem: &str) -> Vec<String> {
    let Some(mut root) = package.xml("styles.xml") else { return Vec::new() };
    root.edit(&mut |gap| {
        if matches!(gap.name(), "s" | "tab" | "line-break") {
            *gap = gap.kin("s").with_text(" ");
        }
    });
    let margins = root.all("master-page").flat_map(Element::elements);
    let margins = margins.filter(|margin| margin.name().starts_with(stem));
    margins.flat_map(|margin| margin.all("p")).map(Element::text).collect()
}
