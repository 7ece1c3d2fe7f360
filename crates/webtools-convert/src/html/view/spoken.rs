//! Text for screen readers, where it carries a value that the page otherwise only draws.
//!
//! Most of it says "Skip to content" or "opens in a new tab", and stays dropped. Only a short label
//! is ever shown, as hidden text is also where instructions are planted.

use super::{Flags, Role, View, roles, tables};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;

/// In bytes: "Rated 4.5 out of 5 stars, based on 1,204 reviews".
const LONGEST_LABEL: usize = 80;
/// In nodes: a label, and the parts of the price or the five stars that it stands for.
const LARGEST_GROUP: usize = 48;

pub(super) fn show<'d>(view: &mut View<'d>, labels: &[Node<'d>]) {
    for &label in labels {
        if view.role(label) != Role::Skip {
            continue;
        }
        // A missing header would leave its column without a name, or move the others.
        if matches!(label.tag(), "th" | "td" | "tr" | "thead") || tables::is_header_cell(label) {
            view.roles[label.id] = Role::Block;
            continue;
        }
        let text = if label.size() <= LARGEST_GROUP { view.line(label) } else { continue };
        if text.is_empty() || text.len() > LONGEST_LABEL || roles::of_tag(label) == Role::Link {
            continue;
        }
        let is_shown = match drawn_twin(view, label) {
            Some(twin) => replaces(view, &text, twin),
            None => carries_value(view, label, &text),
        };
        if is_shown {
            view.say(label, format!(" {text} "));
        }
    }
}

/// The neighbour that shows the eye what the label tells the ear.
fn drawn_twin<'d>(view: &View<'d>, label: Node<'d>) -> Option<Node<'d>> {
    let is_twin = |it: &Node<'d>| {
        it.attr_is(Attr::AriaHidden, "true") && view.role(*it) != Role::Skip && view.has_text(*it)
    };
    let group = Some(label.parent()).filter(|it| it.size() <= LARGEST_GROUP)?;
    let after = label.following_siblings().find(|it| !it.is_text());
    let before = group.child_elements().take_while(|it| it.id < label.id).last();
    let has_same_digits = |it: &Node<'d>| digits(&view.line(*it)) == digits(&view.line(label));
    let twins = || before.into_iter().chain(after).filter(is_twin);
    twins().find(has_same_digits).or_else(|| twins().next_back())
}

/// Hides the twin if the label says it better, and tells whether the label adds anything.
fn replaces<'d>(view: &mut View<'d>, label: &str, twin: Node<'d>) -> bool {
    let drawn = view.line(twin);
    let is_sign = !drawn.contains(char::is_alphanumeric) || twin.is(Hints::LIGATURE);
    let is_in_parts = view.texts(twin).nth(1).is_some();
    let is_struck = view.shown(twin).chain([twin]).any(|it| view.is_struck(it));
    let is_better = match (digits(label), digits(&drawn)) {
        (said, _) if is_sign => !said.is_empty() || is_verdict(label),
        (said, shown) if said.is_empty() || is_struck || twin.tag() == "ins" => {
            return said.is_empty() && !shown.is_empty() && is_verdict(label);
        }
        (said, shown) => {
            said.starts_with(&shown) && !shown.is_empty() && (is_in_parts || said != shown)
        }
    };
    if is_better {
        view.roles[twin.id] = Role::Skip;
    }
    is_better
}

fn carries_value<'d>(view: &View<'d>, label: Node<'d>, text: &str) -> bool {
    let is_cell = |it: &Node<'_>| matches!(it.tag(), "td" | "th") || it.is(Hints::CELL);
    let near = || label.ancestors().take(6);
    let fills_cell =
        near().find(is_cell).is_some_and(|it| it.size() <= LARGEST_GROUP && !has_words(view, it));
    let is_control = |it| matches!(view.role(it), Role::Link | Role::Control);
    if fills_cell || near().any(is_control) {
        return fills_cell && !near().any(|it| it.tag() == "button");
    }
    let said = digits(text);
    let group = near().take_while(|it| it.size() <= LARGEST_GROUP).take(3).last();
    let is_new = || group.is_none_or(|it| !digits(&view.line(it)).contains(&said));
    let is_sign =
        matches!(text, "-" | "−") && group.is_some_and(|it| !view.line(it).contains(text));
    is_verdict(text)
        || is_sign
        || (!said.is_empty() && !matches!(roles::of_tag(label), Role::Heading(_)) && is_new())
}

fn has_words<'d>(view: &View<'d>, node: Node<'d>) -> bool {
    view.texts(node).any(|it| !it.parent().is(Hints::LIGATURE) && !view.has(it, Flags::SAID))
}

fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// Whether a label says yes or no, or which way a figure went.
pub(super) fn is_verdict(label: &str) -> bool {
    const WORDS: &str = "yes no true false included excluded available unavailable supported \
        unsupported passed failed up down increase decrease increased decreased minus negative pro \
        con ja nein oui non sí inclus incluido enthalten да нет 是 否";
    let label = label.to_lowercase();
    let mut words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_listed = |word: &str| WORDS.split(' ').any(|listed| listed == word);
    let is_short = words.clone().nth(1).is_none();
    let is_negated = matches!(words.clone().next(), Some("not" | "nicht" | "non" | "no"));
    // "Included in the free plan" is one, and "No results" or "Scroll down" is not.
    words.any(|word| {
        is_listed(word) && (is_short || word.len() > 7 || (is_negated && word.len() > 4))
    })
}
