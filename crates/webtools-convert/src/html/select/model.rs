//! The learned weights: two word lists and a network.
//!
//! `cargo xtask train` makes `model.json`, whose `credit` names the pages that it learned from.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use serde::Deserialize;

use super::network::Scorer;
use super::words::Name;

/// The weights of words are stored as whole thousandths.
const UNIT: f32 = 0.001;

pub(super) static SHIPPED: LazyLock<Model> = LazyLock::new(|| {
    Model::from_json(include_str!("model.json")).expect("the tests read the embedded model")
});

pub(in crate::html) struct Model {
    markup: HashMap<u32, f32>,
    text: HashMap<u32, f32>,
    pub(super) network: Scorer,
}

/// What some words of markup say together.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub weight: f32,
    pub words: f32,
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, it| Self {
            weight: sum.weight + it.weight,

            words: sum.words + it.words,
        })
    }
}

/// Words are known by their hashes, which keeps the tables small enough to stay in the cache.
fn key(word: &[u8]) -> u32 {
    FixedState::default().hash_one(word) as u32
}

impl Model {
    /// What a word of text says for its block being content.
    pub(super) fn weight(&self, word: &[u8]) -> f32 {
        self.text.get(&key(word)).copied().unwrap_or_default()
    }

    pub(super) fn tally(&self, name: Name<'_>) -> Tally {
        let mut tally = Tally::default();
        name.words(|word| {
            tally.weight += self.markup.get(&key(word)).copied().unwrap_or_default();
            tally.words += 1.0;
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
        let [markup, text] = [markup, text].map(|it| it.into_iter().map(scaled).collect());
        Ok(Self { markup, text, network })
    }
}
