//! Names the parts of a page that were dropped and are not navigation, so that a reader can ask for them.

use super::layout::{Container, Layout};
use super::records::Record;
use super::surroundings::Surroundings;
use crate::html::view::Role;
use crate::html::vocabulary::Kind;

/// In bytes. Dropped prose is much if it is over this, and over half the length of what was kept.
const MUCH: f32 = 1000.0;
/// A shorter block is a label or a line of a menu.
const SHORTEST_PROSE: f32 = 60.0;
/// A section with less to say is not worth its name.
const SMALLEST_SECTION: f32 = 120.0;
const MOST_NAMES: usize = 6;
/// In bytes. A longer heading is another page's headline, or a slogan.
const LONGEST_NAME: usize = 48;
const NAVIGATION: [Kind; 6] =
    [Kind::Nav, Kind::Trail, Kind::Related, Kind::Share, Kind::Consent, Kind::Overlay];
/// Parts that may hold a list of results, but whose prose is no loss.
const SIDE_TEXT: [Kind; 4] = [Kind::Elsewhere, Kind::Promo, Kind::Form, Kind::Author];

#[derive(Default)]
pub(in crate::html) struct Omitted {
    pub names: Vec<String>,
    pub is_much: bool,
    pub has_comments: bool,
}

impl Omitted {
    pub(super) fn new(layout: &Layout<'_>, near: &Surroundings, kept: &[bool]) -> Self {
        let blocks = &layout.blocks.all;
        let unlinked = |it: usize| blocks[it].length - blocks[it].linked - blocks[it].in_controls;
        let prose = |it: usize| if unlinked(it) >= SHORTEST_PROSE { unlinked(it) } else { 0.0 };
        let kept_text: f32 =
            (0..kept.len()).filter(|&it| kept[it]).map(|it| blocks[it].length).sum();
        let dropped_prose: f32 = (0..kept.len()).filter(|&it| !kept[it]).map(prose).sum();
        let mut omitted =
            Self { is_much: dropped_prose > MUCH.max(kept_text / 2.0), ..Self::default() };

        // The blocks that have yet to be named.
        let title = layout.title.unwrap_or(0);
        let mut open: Vec<_> = (0..kept.len())
            .map(|it| {
                !kept[it] && (it > title || blocks[it].prices > 0.0) && !kept[near.first_copy[it]]
            })
            .collect();

        for (kind, noun) in [(Kind::Comments, "comment"), (Kind::Reviews, "review")] {
            let mut count = 0;
            for part in layout.outermost(|it| layout.is_part(it, &[kind])) {
                let is_form = |it: usize| {
                    layout.holders(it).any(|it| {
                        layout.page.dom.node(it.node).tag() == "form" && !it.blocks.contains(&title)
                    })
                };
                let said = part.blocks.clone().filter(|&it| {
                    open[it]
                        && unlinked(it) >= SHORTEST_PROSE / 2.0
                        && near.signs[it].words >= 6.0
                        && layout.heading_level(it).is_none()
                        && !is_form(it)
                });
                // A comment is a list item or one of several siblings that are built alike.
                let entry = |block: usize| {
                    layout
                        .holders(block)
                        .find(|it| {
                            it.node >= part.node
                                && it.blocks.len() > 1
                                && (it.twins >= 2.0
                                    || layout.page.role(layout.page.dom.node(it.node))
                                        == Role::Item)
                        })
                        .map(|it| it.node)
                };
                let mut entries: Vec<_> = said.filter_map(entry).collect();
                entries.sort_unstable();
                entries.dedup();
                count += entries.len();
                open[part.blocks.clone()].fill(false);
            }
            omitted.has_comments |= kind == Kind::Comments && count > 0;
            omitted.count(count, noun, "");
        }
        // An article's own footer may hold its sources or its questions and answers.
        let is_footer = |it: &Container| {
            layout.is_part(it, &[Kind::Footer])
                && !layout.page.dom.node(it.node).ancestors().any(|it| it.tag() == "article")
        };
        for part in layout.outermost(|it| layout.is_part(it, &NAVIGATION) || is_footer(it)) {
            open[part.blocks.clone()].fill(false);
        }
        let mut priced = 0;
        for record in &near.records.all {
            let own = || record.blocks.clone();
            if own().all(|it| !kept[it])
                && own().any(|it| open[it] && blocks[it].prices > 0.0)
                && own().all(|it| {
                    near.records
                        .of(it)
                        .is_some_and(|it| it.blocks.len() < 3 || it.container == record.container)
                })
            {
                priced += 1;
                open[own()].fill(false);
            }
        }
        omitted.count(priced, "item", " with a price");

        // A list that outweighs the kept text may be what the page is for.
        let is_left = |record: &&Record| {
            record.blocks.clone().all(|it| !kept[it]) && record.blocks.clone().any(|it| open[it])
        };
        let left = |set| near.records.members(set).filter(is_left);
        let size = |set| left(set).map(|it| layout.length.over(&it.blocks)).sum::<f32>();
        let largest = (0..near.records.sets.len())
            .map(|set| (size(set), set))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, set)) = largest.filter(|it| it.0 > kept_text.max(MUCH) / 2.0) {
            let items: Vec<_> = left(set).collect();
            omitted.count(items.len(), "listed item", "");
            items.into_iter().for_each(|it| open[it.blocks.clone()].fill(false));
        }

        for part in layout.outermost(|it| layout.is_part(it, &SIDE_TEXT)) {
            open[part.blocks.clone()].fill(false);
        }
        // A figure or a table says as much as a sentence does.
        let weight = |it: usize| match () {
            () if !open[it] => 0.0,
            () if layout.role(it) == Role::Table || layout.role(it) == Role::CodeBlock => {
                unlinked(it)
            }
            () if near.signs[it].quantities > 0.0 && unlinked(it) > 0.0 => {
                unlinked(it).max(SHORTEST_PROSE)
            }
            () => prose(it),
        };
        let (mut start, mut unnamed) = (0, 0.0);
        while let Some(section) = near.sections.get(start) {
            let size: f32 = section.clone().map(weight).sum();
            let name = layout.blocks.text(section.start);
            let is_named = layout.heading_level(section.start).is_some()
                && open[section.start]
                && blocks[section.start].linked == 0.0
                && name.len() <= LONGEST_NAME
                && !name.ends_with(['!', '.', ',']);
            let is_beside = layout.is_in(section.start, &[Kind::Aside])
                && section.clone().all(|it| near.signs[it].quantities == 0.0);
            if is_beside {
                // A sidebar without figures is about the site.
            } else if is_named
                && size >= SMALLEST_SECTION
                && omitted.names.len() < MOST_NAMES
                && !omitted.names.iter().any(|it| it == name)
            {
                omitted.names.push(name.trim_end_matches(':').replace(['[', ']', ';'], ""));
            } else if blocks[section.start].linked == 0.0 {
                unnamed += size;
            }
            start = section.end;
        }
        if unnamed >= MUCH {
            omitted
                .names
                .push(format!("{} characters of other text", (unnamed / 100.0).round() * 100.0));
        }
        omitted
    }

    fn count(&mut self, count: usize, noun: &str, rest: &str) {
        self.names.extend(
            (count > 0)
                .then(|| format!("{count} {noun}{}{rest}", if count > 1 { "s" } else { "" })),
        );
    }
}
