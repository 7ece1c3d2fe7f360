//! Rules that drop what says nothing new.

use super::{Choice, PHRASE};
use crate::html::code;
use crate::html::view::Role;
use crate::html::vocabulary::Kind;

/// Pages repeat text for other screen sizes, in carousels and in quotes. A manual repeats itself on
/// purpose, and so does a card that says what the card before it said.
pub(super) fn drop_repeats(choice: &mut Choice<'_>) {
    let Choice { layout, near, kept, .. } = choice;
    // One or two blocks of code are an embed's snippet or a coupon.
    if layout.blocks.all.iter().filter(|block| block.in_code > 0.0).nth(2).is_some() {
        return;
    }
    let mut written = vec![None; kept.len()];
    for block in 0..kept.len() {
        if kept[block] && layout.blocks.all[block].length >= PHRASE {
            let first = *written[near.first_copy[block]].get_or_insert(block);
            let is_slide = || layout.around(block).any(|it| it.kinds.has(Kind::Slides));
            let is_alike = near.first_alike[first] == near.first_alike[block];
            kept[block] = first == block || (is_alike && !is_slide());
        }
    }
}

/// Drops a short heading whose whole section went, and a label that the next block repeats.
pub(super) fn drop_idle_labels(choice: &mut Choice<'_>) {
    let Choice { layout, near, kept, .. } = choice;
    let mut next: Option<usize> = None;
    for (index, block) in layout.blocks.all.iter().enumerate().rev() {
        let text = layout.blocks.text(index);
        let is_idle = || match (layout.heading_level(index), next) {
            (Some(level), _) => {
                let is_below = |it| layout.heading_level(it).is_none_or(|it| it > level);
                // A card's title is its last block, and what follows it is the next card.
                let card = &layout.containers[near.containers[0][index]];
                let had_body = near.sections[index].len() > 1
                    && !(card.twins >= 2.0 && card.blocks.end == index + 1);
                had_body
                    && !next.is_some_and(is_below)
                    && block.linked == 0.0
                    && block.length < PHRASE
            }
            (None, Some(next)) if layout.role(next) == Role::CodeBlock => {
                code::language(layout.owner(next)).is_some_and(|it| it.eq_ignore_ascii_case(text))
            }
            (None, Some(next)) => {
                layout.heading_level(next).is_some() && layout.blocks.text(next) == text
            }
            (None, None) => false,
        };
        kept[index] = kept[index] && !is_idle();
        next = if kept[index] { Some(index) } else { next };
    }
}
