//! The way to a page, kept so that it can be judged again for each caller.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Caller, Gate, Hop, Pass, Verdict};
use crate::digest::Digest;

#[derive(Clone, Default)]
pub(crate) struct Trail {
    /// Shared, since each read of a kept page clones it, and a rendered page has hundreds.
    steps: Arc<Vec<Step>>,
    /// The scope whose credentials or host lists shaped the page. No other may read it.
    pub(crate) owner: Option<Digest>,
    /// Whether the page must not leave this process.
    pub(crate) stays_here: bool,
}

#[derive(Clone)]
struct Step {
    gate: Arc<Gate>,
    hop: Hop,
    /// `Refuse` stands for a refusal by any rule.
    verdict: Verdict,
}

impl Trail {
    pub(super) fn record(
        &mut self,
        gate: &Arc<Gate>,
        hop: &Hop,
        verdict: Verdict,
        caller: &Caller,
    ) {
        self.owner = self.owner.or_else(|| caller.hand_in(hop));
        self.add(Step { gate: Arc::clone(gate), hop: hop.clone(), verdict });
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.steps, &other.steps) {
            other.steps.iter().for_each(|step| self.add(step.clone()));
        }
        self.restrict_as(other);
    }

    pub(crate) fn restrict_as(&mut self, other: &Self) {
        self.owner = self.owner.or(other.owner);
        self.stays_here |= other.stays_here;
    }

    fn add(&mut self, step: Step) {
        let is_same = |own: &Step| {
            own.hop.is_same(&step.hop)
                && own.verdict == step.verdict
                && Arc::ptr_eq(&own.gate, &step.gate)
        };
        if !self.steps.iter().any(is_same) {
            Arc::make_mut(&mut self.steps).push(step);
        }
    }

    /// Whether this caller would have gone the same way, with the same credentials. `pass` is its
    /// leave for the URL that it called with.
    pub(crate) async fn is_open_to(&self, caller: &Caller, pass: &Pass) -> bool {
        let is_own = match self.owner {
            Some(_) => caller.owners().any(|owner| owner == self.owner),
            None => self.steps.iter().all(|step| caller.hand_in(&step.hop).is_none()),
        };
        if !is_own {
            return false;
        }
        for Step { gate, hop, verdict } in self.steps.iter() {
            let now = match pass.is_for(gate, hop.url()) {
                true => pass.verdict,
                false => gate.rule(hop, caller).await.unwrap_or(Verdict::Refuse),
            };
            if now != *verdict {
                return false;
            }
        }
        true
    }

    /// Whether a hook may have refused something, with words that were meant for one caller.
    pub(crate) fn has_personal_refusal(&self) -> bool {
        self.steps.iter().any(|step| step.verdict == Verdict::Refuse && step.gate.has_hook())
    }

    /// About how much memory it holds.
    pub(crate) fn weight(&self) -> usize {
        self.steps.iter().map(|step| size_of::<Step>() + step.hop.url().len()).sum()
    }

    /// `None` if it must stay here, or if another process could not judge it as `gate`'s.
    pub(crate) fn to_stored(&self, gate: &Arc<Gate>) -> Option<Vec<StoredStep>> {
        let stored = |Step { gate: own, hop, verdict }: &Step| {
            Arc::ptr_eq(own, gate).then(|| StoredStep {
                url: hop.url().to_owned(),
                is_redirect: hop.is_redirect(),
                is_from_page: hop.is_from_page(),
                verdict: *verdict,
            })
        };
        if self.stays_here { None } else { self.steps.iter().map(stored).collect() }
    }

    /// `None` if it led anywhere that `gate` would not connect to.
    pub(crate) fn from_stored(
        steps: Vec<StoredStep>,
        gate: &Arc<Gate>,
        owner: Option<Digest>,
    ) -> Option<Self> {
        let step = |StoredStep { url, is_redirect, is_from_page, verdict }| {
            let url = Url::parse(&url).ok()?;
            let hop = if is_from_page { Hop::of_page(&url) } else { Hop::new(&url, is_redirect) };
            let may_connect =
                verdict != Verdict::Defer || gate.policy().check_destination(&url).is_ok();
            may_connect.then(|| Step { gate: Arc::clone(gate), hop, verdict })
        };
        Some(Self {
            steps: Arc::new(steps.into_iter().map(step).collect::<Option<_>>()?),
            owner,
            stays_here: false,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredStep {
    url: String,
    is_redirect: bool,
    is_from_page: bool,
    #[serde(with = "StoredVerdict")]
    verdict: Verdict,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Verdict", rename_all = "snake_case")]
enum StoredVerdict {
    Allow,
    Refuse,
    Defer,
}
