//! Dates as machines and people write them, in ISO 8601.
//!
//! A date needs its day, its month and all of its year. One that can be read in two ways, such as
//! `03/04/2026`, is no date.

use std::ops::{Range, RangeInclusive};
use std::time::UNIX_EPOCH;

use chrono::{DateTime, NaiveDate, SecondsFormat};

use super::words::is_in_word;

/// Years outside these are placeholders, or belong to the Persian, Islamic or Buddhist calendar.
const YEARS: RangeInclusive<u32> = 1800..=2100;
/// What programs write when they have no date.
const ZERO_DAYS: [&str; 6] =
    ["1899-12-30", "1900-01-01", "1904-01-01", "1969-12-31", "1970-01-01", "1980-01-01"];

/// Each month's names, as they stand in a date. The start of a name counts if only one month has it.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari stycznia ledna ianuarie ocak \
     tammikuuta января январь січня ιανουαρίου يناير जनवरी",
    "february februar février fevrier febrero fevereiro febbraio februari lutego února februarie \
     şubat helmikuuta февраля февраль лютого φεβρουαρίου فبراير फरवरी फ़रवरी",
    "mar march märz mrz mars marzo março maart mrt marts maret marca března martie maaliskuuta \
     марта березня μαρτίου مارس मार्च",
    "april avril abril aprile kwietnia dubna aprilie nisan huhtikuuta апреля апрель квітня \
     απριλίου أبريل ابريل अप्रैल",
    "may mai mayo maio maggio mei maja května mayıs toukokuuta мая май травня μαΐου مايو मई",
    "june juni juin junio junho giugno czerwca června iunie haziran kesäkuuta июня июнь червня \
     ιουνίου يونيو जून",
    "july juli juillet julio julho luglio lipca července iulie temmuz heinäkuuta июля июль липня \
     ιουλίου يوليو जुलाई",
    "august août aout agosto augustus augusti agustus sierpnia srpna ağustos elokuuta августа \
     серпня αυγούστου أغسطس अगस्त",
    "september septembre septiembre setembro settembre września září septembrie eylül syyskuuta \
     сентября сентябрь вересня σεπτεμβρίου سبتمبر सितंबर सितम्बर",
    "october oktober octobre octubre outubro ottobre października října octombrie ekim lokakuuta \
     октября октябрь жовтня οκτωβρίου أكتوبر अक्टूबर",
    "november novembre noviembre novembro listopada listopadu noiembrie kasım marraskuuta ноября \
     ноябрь листопада νοεμβρίου نوفمبر नवंबर नवम्बर",
    "december dezember décembre decembre diciembre dezembro dicembre desember grudnia prosince \
     decembrie aralık joulukuuta декабря декабрь грудня δεκεμβρίου ديسمبر दिसंबर दिसम्बर",
];

/// A date within a text.
pub(crate) struct Found {
    pub day: NaiveDate,
    pub span: Range<usize>,
}

/// A declared date. Its time is kept if it has a zone.
pub(crate) fn declared(value: &str) -> Option<String> {
    let day = find(value, None)?.day;
    Some(match DateTime::parse_from_rfc3339(value.trim()) {
        Ok(moment) => moment.to_rfc3339_opts(SecondsFormat::Secs, true),
        Err(_) => day.to_string(),
    })
}

/// Whether two dates in ISO 8601 are the same, but for a time zone.
pub(crate) fn is_within_a_day(one: &str, other: &str) -> bool {
    let day = |date: &str| date.get(..10)?.parse::<NaiveDate>().ok();
    day(one).zip(day(other)).is_some_and(|(one, other)| (one - other).num_days().abs() <= 1)
}

/// Whether a day has yet to begin anywhere.
pub(crate) fn is_future(day: NaiveDate) -> bool {
    let now = UNIX_EPOCH
        .elapsed()
        .ok()
        .and_then(|it| DateTime::from_timestamp_secs(it.as_secs().try_into().ok()?));
    now.is_some_and(|now| (day - now.date_naive()).num_days() > 1)
}

/// A date that starts with eight digits, as in `20260304093000`.
#[cfg(feature = "documents")]
pub(crate) fn compact(value: &str) -> Option<String> {
    declared(&format!("{}-{}-{}", value.get(..4)?, value.get(4..6)?, value.get(6..8)?))
}

/// The first date in `text`, which is in the given language.
pub(crate) fn find(text: &str, language: Option<&str>) -> Option<Found> {
    let language = language.and_then(|tag| tag.split('-').next());
    let mut parts = parts(text);
    let (mut first, mut second) = (parts.next()?, parts.next()?);
    for third in parts {
        if let Some(day) = read(text, [&first, &second, &third], language) {
            let is_real = !ZERO_DAYS.contains(&day.to_string().as_str());
            return is_real.then_some(Found { day, span: first.span.start..third.span.end });
        }
        (first, second) = (second, third);
    }
    None
}

/// A number or a word.
struct Part {
    span: Range<usize>,
    /// The value and the count of digits.
    number: Option<(u32, usize)>,
}

impl Part {
    fn year(&self) -> Option<u32> {
        self.number.filter(|(year, digits)| *digits == 4 && YEARS.contains(year)).map(|it| it.0)
    }

    fn day_or_month(&self) -> Option<u32> {
        self.number.filter(|(_, digits)| *digits <= 2).map(|it| it.0)
    }
}

