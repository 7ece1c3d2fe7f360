//! The first pass over a page: each node's role, from its tag, its attributes and its hints.

use super::visibility::{Hidden, Visibility, follows_toggle};
use super::{Flags, View, controls, drawings, listings, tables, tabs};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::vocabulary::{Kind, Kinds};
use crate::html::{masked, math};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::html) enum Role {
    /// Not shown, and nor is anything inside it.
    Skip,
    Text,
    Inline,
    /// Inline, but a word of its own, as a button is.
    Control,
    Strong,
    Emphasis,
    Superscript,
    Subscript,
    Code,
    Link,
    Image,
    /// Another page or a document, shown inside this one.
    Frame,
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
    /// A drawing with words in it.
    Diagram,
    Rule,
}

impl Role {
    pub(in crate::html) fn is_block(self) -> bool {
        use Role::*;
        matches!(
            self,
            Block | Heading(_) | Label | List | Item | Quote | CodeBlock | Table | Diagram | Rule
        )
    }
}

/// The elements that later passes look at again, each in document order.
#[derive(Default)]
pub(super) struct Found<'d> {
    pub tab_parts: Vec<Node<'d>>,
    /// Text for screen readers.
    pub labels: Vec<Node<'d>>,
    pub tables: Vec<Node<'d>>,
    /// What may be a tick, a cross or an excluded item.
    pub verdicts: Vec<Node<'d>>,
    pub controls: Vec<Node<'d>>,
    pub grids: Vec<Node<'d>>,
    /// What may be a row of stars.
    pub stars: Vec<Node<'d>>,
    /// What has a label, a title or a date in an attribute.
    pub labelled: Vec<Node<'d>>,
}

const MAY_BE_VERDICT: Hints = Hints::ICON
    .union(Hints::TICK)
    .union(Hints::CROSS)
    .union(Hints::DASH)
    .union(Hints::EXCLUDED)
    .union(Hints::GREYED)
    .union(Hints::GREEN)
    .union(Hints::RED);

pub(super) fn assign<'d>(view: &mut View<'d>, hidden: Hidden<'d>) -> Found<'d> {
    let (dom, mut found) = (view.dom, Found::default());
    let visibility = Visibility::new(dom, hidden);
    // What is inside a code block or a formula is read by those, and is not examined again.
    let mut opaque_until = 0;
    let mut id = 0;
    while id < dom.len() {
        let node = dom.node(id);
        if node.is_text() {
            view.roles[id] = Role::Text;
            if node.text() == "★" && id >= opaque_until {
                found.stars.push(node.parent().parent());
            }
            id += 1;
            continue;
        }
        let mut role = of_tag(node);
        if node.tag() == "input"
            && (node.is(Hints::HIDDEN | Hints::SPOKEN | Hints::INKLESS | Hints::OFF_PAGE))
            && node.attr_is(Attr::Type, "radio")
        {
            found.controls.push(node);
            id += 1;
            continue;
        } else if role == Role::Skip || is_furniture(node) {
            id = node.end();
            continue;
        } else if visibility.hides(node) {
            view.hidden.extend(node.is(Hints::HIDDEN).then_some(node));
            id = node.end();
            continue;
        }
        let is_label = node.is(Hints::SPOKEN) && !node.is(Hints::SHOWN_WIDE);
        if id >= opaque_until {
            role = refine(node, role);
            note(view, &mut found, node, role);
            found.labels.extend(is_label.then_some(node));
            if node.is_a(Kind::Overlay) {
                view.dialogs.extend(visibility.opener_of_dialog(node).map(|opener| (node, opener)));
            }
        }
        if matches!(role, Role::CodeBlock | Role::Math) {
            opaque_until = opaque_until.max(node.end());
        }
        // A label's children get their roles, for the pass that may yet show it.
        let is_unseen = is_label && !visibility.reads_all() && role != Role::Math;
        view.roles[id] = if is_unseen { Role::Skip } else { role };
        id += 1;
        if role == Role::Frame {
            id = node.end();
        } else if let Some(words) = words_for(node, role).filter(|_| !is_unseen) {
            view.say(node, words);
            id = node.end();
        }
    }
    found
}

