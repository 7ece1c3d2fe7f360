//! What each node of a page is to a reader: a heading, a code block, a table of data, or nothing.
//!
//! Selection and rendering both work from these roles, so they cannot disagree.

use foldhash::HashMap;

use super::attr::Attr;
use super::dom::{Dom, Node, NodeId};
use super::visibility::Visibility;
use super::{code, math, table, tabs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Not shown, and nor is anything inside it.
    Skip,
    Text,
    Inline,
    /// Inline, but a word of its own, as a button is.
    Control,
    Strong,
    Emphasis,
    Struck,
    Superscript,
    Subscript,
    Code,
    Link,
    Image,
    Checkbox,
    Math,
    LineBreak,
    Block,
    Heading(u8),
    /// A line that names what follows: a term, a summary, a caption.
    Label,
    List,
    Item,
    Quote,
    CodeBlock,
    Table,
    Rule,
}

impl Role {
    pub(super) fn is_block(self) -> bool {
        use Role::*;
        matches!(self, Block | Heading(_) | Label | List | Item | Quote | CodeBlock | Table | Rule)
    }
}

/// Whether text that a reader cannot see is read all the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hidden {
    Skip,
    Read,
}

pub(super) struct View<'d> {
    pub dom: &'d Dom<'d>,
    roles: Vec<Role>,
    /// The tab of each tab panel.
    tabs: HashMap<NodeId, NodeId>,
}

impl<'d> View<'d> {
    pub(super) fn new(dom: &'d Dom<'d>, hidden: Hidden) -> Self {
        let visibility = Visibility::new(dom);
        let mut roles = vec![Role::Skip; dom.len()];
        let mut tab_parts = Vec::new();
        // What is inside a code block or a formula is read by those, and is not examined again.
        let mut opaque_until = 0;
        let mut id = 0;
        while id < dom.len() {
            let node = dom.node(id);
            let mut role = if node.is_text() { Role::Text } else { role_of_tag(node) };
            if role != Role::Skip && (!node.attributes().is_empty() || needs_context(node)) {
                let marks = Marks::of(node);
                if marks.furniture || (hidden == Hidden::Skip && visibility.hides(node)) {
                    role = Role::Skip;
                } else if id >= opaque_until {
                    role = refine(node, role, &marks);
                    tab_parts.extend((marks.tab_part || tabs::is_tab(node)).then_some(node));
                }
            }
            if role == Role::Table && id >= opaque_until {
                role = table::role(node);
            }
            if matches!(role, Role::CodeBlock | Role::Math) {
                opaque_until = opaque_until.max(node.end());
            }
            roles[id] = role;
            id = if role == Role::Skip { node.end() } else { id + 1 };
        }
        let tabs = tabs::pair(&tab_parts);
        for &tab in tabs.values() {
            roles[tab] = Role::Skip;
        }
        Self { dom, roles, tabs }
    }

    pub(super) fn role(&self, node: Node<'_>) -> Role {
        self.roles[node.id]
    }

    /// The label of a tab panel.
    pub(super) fn tab_label(&self, panel: Node<'_>) -> Option<String> {
        self.tabs.get(&panel.id).map(|&tab| self.line(self.dom.node(tab)))
    }

    /// The descendants of `node` that are shown.
    pub(super) fn shown(&self, node: Node<'d>) -> impl Iterator<Item = Node<'d>> {
        let mut id = node.id + 1;
        std::iter::from_fn(move || {
            while id < node.end() && self.roles[id] == Role::Skip {
                id = self.dom.node(id).end();
            }
            id += 1;
            (id <= node.end()).then(|| self.dom.node(id - 1))
        })
    }

    /// The shown text of `node`, on one line.
    pub(super) fn line(&self, node: Node<'d>) -> String {
        let piece = |node: Node<'d>| match self.role(node) {
            role if role.is_block() || role == Role::LineBreak => " ",
            _ => node.text(),
        };
        one_line(&self.shown(node).map(piece).collect::<String>())
    }

    pub(super) fn has_text(&self, node: Node<'d>) -> bool {
        self.shown(node).any(|node| !node.text().trim().is_empty())
    }
}

pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn role_of_tag(node: Node<'_>) -> Role {
    match node.tag() {
        "" | "html" | "body" | "div" | "p" | "section" | "article" | "main" | "header"
        | "footer" | "nav" | "aside" | "figure" | "figcaption" | "form" | "fieldset"
        | "details" | "dialog" | "address" | "center" | "hgroup" | "search" | "dl" | "dd"
        | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "caption" => Role::Block,
        "a" if is_permalink(node) => Role::Skip,
        "a" if node.has(Attr::Href) => Role::Link,
        "li" => Role::Item,
        "ul" | "ol" | "menu" | "dir" => Role::List,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading(node.tag().as_bytes()[1] - b'0'),
        "dt" | "summary" | "legend" => Role::Label,
        "blockquote" => Role::Quote,
        "pre" | "xmp" | "listing" => Role::CodeBlock,
        "table" => Role::Table,
        "hr" => Role::Rule,
        "br" => Role::LineBreak,
        "b" | "strong" => Role::Strong,
        "i" | "em" => Role::Emphasis,
        "s" | "del" | "strike" => Role::Struck,
        "sup" => Role::Superscript,
        "sub" => Role::Subscript,
        "code" if code::stands_alone(node) => Role::CodeBlock,
        "code" | "kbd" | "samp" | "tt" => Role::Code,
        "img" | "svg" => Role::Image,
        "math" | "script" | "mjx-container" => Role::Math,
        "button" | "label" | "time" => Role::Control,
        "input" if node.attr_is(Attr::Type, "checkbox") => Role::Checkbox,
        "template" if node.has(Attr::ShadowRootMode) => Role::Block,
        "head" | "template" | "input" | "select" | "datalist" | "video" | "audio" | "canvas"
        | "meta" | "link" | "map" | "rp" | "rt" | "clipboard-copy" => Role::Skip,
        _ => Role::Inline,
    }
}

/// Whether an element may be hidden, furniture or a tab even though it has no attributes.
fn needs_context(node: Node<'_>) -> bool {
    matches!(node.tag(), "dialog" | "button" | "label")
}

/// A link to its own place that shows only a sign, as beside a heading.
fn is_permalink(link: Node<'_>) -> bool {
    let is_sign = |c: char| c.is_whitespace() || "#¶§🔗⚓\u{200b}\u{fe0f}\u{f0c1}".contains(c);
    link.attr(Attr::Href).is_some_and(|href| href.contains('#'))
        && link.descendants().all(|node| node.tag() != "img" && node.text().chars().all(is_sign))
}

/// What an element's classes say about it, found in one pass over them.
#[derive(Default)]
struct Marks {
    /// A copy button, an edit link, an icon font's ligature, a formula's second rendering.
    furniture: bool,
    math: bool,
    code: bool,
    tab_part: bool,
}

impl Marks {
    fn of(node: Node<'_>) -> Self {
        let mut marks = Self { tab_part: node.attr_is(Attr::Role, "tabpanel"), ..Self::default() };
        for class in node.classes() {
            match class {
                "headerlink"
                | "mw-editsection"
                | "material-icons"
                | "material-icons-outlined"
                | "material-symbols-outlined"
                | "material-symbols-rounded"
                | "copybtn"
                | "copy-button"
                | "copy-btn"
                | "copy-code-button" => marks.furniture = true,
                _ if math::is_rendering_class(class) => marks.furniture |= math::has_source(node),
                _ if math::is_formula_class(class) => marks.math = true,
                _ if code::is_listing_class(class) => marks.code = true,
                _ if tabs::is_panel_class(class) => marks.tab_part = true,
                _ => {}
            }
        }
        marks.furniture |= node.tag() == "button" && code::is_copy_button(node);
        marks
    }
}

/// The role of an element once its attributes are taken into account.
fn refine(node: Node<'_>, role: Role, marks: &Marks) -> Role {
    let is_plain = matches!(role, Role::Block | Role::Inline | Role::Code);
    if marks.math || node.has(Attr::Tex) {
        Role::Math
    } else if is_plain && code::is_listing(node, marks.code) {
        Role::CodeBlock
    } else if is_plain && node.attr_is(Attr::Role, "heading") {
        Role::Heading(node.number(Attr::AriaLevel).unwrap_or(2).clamp(1, 6) as u8)
    } else if role == Role::Inline && marks.tab_part {
        Role::Block
    } else {
        role
    }
}
