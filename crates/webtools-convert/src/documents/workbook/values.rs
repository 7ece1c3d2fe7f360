//! A cell's stored value as text, with the parts of its number format that carry meaning.

use calamine::{Data, ExcelDateTime};

use crate::documents::grid;

const CURRENCIES: [char; 6] = ['€', '£', '¥', '₹', '₩', '$'];
/// Excel's own limit, which keeps a format from multiplying the size of every cell.
const LONGEST_FORMAT: usize = 255;

pub(super) fn text(value: Data, format: &str) -> String {
    match value {
        Data::Float(value) => formatted(value, format),
        Data::Int(value) => formatted(value as f64, format),
        Data::Bool(value) => if value { "TRUE" } else { "FALSE" }.into(),
        Data::DateTime(moment) => date(&moment),
        Data::String(text) => text,
        other => other.to_string(),
    }
}

/// Keeps a number's unit, and none of its rounding.
fn formatted(value: f64, format: &str) -> String {
    if format.is_empty() || format == "General" || format.len() > LONGEST_FORMAT {
        return grid::number(value);
    }
    // A postcode or an account number, whose leading zeros are in its format.
    if format.len() > 1 && format.bytes().all(|digit| digit == b'0') && value.fract() == 0.0 {
        return format!("{value:0width$}", width = format.len().min(32));
    }
    let sections = sections(format);
    let by_sign = match value {
        0.0 if sections.len() > 2 => 2,
        ..0.0 if sections.len() > 1 => 1,
        _ => 0,
    };
    let section = match sections[0].condition {
        Some(_) => sections.iter().find(|section| section.applies_to(value)),
        None => sections.get(by_sign),
    };
    section.map_or_else(|| grid::number(value), |section| section.write(value))
}

/// The format for one range of values.
#[derive(Default)]
struct Section {
    /// As in `>=1000`.
    condition: Option<String>,
    before: String,
    after: String,
    has_digits: bool,
    is_percentage: bool,
    /// Each comma after the last digit divides by a thousand.
    thousands: i32,
}

fn sections(format: &str) -> Vec<Section> {
    let (mut sections, mut section) = (Vec::new(), Section::default());
    let format = format.replace("General", "0");
    let mut characters = format.chars();
    while let Some(c) = characters.next() {
        let mut until = |end| characters.by_ref().take_while(|c| *c != end).collect::<String>();
        let literal = match c {
            '"' => until('"'),
            '[' => {
                let code = until(']');
                section.condition =
                    section.condition.or(code.starts_with(['<', '>', '=']).then(|| code.clone()));
                // A currency and its locale, as in `[$€-407]`.
                code.strip_prefix('$')
                    .and_then(|it| it.split('-').next())
                    .unwrap_or_default()
                    .into()
            }
            '\\' => characters.next().into_iter().collect(),
            // Padding, as wide as the next character or made of it.
            '_' | '*' => characters.next().map(|_| String::new()).unwrap_or_default(),
            _ if c == ' ' || c == '$' || c == '/' || !c.is_ascii() => c.into(),
            _ => {
                match c {
                    ';' => sections.push(std::mem::take(&mut section)),
                    '%' => section.is_percentage = true,
                    ',' if section.has_digits => section.thousands += 1,
                    '0' | '#' | '?' => {
                        // What stands between digits only groups them.
                        section.after.clear();
                        (section.has_digits, section.thousands) = (true, 0);
                    }
                    _ => {}
                }
                continue;
            }
        };
        *if section.has_digits { &mut section.after } else { &mut section.before } += &literal;
    }
    sections.push(section);
    sections
}

impl Section {
    fn applies_to(&self, value: f64) -> bool {
        let Some(condition) = &self.condition else { return true };
        let limit = condition.trim_start_matches(['<', '>', '=']);
        let comparison = &condition[..condition.len() - limit.len()];
        let order = limit.trim().parse().ok().and_then(|limit| value.partial_cmp(&limit));
        order.is_some_and(|order| comparison.contains(['<', '=', '>'][(order as i8 + 1) as usize]))
    }

    fn write(&self, value: f64) -> String {
        // Brackets around the number, and a dash before it, only restate its sign.
        let is_sign = |c: char| "(-−–".contains(c);
        let after = if self.before.contains('(') {
            self.after.replacen(')', "", 1)
        } else {
            self.after.clone()
        };
        let [before, after] = [self.before.replace(is_sign, ""), after].map(|literal| {
            let has_meaning =
                literal.contains(|c: char| !c.is_whitespace() && !"-+,.:/".contains(c));
            if has_meaning { literal } else { String::new() }
        });
        if !self.has_digits && before.contains(char::is_alphabetic) {
            return format!("{} ({})", before.trim(), grid::number(value));
        }
        let scale = if after.is_empty() { 1.0 } else { 1000_f64.powi(self.thousands) };
        let (shown, percent) =
            if self.is_percentage { (value * 100.0, "%") } else { (value / scale, "") };
        let (sign, number) = (if value < 0.0 { "-" } else { "" }, grid::number(shown.abs()));
        let is_currency = |unit: &str| unit.trim().parse().is_ok_and(|c| CURRENCIES.contains(&c));
        match (before.trim_start(), after.trim_end()) {
            (unit, "") | ("", unit) if is_currency(unit) => {
                format!("{sign}{}{number}", unit.trim())
            }
            (before, after) => format!("{before}{sign}{number}{percent}{after}"),
        }
    }
}

fn date(moment: &ExcelDateTime) -> String {
    const DAY: f64 = 86_400.0;
    // Less than one day is a time with no date.
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return grid::duration(moment.as_f64() * DAY);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (_, _, 0, 0) => format!("{date} {hour:02}:{minute:02}"),
        (_, _, _, 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_gives_its_unit_but_never_rounds() {
        let millions = r#"[>=1000000]0.0,,"M";[>=1000]0.0,"K";0"#;
        let accounts = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
        let cases = [
            (1.23456, "0.00", "1.23456"),
            (0.07125, "0.0%", "7.125%"),
            (7.0, "0\"%\"", "7%"),
            (-1234.567, "\"$\"#,##0.00", "-$1234.567"),
            (9.5, "#,##0.00\\ [$€-407]", "€9.5"),
            (9.5, "[$-409]0.00", "9.5"),
            (9.5, "[$CHF] 0.00", "CHF 9.5"),
            (2134.0, "00000", "02134"),
            (2.5, "0.0\" kg\"", "2.5 kg"),
            (-4.0, "General\\ \\°\\C", "-4 °C"),
            (30.0, r#"0" km/h (one-way)""#, "30 km/h (one-way)"),
            (1_250_000.0, millions, "1.25M"),
            (1_250.0, millions, "1.25K"),
            (12.0, millions, "12"),
            (1_250.0, "#,##0,", "1250"),
            (-3.0, accounts, "-$3"),
            (0.0, accounts, "$0"),
            (-3.0, "0;[Red]\\-0", "-3"),
            (0.0, r#""Yes";;"No""#, "No (0)"),
            (5_551_234.0, "\\(000\\)\\ 000\\-0000", "5551234"),
            (1.5, "# ?/?", "1.5"),
            (1500.0, "0.00E+00", "1500"),
        ];
        for (value, format, written) in cases {
            assert_eq!(formatted(value, format), written, "{format}");
        }
    }
}
