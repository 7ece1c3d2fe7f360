//! Ratings that a page only draws, as a row of stars.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::{Flags, Role, View, one_line};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::text::name_words;
use crate::html::vocabulary::Kind;

/// In nodes: two layers of five stars, each in a wrapper.
const LARGEST_ROW: usize = 48;
const SCALE: usize = 5;

/// `candidates` are named as stars or ratings, or have a label or a star for their text.
pub(super) fn read<'d>(view: &mut View<'d>, candidates: &[Node<'d>]) {
    // How filled stars look on this page, as rows that also have empty ones show.
    let mut filled_looks = HashSet::default();
    let mut uniform = Vec::new();
    for &node in candidates {
        if view.role(node) == Role::Skip || node.size() > LARGEST_ROW || !view.text(node).is_empty()
        {
            continue;
        }
        if let Some(label) = labelled(view, node) {
            say(view, node, &label);
        } else if is_input(view, node)
            || view.texts(node).any(|it| {
                !it.parent().is(Hints::LIGATURE) && view.text(it).contains(char::is_alphanumeric)
            })
        {
            // It says its rating in words, or is there to be clicked.
        } else if let Some(rating) = declared(node) {
            // Zero stands for "not rated yet".
            if rating > 0.0 { say_rating(view, node, rating) } else { say(view, node, "") }
        } else if let Some(stars) = row(node) {
            let looks: Vec<_> = stars.iter().map(|&it| look(it)).collect();
            let leading = looks.iter().take_while(|&&it| it == looks[0]).count();
            match counted(&stars, &looks, leading) {
                Some(rating) => {
                    filled_looks.insert(looks[0]);
                    say_rating(view, node, rating);
                }
                None => uniform.extend((leading == SCALE).then_some((node, looks[0]))),
            }
        }
    }
    for (node, _) in uniform.into_iter().filter(|it| filled_looks.contains(&it.1)) {
        say_rating(view, node, SCALE as f32);
    }
}

fn say_rating<'d>(view: &mut View<'d>, node: Node<'d>, rating: f32) {
    // A figure beside the stars is more exact than they are, be it only for screen readers.
    let group = node
        .and_ancestors()
        .take(4)
        .take_while(|it| it.size() <= LARGEST_ROW)
        .last()
        .unwrap_or(node);
    let is_average = |word: &str| {
        matches!(
            word.as_bytes(),
            [b'0'..=b'5', b'.' | b',', b'0'..=b'9']
                | [b'0'..=b'5', b'.' | b',', b'0'..=b'9', b'0'..=b'9']
        )
    };
    let states_rating = |text: &str| {
        text.contains("out of 5")
            || text.contains("/5")
            || text.split([' ', '(', ')', '\n']).any(is_average)
    };
    let is_own = |it: &Node<'_>| !view.has(*it, Flags::VALUE);
    let is_written = group
        .descendants()
        .filter(is_own)
        .any(|it| it.text().len() <= 80 && states_rating(it.text()));
    say(
        view,
        node,
        &if is_written {
            String::new()
        } else {
            format!("{}/{SCALE} stars", (rating * 10.0).round() / 10.0)
        },
    );
}

fn say<'d>(view: &mut View<'d>, node: Node<'d>, words: &str) {
    view.say(node, format!(" {words} "));
    view.flag(node, Flags::VALUE);
}

fn is_input<'d>(view: &View<'d>, node: Node<'d>) -> bool {
    node.and_ancestors().take(3).any(|it| view.role(it) == Role::Control)
        || node.descendants().any(|it| matches!(it.tag(), "input" | "button" | "label"))
}

/// The label of a row of stars, such as "4.5 out of 5".
fn labelled<'d>(view: &View<'d>, node: Node<'d>) -> Option<String> {
    let label = [Attr::AriaLabel, Attr::Title].into_iter().find_map(|name| node.attr(name));
    let label = label.filter(|it| it.len() <= 60 && it.contains(|c: char| c.is_ascii_digit()))?;
    let words = label.to_lowercase();
    let is_rating =
        ["star", "rating", "rated", "out of", "/5"].iter().any(|word| words.contains(word));
    // Stars that are pressed to give a rating come in whole numbers.
    let is_average =
        label.split('.').skip(1).any(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let is_pressed =
        !is_average && node.and_ancestors().take(3).any(|it| view.role(it) == Role::Control);
    (is_rating && !is_pressed && !view.line(node).contains(char::is_alphanumeric))
        .then(|| one_line(&htmlize::unescape_attribute(label)))
}

