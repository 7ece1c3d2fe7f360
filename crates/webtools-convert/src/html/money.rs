//! Amounts of money, as pages write them.

use super::vocabulary::shops::CURRENCIES;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Money {
    pub amount: f64,
    /// A sign such as `$`, or a code such as `EUR`.
    pub currency: Option<&'static str>,
}

/// The one number in `text`, with the currency beside it.
pub(super) fn in_text(text: &str) -> Option<Money> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (before, after) = (&text[..start], &text[end..]);
    let signs = [
        after.split([' ', '\u{a0}', '/']).find(|it| !it.is_empty()),
        before.split([' ', '\u{a0}', ':', '：']).rfind(|it| !it.is_empty()),
    ];
    let mut signs = signs
        .into_iter()
        .flatten()
        .map(|sign| sign.trim_matches(['.', ',', '*', '-', '(', ')', '+']));
    let currency =
        signs.find_map(|sign| CURRENCIES.split(' ').find(|it| it.eq_ignore_ascii_case(sign)));
    Some(Money { amount: amount(&text[start..end]).filter(|_| !after.contains('%'))?, currency })
}

/// The value of `1,299.50`, `1.299,50` or `1 299`.
pub(super) fn amount(number: &str) -> Option<f64> {
    let (whole, cents) = match number.rsplit_once(['.', ',']) {
        Some((whole, cents)) if matches!(cents.len(), 1 | 2) || whole == "0" => (whole, cents),
        _ => (number, "0"),
    };
    let groups: Vec<_> = whole.split(['.', ',', ' ', '\u{A0}', '\u{202F}', '\'', '’']).collect();
    // India groups by two above the thousands.
    let is_grouped = match groups.as_slice() {
        [_, middle @ .., last] => {
            last.len() == 3 && middle.iter().all(|it| matches!(it.len(), 2 | 3))
        }
        _ => true,
    };
    let amount: f64 = format!("{}.{cents}", groups.concat()).parse().ok()?;
    (is_grouped && amount > 0.0 && amount < 1e12).then_some(amount)
}
