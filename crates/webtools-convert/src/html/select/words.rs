//! The words of an element's markup and of a block's text, in any script.

use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::text::{LONGEST_WORD, is_unspaced, lower, name_words};

/// How a block opens tells what it is.
const LONGEST_OPENING: usize = 160;
/// Shorter words of markup are the debris of hashes and utility classes.
const SHORTEST_NAME: usize = 3;

/// The tag's name, and the class, id and role that an element is known by.
pub(super) fn names(element: Node<'_>) -> impl Iterator<Item = Name<'_>> {
    use Attr::{AriaHidden, AriaLabel, Class, Component, Id, ItemProp, Role};
    let attributes = element.attributes().iter().filter_map(|it| match it.name {
        Class | Id | Role | ItemProp | Component | AriaLabel => Some(Name::Words(it.value)),
        AriaHidden if it.value == "true" => Some(Name::Whole("aria-hidden")),
        _ => None,
    });
    [Name::Whole(element.tag())].into_iter().chain(attributes)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Name<'n> {
    Whole(&'n str),
    Words(&'n str),
}

impl Name<'_> {
    /// Calls `each` with its words, in lower case.
    pub(super) fn words(self, mut each: impl FnMut(&[u8])) {
        match self {
            Self::Whole(word) => each(word.as_bytes()),
            Self::Words(words) => name_words(words, |word| {
                if word.len() >= SHORTEST_NAME {
                    each(word);
                }
            }),
        }
    }
}

/// Calls `each` with the opening words of a block, in lower case. A number is the word `0`, and in a
/// script without spaces each character is a word, as is each pair.
pub(super) fn of_text(text: &str, mut each: impl FnMut(&[u8])) {
    let text = &text[..text.floor_char_boundary(LONGEST_OPENING)];
    let (mut word, mut length, mut before) = ([0; LONGEST_WORD + 4], 0, ' ');
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        if c.is_ascii_alphabetic() {
            word[length.min(LONGEST_WORD)] = c.to_ascii_lowercase() as u8;
            length += 1;
        } else if !c.is_ascii() && !is_unspaced(c) && c.is_alphabetic() {
            length += lower(c).encode_utf8(&mut word[length.min(LONGEST_WORD)..]).len();
        } else {
            if (1..=LONGEST_WORD).contains(&length) {
                each(&word[..length]);
            }
            length = 0;
            if c.is_ascii_digit() && !before.is_ascii_digit() {
                each(b"0");
            } else if is_unspaced(c) {
                let end = at + c.len_utf8();
                each(&text.as_bytes()[at..end]);
                if is_unspaced(before) {
                    each(&text.as_bytes()[at - before.len_utf8()..end]);
                }
            }
        }
        before = c;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_in_any_script() {
        for (text, words) in [
            ("Read 12,500 More…", "read 0 0 more"),
            ("Читать ДАЛЕЕ", "читать далее"),
            ("版权所有 a", "版 权 版权 所 权所 有 所有 a"),
        ] {
            let mut found = Vec::new();
            of_text(text, |word| found.push(String::from_utf8(word.to_vec()).unwrap()));
            assert_eq!(found.join(" "), words);
        }
    }
}