/// The numbers and words of `text`, less the small words that stand inside a date.
fn parts(text: &str) -> impl Iterator<Item = Part> {
    const FILLERS: [&str; 15] = [
        "st", "nd", "rd", "th", "er", "º", "of", "de", "del", "tháng", "năm", "年", "月", "년",
        "월",
    ];
    let mut chars = text.char_indices().peekable();
    let parts = std::iter::from_fn(move || {
        let (start, first) = chars.find(|(_, c)| is_in_word(*c))?;
        let mut number = digit(first).map(|value| (value, 1));
        let is_number = number.is_some();
        while let Some((_, c)) =
            chars.next_if(|&(_, c)| is_in_word(c) && digit(c).is_some() == is_number)
        {
            number = number.zip(digit(c)).map(|((value, digits), next)| {
                (value.saturating_mul(10).saturating_add(next), digits + 1)
            });
        }
        Some(Part { span: start..chars.peek().map_or(text.len(), |(at, _)| *at), number })
    });
    parts.filter(|part| !FILLERS.iter().any(|it| text[part.span.clone()].eq_ignore_ascii_case(it)))
}

/// The value of an ASCII, Arabic, Persian, Devanagari or full-width digit.
fn digit(c: char) -> Option<u32> {
    let zeros = ['0', '٠', '۰', '०', '０'].into_iter();
    zeros.filter_map(|zero| u32::from(c).checked_sub(zero.into())).find(|value| *value < 10)
}

fn read(text: &str, [a, b, c]: [&Part; 3], language: Option<&str>) -> Option<NaiveDate> {
    let gaps = [&text[a.span.end..b.span.start], &text[b.span.end..c.span.start]].map(str::trim);
    let named = |part: &Part| month(&text[part.span.clone()], language);
    let are_signs = gaps[0] == gaps[1] && matches!(gaps[0], "-" | "/" | ".");
    let (year, month, day) = if let Some(year) = a.year() {
        let are_units = matches!(gaps, ["年", "月"] | ["년", "월"]);
        let month = b.day_or_month().filter(|_| are_signs || are_units).or_else(|| named(b))?;
        (year, month, c.day_or_month()?)
    } else {
        let year = c.year()?;
        match (a.day_or_month(), b.day_or_month()) {
            (Some(day), None) => (year, named(b)?, day),
            (None, Some(day)) => (year, named(a)?, day),
            (Some(day), Some(month)) if gaps[0] == "tháng" => (year, month, day),
            (Some(first), Some(second)) if are_signs => {
                // Only English is ever written with dots and the month first.
                let is_day_first = gaps[0] == "." && language.is_some_and(|it| it != "en");
                match (first, second) {
                    _ if is_day_first || first > 12 || first == second => (year, second, first),
                    (_, 13..) => (year, first, second),
                    _ => return None,
                }
            }
            _ => return None,
        }
    };
    NaiveDate::from_ymd_opt(year.cast_signed(), month, day)
}

fn month(word: &str, language: Option<&str>) -> Option<u32> {
    const SHORTEST: usize = 3;
    let word = word.to_lowercase();
    // Croatian gives Polish and Czech names to other months.
    if language == Some("hr") {
        return None;
    }
    let having = |fits: &dyn Fn(&str) -> bool| {
        let mut months = (1..).zip(MONTHS).filter(|(_, names)| names.split(' ').any(fits));
        months.next().filter(|_| months.next().is_none()).map(|(number, _)| number)
    };
    having(&|name| word.chars().count() >= SHORTEST && name.starts_with(&word))
        .or_else(|| having(&|name| name == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_in_many_spellings() {
        let cases = [
            ("Wednesday, March 4th, 2026 at 9:30", "en"),
            ("the 4TH of Mar. 2026", "en"),
            ("04-Mar-2026", "en"),
            ("2026/3/4", "en"),
            ("4. März 2026", "de"),
            ("04.03.2026", "de-AT"),
            ("4 de marzo de 2026", "es"),
            ("4 марта 2026 г.", "ru"),
            ("4 maaliskuuta 2026", "fi"),
            ("ngày 4 tháng 3 năm 2026", "vi"),
            ("发布于2026年03月04日", "zh"),
            ("２０２６年３月４日", "ja"),
            ("2026년 3월 4일", "ko"),
            ("2026. 3. 4.", "ko"),
            ("٤ مارس ٢٠٢٦", "ar"),
            ("4 मार्च 2026", "hi"),
        ];
        for (text, language) in cases {
            let day = find(text, Some(language)).map(|found| found.day.to_string());
            assert_eq!(day.as_deref(), Some("2026-03-04"), "{text}");
        }
    }

    #[test]
    fn a_doubtful_date_is_none() {
        let cases = [
            ("03/04/2026", "en-US"),
            ("03/04/2026", "fr"),
            ("03.04.2026", "en"),
            ("13/04/26", "en"),
            ("March 2026", "en"),
            ("© 2019-2026", "en"),
            ("30 February 2026", "en"),
            ("4 jui 2026", "fr"),
            ("4. listopada 2026.", "hr"),
            ("1404/12/13", "fa"),
            ("2026 3 4", "en"),
            ("1970-01-01T00:00:00Z", "en"),
        ];
        for (text, language) in cases {
            assert!(find(text, Some(language)).is_none(), "{text}");
        }
    }

    #[test]
    fn a_declared_time_is_kept_only_with_its_zone() {
        let cases = [
            ("2026-03-04T09:30:00.123+01:00", "2026-03-04T09:30:00+01:00"),
            ("2026-03-04 09:30:00", "2026-03-04"),
            ("Wed, 04 Mar 2026 09:30:00 GMT", "2026-03-04"),
            ("3/14/2026", "2026-03-14"),
            ("14/3/2026", "2026-03-14"),
            ("03/03/2026", "2026-03-03"),
        ];
        for (value, date) in cases {
            assert_eq!(declared(value).as_deref(), Some(date));
        }
    }
}
