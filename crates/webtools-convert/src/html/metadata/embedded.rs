//! The text in the data from which a page's scripts would draw it.
//!
//! Such data has no schema. Prose is known by its length, and a short value is kept, with its
//! name, when it stands in a record that has a title or prose, or in a list of records.

use super::data::Data;
use crate::html::dom::{Head, Script};
use crate::html::parse::every_attribute;
use crate::html::vocabulary::embedded::{PLUMBING, STATE, TITLES, UNREAD_TAGS};
use crate::html::vocabulary::has_word;

/// In bytes.
const SHORTEST_PROSE: usize = 60;
/// How often data may be found as a string inside other data.
const DEEPEST_QUOTING: usize = 2;
/// A script that only hands over state does so in a few statements.
const MOST_STATEMENTS: usize = 8;

pub(super) fn texts(source: &str, head: &Head<'_>) -> Vec<String> {
    let mut texts = Vec::new();
    let mut stream = String::new();
    for script in &head.scripts {
        // React's server components come as one text, cut into a script for each piece.
        if let Some((_, piece)) = script.text.split_once("__next_f.push(") {
            let piece = Data::parse(piece);
            stream.extend(piece.iter().flat_map(Data::items).skip(1).filter_map(raw_text));
        } else {
            literals(script).iter().for_each(|data| collect_root(data, &mut texts));
        }
    }
    read_stream(&stream, &mut texts);
    for (_, name, value) in every_attribute(source) {
        if value.starts_with('{') && has_word(name, &STATE) && !has_word(name, &PLUMBING) {
            let json = htmlize::unescape_attribute(value);
            Data::parse(&json).iter().for_each(|data| collect(data, false, 0, &mut texts));
        }
    }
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
        let name = target.trim_end().rsplit([' ', ';', '\n', '(', '{']).next().unwrap_or(target);
        has_word(name, &STATE) && !has_word(name, &PLUMBING) && !name.ends_with("dataLayer")
    };
    let assignments = text.match_indices('=').filter_map(|(at, _)| {
        let value = text[at + 1..].trim_start();
        let value = match value.strip_prefix("JSON.parse(") {
            Some(quoted) => quoted,
            // Nuxt wraps its state in a function, whose arguments are the repeated values.
            None if value.starts_with("(function(") => value,
            None => Some(value).filter(|it| it.starts_with(['{', '[']))?,
        };
        let target = &text[text.floor_char_boundary(at.saturating_sub(80))..at];
        is_state(target).then_some(value)
    });
    let returned = |value: &'d str| match value.starts_with('(') {
        true => Some(&value[value.find("return {")? + "return ".len()..]),
        false => Some(value),
    };
    assignments.take(MOST_STATEMENTS).filter_map(returned).filter_map(Data::parse).collect()
}

/// Each row of the stream is `id:JSON` on a line, or `id:Tlength,text` with the length in hex.
fn read_stream(mut stream: &str, texts: &mut Vec<String>) {
    while let Some((_, row)) = stream.split_once(':') {
        let text = row.strip_prefix('T').and_then(|row| {
            let (length, rest) = row.split_at(row.find(|c: char| !c.is_ascii_hexdigit())?);
            rest.strip_prefix(',')?.split_at_checked(usize::from_str_radix(length, 16).ok()?)
        });
        let (value, rest) = text.or_else(|| row.split_once('\n')).unwrap_or((row, ""));
        let start = texts.len();
        match text {
            Some(_) => collect(&Data::Text(value.into()), false, 1, texts),
            None => Data::parse(value).iter().for_each(|data| collect(data, false, 1, texts)),
        }
        if is_fallback(&texts[start..]) {
            texts.truncate(start);
        }
        stream = rest;
    }
}

/// Whether a row is the page for unknown addresses, which comes along with every other.
fn is_fallback(row: &[String]) -> bool {
    const LONGEST: usize = 600;
    let says_so = |text: &String| {
        let text = text.to_lowercase();
        ["not found", "nothing was found", "not be found"].iter().any(|it| text.contains(it))
    };
    row.iter().map(String::len).sum::<usize>() <= LONGEST && row.iter().any(says_so)
}

