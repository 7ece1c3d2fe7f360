//! Paragraphs, headings, labels, quotes and code blocks.

use super::Renderer;
use super::writer::{Context, Gap};
use crate::html::code::{self, Listing};
use crate::html::dom::Node;
use crate::html::select::Label;
use crate::html::view::Role;
use crate::{Error, HeadingSpan};

impl<'r> Renderer<'r> {
    /// Lists stay tight, whatever blocks their items are made of.
    pub(super) fn block_gap(&mut self) {
        self.writer.gap(if self.list_depth > 0 { Gap::Line } else { Gap::Paragraph });
    }

    pub(super) fn is_flowing(&self) -> bool {
        self.writer.context == Context::Flow
    }

    pub(super) fn block(&mut self, node: Node<'r>) -> Result<(), Error> {
        self.block_gap();
        if node.tag() == "dd" {
            self.writer.narrow_gap(Gap::Line);
        }
        if let Some(heading) = self.late_heading(node) {
            self.node(heading)?;
            node.children().filter(|it| it.id != heading.id).try_for_each(|it| self.node(it))?;
        } else {
            self.children(node)?;
        }
        self.block_gap();
        Ok(())
    }

    /// Writes what the page shows only by a post's frame or a figure's place.
    pub(super) fn introduce(&mut self, node: Node<'r>, label: Label) {
        if self.page.role(node).is_block() {
            self.block_gap();
        }
        if label == Label::Score {
            self.writer.gap(Gap::Space);
            return self.text("Score: ");
        }
        if self.list_depth == 0 && self.is_flowing() {
            self.put("---");
            self.block_gap();
        }
        if label == Label::AcceptedAnswer {
            self.text("Accepted answer");
            self.block_gap();
        }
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
                && !node.text().contains('*')
        };
        if self.page.shown(node).all(is_words) {
            self.marked(node, "**")?;
        } else {
            self.children(node)?;
        }
        self.block_gap();
        Ok(())
    }

    /// Ends the main content with the names of what it lacks.
    pub(super) fn name_omitted(&mut self, names: &[String]) {
        if !names.is_empty() {
            self.writer.gap(Gap::Paragraph);
            self.text(&format!("[Also in format=full: {}]", names.join("; ")));
        }
    }

    pub(super) fn title(&mut self, title: &str) {
        if self.markup {
            self.put("# ");
        }
        self.text(title);
        self.record_heading(1);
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
        self.record_heading(level);
        self.block_gap();
        Ok(())
    }

    /// Records the current line as a heading, unless a quote or a list item holds it.
    fn record_heading(&mut self, level: u8) {
        let line = self.writer.line_start..self.writer.out.len();
        let written = &self.writer.out[line.clone()];
        // Markdown allows a heading three spaces of indent.
        if self.markup && written.bytes().take(4).find(|&byte| byte != b' ') == Some(b'#') {
            self.structure.headings.push(HeadingSpan { level, line });
        }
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
        let Listing { text, is_diff, last_nodes } = Listing::read(self.page, listing);
        if text.is_empty() {
            return;
        }
        self.block_gap();
        if self.is_flowing() {
            let marks = self.writer.suspend_marks();
            let fence = "`".repeat(longest_backtick_run(&text).max(2) + 1);
            let mut lines = text.lines().zip(last_nodes);
            if self.markup {
                let language = if is_diff { Some("diff") } else { code::language(listing) };
                // The `<code>` in a `<pre>` is the listing too, and not its first line.
                let inner = listing.children().take(1).find(|it| it.tag() == "code");
                self.at =
                    self.at.max(inner.filter(|it| it.end() == listing.end()).map_or(0, |it| it.id));
                self.put(&format!("{fence}{}", language.unwrap_or_default()));
            } else if let Some((first, last_node)) = lines.next() {
                self.at = self.at.max(last_node);
                self.put(first);
            }
            for (line, last_node) in lines {
                self.written.note(last_node, self.writer.out.len() + 1);
                self.writer.verbatim_lines([line].into_iter());
            }
            self.writer.verbatim_lines(self.markup.then_some(fence.as_str()).into_iter());
            self.writer.resume_marks(marks);
        } else {
            self.at = listing.end() - 1;
            for line in text.lines().filter(|line| !line.trim().is_empty()) {
                self.code_span(line);
                self.writer.gap(Gap::Line);
            }
        }
        self.block_gap();
    }
}

pub(super) fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
