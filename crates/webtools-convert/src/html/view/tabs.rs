//! Pairs each tab panel with its tab, so that the label can stand above its own content.

use std::collections::VecDeque;

use foldhash::{HashMap, HashMapExt};

use crate::html::attr::Attr;
use crate::html::dom::{Node, NodeId};
use crate::html::hints::Hints;

/// In nodes: a label and an icon, in a few wrappers.
const LARGEST_TAB: usize = 24;

pub(super) fn is_tab(node: Node<'_>) -> bool {
    let is_label = node.tag() == "label" && node.parent().has_class("tabbed-labels");
    // Accordions also call their headings tabs, or even their whole sections. Those stay in place.
    let is_section =
        |it: Node<'_>| it.is(Hints::PANEL) || matches!(it.tag(), "h2" | "h3" | "h4" | "h5");
    (is_label || node.is(Hints::TAB))
        && node.size() <= LARGEST_TAB
        && !is_section(node)
        && !node.descendants().any(is_section)
}

/// The tab of each panel, from the page's tabs and panels in document order.
pub(super) fn pair<'d>(parts: &[Node<'d>]) -> HashMap<NodeId, NodeId> {
    let (mut by_id, mut by_target) = (HashMap::new(), HashMap::new());
    // Tabs that name no panel go with the panels that follow them, in order. A set of tabs inside
    // a panel is used up before the outer set goes on.
    let mut waiting: Vec<VecDeque<NodeId>> = Vec::new();
    let mut pairs = HashMap::new();
    let mut after_tab = false;
    for &part in parts {
        if is_tab(part) {
            let link = || part.attr(Attr::Href)?.strip_prefix('#');
            by_id.extend(part.attr(Attr::Id).map(|id| (id, part.id)));
            by_target.extend(part.attr(Attr::AriaControls).or_else(link).map(|id| (id, part.id)));
            match waiting.last_mut() {
                Some(set) if after_tab => set.push_back(part.id),
                _ => waiting.push([part.id].into()),
            }
        } else {
            let in_order = waiting.last_mut().and_then(VecDeque::pop_front);
            waiting.pop_if(|set| set.is_empty());
            let labelled = part.attr(Attr::AriaLabelledBy).and_then(|id| by_id.remove(id));
            let targeted = part.attr(Attr::Id).and_then(|id| by_target.remove(id));
            pairs.extend(labelled.or(targeted).or(in_order).map(|tab| (part.id, tab)));
        }
        after_tab = is_tab(part);
    }
    pairs
}
