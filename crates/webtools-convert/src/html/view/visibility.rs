//! Which elements a reader cannot see, as far as that shows without style sheets.
//!
//! Unseen text is where stale menus and planted instructions live, so it is dropped. Text that one
//! click reveals, such as a tab or an accordion, counts as seen.

use foldhash::HashSet;

use crate::html::attr::Attr;
use crate::html::dom::{Dom, Node, NodeId};
use crate::html::hints::Hints;

/// Whether text that a reader cannot see is read all the same.
#[derive(Clone, Copy)]
pub(in crate::html) enum Hidden<'a> {
    Skip,
    /// Only these elements are read. They are in document order.
    ReadOnly(&'a [NodeId]),
    Read,
}

pub(super) struct Visibility<'d> {
    hidden: Hidden<'d>,
    /// The ids of elements that some control opens.
    controlled: HashSet<&'d str>,
}

impl<'d> Visibility<'d> {
    pub(super) fn new(dom: &'d Dom<'d>, hidden: Hidden<'d>) -> Self {
        let controls = dom.attributes.iter().filter(|it| it.name == Attr::AriaControls);
        let controlled = controls.flat_map(|it| it.value.split_ascii_whitespace()).collect();
        Self { hidden, controlled }
    }

    pub(super) fn reads_all(&self) -> bool {
        matches!(self.hidden, Hidden::Read)
    }

    pub(super) fn hides(&self, node: Node<'_>) -> bool {
        // A container sets its font size to zero to close the gaps between its children.
        let is_unseen = (node.is(Hints::HIDDEN) && !node.is(Hints::SHOWN_WIDE))
            || node.is(Hints::OFF_PAGE)
            || (node.is(Hints::INKLESS) && node.child_elements().next().is_none())
            || (node.tag() == "dialog" && !node.has(Attr::Open));
        let is_read = || match self.hidden {
            Hidden::Skip => false,
            Hidden::ReadOnly(nodes) => nodes.binary_search(&node.id).is_ok(),
            Hidden::Read => true,
        };
        // A hidden `<body>` is waiting for a script to fade it in.
        is_unseen
            && !matches!(node.tag(), "html" | "body")
            && !is_read()
            && !self.opens_on_a_click(node)
    }

    fn opens_on_a_click(&self, node: Node<'_>) -> bool {
        let is_pop_up = node.tag() == "dialog" || (node.has(Attr::Role) && node.is(Hints::POP_UP));
        let is_controlled = node.attr(Attr::Id).is_some_and(|id| self.controlled.contains(id));
        let is_section = matches!(node.tag(), "div" | "section" | "dd" | "p" | "ul" | "ol");
        let folds =
            || node.is(Hints::FOLD) || node.parent().is(Hints::FOLD) || follows_toggle(node);
        node.is(Hints::PANEL)
            || node.attr_is(Attr::Role, "region")
            || (!is_pop_up && (is_controlled || (is_section && folds())))
    }
}

/// Whether `node` has its parent to itself, but for a small thing to click before it.
fn follows_toggle(node: Node<'_>) -> bool {
    const LARGEST_TOGGLE: usize = 24;
    let is_toggle = |it: Node<'_>| {
        it.has(Attr::AriaExpanded) || (it.tag() == "button" && !it.attr_is(Attr::Type, "submit"))
    };
    let parent = node.parent();
    node.id - parent.id <= LARGEST_TOGGLE
        && parent.child_elements().skip(1).take(2).map(|it| it.id).eq([node.id])
        && parent.descendants().take_while(|it| it.id < node.id).any(is_toggle)
}
