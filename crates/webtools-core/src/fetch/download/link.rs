//! The `Link` header, after RFC 8288.

/// The first target, as written, that has this relation to the response itself.
pub(super) fn target<'a>(mut header: &'a str, relation: &str) -> Option<&'a str> {
    loop {
        let (target, rest) = header.split_once('<')?.1.split_once('>')?;
        let parameters = split_unquoted(rest, ',').next()?;
        let value = |wanted: &str| {
            let mut pairs = split_unquoted(parameters, ';').filter_map(|part| part.split_once('='));
            let (_, value) = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))?;
            Some(value.trim().trim_matches(['"', '\'']))
        };
        let mut relations = value("rel").unwrap_or_default().split_whitespace();
        // An anchor makes the link one from some other resource.
        if relations.any(|own| own.eq_ignore_ascii_case(relation)) && value("anchor").is_none() {
            return Some(target.trim());
        }
        header = &rest[parameters.len()..];
    }
}

fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.split(move |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && is_quoted && !is_escaped;
        c == separator && !is_quoted
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_count_only_outside_addresses_and_quotes() {
        let cases = [
            (r#"</1>; rel="prev", </3?a=1,2;b>; rel="next""#, Some("/3?a=1,2;b")),
            ("</3>;REL=Next,</9>;rel=last", Some("/3")),
            (r#"</3>; title="a, \"b\"; rel=up"; rel="last next""#, Some("/3")),
            (r#"</1>; title="x, </2>; rel=next"; rel=prev"#, None),
            (r#"</3>; rel=next; anchor="/other", </4>; rel=next"#, Some("/4")),
            ("</3>; rel=next-archive, </4>, <", None),
        ];
        for (header, expected) in cases {
            assert_eq!(target(header, "next"), expected, "{header}");
        }
    }
}
