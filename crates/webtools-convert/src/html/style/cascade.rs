//! Finds the rules for an element, and lets the highest of them win.

use std::borrow::Cow;
use std::cell::Cell;

use foldhash::HashMap;
use selectors::bloom::BloomFilter;
use selectors::matching::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches, matches_selector, selector_may_match,
};
use selectors::parser::Component;

use super::declarations::{Block, Declarations};
use super::rules::{self, Rule};
use super::selector::{self, Element, PseudoElement};
use crate::html::attr::Attr;
use crate::html::dom::{Node, NodeId};
use crate::html::vocabulary::classes::is_open_state;

/// Matching may look at this many elements, and this many more for each of a page's nodes. Many
/// rules for every element would otherwise take time in the square of the page's size.
const STEPS: usize = 1_000_000;
const STEPS_PER_NODE: usize = 400;

/// Rules by the hash of an id, a class or a tag that an element must have for them to match.
#[derive(Default)]
struct Index<'r> {
    by_name: HashMap<u32, Vec<&'r Rule>>,
    others: Vec<&'r Rule>,
}

impl<'r> Index<'r> {
    fn insert(&mut self, rule: &'r Rule) {
        let mut parts = rule.selector.iter();
        if rule.selector.has_pseudo_element() {
            parts.by_ref().for_each(drop);
            parts.next_sequence();
        }
        let rarest = parts.filter_map(|part| match part {
            Component::ID(name) => Some((2, name.hash)),
            Component::Class(name) if !is_open_state(&name.text) => Some((1, name.hash)),
            Component::LocalName(name) => Some((0, name.lower_name.hash)),
            _ => None,
        });
        rarest
            .max()
            .map_or(&mut self.others, |(_, hash)| self.by_name.entry(hash).or_default())
            .push(rule);
    }
}

/// The hashes of an element's tag, id and classes.
fn names(node: Node<'_>) -> impl Iterator<Item = u32> {
    [node.tag()].into_iter().chain(node.attr(Attr::Id)).chain(node.classes()).map(selector::hash)
}

/// The names of the element that is being visited and of its ancestors.
#[derive(Default)]
struct Path {
    filter: Box<BloomFilter>,
    names: Vec<u32>,
    /// For each element, where it ends and where its names start.
    open: Vec<(NodeId, usize)>,
}

impl Path {
    /// Elements are visited in document order. Gives where this one's names start.
    fn visit(&mut self, node: Node<'_>) -> usize {
        while let Some((_, start)) = self.open.pop_if(|it| it.0 <= node.id) {
            self.names.drain(start..).for_each(|name| self.filter.remove_hash(name));
        }
        let start = self.names.len();
        self.open.push((node.end(), start));
        self.names.extend(names(node));
        self.names[start..].iter().for_each(|&name| self.filter.insert_hash(name));
        start
    }
}

/// What is declared for an element and for the text before and after it.
#[derive(Default)]
pub(super) struct Style {
    pub own: Declarations,
    /// The part of `own` that its `style` attribute declares.
    pub inline: Declarations,
    pub before: Declarations,
    pub after: Declarations,
}

/// What a rule can do. Most elements need be tried against few of the rules.
#[derive(Clone, Copy)]
enum Effect {
    /// It could change an element's text.
    Telling,
    /// It could only part one word from the next.
    Spacing,
    /// It could only qualify or undo another rule.
    Qualifying,
}

pub(super) struct Cascade<'r> {
    /// For each [`Effect`].
    indexes: [Index<'r>; 3],
    pub has_rules: bool,
    path: Path,
    inline: HashMap<&'r str, Block>,
    steps: Cell<usize>,
    /// For elements as they are, and as they would be after a click.
    caches: [SelectorCaches; 2],
}

/// An element to match, and how.
#[derive(Clone, Copy)]
struct Query<'r> {
    node: Node<'r>,
    is_opened: bool,
    /// Where its names start in the path, if it is the element that is being visited.
    visited: Option<usize>,
}

