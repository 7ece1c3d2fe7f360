//! Ranking a page's passages against some words.
//!
//! The score is BM25, plus a bonus for different terms that stand close together: a query is
//! usually about one sentence, which BM25 alone cannot tell from the same words far apart.

use super::Page;
use super::passages::{Passage, passages};
use super::terms::{Query, for_each_word};
use crate::fetch::contract::{FetchOutput, Match, PdfPage};
use crate::text::prefix;

const MAX_MATCHES: usize = 5;
const MAX_CHARS: usize = 6000;
const MAX_QUERY_CHARS: usize = 500;
/// A passage that scores less than this share of the best one is not worth its tokens.
const WEAKEST_SHARE: f32 = 0.4;

// The usual BM25 constants.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;
/// About one long sentence.
const NEARBY_WORDS: usize = 30;
/// What a word counts for in a link's target, or in the heading over a passage.
const ASIDE_WEIGHT: f32 = 0.3;

impl Page {
    /// The few passages that best match some words, best first, in at most 6,000 characters.
    pub fn find(&self, words: &str) -> FetchOutput {
        self.find_while(words, &|| true)
    }

    /// Gives up, with a result of no use, once it is no longer wanted.
    pub(in crate::fetch) fn find_while(
        &self,
        words: &str,
        is_wanted: &dyn Fn() -> bool,
    ) -> FetchOutput {
        let (text, index) = (self.content(), self.index());
        let passages = passages(text, index.markup);
        let query = Query::new(prefix(words, MAX_QUERY_CHARS));
        let ranked = rank(text, &passages, query, is_wanted);
        let weakest = ranked.first().map_or(0.0, |(score, _)| score * WEAKEST_SHARE);
        let (mut matches, mut room) = (Vec::<Match>::new(), MAX_CHARS);
        for (_, passage) in ranked.iter().take_while(|(score, _)| *score >= weakest) {
            let content = text[passage.range.clone()].trim_end();
            let chars = content.chars().count();
            if chars <= room && matches.iter().all(|shown| shown.content != content) {
                room -= chars;
                matches.push(self.to_match(passage.range.start, content));
            }
            if matches.len() == MAX_MATCHES {
                break;
            }
        }
        FetchOutput { find: Some(words.to_owned()), matches, ..self.empty_output() }
    }

    fn to_match(&self, at: usize, content: &str) -> Match {
        let (text, index) = (self.content(), self.index());
        let offset = index.offset_of(text, at);
        let heading = match (index.heading_over(text, at), self.pdf_page_at(offset)) {
            (Some(heading), Some(page)) => Some(format!("{heading} (page {page})")),
            (heading, page) => heading.or(page.map(|page| format!("page {page}"))),
        };
        Match {
            offset,
            heading,
            content: content.to_owned(),
            table_header: index.table_header(text, at),
        }
    }

    fn pdf_page_at(&self, offset: usize) -> Option<u32> {
        let started = self.converted.anchors.iter().filter(|(_, start)| **start <= offset);
        started.filter_map(|(id, _)| Some(PdfPage::in_fragment(id)?.0)).max()
    }
}

/// A query's term, met at a word position of a passage.
struct Hit {
    term: usize,
    weight: f32,
    position: usize,
}

/// The passages that hold any term, best first and otherwise in page order.
fn rank<'a, 'text>(
    text: &'text str,
    passages: &'a [Passage],
    mut query: Query<'text>,
    is_wanted: &dyn Fn() -> bool,
) -> Vec<(f32, &'a Passage)> {
    let mut total_words = 0;
    let mut passages_with = vec![0_usize; query.len()];
    let mut candidates = Vec::new();
    for passage in passages.iter().take_while(|_| is_wanted()) {
        let (mut hits, words) = scan(&text[passage.range.clone()], &mut query);
        total_words += words;
        if hits.is_empty() {
            continue;
        }
        for (term, count) in passages_with.iter_mut().enumerate() {
            *count += usize::from(hits.iter().any(|hit| hit.term == term));
        }
        if let Some(heading) = passage.heading.clone() {
            let (above, _) = scan(prefix(&text[heading], MAX_QUERY_CHARS), &mut query);
            let faint = |hit: Hit| Hit { weight: hit.weight * ASIDE_WEIGHT, position: 0, ..hit };
            hits.splice(..0, above.into_iter().map(faint));
        }
        candidates.push((passage, hits, words));
    }
    let all = passages.len() as f32;
    let rarity: Vec<_> =
        passages_with.iter().map(|&n| ((all + 1.0) / (n as f32 + 0.5)).ln()).collect();
    let usual_words = (total_words as f32 / all).max(1.0);
    let score = |(passage, hits, words): (_, Vec<Hit>, usize)| {
        (bm25(&hits, words as f32 / usual_words, &rarity) + closeness(&hits, &rarity), passage)
    };
    let mut ranked: Vec<_> =
        candidates.into_iter().take_while(|_| is_wanted()).map(score).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked
}

/// The hits in a passage, and how many words it has outside link targets.
fn scan<'text>(passage: &'text str, query: &mut Query<'text>) -> (Vec<Hit>, usize) {
    let (mut hits, mut position) = (Vec::new(), 0);
    for (nth, part) in passage.split("](").enumerate() {
        let (target, prose) = part.split_once(')').filter(|_| nth > 0).unwrap_or(("", part));
        for (words, worth, step) in [(target, ASIDE_WEIGHT, 0), (prose, 1.0, 1)] {
            for_each_word(words, &mut |word| {
                position += step;
                if let Some((term, fit)) = query.term_of(word) {
                    hits.push(Hit { term, weight: fit * worth, position });
                }
            });
        }
    }
    (hits, position)
}

fn bm25(hits: &[Hit], relative_length: f32, rarity: &[f32]) -> f32 {
    let damping = SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length);
    let of_term = |(term, rarity): (usize, &f32)| {
        let count: f32 = hits.iter().filter(|hit| hit.term == term).map(|hit| hit.weight).sum();
        rarity * count * (SATURATION + 1.0) / (count + damping)
    };
    rarity.iter().enumerate().map(of_term).sum()
}

/// The most that any short run of words is worth, counting each term once.
fn closeness(hits: &[Hit], rarity: &[f32]) -> f32 {
    let mut weights = vec![0.0_f32; rarity.len()];
    let from = |(nth, first): (usize, &Hit)| {
        weights.fill(0.0);
        let nearby =
            hits[nth..].iter().take_while(|hit| hit.position < first.position + NEARBY_WORDS);
        for hit in nearby.take(NEARBY_WORDS) {
            weights[hit.term] = weights[hit.term].max(hit.weight);
        }
        weights.iter().zip(rarity).map(|(weight, rarity)| weight * rarity).sum::<f32>()
    };
    hits.iter().enumerate().map(from).fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_search_that_is_no_longer_wanted_reads_no_further() {
        let page = Page::markdown("https://a.test/", "## Tides\n\nHigh water.\n\n".repeat(1000));
        let asked = Cell::new(0);
        let output = page.find_while("water", &|| asked.replace(asked.get() + 1) < 3);
        assert!(output.matches.is_empty() && asked.get() < 10, "asked {} times", asked.get());
    }
}
