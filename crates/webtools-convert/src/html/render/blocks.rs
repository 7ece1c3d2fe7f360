//! Headings, lists, quotes, code blocks and tables.

use std::ops::Range;

use super::Renderer;
use super::writer::{Context, Gap};
use crate::Error;
use crate::html::attr::Attr;
use crate::html::code;
use crate::html::dom::Node;
use crate::html::table::{Grid, Slot};
use crate::html::view::Role;

/// A cell that spans rows is repeated in each, so that a row can be read alone, unless it is longer
/// than this.
const LONGEST_REPEAT: usize = 80;

impl<'r> Renderer<'r> {
    /// Lists stay tight, whatever blocks their items are made of.
    pub(super) fn block_gap(&mut self) {
        self.writer.gap(if self.list_depth > 0 { Gap::Line } else { Gap::Paragraph });
    }

    fn is_flowing(&self) -> bool {
        self.writer.context == Context::Flow
    }

    pub(super) fn block(&mut self, node: Node<'r>) -> Result<(), Error> {
        self.block_gap();
        if self.selection.sets_off(node) && self.markup && self.list_depth == 0 {
            self.put("---");
            self.block_gap();
        }
        if node.tag() == "dd" {
            self.writer.narrow_gap(Gap::Line);
        }
        self.children(node)?;
        self.block_gap();
        Ok(())
    }

    pub(super) fn tab_label(&mut self, label: &str) {
        self.block_gap();
        let mark = if self.markup && !label.is_empty() { "**" } else { "" };
        self.text(&format!("{mark}{label}{mark}"));
        self.block_gap();
    }

