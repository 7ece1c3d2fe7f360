//! What KaTeX draws when it is told to leave out its MathML.
//!
//! It builds everything from vertical lists, whose rows run from the bottom up. Read in the order of
//! the source, a fraction would be its denominator and then its numerator.

use super::tex::{self, Tex};
use crate::html::attr::Attr;
use crate::html::dom::Node;

/// The slash of `≠` and `∉`, which KaTeX's font has at a private code point.
const NEGATION: &str = "\u{e020}";

/// Newer releases put `katex-` before some of their classes.
fn is(node: Node<'_>, class: &str) -> bool {
    node.classes().any(|own| own.strip_prefix("katex-").unwrap_or(own) == class)
}

pub(super) fn read(node: Node<'_>) -> Tex {
    let none = Tex::default();
    let rows = || rows(node).map(read).collect::<Vec<_>>();
    let kind =
        ["mfrac", "msupsub", "op-limits", "munder", "mover", "sqrt", "overline", "underline"];
    let kind = kind.into_iter().chain(["accent", "mtable", "mult", "text", "vlist-t", "mop"]);
    match kind.into_iter().find(|&class| is(node, class)) {
        _ if node.text() == NEGATION => "\\not ".to_owned().into(),
        _ if node.is_text() && is_symbol(node) => tex::symbol(node.text()),
        _ if node.has_class("mathbb") => tex::apply("mathbb", &tex::symbol(&node.all_text())),
        _ if node.is_text() => node.text().replace('\u{200b}', "").into(),
        _ if node.attr(Attr::Style).is_some_and(|it| it.contains("transparent")) => none,
        Some("mfrac") => match rows().as_slice() {
            [bottom, bar @ .., top] => tex::fraction(top, bottom, !bar.is_empty()),
            rows => tex::row(rows.to_vec()),
        },
        Some("msupsub") => {
            let scripts = match rows().as_slice() {
                [below, above] => tex::bare_scripts(below, above),
                [below] if hangs(node) => tex::bare_scripts(below, &none),
                rows => tex::bare_scripts(&none, &tex::row(rows.to_vec())),
            };
            // Scripts that have an empty base come before what follows.
            let is_empty = node.id == node.parent().id + 2 && !node.at(node.id - 1).is_text();
            format!("{}{scripts}", if is_empty { "{}" } else { "" }).into()
        }
        Some(kind @ ("op-limits" | "munder" | "mover")) => match rows().as_slice() {
            [below, base, above] => tex::limits(base, below, above),
            [below, base] if kind == "munder" || (kind != "mover" && is_above_first(node)) => {
                tex::limits(base, below, &none)
            }
            [base, above] => tex::limits(base, &none, above),
            rows => tex::row(rows.to_vec()),
        },
        Some("sqrt") => {
            let index = node.child_elements().find(|&it| is(it, "root"));
            tex::root(&tex::row(rows()), &index.map(read).unwrap_or_default())
        }
        Some(bar @ ("overline" | "underline")) => tex::apply(bar, &tex::row(rows())),
        Some("accent") => match rows().as_slice() {
            // Arrows and the wide accents are drawings, with no character to tell them apart.
            [base, mark] if mark.is("") => tex::apply(
                if node.descendants().any(|it| is(it, "overlay")) { "vec" } else { "widehat" },
                base,
            ),
            [base, mark] => tex::limits(base, &none, mark),
            rows => tex::row(rows.to_vec()),
        },
        Some("mtable") => matrix(node),
        Some("mult") => tall_bracket(node),
        Some("text") => tex::text(&node.all_text()),
        Some("vlist-t") if is_cancelled(node) => {
            tex::apply("cancel", &tex::row(node.children().map(read)))
        }
        _ => tex::row(node.children().map(read)),
    }
}

fn is_symbol(text: Node<'_>) -> bool {
    ["mop", "mopen", "mclose", "delimsizing"].iter().any(|class| is(text.parent(), class))
}

fn list(node: Node<'_>) -> Option<Node<'_>> {
    node.child_elements().find(|&it| is(it, "vlist-t"))
}

/// The rows of the vertical list that `node` holds.
fn rows(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let column = list(node).and_then(|it| it.child_elements().next()?.child_elements().next());
    column.into_iter().flat_map(Node::child_elements)
}

/// Whether the list reaches below the baseline, as it does for a subscript.
fn hangs(node: Node<'_>) -> bool {
    list(node).is_some_and(|it| is(it, "vlist-t2"))
}

/// Whether the operator is the upper of two rows, so that the other is a limit below it.
fn is_above_first(limits: Node<'_>) -> bool {
    let is_small = |row: Node<'_>| row.child_elements().any(|it| is(it, "sizing"));
    rows(limits).next().is_some_and(is_small)
}

fn is_cancelled(list: Node<'_>) -> bool {
    /// In nodes: the wrappers of the last row's drawing.
    const LAST_ROW: usize = 12;
    let last = (list.id..list.end()).rev().take(LAST_ROW).map(|id| list.at(id));
    last.filter_map(|it| it.attr(Attr::Source)).any(|source| source.starts_with("<line"))
}

/// A matrix is drawn column by column, each from the top.
fn matrix(table: Node<'_>) -> Tex {
    let mut grid: Vec<Vec<Tex>> = Vec::new();
    for column in table.child_elements() {
        for (y, cell) in rows(column).enumerate() {
            grid.resize_with(grid.len().max(y + 1), Vec::new);
            grid[y].push(read(cell));
        }
    }
    tex::matrix(&grid.iter().map(|cells| tex::matrix_row(cells)).collect::<Vec<_>>())
}

/// A bracket that is too tall for the font is a drawing, which its width gives away.
fn tall_bracket(bracket: Node<'_>) -> Tex {
    let width = bracket.descendants().find_map(|it| it.attr(Attr::Width));
    let (open, close) = match width.unwrap_or_default() {
        "0.333em" => ("|", "|"),
        "0.556em" => ("‖", "‖"),
        "0.667em" => ("[", "]"),
        "0.875em" => ("(", ")"),
        _ => ("{", "}"),
    };
    tex::symbol(if is(bracket.parent(), "mclose") { close } else { open })
}
