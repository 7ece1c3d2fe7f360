//! Lists of words that are quick to ask.

use std::sync::OnceLock;

use foldhash::HashSet;

/// Words in lower case, parted by white space. In a phrase, `_` stands for a space.
pub(crate) struct Words {
    list: &'static str,
    index: OnceLock<Index>,
}

struct Index {
    entries: HashSet<String>,
    /// For each first byte, a bit for each length. This turns most words away before they are hashed.
    lengths: [u64; 256],
}

impl Words {
    pub(crate) const fn new(list: &'static str) -> Self {
        Self { list, index: OnceLock::new() }
    }

    /// Whether `word` is listed, in any case.
    pub(crate) fn has(&self, word: &str) -> bool {
        let index = self.index.get_or_init(|| Index::new(self.list));
        index.may_have(word) && index.entries.contains(&word.to_lowercase())
    }

    /// Whether any word of `text` is listed.
    pub(crate) fn occur_in(&self, text: &str) -> bool {
        words(text).any(|word| self.has(word))
    }

    /// Whether all of `text` is one entry, apart from the signs around it.
    pub(crate) fn spell(&self, text: &str) -> bool {
        self.has(text.trim_matches(|c| !is_in_word(c)))
    }
}

impl Index {
    fn new(list: &str) -> Self {
        let entries: HashSet<_> = list.split_whitespace().map(|it| it.replace('_', " ")).collect();
        let mut lengths = [0; 256];
        for entry in entries.iter().flat_map(|it| [it.clone(), it.to_uppercase()]) {
            lengths[usize::from(entry.as_bytes()[0])] |= length_bit(&entry);
        }
        Self { entries, lengths }
    }

    fn may_have(&self, word: &str) -> bool {
        word.bytes()
            .next()
            .is_some_and(|first| self.lengths[usize::from(first)] & length_bit(word) != 0)
    }
}

fn length_bit(word: &str) -> u64 {
    1 << word.len().min(63)
}

/// The runs of letters and digits in `text`.
pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

/// The viramas of Devanagari and Thai's tone marks stand inside words, but are not letters.
pub(crate) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '\u{93C}' | '\u{94D}' | '\u{E47}'..='\u{E4E}')
}
