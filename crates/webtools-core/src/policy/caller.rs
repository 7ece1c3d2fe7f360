//! One call, as all that is done for it knows it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Gate, Hop, Refusal, Trail, Verdict};
use crate::clock::Clock;
use crate::digest::Digest;
use crate::scope::{Scope, Tenant};

/// Clones share its clock and its records.
#[derive(Clone, Default)]
pub(crate) struct Caller {
    pub(crate) scope: Option<Scope>,
    pub(crate) clock: Clock,
    trail: Arc<Mutex<Trail>>,
    /// The rulings that it waited for, so that no person is asked twice.
    awaited: Arc<Mutex<Vec<Awaited>>>,
}

struct Awaited {
    gate: Arc<Gate>,
    hop: Hop,
    ruling: Result<Verdict, Refusal>,
}

impl Caller {
    pub(crate) fn new(scope: Option<Scope>) -> Self {
        Self { scope, ..Self::default() }
    }

    /// The same caller, setting out for one page.
    pub(crate) fn with_trail(&self, trail: Trail) -> Self {
        Self { trail: Arc::new(Mutex::new(trail)), ..self.clone() }
    }

    /// For requests that are the host's own, and no part of the page.
    pub(crate) fn aside(&self) -> Self {
        Self { scope: None, ..self.with_trail(Trail::default()) }
    }

    pub(crate) fn tenant(&self) -> Tenant {
        self.scope.as_ref().map(Scope::tenant)
    }

    /// Whose pages it may read: its scope's, and then those of no owner.
    pub(crate) fn owners(&self) -> impl Iterator<Item = Option<Digest>> + use<> {
        self.scope.as_ref().and_then(Scope::id).map(Some).into_iter().chain([None])
    }

    /// Its scope's id, if that scope would refuse this hop or send a credential with it.
    pub(crate) fn hand_in(&self, hop: &Hop) -> Option<Digest> {
        let scope = self.scope.as_ref()?;
        match scope.hosts().check(hop.target()) {
            Ok(()) => scope.id_at(hop.target()).filter(|_| !hop.is_from_page()),
            Err(_) => scope.id(),
        }
    }

    /// All that has been judged for it since it set out.
    pub(crate) fn trail(&self) -> MutexGuard<'_, Trail> {
        self.trail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn recall(&self, gate: &Arc<Gate>, hop: &Hop) -> Option<Result<Verdict, Refusal>> {
        let is_it = |it: &&Awaited| Arc::ptr_eq(&it.gate, gate) && it.hop.is_same(hop);
        self.awaited().iter().find(is_it).map(|it| it.ruling.clone())
    }

    pub(super) fn remember(&self, gate: &Arc<Gate>, hop: &Hop, ruling: Result<Verdict, Refusal>) {
        self.awaited().push(Awaited { gate: Arc::clone(gate), hop: hop.clone(), ruling });
    }

    fn awaited(&self) -> MutexGuard<'_, Vec<Awaited>> {
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller").field("scope", &self.scope).finish_non_exhaustive()
    }
}
