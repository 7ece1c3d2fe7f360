//! The authors that a page shows for itself.

use super::subject::{Phrase, Subject};
use super::{dateline, marks};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::view::Role;
use crate::html::vocabulary::Kind;
use crate::html::vocabulary::people::{
    CREDITS, FOREIGN_BY, JOINERS, NOT_NAMES, OTHER_ROLES, PARTICLES, PROFILES,
};
use crate::metadata::names;
use crate::metadata::words::{is_in_word, words};

/// In bytes.
const LONGEST_BYLINE: usize = 150;

/// How a name is known to be an author's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    /// Only by the word "by", which also starts "By Region".
    By,
    /// By a class, or by a link to a profile.
    Markup,
    /// By a label such as "Written by", or by `rel=author`.
    Credit,
}

/// The authors whose names start in `phrases[at]`.
pub(super) fn authors(
    subject: &Subject<'_>,
    phrases: &[Phrase<'_>],
    at: usize,
) -> Option<(Evidence, String)> {
    let phrase = &phrases[at];
    if phrase.text.len() > LONGEST_BYLINE || phrase.is_prose {
        return None;
    }
    let earlier = at.checked_sub(1).map(|at| &phrases[at]).filter(|it| !it.is_prose);
    let earlier = earlier.map_or("", |it| it.text.as_str());
    let inline = credit(subject, &phrase.text);
    let label = (earlier.len() <= LONGEST_BYLINE).then(|| credit(subject, earlier)).flatten();
    let label = label.filter(|(_, rest)| rest.is_empty()).map(|it| it.0);
    // A field of a Chinese byline may be left empty, and the next line is something else.
    let label = label.filter(|_| !(phrase.opens_line && earlier.ends_with('：')));
    let is_editor = || phrases[..at].iter().rev().take(2).any(|it| it.text.starts_with("edited"));
    let has_other_role = || (is_label(earlier) && OTHER_ROLES.occur_in(earlier)) || is_editor();
    if inline.is_none() && label.is_none() && has_other_role() {
        return None;
    }
    let marked = marked(subject, phrase.element);
    let evidence = match inline.map(|it| it.0).or(label) {
        Some(Evidence::By) if marked.is_some() => marked?,
        Some(Evidence::By) if inline.is_some() && is_heading_or_control(subject, phrase) => {
            return None;
        }
        Some(evidence) => evidence,
        None => marked?,
    };
    let name = name(subject, inline.map_or(&phrase.text, |(_, rest)| rest))?;
    // An avatar with no picture shows its owner's initials.
    if evidence == Evidence::Markup
        && name.len() <= 3
        && name.bytes().all(|it| it.is_ascii_uppercase())
    {
        return None;
    }
    let others = phrases[at + 1..].chunks_exact(2).map_while(|pair| {
        let is_alike = pair[1].element.tag() == phrase.element.tag()
            && pair[1].element.id != pair[0].element.id;
        let is_joined = is_alike && JOINERS.has(&pair[0].text);
        self::name(subject, &pair[1].text).filter(|_| is_joined)
    });
    Some((evidence, names::list(std::iter::once(name).chain(others))?))
}

fn is_label(text: &str) -> bool {
    text.ends_with(':') || words(text).next_back().is_some_and(|it| it.eq_ignore_ascii_case("by"))
}

fn is_heading_or_control(subject: &Subject<'_>, phrase: &Phrase<'_>) -> bool {
    matches!(subject.page.role(phrase.element), Role::Heading(1..=2))
        || matches!(phrase.element.tag(), "button" | "label")
}

/// A label in `text` that credits an author, and what follows it.
pub(super) fn credit<'t>(subject: &Subject<'_>, text: &'t str) -> Option<(Evidence, &'t str)> {
    let is_english = subject.language.as_ref().is_none_or(|tag| tag.starts_with("en"));
    let after = |word: &str| {
        let end = word.as_ptr().addr() - text.as_ptr().addr() + word.len();
        (&text[..end], text[end..].trim_start_matches([' ', ':', '：', ')']))
    };
    for (index, word) in words(text).enumerate() {
        let is_by = word.eq_ignore_ascii_case("by") || (!is_english && FOREIGN_BY.has(word));
        if !is_by && !CREDITS.has(word) {
            continue;
        }
        let (label, rest) = after(word);
        let is_field = text[label.len()..].trim_start().starts_with([':', '：']);
        let is_noun = is_field || (index == 0 && rest.is_empty());
        if (is_by && CREDITS.spell(label)) || (is_noun && !is_by) {
            return Some((Evidence::Credit, rest));
        } else if is_by {
            // "March 4, 2026 by" credits an author, and "Powered by" does not.
            let lead = label[..label.len() - word.len()].trim_end();
            let follows_break = !lead.ends_with(char::is_alphabetic) && !rest.starts_with('-');
            let is_credit = follows_break
                || words(lead)
                    .rev()
                    .take(2)
                    .any(|it| matches!(it, "started" | "posted" | "ago" | "am" | "pm"));
            return (is_credit && !OTHER_ROLES.occur_in(lead)).then_some((Evidence::By, rest));
        }
    }
    None
}

