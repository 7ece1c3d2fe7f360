//! Data that a page carries for programs, be it JSON, a script's literal or microdata.
//!
//! `serde_json::Value` would copy every string and sort the fields, whose order is that of the text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// serde_json refuses to nest deeper than 128, and a page deeper than 250, which bounds every
/// recursion over this.
#[derive(Debug)]
pub(super) enum Data<'a> {
    /// Null, true or false.
    Nothing,
    /// A string or a number.
    Text(Cow<'a, str>),
    List(Vec<Data<'a>>),
    Record(Vec<(Cow<'a, str>, Data<'a>)>),
}

impl<'a> Data<'a> {
    /// The value that `source` starts with, whatever follows it.
    pub(super) fn parse(source: &'a str) -> Option<Self> {
        let first = |json| Self::deserialize(&mut serde_json::Deserializer::from_str(json)).ok();
        first(source)
            .or_else(|| Some(serde_json::from_str::<Data<'_>>(&as_json(source)).ok()?.into_owned()))
    }

    pub(super) fn into_owned(self) -> Data<'static> {
        let own = |text: Cow<'_, str>| Cow::Owned(text.into_owned());
        match self {
            Self::Nothing => Data::Nothing,
            Self::Text(text) => Data::Text(own(text)),
            Self::List(items) => Data::List(items.into_iter().map(Self::into_owned).collect()),
            Self::Record(fields) => Data::Record(
                fields.into_iter().map(|(key, value)| (own(key), value.into_owned())).collect(),
            ),
        }
    }

    /// The items of a list, or else this alone.
    pub(super) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Every value of a record's field, whether it is repeated, a list or single.
    pub(super) fn all<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Self> {
        let fields = if let Self::Record(fields) = self { fields.as_slice() } else { &[] };
        let named = fields.iter().filter(move |(key, _)| key.eq_ignore_ascii_case(name));
        named.flat_map(|(_, value)| value.items())
    }

    /// The value of a record's field, as it is.
    pub(super) fn field(&self, name: &str) -> Option<&Self> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        let Self::Text(text) = self else { return None };
        Some(text.trim()).filter(|text| !text.is_empty())
    }

    /// The first text of a record's field.
    pub(super) fn text<'s>(&'s self, name: &'s str) -> Option<&'s str> {
        self.all(name).find_map(Self::as_text)
    }
}

/// Respells a script's literal, or carelessly written JSON, as JSON. Any code in it becomes null.
fn as_json(literal: &str) -> String {
    let mut json = String::new();
    let mut depth = 0_usize;
    let mut rest = literal;
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        match c {
            '"' | '\'' | '`' => length = push_string(rest, &mut json),
            '{' | '[' => {
                depth += 1;
                json.push(c);
            }
            '}' | ']' => {
                depth = depth.saturating_sub(1);
                json.truncate(json.trim_end_matches(',').len());
                json.push(c);
            }
            ',' | ':' => json.push(c),
            '/' if rest.starts_with("//") => length = rest.find('\n').unwrap_or(rest.len()),
            _ if c.is_whitespace() => {}
            _ => {
                length = rest.find([',', ':', '{', '}', '[', ']']).unwrap_or(rest.len());
                let word = rest[..length].trim_end();
                if rest[length..].starts_with(':') {
                    json.extend(["\"", word, "\""]);
                } else {
                    json += if word.parse::<serde_json::Number>().is_ok() { word } else { "null" };
                }
            }
        }
        rest = if depth == 0 { "" } else { &rest[length..] };
    }
    json
}

/// Writes the string that `source` starts with as JSON, and gives its length in `source`.
fn push_string(source: &str, json: &mut String) -> usize {
    let mut chars = source.chars();
    let quote = chars.next();
    json.push('"');
    while let Some(c) = chars.next().filter(|c| Some(*c) != quote) {
        match c {
            '\\' => match chars.next() {
                Some('x') => *json += "\\u00",
                Some(c @ ('"' | '\\' | 'n' | 'r' | 't' | 'u')) => json.extend(['\\', c]),
                other => json.extend(other.filter(|c| !c.is_control())),
            },
            '"' => *json += "\\\"",
            '\n' => *json += "\\n",
            _ => json.push(if c.is_control() { ' ' } else { c }),
        }
    }
    json.push('"');
    source.len() - chars.as_str().len()
}

impl<'de> Deserialize<'de> for Data<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DataVisitor)
    }
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Data::Nothing)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self::Value, E> {
        Ok(Data::Nothing)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Data::Text(number.to_string().into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Data::Text(number.to_string().into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        // A float's plain form can run to hundreds of digits.
        let text = if number.fract() == 0.0 && number.abs() < 1e15 {
            number.to_string()
        } else {
            format!("{number:?}")
        };
        Ok(Data::Text(text.into()))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Data::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Data::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut record: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::new();
        while let Some((Data::Text(key), value)) = record.next_entry()? {
            fields.push((key, value));
        }
        Ok(Data::Record(fields))
    }
}