fn collect_root(data: &Data<'_>, texts: &mut Vec<String>) {
    // Some frameworks flatten their state into one list, where a record's numbers are places in it.
    let (values, others): (Vec<_>, Vec<_>) =
        data.items().iter().partition(|it| it.as_text().is_some());
    let items = if values.is_empty() || others.is_empty() { vec![data] } else { values };
    items.into_iter().for_each(|item| collect(item, false, 0, texts));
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
        Data::List(items) if element(items).is_some_and(|(tag, _)| UNREAD_TAGS.has(tag)) => {}
        Data::List(items) if let Some(sentence) = joined_runs(items) => texts.push(sentence),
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
                    Some(_) if name.starts_with('_') => {}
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

/// The tag and the properties of `["$", "p", key, {…}]`, which is how React sends an element.
fn element<'s>(items: &'s [Data<'s>]) -> Option<(&'s str, &'s Data<'s>)> {
    let [mark, tag, _, properties, ..] = items else { return None };
    Some((tag.as_text().filter(|_| mark.as_text() == Some("$"))?, properties))
}

/// Rich text cuts a sentence into runs at each link or bold word, with the spaces left on them.
fn joined_runs(items: &[Data<'_>]) -> Option<String> {
    // A link may hold a bold word.
    const DEEPEST: usize = 2;
    let runs: Vec<_> = items.iter().map(|item| run(item, DEEPEST)).collect::<Option<_>>()?;
    let is_cut = |pair: &[String]| pair[0].ends_with(' ') || pair[1].starts_with(' ');
    runs.windows(2).any(is_cut).then(|| runs.concat())
}

fn run(data: &Data<'_>, depth: usize) -> Option<String> {
    let holder = match data {
        Data::Text(text) => return Some(text.to_string()),
        Data::List(items) => element(items)?.1,
        _ => data,
    };
    let mut fields =
        ["text", "value", "children", "content"].into_iter().filter_map(|name| holder.field(name));
    match fields.next()? {
        Data::Text(text) => Some(text.to_string()),
        Data::List(items) if depth > 0 && element(items).is_none() => {
            items.iter().map(|item| run(item, depth - 1)).collect()
        }
        inner => run(inner, depth.checked_sub(1)?),
    }
}

fn is_plumbing(name: &str) -> bool {
    // A cache's keys, such as `Post({"id":7})`, name content whatever words they hold.
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-@".contains(&byte));
    is_plain && (name.contains("i18n") || name == "messages" || has_word(name, &PLUMBING))
}

fn is_prose(text: &str) -> bool {
    let spaces = text.bytes().filter(|byte| *byte == b' ').count();
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let is_spaced = spaces >= 7 && spaces * 20 >= text.len() && letters >= 2 * spaces;
    let is_unspaced = text.chars().filter(|c| *c >= '\u{E00}' && c.is_alphabetic()).count() >= 20;
    let is_code = ["function(", "=>{", "{--", ";}"].iter().any(|it| text.contains(it))
        && !text.contains("</");
    text.len() >= SHORTEST_PROSE && (is_spaced || is_unspaced || text.contains("</p>")) && !is_code
}

/// Whether a text is a short value that a reader could use.
fn is_fact(text: &str) -> bool {
    const LONGEST_FACT: usize = 200;
    const LONGEST_WORD: usize = 30;
    let is_token = text.is_ascii() && text.split(' ').any(|word| word.len() > LONGEST_WORD);
    let is_reference =
        text.starts_with(['$', '#']) && !text[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_address = text.starts_with('/') || text.starts_with("http");
    text.len() <= LONGEST_FACT
        && !is_prose(text)
        && !is_token
        && !is_reference
        && !is_address
        && !text.starts_with(['{', '['])
}
