//! Finding the place that a URL's fragment names.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::Page;
use super::index::read_heading;
use crate::fetch::contract::PdfPage;

/// Bounds the time that a miss takes on a page that is nothing but headings.
const MAX_SLUGS: usize = 50_000;

impl Page {
    /// The offset that a fragment, without its `#`, points at: an element's id, a Markdown
    /// heading's slug, or a PDF's `page=N`.
    pub fn locate(&self, fragment: &str) -> Option<usize> {
        // Browsers put text to highlight after `:~:`.
        let written = fragment.split(":~:").next().unwrap_or_default();
        let name = percent_decode_str(written).decode_utf8_lossy();
        // An id after the last of the content, as in a dropped footer, has nothing to show.
        let has_text = |offset: &usize| *offset < self.index().total_chars;
        let anchor = |id: &str| self.converted.anchors.get(id).copied().filter(has_text);
        anchor(written)
            .or_else(|| anchor(&name))
            .or_else(|| anchor(&PdfPage::in_fragment(written)?.to_string()))
            // GitHub and GitLab prefix the ids in rendered files, and undo it with a script.
            .or_else(|| anchor(&format!("user-content-{name}")))
            .or_else(|| self.locate_heading(&name))
            .or_else(|| (name.is_empty() || name.eq_ignore_ascii_case("top")).then_some(0))
    }

    fn locate_heading(&self, name: &str) -> Option<usize> {
        let (text, index) = (self.content(), self.index());
        let wanted = Some(slug(name)).filter(|slug| !slug.is_empty())?;
        let mut repeats = HashMap::new();
        let found = index.headings.iter().take(MAX_SLUGS).find(|&range| {
            let heading = read_heading(&text[range.clone()]);
            let plain = slug(&heading.title);
            let repeat = *repeats.entry(plain.clone()).and_modify(|count| *count += 1).or_insert(0);
            let numbered = if repeat == 0 { plain } else { format!("{plain}-{repeat}") };
            heading.id.as_deref() == Some(name) || numbered == wanted
        });
        found.map(|range| index.offset_of(text, range.start))
    }
}

/// Site generators disagree on punctuation, so a slug keeps only words, joined by single hyphens.
fn slug(title: &str) -> String {
    let kept =
        title.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
    kept.split([' ', '-', '_']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fragments_find_their_place() {
        let text =
            "é\n\n# What's `new` & [why](a)?\n\n## Use\n\n## Use\n\n## Marée {#tide}\n\n[Page 2]\n";
        let page = Page::markdown("https://a.test/", text);
        let mut converted = page.converted().clone();
        let marker = text.chars().position(|c| c == 'P').unwrap() - 1;
        converted
            .anchors
            .extend(["page=2", "user-content-x", "method.é"].map(|id| (id.into(), marker)));
        let page = page.with_converted(converted);
        let cases = [
            ("whats-new--why", "# What"),
            ("Use", "## Use\n\n## Use"),
            ("use-1", "## Use\n\n## Mar"),
            ("tide", "## Mar"),
            ("mar%C3%A9e:~:text=a", "## Mar"),
            ("page=2&zoom=50", "[Page"),
            ("x", "[Page"),
            ("method.%C3%A9", "[Page"),
            ("top", "é"),
            (":~:text=a", "é"),
        ];
        for (fragment, start) in cases {
            let window = page.window(page.locate(fragment).expect(fragment), 100);
            assert!(window.content.starts_with(start), "{fragment}: {}", window.content);
        }
        assert_eq!(page.locate("use-2"), None);
    }
}
