//! The exact text of a listing, and its language.

use super::attr::Attr;
use super::dom::{Node, NodeId};
use super::hints::Hints;
use super::view::listings::is_gutter;
use super::view::{Role, View};

pub(super) struct Listing {
    /// With its own whitespace, and without line numbers or buttons.
    pub text: String,
    /// Whether each line starts with a `+`, a `-` or a space that the page showed only by colour.
    pub is_diff: bool,
    /// For each line, the last node that starts on it or before.
    pub last_nodes: Vec<NodeId>,
}

impl Listing {
    pub(super) fn read<'v>(page: &'v View<'v>, listing: Node<'v>) -> Self {
        let mut lines = Lines {
            page,
            done: Vec::new(),
            line: Line::default(),
            line_ended: false,
            reached: listing.id,
        };
        lines.push(page.text(listing), Side::Both);
        lines.children(listing, Side::Both);
        lines.end_line();
        let is_diff = !lines.done.iter().all(Line::shows_its_change);
        let (mut text, mut last_nodes) = (String::new(), Vec::new());
        for line in &lines.done {
            let start = text.len();
            line.write(is_diff, &mut text);
            last_nodes.extend(text[start..].matches('\n').map(|_| line.last_node));
        }
        let text = text.replace('\u{a0}', " ").replace('\u{200b}', "");
        let first_line = text.find(|c: char| !c.is_whitespace()).unwrap_or(text.len());
        let start = text[..first_line].rfind('\n').map_or(0, |at| at + 1);
        last_nodes.drain(..text[..start].matches('\n').count());
        Self { text: text[start..].trim_end().to_owned(), is_diff, last_nodes }
    }
}

/// The versions of a file that some text belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Both,
    Old,
    New,
}

/// A line in both versions, which are the same unless the listing is a diff.
#[derive(Default)]
struct Line {
    old: String,
    new: String,
    last_node: NodeId,
}

impl Line {
    /// Whether the line is unchanged, or already has its sign as a highlighted patch does.
    fn shows_its_change(&self) -> bool {
        match (self.old.trim(), self.new.trim()) {
            (old, new) if old == new => true,
            (_, "") => self.old.starts_with(['-', '<']),
            ("", _) => self.new.starts_with(['+', '>']),
            _ => false,
        }
    }

    fn write(&self, is_diff: bool, out: &mut String) {
        let (has_old, has_new) = (!self.old.trim().is_empty(), !self.new.trim().is_empty());
        if self.old == self.new || !(has_old || has_new) || !is_diff {
            let text = if has_new || !has_old { &self.new } else { &self.old };
            return out.extend([if is_diff && has_new { " " } else { "" }, text, "\n"]);
        }
        for (sign, text, exists) in [("-", &self.old, has_old), ("+", &self.new, has_new)] {
            out.extend(exists.then_some([sign, text, "\n"]).into_iter().flatten());
        }
    }
}

struct Lines<'v> {
    page: &'v View<'v>,
    done: Vec<Line>,
    line: Line,
    /// An element has just ended a line, so a newline in the source would end it twice.
    line_ended: bool,
    /// The furthest node that has been read.
    reached: NodeId,
}

impl<'v> Lines<'v> {
    fn children(&mut self, parent: Node<'v>, side: Side) {
        // Between table rows, or lines that are blocks, whitespace only lays out the source.
        let is_laid_out = |it: Node<'_>| self.page.role(it).is_block();
        let lays_out = parent.tag() != "pre"
            && parent.child_elements().next().is_some_and(is_laid_out)
            && parent.children().all(|it| it.text().trim().is_empty());
        let has_code_lines = has_code_lines(parent);
        for node in parent.children() {
            let (role, side) = (self.page.role(node), side_of(node).unwrap_or(side));
            if matches!(role, Role::Text | Role::LineBreak) {
                self.reached = node.id;
            }
            match role {
                Role::Text if lays_out && node.is_text() => {}
                Role::Text => self.push(self.page.text(node), side),
                Role::LineBreak => self.end_line(),
                Role::Skip => {}
                _ if node.tag() == "button" || self.is_number(node) => {}
                _ if has_code_lines || is_line(node, role) => self.line(node, side),
                _ => self.children(node, side),
            }
        }
    }

    /// A number in the code may be a link to itself too, but does not start its line.
    fn is_number(&self, node: Node<'_>) -> bool {
        (self.is_at_start() || node.is(Hints::GUTTER)) && is_gutter(node)
    }

    fn is_at_start(&self) -> bool {
        self.line.old.is_empty() && self.line.new.is_empty()
    }

    fn line(&mut self, line: Node<'v>, side: Side) {
        if !self.is_at_start() {
            self.end_line();
        }
        let start = self.done.len();
        self.line_ended = false;
        if line.tag() == "tr" {
            self.row(line, side);
        } else {
            self.children(line, side);
        }
        if self.done.len() == start || !self.is_at_start() {
            self.reached = line.end() - 1;
            self.end_line();
            self.line_ended = true;
        }
    }

