//! Rules that close the gaps in kept text.

use super::Choice;
use crate::html::view::Role;

/// A block that scores less than this is dropped even from among kept ones. Advertisements' labels
/// and "read also" lines score lower, and terse paragraphs higher.
const HOPELESS: f32 = 0.15;

/// A paragraph between two kept blocks of its own container is kept with them.
pub(super) fn fill_holes(choice: &mut Choice<'_>) {
    let Choice { layout, near, scores, kept, .. } = choice;
    let groups = &near.containers[0];
    let mut spans = vec![None; layout.containers.len()];
    for block in (0..kept.len()).filter(|&it| kept[it]) {
        spans[groups[block]].get_or_insert(block..block).end = block;
    }
    for block in 0..kept.len() {
        let is_inside = spans[groups[block]].as_ref().is_some_and(|span| span.contains(&block));
        let is_text = || matches!(layout.owner(block).tag(), "p" | "li" | "dt" | "dd");
        kept[block] |= is_inside && scores[block] > HOPELESS && is_text();
    }
}

/// A list of plain items that is at least half kept is kept whole. Lists of cards or posts are not
/// plain.
pub(super) fn keep_lists_whole(choice: &mut Choice<'_>) {
    let (layout, kept) = (choice.layout, choice.kept_length());
    let is_plain = |block| matches!(layout.owner(block).tag(), "li" | "p" | "dt" | "dd" | "pre");
    for container in &layout.containers {
        let (list, blocks) = (layout.page.dom.node(container.node), &container.blocks);
        if (layout.page.role(list) == Role::List || list.tag() == "dl")
            && kept.over(blocks) * 2.0 >= layout.length.over(blocks)
            && blocks.clone().all(is_plain)
        {
            choice.keep(blocks);
        }
    }
}

/// A heading, a term or a question stays with what directly follows it.
pub(super) fn keep_headings(choice: &mut Choice<'_>) {
    const BELOW_HEADINGS: u8 = 7;
    let Choice { layout, kept, .. } = choice;
    let rank = |block: usize| {
        let asks = layout.blocks.text(block).ends_with(['?', '？'])
            && layout.blocks.all[block].linked == 0.0;
        let is_label = asks || layout.role(block) == Role::Label;
        layout.heading_level(block).unwrap_or(BELOW_HEADINGS + u8::from(!is_label))
    };
    for block in (1..kept.len()).rev() {
        if kept[block] && !kept[block - 1] {
            kept[block - 1] = rank(block - 1) < rank(block);
        }
    }
}

pub(super) fn keep_title(choice: &mut Choice<'_>) {
    let layout = choice.layout;
    if let Some(title) = layout.title.filter(|&title| layout.heading_level(title).is_some()) {
        choice.kept[title] = true;
    }
}
