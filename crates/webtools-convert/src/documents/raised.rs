//! Marking a raised number in a file's XML, so that 10⁶ reads `10^6` and never `106`.

use super::xml::{Element, Node};

/// Puts `^` before each number that opens a row of raised children. Editors split "−6" into two.
pub(super) fn mark(parent: &mut Element, is_raised: impl Fn(&Element) -> bool) {
    let is_made_of_runs = parent.child("r").is_some();
    let mut was_raised = false;
    for child in &mut parent.children {
        match child {
            // Between runs, white space is only the XML's layout.
            Node::Text(text) => was_raised &= is_made_of_runs && text.trim().is_empty(),
            Node::Element(child) => {
                let raised = is_raised(child);
                let Some(text) = first_text(child) else { continue };
                if raised && text.starts_with(starts_number) && !was_raised {
                    text.insert(0, '^');
                }
                was_raised = raised;
            }
        }
    }
}

/// Only a number can be misread. The end of "1st" needs no mark.
pub(super) fn starts_number(c: char) -> bool {
    c.is_ascii_digit() || "-−+".contains(c)
}

fn first_text(element: &mut Element) -> Option<&mut String> {
    let keeps_spaces = element.name() == "t";
    element.children.iter_mut().find_map(|child| match child {
        Node::Text(text) => Some(text).filter(|text| keeps_spaces || !text.trim().is_empty()),
        Node::Element(child) => first_text(child),
    })
}
