//! The price that a product's page shows below its headline, and its stock.

use super::marks;
use super::offer::Price;
use super::subject::Subject;
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::vocabulary::Kind;
use crate::html::vocabulary::shops::{BUY_LABELS, IN_STOCK, OTHER_AMOUNTS, SOLD_OUT};

/// A gallery, a rating and a summary may stand between the headline and the price.
const MOST_PHRASES: usize = 80;
/// In bytes: a price with its label.
const LONGEST_TAG: usize = 48;
/// Prices this few phrases apart are in one tag, as the old and the new are.
const TAG_PHRASES: usize = 4;

/// The prices in the first tag below the headline.
#[derive(Default)]
pub(super) struct PriceTag {
    pub current: Option<Price>,
    pub former: Vec<f64>,
}

/// Whether a button to buy stands near the headline, perhaps with a copy for small screens. A
/// listing has more.
pub(super) fn has_buy_button(subject: &Subject<'_>) -> bool {
    const MOST_NODES: usize = 800;
    let dom = subject.page.dom;
    let after = subject.headline.map_or(dom.len(), Node::end)..dom.len();
    let labels = after
        .take(MOST_NODES)
        .map(|id| dom.node(id))
        .map(|it| it.attr(Attr::Value).unwrap_or(it.text()));
    matches!(labels.filter(|label| BUY_LABELS.has(label.trim_ascii())).count(), 1 | 2)
}

pub(super) fn read(subject: &Subject<'_>) -> PriceTag {
    let Some(headline) = subject.headline else { return PriceTag::default() };
    let phrases =
        subject.phrases(headline.end(), subject.page.dom.len(), |count, _| count == MOST_PHRASES);
    let mut tag = PriceTag::default();
    let end = phrases.last().map_or(0, |it| it.id + 1);
    let shown = subject.page.prices_in(headline.end()..end).iter().filter_map(|it| {
        let at = phrases.partition_point(|phrase| phrase.id <= it.parts.0.id).checked_sub(1)?;
        let words = [subject.page.line(it.outer), subject.page.line(it.parts.0)]
            .into_iter()
            .find(|it| it.len() <= LONGEST_TAG)?;
        let is_asked = !OTHER_AMOUNTS.occur_in(&words) && !words.contains('/');
        let is_own = it.parts.0.is_within(4, Kind::Price) && !subject.is_apart(it.parts.0);
        let price = Price { amount: it.money.amount, currency: Some(it.money.currency?.into()) };
        (is_asked && is_own).then_some((at, price))
    });
    let mut shown: Vec<_> = shown.collect();
    let Some(&(first, _)) = shown.first() else { return tag };
    let later = shown.split_off(shown.partition_point(|(at, _)| *at <= first + TAG_PHRASES));
    let is_listed = |(at, price): &(usize, Price)| {
        let element = phrases[*at].element;
        shown.iter().all(|it| it.1 != *price) && marks::is_alike(element, phrases[first].element)
    };
    if later.iter().any(is_listed) {
        return tag;
    }
    let mut asked = Vec::new();
    for (at, price) in shown {
        let element = phrases[at].element;
        let label = phrases[..at]
            .last()
            .filter(|it| !it.text.contains(|c: char| c.is_ascii_digit()) && it.text.len() < 24);
        if is_former(subject, element) {
            tag.former.push(price.amount);
        } else if label.is_none_or(|label| !OTHER_AMOUNTS.occur_in(&label.text)) {
            asked.push((element.is_within(1, Kind::Current), price));
        }
    }
    if asked.iter().any(|(is_current, _)| *is_current) {
        asked.retain(|(is_current, _)| *is_current);
    }
    // Of two prices that look alike, a style sheet may strike either.
    asked.dedup_by(|a, b| a.1.amount == b.1.amount);
    tag.current = asked.pop().filter(|_| asked.is_empty()).map(|(_, price)| price);
    tag
}

/// Whether an element shows what something used to cost.
pub(super) fn is_former(subject: &Subject<'_>, element: Node<'_>) -> bool {
    let texts = element.children().filter(|it| it.is_text());
    element.and_ancestors().take(4).chain(texts).any(|it| subject.page.is_struck(it))
        || element.is_within(1, Kind::Former)
}

/// Whether the labels below the headline say that the product is in stock, if they agree. A label
/// in a list, an option or a card is about one size or another product.
pub(super) fn shows_in_stock(subject: &Subject<'_>) -> Option<bool> {
    let phrases = subject.phrases(subject.headline?.end(), subject.page.dom.len(), |count, _| {
        count == MOST_PHRASES / 2
    });
    let is_of_other = |it: Node<'_>| {
        matches!(it.tag(), "li" | "label" | "a" | "tr")
            || it.is_a(Kind::Card)
            || subject.page.is_choice(it)
    };
    let own = phrases.iter().filter(|it| {
        it.text.len() <= 40
            && !subject.is_apart(it.element)
            && !subject.branch(it.element).take(4).any(is_of_other)
    });
    let mut states =
        own.filter_map(|it| match it.text.split([',', '.', '!']).next().unwrap_or_default() {
            label if SOLD_OUT.spell(label) => Some(false),
            label => (IN_STOCK.spell(label)
                || (BUY_LABELS.spell(label)
                    && !it.element.and_ancestors().take(3).any(|it| it.has(Attr::Disabled))))
            .then_some(true),
        });
    let first = states.next()?;
    states.all(|it| it == first).then_some(first)
}
