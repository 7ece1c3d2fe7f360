//! The settings of the built-in source: its policy, network, converter and readers.

use std::fmt;
use std::sync::Arc;

use super::{CustomSource, ToolSettings, WebFetchBuilder};
use crate::converter::{Converter, LocalConverter, StyleSheets, WithImages};
use crate::digest::Digest;
use crate::fetch::tool::WebFetch;
use crate::fetch::{FetchSource, HttpSource, Reader, Renderer};
use crate::net::Network;
use crate::net::backoff::Backoffs;
use crate::net::download::{DownloadSettings, Downloader, HopLayer};
use crate::net::politeness::Politeness;
use crate::policy::{Lookup, PolicySettings, UrlGuard, UrlHook};
use crate::readers::{Forge, ReaderSettings};
use crate::setting::{BuildError, check_timeout};
use crate::tenant::credential::Credential;

/// Marks a [`WebFetchBuilder`] whose pages come from the web, under the policy.
pub struct BuiltInSource {
    policy: PolicySettings,
    hook: Option<Arc<dyn UrlHook>>,
    download: DownloadSettings,
    converter: Arc<dyn Converter>,
    browser: Option<Arc<dyn Renderer>>,
    readers: ReaderSettings,
    politeness: Politeness,
    reads_style_sheets: bool,
}

impl WebFetch {
    /// Settings for a tool that reads the web.
    pub fn builder() -> WebFetchBuilder {
        WebFetchBuilder::with(BuiltInSource {
            policy: PolicySettings::default(),
            hook: None,
            download: DownloadSettings::default(),
            converter: Arc::new(LocalConverter::new()),
            browser: None,
            readers: ReaderSettings::default(),
            politeness: Politeness::default(),
            reads_style_sheets: true,
        })
    }
}

impl WebFetchBuilder<BuiltInSource> {
    /// Reads only these hosts: `example.com`, `*.example.com` for its subdomains, or `*`. Calls add
    /// up, and an empty list allows no host. A listed host must still be public, or in one of the
    /// [`allowed_nets`](Self::allowed_nets).
    pub fn allowed_hosts(mut self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        let allowed = self.source.policy.allowed_hosts.get_or_insert_default();
        allowed.extend(patterns.into_iter().map(Into::into));
        self
    }

    /// Never reads these hosts, even if they are allowed. Calls add up.
    pub fn blocked_hosts(mut self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.source.policy.blocked_hosts.extend(patterns.into_iter().map(Into::into));
        self
    }

    /// Lets the model reach every private name and address, cloud metadata services included.
    /// [`allowed_nets`](Self::allowed_nets) is the narrow way.
    pub fn allow_private_hosts(mut self, allow: bool) -> Self {
        self.source.policy.allow_private_hosts = allow;
        self
    }

    /// Lets the model reach these address ranges, such as `10.1.0.0/16`. Calls add up. A private name,
    /// such as `wiki.corp.internal`, must also be among the [`allowed_hosts`](Self::allowed_hosts).
    pub fn allowed_nets(mut self, ranges: impl IntoIterator<Item: Into<String>>) -> Self {
        self.source.policy.allowed_nets.extend(ranges.into_iter().map(Into::into));
        self
    }

    /// Asks `hook` about the first URL and every redirect.
    pub fn url_hook(mut self, hook: impl UrlHook) -> Self {
        self.source.hook = Some(Arc::new(hook));
        self
    }

    /// Replaces the system's resolver.
    pub fn lookup(mut self, lookup: impl Lookup) -> Self {
        self.source.download.lookup = Arc::new(lookup);
        self
    }

    /// The proxy, TLS roots and user agent.
    pub fn network(mut self, network: Network) -> Self {
        self.source.download.network = network;
        self
    }

    /// Skips the lookup of a target behind a proxy, for networks where only the proxy can resolve
    /// names. The proxy must then keep the model from private addresses.
    pub fn trust_proxy_dns(mut self, trust: bool) -> Self {
        self.source.download.trust_proxy_dns = trust;
        self
    }

