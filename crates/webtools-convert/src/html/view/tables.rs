//! What a table really is: data, a listing, a signature, half of another table, or layout.

use super::{Flags, Role, View, listings};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;

/// A cell with more text than this, in a table without headers, is a part of a page.
const LONGEST_DATUM: usize = 1000;
/// In nodes: two dozen parameters, each with a linked type.
const LARGEST_SIGNATURE: usize = 600;

/// Two tables that a reader sees as one.
#[derive(Clone, Copy)]
pub(in crate::html) struct Join<'d> {
    pub first: Node<'d>,
    pub second: Node<'d>,
    /// The first is a frozen column. Otherwise it is a header that stays in place.
    pub side_by_side: bool,
}

/// The role of a `<table>`.
pub(super) fn role(table: Node<'_>) -> Role {
    // A diff may start with a header or with the line that places it.
    let is_numbered = |row| cells(row).next().is_some_and(listings::is_gutter);
    if rows(table).take(3).any(is_numbered) && holds_code(table) {
        return Role::CodeBlock;
    }
    let all_cells = || rows(table).flat_map(cells);
    let is_layout = table.attr_is(Attr::Role, "presentation")
        || table.attr_is(Attr::Role, "none")
        || rows(table).nth(1).is_none()
        || rows(table).all(|row| cells(row).nth(1).is_none())
        || (all_cells().all(|cell| cell.tag() == "td") && all_cells().any(holds_page_part))
        || table.descendants().any(|node| matches!(node.tag(), "h1" | "article"));
    if is_layout { Role::Block } else { Role::Table }
}

/// Whether the rows hold lines of code, and not data beside a number that can be linked to.
fn holds_code(table: Node<'_>) -> bool {
    let is_code = |it: Node<'_>| {
        matches!(it.tag(), "pre" | "code")
            || it.is(Hints::CODE | Hints::LINE | Hints::MONOSPACE | Hints::ADDED | Hints::REMOVED)
    };
    let is_wide = |row| cells(row).filter(|&it| says_more_than_a_sign(it)).nth(2).is_some();
    let is_declared = || table.descendants().any(|it| it.is(Hints::GUTTER));
    let has_header = || rows(table).flat_map(cells).any(|cell| cell.tag() == "th");
    (is_code(table) || is_code(table.parent()) || table.descendants().any(is_code))
        && (is_declared() || !(has_header() || rows(table).any(is_wide)))
}

fn says_more_than_a_sign(cell: Node<'_>) -> bool {
    cell.descendants().any(|it| it.text().contains(char::is_alphanumeric))
}

fn holds_page_part(cell: Node<'_>) -> bool {
    cell.descendants().any(|it| matches!(it.tag(), "table" | "form" | "pre" | "h2" | "blockquote"))
        || cell.descendants().map(|it| it.text().trim().len()).sum::<usize>() > LONGEST_DATUM
}

/// Whether an element that is only called a table has rows of cells, and no text outside them.
pub(super) fn is_built_as_table(table: Node<'_>) -> bool {
    let text = |node: Node<'_>| node.descendants().map(|it| it.text().trim().len()).sum::<usize>();
    let is_part_of_page = |cell: Node<'_>| {
        let is_heading = |it: Node<'_>| matches!(it.tag(), "h1" | "h2" | "article");
        holds_page_part(cell) || cell.descendants().any(is_heading)
    };
    rows(table).filter(|&row| cells(row).nth(1).is_some()).nth(1).is_some()
        && !rows(table).flat_map(cells).any(is_part_of_page)
        && rows(table).flat_map(cells).map(text).sum::<usize>() == text(table)
}

pub(in crate::html) fn rows(table: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_real = table.tag() == "table";
    outermost(table, move |it| {
        if is_real {
            it.tag() == "tr"
        } else {
            it.is(Hints::ROW) && !it.is(Hints::CELL) && !is_row_group(it)
        }
    })
}

/// A class such as `table-row-group` names a row too.
fn is_row_group(node: Node<'_>) -> bool {
    node.child_elements().next().is_some_and(|it| it.is(Hints::ROW) && !it.is(Hints::CELL))
}

pub(in crate::html) fn cells(row: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_real = row.tag() == "tr";
    outermost(
        row,
        move |it| if is_real { matches!(it.tag(), "td" | "th") } else { it.is(Hints::CELL) },
    )
}

pub(in crate::html) fn is_header_cell(cell: Node<'_>) -> bool {
    cell.tag() == "th" || matches!(cell.attr(Attr::Role), Some("columnheader" | "rowheader"))
}

/// The descendants that are `wanted` and not inside another such, or inside another `<table>`.
fn outermost<'d>(
    node: Node<'d>,
    wanted: impl Fn(Node<'d>) -> bool,
) -> impl Iterator<Item = Node<'d>> {
    let mut next = node.id + 1;
    std::iter::from_fn(move || {
        while next < node.end() {
            let it = node.at(next);
            let is_wanted = wanted(it);
            next = if is_wanted || it.tag() == "table" { it.end() } else { next + 1 };
            if is_wanted {
                return Some(it);
            }
        }
        None
    })
}

