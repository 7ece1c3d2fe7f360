//! What the network knows about a block. Any change here needs `cargo xtask train`.

use std::ops::Range;

use super::columns::{Columns, Sums, ratio};
use super::layout::{Container, Layout};
use super::model::Model;
use super::records::Record;
use super::signs::{Ending, Signs};
use super::surroundings::Surroundings;
use super::words;
use crate::html::metadata::Genre;
use crate::html::view::Role;
use crate::html::vocabulary::{KINDS, Kind};

/// For each block, the sum of `value` over the blocks that have the same entry in `firsts`.
pub(super) fn group_sums(firsts: &[usize], value: impl Fn(usize) -> f32) -> Vec<f32> {
    let mut sums = vec![0.0; firsts.len()];
    for (block, &first) in firsts.iter().enumerate() {
        sums[first] += value(block);
    }
    firsts.iter().map(|&first| sums[first]).collect()
}

/// The blocks up to `reach` before a block, and up to `reach` after it.
fn windows(block: usize, reach: usize, count: usize) -> [Range<usize>; 2] {
    [block.saturating_sub(reach)..block, block + 1..(block + 1 + reach).min(count)]
}

pub(super) fn describe(layout: &Layout<'_>, near: &Surroundings, model: &Model) -> Columns {
    let blocks = &layout.blocks.all;
    let each = || 0..blocks.len();
    let signs = &near.signs[..];
    let wording: Vec<_> = each().map(|block| wording(layout.blocks.text(block), model)).collect();
    let is_prose =
        |it: usize| blocks[it].length >= 80.0 && signs[it].stops + signs[it].commas > 0.0;
    let prose = each().map(|it| f32::from(is_prose(it)) * (blocks[it].length - blocks[it].linked));
    let mut describer = Describer {
        layout,
        near,
        columns: Columns::new(blocks.len()),
        linked: Sums::new(blocks.iter().map(|block| block.linked)),
        prose: Sums::new(prose),
        worded: Sums::new(each().map(|it| wording[it] * blocks[it].length)),
        prices: Sums::new(blocks.iter().map(|it| it.prices.min(1.0))),
        facts: Sums::new(each().map(|it| {
            f32::from(
                signs[it].quantities > 0.0
                    && !is_prose(it)
                    && blocks[it].linked < blocks[it].length,
            )
        })),
        buttons: Sums::new(blocks.iter().map(|it| f32::from(it.is_buy_button))),
        images: Sums::new(blocks.iter().map(|block| block.images)),
        signs,
        wording,
    };
    describer.own_text();
    describer.markup();
    describer.neighbours();
    describer.containers();
    describer.likeness();
    describer.records();
    describer.facts();
    describer.position();
    describer.page();
    describer.columns
}

/// What a block's opening words say for its being content.
fn wording(text: &str, model: &Model) -> f32 {
    let (mut sum, mut count) = (0.0, 0.0_f32);
    words::of_text(text, |word| {
        (sum, count) = (sum + model.weight(word), count + 1.0);
    });
    ratio(sum, count.sqrt())
}

struct Describer<'d> {
    layout: &'d Layout<'d>,
    near: &'d Surroundings,
    columns: Columns,
    signs: &'d [Signs],
    wording: Vec<f32>,
    linked: Sums,
    /// Unlinked text in blocks that read as sentences.
    prose: Sums,
    /// `wording`, by length.
    worded: Sums,
    prices: Sums,
    /// Blocks that state a quantity, and are neither prose nor a link.
    facts: Sums,
    /// Buttons to buy.
    buttons: Sums,
    images: Sums,
}

