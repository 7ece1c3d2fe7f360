//! Keeping superscripts apart, so that 12 with footnote 3 reads `12^3` and never `123`.
//!
//! unpdf flags them in running text, but not in tables or headings.

use std::collections::{HashMap, HashSet};

use unpdf::parser::TextSpan;

use super::page::PdfBlock;

/// The superscripts of one page.
#[derive(Debug)]
pub(super) struct Superscripts {
    /// Each word that ends in one: as glued together, and as marked.
    words: HashMap<String, String>,
    /// Each one's word, or `None` if it is on several.
    bases: HashMap<String, Option<String>>,
}

impl Superscripts {
    /// Marks the superscripts among `spans`, which are in drawing order.
    pub(super) fn mark(spans: &mut Vec<TextSpan>) -> Self {
        join_pieces(spans);
        let (mut words, mut bases) = (HashMap::new(), HashMap::new());
        for at in 1..spans.len() {
            let (base, script) = (&spans[at - 1], &spans[at]);
            if is_superscript(base, script) {
                let word = last_word(&spans[..at]);
                let marked = raised(&script.text);
                let glued = format!("{word}{}", script.text.trim());
                words.insert(glued, format!("{word}{}", marked.trim()));
                let base = bases.entry(script.text.trim().to_owned());
                base.and_modify(|base| *base = None).or_insert_with(|| Some(word));
                spans[at].text = marked;
            }
        }
        if !words.is_empty() {
            // If the page has a real 123 as well, there is no telling which is which.
            let real: HashSet<_> = spans.iter().flat_map(|s| s.text.split_whitespace()).collect();
            words.retain(|glued, _| !real.contains(glued.as_str()));
        }
        Self { words, bases }
    }

    /// Marks the superscripts in text that was put together without them.
    pub(super) fn restore(&self, text: &str) -> String {
        let words = text.split(' ').map(|word| {
            let bare = word.trim_end_matches([')', ']', ',', '.', ';', ':']);
            match self.words.get(bare) {
                Some(marked) => format!("{marked}{}", &word[bare.len()..]),
                None => word.to_owned(),
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// Puts back on its word a mark that was raised so far that it became a paragraph.
    pub(super) fn reattach(&self, blocks: &mut Vec<PdfBlock>) {
        blocks.dedup_by(|block, before| {
            let PdfBlock::Paragraph(mark) = before else { return false };
            let (PdfBlock::Paragraph(text) | PdfBlock::Item(_, text) | PdfBlock::Heading(_, text)) =
                block
            else {
                return false;
            };
            let Some(Some(base)) = self.bases.get(mark.trim()) else { return false };
            let mut words: Vec<_> = text.split(' ').map(str::to_owned).collect();
            let mut places = words.iter_mut().filter(|word| *word == base && !base.is_empty());
            let (Some(word), None) = (places.next(), places.next()) else { return false };
            *word += &raised(mark.trim());
            *text = words.join(" ");
            std::mem::swap(block, before);
            true
        });
    }
}

/// The word that `spans` end with, which kerning may have cut into several.
fn last_word(spans: &[TextSpan]) -> String {
    const LONGEST: usize = 20;
    let touching = spans.array_windows().rev().take(LONGEST).take_while(|[a, b]| {
        (b.x - a.x - a.width).abs().max((b.y - a.y).abs()) < 0.12 * b.font_size
    });
    let pieces = &spans[spans.len() - 1 - touching.count()..];
    let text: String = pieces.iter().map(|span| span.text.as_str()).collect();
    text.rsplit(char::is_whitespace).next().unwrap_or_default().to_owned()
}

/// Makes one span of a superscript that changes font on the way, as `n+1` does.
fn join_pieces(spans: &mut Vec<TextSpan>) {
    let mut joined: Vec<TextSpan> = Vec::with_capacity(spans.len());
    for span in spans.drain(..) {
        match joined.as_mut_slice() {
            [.., base, script]
                if is_superscript(base, script)
                    && span.font_size < 0.85 * base.font_size
                    && (span.y - script.y).abs() < 0.1 * span.font_size
                    && (span.x - script.x - script.width).abs() < 0.3 * span.font_size =>
            {
                script.text += &span.text;
                script.width = span.x + span.width - script.x;
            }
            _ => joined.push(span),
        }
    }
    *spans = joined;
}

fn is_superscript(base: &TextSpan, script: &TextSpan) -> bool {
    let em = base.font_size;
    script.font_size < 0.85 * em
        && (0.15 * em..0.8 * em).contains(&(script.y - base.y))
        && (-0.5 * em..0.3 * em).contains(&(script.x - base.x - base.width))
}

/// `^3`. Signs such as `*` and `†` cannot be mistaken for part of a word, and stay as they are.
pub(super) fn raised(text: &str) -> String {
    let script = text.trim();
    if !script.contains(char::is_alphanumeric) {
        text.to_owned()
    } else if script.chars().skip(1).any(|c| matches!(c, ' ' | '+' | '−' | '/')) {
        text.replacen(script, &format!("^({script})"), 1)
    } else {
        text.replacen(script, &format!("^{script}"), 1)
    }
}
