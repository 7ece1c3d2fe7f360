//! Tables: telling data from layout, and giving each cell of data its column.

use super::attr::Attr;
use super::code;
use super::dom::Node;
use super::view::{Role, View};

/// A cell with more text than this, in a table without headers, is a part of a page.
const LONGEST_DATUM: usize = 1000;
/// Wider spans only ever mean "the rest of the row".
const WIDEST_SPAN: usize = 64;

/// What a `<table>` really is: data, a listing beside its line numbers, or layout.
pub(super) fn role(table: Node<'_>) -> Role {
    let first_cell = rows(table).next().and_then(|row| cells(row).next());
    if first_cell.is_some_and(code::is_gutter) && table.descendants().any(is_code) {
        return Role::CodeBlock;
    }
    let all_cells = || rows(table).flat_map(cells);
    let is_layout = table.attr_is(Attr::Role, "presentation")
        || table.attr_is(Attr::Role, "none")
        || rows(table).nth(1).is_none()
        || rows(table).all(|row| cells(row).nth(1).is_none())
        || (all_cells().all(|cell| cell.tag() == "td") && all_cells().any(holds_page_part))
        || all_cells()
            .flat_map(Node::descendants)
            .any(|node| matches!(node.tag(), "h1" | "article"));
    if is_layout { Role::Block } else { Role::Table }
}

fn is_code(node: Node<'_>) -> bool {
    matches!(node.tag(), "pre" | "code") || node.classes().any(|class| class.contains("code"))
}

fn holds_page_part(cell: Node<'_>) -> bool {
    cell.descendants().any(|it| matches!(it.tag(), "table" | "form" | "pre" | "h2" | "blockquote"))
        || cell.descendants().map(|it| it.text().trim().len()).sum::<usize>() > LONGEST_DATUM
}

fn rows(table: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    table.children().flat_map(Node::children).filter(|node| node.tag() == "tr")
}

fn cells(row: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    row.children().filter(|node| matches!(node.tag(), "td" | "th"))
}

/// What stands in one column of one row.
#[derive(Clone, Copy)]
pub(super) enum Slot<'d> {
    Cell(Node<'d>),
    /// The cell above reaches down to here.
    Above,
    Empty,
}

pub(super) struct Grid<'d> {
    /// The rows that show something. None ends in an empty slot.
    pub rows: Vec<Vec<Slot<'d>>>,
    pub has_header: bool,
}

impl<'d> Grid<'d> {
    pub(super) fn new(page: &View<'d>, table: Node<'d>) -> Self {
        let is_shown = |node: &Node<'_>| page.role(*node) != Role::Skip;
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
            for cell in cells(row).filter(is_shown) {
                spare += 4;
                fill_from_above(&mut slots, &covered_until, &mut spare);
                let span = |name| cell.number(name).unwrap_or(1);
                let further = (span(Attr::ColSpan).clamp(1, WIDEST_SPAN) - 1).min(spare);
                spare -= further;
                let x = slots.len();
                slots.push(Slot::Cell(cell));
                slots.resize(x + 1 + further, Slot::Empty);
                covered_until.resize(covered_until.len().max(slots.len()), 0);
                covered_until[x..slots.len()].fill(y.saturating_add(span(Attr::RowSpan)));
            }
            fill_from_above(&mut slots, &covered_until, &mut spare);
            while slots.pop_if(|slot| matches!(slot, Slot::Empty)).is_some() {}
            if page.shown(row).any(|it| page.role(it) == Role::Image) || page.has_text(row) {
                grid.push(slots);
            }
        }
        let has_header = grid.first().is_some_and(|row| is_header(page, row));
        Self { rows: grid, has_header }
    }

    pub(super) fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// A first row is the header, unless it is a name and its values like the rows below.
fn is_header<'d>(page: &View<'d>, row: &[Slot<'d>]) -> bool {
    match row {
        [Slot::Cell(name), Slot::Cell(value), ..] if name.tag() == "th" && value.tag() == "td" => {
            name.parent().parent().tag() == "thead" || !page.has_text(*name)
        }
        _ => true,
    }
}
