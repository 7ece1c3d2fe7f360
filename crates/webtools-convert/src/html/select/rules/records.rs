//! Rules that keep or drop a record as one, so that no name loses its price and no label its value.

use std::ops::Range;

use foldhash::HashMap;

use super::{Choice, PHRASE};
use crate::html::select::features::group_sums;
use crate::html::select::signs::Ending;
use crate::html::view::Role;
use crate::html::vocabulary::Kind;

/// Fewer records may be alike by chance.
const FEWEST: usize = 3;

/// The mean score of some blocks, by their lengths.
pub(super) fn mean_score(choice: &Choice<'_>, blocks: &Range<usize>) -> f32 {
    let weighted: f32 =
        blocks.clone().map(|it| choice.scores[it] * choice.layout.blocks.all[it].length).sum();
    weighted / choice.layout.length.over(blocks)
}

fn likeliest(choice: &Choice<'_>, blocks: &Range<usize>) -> usize {
    let likely_length = |it: usize| choice.scores[it] * choice.layout.blocks.all[it].length;
    blocks.clone().max_by(|&a, &b| likely_length(a).total_cmp(&likely_length(b))).unwrap_or(0)
}

/// The records of one template stand or fall together. This keeps the likeliest block of each that
/// stands, and [`keep_whole`] adds the rest.
pub(super) fn judge_together(choice: &mut Choice<'_>) {
    /// How much a record's own score counts beside the mean of all.
    const OWN_SHARE: f32 = 0.3;
    /// Below this share of the threshold a record is dropped, unless a block of it is sure.
    const LOW: f32 = 0.8;
    const SURE: f32 = 0.7;
    let Choice { near, scores, threshold, .. } = *choice;
    for set in (0..near.records.sets.len()).filter(|&it| near.records.sets[it].len() >= FEWEST) {
        let members: Vec<_> = near.records.members(set).collect();
        let shared = members.iter().map(|it| mean_score(choice, &it.blocks)).sum::<f32>()
            / members.len() as f32;
        for &record in &members {
            let score = shared + OWN_SHARE * (mean_score(choice, &record.blocks) - shared);
            if score >= threshold {
                let block = likeliest(choice, &record.blocks);
                choice.kept[block] = true;
            } else if score < LOW * threshold && record.blocks.clone().all(|it| scores[it] < SURE) {
                choice.kept[record.blocks.clone()].fill(false);
            }
        }
    }
}

/// Siblings that one template wrote are all kept if some are. The scores of a long list fade towards
/// its end, and a card that is only a name has too few words to be told from the next.
pub(super) fn complete_lists(choice: &mut Choice<'_>) {
    /// A list is completed once one in this many of its items is kept.
    const ONE_IN: usize = 5;
    /// Single blocks are alike by chance more often than records are.
    const FEWEST_NAMES: f32 = 6.0;
    let Choice { layout, near, .. } = *choice;
    let records = near.records.all.iter().map(|it| &layout.containers[it.container]);
    let names =
        layout.containers.iter().filter(|it| it.blocks.len() == 1 && it.twins >= FEWEST_NAMES);
    let mut lists: HashMap<_, Vec<_>> = HashMap::default();
    for item in records.chain(names) {
        lists.entry((item.parent, item.path)).or_default().push(&item.blocks);
    }
    let is_begun = |items: &Vec<&Range<usize>>| {
        let kept = items.iter().filter(|&&it| choice.kept[it.clone()].contains(&true)).count();
        items.len() >= FEWEST && kept >= (items.len() / ONE_IN).max(2)
    };
    let mut items: Vec<_> = lists.into_values().filter(is_begun).flatten().collect();
    // A repeat is left out only if its first copy is kept by then, and the map's order is random.
    items.sort_unstable_by_key(|it| (it.start, it.end));
    for item in items {
        let block = likeliest(choice, item);
        choice.kept[block] |= !choice.kept[near.first_copy[block]];
    }
}

