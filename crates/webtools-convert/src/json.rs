//! Indenting JSON.
//!
//! The text is respaced, not parsed into values and printed again, so every digit, escape,
//! duplicate key and key order stays as the server wrote it.

use serde::de::IgnoredAny;

/// Deeper than any real document; past it, indentation would be most of the output.
const MAX_DEPTH: usize = 64;
/// Indentation may make the text this many times longer, once it is past `ALWAYS_FITS` bytes.
const MAX_GROWTH: usize = 8;
const ALWAYS_FITS: usize = 100_000;

/// Indents by two spaces. `None` if the text is not JSON, or would grow out of proportion.
pub(crate) fn indent(json: &str) -> Option<String> {
    serde_json::from_str::<IgnoredAny>(json).ok()?;
    let longest = ALWAYS_FITS.max(json.len().saturating_mul(MAX_GROWTH));
    let mut out = String::with_capacity(json.len() * 2);
    let mut depth = 0;
    let mut rest = json.trim_start();
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_len(rest.as_bytes()));
        rest = after.trim_start();
        if matches!(token, "}" | "]") {
            depth -= 1;
            if !out.ends_with(['{', '[']) {
                new_line(&mut out, depth);
            }
        }
        out.push_str(token);
        match token {
            "{" | "[" => {
                depth += 1;
                if !rest.starts_with(['}', ']']) {
                    new_line(&mut out, depth);
                }
            }
            "," => new_line(&mut out, depth),
            ":" => out.push(' '),
            _ => {}
        }
        if depth > MAX_DEPTH || out.len() > longest {
            return None;
        }
    }
    Some(out)
}

/// The length of the token that starts a piece of valid JSON.
fn token_len(json: &[u8]) -> usize {
    let ends_word = |byte: &u8| b"{}[],:".contains(byte) || byte.is_ascii_whitespace();
    if json[0] != b'"' {
        return json.iter().position(ends_word).unwrap_or(json.len()).max(1);
    }
    let mut end = 1;
    while json[end] != b'"' {
        end += if json[end] == b'\\' { 2 } else { 1 };
    }
    end + 1
}

fn new_line(out: &mut String, depth: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", depth));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spacing_changes() {
        let json = r#" {"z":1.10,"a" : [ ],"z":{"q\"[":[1e400,"é, \\"]},"e":{}} "#;
        insta::assert_snapshot!(indent(json).unwrap(), @r#"
        {
          "z": 1.10,
          "a": [],
          "z": {
            "q\"[": [
              1e400,
              "é, \\"
            ]
          },
          "e": {}
        }
        "#);
    }

    #[test]
    fn invalid_deep_or_swelling_json_is_left_alone() {
        let nested =
            |depth, inner: &str| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
        assert_eq!(indent(r#"{"a": "#), None);
        assert_eq!(indent("1 2"), None);
        assert_eq!(indent(&nested(200_000, "")), None);
        assert_eq!(indent(&nested(60, &format!("{}1", "1,".repeat(10_000)))), None);
        assert!(indent(&nested(MAX_DEPTH, "1")).is_some());
    }
}
