//! The rule for facts with little prose around them: a buy box, options, ingredients, a size guide.

use std::ops::Range;

use super::records::mean_score;
use super::{Choice, PARAGRAPH, PHRASE};
use crate::html::metadata::Genre;
use crate::html::select::layout::Container;
use crate::html::select::records::Record;
use crate::html::view::Role;
use crate::html::vocabulary::Kind;
use crate::html::vocabulary::shops::SOLD_OUT;

/// Parts whose figures are about something other than the page's subject.
const ELSEWHERE: [Kind; 11] = [
    Kind::Nav,
    Kind::Footer,
    Kind::Trail,
    Kind::Related,
    Kind::Elsewhere,
    Kind::Comments,
    Kind::Share,
    Kind::Promo,
    Kind::Consent,
    Kind::Overlay,
    Kind::Standing,
];
/// Trimming a body shorter than this saves a few hundred tokens at most.
const SHORT_BODY: f32 = 2000.0;
/// In blocks: a price, its options, the stock, the delivery and the buttons.
const LARGEST_BOX: usize = 24;

/// A figure is lost more dearly than a word, and costs few tokens. So a short block that states one
/// is kept on a lower score, and on any score where the page's subject is described.
pub(super) fn keep_facts(choice: &mut Choice<'_>) {
    let region = Region::new(choice);
    let buy_box = buy_box(choice, &region);
    keep_figures(choice, &region);
    match buy_box {
        Some(buy_box) => {
            keep_data(choice, buy_box.blocks.clone().filter(|&it| !region.is_elsewhere[it]))
        }
        None => keep_priced_cards(choice, &region),
    }
    keep_offers(choice, &region);
    keep_own_price(choice, &region);
    keep_summary(choice, &region);
    keep_specifications(choice, &region);
    keep_dialogs(choice, &region);
}

/// Where a page describes its subject.
struct Region {
    /// From below the title to the end of the part that holds it and the kept text.
    body: Range<usize>,
    is_short: bool,
    is_elsewhere: Vec<bool>,
}

impl Region {
    fn new(choice: &Choice<'_>) -> Self {
        let (layout, title) = (choice.layout, choice.layout.title.unwrap_or(0));
        let mut is_elsewhere = vec![false; choice.kept.len()];
        // A post's figures are its author's standing, or else in its text.
        let posts = choice.posts.iter().filter(|it| !it.names.is_empty()).map(|post| post.part);
        for part in layout.outermost(|it| layout.is_part(it, &ELSEWHERE)).into_iter().chain(posts) {
            is_elsewhere[part.blocks.clone()].fill(true);
        }
        let kept = choice.kept_length();
        // Where little is kept, its own container says little about where the content ends.
        let is_main = |it: &&Container| kept.total() < SHORT_BODY && it.kinds.has(Kind::Main);
        let main = layout.holders(title).find(is_main).map_or(0, |it| it.blocks.end);
        let body = title + 1..main.max(choice.body_around(title, &kept).blocks.end);
        Self {
            is_short: layout.title.is_some() && layout.length.over(&body) < SHORT_BODY,
            body,
            is_elsewhere,
        }
    }

    fn holds(&self, block: usize) -> bool {
        self.body.contains(&block) && !self.is_elsewhere[block]
    }
}

fn keep_figures(choice: &mut Choice<'_>, region: &Region) {
    /// As many bytes of text are worth as much as a figure.
    const FIGURE: f32 = 100.0;
    const MOST_FIGURES: f32 = 4.0;
    /// How much lower a card with a fact in it may score.
    const CARD: f32 = 3.0;
    /// Below this score, a block is not the subject's wherever it stands.
    const UNLIKELY: f32 = 0.03;
    let Choice { layout, near, scores, threshold, .. } = *choice;
    for index in (region.body.start..scores.len()).filter(|&it| !region.is_elsewhere[it]) {
        let (block, signs) = (&layout.blocks.all[index], &near.signs[index]);
        if choice.kept[index]
            || layout.role(index) == Role::List
            || signs.digits + block.values + block.choices == 0.0
        {
            continue;
        }
        let (in_body, is_date) =
            (region.holds(index), layout.is_in(index, &[Kind::Date, Kind::Byline]));
        let facts = signs.quantities.max(block.prices).max(f32::from(signs.is_field && !is_date))
            + block.values
            + block.choices;
        let figures =
            if in_body && !is_date && signs.words > 1.0 { facts.max(signs.figures) } else { facts };
        let worth = 1.0 + FIGURE * figures.min(MOST_FIGURES) / block.length.max(PHRASE);
        let is_likely = scores[index] >= UNLIKELY;
        let is_table = layout.role(index) == Role::Table
            && signs.figures >= 3.0
            && block.linked * 2.0 < block.length;
        choice.kept[index] = match near.records.of(index).filter(|it| it.blocks.len() > 2) {
            _ if is_table && (in_body || is_likely) && !is_date => true,
            Some(card) => facts > 0.0 && mean_score(choice, &card.blocks) * CARD >= threshold,
            None if figures > 0.0 && scores[index] * worth >= threshold => true,
            None => {
                facts > 0.0
                    && in_body
                    && block.linked < block.length
                    && (region.is_short || is_likely || layout.is_in(index, &[Kind::Facts]))
            }
        };
    }
}

