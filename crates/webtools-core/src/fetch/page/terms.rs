//! Words as `find` compares them.
//!
//! `max_idleConns` counts as itself and as each of its parts. Scripts that are written with no
//! spaces count as single characters and overlapping pairs, which needs no dictionary.

use std::collections::HashMap;

use rust_stemmers::{Algorithm, Stemmer};

/// Longer queries are pasted text, and their first words find it as well.
const MAX_TERMS: usize = 48;
/// Longer runs are hashes and encoded data.
const MAX_WORD_BYTES: usize = 128;
/// The credit for a word that shares all but its ending with a term. It stands in for stemming in
/// languages other than English and Russian.
const NEAR_MATCH: f32 = 0.5;

const STOP_WORDS: &str = "a an and are as at be by can did do does for from how i in is it of on \
                          or that the this to was were what when where which who why with";

/// The terms of a query, and which of them each word of a page stands for.
pub(super) struct Query<'page> {
    terms: Vec<String>,
    known: HashMap<&'page str, Option<(usize, f32)>>,
}

impl<'page> Query<'page> {
    pub(super) fn new(query: &str) -> Self {
        let mut words = Vec::new();
        for_each_word(query, &mut |word| words.push(word));
        let is_filler = |word: &str| {
            let is_half_of_pair = word.chars().all(is_unspaced)
                && words.iter().any(|other| other.len() > word.len() && other.contains(word));
            is_half_of_pair
                || STOP_WORDS.split_whitespace().any(|stop| stop.eq_ignore_ascii_case(word))
        };
        let only_fillers = words.iter().all(|word| is_filler(word));
        let mut terms = Vec::new();
        for term in
            words.iter().filter(|word| only_fillers || !is_filler(word)).map(|word| stem(word))
        {
            if terms.len() < MAX_TERMS && !terms.contains(&term) {
                terms.push(term);
            }
        }
        Self { terms, known: HashMap::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.terms.len()
    }

    /// The term that a word stands for, and how fully.
    pub(super) fn term_of(&mut self, word: &'page str) -> Option<(usize, f32)> {
        // Most words fail on their first letter, and are then neither stemmed nor remembered.
        let initial = word.chars().next()?.to_lowercase().next()?;
        if !self.terms.iter().any(|term| term.starts_with(initial)) {
            return None;
        }
        *self.known.entry(word).or_insert_with(|| {
            let stem = stem(word);
            let near =
                || Some((self.terms.iter().position(|term| is_near(term, &stem))?, NEAR_MATCH));
            self.terms.iter().position(|term| *term == stem).map(|at| (at, 1.0)).or_else(near)
        })
    }
}

fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    let algorithm = match word.chars().next() {
        Some('а'..='я') => Algorithm::Russian,
        Some('a'..='z') if !word.contains('_') => Algorithm::English,
        _ => return word,
    };
    Stemmer::create(algorithm).stem(&word).into_owned()
}

fn is_near(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b && a.is_alphabetic()).count();
    let longest = a.chars().count().max(b.chars().count());
    shared >= 4 && longest - shared <= shared / 2
}

fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0E00}'..='\u{0EFF}' // Thai, Lao
        | '\u{1000}'..='\u{109F}' // Myanmar
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{3040}'..='\u{30FF}' // kana
        | '\u{3400}'..='\u{9FFF}' // Han
        | '\u{AC00}'..='\u{D7AF}' // Hangul, whose particles join their noun
        | '\u{20000}'..='\u{323AF}')
}

pub(super) fn for_each_word<'a>(text: &'a str, visit: &mut impl FnMut(&'a str)) {
    let is_spaced = |c: char| (c.is_alphanumeric() || c == '_') && !is_unspaced(c);
    let mut rest = text;
    while let Some((start, first)) =
        rest.char_indices().find(|&(_, c)| is_spaced(c) || is_unspaced(c))
    {
        rest = &rest[start..];
        let length = if is_unspaced(first) {
            visit(&rest[..first.len_utf8()]);
            if let Some(second) = rest.chars().nth(1).filter(|&c| is_unspaced(c)) {
                visit(&rest[..first.len_utf8() + second.len_utf8()]);
            }
            first.len_utf8()
        } else {
            let length = rest.find(|c| !is_spaced(c)).unwrap_or(rest.len());
            visit_with_parts(rest[..length].trim_matches('_'), visit);
            length
        };
        rest = &rest[length..];
    }
}

fn visit_with_parts<'a>(word: &'a str, visit: &mut impl FnMut(&'a str)) {
    if word.is_empty() || word.len() > MAX_WORD_BYTES {
        return;
    }
    visit(word);
    let (mut start, mut previous) = (0, ' ');
    for (at, c) in word.char_indices() {
        if c == '_' || (c.is_uppercase() && previous.is_lowercase()) {
            if start < at {
                visit(&word[start..at]);
            }
            start = at + usize::from(c == '_');
        }
        previous = c;
    }
    if start > 0 {
        visit(&word[start..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_and_unspaced_scripts_are_split() {
        let mut words = Vec::new();
        for_each_word("_Set_ max__idleConns=4; 水先案内x", &mut |word| words.push(word));
        assert_eq!(
            words.join(" "),
            "Set max__idleConns max idle Conns 4 水 水先 先 先案 案 案内 内 x"
        );
    }

    #[test]
    fn inflected_words_match_and_fillers_do_not() {
        let mut query = Query::new("where do the Pilots board, приливы, Gezeiten");
        assert_eq!(query.term_of("pilot"), Some((0, 1.0)));
        assert_eq!(query.term_of("Boarding"), Some((1, 1.0)));
        assert_eq!(query.term_of("приливами"), Some((2, 1.0)));
        assert_eq!(query.term_of("Gezeit"), Some((3, NEAR_MATCH)));
        assert_eq!(query.term_of("the"), None);
        assert_eq!(Query::new("where").term_of("Where"), Some((0, 1.0)));
    }
}
