//! Where each block stands: the containers around it, the blocks built like it, and the title.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::blocks::Blocks;
use super::columns::{Sums, ratio};
use super::model::{Model, Tally};
use super::words;
use crate::html::dom::{Node, NodeId};
use crate::html::metadata::{self, Genre, Subject};
use crate::html::text;
use crate::html::view::{Role, View};
use crate::html::vocabulary::{Kind, Kinds};

/// An element in which some block starts.
#[derive(Clone, Default)]
pub(super) struct Container {
    pub node: NodeId,
    pub parent: usize,
    /// The nearest container around this one that has more blocks.
    pub wider: usize,
    pub blocks: Range<usize>,
    /// Its part of the page's text.
    pub share: f32,
    pub depth: f32,
    /// What its markup names it.
    pub kinds: Kinds,
    /// What the words of its own markup say for its being content.
    pub own_weight: f32,
    /// The same with its ancestors', each counting less the more of the page it holds.
    pub weight: f32,
    /// The worst that it or an ancestor has against it.
    pub lowest_weight: f32,
    /// Equal for containers that are reached through the same tags and classes.
    pub path: u64,
    /// How many of its siblings, itself included, share its path.
    pub twins: f32,
}

pub(super) struct Layout<'p> {
    pub page: &'p View<'p>,
    pub blocks: &'p Blocks,
    model: &'p Model,
    /// In document order. The first is the root.
    pub containers: Vec<Container>,
    /// The innermost container of each block's first text.
    pub homes: Vec<usize>,
    pub length: Sums,
    pub genre: Genre,
    /// The block that gives the page's title.
    pub title: Option<usize>,
    /// For each block, the share of its words that are in the declared title.
    pub title_match: Vec<f32>,
    /// For each block, the share of its opening pairs of words that are in the declared summary.
    pub summary_match: Vec<f32>,
    /// The first block that the summary could have been taken from.
    pub opening: Option<usize>,
}

impl<'p> Layout<'p> {
    pub(super) fn new(
        subject: &Subject<'p>,
        blocks: &'p Blocks,
        title: Option<&str>,
        model: &'p Model,
    ) -> Self {
        let page = subject.page;
        let length = Sums::new(blocks.all.iter().map(|block| block.length));
        let (containers, homes, title_match, summary_match) = Default::default();
        let genre = metadata::genre(page.dom);
        let mut layout = Self {
            page,
            blocks,
            model,
            containers,
            homes,
            length,
            genre,
            title: subject.headline.map(|it| blocks.at(it).start).filter(|&it| it < blocks.len()),
            title_match,
            summary_match,
            opening: None,
        };
        layout.find_containers();
        layout.count_twins();
        layout.match_title(title.unwrap_or_default());
        layout.find_opening();
        layout
    }

