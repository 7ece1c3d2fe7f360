//! Code listings: finding them, their exact text and their language.

use super::attr::Attr;
use super::dom::Node;
use super::view::{Role, View};

/// A `<code>` of several lines that has its parent to itself.
pub(super) fn stands_alone(code: Node<'_>) -> bool {
    let breaks_line = |node: Node<'_>| node.tag() == "br" || node.text().trim().contains('\n');
    let parent = code.parent();
    parent.end() - code.end() <= 1
        && code.id - parent.id <= 2
        && parent.children().all(|child| child.text().trim().is_empty())
        && !matches!(parent.tag(), "a" | "td" | "th" | "dt" | "span")
        && code.descendants().any(breaks_line)
}

/// The classes with which editors and highlighters mark a listing that has no `<pre>`.
pub(super) fn is_listing_class(class: &str) -> bool {
    matches!(class, "cm-content" | "CodeMirror-code" | "view-lines" | "w3-code" | "codeblock")
        || matches!(class, "code-block" | "hljs" | "react-code-lines")
}

/// Whether an element other than `<pre>` holds a listing.
pub(super) fn is_listing(node: Node<'_>, has_listing_class: bool) -> bool {
    let (mut keeps_spaces, mut monospace) = (false, node.tag() == "code");
    for (property, value) in node.styles() {
        keeps_spaces |= property.eq_ignore_ascii_case("white-space") && value.starts_with("pre");
        monospace |= property.eq_ignore_ascii_case("font-family") && value.contains("monospace");
    }
    let breaks_line = |it: Node<'_>| matches!(it.tag(), "br" | "div") || it.text().contains('\n');
    // A wrapper around a real `<pre>` also holds its caption and buttons. An editor has one a line.
    let wraps = |it: Node<'_>| it.tag() == "pre" && !it.has_class("CodeMirror-line");
    (has_listing_class || (keeps_spaces && monospace))
        && !node.descendants().any(|it| wraps(it) || matches!(it.tag(), "p" | "h2" | "h3"))
        && node.descendants().any(breaks_line)
}

pub(super) fn is_copy_button(button: Node<'_>) -> bool {
    let says_copy =
        |text: &str| text.as_bytes().windows(4).any(|word| word.eq_ignore_ascii_case(b"copy"));
    [Attr::AriaLabel, Attr::Title].iter().any(|&name| button.attr(name).is_some_and(says_copy))
        || button.descendants().take(8).any(|node| {
            matches!(node.text().trim(), "Copy" | "Copy code" | "Copied!" | "Copy to clipboard")
        })
}

/// A column of line numbers, or one line's number.
pub(super) fn is_gutter(node: Node<'_>) -> bool {
    const NAMES: [&str; 8] =
        ["gutter", "lineno", "linenum", "line-num", "line_num", "blob-num", "ln-num", "nums"];
    let names_gutter = |class: &str| {
        matches!(class, "ln" | "lnt" | "gl") || {
            let class = class.to_ascii_lowercase();
            NAMES.iter().any(|name| class.contains(name))
        }
    };
    let is_number = |c: char| c.is_ascii_digit() || c.is_whitespace();
    let unselectable = || node.styles().any(|style| style == ("user-select", "none"));
    let has_pre = |cell: Node<'_>| cell.descendants().any(|it| it.tag() == "pre");
    let beside_code =
        || node.tag() == "td" && has_pre(node) && node.following_siblings().any(has_pre);
    node.descendants().all(|it| it.text().chars().all(is_number))
        && (node.classes().any(names_gutter) || unselectable() || beside_code())
        // The same names mark a whole listing that has line numbers, and a line that is blank.
        && !matches!(node.tag(), "code" | "pre")
        && (node.tag() == "td" || node.descendants().any(|it| !it.text().trim().is_empty()))
}

/// The listing's text, with its own whitespace and without gutters or buttons.
pub(super) fn text(page: &View<'_>, listing: Node<'_>) -> String {
    let mut text = Listing::default();
    text.read(page, listing);
    let text = text.text.replace('\u{a0}', " ").replace('\u{200b}', "");
    let first_line = text.find(|c: char| !c.is_whitespace()).unwrap_or(text.len());
    let start = text[..first_line].rfind('\n').map_or(0, |at| at + 1);
    text[start..].trim_end().to_owned()
}

#[derive(Default)]
struct Listing {
    text: String,
    /// An element has just ended a line, so a newline in the source would end it twice.
    line_ended: bool,
}

impl Listing {
    fn read(&mut self, page: &View<'_>, parent: Node<'_>) {
        // Between table rows, or lines that are blocks, whitespace only lays out the source.
        let lays_out = parent.tag() != "pre"
            && parent.child_elements().next().is_some_and(|it| page.role(it).is_block());
        for node in parent.children() {
            match page.role(node) {
                Role::Text if lays_out && node.text().trim().is_empty() => {}
                Role::Text => self.push(node.text()),
                Role::LineBreak => {
                    self.text.push('\n');
                    self.line_ended = false;
                }
                Role::Skip => {}
                _ if node.tag() == "button" || is_gutter(node) => {}
                role if is_line(node, role) => self.line(page, node),
                _ => self.read(page, node),
            }
        }
    }

    fn line(&mut self, page: &View<'_>, line: Node<'_>) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        let start = self.text.len();
        self.line_ended = false;
        self.read(page, line);
        if self.text.len() == start || !self.text.ends_with('\n') {
            self.text.push('\n');
            self.line_ended = true;
        }
    }

    fn push(&mut self, text: &str) {
        let repeats = std::mem::take(&mut self.line_ended) && text.starts_with('\n');
        self.text.push_str(&text[usize::from(repeats)..]);
    }
}

fn is_line(node: Node<'_>, role: Role) -> bool {
    let is_line_class = |class| matches!(class, "line" | "code-line" | "token-line" | "ec-line");
    (role.is_block() && !matches!(node.tag(), "td" | "code")) || node.classes().any(is_line_class)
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
