//! The text in the data from which a page's scripts would draw it.
//!
//! Such data has no schema. Prose is known by its length, and a short value is kept, with its
//! name, when it stands in a record that has a title or prose, or in a list of records.

use super::data::Data;
use super::marks::has_word;
use crate::html::dom::{Head, Script};
use crate::metadata::words::Words;

/// In bytes.
const SHORTEST_PROSE: usize = 60;
/// How often data may be found as a string inside other data.
const DEEPEST_QUOTING: usize = 2;
/// A script that only hands over state does so in a few statements.
const MOST_STATEMENTS: usize = 8;

/// Words in the names of fields that serve the site's program, or are the same on all its pages.
static PLUMBING: Words = Words::new(
    "config configuration settings env runtime build manifest chunks assets webpack routes router \
     locale locales translation translations intl dictionary lng nav navigation menu footer \
     cookie cookies consent analytics tracking experiments flags theme styles style css class \
     classname seo token nonce csrf id ids uuid guid key hash slug typename template icon image \
     images thumbnail width height color variant layout",
);
static TITLES: Words = Words::new("title name headline heading question subject");

pub(super) fn texts(head: &Head<'_>) -> Vec<String> {
    let mut texts = Vec::new();
    let mut stream = String::new();
    for script in &head.scripts {
        // React's server components come as one text, cut into a script for each piece.
        if let Some((_, piece)) = script.text.split_once("__next_f.push(") {
            let piece = Data::parse(piece);
            stream.extend(piece.iter().flat_map(Data::items).skip(1).filter_map(raw_text));
        } else {
            literals(script).iter().for_each(|data| collect(data, false, 0, &mut texts));
        }
    }
    read_stream(&stream, &mut texts);
    texts
}

fn raw_text<'s>(data: &'s Data<'_>) -> Option<&'s str> {
    if let Data::Text(text) = data { Some(text) } else { None }
}

/// The data that a script is, or that it assigns to a global.
fn literals<'d>(script: &Script<'d>) -> Vec<Data<'d>> {
    let text = script.text.trim_start().trim_start_matches("<!--");
    if script.kind.ends_with("json") {
        return Vec::from_iter(Data::parse(text).filter(|_| !has_word(script.id, &PLUMBING)));
    }
    let is_state = |target: &str| {
        static STATE: Words = Words::new(
            "state data props store context initial preloaded apollo nuxt payload model content \
             page post article product",
        );
        let name = target.trim_end().rsplit([' ', ';', '\n', '(', '{']).next().unwrap_or(target);
        has_word(name, &STATE) && !has_word(name, &PLUMBING) && !name.ends_with("dataLayer")
    };
    let assignments = text.match_indices('=').filter_map(|(at, _)| {
        let value = text[at + 1..].trim_start();
        let value =
            value.strip_prefix("JSON.parse(").or(value.starts_with(['{', '[']).then_some(value))?;
        let target = &text[text.floor_char_boundary(at.saturating_sub(80))..at];
        is_state(target).then_some(value)
    });
    assignments.take(MOST_STATEMENTS).filter_map(Data::parse).collect()
}

/// Each row of the stream is `id:JSON` on a line, or `id:Tlength,text` with the length in hex.
fn read_stream(mut stream: &str, texts: &mut Vec<String>) {
    while let Some((_, row)) = stream.split_once(':') {
        let text = row.strip_prefix('T').and_then(|row| {
            let (length, rest) = row.split_at(row.find(|c: char| !c.is_ascii_hexdigit())?);
            rest.strip_prefix(',')?.split_at_checked(usize::from_str_radix(length, 16).ok()?)
        });
        let (value, rest) = text.or(row.split_once('\n')).unwrap_or((row, ""));
        match text {
            Some(_) => collect(&Data::Text(value.into()), false, 1, texts),
            None => Data::parse(value).iter().for_each(|data| collect(data, false, 1, texts)),
        }
        stream = rest;
    }
}

fn collect(data: &Data<'_>, is_listed: bool, quoting: usize, texts: &mut Vec<String>) {
    match data {
        Data::Nothing => {}
        Data::Text(text) if text.starts_with(['{', '[']) && quoting < DEEPEST_QUOTING => {
            match Data::parse(text).filter(|_| text.trim_end().ends_with(['}', ']'])) {
                Some(inner) => collect(&inner, false, quoting + 1, texts),
                None => collect(data, false, DEEPEST_QUOTING, texts),
            }
        }
        Data::Text(text) => texts.extend(is_prose(text).then(|| text.to_string())),
        Data::List(items) => {
            let is_table = items.len() > 1 && items.iter().all(|it| matches!(it, Data::Record(_)));
            items.iter().for_each(|item| collect(item, is_table, quoting, texts));
        }
        Data::Record(fields) => {
            let fields = fields.iter().filter(|(name, _)| !is_plumbing(name));
            let is_telling = |(name, value): &(_, Data<'_>)| {
                value
                    .as_text()
                    .is_some_and(|text| is_prose(text) || TITLES.spell(AsRef::as_ref(name)))
            };
            let is_content = is_listed || fields.clone().any(is_telling);
            let mut facts = Vec::new();
            for (name, value) in fields {
                let values = value.items().iter().map(|it| it.as_text().filter(|it| is_fact(it)));
                match values.collect::<Option<Vec<_>>>().filter(|it| is_content && !it.is_empty()) {
                    Some(values) => facts.push(format!("{name}: {}", values.join(", "))),
                    None => {
                        texts.extend(
                            (!facts.is_empty()).then(|| std::mem::take(&mut facts).join("\n")),
                        );
                        collect(value, false, quoting, texts);
                    }
                }
            }
            texts.extend((!facts.is_empty()).then(|| facts.join("\n")));
        }
    }
}

fn is_plumbing(name: &str) -> bool {
    // A cache's keys, such as `Post({"id":7})`, name content whatever words they hold.
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-@".contains(&byte));
    is_plain && (name.contains("i18n") || name == "messages" || has_word(name, &PLUMBING))
}

fn is_prose(text: &str) -> bool {
    let spaces = text.bytes().filter(|byte| *byte == b' ').count();
    let is_spaced = spaces >= 7 && spaces * 20 >= text.len();
    let is_unspaced = text.chars().filter(|c| *c >= '\u{E00}' && c.is_alphabetic()).count() >= 20;
    let is_code = ["function(", "=>{", "{--", ";}"].iter().any(|it| text.contains(it))
        && !text.contains("</");
    text.len() >= SHORTEST_PROSE && (is_spaced || is_unspaced || text.contains("</p>")) && !is_code
}

/// Whether a text is a short value that a reader could use.
fn is_fact(text: &str) -> bool {
    const LONGEST_WORD: usize = 30;
    let is_token = text.is_ascii() && text.split(' ').any(|word| word.len() > LONGEST_WORD);
    let is_reference =
        text.starts_with(['$', '#']) && !text[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_address = text.starts_with('/') || text.starts_with("http");
    !is_prose(text) && !is_token && !is_reference && !is_address && !text.starts_with(['{', '['])
}
