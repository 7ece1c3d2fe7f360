//! What OpenDocument's styles say of a text that changes its meaning.

use std::collections::HashMap;

use crate::documents::symbols::SignFont;
use crate::documents::xml::Element;

#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    pub(super) is_hidden: bool,
    pub(super) is_raised: bool,
    pub(super) is_struck: bool,
    /// `None` leaves it to the element around.
    pub(super) font: Option<Option<SignFont>>,
}

/// A style's parent comes before it, in its own part or an earlier one.
pub(super) fn by_style(parts: Vec<&Element>) -> HashMap<String, Look> {
    // A font has several names, such as `Symbol1`.
    let faces = parts.iter().flat_map(|root| root.all("font-face"));
    let families: HashMap<_, _> = faces
        .filter_map(|face| face.attribute("name").zip(face.attribute("font-family")))
        .collect();
    let mut looks: HashMap<String, Look> = HashMap::new();
    for style in parts.iter().flat_map(|root| root.all("style")) {
        let parent = style.attribute("parent-style-name").and_then(|it| looks.get(&*it).copied());
        let parent = parent.unwrap_or_default();
        let property = |name| style.child("text-properties")?.attribute(name);
        let is_raised = |shift: &str| !shift.starts_with(['0', '-']) && !shift.starts_with("sub");
        let font = property("font-name").or(property("font-family"));
        let look = Look {
            is_hidden: property("display").map_or(parent.is_hidden, |it| it == "none"),
            is_raised: property("text-position").map_or(parent.is_raised, |it| is_raised(&it)),
            is_struck: property("text-line-through-style")
                .map_or(parent.is_struck, |it| it != "none"),
            font: font.map(|it| SignFont::named(families.get(&it).unwrap_or(&it))).or(parent.font),
        };
        looks.extend(style.attribute("name").map(|name| (name.into_owned(), look)));
    }
    looks
}

/// Gives each cell that has no style its column's, where that matters.
pub(super) fn hand_down_from_columns(table: &mut Element, looks: &HashMap<String, Look>) {
    /// A longer name, copied into every cell, would multiply the part's size.
    const LONGEST_NAME: usize = 64;
    let mut end = 0;
    let columns = table.all("table-column").map(|column| {
        end += width(column);
        let style = column.attribute("default-cell-style-name").filter(|name| {
            let look = looks.get(&**name).copied().unwrap_or_default();
            name.len() <= LONGEST_NAME && (look.is_struck || look.font.flatten().is_some())
        });
        (end, style.map(String::from))
    });
    let columns: Vec<_> = columns.collect();
    if columns.iter().all(|(_, style)| style.is_none()) {
        return;
    }
    table.edit(&mut |row| {
        let (is_row, mut start) = (row.name() == "table-row", 0);
        for cell in row.elements_mut().filter(|_| is_row) {
            let column = columns.get(columns.partition_point(|(end, _)| *end <= start));
            if let (Some((_, Some(style))), None) = (column, cell.attribute("style-name")) {
                cell.add_attribute("table:style-name", style);
            }
            start += width(cell);
        }
    });
}

fn width(element: &Element) -> u64 {
    let repeats = element.attribute("number-columns-repeated");
    repeats.and_then(|count| count.parse::<u32>().ok()).unwrap_or(1).into()
}