/// What the markup around `element` says of it.
pub(super) fn marked(subject: &Subject<'_>, element: Node<'_>) -> Option<Evidence> {
    // Deep inside a byline, plain text is as likely a badge or a job title.
    let levels = if marks::is_linked(element) { 4 } else { 3 };
    for holder in element.and_ancestors().take(levels) {
        let is_profile = |href: &str| {
            PROFILES.iter().any(|it| href.contains(it) && !href.ends_with(it))
                && subject.addresses.neighbour(href).is_some()
        };
        if subject.headline.is_some_and(|headline| holder.contains(headline.id)) {
            break;
        } else if holder.attr(Attr::Rel).is_some_and(|rel| marks::has_relation(rel, "author")) {
            return Some(Evidence::Credit);
        } else if holder.attr(Attr::Href).is_some_and(is_profile) {
            return Some(Evidence::Markup);
        } else if holder.is_a(Kind::Author) {
            let mut inner = element.and_ancestors().take_while(|it| it.id >= holder.id);
            return inner.all(|it| !it.is_a(Kind::BesideName)).then_some(Evidence::Markup);
        }
    }
    None
}

/// The name that `text` starts with, if it reads as one.
fn name<'t>(subject: &Subject<'_>, text: &'t str) -> Option<&'t str> {
    const MOST_WORDS: usize = 8;
    const LONGEST_UNSPACED: usize = 30;
    const ENDS: [&str; 14] = [
        "|", "·", "•", "⋅", "—", "–", " - ", " / ", " on ", " in ", " at ", " (", "｜", " Updated",
    ];
    let text = &text[..dateline::find(subject, text).map_or(text.len(), |date| date.span.start)];
    let end = ENDS.iter().filter_map(|end| text.find(end)).min().unwrap_or(text.len());
    let mut name = text[..end].trim_matches(|c| !is_in_word(c) && c != '_');
    if let Some((start, _)) = name
        .rsplit_once(", ")
        .filter(|it| dateline::is_lead_in(it.1) || dateline::labelled(it.1).is_some())
    {
        name = start;
    }
    if !name.is_ascii() && name.starts_with(|c| ('\u{3040}'..='\u{9FFF}').contains(&c)) {
        name = name.split(' ').next().filter(|it| it.len() <= LONGEST_UNSPACED)?;
    }
    let count = name.split(' ').count();
    let is_proper = |word: &str| {
        PARTICLES.has(word) || !word.starts_with(|c: char| c.is_lowercase() || c.is_numeric())
    };
    // A handle may be in lower case, but so is the next word of "By focusing on".
    let is_handle =
        count == 1 && !name.starts_with(char::is_numeric) && words(&text[end..]).nth(2).is_none();
    let reads_as_name = is_handle || (count <= MOST_WORDS && name.split(' ').all(is_proper));
    let is_caption = name.split(' ').any(|word| NOT_NAMES.spell(word))
        || name.contains([':', '：', '?'])
        || text.ends_with([':', '：'])
        || PARTICLES.has(name)
        || dateline::is_lead_in(name);
    (reads_as_name && !is_caption && name.chars().count() > 1).then_some(name)
}

/// Whether `text` opens with a label of two words, such as "Written by".
pub(super) fn opens_with_credit(text: &str) -> bool {
    let end = text.match_indices(' ').nth(1).map_or(text.len(), |(at, _)| at);
    text[..end].contains(' ') && CREDITS.spell(&text[..end])
}
