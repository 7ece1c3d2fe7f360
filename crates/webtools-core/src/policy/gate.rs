//! Puts a URL to the policy and the host's hook, and keeps what they said.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use url::Url;

use super::{Hop, Policy, PolicySettings, Refusal, UrlHook, Verdict, check_form};
use crate::setting::BuildError;

pub(crate) struct Gate {
    policy: Policy,
    hook: Option<Arc<dyn UrlHook>>,
}

// A gate has no state to be left half changed, and public types that hold a pass are unwind safe.
impl RefUnwindSafe for Gate {}

impl Gate {
    pub(crate) fn new(
        settings: &PolicySettings,
        hook: Option<Arc<dyn UrlHook>>,
    ) -> Result<Arc<Self>, BuildError> {
        Ok(Arc::new(Self { policy: Policy::new(settings)?, hook }))
    }

    /// For a source that has a policy of its own.
    pub(crate) fn open() -> Result<Arc<Self>, BuildError> {
        Self::new(&PolicySettings { allow_private_hosts: true, ..PolicySettings::default() }, None)
    }

    pub(crate) fn policy(&self) -> &Policy {
        &self.policy
    }

    pub(crate) fn has_hook(&self) -> bool {
        self.hook.is_some()
    }

    /// The allowed hosts, if they are few enough to tell a model and no hook may add to them.
    pub(crate) fn allowed_hosts(&self) -> Option<String> {
        self.policy.hosts.short_list().filter(|_| !self.has_hook())
    }

    /// Judges whether a URL may be read. `from` is the URL that led here.
    pub(crate) async fn admit(
        self: &Arc<Self>,
        url: &Url,
        from: Option<&Url>,
    ) -> Result<Pass, Refusal> {
        self.admit_hop(Hop::new(url, from.is_some()), from).await
    }

    pub(crate) async fn admit_hop(
        self: &Arc<Self>,
        hop: Hop,
        from: Option<&Url>,
    ) -> Result<Pass, Refusal> {
        let url = hop.target();
        check_form(url, from)?;
        let verdict = self.ask(&hop).await;
        match verdict {
            Verdict::Allow => {}
            Verdict::Refuse => return Err(Refusal::Hook),
            Verdict::Defer => self.policy.check_lists(url)?,
        }
        Ok(Pass { gate: Arc::clone(self), hop, verdict })
    }

    async fn ask(&self, hop: &Hop) -> Verdict {
        match &self.hook {
            Some(hook) => hook.judge(hop).await,
            None => Verdict::Defer,
        }
    }
}

/// One caller's leave to read one URL. It travels with the request, so that a hook, which may be
/// asking a person, is asked once.
#[derive(Clone)]
pub(crate) struct Pass {
    gate: Arc<Gate>,
    hop: Hop,
    verdict: Verdict,
}

impl Pass {
    pub(crate) fn hop(&self) -> &Hop {
        &self.hop
    }

    /// A wrapping source may change the URL, or hand the request to a source with another policy.
    pub(crate) fn is_for(&self, gate: &Arc<Gate>, url: &str) -> bool {
        Arc::ptr_eq(&self.gate, gate) && self.hop.url() == url
    }

    /// Whether the hook lifted the address rules.
    pub(crate) fn is_exempt(&self) -> bool {
        self.verdict == Verdict::Allow
    }

    /// Whether another caller might be told something else.
    pub(crate) fn is_personal(&self) -> bool {
        self.gate.has_hook()
    }

    /// Judges whether the host, as written, may be connected to.
    pub(crate) fn check_destination(&self) -> Result<(), Refusal> {
        if self.is_exempt() {
            Ok(())
        } else {
            self.gate.policy.check_destination(self.hop.target())
        }
    }

    /// Whether this caller would be told the same at every step of a trail.
    pub(crate) async fn covers(&self, trail: &Trail) -> bool {
        for step in &trail.0 {
            let is_own = self.is_for(&step.gate, step.hop.url());
            let verdict = if is_own { self.verdict } else { step.gate.ask(&step.hop).await };
            if verdict != step.verdict {
                return false;
            }
        }
        true
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.verdict.fmt(f)
    }
}

/// What the hook said on the way to a page. It is the only part of a policy that can change its
/// mind, or tell callers apart.
#[derive(Clone, Default)]
pub(crate) struct Trail(Vec<Pass>);

impl Trail {
    pub(crate) fn record(&mut self, pass: &Pass) {
        let is_same = |step: &Pass| {
            pass.is_for(&step.gate, step.hop.url())
                && (step.hop.is_redirect(), step.verdict) == (pass.hop.is_redirect(), pass.verdict)
        };
        if pass.is_personal() && !self.0.iter().any(is_same) {
            self.0.push(pass.clone());
        }
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|pass| self.record(pass));
    }

    /// About how much memory it holds.
    pub(crate) fn weight(&self) -> usize {
        self.0.iter().map(|pass| size_of::<Pass>() + pass.hop.url().len()).sum()
    }
}