/// Editions and bundles each have a heading, a price and a button to buy. The heading of another
/// product's card is a link to that product.
fn keep_offers(choice: &mut Choice<'_>, region: &Region) {
    /// Narrower than [`ELSEWHERE`], since an offer's own classes may say "dropdown" or "subscription".
    const OF_OTHER_PRODUCTS: [Kind; 6] =
        [Kind::Related, Kind::Elsewhere, Kind::Slides, Kind::Card, Kind::Aside, Kind::Overlay];
    let Choice { layout, near, .. } = *choice;
    let blocks = &layout.blocks.all;
    for button in region.body.clone().filter(|&it| blocks[it].is_buy_button) {
        let offer = near.sections[button].start..button;
        if offer.len() <= LARGEST_BOX / 2
            && region.body.contains(&offer.start)
            && layout.heading_level(offer.start).is_some()
            && blocks[offer.start].linked == 0.0
            && offer.clone().any(|it| blocks[it].prices > 0.0)
            && !layout.is_in(button, &OF_OTHER_PRODUCTS)
        {
            keep_data(choice, offer);
        }
    }
}

/// A product's price stands within a rating, a brand and a few badges of its name, above or below.
fn keep_own_price(choice: &mut Choice<'_>, region: &Region) {
    const NEAR: usize = 6;
    let Choice { layout, near, .. } = *choice;
    let Some(title) = layout.title.filter(|_| layout.genre == Genre::Product) else { return };
    for index in title.saturating_sub(NEAR)..choice.kept.len().min(title + NEAR) {
        let is_own = !region.is_elsewhere[index]
            && near.records.of(index).is_none()
            && !layout.is_in(index, &[Kind::Header]);
        choice.kept[index] |= layout.blocks.all[index].prices > 0.0 && is_own;
    }
}

/// What stands between a product's name and its first section is about it: the stock, the colour,
/// the condition and the delivery. Such labels have no figures, and too few words to score well.
fn keep_summary(choice: &mut Choice<'_>, region: &Region) {
    const MOST_BLOCKS: usize = 30;
    let Choice { layout, near, .. } = *choice;
    let (Some(title), blocks) = (layout.title, &layout.blocks.all) else { return };
    let is_own = |&it: &usize| {
        !region.is_elsewhere[it]
            && !layout.is_in(it, &[Kind::Reviews, Kind::Browsing, Kind::Slides])
            && near
                .records
                .of(it)
                .is_none_or(|record| record.blocks.len() <= 2 || record.blocks.contains(&title))
    };
    let starts_section = |it: usize| it > title + 2 && layout.heading_level(it).is_some();
    let below = (title + 1..blocks.len()).take(MOST_BLOCKS).take_while(|&it| !starts_section(it));
    let summary: Vec<_> = below.filter(is_own).collect();
    let sells = |&it: &usize| {
        blocks[it].is_buy_button
            || SOLD_OUT.spell(layout.blocks.text(it).split(['.', '!']).next().unwrap_or_default())
    };
    let is_product =
        layout.genre == Genre::Product && summary.iter().any(|&it| blocks[it].prices > 0.0);
    if is_product || (layout.genre != Genre::Article && summary.iter().any(sells)) {
        let is_repeat = |it: usize| near.first_copy[it] > title && near.first_copy[it] < it;
        let is_label = |&it: &usize| {
            blocks[it].length <= 2.0 * PARAGRAPH && !is_repeat(it) && layout.role(it) != Role::List
        };
        keep_data(choice, summary.into_iter().filter(is_label));
    }
}

