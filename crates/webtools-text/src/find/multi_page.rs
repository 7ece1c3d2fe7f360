//! Ranks the passages of several pages against each other.
//!
//! Each page is ranked by itself once, and keeps its best passages. A passage's score is a sum over the
//! terms, so it can be weighed again by how rare each term is in all the pages so far.

use std::sync::Arc;

use foldhash::HashMap;

use super::query::{Query, exact_phrase};
use super::rank::{Ranked, Ranker, worth};
use super::words::{Piece, composed, for_each_word};
use super::{FindLimits, Found, Listing, ListingKind, MAX_QUERY_CHARS};
use crate::Document;
use crate::line::prefix;

const KEPT_FROM_A_PAGE: usize = 12;
const GIVEN_FROM_A_PAGE: usize = 2;
const MOST_EXACT_MATCHES: usize = 20;
/// A passage that this many pages have is a notice or a footer.
const BOILERPLATE_PAGES: usize = 3;
/// What a term in a page's title or address adds to each of its passages.
const IN_TITLE: f32 = 1.5;
/// What a term adds to each passage of a page that is full of it.
const IN_PAGE: f32 = 2.0;
/// A page is half full of a term when one passage in this many has it.
const FULL_OF_A_TERM: f32 = 30.0;
/// What a page's second passage is worth, since another page is likelier to add something.
const SECOND: f32 = 0.7;
/// The share of the best score that a passage needs.
const BAR: f32 = 0.4;
/// What a label takes beside its passage.
const LABEL_CHARS: usize = 150;

/// One query over pages that are added as they come.
pub struct MultiPageSearch {
    words: String,
    query: Query,
    pages: Vec<Searched>,
    /// A bit for each term that some page has.
    met: u128,
}

struct Searched {
    document: Arc<Document>,
    ranked: Vec<Ranked>,
    /// What each term adds to all of the page's passages.
    weights: Vec<f32>,
    /// The number of passages, and for each term the number that have it.
    counts: (usize, Vec<f32>),
    exact: Option<Found>,
}

/// How well a page answers.
#[derive(Clone, Copy, Debug, Default)]
pub struct PageScore {
    /// That of its best passage.
    pub score: f32,
    /// How much of the query that passage has, from 0 to 1, with rare words counting for more.
    pub coverage: f32,
}

impl MultiPageSearch {
    /// A search with no pages yet.
    pub fn new(words: &str) -> Self {
        let words = prefix(words, MAX_QUERY_CHARS).to_owned();
        Self {
            query: Query::new(&words, &Document::markdown("")),
            words,
            pages: Vec::new(),
            met: 0,
        }
    }

    /// The query's words and their stems, in lower case. Lists of weights are in this order, and a
    /// stop word is `None`.
    #[doc(hidden)]
    pub fn terms(&self) -> Vec<Option<(String, String)>> {
        let terms = self.query.terms.iter();
        terms.map(|it| (!it.is_filler).then(|| (it.written.clone(), it.stem.clone()))).collect()
    }

    /// Visits each word of a text that stands for a term, with the term's place and how fully it
    /// does. It gives the number of words.
    #[doc(hidden)]
    pub fn for_each_term(&mut self, text: &str, mut visit: impl FnMut(usize, f32)) -> usize {
        let mut words = 0;
        for_each_word(&composed(text), &mut |word, piece| {
            words += usize::from(matches!(piece, Piece::Word | Piece::Letter));
            if let Some((term, fit)) =
                self.query.fit(word, piece).filter(|it| !self.query.terms[it.0].is_filler)
            {
                visit(term, fit);
            }
        });
        words
    }

