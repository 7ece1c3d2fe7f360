//! Yes and no, where a page only draws them: ticks, crosses, arrows and the items that a plan lacks.

use super::icons::{self, Sign};
use super::{Flags, Role, View, one_line, spoken};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::vocabulary::Kind;

/// In nodes: a feature of a plan with its icons and its tooltip.
const LARGEST_ITEM: usize = 48;

/// An icon outside a table, and the text that it is about.
struct Verdict<'d> {
    sign: Sign,
    item: Node<'d>,
    text: Node<'d>,
    leads: bool,
}

pub(super) fn write<'d>(view: &mut View<'d>, candidates: &[Node<'d>]) {
    let (mut verdicts, mut items) = (Vec::new(), Vec::new());
    for &node in candidates {
        if view.role(node) == Role::Skip
            || node.size() > LARGEST_ITEM
            || !view.text(node).is_empty()
        {
            continue;
        } else if let Some(arrow) = arrow(view, node) {
            view.say(node, format!(" {arrow} "));
        } else if !node.is(Hints::LIGATURE) && view.has_text(node) {
            items.push(node);
        } else if let Some(cell) = view.cell_of(node) {
            fill_cell(view, cell, node);
        } else {
            verdicts.extend(verdict(view, node));
        }
        if node.is(Hints::LIGATURE) && !view.has(node, Flags::SAID) {
            view.roles[node.id] = Role::Skip;
        }
    }
    attach(view, &verdicts);
    items.into_iter().for_each(|item| exclude(view, item));
}

/// The arrow beside a figure that says which way it went.
fn arrow<'d>(view: &View<'d>, icon: Node<'d>) -> Option<&'static str> {
    /// In nodes: an icon, a figure and their wrappers.
    const LARGEST_CHANGE: usize = 10;
    let is_drawn = view.role(icon) == Role::Image || icon.size() == 1 || icon.is(Hints::LIGATURE);
    let is_words = |it: &Node<'_>| !icon.contains(it.id);
    let mut holders =
        icon.ancestors().take(3).take_while(|it| is_drawn && it.size() <= LARGEST_CHANGE);
    let change = holders.find(|&it| view.texts(it).any(|it| is_words(&it)))?;
    // An arrow beside a bare count is a button for voting, or opens a menu.
    let is_in_cell = view.cell_of(icon).is_some_and(|it| it.tag() != "th");
    (is_in_cell || change.descendants().any(|it| it.text().contains('%'))).then_some(())?;
    let text: String = view.texts(change).filter(is_words).map(|it| view.text(it).trim()).collect();
    let is_figure = text.contains(|c: char| c.is_ascii_digit())
        && text.chars().filter(|c| c.is_alphabetic()).count() <= 3;

    let is_clickable = || icon.ancestors().take(3).any(|it| view.role(it) == Role::Control);
    (is_figure && !is_clickable()).then(|| icons::direction(icon))?
}

fn fill_cell<'d>(view: &mut View<'d>, cell: Node<'d>, icon: Node<'d>) {
    let is_large = cell.size() > LARGEST_ITEM;
    let is_control = |it| matches!(view.role(it), Role::Link | Role::Control);
    let is_described = view.role(icon) == Role::Image && description(icon).is_some();
    let words: Vec<_> = if is_large {
        Vec::new()
    } else {
        view.texts(cell).filter(|it| !it.parent().is(Hints::LIGATURE)).collect()
    };
    if is_large
        || is_described
        || words.iter().any(|&it| view.has(it, Flags::SAID) && spoken::is_verdict(view.text(it)))
    {
        return;
    }
    let in_control = icon.ancestors().take_while(|it| it.id > cell.id).any(is_control);
    let colour = icon.and_ancestors().take_while(|it| it.id >= cell.id).find_map(|it| {
        [(Hints::GREEN, "(green icon)"), (Hints::RED, "(red icon)")]
            .into_iter()
            .find(|(hint, _)| it.is(*hint))
    });
    // The wrapper of an icon waits for the icon itself, which says more.
    let is_innermost = icon.is(Hints::LIGATURE) || icon.child_elements().next().is_none();
    let is_picture = view.role(icon) == Role::Image || icon.is(Hints::ICON);
    let said = match (description(icon), icons::sign(icon, true)) {
        (Some(description), _) if words.is_empty() => description,
        _ if in_control => return,
        (_, Some(Sign::Dash)) if !words.is_empty() => return,
        (_, Some(sign)) => sign.text().into(),
        _ if !words.is_empty() || !is_innermost => return,
        _ if icon.is(Hints::LIGATURE) => format!("({} icon)", view.line(icon)),
        _ if icon.tag() == "img" && colour.is_none() => return,
        _ => match colour {
            Some((_, words)) => words.into(),
            None if is_picture => "(icon)".into(),
            None => return,
        },
    };
    view.say(icon, format!(" {said} "));
}

fn description(icon: Node<'_>) -> Option<String> {
    let names = [Attr::Alt, Attr::AriaLabel, Attr::Title].into_iter();
    names.filter_map(|name| icon.decoded(name)).map(|it| one_line(&it)).find(|it| !it.is_empty())
}

