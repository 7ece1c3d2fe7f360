//! From what tesseract saw to words that are worth setting: level and of even size.

use unpdf::parser::backend::PageBox;

use crate::documents::pdf::page::Scan;
use crate::ocr::hocr::{Bounds, Line, Sheet};

/// Lengths are in pixels from the top left.
pub(super) struct Words {
    pub(super) width: f32,
    pub(super) height: f32,
    pub(super) placed: Vec<Placed>,
    pub(super) rules: Vec<Bounds>,
    body_size: f32,
}

pub(super) struct Placed {
    pub(super) text: String,
    pub(super) left: f32,
    pub(super) right: f32,
    pub(super) baseline: f32,
    pub(super) size: f32,
}

impl Words {
    pub(super) fn upright(mut sheet: Sheet, mut rules: Vec<Bounds>, part: Scan) -> Self {
        // Beside a page's own text, the words have to stay where they are.
        let may_move = part == Scan::Whole;
        let angle = if may_move { angle(&sheet) } else { 0 };
        for _ in 0..angle / 90 {
            turn_right(&mut sheet, &mut rules);
        }
        sheet.lines.retain(|line| line.angle == 0);
        let slope = if may_move { median(&sheet, |line| line.slope) } else { 0.0 };
        let level = |x: f32, y: f32| {
            (x + slope * (y - sheet.height / 2.0), y - slope * (x - sheet.width / 2.0))
        };
        let body_size = body_size(&sheet).max(1.0);
        let placed = sheet.lines.iter().flat_map(|line| {
            // Measured sizes wander, which would make a heading of every taller line.
            let is_body = (0.7..1.15).contains(&(line.size / body_size));
            let size = if is_body { body_size } else { line.size };
            let [start, _, _, foot] = line.bounds;
            let (_, baseline) = level(start, foot + line.baseline);
            line.words.iter().map(move |word| {
                let [left, _, right, _] = word.bounds.map(|x| level(x, foot).0);
                Placed { text: word.text.clone(), left, right, baseline, size }
            })
        });
        for [left, top, right, bottom] in &mut rules {
            let (x, y) = ((*left + *right) / 2.0, (*top + *bottom) / 2.0);
            let (dx, dy) = (level(x, y).0 - x, level(x, y).1 - y);
            [*left, *top, *right, *bottom] = [*left + dx, *top + dy, *right + dx, *bottom + dy];
        }
        let placed = placed.collect();
        Self { width: sheet.width, height: sheet.height, placed, rules, body_size }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }

    /// A page of the image's shape, on which its text has the usual size that layout expects.
    pub(super) fn paper(&self) -> PageBox {
        let scale = 10.0 / self.body_size;
        PageBox { llx: 0.0, lly: 0.0, urx: self.width * scale, ury: self.height * scale }
    }
}

/// How far most of the text is turned to the left, in degrees.
pub(super) fn angle(sheet: &Sheet) -> u16 {
    median(sheet, |line| line.angle.into()) as u16 % 360
}

/// Zero if there are no words.
pub(super) fn body_size(sheet: &Sheet) -> f32 {
    median(sheet, |line| line.size)
}

/// Over words, so that long lines count for more.
fn median(sheet: &Sheet, measure: impl Fn(&Line) -> f32) -> f32 {
    let values = sheet.lines.iter().flat_map(|line| vec![measure(line); line.words.len()]);
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

fn turn_right(sheet: &mut Sheet, rules: &mut [Bounds]) {
    let height = sheet.height;
    let turn = |[left, top, right, bottom]: Bounds| [height - bottom, left, height - top, right];
    for line in &mut sheet.lines {
        (line.bounds, line.angle) = (turn(line.bounds), (line.angle + 270) % 360);
        line.words.iter_mut().for_each(|word| word.bounds = turn(word.bounds));
    }
    rules.iter_mut().for_each(|rule| *rule = turn(*rule));
    (sheet.width, sheet.height) = (sheet.height, sheet.width);
}
