//! Marks for RTF. All that needs none is copied byte for byte.

use std::collections::HashMap;

use anydoc::model::checkbox_text;

use crate::documents::left_out::LeftOut;
use crate::documents::symbols::SignFont;
use crate::documents::{asides, raised};

/// Deeper groups are left to anydoc, which refuses them.
const DEEPEST: usize = 10_000;

pub(in crate::documents::office) fn mark(rtf: &[u8], left_out: &mut LeftOut) -> Option<Vec<u8>> {
    let mut marker = Marker::default();
    let mut rest = rtf;
    while !rest.is_empty() && marker.outer.len() < DEEPEST {
        let (token, length) = token(rest);
        let (source, after) = rest.split_at(length.min(rest.len()));
        if marker.is_kept(token, left_out) {
            marker.marked.extend(source);
        }
        rest = after;
    }
    rest.is_empty().then_some(marker.marked)
}

#[derive(Clone, Copy)]
enum Token<'a> {
    Open,
    Close,
    Word(&'a [u8], Option<i32>),
    /// A byte of text in the font's own encoding.
    Byte(u8),
    Other,
}

fn token(rtf: &[u8]) -> (Token<'_>, usize) {
    let run = |from: usize, is_in: fn(&u8) -> bool| {
        from + rtf[from..].iter().take_while(|it| is_in(it)).count()
    };
    match rtf {
        [b'{', ..] => (Token::Open, 1),
        [b'}', ..] => (Token::Close, 1),
        [b'\\', b'\'', high, low, ..] => {
            let byte =
                str::from_utf8(&[*high, *low]).ok().and_then(|it| u8::from_str_radix(it, 16).ok());
            (byte.map_or(Token::Other, Token::Byte), 4)
        }
        [b'\\', byte @ (b'\\' | b'{' | b'}'), ..] => (Token::Byte(*byte), 2),
        [b'\\', b'_', ..] => (Token::Byte(b'-'), 2),
        [b'\\', b'*', ..] => (Token::Word(b"*", None), 2),
        [b'\\', letter, ..] if letter.is_ascii_alphabetic() => {
            let name_end = run(1, u8::is_ascii_alphabetic);
            let is_negative = matches!(rtf[name_end..], [b'-', b'0'..=b'9', ..]);
            let end = run(name_end + usize::from(is_negative), u8::is_ascii_digit);
            let number = str::from_utf8(&rtf[name_end..end]).ok().and_then(|it| it.parse().ok());
            let name = &rtf[1..name_end];
            let binary =
                number.filter(|_| name == b"bin").map_or(0, |length: i32| length.max(0) as usize);
            (Token::Word(name, number), end + usize::from(rtf.get(end) == Some(&b' ')) + binary)
        }
        [b'\\', ..] => (Token::Other, 2),
        [byte @ (b' '..), ..] => (Token::Byte(*byte), 1),
        _ => (Token::Other, 1),
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Holds {
    #[default]
    Text,
    FontNames,
    FieldCode,
    Data,
}

/// What a group passes on to those inside it.
#[derive(Clone, Copy, Default)]
struct Group {
    holds: Holds,
    font: i32,
    is_hidden: bool,
    is_raised: bool,
    /// How many bytes stand in for each Unicode character, if not one.
    stand_ins: Option<i32>,
}

#[derive(Default)]
struct Marker {
    marked: Vec<u8>,
    group: Group,
    outer: Vec<Group>,
    fonts: HashMap<i32, SignFont>,
    font_name: String,
    /// The code of the field in hand, until it has shown any text.
    field: String,
    field_depth: usize,
    is_ticked: Option<bool>,
    /// The stand-ins still to come, and whether their character was kept.
    stand_ins: (i32, bool),
    /// How the last character was.
    was_hidden: bool,
    was_raised: bool,
}

impl Marker {
    fn is_kept(&mut self, token: Token<'_>, left_out: &mut LeftOut) -> bool {
        match (token, self.group.holds) {
            (Token::Open, _) => self.outer.push(self.group),
            (Token::Close, _) => {
                self.close();
                return false;
            }
            (Token::Byte(_), _) if self.stand_ins.0 > 0 => {
                self.stand_ins.0 -= 1;
                return self.stand_ins.1;
            }
            (Token::Byte(byte), Holds::Text) => return self.is_text_kept(byte.into(), left_out),
            (Token::Word(b"u", Some(unit)), Holds::Text) => {
                let c = char::from_u32((unit as u16).into()).unwrap_or(char::REPLACEMENT_CHARACTER);
                self.stand_ins =
                    (self.group.stand_ins.unwrap_or(1), self.is_text_kept(c, left_out));
                return self.stand_ins.1;
            }
            (Token::Byte(b';'), Holds::FontNames) => {
                let font = SignFont::named(&std::mem::take(&mut self.font_name));
                self.fonts.extend(font.map(|font| (self.group.font, font)));
            }
            (Token::Byte(byte), Holds::FontNames) => self.font_name.push(byte.into()),
            (Token::Byte(byte), Holds::FieldCode) => self.field.push(byte.into()),
            (Token::Word(name, number), _) => self.obey(name, number),
            _ => {}
        }
        true
    }

    fn obey(&mut self, name: &[u8], number: Option<i32>) {
        let (group, is_on) = (&mut self.group, number != Some(0));
        match name {
            b"f" => group.font = number.unwrap_or_default(),
            b"v" => group.is_hidden = is_on,
            b"super" | b"sub" | b"nosupersub" => group.is_raised = name == b"super" && is_on,
            b"plain" => (group.font, group.is_hidden, group.is_raised) = (-1, false, false),
            b"uc" => group.stand_ins = number,
            b"fonttbl" => group.holds = Holds::FontNames,
            b"fldinst" => group.holds = Holds::FieldCode,
            b"field" => {
                (self.field, self.field_depth, self.is_ticked) =
                    (String::new(), self.outer.len(), None)
            }
            // Any other result means that the default applies.
            b"ffres" if matches!(number, Some(0 | 1)) => self.is_ticked = Some(is_on),
            b"ffdefres" => self.is_ticked = self.is_ticked.or(Some(is_on)),
            b"footnote" | b"shptxt" => group.holds = Holds::Text,
            b"*" | b"colortbl" | b"stylesheet" | b"info" | b"pict" | b"listtext" | b"pntext"
            | b"sp" | b"xe" | b"tc" => {
                group.holds = Holds::Data;
            }
            b"par" | b"cell" => self.end_hidden(),
            _ => {}
        }
    }

    fn close(&mut self) {
        if self.outer.len() == 1 {
            self.end_hidden();
        }
        self.marked.push(b'}');
        let is_end_of_field = self.outer.len() == self.field_depth;
        self.group = self.outer.pop().unwrap_or_default();
        self.stand_ins.0 = 0;
        if is_end_of_field
            && let Some(value) = field_value(&std::mem::take(&mut self.field), self.is_ticked)
        {
            self.write(&value);
        }
    }

    fn is_text_kept(&mut self, c: char, left_out: &mut LeftOut) -> bool {
        let Group { font, is_hidden, is_raised, .. } = self.group;
        if !c.is_whitespace() {
            self.field.clear();
        }
        if !is_hidden {
            self.end_hidden();
        } else if !self.was_hidden {
            if c.is_whitespace() || !left_out.admits("hidden text") {
                return false;
            }
            self.write(asides::HIDDEN[0]);
            self.was_hidden = true;
        }
        if !std::mem::replace(&mut self.was_raised, is_raised)
            && is_raised
            && raised::starts_number(c)
        {
            self.write("^");
        }
        let sign = self.fonts.get(&font).map(|font| font.read(&c.to_string()));
        sign.inspect(|sign| self.write(sign)).is_none()
    }

    fn end_hidden(&mut self) {
        if std::mem::take(&mut self.was_hidden) {
            self.write(asides::HIDDEN[1]);
        }
    }

    fn write(&mut self, text: &str) {
        let units: String = text.encode_utf16().map(|unit| format!("\\u{}", unit as i16)).collect();
        self.marked.extend(format!("{{\\uc0{units}}}").bytes());
    }
}

/// What a field with no result shows: `FORMCHECKBOX`, or `SYMBOL 109 \f "Symbol"`.
fn field_value(code: &str, is_ticked: Option<bool>) -> Option<String> {
    let mut words = code.split_whitespace();
    match words.next()? {
        // LibreOffice writes no state.
        "FORMCHECKBOX" => Some(format!("{} ", is_ticked.map_or("[?]", checkbox_text))),
        "SYMBOL" => {
            let c = char::from_u32(words.next()?.parse().ok()?)?.to_string();
            Some(
                code.split('"')
                    .nth(1)
                    .and_then(SignFont::named)
                    .map_or(c.clone(), |font| font.read(&c)),
            )
        }
        _ => None,
    }
}
