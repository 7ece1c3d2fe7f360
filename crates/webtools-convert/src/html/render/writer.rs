//! Lays out words as lines: breaks, the prefixes of quotes and lists, and inline marks.
//!
//! Everything but text is only promised until text arrives, so an empty element leaves no trace.

use std::borrow::Cow;

/// Quotes and lists deeper than this share a prefix, or each level would lengthen every line.
const LONGEST_PREFIX: usize = 24;

/// What separates the next text from the last.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

/// Where a break in the source cannot be a new line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Context {
    #[default]
    Flow,
    OneLine,
    Cell,
}

struct Mark {
    open: &'static str,
    close: Cow<'static, str>,
    is_open: bool,
}

struct Container {
    /// Starts the container's first line, and is then spent.
    marker: Option<String>,
    indent: &'static str,
}

#[derive(Default)]
pub(super) struct Writer {
    pub out: String,
    pub context: Context,
    /// Where the latest line starts.
    pub line_start: usize,
    gap: Gap,
    /// Nothing has been written since the start of a cell or a heading.
    is_fresh: bool,
    containers: Vec<Container>,
    /// How many containers have lasted since the latest line, and so mark a blank line after it.
    lasting: usize,
    marks: Vec<Mark>,
    /// The latest mark that was closed, and where it ends.
    closed: (&'static str, usize),
}

impl Writer {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self { out: String::with_capacity(bytes), ..Self::default() }
    }

    pub(super) fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Two line breaks in a row end a paragraph.
    pub(super) fn line_break(&mut self) {
        self.gap = if self.gap >= Gap::Line { Gap::Paragraph } else { Gap::Line };
    }

    /// Lets the next text follow more closely than was promised.
    pub(super) fn narrow_gap(&mut self, gap: Gap) {
        self.gap = self.gap.min(gap);
    }

    /// The character that the next text would touch.
    pub(super) fn touching(&self) -> Option<char> {
        self.out.chars().next_back().filter(|_| self.gap == Gap::None)
    }

    pub(super) fn starts_line(&self) -> bool {
        self.out.is_empty() || (self.gap >= Gap::Line && self.context == Context::Flow)
    }

    /// Whether the next text would be the first thing on its line that could be read as markup.
    pub(super) fn starts_bare_line(&self) -> bool {
        self.starts_line() && self.marks.is_empty() && self.context == Context::Flow
    }

    /// Starts a quote or a list item. `false` if it is too deep to get a prefix of its own.
    pub(super) fn enter(&mut self, marker: String, indent: &'static str) -> bool {
        let prefix: usize = self.containers.iter().map(|it| it.indent.len()).sum();
        let fits = prefix < LONGEST_PREFIX;
        if fits {
            self.containers.push(Container { marker: Some(marker), indent });
        }
        fits
    }

    pub(super) fn leave(&mut self) {
        self.containers.pop();
        self.lasting = self.lasting.min(self.containers.len());
    }

    pub(super) fn has_mark(&self, open: &str) -> bool {
        self.marks.iter().any(|mark| mark.open == open)
    }

    pub(super) fn open_mark(&mut self, open: &'static str, close: impl Into<Cow<'static, str>>) {
        self.marks.push(Mark { open, close: close.into(), is_open: false });
    }

    pub(super) fn close_mark(&mut self) {
        if let Some(mark) = self.marks.pop().filter(|mark| mark.is_open) {
            self.out.push_str(&mark.close);
            self.closed = (mark.open, self.out.len());
        }
    }

    /// Writes what has been promised, and gives the offset at which the new piece starts.
    pub(super) fn settle(&mut self) -> usize {
        let starts_line = self.starts_line();
        let gap = std::mem::take(&mut self.gap);
        if starts_line {
            self.new_line(gap);
        } else if gap >= Gap::Line && self.context == Context::Cell && !self.is_fresh {
            self.out.push_str("<br>");
        } else if gap > Gap::None && !self.is_fresh {
            self.out.push(' ');
        }
        self.is_fresh = false;
        let start = if starts_line { self.line_start } else { self.out.len() };
        for mark in self.marks.iter_mut().filter(|mark| !mark.is_open) {
            // `**a****b**` is not emphasis, so neighbours merge.
            let merges = matches!(mark.open, "*" | "**" | "~~")
                && std::mem::take(&mut self.closed) == (mark.open, self.out.len());
            if merges && !starts_line {
                self.out.truncate(self.out.len() - mark.open.len());
            } else {
                self.out.push_str(mark.open);
            }
            mark.is_open = true;
        }
        start.min(self.out.len())
    }

    fn interrupt_marks(&mut self) {
        for mark in self.marks.iter_mut().rev().filter(|mark| mark.is_open) {
            self.out.push_str(&mark.close);
            mark.is_open = false;
            // Emphasis goes on in the next line. A link's address is written once.
            if mark.open == "[" {
                (mark.open, mark.close) = ("", "".into());
            }
        }
    }

    fn new_line(&mut self, gap: Gap) {
        self.interrupt_marks();
        if !self.out.is_empty() {
            self.out.push('\n');
            if gap == Gap::Paragraph {
                self.blank_line(self.lasting);
            }
        }
        self.line_start = self.out.len();
        for container in &mut self.containers {
            self.out.push_str(container.marker.take().as_deref().unwrap_or(container.indent));
        }
        self.lasting = self.containers.len();
    }

    fn blank_line(&mut self, containers: usize) {
        self.out.extend(self.containers[..containers].iter().map(|it| it.indent));
        self.out.truncate(self.out.trim_end_matches(' ').len());
        self.out.push('\n');
    }

    /// Adds lines below the current one exactly as they are, but for the containers' prefix.
    pub(super) fn verbatim_lines<'t>(&mut self, lines: impl Iterator<Item = &'t str>) {
        let prefix: String = self.containers.iter().map(|it| it.indent).collect();
        for line in lines {
            self.out.push('\n');
            self.out.push_str(if line.is_empty() { prefix.trim_end() } else { &prefix });
            self.out.push_str(line);
        }
    }

    /// Starts a table cell or a heading's text: a gap promised at its start is dropped.
    pub(super) fn start_inside(&mut self, context: Context) {
        (self.context, self.is_fresh, self.gap) = (context, true, Gap::None);
    }

    pub(super) fn end_inside(&mut self) {
        (self.context, self.is_fresh, self.gap) = (Context::Flow, false, Gap::None);
    }

    /// Sets the inline marks aside, as none may stand before a fence, a `#` or a row's `|`.
    pub(super) fn suspend_marks(&mut self) -> SuspendedMarks {
        self.interrupt_marks();
        SuspendedMarks(std::mem::take(&mut self.marks))
    }

    pub(super) fn resume_marks(&mut self, marks: SuspendedMarks) {
        self.marks = marks.0;
    }
}

#[must_use]
pub(super) struct SuspendedMarks(Vec<Mark>);
