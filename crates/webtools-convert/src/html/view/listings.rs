//! Which elements are listings of code, and which of their parts are not code.

use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;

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

/// Whether an element other than `<pre>` holds a listing.
pub(super) fn is_listing(node: Node<'_>) -> bool {
    let is_monospace = node.is(Hints::MONOSPACE) || node.tag() == "code";
    let is_declared = node.is(Hints::LISTING) || (is_monospace && node.is(Hints::KEEPS_SPACES));
    let breaks_line = |it: Node<'_>| matches!(it.tag(), "br" | "div") || it.text().contains('\n');
    // A wrapper around a real `<pre>` also holds its caption and buttons. An editor has one a line.
    let is_prose = |it: Node<'_>| {
        matches!(it.tag(), "p" | "h2" | "h3") || (it.tag() == "pre" && !it.is(Hints::LINE))
    };
    (is_declared || has_an_element_a_line(node))
        && !node.descendants().any(is_prose)
        && (!is_declared || node.descendants().any(breaks_line))
}

/// Verse is marked up by the line too, so something must also speak of code.
fn has_an_element_a_line(node: Node<'_>) -> bool {
    /// In nodes: a line's wrappers, its number and its mark.
    const LINE_START: usize = 8;
    let Some(first) = node.child_elements().next() else { return false };
    let speaks_of_code = |it: Node<'_>| it.is(Hints::CODE | Hints::MONOSPACE);
    if !(first.is(Hints::LINE) || speaks_of_code(node)) || node.tag() == "code" {
        return false;
    }
    let is_code = |it: Node<'_>| matches!(it.tag(), "code" | "pre") || it.is(Hints::GUTTER);
    let starts_as_code =
        |line: Node<'_>| is_code(line) || line.descendants().take(LINE_START).any(is_code);
    let is_line = |it: Node<'_>| match it.tag() {
        "" => it.text().trim().is_empty(),
        "br" => true,
        "div" if it.is(Hints::ADDED | Hints::REMOVED) => true,
        tag => it.is(Hints::LINE) || (tag == "div" && starts_as_code(it)),
    };
    (speaks_of_code(node) || speaks_of_code(node.parent()) || starts_as_code(first))
        && node.child_elements().nth(1).is_some()
        && node.children().all(is_line)
}

pub(super) fn is_copy_button(button: Node<'_>) -> bool {
    let says_copy =
        |text: &str| text.as_bytes().windows(4).any(|word| word.eq_ignore_ascii_case(b"copy"));
    [Attr::AriaLabel, Attr::Title].iter().any(|&name| button.attr(name).is_some_and(says_copy))
        || button.descendants().take(8).any(|node| {
            matches!(node.text().trim(), "Copy" | "Copy code" | "Copied!" | "Copy to clipboard")
        })
}

/// Whether a link in a `<pre>` stands outside its `<code>`, as one that runs the example does.
pub(super) fn is_beside_code(link: Node<'_>) -> bool {
    let listing = link.parent();
    listing.tag() == "pre"
        && listing.children().take(8).all(|it| {
            matches!(it.tag(), "a" | "code" | "button")
                || (it.is_text() && it.text().trim().is_empty())
        })
        && listing.children().take(8).any(|it| it.tag() == "code")
}

/// A column of line numbers, or one line's number.
pub(in crate::html) fn is_gutter(node: Node<'_>) -> bool {
    let has_pre = |cell: Node<'_>| cell.descendants().any(|it| it.tag() == "pre");
    let beside_code =
        || node.tag() == "td" && has_pre(node) && node.following_siblings().any(has_pre);
    let is_number = |c: char| c.is_ascii_digit() || c.is_whitespace();
    // The same names mark a whole listing that has line numbers, and a line that is blank.
    let is_line = matches!(node.tag(), "code" | "pre") || node.is(Hints::LINE);
    !is_line
        && node.descendants().all(|it| it.text().chars().all(is_number))
        && (node.is(Hints::GUTTER) || is_named_by_its_number(node) || beside_code())
        && (node.tag() == "td" || node.descendants().any(|it| !it.text().trim().is_empty()))
}

/// As in `<a id=L7>7</a>`, and in a cell that leaves a style sheet to draw the number.
fn is_named_by_its_number(node: Node<'_>) -> bool {
    let names = [Attr::Id, Attr::Name, Attr::Href, Attr::LineNumber];
    let parts = || [node].into_iter().chain(node.descendants().take(3));
    let Some(name) = parts().find_map(|it| names.into_iter().find_map(|name| it.attr(name))) else {
        return false;
    };
    let text = node.all_text();
    let number = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    match text.trim().trim_start_matches('0') {
        "" => node.tag() == "td" && !number.is_empty(),
        digits => digits == number.trim_start_matches('0'),
    }
}

/// Whether an element says nothing but three or more numbers in sequence.
pub(super) fn counts_lines(node: Node<'_>) -> bool {
    let words = node.descendants().flat_map(|it| it.text().split_whitespace());
    let mut numbers = words.map(|word| word.parse::<u32>().ok());
    let Some(Some(first)) = numbers.next() else { return false };
    let next = |last: u32, number: Option<u32>| number.filter(|&it| it.wrapping_sub(last) == 1);
    numbers.try_fold(first, next).is_some_and(|last| last.wrapping_sub(first) >= 2)
}
