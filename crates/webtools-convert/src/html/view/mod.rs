//! What each node of a page is to a reader: a heading, a code block, a table of data, or nothing.
//!
//! Selection and rendering both work from a [`View`], so they cannot disagree. It is made in
//! passes. The first gives each node its [`roles`]. The others put into words what a style sheet
//! would show: [`spoken`] labels, [`figures`] in parts, [`seams`] between elements, [`prices`]
//! that are struck, [`stars`], the ticks and crosses of [`verdicts`], and the values in [`controls`]
//! and [`attributes`].

mod attributes;
mod controls;
mod drawings;
mod figures;
mod grids;
mod icons;
pub(super) mod listings;
mod pieces;
mod prices;
mod roles;
mod seams;
mod spoken;
mod stars;
pub(super) mod tables;
mod tabs;
mod verdicts;
mod visibility;

use std::ops::Range;

use foldhash::HashMap;

pub(super) use self::prices::Price;
pub(super) use self::roles::Role;
use self::tables::Join;
pub(super) use self::visibility::Hidden;
use super::dom::{Dom, Node, NodeId};
pub(super) use super::text::one_line;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    struct Flags: u8 {
        const SAID = 1;
        const APART = 1 << 1;
        const STRUCK = 1 << 2;
        const NOTE_MARK = 1 << 3;
        const CELL = 1 << 4;
        /// A list of options, or one of a few buttons to choose from.
        const CHOICE = 1 << 5;
        /// Says a value that the page holds outside its text.
        const VALUE = 1 << 6;
    }
}

pub(super) struct View<'d> {
    pub dom: &'d Dom<'d>,
    roles: Vec<Role>,
    flags: Vec<Flags>,
    /// Words that stand in for a node's own text and children.
    said: HashMap<NodeId, String>,
    /// The tab of each tab panel.
    tabs: HashMap<NodeId, NodeId>,
    /// Tables that a page has cut in two, in document order.
    pub joins: Vec<Join<'d>>,
    /// The outermost elements that a script could show.
    pub hidden: Vec<Node<'d>>,
    /// The dialogs that are read, each with the control that opens it.
    pub dialogs: Vec<(Node<'d>, Node<'d>)>,
    /// The cells of each table that is made with CSS grid, by row.
    pub grids: HashMap<NodeId, Vec<Vec<Node<'d>>>>,
    /// In document order.
    prices: Vec<Price<'d>>,
}

impl<'d> View<'d> {
    pub(super) fn new(dom: &'d Dom<'d>, hidden: Hidden<'d>) -> Self {
        let mut view = Self {
            dom,
            roles: vec![Role::Skip; dom.len()],
            flags: vec![Flags::empty(); dom.len()],
            said: HashMap::default(),
            tabs: HashMap::default(),
            joins: Vec::new(),
            hidden: Vec::new(),
            dialogs: Vec::new(),
            grids: HashMap::default(),
            prices: Vec::new(),
        };
        let found = roles::assign(&mut view, hidden);
        view.tabs = tabs::pair(&found.tab_parts);
        for &tab in view.tabs.values() {
            view.roles[tab] = Role::Skip;
        }
        spoken::show(&mut view, &found.labels);
        tables::read(&mut view, &found.tables);
        grids::read(&mut view, &found.grids);
        controls::read(&mut view, &found.controls);
        stars::read(&mut view, &found.stars);
        attributes::read(&mut view, &found.labelled);
        let mut pieces = pieces::of(&view);
        attributes::finish_counters(&mut view, &pieces);
        figures::join(&mut view, &mut pieces);
        seams::part(&mut view, &pieces);
        view.prices = prices::read(&mut view, &pieces, &found.labels);
        verdicts::write(&mut view, &found.verdicts);
        view
    }

    pub(super) fn role(&self, node: Node<'_>) -> Role {
        self.roles[node.id]
    }

    /// What a node says itself, apart from its children.
    pub(super) fn text<'v>(&'v self, node: Node<'v>) -> &'v str {
        if self.has(node, Flags::SAID) { &self.said[&node.id] } else { node.text() }
    }

