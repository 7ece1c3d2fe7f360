//! Lists, with the numbers or letters by which the text refers to their items.

use super::Renderer;
use super::writer::Gap;
use crate::Error;
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::style::{self, Layout};
use crate::html::view::Role;

/// In bytes. Deeper lists are numbered on from the last level that fits.
const LONGEST_NUMERAL: usize = 20;

impl<'r> Renderer<'r> {
    pub(super) fn list(&mut self, list: Node<'r>) -> Result<(), Error> {
        self.block_gap();
        let page = self.page;
        let is_item = |&it: &Node<'_>| page.role(it) == Role::Item;
        let integer = |node: Node<'_>, name| node.attr(name)?.trim().parse::<i64>().ok();
        let step = if list.has(Attr::Reversed) { -1 } else { 1 };
        let first = if step < 0 { list.children().filter(is_item).count() as i64 } else { 1 };
        let mut number = integer(list, Attr::Start).unwrap_or(first);
        let style = numbering(list).or((list.tag() == "ol").then_some("1"));
        for child in list.children() {
            if !is_item(&child) {
                self.node(child)?;
                continue;
            }
            number = integer(child, Attr::Value).unwrap_or(number);
            self.numeral =
                numbering(child).or(style).map(|style| match self.outer_numerals.last() {
                    Some(outer) if style == "1.1" => format!("{outer}.{number}"),
                    _ => numeral(number, style),
                });
            self.node(child)?;
            (number, self.numeral) = (number.saturating_add(step), None);
        }
        self.block_gap();
        Ok(())
    }

    pub(super) fn item(&mut self, item: Node<'r>) -> Result<(), Error> {
        let (page, numeral) = (self.page, self.numeral.take());
        self.writer.gap(Gap::Line);
        // An item that opens with a heading is a card or a step, and a bullet would hide the
        // heading from an outline. One that is a post has a rule above it instead.
        let is_heading = |it| matches!(page.role(it), Role::Heading(_));
        let first = page.shown(item).find(|&it| is_heading(it) || !page.text(it).trim().is_empty());
        let is_headed = first.is_some_and(is_heading) || self.late_heading(item).is_some();
        let is_card = is_headed && numeral.is_none();
        if self.list_depth == 0 && (is_card || self.selection.label(item).is_some()) {
            return self.block(item);
        }
        let marker = numeral.as_ref().map_or_else(|| "- ".to_owned(), |it| format!("{it}. "));
        let indent = &"      "[..marker.len().min(6)];
        let is_marked = self.is_flowing() && (self.markup || numeral.is_some());
        let entered = is_marked && self.writer.enter(marker, indent);
        self.list_depth += 1;
        let outer = self.outer_numerals.len();
        self.outer_numerals.extend(numeral.filter(|it| it.len() <= LONGEST_NUMERAL));
        self.children(item)?;
        self.outer_numerals.truncate(outer);
        self.list_depth -= 1;
        if entered {
            self.writer.leave();
        }
        self.writer.gap(Gap::Line);
        Ok(())
    }
}

/// The `type` that a list or an item has, or that its style amounts to.
fn numbering(node: Node<'_>) -> Option<&str> {
    let styled = node
        .layout()
        .and_then(|it| if let Layout::Numbered(style) = it { Some(style) } else { None });
    let named = styled
        .or_else(|| node.classes().find_map(|it| style::numbering(it.trim_start_matches("list-"))));
    named.or(node.attr(Attr::Type).filter(|it| matches!(*it, "1" | "a" | "A" | "i" | "I")))
}

fn numeral(number: i64, style: &str) -> String {
    let numeral = match (style, u16::try_from(number)) {
        ("a" | "A", Ok(number @ 1..)) => letters(number),
        ("i" | "I", Ok(number @ 1..4000)) => roman(number),
        _ => number.to_string(),
    };
    if matches!(style, "A" | "I") { numeral.to_ascii_uppercase() } else { numeral }
}

/// After `z` comes `aa`.
fn letters(number: u16) -> String {
    let (rest, last) = ((number - 1) / 26, char::from(b'a' + ((number - 1) % 26) as u8));
    format!("{}{last}", if rest > 0 { letters(rest) } else { String::new() })
}

fn roman(mut number: u16) -> String {
    const VALUES: [u16; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut numeral = String::new();
    for (value, sign) in VALUES.into_iter().zip("m cm d cd c xc l xl x ix v iv i".split(' ')) {
        numeral.push_str(&sign.repeat(usize::from(number / value)));
        number %= value;
    }
    numeral
}
