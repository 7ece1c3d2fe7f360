//! Values that a page holds only in attributes, until a script writes them out or a pointer hovers.

use super::pieces::Piece;
use super::{Flags, Role, View, one_line};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::text::{is_currency, name_words};
use crate::metadata::date;

/// In bytes: a date with its time and zone, or a price with its period.
const LONGEST_VALUE: usize = 48;
/// In nodes: a rolling digit has an element for each of ten.
const LARGEST_ODOMETER: usize = 300;

/// Gives their values to elements that have a `datetime`, a `title` or a label.
pub(super) fn read<'d>(view: &mut View<'d>, labelled: &[Node<'d>]) {
    for &node in labelled {
        if view.role(node) == Role::Skip
            || node.size() > LARGEST_ODOMETER
            || !view.text(node).is_empty()
        {
            continue;
        }
        if let Some(day) = unwritten_day(view, node) {
            match view.texts(node).last() {
                Some(last) => view.say(last, format!("{} ({day}) ", view.text(last).trim_end())),
                None => view.say(node, format!(" {day} ")),
            }
        } else if let Some(value) = cell_title(view, node).or_else(|| drawn_figure(view, node)) {
            view.say(node, format!(" {value} "));
        }
    }
}

/// The date of an element that shows none, or only how long ago it was.
fn unwritten_day<'d>(view: &View<'d>, node: Node<'d>) -> Option<String> {
    let stamp = node.attr(Attr::DateTime).or(node.attr(Attr::Title))?.trim();
    if node.size() > 4
        || stamp.len() > LONGEST_VALUE
        || stamp.bytes().filter(u8::is_ascii_digit).count() < 5
        || view.role(node) == Role::Image
    {
        return None;
    }
    let shown = view.line(node);
    if shown.is_empty() {
        return date::declared(stamp)
            .or_else(|| Some(date::find(stamp, None)?.day.to_string()))
            .filter(|_| !is_written_beside(view, node));
    }
    let is_relative = shown.ends_with(" ago")
        || shown.starts_with("vor ")
        || shown.starts_with("il y a")
        || shown.starts_with("hace ")
        || shown.ends_with('前');
    is_relative.then(|| date::find(stamp, None))?.map(|found| found.day.to_string())
}

/// Whether an empty `<time>` is only the machine-readable copy of a date that its parent shows.
fn is_written_beside<'d>(view: &View<'d>, time: Node<'d>) -> bool {
    let parent = time.parent();
    parent.size() > 40 || time.has(Attr::ItemProp) && date::find(&view.line(parent), None).is_some()
}

/// What a cell that is only a colour is called.
fn cell_title<'d>(view: &View<'d>, node: Node<'d>) -> Option<String> {
    let cell = view.cell_of(node).filter(|cell| cell.size() <= 4)?;
    let is_plain = |it| matches!(view.role(it), Role::Inline | Role::Block) && !it.is(Hints::ICON);
    let is_blank =
        !view.has_text(cell) && cell.and_descendants().filter(|it| !it.is_text()).all(is_plain);
    label(node).filter(|_| is_blank)
}

/// The figure behind rolling digits, or behind a drawing that is labelled with nothing else.
fn drawn_figure<'d>(view: &View<'d>, node: Node<'d>) -> Option<String> {
    let label = node
        .attr(Attr::AriaLabel)
        .filter(|it| it.len() <= LONGEST_VALUE && it.contains(|c: char| c.is_ascii_digit()))?;
    let is_figure = label.chars().filter(|c| c.is_alphabetic()).count() <= 3;
    let is_picture = node.attr_is(Attr::Role, "img") || node.tag().contains('-');
    if view.role(node) != Role::Inline && view.role(node) != Role::Block {
        return None;
    }
    let digits: String = view
        .shown(node)
        .flat_map(|it| view.text(it).chars())
        .filter(char::is_ascii_digit)
        .collect();
    (digits.contains("0123456789") || (is_figure && is_picture && digits.is_empty()))
        .then(|| self::label(node))?
}

fn label(node: Node<'_>) -> Option<String> {
    let label = node.decoded(Attr::AriaLabel).or_else(|| node.decoded(Attr::Title))?;
    Some(one_line(&label)).filter(|it| (1..=2 * LONGEST_VALUE).contains(&it.len()))
}

/// Lets a counter that a script counts up from zero read as the figure at which it stops.
pub(super) fn finish_counters<'d>(view: &mut View<'d>, pieces: &[Piece<'d>]) {
    let is_zero = |text: &str| {
        text.len() <= 8
            && text.contains('0')
            && text.chars().all(|c| is_currency(c) || "0.,+%KMk ".contains(c))
    };
    for piece in pieces.iter().filter(|it| is_zero(it.text)) {
        let holders = piece.node.ancestors().take(3).take_while(|it| it.size() <= 12);
        if let Some(target) = holders.into_iter().find_map(counter_target) {
            let zeros = piece.text.trim_matches(|c| c != '0');
            view.say(piece.node, piece.node.text().replacen(zeros, target, 1));
            view.flag(piece.node, Flags::VALUE);
        }
    }
}

fn counter_target(node: Node<'_>) -> Option<&str> {
    let is_target = |name: &str| {
        let (mut names_end, mut names_other) = (false, false);
        name_words(name, |word| match word {
            b"to" | b"target" | b"end" | b"stop" | b"final" | b"count" | b"counter"
            | b"countup" | b"number" | b"num" | b"value" | b"val" | b"percent" => names_end = true,
            b"data" | b"purecounter" | b"up" => {}
            _ => names_other = true,
        });
        name.starts_with("data-") && names_end && !names_other
    };
    let is_figure = |value: &&str| {
        value.len() <= 16
            && value.contains(['1', '2', '3', '4', '5', '6', '7', '8', '9'])
            && value.chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
    };
    // A rating's or a menu's `data-value` is not what it shows.
    let is_choice =
        node.has(Attr::Role) || matches!(node.tag(), "li" | "option" | "button" | "a" | "td");
    let others = node.other_attributes().filter(|it| is_target(it.0)).map(|it| it.1);
    node.attr(Attr::Opens).into_iter().chain(others).find(is_figure).filter(|_| !is_choice)
}
