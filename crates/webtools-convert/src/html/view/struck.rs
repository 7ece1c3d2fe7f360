//! Prices that a style sheet strikes through, which would otherwise read as current.

use super::pieces::{Gap, Piece};
use super::{Flags, Role, View};
use crate::html::dom::{Dom, Node};
use crate::html::hints::Hints;
use crate::html::text::is_currency;

/// In bytes: "Regular price: US$ 1,299.00".
const LONGEST_TAG: usize = 32;
/// How far above its text the elements of one price reach, and how many nodes they hold.
const WRAPPERS: usize = 3;
const LARGEST_PRICE: usize = 24;
/// The most rules of a page's own style sheets that are tried on each price.
const MOST_RULES: usize = 64;

/// An amount of money.
#[derive(Clone, Copy)]
struct Price<'d> {
    /// Its first and its last text.
    parts: (Node<'d>, Node<'d>),
    /// The largest element that holds it and no other figure.
    outer: Node<'d>,
    amount: f64,
    /// What those elements and the words in them say of it.
    hints: Hints,
}

impl<'d> Price<'d> {
    fn wrappers(self) -> impl Iterator<Item = Node<'d>> {
        self.parts.0.and_ancestors().take_while(move |it| it.id >= self.outer.id)
    }
}

pub(super) fn strike<'d>(view: &mut View<'d>, pieces: &[Piece<'d>], labels: &[Node<'d>]) {
    let figures = pieces.chunk_by(|_, next| next.gap == Gap::Joined);
    let figures: Vec<_> =
        figures.filter(|parts| parts.iter().any(|it| has_digit(it.text))).collect();
    let mut prices: Vec<_> =
        (0..figures.len()).filter_map(|at| price(view, &figures, at)).collect();
    add_spoken_prices(view, &mut prices, labels);
    let rules = if prices.is_empty() { Vec::new() } else { striking_selectors(view.dom) };
    let is_styled = |price: &Price<'d>| {
        let is_struck = |it| view.is_struck(it) || rules.iter().any(|rule| matches(rule, it));
        price.hints.contains(Hints::STRIKE) || price.wrappers().any(is_struck)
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
    let hints: Hints = wrappers().map(Node::hints).collect();
    let outer = wrappers().last().unwrap_or(parts.0);
    let has_sign = outer
        .and_descendants()
        .any(|it| it.text().len() <= LONGEST_TAG && it.text().contains(is_currency));
    let is_count = figures[at][0].text.starts_with('(');
    if !has_sign && (is_count || !hints.contains(Hints::PRICE)) {
        return None;
    }
    let own: String = figures[at].iter().map(|it| view.text(it.node).trim()).collect();
    let words = Some(view.line(outer)).filter(|it| it.len() <= 2 * LONGEST_TAG);
    Some(Price {
        parts,
        outer,
        amount: amount(&own)?,
        hints: hints | said_of(words.as_ref().unwrap_or(&own)),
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
            let hints = wrappers().map(Node::hints).collect::<Hints>() | said_of(&line);
            let (parts, outer) = ((label, label), wrappers().last().unwrap_or(label));
            spoken.extend(amount(&line).map(|amount| Price { parts, outer, amount, hints }));
        } else if line.len() <= LONGEST_TAG && !has_digit(&line) {
            let next = prices.partition_point(|it| it.parts.0.id < label.id);
            let follows = |it: &&mut Price<'_>| it.parts.0.id <= label.end() + 2 * WRAPPERS;
            if let Some(price) = prices.get_mut(next).filter(follows) {
                price.hints |= said_of(&line);
            }
        }
    }
    prices.extend(spoken);
    prices.sort_by_key(|it| it.parts.0.id);
}

/// What the words around an amount say of it.
fn said_of(line: &str) -> Hints {
    let is_rate = line.contains('/') || line.contains(" off");
    let of_prices = Hints::FORMER | Hints::REGULAR | Hints::CURRENT | Hints::OTHER_AMOUNT;
    Hints::of_name(line) & of_prices | if is_rate { Hints::OTHER_AMOUNT } else { Hints::empty() }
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
    let is_comparable = !new.hints.intersects(Hints::FORMER | Hints::STRIKE)
        && new.hints.contains(Hints::OTHER_AMOUNT) == old.hints.contains(Hints::OTHER_AMOUNT);
    let is_named = old.hints.contains(Hints::FORMER)
        || (old.hints.contains(Hints::REGULAR) && new.hints.contains(Hints::CURRENT));
    is_named && is_beside && is_comparable && new.amount < old.amount && new.amount > 0.0
}

/// The one number in `text`, whichever mark parts its thousands.
fn amount(text: &str) -> Option<f64> {
    let is_digit = |c: char| c.is_ascii_digit();
    let number = &text[text.find(is_digit)?..=text.rfind(is_digit)?];
    if text.contains('%') || !number.chars().all(|c| is_digit(c) || ".,' ".contains(c)) {
        return None;
    }
    let decimals = number.rsplit_once(['.', ',']).map_or(0, |(_, it)| it.len() % 3);
    let digits: f64 = number.replace(|c| !is_digit(c), "").parse().ok()?;
    Some(digits / 10_f64.powi(decimals as i32))
}

/// The selectors of the page's own style sheets that strike text through and name only classes.
fn striking_selectors<'d>(dom: &Dom<'d>) -> Vec<&'d str> {
    let rules = dom
        .head
        .styles
        .iter()
        .filter(|it| it.contains("line-through"))
        .flat_map(|it| it.split('}'));
    let selectors = rules.filter_map(|rule| {
        let (before, declarations) = rule.rsplit_once('{')?;
        declarations.contains("line-through").then(|| before.rsplit(['{', ';', '/']).next())?
    });
    let is_simple = |it: &&str| {
        it.len() < 200 && it.starts_with('.') && !it.contains([':', '[', '+', '~', '#'])
    };
    selectors
        .flat_map(|it| it.split(','))
        .map(str::trim)
        .filter(is_simple)
        .take(MOST_RULES)
        .collect()
}

fn matches(selector: &str, element: Node<'_>) -> bool {
    let fits = |compound: &str, it: Node<'_>| {
        let mut parts = compound.split('.');
        parts.next().is_some_and(|tag| tag.is_empty() || tag == it.tag())
            && parts.all(|class| it.has_class(class))
    };
    let mut compounds = selector.rsplit([' ', '>', '\n']).filter(|it| !it.is_empty());
    let mut ancestors = element.ancestors();
    compounds.next().is_some_and(|own| fits(own, element))
        && compounds.all(|compound| ancestors.any(|it| fits(compound, it)))
}