    /// Whether a space comes before the node's text, though the source has none.
    pub(super) fn is_apart(&self, node: Node<'_>) -> bool {
        self.has(node, Flags::APART)
    }

    /// Whether the element strikes its text through, by its tag, its style or its class.
    pub(super) fn is_struck(&self, node: Node<'_>) -> bool {
        self.has(node, Flags::STRUCK)
    }

    /// Whether a link is the mark of a footnote or a reference.
    pub(super) fn is_note_mark(&self, link: Node<'_>) -> bool {
        self.has(link, Flags::NOTE_MARK)
    }

    /// Whether an element is a list of options, or one of a few buttons to choose from.
    pub(super) fn is_choice(&self, node: Node<'_>) -> bool {
        self.has(node, Flags::CHOICE)
    }

    /// Whether a node says a value that the page holds outside its text, such as a field's or a rating.
    pub(super) fn is_value(&self, node: Node<'_>) -> bool {
        self.has(node, Flags::VALUE)
    }

    /// The prices that start among some nodes.
    pub(super) fn prices_in(&self, nodes: Range<NodeId>) -> &[Price<'d>] {
        let place = |id| self.prices.partition_point(|it| it.parts.0.id < id);
        &self.prices[place(nodes.start)..place(nodes.end.max(nodes.start))]
    }

    /// How `table` is one half of another, if it is.
    pub(super) fn join_of(&self, table: Node<'_>) -> Option<Join<'d>> {
        let next = self.joins.partition_point(|join| join.second.id < table.id);
        self.joins.get(next).copied().filter(|it| [it.first.id, it.second.id].contains(&table.id))
    }

    /// The label of a tab panel.
    pub(super) fn tab_label(&self, panel: Node<'_>) -> Option<String> {
        self.tabs.get(&panel.id).map(|&tab| self.line(self.dom.node(tab)))
    }

    /// The descendants of `node` that are shown.
    pub(super) fn shown(&self, node: Node<'d>) -> impl Iterator<Item = Node<'d>> {
        let (mut id, end) = (node.id + 1, node.end());
        std::iter::from_fn(move || {
            while id < end && self.roles[id] == Role::Skip {
                id = self.dom.node(id).end();
            }
            id += 1;
            (id <= end).then(|| self.dom.node(id - 1))
        })
    }

    /// The shown text of `node`, on one line.
    pub(super) fn line(&self, node: Node<'d>) -> String {
        let mut line = self.text(node).to_owned();
        for node in self.shown(node) {
            let role = self.role(node);
            let is_apart = role.is_block() || role == Role::LineBreak || self.is_apart(node);
            line.extend([if is_apart { " " } else { "" }, self.text(node)]);
        }
        one_line(&line)
    }

    pub(super) fn has_text(&self, node: Node<'d>) -> bool {
        self.texts(node).next().is_some()
    }

    /// The nodes from `node` down that say something themselves.
    fn texts(&self, node: Node<'d>) -> impl Iterator<Item = Node<'d>> {
        [node].into_iter().chain(self.shown(node)).filter(|&it| !self.text(it).trim().is_empty())
    }

    fn has(&self, node: Node<'_>, flag: Flags) -> bool {
        self.flags[node.id].contains(flag)
    }

    fn flag(&mut self, node: Node<'_>, flag: Flags) {
        self.flags[node.id] |= flag;
    }

    /// Lets `node` read as `words`, in place of all that it holds.
    fn say(&mut self, node: Node<'_>, words: String) {
        self.roles[node.id + 1..node.end()].fill(Role::Skip);
        if !self.role(node).is_block() {
            self.roles[node.id] = Role::Text;
        }
        self.flag(node, Flags::SAID);
        self.said.insert(node.id, words);
    }

    /// The table cell that `node` is, or is closely inside.
    fn cell_of(&self, node: Node<'d>) -> Option<Node<'d>> {
        /// Frameworks wrap an icon this often at most.
        const WRAPPERS: usize = 6;
        node.and_ancestors().take(WRAPPERS + 1).find(|&it| self.has(it, Flags::CELL))
    }
}
