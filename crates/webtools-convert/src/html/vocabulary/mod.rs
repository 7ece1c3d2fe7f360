//! Every list of words by which pages are understood, in their markup and in their text.

pub(super) mod classes;
pub(super) mod dates;
pub(super) mod embedded;
mod kinds;
pub(super) mod notices;
pub(super) mod paging;
pub(super) mod people;
pub(super) mod shops;

pub(super) use self::kinds::{KINDS, Kind, Kinds};
use super::text::name_words;
use crate::metadata::words::Words;

/// Whether one of the words of a name in markup or in data is among `wanted`.
pub(super) fn has_word(name: &str, wanted: &Words) -> bool {
    let mut found = false;
    name_words(name, |word| found |= str::from_utf8(word).is_ok_and(|word| wanted.has(word)));
    found
}
