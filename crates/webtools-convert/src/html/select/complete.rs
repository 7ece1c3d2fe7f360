//! Closes the gaps in a choice of blocks, as a reader misses a lost line more than a score does.

use foldhash::HashSet;

use super::columns::Sums;
use super::features::group_sums;
use super::layout::{Container, Layout};
use super::surroundings::Surroundings;
use super::words::kind;
use crate::html::attr::Attr;
use crate::html::metadata::Genre;
use crate::html::view::Role;

/// A block that scores less than this is dropped even from among kept ones.
const HOPELESS: f32 = 0.15;
/// A page with fewer bytes of content than this may be only the preface to its links.
const PREFACE: f32 = 1000.0;
/// Bytes of text that make a paragraph, and a body too short for trimming it to save anything.
const PARAGRAPH: f32 = 100.0;
const SHORT_BODY: f32 = 1500.0;
/// A page with no more text than this costs less than one more call to read the rest of it.
const TINY_PAGE: f32 = 400.0;
/// The words by which a class or a role names a box in the run of the text.
const CALLOUTS: [&str; 9] =
    ["note", "tip", "hint", "warning", "caution", "danger", "callout", "admonition", "footnote"];
/// In a manual, at least one block in this many has code.
const BLOCKS_PER_CODE: usize = 12;

pub(super) fn complete(
    layout: &Layout<'_>,
    near: &Surroundings,
    scores: &[f32],
    kept: &mut [bool],
) {
    fill_holes(layout, near, scores, kept);
    complete_likes(layout, near, scores, kept);
    complete_posts(layout, kept);
    complete_reference(layout, kept);
    keep_callouts(layout, kept);
    keep_tiny_page(layout, kept);
}

/// A note or a warning that directly follows kept text is kept, though it be marked up as an aside.
fn keep_callouts(layout: &Layout<'_>, kept: &mut [bool]) {
    let is_callout = |part: &Container| {
        let node = layout.page.dom.node(part.node);
        let names = node.classes().chain(node.attr(Attr::Role));
        node.tag() == "aside"
            && names.flat_map(|name| name.split(['-', '_'])).any(|word| CALLOUTS.contains(&word))
    };
    for part in layout.outermost(is_callout) {
        if part.blocks.start > 0 && kept[part.blocks.start - 1] {
            kept[part.blocks.clone()].fill(true);
        }
    }
}

/// Status pages, error pages and stubs have too little text for scores to mean much.
fn keep_tiny_page(layout: &Layout<'_>, kept: &mut [bool]) {
    if layout.length.total() > TINY_PAGE {
        return;
    }
    let furniture: u32 = ["nav", "header", "footer", "overlay", "consent"].map(kind).iter().sum();
    let parts = layout.outermost(|it| it.kinds & furniture != 0);
    for (index, block) in layout.blocks.all.iter().enumerate() {
        let is_menu = block.linked * 2.0 > block.length && layout.owner(index).tag() != "p";
        kept[index] |= !is_menu && !parts.iter().any(|it| it.blocks.contains(&index));
    }
}

/// A paragraph between two kept blocks of its own container is kept with them.
fn fill_holes(layout: &Layout<'_>, near: &Surroundings, scores: &[f32], kept: &mut [bool]) {
    let groups = &near.containers[0];
    let mut spans = vec![None; layout.containers.len()];
    for block in (0..kept.len()).filter(|&it| kept[it]) {
        spans[groups[block]].get_or_insert(block..block).end = block;
    }
    for block in 0..kept.len() {
        let is_inside = spans[groups[block]].as_ref().is_some_and(|span| span.contains(&block));
        let is_text = matches!(layout.owner(block).tag(), "p" | "li" | "dt" | "dd");
        kept[block] |= is_inside && is_text && scores[block] > HOPELESS;
    }
}

/// Where most blocks of one build are kept, such as the replies of a thread, so are the others.
fn complete_likes(layout: &Layout<'_>, near: &Surroundings, scores: &[f32], kept: &mut [bool]) {
    let all = group_sums(&near.first_alike, |_| 1.0);
    let chosen = group_sums(&near.first_alike, |it| f32::from(kept[it]));
    for block in 0..kept.len() {
        let is_usual = chosen[block] >= 4.0 && chosen[block] >= 0.6 * all[block];
        kept[block] |= is_usual && scores[block] > HOPELESS && layout.home(block).repeated > 0;
    }
}

/// Every post of a thread is kept, as far as it is built like a kept paragraph such as the question.
fn complete_posts(layout: &Layout<'_>, kept: &mut [bool]) {
    let build = |block: usize| {
        let node = layout.owner(block);
        let named = if node.has(Attr::Class) { node } else { node.parent() };
        named.attr(Attr::Class).map(|class| (node.tag(), class))
    };
    let posts = layout.posts();
    if posts.is_empty() || matches!(layout.genre, Genre::Article | Genre::Product) {
        return;
    }
    let is_paragraph = |&it: &usize| kept[it] && layout.blocks.all[it].length >= PARAGRAPH;
    let builds: HashSet<_> = (0..kept.len()).filter(is_paragraph).filter_map(build).collect();
    for block in posts.iter().flat_map(|post| post.blocks.clone()) {
        kept[block] |= build(block).is_some_and(|build| builds.contains(&build));
    }
}

/// A manual is for looking things up, so its terse entries and bare links all count. So do the
/// links of an index, which has little else, and all of a body that is short anyway.
fn complete_reference(layout: &Layout<'_>, kept: &mut [bool]) {
    let (Some(title), blocks) = (layout.title, &layout.blocks.all) else { return };
    let chosen =
        Sums::new(blocks.iter().zip(&*kept).map(|(it, &kept)| it.length * f32::from(kept)));
    let holds_most = |it: &&Container| chosen.over(&it.blocks) >= 0.9 * chosen.total();
    let Some(body) = layout.around(title).filter(holds_most).last() else { return };
    let is_part = |it: &Container| it.share < body.share && body.blocks.contains(&it.blocks.start);

    let with_code = body.blocks.clone().filter(|&it| blocks[it].in_code > 0.0).count();
    let has_posts = || layout.posts().into_iter().any(is_part);
    let is_manual = with_code >= 3.max(body.blocks.len() / BLOCKS_PER_CODE) && !has_posts();
    let keeps_all =
        is_manual || (layout.length.over(&body.blocks) < SHORT_BODY && body.share < 1.0);
    let is_index = chosen.total() < PREFACE && body.share < 1.0;
    if matches!(layout.genre, Genre::Thread | Genre::Product) || !(keeps_all || is_index) {
        return;
    }

    let names = ["nav", "footer", "aside", "comments", "share", "promo", "overlay", "form"];
    let furniture: u32 = names.map(kind).iter().sum();
    let mut is_furniture = vec![false; kept.len()];
    for part in layout.outermost(|it| is_part(it) && it.kinds & furniture != 0) {
        is_furniture[part.blocks.clone()].fill(true);
    }
    // What follows a story is about its author or other stories.
    let last = kept.iter().rposition(|&kept| kept).filter(|_| layout.genre == Genre::Article);
    for index in title..last.unwrap_or(usize::MAX).min(body.blocks.end) {
        let block = &blocks[index];
        let jumps = block.local_links > 0.0 && block.linked == block.length;
        let is_control = jumps || block.in_controls == block.length;
        let is_entry = matches!(layout.role(index), Role::Item | Role::Label) && block.linked > 0.0;
        kept[index] |= !is_furniture[index] && !is_control && (keeps_all || is_entry);
    }
}
