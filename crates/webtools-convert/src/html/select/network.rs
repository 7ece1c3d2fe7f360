//! A small neural network that scores blocks. `xtask/train/network.py` is its twin.
//!
//! The first layer reads a block alone and sums it up in a few numbers. The second reads it again
//! beside the summaries of its neighbours and of the groups that it belongs to.

use serde::Deserialize;

use super::columns::Columns;

const HIDDEN: usize = 48;
const SUMMARY: usize = 12;
const JOINED: usize = 32;

type Summary = [f32; SUMMARY];

#[derive(Default, Deserialize)]
pub(super) struct Scorer {
    /// The names of the features that it was trained on, in order.
    features: Vec<String>,
    own: Layer<HIDDEN>,
    summary: Layer<SUMMARY>,
    joined: Layer<JOINED>,
    score: Layer<1>,
}

/// `N` weights for each input, after `N` biases.
#[derive(Default, Deserialize)]
struct Layer<const N: usize>(Vec<f32>);

impl<const N: usize> Layer<N> {
    fn apply(&self, inputs: &Inputs) -> [f32; N] {
        let (rows, _) = self.0.as_chunks::<N>();
        let mut sums = rows[0];
        for &(index, input) in &inputs.live[..inputs.count] {
            for (sum, weight) in sums.iter_mut().zip(&rows[1 + usize::from(index)]) {
                *sum += input * weight;
            }
        }
        sums
    }

    fn rectified(&self, inputs: &Inputs) -> [f32; N] {
        self.apply(inputs).map(|sum| sum.max(0.0))
    }
}

/// The inputs of a layer that are not zero, each with its index. About half are zero, in no pattern
/// that a processor could predict, so they are sorted out without a branch.
struct Inputs {
    live: [(u8, f32); 256],
    count: usize,
}

impl Inputs {
    fn set(&mut self, values: impl IntoIterator<Item = f32>) -> &Self {
        let mut count = 0_u8;
        for (value, index) in values.into_iter().zip(0..u8::MAX) {
            self.live[usize::from(count)] = (index, value);
            count += u8::from(value != 0.0);
        }
        self.count = count.into();
        self
    }
}

/// The ways to group blocks, and how much each block counts in its groups.
#[cfg_attr(feature = "unstable-training", derive(Debug, Default, serde::Serialize))]
pub(super) struct Groups {
    /// For each way, and for each block, the first block of its group.
    pub firsts: Vec<Vec<usize>>,
    pub weights: Vec<f32>,
}

impl Scorer {
    /// For each block, the probability that it is content.
    pub(super) fn predict(&self, columns: &Columns, groups: &Groups) -> Vec<f32> {
        assert!(columns.names.len() < usize::from(u8::MAX), "too many features for `Inputs`");
        assert_eq!(self.features, columns.names, "the features changed: run `cargo xtask train`");
        let (mut inputs, mut joined) = (Inputs { live: [(0, 0.0); 256], count: 0 }, Vec::new());
        let own = |block| self.own.rectified(inputs.set(columns.row(block)));
        let hidden: Vec<_> = (0..columns.rows()).map(own).collect();
        let summaries: Vec<_> =
            hidden.iter().map(|&it| self.summary.apply(inputs.set(it))).collect();
        let means: Vec<_> =
            groups.firsts.iter().map(|it| means(it, &groups.weights, &summaries)).collect();
        let score = |block: usize| {
            joined.clear();
            joined.extend(hidden[block]);
            for neighbour in [block.wrapping_sub(1), block + 1] {
                joined.extend(summaries.get(neighbour).unwrap_or(&[0.0; SUMMARY]));
            }
            for (firsts, means) in groups.firsts.iter().zip(&means) {
                joined.extend(means[firsts[block]]);
            }
            let last = self.joined.rectified(inputs.set(joined.iter().copied()));
            let [logit] = self.score.apply(inputs.set(last));
            1.0 / (1.0 + (-logit).exp())
        };
        (0..columns.rows()).map(score).collect()
    }
}

/// The weighted mean of each group's summaries, at the index of its first block.
fn means(firsts: &[usize], weights: &[f32], summaries: &[Summary]) -> Vec<Summary> {
    let mut totals = vec![0.0; firsts.len()];
    for (&first, weight) in firsts.iter().zip(weights) {
        totals[first] += weight;
    }
    let mut means = vec![[0.0; SUMMARY]; firsts.len()];
    for ((&first, weight), summary) in firsts.iter().zip(weights).zip(summaries) {
        let share = weight / totals[first];
        for (mean, value) in means[first].iter_mut().zip(summary) {
            *mean += share * value;
        }
    }
    means
}