/// On a page that sells nothing of its own, the cards with prices are what it is for.
fn keep_priced_cards(choice: &mut Choice<'_>, region: &Region) {
    /// Fewer, on a long page, are suggestions.
    const FEWEST: usize = 8;
    let Choice { layout, near, .. } = *choice;
    let price_in =
        |record: &Record| record.blocks.clone().find(|&it| layout.blocks.all[it].prices > 0.0);
    let has_kept_card = near.records.all.iter().filter_map(price_in).any(|it| choice.kept[it]);
    if has_kept_card || layout.genre == Genre::Article {
        return;
    }
    for set in 0..near.records.sets.len() {
        let is_listed = |&it: &usize| {
            (it >= region.body.start || layout.holders(it).any(|it| it.kinds.has(Kind::Main)))
                && !region.is_elsewhere[it]
                && !layout.is_in(it, &[Kind::Slides, Kind::Aside])
        };
        let cards = near.records.members(set).filter(|it| it.blocks.len() > 2);
        let prices: Vec<_> = cards.filter_map(price_in).filter(is_listed).collect();
        if region.is_short && prices.iter().all(|&it| region.holds(it))
            || (prices.len() >= FEWEST && layout.genre != Genre::Product)
        {
            prices.into_iter().for_each(|it| choice.kept[it] = true);
        }
    }
}

/// A list of labels with their values describes the subject, be the values figures or not.
fn keep_specifications(choice: &mut Choice<'_>, region: &Region) {
    const FEWEST: usize = 4;
    let Choice { layout, near, .. } = *choice;
    let is_short_text = |it: usize| {
        let block = &layout.blocks.all[it];
        block.length <= 2.0 * PHRASE
            && block.linked + block.in_controls == 0.0
            && layout.heading_level(it).is_none()
    };
    let is_pair = |record: &&Record| {
        record.blocks.len() == 2
            && record.blocks.clone().all(|it| is_short_text(it) && region.holds(it))
    };
    for set in 0..near.records.sets.len() {
        let pairs: Vec<_> = near.records.members(set).filter(is_pair).collect();
        // A template's labels, such as "Replies" beside each thread, recur. A specification's do not.
        let distinct =
            pairs.iter().filter(|it| near.first_copy[it.blocks.start] == it.blocks.start).count();
        if distinct >= FEWEST
            && !layout.is_in(pairs[0].blocks.start, &[Kind::Browsing, Kind::Reviews, Kind::Aside])
        {
            pairs.into_iter().for_each(|pair| choice.keep(&pair.blocks));
        }
    }
    let is_list = |it: &Container| {
        layout.page.dom.node(it.node).tag() == "dl" && it.blocks.len() >= 2 * FEWEST
    };
    for list in layout.outermost(|it| is_list(it) && it.blocks.clone().all(|it| region.holds(it))) {
        if !layout.is_in(list.blocks.start, &[Kind::Browsing, Kind::Aside])
            && 2 * list.blocks.clone().filter(|&it| is_short_text(it)).count() > list.blocks.len()
        {
            choice.keep(&list.blocks);
        }
    }
}

/// A dialog is content if its button stands in the content.
fn keep_dialogs(choice: &mut Choice<'_>, region: &Region) {
    let Choice { layout, near, .. } = *choice;
    for &(dialog, opener) in &layout.page.dialogs {
        let (place, own) = (layout.blocks.at(opener).start, layout.blocks.under(dialog));
        let has_data = || {
            own.clone().any(|it| layout.role(it) == Role::Table || near.signs[it].quantities > 0.0)
        };
        if region.holds(place) && (region.is_short || has_data()) {
            keep_data(choice, own);
        }
    }
    // Only a script may know which button opens one, but a size guide or a list of measurements is content.
    let is_table = |it: usize| layout.role(it) == Role::Table && near.signs[it].figures >= 3.0;
    let is_measurement = |it: usize| near.signs[it].is_field && layout.genre == Genre::Product;
    for index in region.body.clone().filter(|&it| is_table(it) || is_measurement(it)) {
        choice.kept[index] |= near.first_copy[index] == index
            && layout.is_in(index, &[Kind::Overlay])
            && !layout.is_in(index, &[Kind::Consent, Kind::Nav]);
    }
}

/// Keeps `blocks`, but for the links and buttons that state nothing.
fn keep_data(choice: &mut Choice<'_>, blocks: impl Iterator<Item = usize>) {
    for index in blocks {
        let block = &choice.layout.blocks.all[index];
        choice.kept[index] |=
            block.linked + block.in_controls < block.length || block.choices + block.prices > 0.0;
    }
}

/// The narrowest part that has the first button to buy and a price. A card has those of another product.
fn buy_box<'c>(choice: &Choice<'c>, region: &Region) -> Option<&'c Container> {
    let Choice { layout, near, .. } = *choice;
    let blocks = &layout.blocks.all;
    let is_own = |&it: &usize| {
        blocks[it].is_buy_button && !region.is_elsewhere[it] && near.records.of(it).is_none()
    };
    let button = (layout.title?..blocks.len()).find(is_own)?;
    let has_price = |it: &&Container| {
        it.blocks.len() <= LARGEST_BOX && it.blocks.clone().any(|it| blocks[it].prices > 0.0)
    };
    layout.around(button).filter(has_price).last()
}