/// Writes signatures on one line, pairs the halves of tables, and marks the cells of data.
pub(super) fn read<'d>(view: &mut View<'d>, tables: &[Node<'d>]) {
    let mut before: Option<Node<'d>> = None;
    for &table in tables {
        if view.role(table) == Role::Skip {
            continue;
        } else if let Some(signature) = signature(view, table) {
            view.roles[table.id] = Role::CodeBlock;
            view.say(table, signature);
            continue;
        } else if view.role(table) == Role::Block && is_list_with_headings(table) {
            rows(table).for_each(|row| join_pair(view, row));
        }
        let join = before.and_then(|first| join(view, first, table));
        view.joins.extend(join);
        let halves = join.into_iter().flat_map(|join| [join.first, join.second]);
        for half in halves {
            view.roles[half.id] = Role::Table;
        }
        before = join.is_none().then_some(table);
    }
    for &table in tables {
        if view.role(table) == Role::Table {
            for cell in rows(table).flat_map(cells) {
                view.flag(cell, Flags::CELL);
                if view.role(cell) == Role::Inline {
                    view.roles[cell.id] = Role::Block;
                }
            }
        }
    }
}

/// Whether only the headings, each in a row of its own, keep a table from being one of data.
fn is_list_with_headings(table: Node<'_>) -> bool {
    let is_heading = |row| cells(row).count() == 1 && row.descendants().any(|it| it.tag() == "h2");
    rows(table).any(is_heading)
        && !rows(table).filter(|&row| !is_heading(row)).flat_map(cells).any(holds_page_part)
}

/// Writes a row of two phrases as one line, so that a type or a label is not read with the row above.
fn join_pair<'d>(view: &mut View<'d>, row: Node<'d>) {
    let pair: Vec<_> = cells(row).take(3).collect();
    let [_, second] = pair[..] else { return };
    let is_phrase = |&cell: &Node<'d>| {
        view.role(cell) == Role::Block && view.shown(cell).all(|it| !view.role(it).is_block())
    };
    if pair.iter().all(is_phrase) {
        pair.iter().for_each(|cell| view.roles[cell.id] = Role::Inline);
        let first_text = view.texts(second).next();
        first_text.into_iter().for_each(|text| view.flag(text, Flags::APART));
    }
}

fn has_caption(table: Node<'_>) -> bool {
    table.children().any(|it| it.tag() == "caption")
}

/// A declaration whose name, brackets and parameters each have a cell, to line them up.
fn signature<'d>(view: &View<'d>, table: Node<'d>) -> Option<String> {
    let is_bracket = |cell: Node<'_>| cell.size() == 2 && cell.at(cell.id + 1).text().trim() == "(";
    if table.size() > LARGEST_SIGNATURE
        || has_caption(table)
        || !rows(table).take(2).flat_map(cells).any(is_bracket)
    {
        return None;
    }
    let mut line = String::new();
    for part in rows(table).flat_map(cells).map(|cell| view.line(cell)) {
        let touches = line.is_empty() || line.ends_with('(') || part.starts_with(['(', ')', ',']);
        line.extend([if touches || part.is_empty() { "" } else { " " }, &part]);
    }
    // Accounts also give a bracket a cell of its own, before a negative amount.
    let (name, parameters) = line.split_once('(')?;
    let is_amount = parameters.starts_with(|c: char| c.is_ascii_digit() || "$€£".contains(c));
    (name.contains(char::is_alphabetic) && parameters.contains(')') && !is_amount).then_some(line)
}

fn join<'d>(view: &View<'d>, first: Node<'d>, second: Node<'d>) -> Option<Join<'d>> {
    /// In nodes: the wrappers that make one half scroll.
    const WIDEST_GAP: usize = 16;
    let between = first.end()..second.id;
    if first.contains(second.id)
        || between.len() > WIDEST_GAP
        || between.map(|id| first.at(id)).any(|it| !it.text().trim().is_empty())
        || view.role(second) != Role::Table
        || first.descendants().any(|it| it.tag() == "table")
        || has_caption(second)
    {
        return None;
    }
    let size = |table| (rows(table).count(), rows(table).map(|it| cells(it).count()).max());
    let ((height, width), (second_height, second_width)) = (size(first), size(second));
    let all_headers = |table| rows(table).take(1).flat_map(cells).all(is_header_cell);
    if height == 1 && width == second_width && all_headers(first) {
        let is_headless =
            rows(second).next().is_some_and(|it| !all_headers(second) || !view.has_text(it));
        return is_headless.then_some(Join { first, second, side_by_side: false });
    }
    let is_frozen =
        width == Some(1) || first.and_ancestors().take(3).any(|it| it.is(Hints::FROZEN));
    // Some scripts freeze a copy of the column, and leave it in the table too.
    let last_name =
        |table| rows(table).last().and_then(|it| cells(it).next()).map(|it| view.line(it));
    (is_frozen && height == second_height && height >= 3 && last_name(first) != last_name(second))
        .then_some(Join { first, second, side_by_side: true })
}
