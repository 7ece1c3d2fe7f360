//! The host's country and language, each in one spelling.

use crate::setting::{BuildError, Setting, require};

/// Two capitals, as in ISO 3166.
pub(super) fn country(code: &str) -> Result<String, BuildError> {
    let code = code.trim().to_ascii_uppercase();
    let rule = "a country is its two-letter code, such as DE";
    require(is_letters(&code, 2..=2), Setting::Country, rule)?;
    Ok(if code == "UK" { "GB".into() } else { code })
}

/// A language with a region or none, as in `de` and `pt-BR`. Chinese scripts become regions, which
/// is how most services tell them apart.
pub(super) fn language(tag: &str) -> Result<String, BuildError> {
    let tag = tag.trim().to_ascii_lowercase().replace('_', "-");
    let (language, region) = match tag.split_once('-') {
        Some(("zh", "hans")) => ("zh", Some("cn")),
        Some(("zh", "hant")) => ("zh", Some("tw")),
        Some((language, region)) => (language, Some(region)),
        None => (&*tag, None),
    };
    let holds = is_letters(language, 2..=3) && region.is_none_or(|it| is_letters(it, 2..=2));
    require(holds, Setting::SearchLanguage, "a search language is a tag such as de or pt-BR")?;
    Ok(region.map_or(language.into(), |it| format!("{language}-{}", it.to_ascii_uppercase())))
}

fn is_letters(text: &str, lengths: std::ops::RangeInclusive<usize>) -> bool {
    lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}
