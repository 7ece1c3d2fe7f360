//! What the characters of a block say about it: sentences, figures, quantities, how it ends.

use crate::html::text::{count, is_currency};
use crate::html::vocabulary::shops::UNITS;

/// How a block ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Teaser,
    Introduction,
    Question,
    Sentence,
    Other,
}

pub(super) struct Signs {
    /// Roughly, where no spaces part them.
    pub words: f32,
    pub stops: f32,
    pub commas: f32,
    pub digits: f32,
    pub capitals: f32,
    /// Bars, slashes, bullets and colons, which part the fields of a byline, a trail or a credit.
    pub dividers: f32,
    /// Numbers of two digits or more.
    pub figures: f32,
    /// Numbers with a unit or a currency.
    pub quantities: f32,
    /// Whether it is a short label and a number, as in `Width: 30`.
    pub is_field: bool,
    pub ending: Ending,
}

impl Signs {
    pub(super) fn of(text: &str) -> Self {
        let digits = count(text, |byte| byte.is_ascii_digit());
        let mut signs = Self {
            words: 1.0 + count(text, |byte| byte == b' '),
            stops: count(text, |byte| matches!(byte, b'.' | b'?' | b'!')),
            commas: count(text, |byte| byte == b','),
            digits,
            capitals: count(text, |byte| byte.is_ascii_uppercase()),
            dividers: count(text, |byte| matches!(byte, b'|' | b'/' | b':' | b'>')),
            figures: 0.0,
            quantities: 0.0,
            is_field: digits > 0.0 && is_field(text),
            ending: ending(text),
        };
        if digits > 0.0 {
            signs.count_numbers(text);
        }
        if !text.is_ascii() {
            text.chars().filter(|c| !c.is_ascii()).for_each(|c| signs.count_wide(c));
        }
        signs
    }

    fn count_numbers(&mut self, text: &str) {
        /// The numbers of a long text are counted by its start.
        const LONGEST: usize = 400;
        let mut rest = &text[..text.floor_char_boundary(LONGEST)];
        while let Some(start) = rest.bytes().position(|it| it.is_ascii_digit()) {
            let (before, number) = rest.split_at(start);
            let length =
                number.bytes().position(|it| !it.is_ascii_digit() && !b".,:".contains(&it));
            let (number, after) = number.split_at(length.unwrap_or(number.len()));
            let unit = after.strip_prefix([' ', '\u{a0}']).unwrap_or(after);
            let word = unit.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            let has_sign = before.trim_end().ends_with(is_currency)
                || unit.starts_with(|c| is_currency(c) || "%°″".contains(c));
            self.figures += f32::from(number.trim_end_matches(['.', ',', ':']).len() > 1);
            self.quantities += f32::from(has_sign || UNITS.has(word));
            rest = after;
        }
    }

    fn count_wide(&mut self, c: char) {
        match c {
            '。' | '？' | '！' | '।' | '؟' | '۔' | '።' => self.stops += 1.0,
            '，' | '、' | '،' => self.commas += 1.0,
            '｜' | '：' | '·' | '•' | '›' | '»' | '©' => self.dividers += 1.0,
            // A Chinese or Japanese word has about two characters, and a Thai one five.
            '\u{3040}'..='\u{9fff}' => self.words += 0.5,
            '\u{e00}'..='\u{eff}' => self.words += 0.2,
            _ => self.capitals += f32::from(c.is_uppercase()),
        }
    }
}

fn is_field(text: &str) -> bool {
    const LONGEST: usize = 60;
    let is_value = |value: &str| {
        value.trim_start_matches([' ', '(', '+']).starts_with(|c: char| c.is_ascii_digit())
    };
    text.len() <= LONGEST
        && text
            .split_once([':', '：'])
            .is_some_and(|(label, value)| label.ends_with(char::is_alphabetic) && is_value(value))
}

fn ending(text: &str) -> Ending {
    match text.chars().next_back() {
        _ if text.ends_with("...") || text.ends_with("…]") => Ending::Teaser,
        Some('…' | '»' | '→') => Ending::Teaser,
        Some(':' | '：') => Ending::Introduction,
        Some('?' | '？' | '؟') => Ending::Question,
        Some('.' | '!' | '。' | '！' | '”' | '"' | '」' | '।' | '۔') => Ending::Sentence,
        _ => Ending::Other,
    }
}