impl Describer<'_> {
    fn own_text(&mut self) {
        let Self { layout, columns, signs, wording, .. } = self;
        let blocks = &layout.blocks.all;
        columns.add("length", |it| blocks[it].length);
        columns.add("share", |it| blocks[it].length / layout.length.total());
        columns.add("linked", |it| blocks[it].linked / blocks[it].length);
        columns.add("in controls", |it| blocks[it].in_controls / blocks[it].length);
        columns.add("emphasised", |it| blocks[it].emphasised / blocks[it].length);
        columns.add("in code", |it| blocks[it].in_code / blocks[it].length);
        columns.add("links", |it| blocks[it].links);
        columns.add("local links", |it| ratio(blocks[it].local_links, blocks[it].links));
        columns.add("absolute links", |it| ratio(blocks[it].absolute_links, blocks[it].links));
        columns.add("line breaks", |it| blocks[it].line_breaks);
        columns.add("images", |it| blocks[it].images);
        columns.add("word length", |it| blocks[it].length / signs[it].words);
        columns.add("stops", |it| signs[it].stops);
        columns.add("commas", |it| signs[it].commas / blocks[it].length);
        columns.add("digits", |it| signs[it].digits / blocks[it].length);
        columns.add("capitals", |it| signs[it].capitals / signs[it].words);
        columns.add("price", |it| blocks[it].prices.min(2.0));
        columns.add("figures", |it| signs[it].figures);
        columns.add("quantities", |it| signs[it].quantities);
        columns.add("choices", |it| blocks[it].choices);
        columns.add("values", |it| blocks[it].values);
        columns.add("wording", |it| wording[it]);
        columns.add("title match", |it| layout.title_match[it]);
        columns.add("dividers", |it| signs[it].dividers / signs[it].words);
        columns.add("summary match", |it| layout.summary_match[it]);
        for ending in [Ending::Teaser, Ending::Introduction, Ending::Question, Ending::Sentence] {
            columns.add("ending", |it| f32::from(signs[it].ending == ending));
        }
    }

    fn markup(&mut self) {
        let Self { layout, columns, .. } = self;
        columns.add("heading", |it| {
            layout.heading_level(it).map_or(0.0, |level| 1.0 / f32::from(level))
        });
        columns.add("title", |it| f32::from(layout.title == Some(it)));
        columns.add("paragraph", |it| f32::from(layout.owner(it).tag() == "p"));
        columns.add("division", |it| f32::from(layout.owner(it).tag() == "div"));
        columns.add("table", |it| f32::from(layout.role(it) == Role::Table));
        columns.add("menu", |it| f32::from(layout.role(it) == Role::List));
        columns.add("link length", |it| {
            ratio(layout.blocks.all[it].linked, layout.blocks.all[it].links)
        });
        columns.add("listing", |it| f32::from(layout.role(it) == Role::CodeBlock));
        columns.add("no attributes", |it| f32::from(layout.owner(it).attributes().is_empty()));
        columns.add("depth", |it| layout.home(it).depth);
        columns.add("own markup", |it| layout.home(it).own_weight);
        columns.add("markup", |it| layout.home(it).weight);
        columns.add("worst markup", |it| layout.home(it).lowest_weight);
        let named: Vec<_> = layout.containers.iter().filter(|it| !it.kinds.is_empty()).collect();
        for &(kind, name, _) in KINDS.iter().take_while(|(kind, ..)| *kind != Kind::Caption) {
            let of_kind = named.iter().filter(|it| it.kinds.has(kind));
            columns.paint(name, of_kind.map(|it| (it.blocks.clone(), 1.1 - it.share)));
        }
    }

    fn neighbours(&mut self) {
        let Self { layout, near, columns, wording, linked, prose, worded, .. } = self;
        let (blocks, length) = (&layout.blocks.all, &layout.length);
        let sides = &[-1, 1];
        columns.add_neighbours("next length", &[-2, -1, 1, 2], |it| blocks[it].length);
        columns.add_neighbours("next linked", sides, |it| blocks[it].linked / blocks[it].length);
        columns.add_neighbours("next wording", sides, |it| wording[it]);
        columns.add_neighbours("next heading", sides, |it| {
            layout.heading_level(it).map_or(0.0, |level| 1.0 / f32::from(level))
        });
        for side in 0..2 {
            let window = |it| windows(it, 6, blocks.len())[side].clone();
            columns.add("window prose", |it| prose.over(&window(it)));
            columns.add("window linked", |it| linked.per(length, &window(it)));
            columns.add("window wording", |it| worded.per(length, &window(it)));
        }
        columns.add("heading wording", |it| near.headings[it].map_or(0.0, |it| wording[it]));
        columns.add("since heading", |it| (it - near.sections[it].start) as f32);
        columns.add("section length", |it| length.over(&near.sections[it]));
        columns.add("section linked", |it| linked.per(length, &near.sections[it]));
        columns.add("section wording", |it| worded.per(length, &near.sections[it]));
    }

    fn containers(&mut self) {
        let Self { layout, near, columns, linked, prose, worded, .. } = self;
        let length = &layout.length;
        for chosen in &near.containers {
            let range = |block: usize| &layout.containers[chosen[block]].blocks;
            columns.add("container length", |it| length.over(range(it)));
            columns.add("container prose", |it| ratio(prose.over(range(it)), prose.total()));
            columns.add("container linked", |it| linked.per(length, range(it)));
            columns.add("container wording", |it| worded.per(length, range(it)));
            columns.add("container blocks", |it| length.over(range(it)) / range(it).len() as f32);
            columns.add("container place", |it| {
                (it - range(it).start) as f32 / range(it).len() as f32
            });
        }
    }

    fn likeness(&mut self) {
        let Self { layout, near, columns, prose, wording, .. } = self;
        let (blocks, length) = (&layout.blocks.all, &layout.length);
        let count = group_sums(&near.first_alike, |_| 1.0);
        let total = group_sums(&near.first_alike, |it| blocks[it].length);
        let in_links = group_sums(&near.first_alike, |it| blocks[it].linked);
        let in_prose = group_sums(&near.first_alike, |it| prose.over(&(it..it + 1)));
        let worded = group_sums(&near.first_alike, |it| wording[it]);
        // How much prose of the commonest build comes before a block, and after it.
        let commonest = (0..blocks.len()).max_by(|&a, &b| in_prose[a].total_cmp(&in_prose[b]));
        let is_common =
            |it: usize| commonest.map(|it| near.first_alike[it]) == Some(near.first_alike[it]);
        let common =
            Sums::new((0..blocks.len()).map(|it| f32::from(is_common(it)) * blocks[it].length));
        columns.add("common before", |it| common.over(&(0..it)) / common.total());
        columns.add("common after", |it| common.over(&(it + 1..blocks.len())));
        columns.add("common", |it| f32::from(is_common(it)));
        columns.add("alike", |it| count[it]);
        columns.add("alike length", |it| total[it] / count[it]);
        columns.add("alike share", |it| total[it] / length.total());
        columns.add("alike linked", |it| in_links[it] / total[it]);
        columns.add("alike prose", |it| ratio(in_prose[it], prose.total()));
        columns.add("alike wording", |it| worded[it] / count[it]);
        let copies = group_sums(&near.first_copy, |_| 1.0);
        let repeats = Sums::new(
            (0..blocks.len()).map(|it| f32::from(near.first_copy[it] < it) * blocks[it].length),
        );
        columns.add("copies", |it| copies[it]);
        columns.add("since copy", |it| (it - near.first_copy[it]) as f32);
        columns.add("container copies", |it| {
            repeats.per(length, &layout.containers[near.containers[1][it]].blocks)
        });
    }

    fn records(&mut self) {
        let Self { layout, near, columns, linked, prices, images, .. } = self;
        let (records, length) = (&near.records, &layout.length);
        let mut add = |name, value: &dyn Fn(&Record) -> f32| {
            columns.paint(name, records.all.iter().map(|it| (it.blocks.clone(), 0.25 + value(it))));
        };
        let set_length = |set| records.members(set).map(|it| length.over(&it.blocks)).sum::<f32>();
        let set_shares: Vec<_> =
            (0..records.sets.len()).map(|set| set_length(set) / length.total()).collect();
        add("records", &|it| records.sets[it.set].len() as f32);
        add("record length", &|it| length.over(&it.blocks));
        add("record blocks", &|it| it.blocks.len() as f32);
        add("record linked", &|it| linked.per(length, &it.blocks));
        add("record prices", &|it| prices.over(&it.blocks));
        add("record images", &|it| images.over(&it.blocks));
        add("records share", &|it| set_shares[it.set]);
    }

    /// A buy box, a recipe's ingredients and a list of specifications have many facts and no prose.
    fn facts(&mut self) {
        let Self { layout, near, columns, prices, facts, buttons, .. } = self;
        let count = layout.blocks.len();
        let range =
            |nth: usize, block: usize| &layout.containers[near.containers[nth][block]].blocks;
        let density = |range: &Range<usize>| facts.over(range) / range.len() as f32;
        columns.add("container facts", |it| density(range(1, it)));
        columns.add("section facts", |it| density(&near.sections[it]));
        columns
            .add("window buttons", |it| buttons.over(&(it.saturating_sub(10)..count.min(it + 10))));
        let title = layout.title.unwrap_or(0);
        columns.add("prices since title", |it| prices.over(&(0..it)) - prices.over(&(0..title)));
        columns.add("page buttons", |_| buttons.total());
    }

    fn position(&mut self) {
        let Self { layout, columns, prose, .. } = self;
        let (count, length) = (layout.blocks.len(), &layout.length);
        columns.add("place", |it| it as f32 / count as f32);
        columns.add("text before", |it| length.over(&(0..it)) / length.total());
        columns.add("prose before", |it| ratio(prose.over(&(0..it)), prose.total()));
        columns.add("prose after", |it| prose.over(&(it + 1..count)));
        let title = layout.title.unwrap_or(0);
        columns.add("blocks since title", |it| it as f32 - title as f32);
        columns.add("prose since title", |it| prose.over(&(0..it)) - prose.over(&(0..title)));
        let shared_with =
            |block| layout.around(block).map(|it: &Container| (it.blocks.clone(), it.share));
        columns.paint("joins title", layout.title.into_iter().flat_map(shared_with));
        // The container with the most prose directly in it is most likely the article's body.
        let mut direct = vec![0.0; layout.containers.len()];
        for (block, &group) in self.near.containers[0].iter().enumerate() {
            direct[group] += prose.over(&(block..block + 1));
        }
        let body = (0..direct.len()).max_by(|&a, &b| direct[a].total_cmp(&direct[b])).unwrap_or(0);
        add_relation(columns, layout, body);
        // The text that the page's own summary was taken from starts its body.
        let opening =
            layout.opening.map(|block| &layout.containers[self.near.containers[0][block]]);
        columns.paint("with opening", opening.map(|it| (it.blocks.clone(), 1.0)).into_iter());
        let like_opening = layout.opening.map(|block| self.near.first_alike[block]);
        columns
            .add("like opening", |it| f32::from(like_opening == Some(self.near.first_alike[it])));
        columns.add("before opening", |it| f32::from(Some(it) < layout.opening));
        columns.add("body prose", |_| ratio(direct[body], prose.total()));
    }

    fn page(&mut self) {
        let Self { layout, columns, linked, prose, prices, .. } = self;
        let total = layout.length.total();
        let mut constant = |name, value: f32| columns.add(name, |_| value);
        constant("page length", total);
        constant("page linked", linked.total() / total);
        constant("page prose", prose.total());
        constant("page opening", f32::from(layout.opening.is_some()));
        constant("page prices", prices.total() / layout.blocks.len() as f32);
        for genre in [Genre::Article, Genre::Product, Genre::Thread] {
            constant("page genre", f32::from(layout.genre == genre));
        }
        for kind in
            [Kind::Main, Kind::Article, Kind::Comments, Kind::Post, Kind::Product, Kind::Card]
        {
            // The share of the page in parts of this kind, less any that is nearly the whole page.
            let parts =
                layout.outermost(|it| it.kinds.has(kind) && (it.share < 0.5 || kind == Kind::Main));
            constant("page kind", parts.iter().map(|it| it.share).sum());
        }
    }
}

/// Adds how each block stands to one container: how far outside it, and how much more of the page
/// the smallest container of both holds.
fn add_relation(columns: &mut Columns, layout: &Layout<'_>, container: usize) {
    let Container { blocks, share, .. } = &layout.containers[container];
    columns.add("outside body", |it| it as f32 - it.clamp(blocks.start, blocks.end - 1) as f32);
    let shared = layout.around(blocks.start).filter(|it| it.blocks.len() >= blocks.len());
    columns.paint("joins body", shared.map(|it| (it.blocks.clone(), it.share - share)));
}