    /// A row has numbers, perhaps a sign, and code. A diff in two columns has all that twice.
    fn row(&mut self, row: Node<'v>, mut side: Side) {
        let page = self.page;
        let cells = || row.child_elements().filter(|&it| page.role(it) != Role::Skip);
        let is_code = |cell: &Node<'v>| !is_gutter(*cell) && !is_sign(page, *cell);
        let rest = || cells().skip_while(|it| !is_code(it));
        if cells().filter(is_code).count() == 2 && !rest().all(|it| is_code(&it)) {
            let text = |cell| page.shown(cell).map(|it| page.text(it)).collect::<String>();
            let mut halves =
                cells().filter(is_code).map(|cell| text(cell).trim_end().replace('\n', ""));
            let [old, new] = [(); 2].map(|()| halves.next().unwrap_or_default());
            self.line = Line { old, new, ..Line::default() };
            return;
        }
        for cell in cells().filter(|&it| !is_gutter(it)) {
            if is_sign(page, cell) {
                let marked = cell.and_descendants().find_map(|it| it.attr(Attr::Change));
                side = side_named(marked.unwrap_or(&page.line(cell))).unwrap_or(side);
            } else {
                self.children(cell, side_of(cell).unwrap_or(side));
            }
        }
    }

    fn push(&mut self, text: &str, side: Side) {
        let repeats =
            !text.is_empty() && std::mem::take(&mut self.line_ended) && text.starts_with('\n');
        for (index, part) in text[usize::from(repeats)..].split('\n').enumerate() {
            if index > 0 {
                self.end_line();
            }
            self.line.old.push_str(if side == Side::New { "" } else { part });
            self.line.new.push_str(if side == Side::Old { "" } else { part });
        }
    }

    fn end_line(&mut self) {
        self.done.push(Line { last_node: self.reached, ..std::mem::take(&mut self.line) });
        self.line_ended = false;
    }
}

fn side_of(node: Node<'_>) -> Option<Side> {
    match node.tag() {
        "" => None,
        "ins" => Some(Side::New),
        "del" | "s" | "strike" => Some(Side::Old),
        _ if node.is(Hints::ADDED) != node.is(Hints::REMOVED) => {
            Some(if node.is(Hints::ADDED) { Side::New } else { Side::Old })
        }
        _ => side_named(node.attr(Attr::Change)?),
    }
}

fn side_named(change: &str) -> Option<Side> {
    match change {
        "+" => Some(Side::New),
        "-" | "−" => Some(Side::Old),
        _ if Hints::of_name(change).contains(Hints::ADDED) => Some(Side::New),
        _ => Hints::of_name(change).contains(Hints::REMOVED).then_some(Side::Old),
    }
}

/// Whether a cell is only there for the `+` or the `-` of the code that follows it.
fn is_sign<'v>(page: &View<'v>, cell: Node<'v>) -> bool {
    cell.size() <= 4
        && !cell.classes().any(|class| class.contains("code") || class.contains("content"))
        && cell.following_siblings().any(|it| !it.is_text())
        && matches!(page.line(cell).as_str(), "" | "+" | "-" | "−")
}

/// Whether each line is a `<code>` of its own, with nothing between them.
fn has_code_lines(parent: Node<'_>) -> bool {
    let breaks = |it: Node<'_>| it.tag() == "br" || it.text().contains('\n');
    let is_one_line = |it: Node<'_>| it.tag() == "code" && !it.descendants().any(breaks);
    // Other highlighters give each token a `<code>`, whose class tells what it is.
    let class = || parent.children().next().and_then(|it| it.attr(Attr::Class));
    parent.tag() == "pre"
        && parent.children().nth(1).is_some()
        && parent.children().all(|it| is_one_line(it) && it.attr(Attr::Class) == class())
}

fn is_line(node: Node<'_>, role: Role) -> bool {
    (role.is_block() && !matches!(node.tag(), "td" | "code")) || node.is(Hints::LINE)
}

/// The language that the listing, its `<code>` or a close wrapper names.
pub(super) fn language(listing: Node<'_>) -> Option<&str> {
    let inner = listing.descendants().take(12).filter(|it| matches!(it.tag(), "code" | "pre"));
    let mut nodes = inner.chain([listing]).chain(listing.ancestors().take(3));
    let is_name = |name: &&str| {
        (1..=20).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+#-_.".contains(c))
            && !matches!(*name, "none" | "default" | "text" | "plain" | "plaintext" | "undefined")
    };
    nodes.find_map(|node| named_language(node, listing).filter(is_name))
}

fn named_language<'d>(node: Node<'d>, listing: Node<'d>) -> Option<&'d str> {
    // On a wrapper, `lang-en` and `data-lang` are as likely to name a human language.
    let is_own = listing.contains(node.id);
    let prefixed = |class: &'d str| {
        let prefixes = ["language-", "highlight-source-", "highlight-", "lang-"];
        prefixes[..if is_own { 4 } else { 3 }].iter().find_map(|it| class.strip_prefix(it))
    };
    let after_marker = || {
        let is_marker =
            |class| matches!(class, "brush:" | "sourceCode" | "syntaxhighlighter" | "hljs");
        node.classes()
            .skip_while(|&class| !is_marker(class))
            .nth(1)
            .map(|it| it.trim_end_matches(';'))
    };
    (node.attr(Attr::Language).filter(|name| is_own || name.len() > 2))
        .or_else(|| node.classes().find_map(prefixed))
        .or_else(after_marker)
        .or_else(|| node.has_class("rust").then_some("rust"))
}