/// A record of which a part is kept keeps all its data. What every record repeats on a link or a
/// button, such as "Add to cart", is not data.
pub(super) fn keep_whole(choice: &mut Choice<'_>) {
    let Choice { layout, near, .. } = *choice;
    let (blocks, copies) = (&layout.blocks.all, group_sums(&near.first_copy, |_| 1.0));
    let mut is_other = choice
        .inside(&[Kind::Share, Kind::Standing, Kind::Overlay, Kind::Nav], &layout.containers[0]);
    // A post's fields are kept by name, since the rest of them are about its author.
    for post in choice.posts.iter().filter(|it| !it.names.is_empty()) {
        is_other[post.part.blocks.clone()].fill(true);
    }
    for record in near.records.all.iter().rev() {
        let own = || record.blocks.clone().filter(|&it| !is_other[it]);
        let kept = || own().filter(|&it| choice.kept[it]);
        let length: f32 = kept().map(|it| blocks[it].length).sum();
        let has_fact = kept().any(|it| blocks[it].prices + near.signs[it].quantities > 0.0);
        if !has_fact && length < PHRASE.min(0.3 * layout.length.over(&record.blocks)) {
            // The scrap of a teaser, such as its date, says nothing alone.
            let is_teaser = own().any(|it| blocks[it].linked >= PHRASE);
            own().filter(|_| is_teaser).for_each(|it| choice.kept[it] = false);
            continue;
        }
        for index in own().filter(|_| length > 0.0) {
            let (block, text) = (&blocks[index], layout.blocks.text(index));
            let is_clickable = block.linked + block.in_controls >= block.length;
            let is_usual = copies[index] > 1.0
                && copies[index] * 2.0 >= near.records.sets[record.set].len() as f32;
            let is_fact = block.prices + block.values + block.choices > 0.0;
            // A card often names its product twice: over its picture, and below it.
            let says_it = |it: usize| {
                it != index
                    && choice.kept[it]
                    && blocks[it].linked >= block.linked
                    && layout.blocks.text(it).contains(text)
            };
            let is_echo = || block.length >= PHRASE / 2.0 && own().any(says_it);
            choice.kept[index] = choice.kept[index]
                || !((is_clickable && is_usual && !is_fact) || block.is_buy_button || is_echo());
        }
    }
}

/// A price that is kept without the link that names its product would pass for the page's own.
pub(super) fn keep_names_of_prices(choice: &mut Choice<'_>) {
    /// In blocks: a name, a rating, two prices and a button.
    const LARGEST_CARD: usize = 5;
    let layout = choice.layout;
    let blocks = &layout.blocks.all;
    let is_price = |&it: &usize| blocks[it].prices > 0.0 && blocks[it].length <= PHRASE;
    let is_name = |&it: &usize| {
        blocks[it].linked == blocks[it].length
            && blocks[it].local_links + blocks[it].prices == 0.0
            && !blocks[it].is_buy_button
            && layout.role(it) != Role::List
    };
    for price in choice.blocks().filter(is_price) {
        let cards = layout.holders(price).take_while(|it| it.blocks.len() <= LARGEST_CARD);
        let named = cards
            .map(|it| it.blocks.start..price)
            .find_map(|before| before.clone().find(is_name).map(|name| (name, before)));
        if let Some((name, mut before)) = named.filter(|_| choice.kept[price]) {
            let has_other_name = before.any(|it| choice.kept[it] && !is_price(&it));
            choice.kept[name] |= !has_other_name;
        }
    }
}

/// A label and its value stay together, be they one of many such pairs or the only one.
pub(super) fn keep_pairs(choice: &mut Choice<'_>) {
    let Choice { layout, near, .. } = *choice;
    let blocks = &layout.blocks.all;
    let is_sentence = |it: usize| near.signs[it].ending == Ending::Sentence;
    for value in 1..blocks.len() {
        let (label, own) = (value - 1, &blocks[value - 1]);
        if choice.kept[label] == choice.kept[value]
            || own.length > PHRASE
            || own.linked + own.in_controls > 0.0
            || layout.title == Some(label)
        {
            continue;
        }
        let shared = &layout.containers[near.containers[0][label]].blocks;
        let is_label =
            near.signs[label].ending == Ending::Introduction || layout.role(label) == Role::Label;
        let is_short =
            blocks[value].length <= 2.0 * PHRASE && layout.heading_level(value).is_none();
        let has_figure = near.signs[value].digits > 0.0
            && near.signs[label].digits == 0.0
            && !is_sentence(label);
        let is_pair = match (is_label, *shared == (label..value + 1)) {
            (true, _) if choice.kept[value] => shared.contains(&value),
            (true, is_alone) => {
                is_short && (is_alone || (shared.contains(&value) && blocks[value].linked == 0.0))
            }
            (false, is_alone) => is_alone && is_short && has_figure,
        };
        if is_pair && !layout.is_in(value, &[Kind::Share]) {
            choice.keep(&(label..value + 1));
        }
    }
}
