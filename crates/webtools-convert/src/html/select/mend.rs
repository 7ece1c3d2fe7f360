//! Mends a choice of blocks where the page's structure outranks any score.

use super::layout::{Container, Layout};
use super::surroundings::Surroundings;
use super::words::kind;
use crate::html::code;
use crate::html::dom::NodeId;
use crate::html::view::Role;

/// Text of fewer bytes than this is a label, and may well be said twice.
const PHRASE: f32 = 30.0;

pub(super) fn mend(layout: &Layout<'_>, near: &Surroundings, kept: &mut [bool]) {
    drop_repeats(layout, near, kept);
    keep_enclosed_structures(layout, kept);
    keep_lists_whole(layout, kept);
    keep_headings(layout, kept);
    drop_idle_labels(layout, near, kept);
    if let Some(title) = layout.title.filter(|&title| layout.heading_level(title).is_some()) {
        kept[title] = true;
    }
}

/// Pages repeat text for other screen sizes, in carousels and in quotes. A manual repeats itself on
/// purpose, and so does a card that says what the card before it said.
fn drop_repeats(layout: &Layout<'_>, near: &Surroundings, kept: &mut [bool]) {
    if layout.blocks.all.iter().filter(|block| block.in_code > 0.0).nth(2).is_some() {
        return;
    }
    let mut written = vec![None; kept.len()];
    let slides = kind("slides");
    for block in 0..kept.len() {
        if kept[block] && layout.blocks.all[block].length >= PHRASE {
            let first = *written[near.first_copy[block]].get_or_insert(block);
            let is_slide = || layout.around(block).any(|it| it.kinds & slides != 0);
            let is_alike = near.first_alike[first] == near.first_alike[block];
            kept[block] = first == block || (is_alike && !is_slide());
        }
    }
}

/// Code and tables are kept wherever the text beside them is.
fn keep_enclosed_structures(layout: &Layout<'_>, kept: &mut [bool]) {
    for block in 0..kept.len() {
        let before = block > 0 && kept[block - 1];
        let after = kept.get(block + 1) == Some(&true);
        kept[block] |= match layout.role(block) {
            Role::CodeBlock => before || after,
            Role::Table => before && after,
            _ => false,
        };
    }
}

/// A list of plain items that is mostly kept is kept whole. Lists of cards or posts are not plain.
fn keep_lists_whole(layout: &Layout<'_>, kept: &mut [bool]) {
    for container in &layout.containers {
        let (list, blocks) = (layout.page.dom.node(container.node), container.blocks.clone());
        if layout.page.role(list) != Role::List && list.tag() != "dl" {
            continue;
        }
        let is_plain =
            |block| matches!(layout.owner(block).tag(), "li" | "p" | "dt" | "dd" | "pre");
        let kept_length: f32 =
            blocks.clone().filter(|&it| kept[it]).map(|it| layout.blocks.all[it].length).sum();
        if kept_length * 2.0 >= layout.length.over(&blocks) && blocks.clone().all(is_plain) {
            kept[blocks].fill(true);
        }
    }
}

/// A heading, a term or a question stays with what directly follows it.
fn keep_headings(layout: &Layout<'_>, kept: &mut [bool]) {
    const BELOW_HEADINGS: u8 = 7;
    let rank = |block: usize| {
        let asks =
            layout.blocks.text(block).ends_with('?') && layout.blocks.all[block].linked == 0.0;
        let is_label = asks || layout.role(block) == Role::Label;
        layout.heading_level(block).unwrap_or(BELOW_HEADINGS + u8::from(!is_label))
    };
    for block in (1..kept.len()).rev() {
        if kept[block] && !kept[block - 1] {
            kept[block - 1] = rank(block - 1) < rank(block);
        }
    }
}

/// Drops a short heading whose whole section went, and a label that the next block repeats.
fn drop_idle_labels(layout: &Layout<'_>, near: &Surroundings, kept: &mut [bool]) {
    let mut next: Option<usize> = None;
    for (index, block) in layout.blocks.all.iter().enumerate().rev() {
        let text = layout.blocks.text(index);
        let is_idle = || match (layout.heading_level(index), next) {
            (Some(level), _) => {
                let is_below = |it| layout.heading_level(it).is_none_or(|it| it > level);
                let had_body = near.sections[index].len() > 1;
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

/// The posts of a thread that need a rule above them: their bylines went, and no heading starts them.
pub(super) fn unmarked_posts(layout: &Layout<'_>, kept: &[bool]) -> Vec<NodeId> {
    let is_unmarked = |part: &&Container| {
        part.blocks.clone().find(|&it| kept[it]).is_some_and(|first| {
            let is_prose =
                layout.owner(first).tag() == "p" || layout.blocks.all[first].length > 2.0 * PHRASE;
            is_prose && layout.heading_level(first).is_none() && layout.title < Some(first)
        })
    };
    layout.posts().into_iter().filter(is_unmarked).map(|part| part.node).collect()
}