fn note<'d>(view: &mut View<'d>, found: &mut Found<'d>, node: Node<'d>, role: Role) {
    if matches!(node.tag(), "s" | "del" | "strike") || node.is(Hints::STRUCK) {
        view.flag(node, Flags::STRUCK);
    }
    if controls::is_control(node) {
        found.controls.push(node);
    }
    if node.is(Hints::GRID) {
        found.grids.push(node);
    }
    if node.is(Hints::LABELLED | Hints::VALUED) {
        found.labelled.push(node);
    }
    if node.is_a(Kind::Stars) {
        // Its parent may be the row, and have no name of its own.
        found.stars.extend(
            [node.parent(), node].into_iter().skip(usize::from(node.id > node.parent().id + 2)),
        );
    } else if node.is(Hints::LABELLED)
        && matches!(role, Role::Inline | Role::Block | Role::Image | Role::Emphasis)
    {
        found.stars.push(node);
    }
    if node.is(Hints::PANEL) || tabs::is_tab(node) {
        found.tab_parts.push(node);
    }
    if role == Role::Table || (role == Role::Block && node.tag() == "table") {
        found.tables.push(node);
    }
    if role == Role::Image || node.is(MAY_BE_VERDICT) || may_be_icon(node) {
        found.verdicts.push(node);
    }
}

/// As `<ion-icon name=checkmark>` is, and a row of stars that has only a label.
fn may_be_icon(node: Node<'_>) -> bool {
    node.tag().ends_with("-icon")
        || (node.is(Hints::LABELLED) && matches!(node.tag(), "span" | "div" | "i"))
}

fn words_for(node: Node<'_>, role: Role) -> Option<String> {
    match role {
        Role::Diagram => drawings::description(node),
        Role::Image => drawings::figure(node),
        _ if node.is(Hints::LABELLED) => masked::text(node.attr(Attr::Masked)?),
        _ => None,
    }
}

pub(super) fn of_tag(node: Node<'_>) -> Role {
    match node.tag() {
        "span" => Role::Inline,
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
        "textarea" if is_sample(node) => Role::CodeBlock,
        "video" | "audio" if is_playable(node) => Role::Frame,
        "table" => Role::Table,
        "hr" => Role::Rule,
        "br" => Role::LineBreak,
        "b" | "strong" => Role::Strong,
        "i" | "em" => Role::Emphasis,
        "sup" => Role::Superscript,
        "sub" => Role::Subscript,
        "code" if listings::stands_alone(node) => Role::CodeBlock,
        "code" | "kbd" | "samp" | "tt" => Role::Code,
        "img" | "svg" => Role::Image,
        "iframe" if is_content_frame(node) => Role::Frame,
        "math" | "m:math" | "mml:math" | "script" | "mjx-container" => Role::Math,
        "button" | "label" | "time" => Role::Control,
        "input" if node.attr_is(Attr::Type, "checkbox") => Role::Checkbox,
        "template" if node.has(Attr::ShadowRootMode) || is_folded_template(node) => Role::Block,
        // These show nothing until they are given their values.
        "input" | "select" => Role::Inline,
        "template" | "textarea" | "option" | "optgroup" | "source" | "datalist" | "video"
        | "audio" | "canvas" | "meta" | "link" | "map" | "rp" | "rt" | "clipboard-copy"
        | "iframe" => Role::Skip,
        _ => Role::Inline,
    }
}

/// Whether a `<textarea>` shows something to copy or to try, and does not wait to be filled in.
fn is_sample(field: Node<'_>) -> bool {
    let text = field.children().next().map_or("", |it| it.text().trim());
    !text.is_empty()
        && (field.has(Attr::ReadOnly) || field.has(Attr::Disabled) || text.contains('\n'))
}

/// Whether a reader can play a video or a sound. One with no controls is a moving background.
fn is_playable(media: Node<'_>) -> bool {
    media.other_attribute("controls").is_some()
}

/// Whether a script puts a template on the page when the control before it is clicked.
fn is_folded_template(template: Node<'_>) -> bool {
    template.other_attribute("x-if").is_some() && follows_toggle(template)
}

/// Whether a `<div>` is a quotation in a post, as forums write them.
fn is_quotation(node: Node<'_>) -> bool {
    let is_quote = |it: Node<'_>| it.tag() == "blockquote";
    node.tag() == "div"
        && node.is_a(Kind::Quote)
        && !node.parent().is_a(Kind::Quote)
        && node
            .ancestors()
            .take(8)
            .any(|it| it.tag() != "body" && it.kinds().has_any(&[Kind::Post, Kind::Comments]))
        && !node.descendants().take(40).any(is_quote)
        && node.descendants().take(40).any(|it| it.text().trim().len() > 12)
}

