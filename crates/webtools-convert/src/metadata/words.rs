//! Lists of words that are quick to ask.

use std::sync::OnceLock;

use foldhash::HashSet;

/// Words in lower case, parted by white space. In a phrase, `_` stands for a space.
pub(crate) struct Words {
    list: &'static str,
    set: OnceLock<HashSet<Box<[u8]>>>,
}

impl Words {
    pub(crate) const fn new(list: &'static str) -> Self {
        Self { list, set: OnceLock::new() }
    }

    /// Whether `word`, which is in lower case, is listed.
    pub(crate) fn has(&self, word: impl AsRef<[u8]>) -> bool {
        let entries = self.list.split_whitespace();
        let entries = entries.map(|entry| entry.replace('_', " ").into_bytes().into());
        self.set.get_or_init(|| entries.collect()).contains(word.as_ref())
    }

    /// Whether any word of `text` is listed.
    pub(crate) fn occur_in(&self, text: &str) -> bool {
        words(&text.to_lowercase()).any(|word| self.has(word))
    }

    /// Whether all of `text` is one entry, apart from its case and the signs around it.
    pub(crate) fn spell(&self, text: &str) -> bool {
        self.has(text.trim_matches(|c| !is_in_word(c)).to_lowercase())
    }
}

/// The runs of letters and digits in `text`.
pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

/// The viramas of Devanagari and Thai's tone marks stand inside words, but are not letters.
pub(crate) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '\u{93C}' | '\u{94D}' | '\u{E47}'..='\u{E4E}')
}
