//! Whether text in neighbouring elements is one word or two.
//!
//! A style sheet sets labels and cells apart with no space in the source. An editor's runs of
//! style, a drop capital and the parts of a dotted name have none either, and must stay joined.

use super::pieces::{Gap, Piece, Seam};
use super::{Flags, Role, View};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::text::{is_currency, is_unspaced, length};

/// A piece longer than this is prose, and not a label.
const LONGEST_LABEL: f32 = 32.0;

pub(super) fn part<'d>(view: &mut View<'d>, pieces: &[Piece<'d>]) {
    for (at, piece) in pieces.iter().enumerate() {
        if memchr::memchr(b'*', piece.text.as_bytes()).is_some() {
            spare_star(view, piece.node.ancestors().take(4));
        }
        // In a signature, `*gate*` could be a parameter that starts with a star.
        let is_signature = |it: Node<'_>| it.tag() == "dt" && it.has(Attr::Class) && it.size() > 8;
        if piece.gap < Gap::Block && piece.node.ancestors().take(5).any(is_signature) {
            spare_star(view, piece.node.ancestors().take(4));
        }
        let touches = matches!(piece.gap, Gap::None | Gap::Picture);
        let Some(seam) = Seam::before(pieces, at).filter(|_| touches) else { continue };
        if is_apart(view, seam) {
            view.flag(piece.node, Flags::APART);
        } else if matches!(seam.characters(), ('*', _) | (_, '*')) {
            spare_star(view, seam.edges());
        }
    }
}

/// Markdown's own stars would swallow a literal one.
fn spare_star<'d>(view: &mut View<'d>, elements: impl Iterator<Item = Node<'d>>) {
    for element in elements {
        if matches!(view.role(element), Role::Strong | Role::Emphasis) {
            view.roles[element.id] = Role::Inline;
        }
    }
}

fn is_apart<'d>(view: &View<'d>, seam: Seam<'d>) -> bool {
    let (last, first) = seam.characters();
    let is_signed = matches!(first, '-' | '−' | '+')
        && seam.right.text[first.len_utf8()..].starts_with(char::is_numeric);
    let ends = last.is_alphanumeric() || is_currency(last) || "%:.?!)]°".contains(last);
    let starts =
        first.is_alphanumeric() || is_currency(first) || is_signed || "(#@".contains(first);
    if !(ends && starts) {
        return false;
    } else if seam.right.gap == Gap::Picture {
        return true;
    }
    let with_role = |role| move |it: Node<'_>| view.role(it) == role;
    let is_script = |it| matches!(view.role(it), Role::Superscript | Role::Subscript);
    let are_figures = last.is_numeric() && first.is_numeric();
    if seam.edges().next().is_none() || seam.opened().any(is_script) {
        return false;
    } else if seam.closed().any(is_script) {
        return are_figures;
    }
    let is_spaced = seam.parent().is(Hints::SPREADS)
        || seam
            .edges()
            .any(|it| it.is(Hints::SPACED | Hints::CELL) || view.role(it) == Role::Control);
    let are_links = seam.closed().any(with_role(Role::Link))
        && seam.opened().any(with_role(Role::Link))
        && seam.closed().find_map(|it| it.attr(Attr::Href))
            != seam.opened().find_map(|it| it.attr(Attr::Href));
    let is_sign =
        is_currency(last) && first.is_numeric() && !seam.left.text.contains(char::is_numeric);
    if is_sign || seam.parent().and_ancestors().take(3).any(with_role(Role::Code)) {
        return false;
    } else if is_spaced
        || (are_links && first != '(' && (last != '.' || seam.left.text.contains(' ')))
    {
        return !is_drop_capital(seam);
    }
    let is_run = seam.edges().all(is_run_of_style)
        || seam.edges().any(|it| it.is(Hints::RUN) && !it.has(Attr::Style));
    let is_prose = [seam.left, seam.right].iter().any(|it| length(it.text) > LONGEST_LABEL);
    let are_elements = seam.closed().next().is_some() && seam.opened().next().is_some();
    let is_named = seam.edges().any(|it| it.has(Attr::Class) || view.role(it) == Role::Code);
    let is_struck = seam.edges().any(|it| view.is_struck(it));
    match (last, first) {
        // `os.` and `PATH`, `std::` and `Vec`, `10:` and `30`.
        ('.', _) => {
            are_elements
                && first.is_uppercase()
                && seam.left.text.contains(' ')
                && !is_dotted(seam.left.text)
        }
        (':', _)
            if seam.left.text.ends_with("::")
                || seam.left.text.trim_end_matches(':').ends_with(char::is_numeric) =>
        {
            false
        }
        (_, '(' | '#' | '@') => false,
        _ if is_signed => {
            are_elements && !is_run && (seam.right.text.ends_with('%') || last == '%')
        }
        _ if are_figures => is_struck || !(is_run && (is_prose || !are_elements)),
        _ if (last.is_numeric() || last == '%' || is_currency(last))
            && (is_currency(first) || first.is_numeric()) =>
        {
            true
        }
        _ if !are_elements => false,
        _ if first.is_uppercase() && !last.is_uppercase() => !is_unspaced(last) || !is_prose,
        _ if (last.is_lowercase() || last == ':') && (first.is_numeric() || is_currency(first)) => {
            true
        }
        _ => is_named && !is_run && !is_prose && !is_drop_capital(seam) && !is_unspaced(last),
    }
}

/// An element that can only be there to style its text.
fn is_run_of_style(element: Node<'_>) -> bool {
    match element.tag() {
        "span" => element.is(Hints::RUN) || element.has(Attr::Lang),
        tag => matches!(tag, "b" | "strong" | "i" | "em" | "u" | "mark" | "font" | "o:p"),
    }
}

fn is_drop_capital(seam: Seam<'_>) -> bool {
    let (last, first) = seam.characters();
    seam.left.text.len() == last.len_utf8()
        && last.is_uppercase()
        && first.is_alphabetic()
        && !seam.edges().any(|it| it.is(Hints::CELL))
}

/// Whether text ends in a name such as `os.path.`.
fn is_dotted(text: &str) -> bool {
    text.rsplit(' ').next().is_some_and(|word| word.matches('.').count() > 1)
}
