//! Corrects the network's choice where a page's structure outranks any score, as a reader misses a
//! lost line more than a score does.

mod apps;
mod belongings;
mod facts;
mod gaps;
mod idle;
mod notices;
mod posts;
mod records;
mod short_pages;

use std::ops::Range;

use super::Label;
use super::columns::Sums;
use super::layout::{Container, Layout};
use super::surroundings::Surroundings;
use super::thread::Post;
use crate::html::dom::NodeId;
use crate::html::vocabulary::Kind;

/// Each rule sees what those above it have done.
const RULES: &[fn(&mut Choice<'_>)] = &[
    // First the run of the text is made whole.
    gaps::fill_holes,
    records::judge_together,
    posts::complete_posts,
    short_pages::complete_reference,
    short_pages::complete_generated_reference,
    belongings::keep_callouts,
    short_pages::keep_tiny_page,
    idle::drop_repeats,
    // Then it gets what belongs to it, which may well repeat: a byline, a price, a citation.
    apps::keep_whole_view,
    belongings::keep_structures,
    belongings::keep_captions,
    facts::keep_facts,
    records::complete_lists,
    notices::keep_notices,
    notices::keep_notes,
    posts::keep_bylines,
    records::keep_whole,
    records::keep_pairs,
    records::keep_names_of_prices,
    gaps::keep_lists_whole,
    // Headings go last, as they follow their sections.
    gaps::keep_headings,
    idle::drop_idle_labels,
    gaps::keep_title,
];

/// Parts that stand around a page's text, and that no rule should draw into it.
const FURNITURE: [Kind; 8] = [
    Kind::Nav,
    Kind::Footer,
    Kind::Aside,
    Kind::Comments,
    Kind::Share,
    Kind::Promo,
    Kind::Overlay,
    Kind::Form,
];

/// The length of a sentence or two. Less is a label, a byline or a line of a list.
const PARAGRAPH: f32 = 100.0;
/// The length of a few words, which may well be said twice or be no more than a label.
const PHRASE: f32 = 30.0;

/// The blocks that are kept so far.
pub(super) struct Choice<'c> {
    pub layout: &'c Layout<'c>,
    pub near: &'c Surroundings,
    pub scores: &'c [f32],
    /// The score that kept a block at first.
    pub threshold: f32,
    pub posts: &'c [Post<'c>],
    pub is_rendered: bool,
    pub kept: Vec<bool>,
    pub labels: Vec<(NodeId, Label)>,
    pub has_paywall: bool,
}

impl<'c> Choice<'c> {
    pub(super) fn apply_rules(&mut self) {
        RULES.iter().for_each(|rule| rule(self));
        self.labels.sort_by_key(|&(node, _)| node);
    }

    fn blocks(&self) -> Range<usize> {
        0..self.kept.len()
    }

    fn keep(&mut self, blocks: &Range<usize>) {
        self.kept[blocks.clone()].fill(true);
    }

    fn kept_length(&self) -> Sums {
        let blocks = self.layout.blocks.all.iter().zip(&self.kept);
        Sums::new(blocks.map(|(block, &kept)| block.length * f32::from(kept)))
    }

    /// The narrowest container around `block` that holds nearly all the kept text. The tenth that it
    /// may lack leaves room for a standfirst or a stray line outside it.
    fn body_around(&self, block: usize, kept: &Sums) -> &'c Container {
        let holds_most = |it: &&Container| kept.over(&it.blocks) >= 0.9 * kept.total();
        self.layout.around(block).filter(holds_most).last().unwrap_or(&self.layout.containers[0])
    }

    /// For each block, whether it is in a part of `body` that is of one of these kinds.
    fn inside(&self, kinds: &[Kind], body: &Container) -> Vec<bool> {
        let is_part =
            |it: &Container| it.share < body.share && body.blocks.contains(&it.blocks.start);
        let mut inside = vec![false; self.kept.len()];
        for part in self.layout.outermost(|it| it.kinds.has_any(kinds) && is_part(it)) {
            inside[part.blocks.clone()].fill(true);
        }
        inside
    }
}