fn verdict<'d>(view: &View<'d>, icon: Node<'d>) -> Option<Verdict<'d>> {
    let is_words = |it: &Node<'_>| !icon.contains(it.id) && !it.parent().is(Hints::LIGATURE);
    let is_control = |it| matches!(view.role(it), Role::Link | Role::Control | Role::Label);
    let mut holders =
        icon.ancestors().take_while(|&it| it.size() <= LARGEST_ITEM && !is_control(it));
    let item = holders.find(|&it| view.texts(it).any(|it| is_words(&it)))?;
    let before = view.texts(item).filter(is_words).take_while(|it| it.id < icon.id).last();
    let after = view.texts(item).filter(is_words).find(|it| it.id > icon.id);
    // In a list parted by line breaks, each icon leads its own line.
    let starts_line =
        |before: Node<'_>| (before.id..icon.id).any(|id| view.roles[id] == Role::LineBreak);
    let leads = before.is_none_or(starts_line);
    let text = if leads { after? } else { before? };
    let is_said =
        view.texts(item).any(|it| view.has(it, Flags::SAID) && spoken::is_verdict(view.text(it)));
    let is_choice = |it: Node<'d>| {
        is_control(it) || matches!(it.attr(Attr::Role), Some("button" | "option" | "menuitem"))
    };
    let is_clickable = item.and_ancestors().take(3).any(is_choice)
        || text.ancestors().take(3).any(is_choice)
        || is_choice(icon);
    let is_likely = item
        .and_ancestors()
        .take(2)
        .any(|it| it.tag() == "li" || it.is(Hints::ROW | Hints::SPREADS))
        || in_plan(item);
    let is_drawn = view.role(icon) == Role::Image || icon.size() == 1 || icon.is(Hints::LIGATURE);
    let sign =
        if is_said || is_clickable || !is_drawn { None } else { icons::sign(icon, is_likely) }?;
    Some(Verdict { sign, item, text, leads })
}

/// Icons say yes and no where they stand in like items, and some differ. A tick before each item of
/// a list is a bullet, and a lone cross closes a notice.
fn attach<'d>(view: &mut View<'d>, verdicts: &[Verdict<'d>]) {
    /// In nodes: the next plan of a price list, or the cons beside the pros.
    const NEAR: usize = 400;
    let is_alike = |one: &Verdict<'d>, other: &Verdict<'d>| {
        one.item.tag() == other.item.tag()
            && one.leads == other.leads
            && (one.item.id != other.item.id || !one.leads)
            && one.item.parent().parent().id == other.item.parent().parent().id
    };
    let is_listed = |group: &&[Verdict<'d>]| {
        group.len() > 1
            || (group[0].item.and_ancestors().take(2).any(|it| it.tag() == "li")
                && in_plan(group[0].item))
    };
    let listed: Vec<_> = verdicts.chunk_by(is_alike).filter(is_listed).flatten().collect();
    let places = |is_tick| {
        listed
            .iter()
            .filter(|it| (it.sign == Sign::Tick) == is_tick)
            .map(|it| it.item.id)
            .collect::<Vec<_>>()
    };
    let (ticks, others) = (places(true), places(false));
    for verdict in &listed {
        let is_near = |places: &[usize]| {
            let next = places.partition_point(|&it| it + NEAR < verdict.item.id);
            places.get(next).is_some_and(|&it| it <= verdict.item.id + NEAR)
        };
        let is_news = match verdict.sign {
            Sign::Tick => is_near(&others) || (!verdict.leads && in_plan(verdict.item)),
            Sign::Cross => is_near(&ticks) || (verdict.leads && in_plan(verdict.item)),
            Sign::Dash => is_near(&ticks),
        };
        let (sign, text) = (verdict.sign.text(), view.text(verdict.text));
        if is_news && verdict.leads && !text.trim_start().starts_with(sign) {
            view.say(verdict.text, format!(" {sign} {}", text.trim_start()));
        } else if is_news && !verdict.leads {
            view.say(verdict.text, format!("{} {sign} ", text.trim_end()));
        }
    }
}

fn in_plan(item: Node<'_>) -> bool {
    item.ancestors().take(4).any(|it| it.is_a(Kind::Plan))
}

/// Marks an item that its class says is not on offer, among others that are.
fn exclude<'d>(view: &mut View<'d>, item: Node<'d>) {
    let is_listed = item.tag() == "li";
    let is_item = (is_listed && !item.has(Attr::Role))
        || (view.role(item) == Role::Block && !view.has(item, Flags::CELL) && in_plan(item));
    let (hint, mark) = match () {
        () if !is_item => return,
        () if item.is(Hints::EXCLUDED) => (Hints::EXCLUDED, "✗"),
        () if item.is(Hints::CROSS) && in_plan(item) => (Hints::CROSS, "✗"),
        () if item.is(Hints::GREYED) && is_listed && in_plan(item) => {
            (Hints::GREYED, "(greyed out)")
        }
        () => return,
    };
    // The disabled end of a pager or a menu stands among links.
    let is_control = |it| matches!(view.role(it), Role::Link | Role::Control);
    let words =
        |item| view.texts(item).next().filter(|text| !text.ancestors().take(2).any(is_control));
    let mut siblings =
        item.parent().child_elements().take(LARGEST_ITEM).filter(|it| it.tag() == item.tag());
    let is_unmarked =
        |&text: &Node<'d>| view.text(text).trim_start().starts_with(char::is_alphanumeric);
    let Some(text) = words(item).filter(is_unmarked) else { return };
    if siblings.any(|it| !it.is(hint) && words(it).is_some()) {
        view.say(text, format!(" {mark} {}", view.text(text).trim_start()));
    }
}
