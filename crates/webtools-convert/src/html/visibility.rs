//! Which elements a reader cannot see, as far as that shows without style sheets.
//!
//! Unseen text is where stale menus and planted instructions live, so it is dropped. Text that one
//! click reveals, such as a tab or an accordion, counts as seen.

use foldhash::HashSet;

use super::attr::Attr;
use super::dom::{Dom, Node};
use super::tabs;

/// No layout puts something that it means to show this many pixels off the page.
const OFF_SCREEN: f32 = -999.0;

pub(super) struct Visibility<'d> {
    /// The ids of elements that some control opens.
    controlled: HashSet<&'d str>,
}

impl<'d> Visibility<'d> {
    pub(super) fn new(dom: &'d Dom<'d>) -> Self {
        let controls = dom.attributes.iter().filter(|it| it.name == Attr::AriaControls);
        Self { controlled: controls.flat_map(|it| it.value.split_ascii_whitespace()).collect() }
    }

    pub(super) fn hides(&self, node: Node<'_>) -> bool {
        let hidden = (node.has(Attr::Hidden) && !node.attr_is(Attr::Hidden, "until-found"))
            || (node.tag() == "dialog" && !node.has(Attr::Open))
            || hidden_by_style(node)
            || hidden_by_class(node);
        // A hidden body is waiting for a script to fade it in.
        hidden && !matches!(node.tag(), "html" | "body") && !self.opens_on_a_click(node)
    }

    fn opens_on_a_click(&self, node: Node<'_>) -> bool {
        let is_fold = |class: &str| {
            let class = class.to_ascii_lowercase();
            ["accordion", "collaps", "faq", "spoiler", "toggle-content", "tab-content"]
                .iter()
                .any(|word| class.contains(word))
        };
        let is_pop_up = node.tag() == "dialog"
            || ["dialog", "menu", "listbox"].iter().any(|role| node.attr_is(Attr::Role, role));
        let is_named_fold = |it: Node<'_>| it.attr(Attr::Class).is_some_and(is_fold);
        let is_controlled = node.attr(Attr::Id).is_some_and(|id| self.controlled.contains(id));
        let is_section = matches!(node.tag(), "div" | "section" | "dd" | "p" | "ul" | "ol");
        let folds = || is_named_fold(node) || is_named_fold(node.parent()) || follows_toggle(node);
        tabs::is_panel(node)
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

fn hidden_by_class(node: Node<'_>) -> bool {
    let hides = |class| {
        matches!(class, "hidden" | "d-none" | "is-hidden" | "invisible" | "sr-only" | "offscreen")
            || matches!(class, "visually-hidden" | "visuallyhidden" | "screen-reader-text")
    };
    // `hidden md:block` and `d-none d-md-block` show on a wide screen.
    let shows = |class: &str| {
        (class.contains(':') || class.starts_with("d-"))
            && ["block", "flex", "grid", "inline", "cell", "table", "contents", ":visible"]
                .iter()
                .any(|display| class.ends_with(display))
    };
    node.classes().any(hides) && !node.classes().any(shows)
}

fn hidden_by_style(node: Node<'_>) -> bool {
    let (mut clips, mut has_no_room) = (false, false);
    for (property, value) in node.styles() {
        let is = |name: &str| property.eq_ignore_ascii_case(name);
        let says = |keyword: &str| value.eq_ignore_ascii_case(keyword);
        let number = || value.trim_end_matches(|c: char| c.is_alphabetic() || c == '%').parse();
        let at_most = |limit: f32| number().is_ok_and(|number: f32| number <= limit);
        // A container sets its font size to zero to close the gaps between its children, and a
        // script fades in a section that starts out transparent and displaced.
        let is_leaf = || node.child_elements().next().is_none();
        let fades_in =
            || node.styles().any(|(it, _)| it.starts_with("trans") || it == "will-change");
        if (is("display") && says("none"))
            || (is("visibility") && (says("hidden") || says("collapse")))
            || (is("font-size") && at_most(0.0) && is_leaf())
            || (is("opacity") && at_most(0.0) && is_leaf() && !fades_in())
            || ((is("left") || is("top") || is("right") || is("text-indent"))
                && at_most(OFF_SCREEN))
        {
            return true;
        }
        clips |= is("overflow") && says("hidden");
        has_no_room |= (is("height") || is("max-height") || is("width")) && at_most(1.0);
    }
    clips && has_no_room && !node.styles().any(|(property, _)| property.starts_with("padding"))
}
