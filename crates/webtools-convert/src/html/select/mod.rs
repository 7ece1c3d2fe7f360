//! Chooses a page's main content.
//!
//! The page is cut into [`blocks`], a learned [`network`] scores each from its [`features`],
//! [`choose`] draws the line. Then [`rules`] close gaps and keep what belongs together.

mod blocks;
mod choose;
mod columns;
mod features;
mod layout;
mod model;
mod network;
mod omitted;
mod records;
mod rules;
mod signs;
mod surroundings;
mod thread;
#[cfg(feature = "unstable-training")]
pub mod training;
mod words;

use foldhash::HashSet;

use self::blocks::Blocks;
use self::layout::Layout;
pub(super) use self::model::Model;
use self::omitted::Omitted;
use self::rules::Choice;
use self::surroundings::Surroundings;
use super::attr::Attr;
use super::dom::{Node, NodeId};
use super::metadata::Subject;
use super::view::{Role, View};
use crate::{Error, Input};

/// A block's features take a kilobyte. A page with more blocks is a book or a listing, and only
/// its declared menus and footers are dropped.
const MOST_BLOCKS: usize = 50_000;
/// About two paragraphs.
const LITTLE_TEXT: f32 = 1000.0;

/// What a node is, where the page shows that only by a frame or a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Post,
    AcceptedAnswer,
    Score,
}

#[derive(Default)]
pub(super) struct Selection {
    kept: Vec<bool>,
    /// In document order.
    labels: Vec<(NodeId, Label)>,
    /// A title to write first, as no kept heading gives it.
    pub missing_title: Option<String>,
    pub omitted: Omitted,
    /// Whether a notice says that the rest of the page is for subscribers.
    pub has_paywall: bool,
}

impl Selection {
    pub(super) fn everything(page: &View<'_>) -> Self {
        Self { kept: vec![true; page.dom.len()], ..Self::default() }
    }

    fn without_chrome(page: &View<'_>) -> Self {
        let mut selection = Self::everything(page);
        for node in page.dom.root().descendants().filter(|&node| is_chrome(node)) {
            selection.kept[node.id] = false;
        }
        selection
    }

    pub(super) fn label(&self, node: Node<'_>) -> Option<Label> {
        let found = self.labels.binary_search_by_key(&node.id, |&(id, _)| id);
        found.ok().map(|index| self.labels[index].1)
    }

    pub(super) fn keeps(&self, node: Node<'_>) -> bool {
        self.kept[node.id]
    }
}

/// Chooses with `model`, or else with the embedded one.
pub(super) fn main_content(
    subject: &Subject<'_>,
    title: Option<&str>,
    model: Option<&Model>,
    input: &Input<'_>,
) -> Result<Selection, Error> {
    let page = subject.page;
    let Some(blocks) = Blocks::new(page, MOST_BLOCKS).filter(|blocks| blocks.len() > 0) else {
        return Ok(Selection::without_chrome(page));
    };
    let model = model.unwrap_or_else(|| &model::SHIPPED);
    let layout = Layout::new(subject, &blocks, title, model);
    let near = Surroundings::new(&layout);
    let columns = features::describe(&layout, &near, model);
    input.checkpoint()?;
    let mut scores = model.network.predict(&columns, &near.groups(&layout));
    let threshold = choose::threshold(&layout, &near, &mut scores);
    let kept: Vec<_> = scores.iter().map(|&score| score >= threshold).collect();
    let posts = thread::posts(&layout, &kept);
    let mut choice = Choice {
        layout: &layout,
        near: &near,
        scores: &scores,
        threshold,
        posts: &posts,
        is_rendered: input.rendered,
        kept,
        labels: Vec::new(),
        has_paywall: false,
    };
    choice.apply_rules();
    let Choice { kept, labels, has_paywall, .. } = choice;

    let has_title = layout.title.is_some_and(|title| kept[title]);
    Ok(Selection {
        kept: kept_nodes(&layout, &near, &kept),
        labels,
        missing_title: title.filter(|_| !has_title).map(str::to_owned),
        omitted: Omitted::new(&layout, &near, &kept),
        has_paywall,
    })
}

/// The nodes to render. Whatever holds no block of its own goes with the block that it stands in.
fn kept_nodes(layout: &Layout<'_>, near: &Surroundings, kept: &[bool]) -> Vec<bool> {
    let (page, blocks) = (layout.page, layout.blocks);
    let mut nodes = vec![false; page.dom.len()];
    for (block, _) in blocks.all.iter().zip(kept).filter(|(_, kept)| **kept) {
        nodes[block.extent.clone()].fill(true);
    }
    let (mut pictured, mut described) = (None, HashSet::default());
    for &(picture, next) in &blocks.pictures {
        // One picture of a thing for sale is enough, and its card may hold a gallery.
        let card = (next < blocks.len())
            .then(|| near.records.of(next))
            .flatten()
            .filter(|it| it.blocks.clone().any(|it| blocks.all[it].prices > 0.0));
        if card.is_some_and(|it| pictured.replace(it.container) == Some(it.container)) {
            continue;
        }
        let Some(before) = next.checked_sub(1).filter(|&before| kept[before]) else { continue };
        // A gallery describes each view of a thing in the same words.
        if page
            .dom
            .node(picture)
            .attr(Attr::Alt)
            .is_some_and(|alt| !alt.is_empty() && !described.insert((next, alt)))
        {
            continue;
        }
        // A picture may also end the text that it belongs to, alone or in a paragraph of its own.
        let body = layout.owner(before).parent().id;
        let mut holders = page.dom.node(picture).ancestors().take(2);
        let ends_body = layout.owner(before).tag() == "p" && holders.any(|it| it.id == body);
        nodes[picture] = ends_body || kept.get(next) == Some(&true);
    }
    let kept_length: f32 =
        blocks.all.iter().zip(kept).map(|(it, &kept)| it.length * f32::from(kept)).sum();
    for &(frame, next) in &blocks.frames {
        let frame = page.dom.node(frame);
        // A frame is a part of the text that it stands in, and the point of a page with little text.
        let is_beside = |block: usize| {
            kept.get(block) == Some(&true) && layout.owner(block).parent().contains(frame.id)
        };
        let is_subject = kept_length < LITTLE_TEXT
            && !frame.ancestors().any(|it| is_chrome(it) || it.tag() == "aside");
        let is_between = next > 0 && kept[next - 1] && kept.get(next) == Some(&true);
        nodes[frame.id] |= is_subject || is_between || is_beside(next.wrapping_sub(1));
    }
    for id in (1..nodes.len()).rev() {
        nodes[page.dom.node(id).parent().id] |= nodes[id];
    }
    nodes
}

/// A part that the page itself declares to be no content.
fn is_chrome(node: Node<'_>) -> bool {
    matches!(node.tag(), "nav" | "footer" | "dialog")
        || (node.tag() == "header" && node.parent().tag() == "body")
        || matches!(node.attr(Attr::Role), Some("navigation" | "banner" | "contentinfo" | "dialog"))
}

/// The bytes of text outside the page's menus and footers, counted up to `enough`.
pub(super) fn prose_length(page: &View<'_>, enough: usize) -> usize {
    let (mut length, mut chrome_until) = (0, 0);
    for node in page.shown(page.dom.root()) {
        if length >= enough {
            break;
        } else if node.id < chrome_until {
            continue;
        } else if page.role(node) == Role::Text {
            length += page.text(node).trim().len();
        } else if page.role(node) == Role::Frame {
            length += node.attr(Attr::SrcDoc).map_or(0, str::len);
        } else if is_chrome(node) {
            chrome_until = node.end();
        }
    }
    length
}
