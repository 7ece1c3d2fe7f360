//! What several targets assert.

use url::Url;
use webtools_convert::Converted;
use webtools_core::fetch::FetchOutput;

/// The title and the metadata keep to the forms that the manual gives, and anchors to the content.
pub fn assert_sound(page: &Converted) {
    let chars = page.content.chars().count();
    assert!(page.anchors.values().all(|&offset| offset <= chars), "{page:?}");
    let facts = &page.metadata;
    let fields = serde_json::to_value(facts).unwrap();
    let values = fields.as_object().unwrap().values().map(|value| value.as_str().unwrap());
    for line in values.chain(page.title.as_deref()) {
        assert!(!line.is_empty() && line.len() <= 2000, "{line:?}");
        assert!(!line.contains(char::is_control), "{line:?}");
    }
    let addresses =
        [&facts.canonical_url, &facts.next_page, &facts.previous_page, &facts.contents_page];
    for address in addresses.into_iter().flatten() {
        let is_web = |url: Url| matches!(url.scheme(), "http" | "https");
        assert!(Url::parse(address).is_ok_and(is_web), "{address}");
    }
    let days =
        [&facts.published, &facts.modified].map(|date| date.as_ref().map(|date| &date[..10]));
    for day in days.iter().flatten() {
        assert_eq!(day.replace(|c: char| c.is_ascii_digit(), "0"), "0000-00-00");
    }
    if let [Some(published), Some(modified)] = days {
        assert!(published <= modified, "{facts:?}");
    }
}

/// Nothing closes the wrapper before the end of the model's text.
pub fn assert_wrapped(output: &FetchOutput) {
    let text = output.render().to_lowercase();
    let close = "</untrusted_web_content>";
    assert_eq!(text.find(close), Some(text.len() - close.len()), "{text}");
}
