//! Recognises the pages that bot filters serve in place of the real one.
//!
//! Some come with a 2xx status, and would otherwise be read as content. Markers in a body count
//! only as markup, so that an article about these products is still read.

use memchr::{memmem, memrchr2};
use reqwest::header::HeaderMap;

use crate::converter::{ConvertRequest, Kind};
use crate::fetch::{FetchError, FetchErrorCode};

/// Vendor, header, and the values that mean a challenge.
const HEADERS: &[(&str, &str, &[&str])] = &[
    ("Cloudflare", "cf-mitigated", &["challenge"]),
    ("AWS WAF", "x-amzn-waf-action", &["challenge", "captcha"]),
    ("Vercel", "x-vercel-mitigated", &["challenge", "deny"]),
    ("DataDome", "x-dd-b", &["1", "2"]),
];

/// Challenge pages are small, which also bounds the search.
const LARGEST_CHALLENGE: usize = 200_000;

pub(super) fn check_headers(headers: &HeaderMap) -> Result<(), FetchError> {
    let is_sent = |name: &str, values: &[&str]| {
        let sent = headers.get(name).map(|value| value.as_bytes()).unwrap_or_default();
        values.iter().any(|value| sent.eq_ignore_ascii_case(value.as_bytes()))
    };
    blocked_by(HEADERS.iter().find(|(_, name, values)| is_sent(name, values)).map(|entry| entry.0))
}

pub(super) fn check_body(status: u16, body: &ConvertRequest) -> Result<(), FetchError> {
    let is_candidate = body.bytes().len() <= LARGEST_CHALLENGE && body.kind() == Kind::Html;
    blocked_by(is_candidate.then(|| vendor(status, body.bytes())).flatten())
}

fn vendor(status: u16, html: &[u8]) -> Option<&'static str> {
    let is_refusal = matches!(status, 403 | 429 | 503);
    let before =
        |marker: &'static str| memmem::find_iter(html, marker).take(8).map(|at| &html[..at]);
    let in_tag = |marker| {
        before(marker).any(|text| memrchr2(b'<', b'>', text).is_some_and(|at| text[at] == b'<'))
    };
    let in_script = |marker| {
        before(marker)
            .any(|text| memmem::rfind(text, b"<script") > memmem::rfind(text, b"</script"))
    };
    if in_tag("id=\"anubis_challenge\"") || in_tag("src=\"/.within.website/x/cmd/anubis/") {
        Some("Anubis")
    } else if is_refusal && in_script("_cf_chl_opt") {
        Some("Cloudflare")
    } else if is_refusal && (in_tag("captcha-delivery.com") || in_script("captcha-delivery.com")) {
        Some("DataDome")
    } else {
        None
    }
}

fn blocked_by(vendor: Option<&str>) -> Result<(), FetchError> {
    let Some(vendor) = vendor else { return Ok(()) };
    Err(FetchError::new(
        FetchErrorCode::Blocked,
        format!("the site answered with a bot challenge ({vendor})"),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_count_as_markup_and_not_as_words() {
        let cases = [
            (200, r#"<script id="anubis_challenge" type="application/json">"#, Some("Anubis")),
            (200, r#"<img src="/.within.website/x/cmd/anubis/static/no.webp">"#, Some("Anubis")),
            (200, r#"<code>&lt;script id="anubis_challenge"&gt;</code>"#, None),
            (403, "<script>window._cf_chl_opt={}</script>", Some("Cloudflare")),
            (403, "<script></script><p>It sets _cf_chl_opt</p>", None),
            (403, r#"<script src="https://ct.captcha-delivery.com/c.js">"#, Some("DataDome")),
            (200, r#"<script src="https://ct.captcha-delivery.com/c.js">"#, None),
        ];
        for (status, html, expected) in cases {
            assert_eq!(vendor(status, html.as_bytes()), expected, "{html}");
        }
    }
}
