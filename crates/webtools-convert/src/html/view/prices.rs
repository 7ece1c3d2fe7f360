//! The amounts of money on a page, and which of them are struck through.

use super::pieces::{Gap, Piece};
use super::{Flags, Role, View};
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::money::{self, Money};
use crate::html::text::is_currency;
use crate::html::vocabulary::{Kind, Kinds};

/// In bytes: "Regular price: US$ 1,299.00".
const LONGEST_TAG: usize = 40;
/// How far above its text the elements of one price reach, and how many nodes they hold.
const WRAPPERS: usize = 3;
const LARGEST_PRICE: usize = 24;

/// An amount of money.
#[derive(Clone, Copy)]
pub(in crate::html) struct Price<'d> {
    /// Its first and its last text.
    pub parts: (Node<'d>, Node<'d>),
    /// The largest element that holds it and no other figure.
    pub outer: Node<'d>,
    pub money: Money,
    /// What those elements and the words in them say of it.
    pub kinds: Kinds,
}

impl<'d> Price<'d> {
    fn wrappers(self) -> impl Iterator<Item = Node<'d>> {
        self.parts.0.and_ancestors().take_while(move |it| it.id >= self.outer.id)
    }
}

/// Finds the prices, in document order, and strikes those that are no longer asked.
pub(super) fn read<'d>(
    view: &mut View<'d>,
    pieces: &[Piece<'d>],
    labels: &[Node<'d>],
) -> Vec<Price<'d>> {
    let figures = pieces.chunk_by(|_, next| next.gap == Gap::Joined);
    let figures: Vec<_> =
        figures.filter(|parts| parts.iter().any(|it| has_digit(it.text))).collect();
    let mut prices: Vec<_> =
        (0..figures.len()).filter_map(|at| price(view, &figures, at)).collect();
    add_spoken_prices(view, &mut prices, labels);
    // A name such as `price--strike-highlight` may only say how a struck price would look in it.
    let is_styled = |price: &Price<'d>| {
        price.wrappers().any(|it| view.is_struck(it)) || price.parts.0.parent().is(Hints::STRIKE)
    };
    let is_styled: Vec<_> = prices.iter().map(is_styled).collect();
    for (at, price) in prices.iter().enumerate() {
        let neighbours = [at.wrapping_sub(1), at + 1].into_iter();
        let mut unstruck = neighbours.filter(|&it| is_styled.get(it) == Some(&false));
        if is_styled[at] || unstruck.any(|it| replaces(view, &prices[it], price)) {
            let (first, last) = price.parts;
            for id in first.id..=last.id {
                if view.roles[id] == Role::Text {
                    view.flags[id] |= Flags::STRUCK;
                }
            }
        }
    }
    prices
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// Figure `at`, if it is a price.
fn price<'d>(view: &View<'d>, figures: &[&[Piece<'d>]], at: usize) -> Option<Price<'d>> {
    let parts = (
        figures[at].first().filter(|it| it.text.len() <= LONGEST_TAG)?.node,
        figures[at].last()?.node,
    );
    let others =
        [at.wrapping_sub(1), at + 1].map(|it| figures.get(it).map(|parts| parts[0].node.id));
    let is_own = |it: &Node<'_>| {
        it.size() <= LARGEST_PRICE && !others.iter().flatten().any(|&id| it.contains(id))
    };
    let wrappers = || parts.0.ancestors().take(WRAPPERS).take_while(is_own);
    let kinds: Kinds = wrappers().map(Node::kinds).collect();
    let outer = wrappers().last().unwrap_or(parts.0);
    let has_sign = outer
        .and_descendants()
        .any(|it| it.text().len() <= LONGEST_TAG && it.text().contains(is_currency));
    let is_count = figures[at][0].text.starts_with('(');
    let is_named = kinds.has(Kind::Price) || outer.is_within(1, Kind::Price);
    let has_code = || {
        figures[at][0]
            .text
            .split([' ', '\u{a0}'])
            .any(|word| word.len() == 3 && word.bytes().all(|it| it.is_ascii_uppercase()))
    };
    if !has_sign && (is_count || !(is_named || has_code())) {
        return None;
    }
    let own: String = figures[at].iter().map(|it| view.text(it.node).trim()).collect();
    let words = Some(view.line(outer)).filter(|it| it.len() <= 2 * LONGEST_TAG);
    let words = words.as_ref().unwrap_or(&own);
    let money = money::in_text(words).or_else(|| money::in_text(&own))?;
    (has_sign || kinds.has(Kind::Price) || money.currency.is_some()).then(|| Price {
        parts,
        outer,
        money,
        kinds: kinds.union(said_of(words)),
    })
}

/// A label for screen readers may be the price, or say which price follows.
fn add_spoken_prices<'d>(view: &View<'d>, prices: &mut Vec<Price<'d>>, labels: &[Node<'d>]) {
    let mut spoken = Vec::new();
    for &label in labels.iter().filter(|it| it.size() <= LARGEST_PRICE) {
        let line = view.line(label);
        if view.role(label) == Role::Text && line.contains(is_currency) {
            let is_own = |&it: &Node<'d>| it.size() <= LARGEST_PRICE && view.line(it) == line;
            let wrappers = || label.and_ancestors().take(WRAPPERS).take_while(is_own);
            let kinds = wrappers().map(Node::kinds).collect::<Kinds>().union(said_of(&line));
            let (parts, outer) = ((label, label), wrappers().last().unwrap_or(label));
            spoken.extend(money::in_text(&line).map(|money| Price { parts, outer, money, kinds }));
        } else if line.len() <= LONGEST_TAG && !has_digit(&line) {
            let next = prices.partition_point(|it| it.parts.0.id < label.id);
            let follows = |it: &&mut Price<'_>| it.parts.0.id <= label.end() + 2 * WRAPPERS;
            if let Some(price) = prices.get_mut(next).filter(follows) {
                price.kinds = price.kinds.union(said_of(&line));
            }
        }
    }
    prices.extend(spoken);
    prices.sort_by_key(|it| it.parts.0.id);
}