    /// The limit on any body, text or document, after decompression.
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.source.download.max_bytes = Some(bytes);
        self
    }

    /// Refuses text that is over the limit, in place of cutting it.
    pub fn reject_oversize(mut self, reject: bool) -> Self {
        self.source.download.reject_oversize = reject;
        self
    }

    /// How many redirects to follow, from 0 to 20.
    pub fn max_redirects(mut self, redirects: usize) -> Self {
        self.source.download.max_redirects = redirects;
        self
    }

    /// The `Accept-Language` header. The default prefers English.
    pub fn language(mut self, language: impl Into<String>) -> Self {
        self.source.download.language = language.into();
        self
    }

    /// Replaces the converter.
    pub fn converter(mut self, converter: impl Converter) -> Self {
        self.source.converter = Arc::new(converter);
        self
    }

    /// Gives a PNG, JPEG, GIF or WebP to the model as an image, in a type and size that all providers
    /// take, where its framework can carry one. Off by default: a model that cannot see may fail on it.
    pub fn images(mut self, is_on: bool) -> Self {
        self.tool.shows_images = is_on;
        self
    }

    /// Renders the pages that need JavaScript, and those that the model asks it to. The crate
    /// `webtools-browser` has the browser.
    pub fn browser(mut self, browser: impl Renderer) -> Self {
        self.source.browser = Some(Arc::new(browser));
        self.tool.has_browser = true;
        self
    }

    /// Whether the built-in readers take the pages of forges, forums and shared documents from
    /// their APIs. They do by default.
    pub fn readers(mut self, is_on: bool) -> Self {
        self.source.readers.is_off = !is_on;
        self
    }

    /// Adds the host's own reader. Calls add up. Readers are asked in their order, before the
    /// built-in ones and even if those are off.
    pub fn reader(mut self, reader: impl Reader) -> Self {
        self.source.readers.own.push(Box::new(reader));
        self
    }

    /// Names a self-hosted forge, as `git.example.com`, with any port and folder:
    /// `example.com:8443/git`. Calls add up. The policy must allow it too.
    pub fn forge(mut self, host: impl Into<String>, forge: Forge) -> Self {
        self.source.readers.forges.push((host.into(), forge));
        self
    }

    /// Sends a header with every request to one origin, such as `https://api.github.com`, and to no
    /// other. Calls add up. The model can then read whatever that header opens there.
    pub fn credential(
        mut self,
        origin: impl Into<String>,
        header: impl Into<String>,
        value: impl Into<String>,
    ) -> Self {
        self.source.download.credentials.push(Credential::new(origin, header, value));
        self
    }

    /// Adds a layer to every request that is sent. Calls add up, and layers run in their order.
    pub fn layer(mut self, layer: impl HopLayer) -> Self {
        self.source.download.layers.push(Box::new(layer));
        self
    }

    /// Whether to load the style sheets that a page links to, which say what it hides or strikes
    /// through. They pass the policy as requests [from the page](crate::policy::Hop::is_from_page).
    /// On by default.
    pub fn style_sheets(mut self, load: bool) -> Self {
        self.source.reads_style_sheets = load;
        self
    }

    /// Sends no request that its origin's robots.txt disallows to `webtools`. Off by default.
    pub fn robots(mut self, obey: bool) -> Self {
        self.source.politeness.obeys_robots = obey;
        self
    }

    /// Sends at most this many requests a second to one host, and none while a 429 or 503 of its
    /// asks for a wait. A call whose turn would not come in time fails at once. Off by default.
    pub fn host_rate(mut self, per_second: f64) -> Self {
        self.source.politeness.host_rate = Some(per_second);
        self
    }

    /// Puts the host's own source around the built-in one, which keeps the settings made so far.
    /// The host lists and the hook judge each call's URL before the wrapper sees it.
    pub fn wrap_source<S: FetchSource>(
        mut self,
        wrap: impl FnOnce(HttpSource) -> S,
    ) -> WebFetchBuilder<CustomSource> {
        self.tool.built_in = Some(self.source.digest());
        let guarded = self.source.into_source(&self.tool).map(|source| {
            let guard = Arc::clone(source.downloader().guard());
            self.tool.downloader = Some(source.downloader().clone());
            (guard, Arc::new(wrap(source)) as Arc<dyn FetchSource>)
        });
        WebFetchBuilder { tool: self.tool, source: CustomSource(guarded) }
    }

    /// Checks the settings and makes the guarded download alone, with no conversion and no cache.
    /// A tool's own is [`HttpSource::downloader`].
    ///
    /// # Errors
    ///
    /// A setting is out of range or malformed.
    pub fn build_downloader(self) -> Result<Downloader, BuildError> {
        self.source.into_downloader(&self.tool)
    }

    /// Checks the settings and makes the tool.
    ///
    /// # Errors
    ///
    /// A setting is out of range or malformed.
    pub fn build(self) -> Result<WebFetch, BuildError> {
        self.wrap_source(|built_in| built_in).build()
    }
}

impl BuiltInSource {
    /// The host lists and the hook are left out, since they judge a stored page again.
    fn digest(&self) -> Digest {
        let Self { policy, download, converter, browser, readers, politeness, .. } = self;
        let addresses = (policy.allow_private_hosts, &policy.allowed_nets);
        let reading =
            (converter.identity(), browser.as_ref().map(Renderer::identity), readers.identity());
        Digest::of((
            addresses,
            download.digest(),
            politeness.obeys_robots,
            reading,
            self.reads_style_sheets,
        ))
    }

    fn into_source(mut self, tool: &ToolSettings) -> Result<HttpSource, BuildError> {
        let (mut converter, browser) = (Arc::clone(&self.converter), self.browser.take());
        if tool.shows_images {
            converter = Arc::new(WithImages(converter));
        }
        converter.check_setup()?;
        browser.iter().try_for_each(Renderer::check_setup)?;
        let readers = std::mem::take(&mut self.readers).into_readers()?.into();
        let caches = tool.cache_bytes > 0 && !tool.cache_time.is_zero();
        let style_sheets = self.reads_style_sheets.then(|| Arc::new(StyleSheets::new(caches)));
        let downloader = self.into_downloader(tool)?;
        Ok(HttpSource {
            downloader,
            converter,
            browser,
            readers,
            backoffs: Backoffs::default(),
            style_sheets,
        })
    }

    fn into_downloader(mut self, tool: &ToolSettings) -> Result<Downloader, BuildError> {
        check_timeout(tool.timeout)?;
        self.download.layers = self.politeness.around(self.download.layers)?;
        Downloader::new(
            UrlGuard::new(&self.policy, self.hook)?,
            self.download,
            tool.timeout,
            tool.workers.clone(),
        )
    }
}

impl fmt::Debug for BuiltInSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BuiltInSource").field("policy", &self.policy).finish_non_exhaustive()
    }
}
