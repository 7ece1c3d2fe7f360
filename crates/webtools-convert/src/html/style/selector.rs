//! What the `selectors` crate needs to know of our tree.

use std::cell::Cell;
use std::fmt;
use std::hash::BuildHasher;

use cssparser::{ParseError, ToCss};
use foldhash::fast::FixedState;
use precomputed_hash::PrecomputedHash;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{ElementSelectorFlags, MatchingContext};
use selectors::parser::{self, ParseRelative, SelectorParseErrorKind};
use selectors::{OpaqueElement, SelectorImpl, SelectorList};

use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::vocabulary::classes::is_open_state;

pub(super) type Selector = parser::Selector<Html>;
pub(super) type Selectors = SelectorList<Html>;

/// `parent` is the selector of the rule that this one is nested in.
pub(super) fn parse(source: &str, parent: Option<&Selectors>) -> Option<Selectors> {
    let relative = if parent.is_some() { ParseRelative::ForNesting } else { ParseRelative::No };
    let own = SelectorList::parse(&Html, &mut cssparser::Parser::new(source), relative).ok()?;
    Some(parent.map(|parent| own.replace_parent_selector(parent)).unwrap_or(own))
}

#[derive(Clone, Debug)]
pub(super) struct Html;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Name {
    pub text: Box<str>,
    pub hash: u32,
    /// What it is as the name of an attribute.
    attribute: Option<Attr>,
}

/// The hash by which rules are indexed, and by which an element's ancestors are remembered.
pub(super) fn hash(name: &str) -> u32 {
    FixedState::default().hash_one(name.as_bytes()) as u32
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum PseudoClass {
    Link,
    Checked,
    Disabled,
    /// Holds after a click.
    Target,
    /// Holds for no element of a page that nobody has touched.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PseudoElement {
    Before,
    After,
}

impl SelectorImpl for Html {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Name;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = PseudoElement;
}

impl parser::Parser<'_> for Html {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(
        &self,
        name: &str,
    ) -> Result<PseudoClass, ParseError<Self::Error>> {
        Ok(match name {
            "link" | "any-link" => PseudoClass::Link,
            "checked" => PseudoClass::Checked,
            "disabled" => PseudoClass::Disabled,
            "target" | "open" => PseudoClass::Target,
            // A custom element is defined once its script has run, which no rule should wait for.
            "defined" => return Err(ParseError::unexpected_token()),
            _ => PseudoClass::Other,
        })
    }

    fn parse_pseudo_element(&self, name: &str) -> Result<PseudoElement, ParseError<Self::Error>> {
        match name {
            "before" | "marker" => Ok(PseudoElement::Before),
            "after" => Ok(PseudoElement::After),
            _ => Err(ParseError::unexpected_token()),
        }
    }
}

impl parser::NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        false
    }
}

impl parser::PseudoElement for PseudoElement {}

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self { text: name.into(), hash: hash(name), attribute: Attr::named(name) }
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        self.hash
    }
}

// The crate requires these, though no selector is ever written.
macro_rules! unwritten {
    ($($name:ty),*) => {$(
        impl ToCss for $name {
            fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
                Err(fmt::Error)
            }
        }
    )*};
}
unwritten!(Name, PseudoClass, PseudoElement);

#[derive(Clone, Copy)]
pub(super) struct Element<'d> {
    pub node: Node<'d>,
    /// Whether to answer as if every tab and fold had been clicked open.
    pub is_opened: bool,
    /// How many more elements may be looked at. With none left, an element has no neighbours.
    pub steps: &'d Cell<usize>,
}

impl<'d> Element<'d> {
    fn step(&self, to: impl FnOnce(Node<'d>) -> Option<Node<'d>>) -> Option<Self> {
        self.steps.set(self.steps.get().checked_sub(1)?);
        to(self.node).map(|node| Self { node, ..*self })
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.node.tag())
    }
}

impl selectors::Element for Element<'_> {
    type Impl = Html;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.node.data())
    }

    fn parent_element(&self) -> Option<Self> {
        self.step(|node| Some(node.parent()).filter(|it| it.id > 0))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step(Node::previous_element)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.step(Node::next_element)
    }

    fn first_element_child(&self) -> Option<Self> {
        self.step(|node| node.child_elements().next())
    }

    fn has_local_name(&self, name: &Name) -> bool {
        self.node.tag().eq_ignore_ascii_case(&name.text)
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.node.tag() == other.node.tag()
    }

    fn has_id(&self, id: &Name, _: CaseSensitivity) -> bool {
        self.node.attr(Attr::Id) == Some(&id.text)
    }

    fn has_class(&self, name: &Name, _: CaseSensitivity) -> bool {
        self.steps.update(|steps| steps.saturating_sub(1));
        self.node.has_class(&name.text) || (self.is_opened && is_open_state(&name.text))
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&Name>,
        name: &Name,
        operation: &AttrSelectorOperation<&Name>,
    ) -> bool {
        let is_met = |value| operation.eval_str(value);
        if self.is_opened
            && matches!(&*name.text, "open" | "aria-expanded" | "aria-selected" | "data-state")
        {
            return ["", "true", "open", "active"].into_iter().any(is_met);
        }
        name.attribute
            .map_or_else(|| self.node.other_attribute(&name.text), |known| self.node.attr(known))
            .is_some_and(is_met)
    }

    fn match_non_ts_pseudo_class(
        &self,
        class: &PseudoClass,
        _: &mut MatchingContext<'_, Html>,
    ) -> bool {
        match class {
            PseudoClass::Link => self.is_link(),
            PseudoClass::Checked => self.is_opened || self.node.has(Attr::Checked),
            PseudoClass::Disabled => self.node.has(Attr::Disabled),
            PseudoClass::Target => self.is_opened,
            PseudoClass::Other => false,
        }
    }

    fn is_link(&self) -> bool {
        self.node.tag() == "a" && self.node.has(Attr::Href)
    }

    fn is_empty(&self) -> bool {
        self.node.size() == 1
    }

    fn is_root(&self) -> bool {
        self.node.parent().id == 0
    }

    fn is_html_element_in_html_document(&self) -> bool {
        true
    }

    fn has_namespace(&self, _: &Name) -> bool {
        true
    }

    // The tree has no pseudo-elements, shadow roots or custom states.

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<'_, Html>) -> bool {
        false
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
