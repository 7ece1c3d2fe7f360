//! WCXB's score: F1 over a page's bag of words, averaged over pages.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::corpus::Page;

/// Markup that holds letters or digits: images, link targets, fence labels, list numbers and tags.
static NOT_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let address = r"\((?:\\.|[^()\\\n]|\([^()\n]*\))*\)";
    let image = format!(r"!\[(?:\\.|[^\]\\])*\]{address}");
    let line_starts = r"^[ >]*(?:(?:```|~~~).*|\d+\. )";
    Regex::new(&format!(r"(?m){image}|\]{address}|{line_starts}|</?(?:br|sub|sup) ?/?>")).unwrap()
});

/// Chinese and Japanese leave no space between words, so they count by the character.
static UNSPACED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\u3040-\u30ff\u4e00-\u9fff]").unwrap());

#[derive(Clone, Copy)]
pub struct Score {
    precision: f64,
    recall: f64,
    chars: usize,
    has_truth: bool,
}

impl Score {
    pub fn new(markdown: &str, page: &Page) -> Self {
        let (got, wanted) = (words(markdown), words(&page.text));
        let shared: usize = got.iter().map(|(it, &n)| n.min(*wanted.get(it).unwrap_or(&0))).sum();
        let share = |of: &HashMap<_, usize>| match of.values().sum::<usize>() {
            0 => f64::from(got.is_empty() && wanted.is_empty()),
            all => shared as f64 / all as f64,
        };
        let (chars, has_truth) = (markdown.chars().count(), !wanted.is_empty());
        Self { precision: share(&got), recall: share(&wanted), chars, has_truth }
    }

    fn f1(self) -> f64 {
        2.0 * self.precision * self.recall / (self.precision + self.recall).max(f64::EPSILON)
    }
}

fn words(text: &str) -> HashMap<String, usize> {
    let text = NOT_WORDS.replace_all(text, " ").replace("\\_", "_").to_lowercase();
    let text = UNSPACED.replace_all(&text, " $0 ");
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut counts = HashMap::new();
    for word in words.map(|word| word.trim_matches('_')).filter(|word| !word.is_empty()) {
        *counts.entry(word.to_owned()).or_default() += 1;
    }
    counts
}

pub struct Summary {
    pub f1: f64,
    pub precision: f64,
    pub recall: f64,
    /// The share of pages that lost over half of their content.
    pub gutted: f64,
    pub chars: f64,
}

impl Summary {
    pub fn of(scores: &[Score]) -> Self {
        let mean =
            |value: fn(&Score) -> f64| scores.iter().map(value).sum::<f64>() / scores.len() as f64;
        Self {
            f1: mean(|it| it.f1()),
            precision: mean(|it| it.precision),
            recall: mean(|it| it.recall),
            gutted: mean(|it| f64::from(it.has_truth && it.recall < 0.5))
                / mean(|it| f64::from(it.has_truth)),
            chars: mean(|it| it.chars as f64),
        }
    }
}
