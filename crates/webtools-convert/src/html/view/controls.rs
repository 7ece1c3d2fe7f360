//! The values in a page's controls: options, choices, read-only fields and meters.

use foldhash::HashMap;

use super::{Flags, Role, View, one_line};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::text::is_currency;
use crate::html::vocabulary::shops::BROWSING;
use crate::html::vocabulary::{Kind, Kinds};

/// A longer list is of countries or years, unless it has prices.
const MOST_OPTIONS: usize = 40;
/// In nodes: a name, a price and a swatch.
const LARGEST_CHOICE: usize = 40;
const CHOSEN: &str = " (selected)";
const UNAVAILABLE: &str = " (unavailable)";

pub(super) fn is_control(node: Node<'_>) -> bool {
    matches!(node.tag(), "select" | "input" | "label" | "progress" | "meter")
        || (node.is(Hints::VALUED) && !node.has(Attr::DateTime))
        || (node.tag() == "button" && (node.has(Attr::Disabled) || node.is(Hints::EXCLUDED)))
}

/// `controls` are in document order. A radio button is among them even if it is hidden behind its label.
pub(super) fn read<'d>(view: &mut View<'d>, controls: &[Node<'d>]) {
    let inputs: HashMap<_, _> = controls
        .iter()
        .filter(|it| it.tag() == "input")
        .filter_map(|&it| Some((it.attr(Attr::Id)?, it)))
        .collect();
    for &control in controls {
        let words = match control.tag() {
            _ if view.role(control) == Role::Skip => None,
            "select" => options(control).filter(|words| !is_for_browsing(control, words)),
            "input" => field(view, control),
            "label" => {
                let inner =
                    || control.descendants().take(LARGEST_CHOICE).find(|it| it.tag() == "input");
                let input =
                    control.attr(Attr::For).and_then(|id| inputs.get(id).copied()).or_else(inner);
                if let Some(radio) = input.filter(|it| it.attr_is(Attr::Type, "radio")) {
                    mark_choice(
                        view,
                        control,
                        radio.has(Attr::Checked),
                        is_disabled(radio) || is_disabled(control),
                    );
                } else if input.is_some_and(|it| it.attr_is(Attr::Type, "range"))
                    && view.line(control).contains(|c: char| c.is_ascii_digit())
                {
                    // A slider's label says which amount the prices beside it are for.
                    view.flag(control, Flags::VALUE);
                }
                None
            }
            _ if control.has(Attr::AriaValue) || matches!(control.tag(), "progress" | "meter") => {
                meter(view, control)
            }
            _ => {
                if is_among_choices(control) {
                    mark_choice(
                        view,
                        control,
                        control.attr_is(Attr::AriaChosen, "true"),
                        is_disabled(control),
                    );
                }
                None
            }
        };
        if let Some(words) = words {
            view.say(control, format!(" {words} "));
            view.flag(
                control,
                if control.tag() == "select" { Flags::CHOICE } else { Flags::VALUE },
            );
        }
    }
}

/// Whether a control sorts a list or picks a language, and so says nothing of the page's subject.
fn is_for_browsing(control: Node<'_>, words: &str) -> bool {
    control.and_ancestors().take(5).any(|it| it.is_a(Kind::Browsing) && it.tag() != "body")
        || control.attr(Attr::Name).is_some_and(|it| Kinds::of_name(it).has(Kind::Browsing))
        || BROWSING.occur_in(words)
}

fn is_disabled(node: Node<'_>) -> bool {
    node.has(Attr::Disabled) || node.is(Hints::EXCLUDED)
}

fn options(select: Node<'_>) -> Option<String> {
    // The first option often only says "Choose a size".
    let is_prompt = |(at, it): &(usize, Node<'_>)| {
        *at == 0
            && (it.attr(Attr::Value) == Some("")
                || (it.has(Attr::Disabled) && (it.has(Attr::Checked) || !it.has(Attr::Value))))
    };
    let options = select
        .descendants()
        .filter(|it| it.tag() == "option")
        .enumerate()
        .filter(|it| !is_prompt(it));
    let options: Vec<_> = options
        .map(|(_, it)| (it, one_line(&it.all_text())))
        .filter(|it| !it.1.is_empty())
        .collect();
    let is_quantity = options.iter().zip(1..).all(|((it, text), count)| {
        text.trim_end_matches(['+', ' ']).parse() == Ok(count) && !is_disabled(*it)
    });
    let has_prices = options
        .iter()
        .any(|(_, text)| text.contains(is_currency) && text.contains(|c: char| c.is_ascii_digit()));
    let marked = |(option, text): &(Node<'_>, String)| match () {
        () if is_disabled(*option) => format!("{text}{UNAVAILABLE}"),
        () if option.has(Attr::Checked) => format!("{text}{CHOSEN}"),
        () => text.clone(),
    };
    if is_quantity {
        None
    } else if options.len() <= MOST_OPTIONS || has_prices {
        Some(format!("[Options: {}]", options.iter().map(marked).collect::<Vec<_>>().join(" · ")))
    } else {
        let shown = options.iter().find(|it| it.0.has(Attr::Checked)).unwrap_or(&options[0]);
        Some(format!("[Options: {} and {} more]", marked(shown), options.len() - 1))
    }
}

