//! Who is calling.

mod budgets;
mod builder;

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use budgets::Budgets;
pub use builder::ScopeBuilder;
use url::Url;

use crate::digest::Digest;
use crate::fetch::download::Credentials;
use crate::policy::HostFilter;
use crate::search::SearchSource;

/// The name of a caller's scope, if it has one. Memory and queues are shared out by it.
pub(crate) type Tenant = Option<Arc<str>>;

/// One tenant's hosts, credentials, search source and budgets.
///
/// Pass it to [`WebTools::in_scope`](crate::WebTools::in_scope). Scopes share a tool's connections
/// and public pages, while a page that was read with a scope's credential is that scope's alone. A
/// scope holds no state: its budgets are counted under its name, so it can be built anew for each
/// request.
///
/// ```
/// use std::time::Duration;
/// use webtools_core::{Scope, WebFetch};
///
/// # let token = "Bearer token";
/// let fetch = WebFetch::new()?;
/// let harbour = Scope::builder("harbour")
///     .allowed_hosts(["docs.rs", "wiki.harbour.example"])
///     .credential("https://wiki.harbour.example", "authorization", token)
///     .max_fetches(1000)
///     .budget_period(Duration::from_hours(24))
///     .build()?;
/// let for_harbour = fetch.in_scope(&harbour);
/// # Ok::<(), webtools_core::BuildError>(())
/// ```
#[derive(Clone)]
pub struct Scope(Arc<Terms>);

struct Terms {
    name: Arc<str>,
    /// Of all that can shape a page. `None` if nothing can.
    id: Option<Digest>,
    hosts: HostFilter,
    credentials: Credentials,
    search_source: Option<Arc<dyn SearchSource>>,
    max_fetches: Option<usize>,
    max_searches: Option<usize>,
    budget_period: Duration,
}

// A scope never changes, and public types that hold one are unwind safe.
impl UnwindSafe for Scope {}
impl RefUnwindSafe for Scope {}

impl Scope {
    /// The name that it was built with.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn tenant(&self) -> Arc<str> {
        Arc::clone(&self.0.name)
    }

    pub(crate) fn id(&self) -> Option<Digest> {
        self.0.id
    }

    pub(crate) fn hosts(&self) -> &HostFilter {
        &self.0.hosts
    }

    pub(crate) fn credentials(&self) -> &Credentials {
        &self.0.credentials
    }

    /// Its id, if a request to this URL would carry a credential of its own.
    pub(crate) fn id_at(&self, url: &Url) -> Option<Digest> {
        self.0.id.filter(|_| self.0.credentials.for_url(url).next().is_some())
    }

    pub(crate) fn search_source(&self) -> Option<&dyn SearchSource> {
        self.0.search_source.as_deref()
    }
}

impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scope").field("name", &self.name()).finish_non_exhaustive()
    }
}
