//! From scores to a first choice of blocks.

use super::layout::Layout;
use super::surroundings::Surroundings;
use crate::html::attr::Attr;
use crate::html::hints::Hints;
use crate::html::metadata::Genre;
use crate::html::vocabulary::Kind;

/// How much more a lost word counts than a needless one, as the β² of an F-score.
const RECALL_WEIGHT: f32 = 1.7;
/// Bytes of text that make a story rather than a question.
const STORY: f32 = 1000.0;
/// In blocks: a heading and a few lines of help.
const SMALL_BOX: usize = 8;

/// Corrects the scores, and gives the one that a block must reach to be kept.
pub(super) fn threshold(layout: &Layout<'_>, near: &Surroundings, scores: &mut [f32]) -> f32 {
    rule_out_overlays(layout, scores);
    weigh_comments(layout, near, scores);
    best_threshold(layout, scores)
}

/// Dialogs and consent notices can hold more prose than the page below them.
fn rule_out_overlays(layout: &Layout<'_>, scores: &mut [f32]) {
    let Some(title) = layout.title else { return };
    for part in &layout.containers {
        let node = layout.page.dom.node(part.node);
        // A notice is at the page's top level. A policy starts below the title, and a manual's
        // section on cookies is beside it or deeper.
        let is_notice = part.kinds.has(Kind::Consent)
            && part.depth <= 3.0
            && !(title..title + 5).contains(&part.blocks.start)
            && layout.owner(title).parent().id != node.parent().id;
        let is_small_box = part.blocks.end < title && part.blocks.len() <= SMALL_BOX;
        let is_dialog = node.is(Hints::DIALOG)
            || (part.kinds.has(Kind::Overlay)
                && (is_small_box
                    || matches!(node.attr(Attr::Role), Some("dialog" | "alertdialog"))));
        if (is_notice || is_dialog) && !part.blocks.contains(&title) {
            scores[part.blocks.clone()].fill(0.0);
        }
    }
}

/// Below a story, comments are no part of it however many they are. In a thread they are the point.
fn weigh_comments(layout: &Layout<'_>, near: &Surroundings, scores: &mut [f32]) {
    let (Some(title), blocks) = (layout.title, &layout.blocks.all) else { return };
    let mut threads = layout.outermost(|it| {
        it.kinds.has(Kind::Comments) && it.blocks.start > title && it.blocks.len() >= 6
    });
    let Some(story) = threads.first().map(|first| title..first.blocks.start) else { return };
    // A manual's section may be called "comments" too, but it is built like the other sections.
    threads.retain(|part| !part.blocks.clone().any(|it| story.contains(&near.first_alike[it])));
    let is_story = story.map(|it| scores[it] * blocks[it].length).sum::<f32>() >= STORY;
    let in_article = layout.owner(title).ancestors().any(|it| it.tag() == "article");
    let is_mostly_comments = threads.iter().map(|it| it.share).sum::<f32>() > 0.4;
    let commented = threads.iter().flat_map(|thread| thread.blocks.clone());
    match layout.genre {
        Genre::Article if is_story => commented.for_each(|it| scores[it] = 0.0),
        Genre::Unknown if is_story && in_article => commented.for_each(|it| scores[it] = 0.0),
        Genre::Thread | Genre::Unknown if is_mostly_comments => {
            let is_said = |&it: &usize| {
                layout.owner(it).tag() == "p" && blocks[it].linked < blocks[it].length
            };
            commented.filter(is_said).for_each(|it| scores[it] = scores[it].max(0.7));
        }
        _ => {}
    }
}

/// The score down to which keeping blocks raises the page's expected F-score. It is lower on a page
/// where nothing is sure, so doubt keeps more.
fn best_threshold(layout: &Layout<'_>, scores: &[f32]) -> f32 {
    let lengths = layout.blocks.all.iter().map(|block| block.length);
    let mut ranked: Vec<_> = scores.iter().copied().zip(lengths).collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let expected: f32 = ranked.iter().map(|(score, length)| score * length).sum();
    let (mut found, mut kept, mut best, mut threshold) = (0.0, 0.0, 0.0, 0.0);
    for (score, length) in ranked {
        (found, kept) = (found + score * length, kept + length);
        let f_score = found / (RECALL_WEIGHT * expected + kept);
        if f_score >= best {
            (best, threshold) = (f_score, score);
        }
    }
    threshold
}
