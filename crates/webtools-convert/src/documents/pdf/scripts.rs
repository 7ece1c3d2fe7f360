//! Keeping superscripts apart, so that 12 with footnote 3 reads `12^3` and never `123`.
//!
//! unpdf flags them in running text, but not in tables or headings.

use std::collections::{HashMap, HashSet};

use unpdf::parser::TextSpan;

/// The words of one page that end in a superscript: as glued together, and as marked.
#[derive(Debug)]
pub(super) struct Superscripts(HashMap<String, String>);

impl Superscripts {
    /// Marks the superscripts among `spans`, which are in drawing order.
    pub(super) fn mark(spans: &mut [TextSpan]) -> Self {
        let mut words = HashMap::new();
        for at in 1..spans.len() {
            let (base, script) = (&spans[at - 1], &spans[at]);
            if is_superscript(base, script) {
                let word = base.text.rsplit(char::is_whitespace).next().unwrap_or_default();
                let marked = raised(&script.text);
                let glued = format!("{word}{}", script.text.trim());
                words.insert(glued, format!("{word}{}", marked.trim()));
                spans[at].text = marked;
            }
        }
        if !words.is_empty() {
            // If the page has a real 123 as well, there is no telling which is which.
            let real: HashSet<_> = spans.iter().flat_map(|s| s.text.split_whitespace()).collect();
            words.retain(|glued, _| !real.contains(glued.as_str()));
        }
        Self(words)
    }

    /// Marks the superscripts in text that was put together without them.
    pub(super) fn restore(&self, text: &str) -> String {
        let words = text.split(' ').map(|word| {
            let bare = word.trim_end_matches([')', ']', ',', '.', ';', ':']);
            match self.0.get(bare) {
                Some(marked) => format!("{marked}{}", &word[bare.len()..]),
                None => word.to_owned(),
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

fn is_superscript(base: &TextSpan, script: &TextSpan) -> bool {
    let em = base.font_size;
    script.font_size < 0.85 * em
        && (0.15 * em..0.7 * em).contains(&(script.y - base.y))
        && (-0.5 * em..0.3 * em).contains(&(script.x - base.x - base.width))
}

/// `^3`. Signs such as `*` and `†` cannot be mistaken for part of a word, and stay as they are.
pub(super) fn raised(text: &str) -> String {
    let script = text.trim();
    if !script.contains(char::is_alphanumeric) {
        text.to_owned()
    } else if script.contains(' ') {
        text.replacen(script, &format!("^({script})"), 1)
    } else {
        text.replacen(script, &format!("^{script}"), 1)
    }
}
