//! A guarded request, with no conversion and no cache.
//!
//! For each hop, a [`Downloader`] asks the policy, then each [`HopLayer`], and then connects to an
//! address that the policy allows. It keeps the cookies of one download's own redirects, undoes any
//! compression, and reads no more than the host's limit.
//!
//! ```no_run
//! use webtools_core::WebFetch;
//! use webtools_core::fetch::download::DownloadRequest;
//!
//! # async fn demo() -> Result<(), Box<dyn std::error::Error>> {
//! let downloader = WebFetch::builder().allowed_hosts(["api.example.com"]).build_downloader()?;
//! let request =
//!     DownloadRequest::get("https://api.example.com/tides").header("accept", "application/json");
//! let download = downloader.download(request).await?;
//! println!("{}: {} bytes", download.head().status(), download.body().len());
//! # Ok(()) }
//! ```

mod allowance;
mod body;
mod chain;
mod coding;
mod cookies;
mod credential;
mod head;
mod layer;
mod link;
mod request;
mod resolver;
mod transport;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(super) use allowance::Allowance;
pub(super) use body::Body;
use body::BodyLimits;
pub use body::Download;
pub(super) use chain::Chain;
pub(crate) use credential::{Credential, Credentials};
pub use head::Head;
pub(super) use head::forbids_storing;
use http::HeaderValue;
pub use layer::{HopLayer, HopRequest};
pub use request::{DownloadRequest, Method};
use transport::Transport;

use super::contract::{DEFAULT_MAX_REDIRECTS, FetchError};
use super::deadline::within_deadline;
use crate::digest::Digest;
use crate::network::{Network, header_value};
use crate::policy::{Caller, Gate, Lookup, SystemLookup};
use crate::setting::{BuildError, Setting, require};

/// The Fetch standard's limit, which browsers follow.
const MOST_REDIRECTS: usize = 20;

pub(super) struct DownloadSettings {
    pub(super) network: Network,
    pub(super) lookup: Arc<dyn Lookup>,
    pub(super) trust_proxy_dns: bool,
    pub(super) credentials: Vec<Credential>,
    pub(super) layers: Vec<Box<dyn HopLayer>>,
    pub(super) max_bytes: Option<usize>,
    pub(super) reject_oversize: bool,
    pub(super) max_redirects: usize,
    pub(super) language: String,
}

impl DownloadSettings {
    /// All of them that can change what a URL gives.
    pub(super) fn digest(&self) -> Digest {
        let limits = (self.max_bytes, self.reject_oversize, self.max_redirects);
        let headers = (&self.language, self.network.agent(), &self.credentials);
        Digest::of((limits, headers, self.trust_proxy_dns))
    }
}

impl Default for DownloadSettings {
    fn default() -> Self {
        Self {
            network: Network::default(),
            lookup: Arc::new(SystemLookup),
            trust_proxy_dns: false,
            credentials: Vec::new(),
            layers: Vec::new(),
            max_bytes: None,
            reject_oversize: false,
            max_redirects: DEFAULT_MAX_REDIRECTS,
            language: "en, *;q=0.5".into(),
        }
    }
}

/// Makes requests under a host's policy, layers and limits. Clones share its connections.
///
/// Get one from [`HttpSource::downloader`](super::HttpSource::downloader), or from
/// [`WebFetchBuilder::build_downloader`](super::WebFetchBuilder::build_downloader).
#[derive(Clone)]
pub struct Downloader {
    shared: Arc<Shared>,
    /// A layer's own downloads start after it, so that it cannot call itself.
    first_layer: usize,
    /// The call that it works for. With none, each download is a call of its own.
    caller: Option<Caller>,
}

struct Shared {
    gate: Arc<Gate>,
    credentials: Credentials,
    layers: Vec<Box<dyn HopLayer>>,
    transport: Transport,
    limits: BodyLimits,
    max_redirects: usize,
    language: HeaderValue,
    timeout: Duration,
}

impl Downloader {
    pub(super) fn new(
        gate: Arc<Gate>,
        settings: DownloadSettings,
        timeout: Duration,
    ) -> Result<Self, BuildError> {
        let rule = format!("the redirect limit must be from 0 to {MOST_REDIRECTS}");
        require(settings.max_redirects <= MOST_REDIRECTS, Setting::MaxRedirects, &rule)?;
        let shared = Shared {
            limits: BodyLimits::new(settings.max_bytes, settings.reject_oversize)?,
            language: header_value(&settings.language, Setting::Language, "the language")?,
            transport: Transport::new(&settings, &gate, timeout)?,
            max_redirects: settings.max_redirects,
            credentials: Credentials::new(&settings.credentials)?,
            layers: settings.layers,
            gate,
            timeout,
        };
        Ok(Self { shared: Arc::new(shared), first_layer: 0, caller: None })
    }

    pub(super) fn for_caller(&self, caller: Caller) -> Self {
        Self {
            shared: Arc::clone(&self.shared),
            first_layer: self.first_layer,
            caller: Some(caller),
        }
    }

    pub(super) fn caller(&self) -> Caller {
        self.caller.clone().unwrap_or_default()
    }

    pub(super) fn timeout(&self) -> Duration {
        self.shared.timeout
    }

    pub(super) fn gate(&self) -> &Arc<Gate> {
        &self.shared.gate
    }

    pub(super) fn language(&self) -> &str {
        self.shared.language.to_str().unwrap_or_default()
    }

    pub(super) fn text_limit(&self) -> usize {
        self.shared.limits.text
    }

    /// Sends a request, follows its redirects, and reads the body. Any status is a result.
    ///
    /// # Errors
    ///
    /// The request is malformed, the policy or a layer refused a hop, the deadline passed, the body
    /// is over the host's limit and may not be cut, or no whole response came.
    pub async fn download(&self, request: DownloadRequest) -> Result<Download, FetchError> {
        let deadline = request.deadline.unwrap_or_else(|| Instant::now() + self.shared.timeout);
        let (max_bytes, caller) = (request.max_bytes, self.caller());
        let (deadline, downloader) = (caller.clock.deadline(deadline), self.for_caller(caller));
        let mut chain = Chain::new(&downloader, request, deadline.clone())?;
        let url = chain.url().to_owned();
        let download = async {
            let (head, body) = chain.finish().await?;
            body.read(head, max_bytes, |_, _| Ok(())).await
        };
        let download = within_deadline(deadline, Some(&url), download).await?;
        Ok(Download { redirects: chain.redirects(), ..download })
    }
}

impl fmt::Debug for Downloader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Downloader").field("limits", &self.shared.limits).finish_non_exhaustive()
    }
}