    /// Adds a page. `name` is its title and the words of its address.
    pub fn add(&mut self, document: Arc<Document>, name: &str, is_wanted: &dyn Fn() -> bool) {
        let mut ranker = Ranker::new(&document, std::mem::take(&mut self.query));
        let mut ranked = ranker.rank(is_wanted);
        let Ranker { query, met, counts, .. } = ranker;
        (self.query, self.met) = (query, self.met | met);
        for found in &mut ranked {
            // A table of contents has the words, and the answer is a link away.
            let scale =
                1.0 - 0.8 * link_share(&document.content()[found.passage.range.clone()]).powi(2);
            found.score *= scale;
            found.weights.iter_mut().for_each(|weight| *weight *= scale);
        }
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        ranked.truncate(KEPT_FROM_A_PAGE);
        ranked.shrink_to_fit();

        let usual = 1.0 + counts.0 as f32 / FULL_OF_A_TERM;
        let in_page = |count: &f32| IN_PAGE * count / (count + usual);
        let (mut weights, mut in_title): (Vec<_>, _) =
            (counts.1.iter().map(in_page).collect(), vec![0.0_f32; counts.1.len()]);
        self.for_each_term(name, |term, fit| in_title[term] = in_title[term].max(fit));
        weights.iter_mut().zip(in_title).for_each(|(weight, fit)| *weight += IN_TITLE * fit);
        let exact = exact_phrase(&self.words).map(|phrase| {
            let mut found = document.exact_matches(phrase, 0, FindLimits::CALL);
            found.matches.truncate(GIVEN_FROM_A_PAGE);
            found
        });
        self.pages.push(Searched { document, ranked, weights, counts, exact });
    }

    /// One for each page, in the order in which they were added.
    #[doc(hidden)]
    pub fn page_scores(&self) -> Vec<PageScore> {
        let (rarity, asked) = (self.rarity(), self.query.asked());
        let worth_of = |terms: u128| {
            rarity
                .iter()
                .enumerate()
                .filter(|it| terms >> it.0 & 1 == 1)
                .map(|it| it.1)
                .sum::<f32>()
        };
        let of_page = |page: &Searched| {
            let scores = page.ranked.iter().map(|found| (page.score(found, &rarity), found.terms));
            let (score, terms) = scores.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            let has_phrase = page.exact.as_ref().is_none_or(|it| !it.matches.is_empty());
            let coverage = worth_of(self.query.with_inflections(terms) & asked)
                / worth_of(asked).max(f32::EPSILON);
            PageScore { score, coverage: if has_phrase { coverage } else { 0.0 } }
        };
        self.pages.iter().map(of_page).collect()
    }

    /// The best passages or the exact matches, and for each the place of its page among those added.
    pub fn best(&self, limits: FindLimits) -> (Found, Vec<usize>) {
        let exact = self.exact_matches(limits);
        let listing = match exact {
            Some(listed) if !listed.0.matches.is_empty() => return listed,
            none => none.and_then(|it| it.0.listing),
        };
        let (mut matches, mut pages, mut left) = (Vec::new(), Vec::new(), limits.chars);
        let ranked = self.ranked();
        let best = ranked.first().map_or(0.0, |it| it.0);
        for &(_, nth, found) in ranked.iter().take_while(|it| it.0 >= BAR * best) {
            let (document, range) = (&self.pages[nth].document, found.passage.range.clone());
            // A long listing would leave no room for the other pages.
            let room = if matches.is_empty() {
                left.min(limits.chars / 2).max(left.min(1500))
            } else {
                left.min(limits.chars / 3)
            };
            let end = range.start + prefix(&document.content()[range.clone()], room).len();
            if matches.len() == limits.passages
                || (!matches.is_empty() && end < range.end && room < 3 * LABEL_CHARS)
            {
                break;
            }
            let mut given = document.to_match(range.start..end, found.passage.section);
            given.cut_at = (end < range.end).then(|| given.offset + room);
            left = left.saturating_sub(given.content.chars().count() + LABEL_CHARS);
            matches.push(given);
            pages.push(nth);
        }
        let judged = Found::judge(&self.query, ranked.first().map(|best| best.2.terms), self.met);
        (Found { matches, listing, ..judged }, pages)
    }

