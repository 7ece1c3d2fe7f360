//! Rules for pages on which trimming saves little or loses the point.

use super::{Choice, FURNITURE};
use crate::html::metadata::Genre;
use crate::html::select::blocks::TextBlock;
use crate::html::view::Role;
use crate::html::vocabulary::Kind;

/// A page with less content than this, about two paragraphs, may be only the preface to its links.
const PREFACE: f32 = 1000.0;
/// Trimming a body shorter than this saves under a hundred tokens.
const SHORT_BODY: f32 = 1500.0;
/// A page with no more text than this costs less than one more call to read the rest of it.
const TINY_PAGE: f32 = 400.0;
/// In a manual, at least one block in this many has code, and at least three do. A story about
/// software has fewer.
const BLOCKS_PER_CODE: usize = 12;

/// A manual is for looking things up, so its terse entries and bare links all count. So do the
/// links of an index, which has little else, and all of a body that is short anyway.
pub(super) fn complete_reference(choice: &mut Choice<'_>) {
    let layout = choice.layout;
    let (Some(title), blocks) = (layout.title, &layout.blocks.all) else { return };
    let chosen = choice.kept_length();
    let body = choice.body_around(title, &chosen);

    let with_code = body.blocks.clone().filter(|&it| blocks[it].in_code > 0.0).count();
    let has_posts = || layout.posts().iter().any(|it| body.blocks.contains(&it.blocks.start));
    let is_manual = with_code >= 3.max(body.blocks.len() / BLOCKS_PER_CODE) && !has_posts();
    let keeps_all =
        is_manual || (layout.length.over(&body.blocks) < SHORT_BODY && body.share < 1.0);
    let is_index = chosen.total() < PREFACE && body.share < 1.0;
    if matches!(layout.genre, Genre::Thread | Genre::Product) || !(keeps_all || is_index) {
        return;
    }

    let is_furniture = choice.inside(&FURNITURE, body);
    // What follows a story is about its author or other stories.
    let last =
        choice.kept.iter().rposition(|&kept| kept).filter(|_| layout.genre == Genre::Article);
    for index in title..last.unwrap_or(usize::MAX).min(body.blocks.end) {
        let block = &blocks[index];
        let is_entry = matches!(layout.role(index), Role::Item | Role::List | Role::Label)
            && block.linked > 0.0;
        choice.kept[index] |= !is_furniture[index] && !is_control(block) && (keeps_all || is_entry);
    }
}

/// Doxygen marks up neither its signatures as code nor its title as a heading, so only its name
/// shows that a page is a manual's.
pub(super) fn complete_generated_reference(choice: &mut Choice<'_>) {
    let layout = choice.layout;
    if layout.page.dom.head.meta("generator").is_some_and(|it| it.starts_with("Doxygen")) {
        let is_furniture = choice.inside(&FURNITURE, &layout.containers[0]);
        for index in choice.blocks() {
            choice.kept[index] |= !is_furniture[index] && !is_control(&layout.blocks.all[index]);
        }
    }
}

/// Whether a block is only buttons, or links within the page.
fn is_control(block: &TextBlock) -> bool {
    (block.local_links > 0.0 && block.linked == block.length) || block.in_controls == block.length
}

/// Status pages, error pages and stubs have too little text for scores to mean much.
pub(super) fn keep_tiny_page(choice: &mut Choice<'_>) {
    let layout = choice.layout;
    if layout.length.total() > TINY_PAGE {
        return;
    }
    let frame = [Kind::Nav, Kind::Header, Kind::Footer, Kind::Overlay, Kind::Consent];
    let is_furniture = choice.inside(&frame, &layout.containers[0]);
    for (index, block) in layout.blocks.all.iter().enumerate() {
        let is_menu = block.linked * 2.0 > block.length && layout.owner(index).tag() != "p";
        choice.kept[index] |= !is_menu && !is_furniture[index];
    }
}
