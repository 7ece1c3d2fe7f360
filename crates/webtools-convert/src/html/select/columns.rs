//! Numbers about blocks: the table that the network reads, and sums over any range of blocks.

use std::ops::Range;

/// A column for each feature and a row for each block.
pub(super) struct Columns {
    rows: usize,
    values: Vec<f32>,
    pub names: Vec<&'static str>,
}

impl Columns {
    pub(super) fn new(rows: usize) -> Self {
        Self { rows, values: Vec::with_capacity(rows * 224), names: Vec::new() }
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn row(&self, index: usize) -> impl Iterator<Item = f32> {
        self.values.chunks_exact(self.rows).map(move |column| column[index])
    }

    pub(super) fn add(&mut self, name: &'static str, value: impl FnMut(usize) -> f32) {
        self.names.push(name);
        self.values.extend((0..self.rows).map(value).map(squash));
    }

    /// Adds a column that has each range's value in it, a later range over an earlier, and zero
    /// elsewhere.
    pub(super) fn paint(
        &mut self,
        name: &'static str,
        ranges: impl Iterator<Item = (Range<usize>, f32)>,
    ) {
        let start = self.values.len();
        self.add(name, |_| 0.0);
        for (range, value) in ranges {
            self.values[start..][range].fill(squash(value));
        }
    }

    /// Adds the value of the block at each of the `distances`, or zero beyond the page.
    pub(super) fn add_neighbours(
        &mut self,
        name: &'static str,
        distances: &[isize],
        value: impl Fn(usize) -> f32,
    ) {
        let rows = self.rows;
        for &distance in distances {
            let neighbour = |row: usize| row.checked_add_signed(distance).filter(|&it| it < rows);
            self.add(name, |row| neighbour(row).map_or(0.0, &value));
        }
    }
}

/// Brings counts and shares to one scale, so that a page far larger than any in training is not far
/// outside it. A float's bits are nearly its logarithm, and much cheaper.
fn squash(value: f32) -> f32 {
    let bits = (1.0 + 4.0 * value.abs().min(100_000.0)).to_bits() - 1.0_f32.to_bits();
    (bits as f32 / (1 << 23) as f32).copysign(value)
}

/// Running totals of one quantity.
pub(super) struct Sums(Vec<f64>);

impl Sums {
    pub(super) fn new(values: impl Iterator<Item = f32>) -> Self {
        let totals = values.scan(0.0, |total, value| {
            *total += f64::from(value);
            Some(*total)
        });
        Self([0.0].into_iter().chain(totals).collect())
    }

    pub(super) fn over(&self, range: &Range<usize>) -> f32 {
        (self.0[range.end] - self.0[range.start]) as f32
    }

    pub(super) fn total(&self) -> f32 {
        self.over(&(0..self.0.len() - 1))
    }

    /// This quantity for each unit of `whole`, over a range.
    pub(super) fn per(&self, whole: &Self, range: &Range<usize>) -> f32 {
        ratio(self.over(range), whole.over(range))
    }
}

/// Zero where there is nothing to divide by.
pub(super) fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
