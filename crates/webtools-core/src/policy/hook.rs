//! The host's own say on each URL.

use async_trait::async_trait;
use url::Url;

/// Sees every call's URL and every redirect before it is requested. A caller that gets a stored page,
/// or one that another caller downloaded, is asked about that page's redirects too. Any
/// `Fn(&Hop) -> Verdict` is a hook.
///
/// ```
/// use webtools_core::WebFetch;
/// use webtools_core::policy::{Hop, Verdict};
///
/// let fetch = WebFetch::builder()
///     .url_hook(|hop: &Hop| match hop.host() {
///         "wiki.internal" if !hop.is_redirect() => Verdict::Allow,
///         _ => Verdict::Defer,
///     })
///     .build()?;
/// # Ok::<(), webtools_core::BuildError>(())
/// ```
#[async_trait]
pub trait UrlHook: Send + Sync + 'static {
    /// Decides on one URL. The time taken counts toward the call's deadline.
    async fn judge(&self, hop: &Hop) -> Verdict;
}

#[async_trait]
impl<F: Fn(&Hop) -> Verdict + Send + Sync + 'static> UrlHook for F {
    async fn judge(&self, hop: &Hop) -> Verdict {
        self(hop)
    }
}

/// A [`UrlHook`]'s answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Lifts the host and address rules for this URL alone. The rules on scheme, credentials and
    /// https to http still hold.
    Allow,
    /// Refuses the URL.
    Refuse,
    /// Leaves the URL to the built-in rules.
    Defer,
}

/// An http or https URL that is about to be requested.
#[derive(Clone, Debug)]
pub struct Hop {
    url: Url,
    is_redirect: bool,
    is_from_page: bool,
}

impl Hop {
    pub(crate) fn new(url: &Url, is_redirect: bool) -> Self {
        let mut url = url.clone();
        url.set_fragment(None);
        Self { url, is_redirect, is_from_page: false }
    }

    pub(crate) fn of_page(url: &Url) -> Self {
        Self { is_from_page: true, ..Self::new(url, true) }
    }

    pub(crate) fn target(&self) -> &Url {
        &self.url
    }

    /// The whole URL, normalised and with no fragment.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// The scheme, host and port, such as `https://example.com:8443`, less a port that is the
    /// scheme's own. Compare this before sending a credential.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The host, in lower-case ASCII with no trailing dot.
    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default().trim_end_matches('.')
    }

    /// The port, or the scheme's own.
    pub fn port(&self) -> u16 {
        self.url.port_or_known_default().unwrap_or_default()
    }

    /// The path, percent-encoded.
    pub fn path(&self) -> &str {
        self.url.path()
    }

    /// Whether a server chose this URL, and not the caller.
    pub fn is_redirect(&self) -> bool {
        self.is_redirect
    }

    /// Whether a page that is being rendered asked for this URL. One page may ask for hundreds,
    /// and each also counts as a redirect.
    pub fn is_from_page(&self) -> bool {
        self.is_from_page
    }
}
