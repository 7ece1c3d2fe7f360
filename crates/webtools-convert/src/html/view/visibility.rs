//! Which elements a reader cannot see.
//!
//! Unseen text is where stale menus and planted instructions live, so it is dropped. Text that one
//! click reveals, such as a tab, an accordion or a dialog with a button of its own, counts as seen.

use foldhash::HashMap;

use crate::html::attr::Attr;
use crate::html::dom::{Dom, Node, NodeId};
use crate::html::hints::Hints;
use crate::html::vocabulary::Kind;

/// In nodes: a question with its icon, in a few wrappers.
const LARGEST_TOGGLE: usize = 24;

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
    /// For each id, the first control that opens it.
    openers: HashMap<&'d str, Node<'d>>,
    has_scripts: bool,
}

impl<'d> Visibility<'d> {
    pub(super) fn new(dom: &'d Dom<'d>, hidden: Hidden<'d>) -> Self {
        let mut openers = HashMap::default();
        let has_openers =
            dom.attributes.iter().any(|it| matches!(it.name, Attr::AriaControls | Attr::Opens));
        for node in dom.root().descendants().filter(|_| has_openers) {
            for attribute in node
                .attributes()
                .iter()
                .filter(|it| matches!(it.name, Attr::AriaControls | Attr::Opens))
            {
                for id in attribute.value.split_ascii_whitespace() {
                    openers.entry(id.trim_start_matches('#')).or_insert(node);
                }
            }
        }
        Self { hidden, openers, has_scripts: !dom.head.scripts.is_empty() }
    }

    pub(super) fn reads_all(&self) -> bool {
        matches!(self.hidden, Hidden::Read)
    }

    pub(super) fn hides(&self, node: Node<'d>) -> bool {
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

    /// The control that opens a dialog, if the dialog has something to read and no form to fill in.
    pub(super) fn opener_of_dialog(&self, node: Node<'d>) -> Option<Node<'d>> {
        let is_dialog = node.tag() == "dialog"
            || (node.is_a(Kind::Overlay)
                && !matches!(node.attr(Attr::Role), Some("tooltip" | "menu")));
        let before = || {
            node.previous_element().filter(|&it| {
                node.tag() == "dialog" && it.size() <= LARGEST_TOGGLE && it.tag() == "button"
            })
        };
        let opener = is_dialog.then(|| self.opener(node).or_else(before))??;
        let is_field = |it: Node<'_>| {
            matches!(it.tag(), "textarea" | "nav")
                || (it.tag() == "input" && !it.attr_is(Attr::Type, "radio"))
        };
        (!node.is_a(Kind::Consent) && is_substantial(node) && !node.descendants().any(is_field))
            .then_some(opener)
    }

    fn opener(&self, node: Node<'_>) -> Option<Node<'d>> {
        self.openers.get(node.attr(Attr::Id)?).copied()
    }

    fn opens_on_a_click(&self, node: Node<'d>) -> bool {
        if node.is(Hints::PANEL)
            || node.attr_is(Attr::Role, "region")
            || self.opener_of_dialog(node).is_some()
        {
            return true;
        }
        let is_pop_up = node.tag() == "dialog" || (node.is_a(Kind::PopUp) && node.has(Attr::Role));
        let is_controlled = self
            .opener(node)
            .is_some_and(|it| it.has(Attr::AriaControls) || !node.is_a(Kind::Overlay));
        let is_block = matches!(
            node.tag(),
            "div"
                | "section"
                | "dd"
                | "p"
                | "ul"
                | "ol"
                | "li"
                | "article"
                | "tr"
                | "tbody"
                | "table"
        );
        let folds =
            || node.is(Hints::FOLD) || node.parent().is(Hints::FOLD) || follows_toggle(node);
        !is_pop_up && (is_controlled || (is_block && (folds() || self.is_shown_by_class(node))))
    }

    /// Whether a script shows what a sheet hides. A short label that it could show, such as "Sold
    /// out", is for another state of the page, and not for a click.
    fn is_shown_by_class(&self, node: Node<'d>) -> bool {
        let may_open =
            node.is(Hints::OPENS) || (node.is(Hints::HIDDEN_BY_SHEET) && self.has_scripts);
        if !may_open
            || node.and_ancestors().take(4).any(|it| it.is_a(Kind::Nav) || it.is_a(Kind::PopUp))
        {
            return false;
        }
        let asks = |it: Node<'_>| it.text().trim_end().ends_with(['?', '？']);
        let is_clickable = |it: Node<'_>| {
            matches!(it.tag(), "h2" | "h3" | "h4" | "h5" | "h6" | "dt" | "label")
                || it
                    .attr(Attr::Href)
                    .is_some_and(|it| it.starts_with('#') || it.starts_with("javascript:"))
        };
        let before = node.previous_element().filter(|it| it.size() <= LARGEST_TOGGLE);
        let follows = |test: &dyn Fn(Node<'_>) -> bool| {
            before.is_some_and(|it| it.and_descendants().any(test))
        };
        // Of tabs and slides, one is shown and the others are built like it.
        let is_twin = |it: Node<'_>| {
            it.tag() == node.tag() && node.classes().next().is_some_and(|own| it.has_class(own))
        };
        let has_twin =
            || [node.previous_element(), node.next_element()].into_iter().flatten().any(is_twin);
        follows(&asks)
            || (is_substantial(node)
                && (node.is(Hints::OPENS)
                    || follows(&is_clickable)
                    || has_twin()
                    || is_section(node)))
    }
}

/// Whether an element holds a sentence, a table or a list, and is more than a label.
fn is_substantial(node: Node<'_>) -> bool {
    const SHORTEST: usize = 40;
    let mut length = 0;
    node.and_descendants().any(|it| {
        length += it.text().trim_ascii().len();
        length >= SHORTEST || matches!(it.tag(), "td" | "li" | "dd" | "pre")
    })
}

/// Whether an element holds more than a paragraph. A script could show it in ways that cannot be
/// told, and to lose it would cost more than to read it in vain.
fn is_section(node: Node<'_>) -> bool {
    const SHORTEST: usize = 100;
    let (mut length, mut texts) = (0, 0);
    node.descendants().any(|it| {
        let own = it.text().trim_ascii().len();
        (length, texts) = (length + own, texts + usize::from(own > 0));
        (length >= SHORTEST && texts > 1) || it.tag() == "th"
    })
}

/// Whether `node` has its parent to itself, but for a small thing to click before it.
pub(super) fn follows_toggle(node: Node<'_>) -> bool {
    let is_toggle = |it: Node<'_>| {
        it.has(Attr::AriaExpanded)
            || (it.tag() == "button" && !it.attr_is(Attr::Type, "submit"))
            || it.other_attributes().any(|(name, _)| name.ends_with("click"))
    };
    let parent = node.parent();
    node.id - parent.id <= LARGEST_TOGGLE
        && parent.child_elements().skip(1).take(2).map(|it| it.id).eq([node.id])
        && parent.descendants().take_while(|it| it.id < node.id).any(is_toggle)
}