    pub(super) fn label(&mut self, node: Node<'r>) -> Result<(), Error> {
        self.block_gap();
        // A label with structure of its own, such as a signature, needs no more.
        let is_words = |node: Node<'_>| {
            matches!(self.page.role(node), Role::Text | Role::Inline | Role::Control)
        };
        if self.page.shown(node).all(is_words) {
            self.marked(node, "**")?;
        } else {
            self.children(node)?;
        }
        self.block_gap();
        Ok(())
    }

    pub(super) fn title(&mut self, title: &str) {
        if self.markup {
            self.put("# ");
        }
        self.text(title);
        self.writer.gap(Gap::Paragraph);
    }

    pub(super) fn heading(&mut self, node: Node<'r>, level: u8) -> Result<(), Error> {
        let has_content = self.page.has_text(node)
            || self.page.shown(node).any(|it| self.page.role(it) == Role::Math);
        // An unclosed heading swallows the blocks that follow it.
        let is_container =
            |it| matches!(self.page.role(it), Role::CodeBlock | Role::Table | Role::List);
        if !self.is_flowing() || !has_content || self.page.shown(node).any(is_container) {
            return self.block(node);
        }
        self.block_gap();
        // Ids inside a heading lead to the start of its line.
        self.at = node.end() - 1;
        let marks = self.writer.suspend_marks();
        self.put(if self.markup { &"###### "[6 - usize::from(level)..] } else { "" });
        self.writer.resume_marks(marks);
        // A heading that is a link is a headline to follow. One that only has links in it is a
        // signature or a sentence, which their addresses would bury.
        let mut links = self.page.shown(node).filter(|&it| self.page.role(it) == Role::Link);
        let is_headline = links.next().is_none_or(|link| {
            links.next().is_none() && 2 * self.page.line(link).len() >= self.page.line(node).len()
        });
        let were_plain = self.links_are_plain;
        self.links_are_plain |= !is_headline;
        self.writer.start_inside(Context::OneLine);
        self.children(node)?;
        self.writer.end_inside();
        self.links_are_plain = were_plain;
        self.block_gap();
        Ok(())
    }

    pub(super) fn list(&mut self, list: Node<'r>) -> Result<(), Error> {
        self.block_gap();
        let mut number = (list.tag() == "ol").then(|| list.number(Attr::Start).unwrap_or(1));
        for child in list.children() {
            if self.page.role(child) != Role::Item {
                self.node(child)?;
                continue;
            }
            if self.selection.keeps(child) {
                self.item(child, number)?;
            }
            number = number.map(|number| number.saturating_add(1));
        }
        self.block_gap();
        Ok(())
    }

    pub(super) fn item(&mut self, item: Node<'r>, number: Option<usize>) -> Result<(), Error> {
        self.writer.gap(Gap::Line);
        // An item that opens with a heading is a card or a step, and a bullet would hide the
        // heading from an outline.
        let first = self.page.shown(item).find(|&it| {
            matches!(self.page.role(it), Role::Heading(_)) || !it.text().trim().is_empty()
        });
        if first.is_some_and(|it| !it.is_text()) && self.list_depth == 0 && number.is_none() {
            return self.block(item);
        }
        let marker = number.map_or_else(|| "- ".to_owned(), |number| format!("{number}. "));
        let indent = &"      "[..marker.len().min(6)];
        let entered = self.markup && self.is_flowing() && self.writer.enter(marker, indent);
        self.list_depth += 1;
        self.children(item)?;
        self.list_depth -= 1;
        if entered {
            self.writer.leave();
        }
        self.writer.gap(Gap::Line);
        Ok(())
    }

    pub(super) fn quote(&mut self, quote: Node<'r>) -> Result<(), Error> {
        self.block_gap();
        let entered = self.markup && self.is_flowing() && self.writer.enter("> ".into(), "> ");
        self.children(quote)?;
        if entered {
            self.writer.leave();
        }
        self.writer.gap(Gap::Paragraph);
        Ok(())
    }

    pub(super) fn code_block(&mut self, listing: Node<'r>) {
        let text = code::text(self.page, listing);
        if text.is_empty() {
            return;
        }
        self.block_gap();
        self.at = listing.end() - 1;
        if self.is_flowing() {
            let marks = self.writer.suspend_marks();
            if self.markup {
                let fence = "`".repeat(longest_backtick_run(&text).max(2) + 1);
                self.put(&format!("{fence}{}", code::language(listing).unwrap_or_default()));
                self.writer.verbatim_lines(text.lines().chain([fence.as_str()]));
            } else {
                self.put(&text);
            }
            self.writer.resume_marks(marks);
        } else {
            for line in text.lines().filter(|line| !line.trim().is_empty()) {
                self.code_span(line);
                self.writer.gap(Gap::Line);
            }
        }
        self.block_gap();
    }

    pub(super) fn table(&mut self, table: Node<'r>) -> Result<(), Error> {
        if !self.is_flowing() {
            return self.block(table);
        }
        for caption in table.children().filter(|child| child.tag() == "caption") {
            self.node(caption)?;
        }
        let grid = Grid::new(self.page, table);
        let marks = self.writer.suspend_marks();
        self.writer.gap(Gap::Paragraph);
        let width = grid.width();
        let mut above = vec![0..0; width];
        for (y, row) in grid.rows.iter().enumerate() {
            if y == 0 && !grid.has_header && self.markup {
                self.put(&format!("|{}", " |".repeat(width)));
                self.header_rule(width);
            }
            self.row(row, &mut above)?;
            if y == 0 && grid.has_header && self.markup {
                // Cells beyond the header's width would be no part of the table.
                self.writer.out.push_str(&" |".repeat(width - row.len()));
                self.header_rule(width);
            }
        }
        self.writer.resume_marks(marks);
        self.writer.gap(Gap::Paragraph);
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
                    self.children(cell)?;
                    self.writer.end_inside();
                    *above = start..self.writer.out.len();
                }
                Slot::Above if above.len() > LONGEST_REPEAT => {
                    self.writer.out.push_str("(as above)")
                }
                Slot::Above => self.writer.out.extend_from_within(above.clone()),
                Slot::Empty => *above = 0..0,
            }
            if self.markup {
                let is_empty = self.writer.out.len() == start;
                self.writer.out.push_str(if is_empty { "|" } else { " |" });
            }
        }
        self.writer.gap(Gap::Line);
        Ok(())
    }
}

pub(super) fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