    pub(super) fn owner(&self, block: usize) -> Node<'p> {
        self.page.dom.node(self.blocks.all[block].owner)
    }

    pub(super) fn role(&self, block: usize) -> Role {
        self.page.role(self.owner(block))
    }

    pub(super) fn heading_level(&self, block: usize) -> Option<u8> {
        let owner = self.owner(block);
        [owner, owner.parent()].into_iter().find_map(|node| match self.page.role(node) {
            Role::Heading(level) => Some(level),
            _ => None,
        })
    }

    pub(super) fn home(&self, block: usize) -> &Container {
        &self.containers[self.homes[block]]
    }

    /// The containers around a block that have more blocks each than the last, outermost first.
    pub(super) fn around(&self, block: usize) -> impl Iterator<Item = &Container> {
        let wider = |&index: &usize| (index > 0).then(|| self.containers[index].wider);
        let indices: Vec<_> = std::iter::successors(Some(self.homes[block]), wider).collect();
        indices.into_iter().rev().map(|index| &self.containers[index])
    }

    /// Every container around a block, innermost first.
    pub(super) fn holders(&self, block: usize) -> impl Iterator<Item = &Container> {
        std::iter::successors(Some(self.home(block)), |it| {
            (it.node > 0).then(|| &self.containers[it.parent])
        })
    }

    /// Whether a block is in a part of one of these kinds. A part with the title in it is the page itself.
    pub(super) fn is_in(&self, block: usize, kinds: &[Kind]) -> bool {
        self.holders(block).any(|it| self.is_part(it, kinds))
    }

    pub(super) fn is_part(&self, container: &Container, kinds: &[Kind]) -> bool {
        container.kinds.has_any(kinds) && !container.blocks.contains(&self.title.unwrap_or(0))
    }

    /// The containers that are `wanted` and not inside another such.
    pub(super) fn outermost(&self, wanted: impl Fn(&Container) -> bool) -> Vec<&Container> {
        let mut found: Vec<&Container> = Vec::new();
        for part in self.containers.iter().filter(|it| wanted(it)) {
            if found.last().is_none_or(|last| part.blocks.start >= last.blocks.end) {
                found.push(part);
            }
        }
        found
    }

    /// What the markup names a block: its own elements, and those around it that hold little else.
    pub(super) fn kinds_in(&self, block: usize) -> Kinds {
        /// A name shares its wrapper with a rank or a date, and no more.
        const FEW: usize = 3;
        let own = &self.blocks.all[block];
        let inner = (own.start..own.extent.end).map(|id| self.page.dom.node(id));
        let inner = inner.filter(|&it| {
            !it.is_text() && self.page.role(it) != Role::Skip && self.page.has_text(it)
        });
        let outer = self.holders(block).take_while(|it| {
            it.blocks.len() == 1
                || (it.blocks.len() <= FEW
                    && it.blocks.start == block
                    && !it.kinds.has_any(&[Kind::Post, Kind::Comments]))
        });
        let kinds = inner.map(Node::kinds).chain(outer.map(|it| it.kinds));
        kinds.collect()
    }

    /// The posts of a thread.
    pub(super) fn posts(&self) -> Vec<&Container> {
        self.outermost(|it| it.kinds.has(Kind::Post) && it.twins >= 2.0 && it.blocks.len() > 2)
    }

    fn find_containers(&mut self) {
        let dom = self.page.dom;
        let root = Container { blocks: 0..self.blocks.len(), share: 1.0, ..Container::default() };
        self.containers.push(root);
        // A page repeats most of its names.
        let mut known = HashMap::with_capacity_and_hasher(self.blocks.len(), Default::default());
        self.containers.reserve(3 * self.blocks.len());
        let (mut id, mut parent) = (1, 0);
        while id < dom.len() {
            let node = dom.node(id);
            let blocks = self.blocks.under(node);
            if blocks.is_empty() {
                id = node.end();
                continue;
            }
            while !dom.node(self.containers[parent].node).contains(id) {
                parent = self.containers[parent].parent;
            }
            if self.blocks.all[blocks.start].start == id {
                self.homes.push(parent);
            } else {
                let tally = |name| *known.entry(name).or_insert_with(|| self.model.tally(name));
                let names = words::names(node).map(tally).sum();
                self.containers.push(self.container(node, names, parent, blocks));
                parent = self.containers.len() - 1;
            }
            id += 1;
        }
    }

    fn container(
        &self,
        node: Node<'_>,
        names: Tally,
        parent: usize,
        blocks: Range<usize>,
    ) -> Container {
        let (kinds, own_weight) = (node.kinds(), ratio(names.weight, names.words.sqrt()));
        let outer = &self.containers[parent];
        let share = ratio(self.length.over(&blocks), self.length.total());
        // Classes such as `post-123` differ between twins only in their digits.
        let class = node.classes().next().unwrap_or_default();
        let class = class.split(|c: char| c.is_ascii_digit()).next();
        Container {
            node: node.id,
            parent,
            wider: if outer.blocks == blocks { outer.wider } else { parent },
            blocks,
            share,
            depth: outer.depth + 1.0,
            kinds,
            own_weight,
            weight: outer.weight + own_weight * (1.0 - share),
            lowest_weight: outer.lowest_weight.min(own_weight * (1.0 - share)),
            path: FixedState::default().hash_one((outer.path, node.tag(), class)),
            ..Container::default()
        }
    }

    fn count_twins(&mut self) {
        let mut counts: HashMap<_, f32> =
            HashMap::with_capacity_and_hasher(self.containers.len(), Default::default());
        for container in &self.containers {
            *counts.entry((container.parent, container.path)).or_default() += 1.0;
        }
        for index in 1..self.containers.len() {
            let Container { parent, path, .. } = self.containers[index];
            let twins = counts[&(parent, path)];
            self.containers[index].twins = twins;
        }
    }

    fn match_title(&mut self, declared: &str) {
        let declared_words: HashSet<_> = text::hashes(declared).collect();
        for block in 0..self.blocks.len() {
            let text = self.blocks.text(block);
            let could_be_title = self.heading_level(block).is_some()
                || (declared.len() / 3..=declared.len()).contains(&text.len());
            let (mut own, mut shared) = (0.0, 0.0);
            for word in text::hashes(if could_be_title { text } else { "" }) {
                (own, shared) = (own + 1.0, shared + f32::from(declared_words.contains(&word)));
            }
            self.title_match.push(ratio(shared, own));
        }
    }

    fn find_opening(&mut self) {
        /// A summary is cut at about 160 characters, so only a block's first words can be in it.
        const COMPARED: usize = 12;
        /// A shorter block is a title or a label, which a summary may also quote.
        const SHORTEST: f32 = 60.0;
        let head = &self.page.dom.head;
        let summaries =
            ["description", "og:description"].into_iter().filter_map(|it| head.meta(it));
        let mut declared = HashSet::default();
        summaries.for_each(|summary| {
            declared.extend(text::pairs(&htmlize::unescape_attribute(summary)))
        });
        for (index, block) in self.blocks.all.iter().enumerate() {
            let is_compared = block.length >= SHORTEST && !declared.is_empty();
            let own =
                text::pairs(if is_compared { self.blocks.text(index) } else { "" }).take(COMPARED);
            let share = own.filter(|pair| declared.contains(pair)).count() as f32 / COMPARED as f32;
            self.summary_match.push(share);
            if share > 0.6 && self.heading_level(index).is_none() && block.linked < block.length {
                self.opening = self.opening.or(Some(index));
            }
        }
    }
}
