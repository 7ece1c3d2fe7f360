//! Presentation MathML.

use super::tex::{self, Tex};
use crate::html::attr::Attr;
use crate::html::dom::Node;

/// An element's name, less the prefix that XHTML and journals give it.
pub(super) fn name(node: Node<'_>) -> &str {
    node.tag().rsplit(':').next().unwrap_or_default()
}

pub(super) fn read(node: Node<'_>) -> Tex {
    let parts = || node.children().filter(|it| !it.is_text() || !it.text().trim().is_empty());
    let all = || parts().map(read).collect::<Vec<_>>();
    match name(node) {
        "" => tex::symbol(node.text()),
        "annotation" | "annotation-xml" => Tex::default(),
        "mtext" | "ms" => tex::text(&node.all_text()),
        "mn" if follows_number(node) => format!(" {}", tex::row(all())).into(),
        "semantics" | "maction" => parts().next().map(read).unwrap_or_default(),
        "mfenced" => fenced(node, all()),
        "menclose" => enclosed(node.attr(Attr::Notation).unwrap_or("longdiv"), &tex::row(all())),
        "mmultiscripts" => {
            let split = parts().position(|it| name(it) == "mprescripts");
            multiscripts(&all(), split)
        }
        name => {
            let thickness =
                node.attr(Attr::LineThickness).map(|it| it.trim_end_matches(char::is_alphabetic));
            compose(name, &all(), thickness.is_none_or(|it| it.parse() != Ok(0.0)))
        }
    }
}

fn follows_number(number: Node<'_>) -> bool {
    let before = number.at(number.id - 1).parent();
    let is_row = matches!(name(number.parent()), "math" | "mrow" | "mtd");
    is_row && name(before) == "mn" && before.parent().id == number.parent().id
}

/// The element called `name`, from its children in MathML's order.
pub(super) fn compose(name: &str, parts: &[Tex], has_bar: bool) -> Tex {
    let none = &Tex::default();
    match (name, parts) {
        ("mphantom", _) => Tex::default(),
        ("mspace", []) => " ".to_owned().into(),
        ("mfrac", [top, bottom]) => tex::fraction(top, bottom, has_bar),
        ("msqrt", _) => tex::root(&tex::row(parts.to_vec()), none),
        ("mroot", [body, index]) => tex::root(body, index),
        ("msub", [base, below]) => tex::scripts(base, below, none),
        ("msup", [base, above]) => tex::scripts(base, none, above),
        ("msubsup", [base, below, above]) => tex::scripts(base, below, above),
        ("munder", [base, below]) => tex::limits(base, below, none),
        ("mover", [base, above]) => tex::limits(base, none, above),
        ("munderover", [base, below, above]) => tex::limits(base, below, above),
        ("mtable", _) => tex::matrix(parts),
        ("mtr", _) => tex::matrix_row(parts),
        ("mlabeledtr", [label, cells @ ..]) => {
            tex::row([tex::matrix_row(cells), tex::apply("tag", label)])
        }
        _ => tex::row(parts.to_vec()),
    }
}

fn fenced(node: Node<'_>, parts: Vec<Tex>) -> Tex {
    let given = |name, usual: &'static str| node.decoded(name).unwrap_or(usual.into());
    let separators = given(Attr::Separators, ",").replace(char::is_whitespace, "");
    // The last separator serves for all the gaps that are left.
    let mut separators = separators.chars().chain(separators.chars().last().into_iter().cycle());
    let mut row = vec![tex::symbol(&given(Attr::Open, "("))];
    for (index, part) in parts.into_iter().enumerate() {
        row.extend(
            (index > 0).then(|| separators.next()).flatten().map(|it| it.to_string().into()),
        );
        row.push(part);
    }
    row.push(tex::symbol(&given(Attr::Close, ")")));
    tex::row(row)
}

pub(super) fn enclosed(notation: &str, body: &Tex) -> Tex {
    match notation.trim() {
        "top" => tex::apply("overline", body),
        "bottom" => tex::apply("underline", body),
        "radical" => tex::root(body, &Tex::default()),
        "box" | "roundedbox" | "circle" => tex::apply("boxed", body),
        notation if notation.contains("strike") => tex::apply("cancel", body),
        notation => tex::apply(&format!("enclose{{{notation}}}"), body),
    }
}

/// A base, pairs of scripts after it, and from `split` on pairs before it.
fn multiscripts(parts: &[Tex], split: Option<usize>) -> Tex {
    let (after, before) = parts.split_at(split.unwrap_or(parts.len()));
    let pairs = |scripts: &[Tex]| {
        let (pairs, _) = scripts.get(1..).unwrap_or_default().as_chunks();
        pairs
            .iter()
            .map(|[below, above]| tex::bare_scripts(below, above))
            .collect::<Vec<_>>()
            .join("{}")
    };
    let lead = if before.len() > 1 { "{}" } else { "" };
    let base = after.first().cloned().unwrap_or_default();
    format!("{lead}{}{}{}", pairs(before), base.to_string().trim(), pairs(after)).into()
}
