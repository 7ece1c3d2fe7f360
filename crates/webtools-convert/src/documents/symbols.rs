//! The characters of fonts that draw signs in place of letters.
//!
//! A file holds the letter that was typed, or the same code from U+F000 on. Left so, 5 µg reads 5 mg.

use std::char::REPLACEMENT_CHARACTER as UNKNOWN;

/// Adobe's encoding, from 0x20 and from 0xA0. The pieces of tall brackets are given as brackets.
const SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑((([[[{{{|\u{FFFD}⟩∫∫∫∫)))]]]}}}",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SignFont {
    Symbol,
    Wingdings,
    Wingdings2,
    /// Marlett has the same tick and cross.
    Webdings,
    Wingdings3,
}

impl SignFont {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name.trim_matches([' ', '\'']).to_ascii_lowercase().as_str() {
            "symbol" | "symbolmt" => Some(Self::Symbol),
            "wingdings" => Some(Self::Wingdings),
            "wingdings 2" => Some(Self::Wingdings2),
            "wingdings 3" => Some(Self::Wingdings3),
            "webdings" | "marlett" => Some(Self::Webdings),
            _ => None,
        }
    }

    /// What `text` shows in this font.
    pub(super) fn read(self, text: &str) -> String {
        let read =
            |c: char| u8::try_from(c).ok().or(private_code(c)).map_or(c, |code| self.sign(code));
        text.chars().map(|c| if c.is_whitespace() { c } else { read(c) }).collect()
    }

    /// For a font that is used for the codes from U+F000 on, and for no letters.
    pub(super) fn read_private(self, text: &str) -> String {
        text.chars().map(|c| private_code(c).map_or(c, |code| self.sign(code))).collect()
    }

    /// Of the picture fonts, only the signs that say something are known: ticks, boxes and arrows.
    fn sign(self, code: u8) -> char {
        use SignFont::{Symbol, Webdings, Wingdings, Wingdings2, Wingdings3};
        let nth =
            |signs: &str, first: u8| signs.chars().nth((code - first).into()).unwrap_or(UNKNOWN);
        match (self, code) {
            (_, ..=b' ') => ' ',
            (Symbol, ..0xA0) => nth(SYMBOL[0], 0x20),
            (Symbol, _) => nth(SYMBOL[1], 0xA0),
            (Wingdings, 0x6F..=0x72 | 0xA8)
            | (Wingdings2, 0x2A | 0x30 | 0x35 | 0xA3)
            | (Webdings, 0x63) => '☐',
            (Wingdings, 0x78 | 0xFD) | (Wingdings2, 0x51 | 0x53 | 0x54) => '☒',
            (Wingdings, 0xFE) | (Wingdings2, 0x52) => '☑',
            (Wingdings, 0xFC) | (Wingdings2, 0x50) | (Webdings, 0x61) => '✓',
            (Wingdings, 0xFB) | (Wingdings2, 0x4F) | (Webdings, 0x72) => '✗',
            (Wingdings, 0x28) => '☎',
            (Wingdings, 0x2A) => '✉',
            (Wingdings, 0x43..=0x44) => nth("👍👎", 0x43),
            (Wingdings, 0x4A..=0x4C) => nth("☺😐☹", 0x4A),
            (Wingdings, 0x6C | 0x9F) | (Wingdings2, 0x97 | 0x98) => '●',
            (Wingdings, 0x6D | 0xA1 | 0xA2) | (Wingdings2, 0x99 | 0x9A) => '○',
            (Wingdings, 0xA4 | 0xA5) => '◉',
            (Wingdings, 0x6E | 0xA7) => '■',
            (Wingdings, 0x74..=0x77) => '◆',
            (Wingdings, 0xAB) => '★',
            (Wingdings, 0xD8) => '➢',
            (Wingdings, 0xDF..=0xE6) => nth("←→↑↓↖↗↙↘", 0xDF),
            (Wingdings, 0xE7..=0xEE) => nth("←→↑↓↖↗↙↘", 0xE7),
            (Wingdings, 0xEF..=0xF3) => nth("⇦⇨⇧⇩⇔", 0xEF),
            (Wingdings3, 0x70..=0x71) => nth("▲▼", 0x70),
            (Webdings, 0x35..=0x36) => nth("▲▼", 0x35),
            _ => UNKNOWN,
        }
    }
}

pub(super) fn private_code(c: char) -> Option<u8> {
    u32::from(c).checked_sub(0xF000)?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_and_its_private_code_give_the_same_sign() {
        assert_eq!(SYMBOL.map(|signs| signs.chars().count()), [95, 95]);
        assert_eq!(SignFont::Symbol.read("m -W~ £°±³´ ÖåòþЖ"), "µ −Ω∼ ≤°±≥× √∑∫}Ж");
        assert_eq!(SignFont::Symbol.read_private("m\u{F06D}\u{F0B3}"), "mµ≥");
        assert_eq!(SignFont::Wingdings.read("¨þüà!"), "☐☑✓→\u{FFFD}");
    }
}