/// A link within the page that shows only a sign, as beside a heading or after a footnote.
fn is_permalink(link: Node<'_>) -> bool {
    const SIGNS: &str = "#¶§🔗⚓↩↑⤴ⓘ^\u{200b}\u{fe0e}\u{fe0f}\u{f0c1}";
    let is_sign = |c: char| !c.is_ascii_alphanumeric() && (c.is_whitespace() || SIGNS.contains(c));
    link.attr(Attr::Href).is_some_and(|href| href.contains('#'))
        && !link.and_descendants().take(3).any(|it| it.is_a(Kind::Date) || it.has_class("timeago"))
        && link.descendants().all(|node| node.tag() != "img" && node.text().chars().all(is_sign))
}

/// Whether a frame may hold content, and is no advertisement, tracker or button.
fn is_content_frame(frame: Node<'_>) -> bool {
    /// In pixels. A player for sound is about this high, and a button less.
    const SMALLEST: usize = 50;
    /// A longer address carries an auction's or a widget's state.
    const LONGEST_ADDRESS: usize = 400;
    let is_small = |side| frame.number(side).is_some_and(|pixels| pixels < SMALLEST);
    let page = [Attr::LazySrc, Attr::Src].into_iter().find_map(|name| frame.attr(name));
    let names = [page.and_then(|it| it.split('?').next()), frame.attr(Attr::Id)];
    let names = names.into_iter().chain([frame.attr(Attr::Title)]).flatten();
    let unwanted = [Kind::Widget, Kind::PopUp];
    !(is_small(Attr::Width) || is_small(Attr::Height) || frame.kinds().has_any(&unwanted))
        && page.is_none_or(|it| it.len() <= LONGEST_ADDRESS)
        && !names.map(Kinds::of_name).any(|kinds| kinds.has_any(&unwanted))
}

/// A copy button, an edit link, a formula's second rendering, a column of line numbers.
fn is_furniture(node: Node<'_>) -> bool {
    let has_source = || node.following_siblings().take(4).any(|it| it.tag() == "script");
    node.is(Hints::FURNITURE)
        || (node.is(Hints::RENDERING) && has_source())
        || (node.tag() == "button" && listings::is_copy_button(node))
        || (node.tag() == "a" && listings::is_beside_code(node))
        || (node.is(Hints::GUTTER) && node.tag() == "div" && listings::counts_lines(node))
}

/// Whether raised or lowered text is short enough for an exponent or an index. Pages also align
/// labels with icons that way.
fn is_script(node: Node<'_>) -> bool {
    node.size() <= 4 && (1..=4).contains(&node.all_text().trim().chars().count())
}

/// The role of an element once its attributes and its children are taken into account.
fn refine(node: Node<'_>, role: Role) -> Role {
    let is_plain = matches!(role, Role::Block | Role::Inline | Role::Code);
    match role {
        Role::Table => tables::role(node),
        Role::Image if node.tag() == "svg" && drawings::is_diagram(node) => Role::Diagram,
        _ if node.attributes().is_empty() && node.hints().is_empty() => role,
        _ if math::is_formula(node) => Role::Math,
        _ if is_plain && listings::is_listing(node) => Role::CodeBlock,
        Role::Inline | Role::Emphasis if node.is(Hints::RAISED) && is_script(node) => {
            Role::Superscript
        }
        Role::Inline | Role::Emphasis if node.is(Hints::LOWERED) && is_script(node) => {
            Role::Subscript
        }
        Role::Block if is_quotation(node) => Role::Quote,
        _ if is_plain && node.is(Hints::HEADING) => {
            Role::Heading(node.number(Attr::AriaLevel).unwrap_or(2).clamp(1, 6) as u8)
        }
        _ if is_plain && node.is(Hints::TABLE) && tables::is_built_as_table(node) => Role::Table,
        Role::Inline if node.is(Hints::PANEL) || (node.is(Hints::ROW) && node.has(Attr::Role)) => {
            Role::Block
        }
        _ => role,
    }
}
