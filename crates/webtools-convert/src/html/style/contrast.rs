//! Text in the colour of its background.
//!
//! Light text often stands over a picture that only a layout would place behind it. So the
//! background must be certain: the element's own, or the one behind text of another colour beside it.

use super::cascade::{Cascade, Style};
use super::declarations::{Paint, Switches, WHITE};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;

/// In nodes: a few paragraphs.
const LARGEST: usize = 40;

/// `is_known` says that every rule for the element has been read.
pub(super) fn blends_in<'r>(
    cascade: &mut Cascade<'r>,
    node: Node<'r>,
    style: &Style,
    is_known: bool,
) -> bool {
    let Some(colour @ Paint::Solid(..)) = style.own.colour else { return false };
    let may_be_restyled =
        |it: Node<'_>| it.tag() == "a" || it.has(Attr::Class) || it.has(Attr::Style);
    // A spoiler shows on a click.
    if node.size() > LARGEST
        || !matches!(node.tag(), "p" | "span" | "div" | "font" | "li" | "small")
        || node.is(Hints::FOLD)
        || style.own.has(Switches::HAS_PICTURE | Switches::POSITIONED)
        || style.before.content.is_some()
        || style.after.content.is_some()
        || node.descendants().any(may_be_restyled)
    {
        return false;
    }
    match style.own.background {
        Some(Paint::Transparent) | None => {
            is_known
                && colour == WHITE
                && stands_among_dark_text(cascade, node)
                && is_on_white(cascade, node)
        }
        Some(background) => background == colour && (is_known || style.inline.background.is_some()),
    }
}

fn stands_among_dark_text<'r>(cascade: &mut Cascade<'r>, node: Node<'r>) -> bool {
    let has_words = |it: Node<'_>| it.text().contains(char::is_alphanumeric);
    let in_sentence = node.parent().children().take(LARGEST).any(has_words);
    let paragraph = [node.previous_element(), node.next_element()]
        .into_iter()
        .flatten()
        .find(|it| it.tag() == "p" && it.children().any(has_words));
    let Some(neighbour) = in_sentence.then(|| node.parent()).or(paragraph) else { return false };
    match neighbour
        .and_ancestors()
        .filter(|it| it.id > 0)
        .find_map(|it| cascade.style(it, false).own.colour)
    {
        Some(Paint::Solid(red, green, blue)) => red.max(green).max(blue) < 128,
        colour => colour.is_none(),
    }
}

fn is_on_white<'r>(cascade: &mut Cascade<'r>, node: Node<'r>) -> bool {
    for holder in node.ancestors().filter(|it| it.id > 0) {
        let own = cascade.style(holder, false).own;
        let has_old_background = holder.other_attributes().any(|(name, _)| {
            name.eq_ignore_ascii_case("bgcolor") || name.eq_ignore_ascii_case("background")
        });
        match own.background {
            _ if own.has(Switches::HAS_PICTURE | Switches::POSITIONED) || has_old_background => {
                return false;
            }
            Some(Paint::Transparent) | None => {}
            Some(background) => return background == WHITE,
        }
    }
    true
}
