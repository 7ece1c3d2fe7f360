//! A page's lines as they were drawn, which is the evidence for mending its layout.

use unpdf::parser::TextSpan;

use crate::markup::letters;

/// The narrowest line of prose, in multiples of its type size. Newspapers set about 14.
const PROSE_EMS: f32 = 11.0;

/// Spans drawn one after another along one baseline.
#[derive(Debug)]
pub(super) struct Line {
    pub(super) first_span: usize,
    /// Its letters and digits, by which it can be found in text that has been laid out.
    pub(super) letters: String,
    pub(super) left: f32,
    pub(super) right: f32,
    pub(super) y: f32,
    pub(super) em: f32,
    pub(super) is_bold: bool,
    pub(super) is_starred: bool,
}

impl Line {
    pub(super) fn is_prose(&self) -> bool {
        self.right - self.left > PROSE_EMS * self.em
    }

    pub(super) fn is_beside(&self, other: &Self) -> bool {
        self.right <= other.left || other.right <= self.left
    }

    /// Whether `next` is the following line of the same column.
    pub(super) fn is_over(&self, next: &Self) -> bool {
        !self.is_beside(next) && (0.0..2.0 * self.em).contains(&(self.y - next.y))
    }
}

pub(super) fn of(spans: &[TextSpan]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for (first_span, span) in spans.iter().enumerate().filter(|(_, span)| !span.is_rotated()) {
        let (left, right, letters) = (span.x, span.x + span.width, letters(&span.text));
        let is_bold = span.is_bold || letters.is_empty();
        match lines.last_mut() {
            Some(line) if (line.y - span.y).abs() < 0.8 * line.em => {
                line.letters += &letters;
                line.left = line.left.min(left);
                line.right = line.right.max(right);
                line.is_bold &= is_bold;
            }
            _ => {
                let (y, em) = (span.y, span.font_size);
                let is_starred = span.text.trim_start().starts_with('*');
                lines.push(Line { first_span, letters, left, right, y, em, is_bold, is_starred });
            }
        }
    }
    lines
}

/// The type size that half of the page's letters reach.
pub(super) fn body_size(lines: &[Line]) -> f32 {
    let mut sizes: Vec<_> = lines.iter().map(|line| (line.em, line.letters.len())).collect();
    sizes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut left = sizes.iter().map(|(_, letters)| letters).sum::<usize>() / 2;
    let middle = sizes.iter().find(|(_, letters)| {
        left = left.saturating_sub(*letters);
        left == 0
    });
    middle.map_or(0.0, |(em, _)| *em)
}

/// Puts each large initial back at the start of its word, and says whether there was one.
pub(super) fn join_drop_caps(spans: &mut Vec<TextSpan>) -> bool {
    let count = spans.len();
    spans.dedup_by(|rest, initial| {
        let (letter, em) = (initial.text.trim(), rest.font_size);
        let is_drop_cap = letter.chars().count() == 1
            && letter.starts_with(char::is_uppercase)
            && rest.text.starts_with(char::is_alphabetic)
            && initial.font_size > 2.0 * em
            && (0.8 * em..initial.font_size).contains(&(rest.y - initial.y))
            && (-0.5 * em..1.5 * em).contains(&(rest.x - initial.x - initial.width));
        if is_drop_cap {
            let (text, width) = (format!("{letter}{}", rest.text), rest.x + rest.width - initial.x);
            *initial = TextSpan { text, x: initial.x, width, ..rest.clone() };
        }
        is_drop_cap
    });
    spans.len() < count
}
