//! How a page was obtained, which decides who else may be given it and for which requests.
//!
//! It is recorded in the call's context and not in the page that a source returns, so a wrapping
//! source cannot lose it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use url::Url;

use super::{CallContext, Owner};
use crate::policy::{Authorization, Hop, UrlGuard, Verdict};

#[derive(Clone, Default)]
pub(crate) struct Provenance {
    /// Shared, since each read of a cached page clones them, and a rendered page has hundreds.
    hops: Arc<Vec<JudgedHop>>,
    /// The caller whose credentials or host lists shaped the page, or whom a server told to keep it
    /// private. No other may read it.
    pub(crate) owner: Owner,
    /// Whether the page must stay in this process.
    pub(crate) no_shared_store: bool,
    /// Whether another `#/route` could give another page, because a browser or a reader saw it.
    pub(crate) varies_by_route: bool,
    /// Whether a browser was asked for the page, with whatever outcome.
    pub(crate) used_browser: bool,
    /// Whether a script chose the final URL. A request to that URL may get something else: the
    /// script may only have named it, and its own requests carry no credentials.
    pub(crate) moved_by_script: bool,
    /// When the first of the resources or cached responses that went into the page goes stale.
    pub(crate) fresh_until: Option<Instant>,
}

#[derive(Clone)]
struct JudgedHop {
    guard: Arc<UrlGuard>,
    hop: Hop,
    /// `Refuse` stands for a refusal by any rule.
    verdict: Verdict,
}

impl Provenance {
    pub(super) fn record_hop(
        &mut self,
        guard: &Arc<UrlGuard>,
        hop: &Hop,
        verdict: Verdict,
        owner: Owner,
    ) {
        self.owner = self.owner.or(owner);
        self.add(JudgedHop { guard: Arc::clone(guard), hop: hop.clone(), verdict });
    }

