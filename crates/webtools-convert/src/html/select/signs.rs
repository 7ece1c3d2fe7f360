//! What the characters of a block say about it: sentences, figures, a price, how it ends.

use crate::html::text::{count, is_currency};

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
    pub has_price: bool,
    pub ending: Ending,
}

/// In bytes. A longer text only mentions a price.
const LONGEST_PRICE_TAG: usize = 80;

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
            has_price: digits > 0.0 && is_price_tag(text),
            ending: ending(text),
        };
        if !text.is_ascii() {
            text.chars().filter(|c| !c.is_ascii()).for_each(|c| signs.count_wide(c));
        }
        signs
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

pub(super) fn is_price_tag(text: &str) -> bool {
    text.len() < LONGEST_PRICE_TAG && text.contains(is_currency) && text.contains(char::is_numeric)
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