    /// Each page's best passages with their scores and pages, best first. None is repeated.
    fn ranked(&self) -> Vec<(f32, usize, &Ranked)> {
        let rarity = self.rarity();
        let text = |nth: usize, found: &Ranked| {
            self.pages[nth].document.content()[found.passage.range.clone()].trim()
        };
        let mut pages_with = HashMap::<_, Vec<usize>>::default();
        for (nth, page) in self.pages.iter().enumerate() {
            page.ranked
                .iter()
                .for_each(|found| pages_with.entry(text(nth, found)).or_default().push(nth));
        }
        pages_with.values_mut().for_each(Vec::dedup);
        let mut all = Vec::new();
        for (nth, page) in self.pages.iter().enumerate() {
            let scored = |found| {
                let pages = &pages_with[text(nth, found)];
                let scale = if pages.len() >= BOILERPLATE_PAGES { 0.3 } else { 1.0 };
                (pages[0] == nth).then(|| (scale * page.score(found, &rarity), nth, found))
            };
            let mut own: Vec<_> = page.ranked.iter().filter_map(scored).collect();
            own.sort_by(|a, b| b.0.total_cmp(&a.0));
            own.dedup_by_key(|it| text(nth, it.2));
            own.truncate(GIVEN_FROM_A_PAGE);
            own.iter_mut().skip(1).for_each(|it| it.0 *= SECOND);
            all.append(&mut own);
        }
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all
    }

    /// The first matches of each page, from the best page on.
    fn exact_matches(&self, limits: FindLimits) -> Option<(Found, Vec<usize>)> {
        exact_phrase(&self.words)?;
        let scores = self.page_scores();
        let mut pages: Vec<_> = self
            .pages
            .iter()
            .enumerate()
            .filter_map(|(nth, page)| Some((nth, page.exact.as_ref()?)))
            .collect();
        pages.sort_by(|a, b| scores[b.0].score.total_cmp(&scores[a.0].score));
        let total = pages.iter().filter_map(|it| it.1.listing.as_ref()).map(|it| it.total).sum();
        let mut chars = 0;
        let all =
            pages.iter().flat_map(|(nth, found)| found.matches.iter().map(|it| (it.clone(), *nth)));
        let (matches, pages): (Vec<_>, Vec<_>) = all
            .take(MOST_EXACT_MATCHES)
            .take_while(|(found, _)| {
                let is_first = chars == 0;
                chars += found.content.chars().count() + LABEL_CHARS;
                is_first || chars <= limits.chars
            })
            .unzip();
        let listing =
            Some(Listing { kind: ListingKind::Exact, total, before: 0, given: matches.len() });
        Some((Found { matches, share: 1.0, listing, ..Found::default() }, pages))
    }

    fn rarity(&self) -> Vec<f32> {
        let passages: usize = self.pages.iter().map(|page| page.counts.0).sum();
        let rarity = |(nth, term): (usize, &super::query::Term)| {
            let count: f32 = self.pages.iter().map(|page| page.counts.1[nth]).sum();
            // The pages were chosen for these terms, so each is commoner here than in the site.
            let rarity = (1.0 + (passages as f32 + 1.0) / (count + 5.0)).ln();
            if term.is_filler { 0.1 * rarity } else { rarity }
        };
        self.query.terms.iter().enumerate().map(rarity).collect()
    }
}

impl Searched {
    fn score(&self, found: &Ranked, rarity: &[f32]) -> f32 {
        worth(&found.weights, rarity) + worth(&self.weights, rarity)
    }
}

/// The share of a passage's text that is the text of links.
fn link_share(passage: &str) -> f32 {
    let (mut linked, mut all) = (0, 0);
    let mut parts = passage.split("](").enumerate().peekable();
    while let Some((nth, part)) = parts.next() {
        let prose = part.split_once(')').filter(|_| nth > 0).map_or(part, |(_, after)| after);
        let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
        all += letters(prose);
        linked +=
            prose.rsplit_once('[').filter(|_| parts.peek().is_some()).map_or(0, |it| letters(it.1));
    }
    linked as f32 / all.max(1) as f32
}

impl std::fmt::Debug for MultiPageSearch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MultiPageSearch").field("pages", &self.pages.len()).finish_non_exhaustive()
    }
}
