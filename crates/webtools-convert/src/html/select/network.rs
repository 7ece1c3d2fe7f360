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
    fn apply(&self, inputs: &[f32]) -> [f32; N] {
        let (rows, _) = self.0.as_chunks::<N>();
        let mut sums = rows[0];
        for (&input, weights) in inputs.iter().zip(&rows[1..]).filter(|(input, _)| **input != 0.0) {
            for (sum, weight) in sums.iter_mut().zip(weights) {
                *sum += input * weight;
            }
        }
        sums
    }

    fn rectified(&self, inputs: &[f32]) -> [f32; N] {
        self.apply(inputs).map(|sum| sum.max(0.0))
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
        assert_eq!(self.features, columns.names, "the features changed: run `cargo xtask train`");
        let mut inputs = Vec::new();
        let own = |block| {
            inputs.clear();
            inputs.extend(columns.row(block));
            self.own.rectified(&inputs)
        };
        let hidden: Vec<_> = (0..columns.rows()).map(own).collect();
        let summaries: Vec<_> = hidden.iter().map(|hidden| self.summary.apply(hidden)).collect();
        let means: Vec<_> =
            groups.firsts.iter().map(|it| means(it, &groups.weights, &summaries)).collect();
        let score = |block: usize| {
            inputs.clear();
            inputs.extend(hidden[block]);
            for neighbour in [block.wrapping_sub(1), block + 1] {
                inputs.extend(summaries.get(neighbour).unwrap_or(&[0.0; SUMMARY]));
            }
            for (firsts, means) in groups.firsts.iter().zip(&means) {
                inputs.extend(means[firsts[block]]);
            }
            let [logit] = self.score.apply(&self.joined.rectified(&inputs));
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
