//! Tables of data.

use std::ops::Range;

use super::Renderer;
use super::writer::{Context, Gap};
use crate::Error;
use crate::html::dom::Node;
use crate::html::table::{Grid, Slot};
use crate::html::view::Role;
use crate::markup::LONGEST_REPEAT;

impl<'r> Renderer<'r> {
    pub(super) fn table(&mut self, table: Node<'r>) -> Result<(), Error> {
        if !self.is_flowing() {
            return self.block(table);
        }
        if self.page.join_of(table).is_some_and(|join| join.second.id == table.id) {
            return Ok(());
        }
        for caption in table.children().filter(|child| child.tag() == "caption") {
            self.node(caption)?;
        }
        let grid = Grid::new(self.page, table);
        let marks = self.writer.suspend_marks();
        self.writer.gap(Gap::Paragraph);
        let width = grid.width();
        let mut above = vec![0..0; width];
        let mut start = None;
        for (y, row) in grid.rows.iter().enumerate() {
            if y == 0 && !grid.has_header && self.markup {
                self.put(&format!("|{}", " |".repeat(width)));
                start = Some(self.writer.line_start);
                self.header_rule(width);
            }
            self.row(row, &mut above)?;
            start.get_or_insert(self.writer.line_start);
            if y == 0 && grid.has_header && self.markup {
                // Cells beyond the header's width would be no part of the table.
                self.writer.out.push_str(&" |".repeat(width - row.len()));
                self.header_rule(width);
            }
        }
        self.structure.tables.extend(start.map(|start| start..self.writer.out.len()));
        self.writer.resume_marks(marks);
        self.writer.gap(Gap::Paragraph);
        Ok(())
    }

    fn cell(&mut self, cell: Node<'r>) -> Result<(), Error> {
        let strikes = self.page.is_struck(cell) || self.page.is_struck(cell.parent());
        let mark = if strikes { "~~" } else { "" };
        self.writer.open_mark(mark, mark);
        if self.page.role(cell) == Role::Link {
            self.link(cell)?
        } else {
            self.children(cell)?
        }
        self.writer.close_mark();
        Ok(())
    }

    fn header_rule(&mut self, width: usize) {
        self.writer.gap(Gap::Line);
        self.put(&format!("|{}", "---|".repeat(width)));
        self.writer.gap(Gap::Line);
    }

    /// `above` holds where the latest cell of each column stands in the output.
    fn row(&mut self, row: &[Slot<'r>], above: &mut [Range<usize>]) -> Result<(), Error> {
        if let Some(Slot::Cell(first)) = row.iter().find(|slot| matches!(slot, Slot::Cell(_))) {
            self.at = self.at.max(first.id);
        }
        self.put(if self.markup { "|" } else { "" });
        let mut left = 0..0;
        for (x, (slot, above)) in row.iter().zip(above).enumerate() {
            self.writer.out.push_str(match (self.markup, x) {
                (true, _) => " ",
                (false, 0) => "",
                (false, _) => "\t",
            });
            let start = self.writer.out.len();
            match *slot {
                Slot::Cell(cell) => {
                    // Plain text has no `<br>`, so there a cell's lines run on as a heading's do.
                    self.writer.start_inside(if self.markup {
                        Context::Cell
                    } else {
                        Context::OneLine
                    });
                    self.cell(cell)?;
                    self.writer.end_inside();
                    *above = start..self.writer.out.len();
                }
                Slot::Above if above.len() > LONGEST_REPEAT => {
                    self.writer.out.push_str("(as above)")
                }
                Slot::Above => self.writer.out.extend_from_within(above.clone()),
                Slot::Left => {
                    *above = left;
                    match above.len() {
                        ..=LONGEST_REPEAT => self.writer.out.extend_from_within(above.clone()),
                        _ => self.writer.out.push_str("(as left)"),
                    }
                }
                Slot::Empty => *above = 0..0,
            }
            left = above.clone();
            if self.markup {
                let is_empty = self.writer.out.len() == start;
                self.writer.out.push_str(if is_empty { "|" } else { " |" });
            }
        }
        self.writer.gap(Gap::Line);
        Ok(())
    }
}