/// A rating in an attribute, in a class such as `stars-4-5`, or as the width of the filled layer.
fn declared(node: Node<'_>) -> Option<f32> {
    node.is_a(Kind::Stars).then_some(())?;
    let in_attribute = node
        .other_attributes()
        .filter(|it| matches!(it.0, "data-rating" | "data-score" | "data-stars" | "data-rate"))
        .find_map(|it| it.1.parse().ok());
    let in_style = |it: Node<'_>| {
        let declarations = it.attr(Attr::Style)?.split(';').filter_map(|it| it.split_once(':'));
        declarations.map(|(name, value)| (name.trim(), value.trim())).find_map(|(name, value)| {
            match (name, value.strip_suffix('%')) {
                // A bar in a histogram of ratings has a width too, but is not named as stars.
                ("width", Some(share))
                    if it.id > node.id && is_of_stars(node) && row(node).is_none() =>
                {
                    Some(share.parse::<f32>().ok()? / 100.0 * SCALE as f32)
                }
                ("--rating" | "--stars" | "--score", None) => value.parse().ok(),
                _ => None,
            }
        })
    };
    let in_class = || {
        node.classes().find_map(|class| {
            let word = ["one", "two", "three", "four", "five"]
                .iter()
                .position(|it| it.eq_ignore_ascii_case(class));
            let (name, digits) =
                class.split_at(class.find(|c: char| c.is_ascii_digit()).unwrap_or(class.len()));
            let name = name.trim_end_matches(['-', '_']);
            let figure = match digits.replace(['-', '_', '.'], "").as_bytes() {
                _ if !["stars", "rating", "rated"].iter().any(|it| name.ends_with(it)) => None,
                [whole @ b'1'..=b'5'] => Some(f32::from(whole - b'0')),
                [whole @ b'1'..=b'5', half @ (b'0' | b'5')] if digits != "10" => {
                    Some(f32::from(whole - b'0') + f32::from(half - b'0') / 10.0)
                }
                _ => None,
            };
            figure.or(word.map(|it| it as f32 + 1.0))
        })
    };
    // Each star of a row may carry its own place in it.
    let is_one_star = || row(node.parent()).is_some() && node.size() <= 3;
    let rating = in_attribute
        .or_else(|| node.and_descendants().take(16).find_map(in_style))
        .or_else(in_class);
    rating.filter(|it| (0.0..=SCALE as f32).contains(it) && !is_one_star())
}

fn is_of_stars(node: Node<'_>) -> bool {
    node.and_descendants().any(|it| {
        it.text().contains('★') || it.attr(Attr::Class).is_some_and(|it| it.contains("star"))
    })
}

/// The children of `node`, if they are five stars.
fn row(node: Node<'_>) -> Option<Vec<Node<'_>>> {
    let stars: Vec<_> = node.child_elements().take(SCALE + 1).collect();
    let is_star = |it: &Node<'_>| {
        let is_drawn = node.is_a(Kind::Stars)
            && it.and_descendants().any(|it| matches!(it.tag(), "svg" | "i" | "img"));
        it.size() <= 6
            && (is_drawn
                || it.and_descendants().any(|it| {
                    it.is_a(Kind::Stars)
                        || matches!(
                            it.text().trim(),
                            "★" | "☆" | "star" | "star_border" | "star_half"
                        )
                }))
    };
    (stars.len() == SCALE && stars.iter().all(is_star)).then_some(stars)
}

/// Equal for stars that look the same. Numbers in their names only count them.
fn look(star: Node<'_>) -> u64 {
    let is_place = |class: &str| {
        matches!(class, "first" | "last")
            || (class.contains("star") && class.ends_with(['1', '2', '3', '4', '5']))
    };
    let mut look = String::new();
    for node in star.and_descendants() {
        let paint =
            node.other_attributes().filter(|it| matches!(it.0, "fill" | "color")).map(|it| it.1);
        // A shape with ids of its own differs in their numbers.
        let shape = node.attr(Attr::Source).into_iter().flat_map(|it| {
            it.split({
                let has_ids = it.contains("id=");
                move |c: char| has_ids && c.is_ascii_digit()
            })
        });
        let style = node
            .attr(Attr::Style)
            .filter(|it| ["color", "fill", "opacity"].iter().any(|name| it.contains(name)));
        let classes = node.classes().filter(|it| !is_place(it));
        look.extend(
            classes
                .chain(paint)
                .chain(shape)
                .chain(style)
                .chain(node.attr(Attr::Src))
                .chain([node.text().trim()]),
        );
    }
    FixedState::default().hash_one(look)
}

/// How full a star is, if its name or its glyph says so.
fn fill(star: Node<'_>) -> Option<f32> {
    let mut fill = None;
    for node in star.and_descendants() {
        let file = node.attr(Attr::Src).and_then(|it| it.rsplit('/').next());
        for name in [node.attr(Attr::Class), file, Some(node.text())].into_iter().flatten() {
            name_words(name, |word| match word {
                b"half" | b"partial" => fill = Some(0.5),
                b"empty" | b"off" | b"o" | b"far" | b"regular" | b"outline" | b"border"
                | b"inactive" | b"unfilled" => fill = fill.filter(|it| *it == 0.5).or(Some(0.0)),
                b"filled" | b"full" | b"on" | b"active" | b"checked" | b"fill" => {
                    fill = fill.or(Some(1.0))
                }
                _ => {}
            });
        }
        if node
            .attr(Attr::Source)
            .is_some_and(|it| ["partial", "half", "radient"].iter().any(|name| it.contains(name)))
        {
            return Some(0.5);
        }
        fill = if node.text().trim() == "☆" { Some(0.0) } else { fill };
    }
    fill
}

/// Filled stars come first, so with no names the first look is the filled one.
fn counted(stars: &[Node<'_>], looks: &[u64], leading: usize) -> Option<f32> {
    if leading == SCALE {
        return (fill(stars[0]) == Some(1.0)).then_some(SCALE as f32);
    }
    let rest = &looks[leading..];
    let is_half =
        fill(stars[leading]) == Some(0.5) || rest.get(1).is_some_and(|next| *next != rest[0]);
    let is_in_order =
        rest[1..].iter().all(|it| *it == rest[rest.len() - 1]) && !rest.contains(&looks[0]);
    (is_in_order && fill(stars[0]).is_none_or(|it| it == 1.0))
        .then_some(leading as f32 + if is_half { 0.5 } else { 0.0 })
}
