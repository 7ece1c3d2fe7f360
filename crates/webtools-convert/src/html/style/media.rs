//! Media queries, as a laptop's screen in light mode answers them.

use cssparser::{ParseError, Parser, Token};

const WIDTH: f32 = 1280.0;
const HEIGHT: f32 = 800.0;
const PIXELS_PER_EM: f32 = 16.0;

/// Whether the value of a `media` attribute applies.
pub(super) fn attribute_applies(media: &str) -> bool {
    applies(&mut Parser::new(media))
}

/// Whether any query of a list holds. An empty list does.
pub(super) fn applies(input: &mut Parser<'_>) -> bool {
    input.is_exhausted() || input.parse_comma_separated_ignoring_errors(condition).contains(&true)
}

fn condition(input: &mut Parser<'_>) -> Result<bool, ParseError<()>> {
    let (mut is_negated, mut needs_any, mut terms) = (false, false, Vec::new());
    while let Ok(token) = input.next() {
        match token {
            Token::Ident(word) => match word.to_ascii_lowercase().as_str() {
                "not" => is_negated = true,
                "or" => needs_any = true,
                "only" | "and" => {}
                medium => terms.push(matches!(medium, "screen" | "all")),
            },
            Token::ParenthesisBlock => terms.push(input.parse_nested_block(in_parentheses)?),
            _ => return Err(ParseError::unexpected_token()),
        }
    }
    Ok(is_negated != if needs_any { terms.contains(&true) } else { !terms.contains(&false) })
}

fn in_parentheses(input: &mut Parser<'_>) -> Result<bool, ParseError<()>> {
    let start = input.state();
    let is_nested = matches!(input.next()?, Token::ParenthesisBlock);
    input.reset(&start);
    if is_nested {
        return condition(input);
    }
    let (mut name, mut keyword, mut bounds) = (String::new(), String::new(), Vec::new());
    // In `600px <= width < 900px`, the sign that came last and whether the name has been passed.
    let mut is_less = false;
    let mut leading = None;
    while let Ok(token) = input.next() {
        match *token {
            Token::Ident(ref word) if name.is_empty() => {
                name = word.to_ascii_lowercase();
                bounds.extend(leading.map(|pixels| (pixels, is_less)));
                is_less = name.starts_with("max-");
            }
            Token::Ident(ref word) => keyword = word.to_ascii_lowercase(),
            Token::Delim(sign @ ('<' | '>')) => is_less = sign == '<',
            Token::Dimension { value, .. } | Token::Number { value, .. } => {
                let is_em = matches!(token, Token::Dimension { unit, .. } if unit.ends_with("em"));
                let pixels = if is_em { value * PIXELS_PER_EM } else { value };
                match name.is_empty() {
                    true => leading = Some(pixels),
                    false => bounds.push((pixels, !is_less)),
                }
            }
            _ => {}
        }
    }
    let fits = |size: f32| {
        let holds =
            |&(bound, is_least): &(f32, bool)| if is_least { size >= bound } else { size <= bound };
        !bounds.is_empty() && bounds.iter().all(holds)
    };
    Ok(match name.rsplit('-').next() {
        Some("width") => fits(WIDTH),
        Some("height") => fits(HEIGHT),
        _ => matches!(
            keyword.as_str(),
            "light" | "no-preference" | "hover" | "fine" | "landscape" | "enabled"
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_are_answered_for_a_wide_screen() {
        let holding = [
            "",
            "all",
            "print, SCREEN",
            "only screen and (min-width: 48em)",
            "(width >= 64rem)",
            "(600px <= width < 1400px)",
            "not print",
            "not all and (min-width: 2000px)",
            "((max-width: 10px) or (hover: hover))",
        ];
        let failing = [
            "print",
            "(max-width: 767.98px)",
            "(min-width: 768px) and (max-width: 991px)",
            "(width < 600px)",
            "(900px > width)",
            "(prefers-color-scheme: dark)",
            "(min-width: calc(1px + 2em))",
            "}{",
        ];
        holding.iter().for_each(|query| assert!(attribute_applies(query), "{query}"));
        failing.iter().for_each(|query| assert!(!attribute_applies(query), "{query}"));
    }
}