    /// Obeys a response's `Cache-Control` headers as a cache that tenants share.
    pub(crate) fn obey<'a>(&mut self, headers: impl Iterator<Item = &'a str>, caller: Owner) {
        let directives: Vec<_> = headers
            .flat_map(|header| header.split(','))
            .map(|it| it.trim().to_ascii_lowercase())
            .collect();
        let value = |name: &str| {
            let mut pairs = directives.iter().map(|it| it.split_once('=').unwrap_or((it, "")));
            pairs
                .find(|(own, _)| own.trim() == name)
                .map(|(_, value)| value.trim_matches(['"', ' ']))
        };
        let seconds = |name| value(name).map(|it| it.parse::<u64>().unwrap_or(0));
        // A page is cached for its `max-age` or `Expires`, so it is not shared if `s-maxage` may be less.
        let is_shared_for_less = seconds("s-maxage")
            .is_some_and(|shared| seconds("max-age").is_none_or(|own| shared < own));
        let no_store = value("no-store").is_some();
        self.no_shared_store |= no_store;
        if no_store || is_shared_for_less || value("private").is_some() {
            self.owner = self.owner.or(caller);
        }
    }

    pub(crate) fn goes_stale_at(&mut self, at: Option<Instant>) {
        self.fresh_until = self.fresh_until.into_iter().chain(at).min();
    }

    /// Adds the provenance of a cached response that the page is made from.
    pub(crate) fn extend(&mut self, other: &Self) {
        other.hops.iter().for_each(|hop| self.add(hop.clone()));
        self.restrict_as(other);
        self.varies_by_route |= other.varies_by_route;
        self.used_browser |= other.used_browser;
        self.moved_by_script |= other.moved_by_script;
        self.goes_stale_at(other.fresh_until);
    }

    /// Adds the verdicts on another's requests, and nothing that their responses said.
    pub(crate) fn add_hops_of(&mut self, other: &Self, context: &CallContext) {
        for JudgedHop { guard, hop, verdict } in other.hops.iter() {
            self.record_hop(guard, hop, *verdict, context.owner_after(hop));
        }
    }

    /// The provenance of a cached page, after a request with its own found the page unchanged.
    pub(crate) fn revalidated(mut self, by: &Self) -> Self {
        self.restrict_as(by);
        Self { fresh_until: by.fresh_until, ..self }
    }

    fn restrict_as(&mut self, other: &Self) {
        self.owner = self.owner.or(other.owner);
        self.no_shared_store |= other.no_shared_store;
    }

    fn add(&mut self, new: JudgedHop) {
        let is_same = |own: &JudgedHop| {
            own.hop.is_same(&new.hop)
                && own.verdict == new.verdict
                && Arc::ptr_eq(&own.guard, &new.guard)
        };
        if !self.hops.iter().any(is_same) {
            Arc::make_mut(&mut self.hops).push(new);
        }
    }

    /// Whether this caller would get the same verdict on every hop, and send the same credentials.
    /// `first` is its authorization for the URL that it called with.
    pub(crate) async fn is_open_to(&self, context: &CallContext, first: &Authorization) -> bool {
        let may_read = match self.owner {
            Some(_) => context.as_owner() == self.owner,
            None => self.hops.iter().all(|judged| context.owner_after(&judged.hop).is_none()),
        };
        if !may_read {
            return false;
        }
        for JudgedHop { guard, hop, verdict } in self.hops.iter() {
            let now = match first.is_for(guard, hop.url()) {
                true => first.verdict,
                false => context.verdict(guard, hop).await.unwrap_or(Verdict::Refuse),
            };
            if now != *verdict {
                return false;
            }
        }
        true
    }

    /// Whether a hook may have refused something, with words that were meant for one caller.
    pub(crate) fn has_hook_refusal(&self) -> bool {
        self.hops.iter().any(|it| it.verdict == Verdict::Refuse && it.guard.has_hook())
    }

    /// About how much memory it holds.
    pub(crate) fn weight(&self) -> usize {
        self.hops.iter().map(|judged| size_of::<JudgedHop>() + judged.hop.url().len()).sum()
    }

    /// `None` if the page must stay in this process, or if another process could not judge its hops
    /// with its own copy of `guard`.
    pub(crate) fn to_stored(&self, guard: &Arc<UrlGuard>) -> Option<StoredProvenance> {
        let stored = |JudgedHop { guard: own, hop, verdict }: &JudgedHop| {
            Arc::ptr_eq(own, guard).then(|| StoredHop {
                url: hop.url().to_owned(),
                is_redirect: hop.is_redirect(),
                is_from_page: hop.is_from_page(),
                verdict: *verdict,
            })
        };
        let Self { varies_by_route, used_browser, moved_by_script, .. } = *self;
        let hops = self.hops.iter().map(stored).collect::<Option<_>>()?;
        (!self.no_shared_store).then_some(StoredProvenance {
            hops,
            varies_by_route,
            used_browser,
            moved_by_script,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredProvenance {
    #[serde(rename = "trail")]
    hops: Vec<StoredHop>,
    #[serde(rename = "is_scripted")]
    varies_by_route: bool,
    #[serde(default)]
    used_browser: bool,
    #[serde(default)]
    moved_by_script: bool,
}

impl StoredProvenance {
    /// `None` if a hop led anywhere that `guard` would not connect to.
    pub(crate) fn restore(self, guard: &Arc<UrlGuard>, owner: Owner) -> Option<Provenance> {
        let judged = |StoredHop { url, is_redirect, is_from_page, verdict }| {
            let url = Url::parse(&url).ok()?;
            let hop = if is_from_page { Hop::of_page(&url) } else { Hop::new(&url, is_redirect) };
            let may_connect =
                verdict != Verdict::Defer || guard.policy().check_destination(&url).is_ok();
            may_connect.then(|| JudgedHop { guard: Arc::clone(guard), hop, verdict })
        };
        Some(Provenance {
            hops: Arc::new(self.hops.into_iter().map(judged).collect::<Option<_>>()?),
            owner,
            varies_by_route: self.varies_by_route,
            used_browser: self.used_browser,
            moved_by_script: self.moved_by_script,
            ..Provenance::default()
        })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredHop {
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