/// The value of a field that is there to be read or copied, and not to be filled in.
fn field<'d>(view: &View<'d>, input: Node<'d>) -> Option<String> {
    let is_text = input
        .attr(Attr::Type)
        .is_none_or(|it| matches!(it, "text" | "url" | "number" | "email" | "tel" | "date"));
    let is_shown =
        input.has(Attr::ReadOnly) || input.has(Attr::Disabled) || view.cell_of(input).is_some();
    Some(one_line(&input.decoded(Attr::Value)?))
        .filter(|value| is_text && is_shown && !value.is_empty())
}

fn meter<'d>(view: &View<'d>, meter: Node<'d>) -> Option<String> {
    let number = |name| meter.attr(name)?.trim().parse::<f32>().ok().filter(|it| it.is_finite());
    let is_native = matches!(meter.tag(), "progress" | "meter");
    let value = number(Attr::Value).filter(|_| is_native).or(number(Attr::AriaValue))?;
    let most = number(Attr::Max).unwrap_or(if is_native { 1.0 } else { 100.0 });
    let words = match meter.decoded(Attr::AriaValueText) {
        Some(text) if text.len() <= 40 => one_line(&text),
        _ if most == 100.0 => format!("{value}%"),
        _ if most == 1.0 => format!("{}%", (value * 1000.0).round() / 10.0),
        _ => format!("{value} of {most}"),
    };
    // A bar often has its figure beside it, and an empty one shows how far a page has been read.
    let around = Some(meter.parent()).filter(|it| it.size() <= LARGEST_CHOICE).unwrap_or(meter);
    let figure = words.split(['%', ' ']).next().unwrap_or_default();
    let is_written = meter.size() > LARGEST_CHOICE
        || view
            .line(around)
            .split(|c: char| !c.is_ascii_digit() && c != '.')
            .any(|it| it == figure);
    let is_idle = value == 0.0 && view.cell_of(meter).is_none();
    let is_labelled = !is_native && view.has_text(meter);
    (!is_written && !is_idle && !is_labelled && !meter.attr_is(Attr::Role, "slider"))
        .then_some(words)
}

/// Whether a button is one of a few that are built alike, as sizes and billing periods are.
fn is_among_choices(button: Node<'_>) -> bool {
    let is_choice =
        button.tag() == "button" || matches!(button.attr(Attr::Role), Some("radio" | "option"));
    let has_twin = |it: Node<'_>| {
        let is_alike = |other: Node<'_>| {
            other.tag() == it.tag()
                && (button.has(Attr::AriaChosen) || other.classes().next() == it.classes().next())
        };
        [it.previous_element(), it.next_element()].into_iter().flatten().any(is_alike)
    };
    let is_wrapped = button.parent().tag() == "li" && button.parent().size() <= button.size() + 3;
    is_choice
        && !button.is(Hints::TAB)
        && !button.attr_is(Attr::Type, "submit")
        && !button.is_within(2, Kind::Trail)
        && has_twin(if is_wrapped { button.parent() } else { button })
}

fn mark_choice<'d>(view: &mut View<'d>, choice: Node<'d>, is_chosen: bool, is_disabled: bool) {
    let Some(last) = (choice.size() <= LARGEST_CHOICE).then(|| view.texts(choice).last()).flatten()
    else {
        return;
    };
    if !is_for_browsing(choice, view.text(last)) {
        view.flag(choice, Flags::CHOICE);
    }
    if is_chosen || is_disabled {
        view.say(
            last,
            format!(
                "{}{} ",
                view.text(last).trim_end(),
                if is_disabled { UNAVAILABLE } else { CHOSEN }
            ),
        );
    }
}
