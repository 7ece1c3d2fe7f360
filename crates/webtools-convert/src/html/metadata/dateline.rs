//! The dates that a page shows for itself.

use crate::html::vocabulary::dates::{
    LEAD_INS, MODIFIED, MODIFIED_STEMS, OF_EVENTS, OTHER_DATES, PUBLISHED, PUBLISHED_STEMS,
};
use chrono::Datelike;

use super::subject::{Phrase, Subject};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::vocabulary::Kind;
use crate::metadata::date::{self, Found};
use crate::metadata::words::words;

/// A bare date before this is the subject's, as on a page about a battle or a birth.
const FIRST_WEB_YEAR: i32 = 1991;

/// What parts the pieces of a byline.
const SEPARATORS: [char; 10] = ['|', '·', '•', '⋅', '—', '–', '»', '/', '・', '｜'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    Published,
    Modified,
    /// A date that has no label. By a headline, it is that of publication.
    Bare,
}

pub(super) struct ShownDate {
    pub occasion: Occasion,
    pub date: String,
}

/// The dates in `phrases[at]` that a page could have for its own.
pub(super) fn dates(subject: &Subject<'_>, phrases: &[Phrase<'_>], at: usize) -> Vec<ShownDate> {
    let phrase = &phrases[at];
    let mut dates = Vec::new();
    if phrase.is_prose {
        return dates;
    }
    let mut earlier = phrases[..at].iter().rev().take(2).map(|it| it.text.as_str());
    let mut label = earlier.find(|it| !LEAD_INS.spell(it) && words(it).next().is_some());
    let mut rest = phrase.text.as_str();
    let mut found = find(subject, rest).or_else(|| in_attribute(subject, phrase));
    while let Some(Found { day, span }) = found {
        let (before, after) = (&rest[..span.start], &rest[span.end..]);
        let occasion = occasion(phrase, label.take().unwrap_or_default(), before);
        let is_plausible = day.year() >= FIRST_WEB_YEAR
            && !is_period(before, after)
            && !opens_sentence(after)
            && !date::is_future(day)
            && !is_of_event(phrases, at);
        let occasion = occasion.filter(|it| *it != Occasion::Bare || is_plausible);
        dates.extend(occasion.map(|occasion| ShownDate { occasion, date: day.to_string() }));
        rest = after;
        found = find(subject, rest);
    }
    dates
}

pub(super) fn find(subject: &Subject<'_>, text: &str) -> Option<Found> {
    // A day and a year have five digits between them.
    text.chars().filter(|c| c.is_numeric()).nth(4)?;
    date::find(text, subject.language.as_deref())
}

/// The date behind a phrase such as "3 days ago" or "March 4".
fn in_attribute(subject: &Subject<'_>, phrase: &Phrase<'_>) -> Option<Found> {
    const LONGEST_STAMP: usize = 40;
    let holders = phrase.element.and_ancestors().take(2);
    let mut stamps = holders.filter_map(|it| {
        let is_relative = || phrase.text.contains(|c: char| c.is_ascii_digit()) && it.tag() != "a";
        it.attr(Attr::DateTime).or(it.attr(Attr::Title).filter(|_| is_relative()))
    });
    let found = find(subject, stamps.next().filter(|stamp| stamp.len() <= LONGEST_STAMP)?)?;
    // A label may stand inside the element, and the rest is the date in other words.
    let start = if labelled(&phrase.text).is_some() { phrase.text.len() } else { 0 };
    Some(Found { span: start..phrase.text.len(), ..found })
}

/// What a date is the date of, by the text `before` it or else by the phrase before that.
fn occasion(phrase: &Phrase<'_>, label: &str, before: &str) -> Option<Occasion> {
    const LONGEST_LABEL: usize = 40;
    const MOST_LABEL_WORDS: usize = 8;
    let near = before.rsplit(SEPARATORS).next().unwrap_or(before);
    let is_label =
        words(before).all(is_lead_in) && (label.len() <= LONGEST_LABEL || !phrase.opens_line);
    // A label with a date of its own is not this one's.
    let label = if is_label && !label.contains(|c: char| c.is_ascii_digit()) { label } else { "" };
    if let Some(occasion) = labelled(near).or_else(|| labelled(label)) {
        let is_sentence = words(near).chain(words(label)).count() > MOST_LABEL_WORDS;
        return (!is_sentence).then_some(occasion);
    }
    let is_field = label.ends_with([':', '：'])
        || (phrase.opens_line && !label.is_empty() && is_value(phrase.element))
        || (!phrase.opens_line && runs_into_date(label));
    let is_byline = words(before).next().is_some_and(|word| word.eq_ignore_ascii_case("by"));
    let stands_alone = words(near.rsplit([',', '-']).next().unwrap_or(near)).all(is_lead_in);
    let is_other = OTHER_DATES.occur_in(near)
        || words(label).next_back().is_some_and(|it| OTHER_DATES.spell(it))
        || before.contains('©');
    let element = phrase.element;
    if is_field || is_other || !(stands_alone || is_byline) {
        None
    } else if element.is_within(1, Kind::Published) {
        Some(Occasion::Published)
    } else if element.is_within(1, Kind::Modified) {
        Some(Occasion::Modified)
    } else {
        (!element.is_within(3, Kind::Event)).then_some(Occasion::Bare)
    }
}

