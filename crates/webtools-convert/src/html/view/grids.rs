//! Tables that are made with CSS grid.
//!
//! Most grids lay out cards or a page's columns. One is a table if its cells are short, and it has a
//! blank cell or a column of figures, whose place would be lost in a list.

use foldhash::HashSet;

use super::{Flags, Role, View};
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::style::Layout;

const MOST_COLUMNS: usize = 12;
/// In nodes, and in bytes of text.
const LARGEST_CELL: usize = 12;
const LONGEST_CELL: usize = 100;

pub(super) fn read<'d>(view: &mut View<'d>, grids: &[Node<'d>]) {
    let mut tried = HashSet::default();
    for &grid in grids {
        let Some(width) = columns(grid)
            .filter(|it| (2..=MOST_COLUMNS).contains(it) && view.role(grid) == Role::Block)
        else {
            continue;
        };
        let own = cells(view, grid);
        // Either one grid holds all the cells, or each row is a grid of its own.
        let (table, rows) = match own.len() {
            count if count > width && count.is_multiple_of(width) => {
                (grid, own.chunks(width).map(<[_]>::to_vec).collect())
            }
            count if count == width && tried.insert(grid.parent().id) => {
                let rows = cells(view, grid.parent()).into_iter().map(|row| {
                    Some(cells(view, row))
                        .filter(|it| it.len() == width && columns(row) == Some(width))
                });
                (grid.parent(), rows.collect::<Option<Vec<_>>>().unwrap_or_default())
            }
            _ => continue,
        };
        if view.role(table) == Role::Block && table.tag() != "body" && is_data(view, &rows) {
            view.roles[table.id] = Role::Table;
            for &cell in rows.iter().flatten() {
                view.flag(cell, Flags::CELL);
                view.roles[cell.id] =
                    if view.role(cell) == Role::Link { Role::Link } else { Role::Block };
            }
            view.grids.insert(table.id, rows);
        }
    }
}

fn columns(grid: Node<'_>) -> Option<usize> {
    match grid.layout() {
        Some(Layout::Columns(count)) => Some(count),
        // Tailwind's classes, unless a screen's width changes them.
        _ if grid.is(Hints::GRID)
            && grid.classes().filter(|it| it.contains("grid-cols-")).count() == 1 =>
        {
            grid.classes().find_map(|it| it.strip_prefix("grid-cols-")?.parse().ok())
        }
        _ => None,
    }
}

fn cells<'d>(view: &View<'d>, row: Node<'d>) -> Vec<Node<'d>> {
    let has_loose_text = row.children().any(|it| !it.text().trim().is_empty());
    row.child_elements().filter(|&it| !has_loose_text && view.role(it) != Role::Skip).collect()
}

fn is_data<'d>(view: &View<'d>, rows: &[Vec<Node<'d>>]) -> bool {
    let is_datum = |&cell: &Node<'d>| {
        let has_own_text = |it: &Node<'d>| view.role(*it).is_block() && view.has_text(*it);
        let spans = cell.classes().any(|it| it.contains("span-"));
        cell.size() <= LARGEST_CELL
            && !spans
            && !matches!(view.role(cell), Role::Label | Role::Heading(_))
            && cell.tag() != "label"
            && view.shown(cell).filter(has_own_text).nth(1).is_none()
            && view.line(cell).len() <= LONGEST_CELL
    };
    if rows.len() < 2 || !rows.iter().flatten().all(is_datum) {
        return false;
    }
    let is_figure = |cell| view.line(cell).contains(|c: char| c.is_ascii_digit());
    let is_named = rows[1..].iter().all(|row| view.has_text(row[0]));
    let has_gap = rows[1..].iter().flatten().any(|&cell| !view.has_text(cell));
    let has_figures = (1..rows[0].len())
        .any(|x| rows[1..].iter().all(|row| is_figure(row[x])) && !is_figure(rows[0][x]));
    is_named
        && rows[0][1..].iter().all(|&it| view.has_text(it))
        && (has_gap || (has_figures && rows.len() > 2))
}
