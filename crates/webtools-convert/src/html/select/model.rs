//! The learned weights: two word lists and a network.
//!
//! `cargo xtask train` makes `model.json`, whose `credit` names the pages that it learned from.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use serde::Deserialize;

use super::kinds::{KINDS, Kinds};
use super::network::Scorer;
use super::words::Name;

/// The weights of words are stored as whole thousandths.
const UNIT: f32 = 0.001;

pub(super) static SHIPPED: LazyLock<Model> = LazyLock::new(|| {
    Model::from_json(include_str!("model.json")).expect("the tests read the embedded model")
});

pub(in crate::html) struct Model {
    markup: HashMap<u64, Meaning>,
    text: HashMap<u64, f32>,
    pub(super) network: Scorer,
}

/// What a word of markup says.
#[derive(Clone, Copy, Default)]
struct Meaning {
    weight: f32,
    kinds: Kinds,
}

/// What some words of markup say together.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub weight: f32,
    pub kinds: Kinds,
    pub words: f32,
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, it| Self {
            weight: sum.weight + it.weight,
            kinds: sum.kinds.union(it.kinds),
            words: sum.words + it.words,
        })
    }
}

/// Words are known by their hashes, which keeps the tables small enough to stay in the cache.
fn key(word: &[u8]) -> u64 {
    FixedState::default().hash_one(word)
}

impl Model {
    /// What a word of text says for its block being content.
    pub(super) fn weight(&self, word: &[u8]) -> f32 {
        self.text.get(&key(word)).copied().unwrap_or_default()
    }

    pub(super) fn tally(&self, name: Name<'_>) -> Tally {
        let mut tally = Tally::default();
        name.words(|word| {
            let Meaning { weight, kinds } =
                self.markup.get(&key(word)).copied().unwrap_or_default();
            tally = [tally, Tally { weight, kinds, words: 1.0 }].into_iter().sum();
        });
        tally
    }

    pub(in crate::html) fn from_json(json: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Stored {
            markup: HashMap<String, f32>,
            text: HashMap<String, f32>,
            #[serde(default)]
            network: Scorer,
        }
        let Stored { markup, text, network } = serde_json::from_str(json)?;
        let scaled = |(word, weight): (String, f32)| (key(word.as_bytes()), weight * UNIT);
        let meaning = |(word, weight)| (word, Meaning { weight, kinds: Kinds::default() });
        let mut markup: HashMap<_, _> = markup.into_iter().map(scaled).map(meaning).collect();
        for &(kind, _, words) in KINDS {
            for word in words.split(' ') {
                markup.entry(key(word.as_bytes())).or_default().kinds.insert(kind);
            }
        }
        Ok(Self { markup, text: text.into_iter().map(scaled).collect(), network })
    }
}