/// Whether an element holds the value for a term or a row's header.
fn is_value(element: Node<'_>) -> bool {
    let is_headed = || element.parent().child_elements().next().is_some_and(|it| it.tag() == "th");
    element.tag() == "dd" || (element.tag() == "td" && is_headed())
}

/// Whether `text` is a sentence that a date completes, as "The sill was lifted on" is.
fn runs_into_date(text: &str) -> bool {
    let mut last = words(text).rev();
    last.next().is_some_and(|it| matches!(it, "on" | "of" | "is" | "was"))
        && last.next().is_some_and(|it| it.starts_with(char::is_lowercase))
        && !words(text).any(|it| it.eq_ignore_ascii_case("by"))
}

/// Whether a word may stand before a bare date, as a weekday may.
pub(super) fn is_lead_in(word: &str) -> bool {
    LEAD_INS.spell(word) || word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The occasion that the last label in `text` names.
pub(super) fn labelled(text: &str) -> Option<Occasion> {
    let has_stem =
        |word: &str, stems: &[&str]| !word.is_ascii() && stems.iter().any(|it| word.contains(it));
    let mut words = words(text).rev().take_while(|word| !OTHER_DATES.has(word));
    words.find_map(|word| {
        if MODIFIED.has(word) || has_stem(word, &MODIFIED_STEMS) {
            Some(Occasion::Modified)
        } else {
            (PUBLISHED.has(word) || has_stem(word, &PUBLISHED_STEMS)).then_some(Occasion::Published)
        }
    })
}

/// Whether the text `after` a date makes it part of a sentence, or the label of a piece of news.
fn opens_sentence(after: &str) -> bool {
    const MOST_WORDS: usize = 5;
    let near = after.split(SEPARATORS).next().unwrap_or(after);
    let own = words(near).take_while(|it| !it.eq_ignore_ascii_case("by"));
    after.starts_with(':') || own.filter(|it| !is_lead_in(it)).count() > MOST_WORDS
}

/// Whether the line that a date stands in also has a venue or the price of entry.
fn is_of_event(phrases: &[Phrase<'_>], at: usize) -> bool {
    let rest = phrases[at + 1..].iter().take(4).take_while(|it| !it.opens_line);
    [&phrases[at]]
        .into_iter()
        .chain(rest)
        .any(|it| it.element.tag() != "a" && OF_EVENTS.occur_in(&it.text))
}

/// Whether a date ends or starts a span of days or hours, as an event's does.
fn is_period(before: &str, after: &str) -> bool {
    const DASHES: [char; 3] = ['-', '–', '—'];
    let is_digit = |c: char| c.is_ascii_digit();
    let ends_span =
        before.trim_end().strip_suffix(DASHES).is_some_and(|it| it.trim_end().ends_with(is_digit));
    let starts_span = after.split_once(DASHES).is_some_and(|(start, end)| {
        (start.contains(':') && end.contains(':') && end.starts_with(' '))
            || (start.trim().is_empty()
                && labelled(end).is_none()
                && date::find(end, None).is_some())
    });
    ends_span || starts_span
}

/// The date that `element` itself shows, whatever it is the date of.
pub(super) fn shown_in(subject: &Subject<'_>, element: Node<'_>) -> Option<String> {
    const LONGEST: usize = 200;
    let texts = element.children().map(|it| it.text().trim());
    let texts = texts.chain(element.attr(Attr::DateTime)).chain(element.attr(Attr::Title));
    let mut short = texts.filter(|text| text.len() <= LONGEST);
    short.find_map(|text| Some(find(subject, text)?.day.to_string()))
}