/// What the words around an amount say of it.
fn said_of(line: &str) -> Kinds {
    let (named, mut kinds) = (Kinds::of_name(line), Kinds::default());
    for kind in [Kind::Former, Kind::Regular, Kind::Current, Kind::OtherAmount] {
        if named.has(kind) {
            kinds.insert(kind);
        }
    }
    if line.contains('/') || line.contains(" off") {
        kinds.insert(Kind::OtherAmount);
    }
    kinds
}

/// Whether `new` is what `old` has been reduced to. A name alone is not enough, as shops call their
/// one price "original" or "regular" too.
fn replaces<'d>(view: &View<'d>, new: &Price<'d>, old: &Price<'d>) -> bool {
    let (first, second) = if new.outer.id < old.outer.id { (new, old) } else { (old, new) };
    let edges = |from: Node<'d>, to: Node<'d>| {
        from.and_ancestors().take_while(move |it| !it.contains(to.id))
    };
    let parts = |it: Node<'_>| view.role(it) == Role::Item || matches!(it.tag(), "article" | "tr");
    let is_beside = second.outer.id.saturating_sub(first.outer.end()) <= LARGEST_PRICE / 2
        && !edges(first.parts.0, second.outer).chain(edges(second.parts.0, first.outer)).any(parts);
    let is_former =
        |it: &Price<'d>| it.kinds.has(Kind::Former) || it.wrappers().any(|it| it.is(Hints::STRIKE));
    let is_comparable =
        new.kinds.has(Kind::OtherAmount) == old.kinds.has(Kind::OtherAmount) && !is_former(new);
    let is_named = is_former(old) || (old.kinds.has(Kind::Regular) && new.kinds.has(Kind::Current));
    is_named && is_beside && is_comparable && new.money.amount < old.money.amount
}
