//! Lifting a table's rules out of a drawn page.
//!
//! tesseract skips or garbles words that rules enclose. Taken out of the picture and set beside the
//! words as lines, the same rules give the table its cells.

use std::ops::Range;

use image::RgbImage;

use crate::ocr::hocr::Bounds;

// In pixels, at about 200 to the inch.
/// A rule that is a little askew still stays in one row for this long.
const SHORTEST_RUN: usize = 32;
const SHORTEST_LEVEL_RULE: usize = 120;
const THICKEST: usize = 7;
/// A ledger has about a hundred.
const MOST_RULES: usize = 1_000;

/// Runs of ink that lie side by side.
struct Stroke {
    /// Each with its place across the stroke.
    runs: Vec<(usize, Range<usize>)>,
    along: Range<usize>,
}

impl Stroke {
    fn across(&self) -> Range<usize> {
        self.runs[0].0..self.runs[self.runs.len() - 1].0 + 1
    }

    fn middle(&self) -> f32 {
        (self.across().start + self.across().end) as f32 / 2.0
    }

    fn is_thin(&self) -> bool {
        self.runs.iter().map(|(_, run)| run.len()).sum::<usize>() <= THICKEST * self.along.len()
    }

    fn meets(&self, other: &Self) -> bool {
        let near = |a: Range<usize>, b: &Range<usize>| a.start <= b.end + 2 && b.start <= a.end + 2;
        near(self.across(), &other.along) && near(other.across(), &self.along)
    }
}

/// Whitens the rules, and gives each as bounds with no height or no width.
pub(super) fn lift(page: &mut RgbImage) -> Vec<Bounds> {
    let (width, height) = (page.width() as usize, page.height() as usize);
    let pixels = page.as_chunks_mut::<3>().0;
    let is_ink = |at: usize| pixels[at].iter().map(|c| u16::from(*c)).sum::<u16>() < 3 * 215;
    let mut level = thin_strokes(width, height, |x, y| is_ink(y * width + x));
    level.retain(|stroke| stroke.along.len() >= SHORTEST_LEVEL_RULE);
    level.truncate(MOST_RULES);
    // The stem of a large letter is as tall as a cell, but meets an underline at most.
    let mut upright = thin_strokes(height, width, |y, x| is_ink(y * width + x));
    upright.retain(|stroke| level.iter().filter(|rule| stroke.meets(rule)).nth(1).is_some());
    upright.truncate(MOST_RULES);

    for (y, run) in level.iter().flat_map(|rule| &rule.runs) {
        run.clone().for_each(|x| pixels[y * width + x] = [u8::MAX; 3]);
    }
    for (x, run) in upright.iter().flat_map(|rule| &rule.runs) {
        run.clone().for_each(|y| pixels[y * width + x] = [u8::MAX; 3]);
    }
    let ends = |rule: &Stroke| (rule.along.start as f32, rule.along.end as f32, rule.middle());
    let level = level.iter().map(ends).map(|(left, right, y)| [left, y, right, y]);
    let upright = upright.iter().map(ends).map(|(top, bottom, x)| [x, top, x, bottom]);
    level.chain(upright).collect()
}

/// Whether as much dark ink as makes a digit stands between two upright rules.
pub(super) fn enclose_ink(rules: &[Bounds], page: &RgbImage) -> bool {
    const DIGIT: usize = 60;
    let dark_in_row = |y: u32| {
        let crossing =
            rules.iter().filter(|[_, top, _, bottom]| (*top..*bottom).contains(&(y as f32)));
        let (left, right) = crossing.fold((u32::MAX, 0), |(left, right), [x, ..]| {
            (left.min(*x as u32), right.max(*x as u32))
        });
        (left..right).filter(|x| page.get_pixel(*x, y)[1] < 100).count()
    };
    (0..page.height()).map(dark_in_row).sum::<usize>() >= DIGIT
}

fn thin_strokes(length: usize, rows: usize, is_ink: impl Fn(usize, usize) -> bool) -> Vec<Stroke> {
    let (mut open, mut closed): (Vec<Stroke>, _) = (Vec::new(), Vec::new());
    for row in 0..rows {
        let mut start = 0;
        for end in (0..=length).filter(|&at| at == length || !is_ink(at, row)) {
            let run = std::mem::replace(&mut start, end + 1)..end;
            if run.len() < SHORTEST_RUN {
                continue;
            }
            let touches = |it: &&mut Stroke| it.along.start <= run.end && run.start <= it.along.end;
            match open.iter_mut().find(touches) {
                Some(stroke) => {
                    stroke.along = stroke.along.start.min(run.start)..stroke.along.end.max(run.end);
                    stroke.runs.push((row, run));
                }
                None => open.push(Stroke { along: run.clone(), runs: vec![(row, run)] }),
            }
        }
        closed.extend(open.extract_if(.., |it| it.across().end <= row).filter(Stroke::is_thin));
    }
    closed
}
