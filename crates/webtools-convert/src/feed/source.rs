//! Mending a feed's XML where the parser is stricter than feeds are.

use crate::metadata::LONGEST_ADDRESS;

const MEDIA_RSS: &str = "http://search.yahoo.com/mrss/";

pub(super) fn mended(xml: &str, is_truncated: bool) -> String {
    let closed = is_truncated.then(|| closed_after_last_entry(xml)).flatten();
    let xml = without_declaration(closed.as_deref().unwrap_or(xml));
    let xml = with_known_version(xml).unwrap_or_else(|| xml.to_owned());
    let xml = without_long_bases(&xml);
    with_media_for_descriptions(&xml).unwrap_or(xml)
}

/// A podcast's feed often passes the body limit, and its newest entries come first.
fn closed_after_last_entry(xml: &str) -> Option<String> {
    let endings = [("</item>", "</channel></rss>"), ("</entry>", "</feed>")];
    endings.into_iter().find_map(|(entry_end, feed_end)| {
        let (whole_entries, _) = xml.rsplit_once(entry_end)?;
        Some([whole_entries, entry_end, feed_end].concat())
    })
}

/// The text is already decoded, so the parser must not obey the encoding that it declares.
fn without_declaration(xml: &str) -> &str {
    let xml = xml.trim_start();
    xml.strip_prefix("<?xml ").and_then(|rest| rest.split_once("?>")).map_or(xml, |(_, rest)| rest)
}

/// The parser refuses RSS that has no version or a rare one, though 2.0 takes in all of them.
fn with_known_version(xml: &str) -> Option<String> {
    let (before, rest) = xml.split_once("<rss").filter(|(before, _)| !before.contains("<feed"))?;
    let (attributes, after) = rest.split_once('>').filter(|_| !before.contains("<rdf:"))?;
    let others = attributes.replace("version", "stated-version");
    Some(format!("{before}<rss version='2.0'{others}>{after}"))
}

/// The parser copies an `xml:base` into every link below it, however long it is.
fn without_long_bases(xml: &str) -> String {
    let mut pieces = xml.split("xml:base");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let value = piece.trim_start().strip_prefix('=').map(str::trim_start);
        let length = value.and_then(|value| value.get(1..)?.find(value.get(..1)?));
        let is_long = value.is_some() && length.is_none_or(|length| length > LONGEST_ADDRESS);
        kept.extend([if is_long { "long-base" } else { "xml:base" }, piece]);
    }
    kept
}

/// The parser drops a `media:description` that has no `media:content` beside it.
fn with_media_for_descriptions(xml: &str) -> Option<String> {
    let (declaration, _) = xml.split_once(MEDIA_RSS)?;
    let (prefix, _) = declaration.rsplit_once("xmlns:")?.1.split_once('=')?;
    let prefix = prefix.trim();
    let description = format!("<{prefix}:description");
    Some(xml.replace(&description, &format!("<{prefix}:content url='about:blank'/>{description}")))
}
