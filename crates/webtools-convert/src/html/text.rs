//! Words and lengths of text, in any script, and the words of names in markup.

/// In bytes. A longer run of letters is a hash or an address.
pub(super) const LONGEST_WORD: usize = 24;
/// Utility classes run to hundreds of bytes and say nothing more after the first few.
const LONGEST_NAMES: usize = 160;

/// Calls `each` with the words of a class or an id in lower case. They end at anything but ASCII
/// letters, and where `camelCase` starts another.
pub(super) fn name_words(name: &str, mut each: impl FnMut(&[u8])) {
    let (mut word, mut length, mut after_lower) = ([0; LONGEST_WORD], 0, false);
    for byte in name.bytes().take(LONGEST_NAMES).chain([b' ']) {
        let is_lower = byte.is_ascii_lowercase();
        let is_letter = is_lower || byte.is_ascii_uppercase();
        if !is_lower && (after_lower || !is_letter) {
            if (1..=LONGEST_WORD).contains(&length) {
                each(&word[..length]);
            }
            length = 0;
        }
        if is_letter {
            word[length.min(LONGEST_WORD - 1)] = byte.to_ascii_lowercase();
            length += 1;
        }
        after_lower = is_lower;
    }
}

pub(super) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

/// A hash of each word of `text`, whatever its letter case, for comparing one text with another.
pub(super) fn hashes(text: &str) -> impl Iterator<Item = u64> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (mut hash, mut chars) = (None, rest.chars());
        while let Some(c) = chars.next() {
            let stands_alone = !c.is_ascii() && is_unspaced(c);
            if hash.is_some() && (stands_alone || !c.is_alphanumeric()) {
                break;
            }
            rest = chars.as_str();
            if stands_alone {
                return Some(u64::from(c));
            } else if hash.is_some() || c.is_alphanumeric() {
                hash = Some(hash.unwrap_or(0_u64).wrapping_mul(0x0100_0193) ^ u64::from(lower(c)));
            }
        }
        hash
    })
}

/// A hash of each word of `text` with the one before it.
pub(super) fn pairs(text: &str) -> impl Iterator<Item = u64> {
    let pair = |before: &mut u64, word| Some(std::mem::replace(before, word).rotate_left(7) ^ word);
    hashes(text).scan(0, pair).skip(1)
}

pub(super) fn lower(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) }
}

/// Chinese, Japanese, Thai, Lao, Burmese and Khmer leave no space between words.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        || matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

pub(super) fn is_currency(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '￥' | '元' | '円' | '฿' | '\u{20a0}'..='\u{20bf}')
}

/// The length of `text` in characters, where an ideograph or a syllable of Korean counts as three.
/// The same thing then takes about the same length to say in any script.
pub(super) fn length(text: &str) -> f32 {
    if text.is_ascii() {
        return text.len() as f32;
    }
    let starts_character = |byte| byte & 0xc0 != 0x80;
    count(text, starts_character) + 2.0 * count(text, |byte| matches!(byte, 0xe3..=0xed))
}

/// Counting in bytes lets the compiler count sixteen at a time.
pub(super) fn count(text: &str, wanted: impl Fn(u8) -> bool) -> f32 {
    let in_chunk = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(wanted(byte))).sum::<u8>();
    text.as_bytes().chunks(240).map(|chunk| f32::from(in_chunk(chunk))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_compare_alike_in_any_case_and_spacing() {
        assert!(hashes("Приливы: 潮汐 2").eq(hashes("приливы 潮 汐 2")));
        assert!(!pairs("high tide").eq(pairs("tide high")));
    }
}
