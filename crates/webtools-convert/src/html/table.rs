//! Gives each cell of a table of data its column.

use super::attr::Attr;
use super::dom::Node;
use super::hints::Hints;
use super::view::tables::{cells, is_header_cell, rows};
use super::view::{Role, View};

/// Wider spans only ever mean "the rest of the row".
const WIDEST_SPAN: usize = 64;

/// What stands in one column of one row.
#[derive(Clone, Copy)]
pub(super) enum Slot<'d> {
    Cell(Node<'d>),
    /// The cell above reaches down to here.
    Above,
    /// The cell on the left reaches across to here.
    Left,
    Empty,
}

pub(super) struct Grid<'d> {
    /// The rows that show something. None ends in an empty slot.
    pub rows: Vec<Vec<Slot<'d>>>,
    pub has_header: bool,
}

impl<'d> Grid<'d> {
    /// The table, with its other half if the page has cut it in two.
    pub(super) fn new(page: &View<'d>, table: Node<'d>) -> Self {
        let mut rows = slots(page, table);
        match page.join_of(table) {
            Some(join) if join.side_by_side => {
                let width = rows.iter().map(Vec::len).max().unwrap_or(0).min(WIDEST_SPAN);
                let rest = slots(page, join.second);
                rows.resize_with(rows.len().max(rest.len()), Vec::new);
                for (row, rest) in rows.iter_mut().zip(rest) {
                    row.resize(width.max(row.len()), Slot::Empty);
                    row.extend(rest);
                }
            }
            Some(join) => rows.extend(slots(page, join.second)),
            None => {}
        }
        let is_drawn = |it| matches!(page.role(it), Role::Image | Role::Math | Role::Checkbox);
        let shows = |slot: &Slot<'d>| match *slot {
            Slot::Cell(cell) => page.has_text(cell) || page.shown(cell).any(is_drawn),
            _ => false,
        };
        rows.retain_mut(|row| {
            // A cell across a whole row is a heading for the rows below, and needs saying once.
            if row.iter().skip(1).all(|slot| matches!(slot, Slot::Left)) {
                row.truncate(1);
            }
            while row.pop_if(|slot| matches!(slot, Slot::Empty)).is_some() {}
            row.iter().any(shows)
        });
        let has_header = rows.first().is_some_and(|row| is_header(page, row));
        Self { rows, has_header }
    }

    pub(super) fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

fn slots<'d>(page: &View<'d>, table: Node<'d>) -> Vec<Vec<Slot<'d>>> {
    if let Some(rows) = page.grids.get(&table.id) {
        return rows.iter().map(|row| row.iter().copied().map(Slot::Cell).collect()).collect();
    }
    let is_shown = |node: &Node<'_>| page.role(*node) != Role::Skip;
    // A cell that is only invisible keeps its place.
    let takes_room = |cell: &Node<'_>| {
        is_shown(cell) || cell.has_class("invisible") || cell.is(Hints::INVISIBLE)
    };
    let mut grid = Vec::new();
    // For each column, the first row that the cell above no longer covers.
    let mut covered_until: Vec<usize> = Vec::new();
    // Spans may add slots only in proportion to the cells that the page spells out.
    let mut spare = 4 * WIDEST_SPAN;
    for (y, row) in rows(table).filter(is_shown).enumerate() {
        let mut slots = Vec::new();
        let is_covered = |until: &[usize], x: usize| until.get(x).is_some_and(|&end| end > y);
        let fill_from_above = |slots: &mut Vec<_>, until: &[usize], spare: &mut usize| {
            while *spare > 0 && is_covered(until, slots.len()) {
                slots.push(Slot::Above);
                *spare -= 1;
            }
        };
        for cell in cells(row).filter(takes_room) {
            spare += 4;
            fill_from_above(&mut slots, &covered_until, &mut spare);
            let span = |name| cell.number(name).unwrap_or(1);
            let further = (span(Attr::ColSpan).clamp(1, WIDEST_SPAN) - 1).min(spare);
            spare -= further;
            let x = slots.len();
            slots.push(if is_shown(&cell) { Slot::Cell(cell) } else { Slot::Empty });
            slots.resize(x + 1 + further, Slot::Left);
            covered_until.resize(covered_until.len().max(slots.len()), 0);
            covered_until[x..slots.len()].fill(y.saturating_add(span(Attr::RowSpan)));
        }
        fill_from_above(&mut slots, &covered_until, &mut spare);
        grid.push(slots);
    }
    grid
}

/// A first row is the header, unless it is a name and its values like the rows below.
fn is_header<'d>(page: &View<'d>, row: &[Slot<'d>]) -> bool {
    match *row {
        [Slot::Cell(name), Slot::Cell(value), ..]
            if is_header_cell(name) && !is_header_cell(value) =>
        {
            name.parent().parent().tag() == "thead" || !page.has_text(name)
        }
        _ => true,
    }
}