impl<'r> Cascade<'r> {
    pub(super) fn new(rules: &'r [Rule], nodes: usize) -> Self {
        let mut indexes: [Index<'r>; 3] = Default::default();
        for rule in rules {
            let is = |test: fn(&Declarations) -> bool| {
                test(&rule.block.normal) || test(&rule.block.important)
            };
            let effect = match () {
                () if is(Declarations::is_telling) => Effect::Telling,
                () if is(Declarations::is_spacing) => Effect::Spacing,
                () => Effect::Qualifying,
            };
            indexes[effect as usize].insert(rule);
        }
        let (steps, has_rules) = (Cell::new(STEPS + STEPS_PER_NODE * nodes), !rules.is_empty());
        Self {
            indexes,
            has_rules,
            path: Path::default(),
            inline: HashMap::default(),
            steps,
            caches: Default::default(),
        }
    }

    /// Whether matching has run out of steps, so that its answers are no longer right.
    pub(super) fn is_exhausted(&self) -> bool {
        self.steps.get() == 0
    }

    /// The style of the next element in document order, unless nothing in it could change its text.
    pub(super) fn visit(&mut self, node: Node<'r>) -> Option<Style> {
        let mut matched = Vec::new();
        if self.has_rules {
            let query = Query { node, is_opened: false, visited: Some(self.path.visit(node)) };
            self.add_matches(query, Effect::Telling, &mut matched);
            let is_telling = !matched.is_empty() || node.has(Attr::Style);
            if is_telling || may_part_words(node) {
                self.add_matches(query, Effect::Spacing, &mut matched);
            }
            if is_telling {
                self.add_matches(query, Effect::Qualifying, &mut matched);
            }
        }
        (!matched.is_empty() || node.has(Attr::Style)).then(|| self.resolve(node, matched))
    }

    /// Any element's style. With `is_opened`, the one it would have after a click on its tab or its fold.
    pub(super) fn style(&mut self, node: Node<'r>, is_opened: bool) -> Style {
        let mut matched = Vec::new();
        for effect in [Effect::Telling, Effect::Spacing, Effect::Qualifying] {
            self.add_matches(Query { node, is_opened, visited: None }, effect, &mut matched);
        }
        self.resolve(node, matched)
    }

    fn add_matches(
        &mut self,
        Query { node, is_opened, visited }: Query<'r>,
        effect: Effect,
        matched: &mut Vec<&'r Rule>,
    ) {
        let (index, caches) =
            (&self.indexes[effect as usize], &mut self.caches[usize::from(is_opened)]);
        let own: Cow<'_, [u32]> =
            visited.map_or_else(|| names(node).collect(), |start| self.path.names[start..].into());
        let filter = visited.map(|_| &*self.path.filter);
        for rules in own.iter().filter_map(|name| index.by_name.get(name)).chain([&index.others]) {
            self.steps.update(|steps| steps.saturating_sub(rules.len()));
            for &rule in rules.iter().take_while(|_| self.steps.get() > 0) {
                if filter.is_some_and(|filter| !selector_may_match(&rule.ancestors, filter)) {
                    continue;
                }
                let mode = if rule.selector.has_pseudo_element() {
                    MatchingMode::ForStatelessPseudoElement
                } else {
                    MatchingMode::Normal
                };
                let mut context = MatchingContext::new(
                    mode,
                    None,
                    caches,
                    QuirksMode::NoQuirks,
                    NeedsSelectorFlags::No,
                    MatchingForInvalidation::No,
                );
                let element = Element { node, is_opened, steps: &self.steps };
                matched.extend(
                    matches_selector(&rule.selector, 0, None, element, &mut context)
                        .then_some(rule),
                );
            }
        }
    }

    fn resolve(&mut self, node: Node<'r>, mut matched: Vec<&'r Rule>) -> Style {
        matched.sort_by_key(|rule| rule.rank);
        let parse = |style| rules::inline(&htmlize::unescape_attribute(style));
        let inline = node
            .attr(Attr::Style)
            .map(|style| &*self.inline.entry(style).or_insert_with(|| parse(style)));
        let mut style = Style::default();
        for is_important in [false, true] {
            let part = |block: &'_ Block, onto: &mut Declarations| {
                onto.overlay(if is_important { &block.important } else { &block.normal })
            };
            for rule in &matched {
                part(
                    &rule.block,
                    match rule.selector.pseudo_element() {
                        None => &mut style.own,
                        Some(PseudoElement::Before) => &mut style.before,
                        Some(PseudoElement::After) => &mut style.after,
                    },
                );
            }
            if let Some(inline) = inline {
                part(inline, &mut style.own);
                part(inline, &mut style.inline);
            }
        }
        style
    }
}

/// Whether an inline element, or the first one inside this, directly touches what follows it.
fn may_part_words(node: Node<'_>) -> bool {
    let is_inline = |it: Node<'_>| {
        matches!(it.tag(), "span" | "a" | "b" | "strong" | "em" | "small" | "time") && it.size() > 1
    };
    let is_word =
        |it: Node<'_>| is_inline(it) || it.text().starts_with(|c: char| !c.is_whitespace());
    let touches_next =
        |it: Node<'_>| is_inline(it) && it.following_siblings().next().is_some_and(is_word);
    let touches_previous = || {
        let before = node.at(node.id - 1);
        is_inline(node) && before.is_text() && before.text().ends_with(|c: char| !c.is_whitespace())
    };
    touches_next(node) || touches_previous() || node.child_elements().take(3).any(touches_next)
}
