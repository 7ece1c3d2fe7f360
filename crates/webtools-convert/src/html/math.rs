//! Formulas as TeX, once each, from whichever of their copies a page carries.

use super::attr::Attr;
use super::dom::Node;
use super::view::one_line;

/// The class of an element that holds all the copies of one formula.
pub(super) fn is_formula_class(class: &str) -> bool {
    matches!(class, "katex" | "mwe-math-element" | "latex" | "ql-img-inline-formula")
}

/// The class of what MathJax 2 draws before the `<script>` that holds the TeX.
pub(super) fn is_rendering_class(class: &str) -> bool {
    class.starts_with("MathJax") || class == "mjx-chtml"
}

/// Whether a rendering is followed by its source.
pub(super) fn has_source(rendering: Node<'_>) -> bool {
    rendering.following_siblings().take(4).any(|node| node.tag() == "script")
}

/// The formula between `$`, or `$$` if it is set on a line of its own.
pub(super) fn delimited(formula: Node<'_>) -> Option<String> {
    let tex = one_line(&tex(formula));
    // Wikipedia wraps every formula like this, inline or not.
    let unwrapped = tex.strip_prefix("{\\displaystyle ").and_then(|tex| tex.strip_suffix('}'));
    let tex = unwrapped.unwrap_or(&tex).trim();
    let fence = if is_display(formula) { "$$" } else { "$" };
    (!tex.is_empty()).then(|| format!("{fence}{tex}{fence}"))
}

fn is_display(formula: Node<'_>) -> bool {
    let says_so = |node: Node<'_>| {
        node.attr_is(Attr::Display, "block")
            || node.attr_is(Attr::Display, "true")
            || node.attr(Attr::Type).is_some_and(|kind| kind.contains("mode=display"))
    };
    formula.parent().has_class("katex-display") || parts(formula).take(4).any(says_so)
}

fn parts(formula: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    [formula].into_iter().chain(formula.descendants())
}

fn tex(formula: Node<'_>) -> String {
    let written = |node: Node<'_>| match node.tag() {
        "annotation" if node.attr(Attr::Encoding)?.to_ascii_lowercase().contains("tex") => {
            Some(node.all_text())
        }
        "script" => Some(node.all_text()),
        "math" | "img" => node.decoded(Attr::Tex).or(node.decoded(Attr::Alt)).map(Into::into),
        _ if node.id == formula.id => node.decoded(Attr::Tex).map(Into::into),
        _ => None,
    };
    parts(formula).find_map(written).unwrap_or_else(|| {
        let mut tex = String::new();
        translate(parts(formula).find(|node| node.tag() == "math").unwrap_or(formula), &mut tex);
        tex
    })
}

/// Writes presentation MathML as TeX. Symbols stay as the Unicode characters that they are.
fn translate(node: Node<'_>, tex: &mut String) {
    // What stands before each child, and after the last.
    let (before, after): (&[&str], &str) = match node.tag() {
        "annotation" | "annotation-xml" | "mphantom" => return,
        "" => return tex.extend(node.text().trim().chars().filter(|c| !is_invisible_operator(*c))),
        "msup" | "mover" => (&["", "^{"], "}"),
        "msub" | "munder" => (&["", "_{"], "}"),
        "msubsup" | "munderover" => (&["", "_{", "}^{"], "}"),
        "mfrac" => (&["\\frac{", "}{"], "}"),
        "mroot" => (&["{", "}^{1/"], "}"),
        "msqrt" => (&["\\sqrt{"], "}"),
        "mtable" => (&["\\begin{matrix}"], "\\end{matrix}"),
        "mtr" => (&[], " \\\\ "),
        "mtd" if node.following_siblings().any(|next| next.tag() == "mtd") => (&[], " & "),
        "mtext" => (&["\\text{"], "}"),
        _ => (&[], ""),
    };
    let children = node.children().filter(|it| !it.is_text() || !it.text().trim().is_empty());
    let mut count = 0;
    for child in children {
        tex.push_str(before.get(count).unwrap_or(&""));
        translate(child, tex);
        count += 1;
    }
    if count >= before.len() {
        tex.push_str(after);
    }
}

fn is_invisible_operator(c: char) -> bool {
    ('\u{2061}'..='\u{2064}').contains(&c)
}
