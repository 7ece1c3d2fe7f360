//! Cuts a page into the passages that `find` ranks.

use std::ops::Range;

use super::blocks::{BlockKind, Markup, blocks};

/// Enough for a fact and its context, and small enough for several to fit in one answer.
const PASSAGE_BYTES: usize = 1000;
/// A code block, a line of code or a table row stays whole up to this size.
const LARGEST_WHOLE: usize = 5000;

#[derive(Debug)]
pub(super) struct Passage {
    pub(super) range: Range<usize>,
    /// The heading that the passage stands under, when that is in an earlier passage.
    pub(super) heading: Option<Range<usize>>,
}

pub(super) fn passages(text: &str, markup: Markup) -> Vec<Passage> {
    let mut all: Vec<Passage> = Vec::new();
    let mut heading = None;
    let mut follows_heading = false;
    for block in blocks(text, markup) {
        let is_heading = matches!(block.kind, BlockKind::Heading(_));
        for piece in pieces(text, block.range.clone(), block.kind) {
            let joins = |last: &&mut Passage| {
                let starts_section =
                    follows_heading && piece.start - last.range.start < PASSAGE_BYTES / 2;
                starts_section || (!is_heading && piece.end - last.range.start <= PASSAGE_BYTES)
            };
            match all.last_mut().filter(joins) {
                Some(last) => last.range.end = piece.end,
                None => all.push(Passage {
                    range: piece,
                    heading: heading.clone().filter(|_| !is_heading),
                }),
            }
            follows_heading = is_heading;
        }
        if is_heading {
            heading = Some(block.range);
        }
    }
    all
}

/// A block in parts that may each be shown alone.
fn pieces(
    text: &str,
    mut rest: Range<usize>,
    kind: BlockKind,
) -> impl Iterator<Item = Range<usize>> {
    let is_whole = kind == BlockKind::Code && rest.len() <= LARGEST_WHOLE;
    std::iter::from_fn(move || {
        let length = if is_whole { rest.len() } else { first_piece(&text[rest.clone()], kind) };
        rest.start += length;
        (length > 0).then(|| rest.start - length..rest.start)
    })
}

fn first_piece(text: &str, kind: BlockKind) -> usize {
    if text.len() <= PASSAGE_BYTES {
        return text.len();
    }
    let up_to = |bytes: usize| &text[..text.floor_char_boundary(bytes)];
    let room = up_to(PASSAGE_BYTES);
    let after_last =
        |marks: &[&str]| marks.iter().filter_map(|mark| Some(room.rfind(mark)? + mark.len())).max();
    let long_line = || {
        let line = up_to(LARGEST_WHOLE).split_inclusive('\n').next()?;
        let is_complete = line.ends_with('\n') || line.len() == text.len();
        (kind != BlockKind::Prose && is_complete).then_some(line.len())
    };
    after_last(&["\n"])
        .or_else(long_line)
        .or_else(|| after_last(&[". ", "? ", "! ", "。"]))
        .or_else(|| after_last(&[" ", "、", "，"]))
        .unwrap_or(room.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> Vec<&str> {
        passages(text, Markup::Markdown).into_iter().map(|passage| &text[passage.range]).collect()
    }

    #[test]
    fn a_section_starts_a_passage_with_its_heading() {
        assert_eq!(
            cut("# A\n## B\none\n\ntwo\n## C\nthree"),
            ["# A\n## B\none\n\ntwo\n", "## C\nthree"]
        );
    }

    #[test]
    fn code_blocks_and_rows_stay_whole() {
        let code = format!("```\n{}```\n", "let a = 1;\n\n".repeat(300));
        assert!(cut(&format!("Intro\n\n{code}\nOutro")).contains(&code.as_str()));
        let table = format!("|a|\n|-|\n{}", format!("|{}|\n", "Cell. ".repeat(300)).repeat(4));
        assert!(cut(&table).iter().all(|rows| rows.starts_with('|') && rows.ends_with("|\n")));
    }

    #[test]
    fn long_prose_is_cut_at_sentences_and_nothing_is_dropped() {
        let prose = "The tide turns at noon. ".repeat(200);
        assert!(cut(&prose).iter().all(|part| part.ends_with(". ") && part.len() <= PASSAGE_BYTES));
        let unbroken = "潮".repeat(3000);
        assert_eq!(cut(&unbroken).concat(), unbroken);
    }
}
