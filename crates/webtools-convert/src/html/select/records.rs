//! Finds the records of a page: cards, rows, posts, steps, and labels with their values.
//!
//! Records are siblings that one template wrote, so their blocks have the same paths. The sections
//! of a page builder share only their outer markup, and are no records.

use std::ops::Range;

use foldhash::HashMap;

use super::layout::Layout;

/// In blocks. Something longer is a section of its own, and may well hold records.
const LARGEST_RECORD: usize = 30;
/// The share of a record's blocks that must be built as in other records.
const LEAST_ALIKE: f32 = 0.6;

pub(super) struct Record {
    pub container: usize,
    pub blocks: Range<usize>,
    /// Its index in [`Records::sets`].
    pub set: usize,
}

#[derive(Default)]
pub(super) struct Records {
    /// In document order, an outer one before those in it.
    pub all: Vec<Record>,
    /// The records that one template wrote, by their indices.
    pub sets: Vec<Vec<usize>>,
    /// For each block, the innermost record that it is in.
    innermost: Vec<Option<usize>>,
}

impl Records {
    /// `first_alike` has, for each block, the first with the same path.
    pub(super) fn new(layout: &Layout<'_>, first_alike: &[usize]) -> Self {
        let containers = layout.containers.iter().enumerate();
        let candidates: Vec<_> = containers
            .filter(|(_, it)| it.twins >= 2.0 && (2..=LARGEST_RECORD).contains(&it.blocks.len()))
            .collect();
        // For each path of a candidate and each of a block: in how many candidates, and the last of them.
        let mut fields: HashMap<(u64, usize), (usize, usize)> = HashMap::default();
        for &(index, candidate) in &candidates {
            for block in candidate.blocks.clone() {
                let (count, last) = fields.entry((candidate.path, first_alike[block])).or_default();
                *count += usize::from(std::mem::replace(last, index) != index);
            }
        }
        let mut records = Self { innermost: vec![None; first_alike.len()], ..Self::default() };
        let mut sets = HashMap::default();
        for (container, candidate) in candidates {
            let blocks = candidate.blocks.clone();
            let alike = blocks
                .clone()
                .filter(|&it| fields[&(candidate.path, first_alike[it])].0 > 1)
                .count();
            if alike as f32 >= LEAST_ALIKE * blocks.len() as f32 {
                let set = *sets.entry(candidate.path).or_insert(records.sets.len());
                records.sets.resize(sets.len(), Vec::new());
                records.sets[set].push(records.all.len());
                records.innermost[blocks.clone()].fill(Some(records.all.len()));
                records.all.push(Record { container, blocks, set });
            }
        }
        records
    }

    /// The innermost record that a block is in.
    pub(super) fn of(&self, block: usize) -> Option<&Record> {
        self.innermost[block].map(|it| &self.all[it])
    }

    pub(super) fn members(&self, set: usize) -> impl Iterator<Item = &Record> + Clone {
        self.sets[set].iter().map(|&it| &self.all[it])
    }
}
