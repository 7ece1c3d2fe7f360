//! Puts a URL to the caller's scope, the host's hook and the policy, in that order.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use url::Url;

use super::hook::Hearing;
use super::{
    Caller, Hop, HostFilter, Policy, PolicySettings, Refusal, UrlHook, Verdict, check_form,
};
use crate::Scope;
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
    pub(crate) fn allowed_hosts(&self, scope: Option<&Scope>) -> Option<String> {
        let any = HostFilter::default();
        let own = if self.has_hook() { &any } else { &self.policy.hosts };
        own.in_scope(scope).short_list()
    }

    /// Judges whether a URL may be read, and adds that to the caller's trail. `from` is the URL
    /// that led here.
    pub(crate) async fn admit(
        self: &Arc<Self>,
        hop: Hop,
        from: Option<&Url>,
        caller: &Caller,
    ) -> Result<Pass, Refusal> {
        check_form(hop.target(), from)?;
        let ruling = self.rule(&hop, caller).await;
        let verdict = ruling.clone().unwrap_or(Verdict::Refuse);
        caller.trail().record(self, &hop, verdict, caller);
        ruling.map(|verdict| Pass { gate: Arc::clone(self), hop, verdict })
    }

    pub(super) async fn rule(
        self: &Arc<Self>,
        hop: &Hop,
        caller: &Caller,
    ) -> Result<Verdict, Refusal> {
        if let Some(scope) = &caller.scope {
            scope.hosts().check(hop.target()).map_err(Refusal::by_scope)?;
        }
        let verdict = self.ask(hop, caller).await?;
        if verdict == Verdict::Defer {
            self.policy.check_lists(hop.target())?;
        }
        Ok(verdict)
    }

    async fn ask(self: &Arc<Self>, hop: &Hop, caller: &Caller) -> Result<Verdict, Refusal> {
        let Some(hook) = &self.hook else { return Ok(Verdict::Defer) };
        if let Some(ruling) = caller.recall(self, hop) {
            return ruling;
        }
        let hearing = Arc::new(Hearing::new(caller));
        let ruling = match hook.judge(&hop.at(&hearing)).await {
            Verdict::Refuse => Err(Refusal::Hook(hearing.reason())),
            verdict => Ok(verdict),
        };
        if hearing.has_waited() {
            caller.remember(self, hop, ruling.clone());
        }
        ruling
    }
}

/// One caller's leave to read one URL. It travels with the request, so that a hook is asked once.
#[derive(Clone)]
pub(crate) struct Pass {
    gate: Arc<Gate>,
    hop: Hop,
    pub(super) verdict: Verdict,
}

impl Pass {
    pub(crate) fn hop(&self) -> &Hop {
        &self.hop
    }

    /// A wrapping source may change the URL, or hand the request to a source with another policy.
    pub(crate) fn is_for(&self, gate: &Arc<Gate>, url: &str) -> bool {
        Arc::ptr_eq(&self.gate, gate) && self.hop.url() == url
    }

    /// Leave to read a page is leave to read the rules of its origin.
    pub(crate) fn for_robots_txt(&self) -> Self {
        let mut url = self.hop.target().clone();
        url.set_path("/robots.txt");
        url.set_query(None);
        Self { hop: Hop::new(&url, self.hop.is_redirect()), ..self.clone() }
    }

    /// Whether the hook lifted the address rules.
    pub(crate) fn is_exempt(&self) -> bool {
        self.verdict == Verdict::Allow
    }

    /// Judges whether the host, as written, may be connected to.
    pub(crate) fn check_destination(&self) -> Result<(), Refusal> {
        if self.is_exempt() {
            Ok(())
        } else {
            self.gate.policy.check_destination(self.hop.target())
        }
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.verdict.fmt(f)
    }
}
