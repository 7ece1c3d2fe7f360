//! Mending where paragraphs begin and end.

use std::collections::{HashMap, HashSet};

use super::lines::Line;
use super::page::PdfBlock;
use crate::markup::letters;

/// The letters by which either end of a line is recognised.
const LETTERS: usize = 16;

/// Joins a block that stops in mid-sentence to the one that carries on from the line under it.
pub(super) fn rejoin(blocks: &mut Vec<PdfBlock>, lines: &[Line]) {
    let follows = lines.array_windows().filter(|[above, line]| {
        above.is_prose() && above.is_over(line) && (above.em - line.em).abs() < 0.05 * line.em
    });
    let seams: HashMap<_, _> = follows
        .map(|[above, line]| ((ending(&above.letters), opening(&line.letters)), line))
        .collect();
    blocks.dedup_by(|block, before| {
        let PdfBlock::Paragraph(rest) = block else { return false };
        let is_heading = matches!(before, PdfBlock::Heading(..));
        let (PdfBlock::Paragraph(start) | PdfBlock::Item(_, start) | PdfBlock::Heading(_, start)) =
            before
        else {
            return false;
        };
        let carries_on = rest.starts_with(char::is_lowercase)
            && !start.trim_end().ends_with(['.', '?', '!', ':', ';'])
            && seams
                .get(&(ending(start), opening(rest)))
                .is_some_and(|line| !is_heading || line.letters == letters(rest));
        if carries_on {
            start.truncate(start.trim_end().len());
            start.extend([" ", rest]);
        }
        carries_on
    });
}

/// unpdf takes a note's star for a bullet, which would leave nothing to say what the note is on.
pub(super) fn keep_stars(blocks: &mut [PdfBlock], lines: &[Line]) {
    let starred = lines.iter().filter(|line| line.is_starred);
    let openings: HashSet<_> = starred.map(|line| opening(&line.letters)).collect();
    for block in blocks {
        if let PdfBlock::Item(None, text) = block
            && openings.contains(&opening(text))
        {
            *block = PdfBlock::Paragraph(format!("* {text}"));
        }
    }
}

/// unpdf passes over a paragraph that is marked by an indent alone.
pub(super) fn part_at_indents(blocks: Vec<PdfBlock>, lines: &[Line]) -> Vec<PdfBlock> {
    // Over a hanging indent, as in a list of references, the line is full.
    let indented = lines.array_windows().filter(|[above, line]| {
        above.is_over(line)
            && (0.7 * line.em..4.0 * line.em).contains(&(line.left - above.left))
            && above.right < line.right - 0.5 * line.em
    });
    let openings: HashSet<_> = indented.map(|[_, line]| opening(&line.letters)).collect();
    let parted = blocks.into_iter().flat_map(|block| match block {
        PdfBlock::Paragraph(text) if !openings.is_empty() => part(&text, &openings),
        block => vec![block],
    });
    parted.collect()
}

fn part(text: &str, openings: &HashSet<String>) -> Vec<PdfBlock> {
    let starts = text.match_indices(' ').map(|(at, _)| at + 1).filter(|&at| {
        // A quotation or a note's mark may close a sentence.
        let before =
            text[..at - 1].trim_end_matches(|c: char| "”’\")*†^".contains(c) || c.is_numeric());
        before.ends_with(['.', '?', '!']) && openings.contains(&opening(&text[at..]))
    });
    let edges: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    let parts = edges.array_windows().map(|[start, end]| text[*start..*end].trim_end());
    parts.map(|text| PdfBlock::Paragraph(text.to_owned())).collect()
}

fn opening(text: &str) -> String {
    text.chars().take(4 * LETTERS).filter(|c| c.is_alphanumeric()).take(LETTERS).collect()
}

/// Backwards, as it is only ever compared with another.
fn ending(text: &str) -> String {
    text.chars().rev().take(4 * LETTERS).filter(|c| c.is_alphanumeric()).take(LETTERS).collect()
}
