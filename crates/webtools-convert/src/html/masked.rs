//! Text that Cloudflare has masked because it looks like an e-mail address, as `name@1.2` does.

const UNMASKING_PAGE: &str = "/cdn-cgi/l/email-protection";

/// The text behind a mask: a key and then each byte XORed with it, in hexadecimal.
pub(super) fn text(mask: &str) -> Option<String> {
    let byte = |at: usize| u8::from_str_radix(mask.get(at..at + 2)?, 16).ok();
    let key = byte(0)?;
    let bytes = (2..mask.len()).step_by(2).map(|at| Some(byte(at)? ^ key));
    String::from_utf8(bytes.collect::<Option<_>>()?).ok().filter(|text| !text.is_empty())
}

/// What a link to the unmasking page stands for: a `mailto:` address, or nothing.
pub(super) fn address(href: &str) -> Option<String> {
    let (page, mask) = href.split_once('#').unwrap_or((href, ""));
    let unmasked = || text(mask).map(|it| format!("mailto:{it}")).unwrap_or_default();
    page.ends_with(UNMASKING_PAGE).then(unmasked)
}
