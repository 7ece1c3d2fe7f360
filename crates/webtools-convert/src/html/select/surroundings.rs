//! The sets of blocks that a block is judged with: its containers, its section, its record and its likes.

use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;

use super::layout::Layout;
use super::network::Groups;
use super::records::Records;
use super::signs::Signs;

pub(super) struct Surroundings {
    /// For each block: the three narrowest containers that it shares with others, then the
    /// narrowest that hold a twentieth and a quarter of the page.
    pub containers: Vec<Vec<usize>>,
    /// The latest heading at or before each block.
    pub headings: Vec<Option<usize>>,
    /// From that heading to the next.
    pub sections: Vec<Range<usize>>,
    /// For each block, the first that has the same path.
    pub first_alike: Vec<usize>,
    /// For each block, the first that has the same text.
    pub first_copy: Vec<usize>,
    pub records: Records,
    pub signs: Vec<Signs>,
}

impl Surroundings {
    pub(super) fn new(layout: &Layout<'_>) -> Self {
        let (all, count) = (&layout.containers, layout.blocks.len());
        let widen = |inner: &Vec<usize>| Some(inner.iter().map(|&it| all[it].wider).collect());
        let group = |&home: &usize| if all[home].blocks.len() > 1 { home } else { all[home].wider };
        let groups = layout.homes.iter().map(group).collect();
        let mut containers: Vec<Vec<_>> =
            std::iter::successors(Some(groups), widen).take(3).collect();
        for least in [0.05, 0.25] {
            let mut chosen = vec![0; all.len()];
            for (index, container) in all.iter().enumerate() {
                let is_enough = container.share >= least && container.blocks.len() > 1;
                chosen[index] = if is_enough { index } else { chosen[container.parent] };
            }
            containers.push(layout.homes.iter().map(|&home| chosen[home]).collect());
        }
        let (mut headings, mut sections) = (Vec::new(), Vec::new());
        let mut start = 0;
        for end in (1..=count).filter(|&it| it == count || layout.heading_level(it).is_some()) {
            headings.resize(end, layout.heading_level(start).map(|_| start));
            sections.resize(end, start..end);
            start = end;
        }
        let first_alike = firsts((0..count).map(|block| layout.home(block).path));
        let first_copy = firsts((0..count).map(|block| layout.blocks.text(block)));
        let records = Records::new(layout, &first_alike);
        let signs = (0..count).map(|block| Signs::of(layout.blocks.text(block))).collect();
        Self { containers, headings, sections, first_alike, first_copy, records, signs }
    }

    pub(super) fn groups(&self, layout: &Layout<'_>) -> Groups {
        let firsts = vec![
            firsts(self.containers[0].iter()),
            firsts(self.containers[3].iter()),
            self.first_alike.clone(),
            firsts(
                (0..self.sections.len())
                    .map(|it| self.records.of(it).map(|record| record.container).ok_or(it)),
            ),
            self.sections.iter().map(|section| section.start).collect(),
            vec![0; self.sections.len()],
        ];
        Groups { firsts, weights: layout.blocks.all.iter().map(|it| it.length.sqrt()).collect() }
    }
}

/// For each key, the index at which it first occurs.
fn firsts<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = K>) -> Vec<usize> {
    let mut first = HashMap::with_capacity_and_hasher(keys.len(), Default::default());
    keys.enumerate().map(|(index, key)| *first.entry(key).or_insert(index)).collect()
}
