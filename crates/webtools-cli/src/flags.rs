//! The host's settings as flags, in groups that several commands share.

use std::env;
use std::error::Error;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use webtools_browser::Browser;
use webtools_core::converter::{Converter, LocalConverter};
use webtools_core::fetch::{self, Forge, WebFetchBuilder};
use webtools_core::policy::StaticLookup;
use webtools_core::search::{self, SearchService, ServiceName};
use webtools_core::{Network, WebFetch, WebSearch};

use crate::failure::Failure;

/// What both tools have.
#[derive(clap::Args)]
#[command(next_help_heading = "Hosts and network")]
pub(crate) struct CommonFlags {
    /// Use only this host: example.com, *.example.com or * (repeatable)
    #[arg(long, value_name = "PATTERN")]
    allow_host: Vec<String>,
    /// Never use this host, even if it is allowed (repeatable)
    #[arg(long, value_name = "PATTERN")]
    block_host: Vec<String>,
    /// The deadline for a whole call
    #[arg(long, value_name = "MS", default_value_t = fetch::DEFAULT_TIMEOUT.as_millis() as u64)]
    timeout_ms: u64,
    /// Use this HTTP or SOCKS proxy, in place of http_proxy, https_proxy, all_proxy and no_proxy
    #[arg(long, value_name = "URL", conflicts_with = "no_proxy")]
    proxy: Option<String>,
    /// Connect directly, whatever the proxy variables say
    #[arg(long)]
    no_proxy: bool,
    /// Trust the certificates in this PEM file as well as the system's (repeatable)
    #[arg(long, value_name = "FILE")]
    ca_file: Vec<PathBuf>,
    /// Replace the User-Agent header
    #[arg(long, value_name = "TEXT")]
    user_agent: Option<String>,
}

impl CommonFlags {
    fn network(&self) -> Result<Network, Failure> {
        let direct = if self.no_proxy { Network::new().no_proxy() } else { Network::new() };
        let mut network = direct
            .maybe(self.proxy.as_ref(), Network::proxy)
            .maybe(self.user_agent.as_ref(), Network::user_agent);
        for path in &self.ca_file {
            let unreadable =
                |error| Failure::Usage(format!("--ca-file {}: {error}", path.display()));
            network = network.add_root_certificates(std::fs::read(path).map_err(unreadable)?);
        }
        Ok(network)
    }

    /// No flag means any host, where an empty list would mean none.
    fn allowed_hosts(&self) -> Option<&Vec<String>> {
        Some(&self.allow_host).filter(|patterns| !patterns.is_empty())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Fetching")]
pub(crate) struct FetchFlags {
    /// Allow every private name and address, cloud metadata services included
    #[arg(long)]
    allow_private_hosts: bool,
    /// Allow one private address range, such as 127.0.0.1/32 (repeatable)
    #[arg(long, value_name = "CIDR")]
    allow_net: Vec<String>,
    /// Give a name an address, which the policy still judges (repeatable)
    #[arg(long, value_name = "HOST=IP", value_parser = host_and_address)]
    resolve: Vec<(String, IpAddr)>,
    /// Leave names for the proxy to look up, and to keep from private addresses
    #[arg(long)]
    trust_proxy_dns: bool,
    /// The size of a window [default: 20000, and over MCP also under 36000 bytes]
    #[arg(long, value_name = "N")]
    page_chars: Option<usize>,
    /// The body limit after decompression [default: 5000000, and 50000000 for documents]
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
    /// Refuse text that is over the limit, in place of cutting it
    #[arg(long)]
    reject_oversize: bool,
    /// How many redirects to follow, from 0 to 20
    #[arg(long, value_name = "N", default_value_t = fetch::DEFAULT_MAX_REDIRECTS)]
    max_redirects: usize,
    /// Replace the Accept-Language header, which prefers English
    #[arg(long, value_name = "TAGS")]
    language: Option<String>,
    /// How long a converted page stays in memory; 0 turns the cache off
    #[arg(long, value_name = "N", default_value_t = fetch::DEFAULT_CACHE_TIME.as_secs())]
    cache_seconds: u64,
    /// How much memory the converted pages may take; 0 turns the cache off
    #[arg(long, value_name = "N", default_value_t = fetch::DEFAULT_CACHE_BYTES)]
    cache_bytes: usize,
    /// Render pages that need JavaScript, with an installed Chrome, Chromium or Edge
    #[arg(long)]
    pub(crate) browser: bool,
    /// Like --browser, with this program
    #[arg(long, value_name = "PROGRAM")]
    browser_path: Option<PathBuf>,
    /// How many pages the browser has open at once
    #[arg(long, value_name = "N", default_value_t = webtools_browser::DEFAULT_MAX_PAGES)]
    browser_pages: usize,
    /// Read forges, forums and shared documents as plain pages, and not from their APIs
    #[arg(long)]
    no_readers: bool,
    /// Name a self-hosted github, gitlab or gitea, such as git.example.com=gitea (repeatable)
    #[arg(long, value_name = "HOST=KIND", value_parser = host_and_forge)]
    forge: Vec<(String, Forge)>,
    /// Send this variable's value as Authorization to this origin alone (repeatable)
    #[arg(long, value_name = "ORIGIN=VARIABLE")]
    auth: Vec<String>,
    /// Give a PNG, JPEG, GIF or WebP to the model as an image
    #[arg(long)]
    images: bool,
    #[command(flatten)]
    ocr: OcrFlags,
}

#[derive(clap::Args)]
pub(crate) struct OcrFlags {
    /// Read scanned pages and images, with an installed tesseract
    #[arg(long)]
    ocr: bool,
    /// Like --ocr, in these of tesseract's languages, such as deu or deu+fra [default: eng]
    #[arg(long, value_name = "NAMES")]
    ocr_language: Option<String>,
}

impl OcrFlags {
    pub(crate) fn around(&self, inner: impl Converter) -> Result<Arc<dyn Converter>, Failure> {
        if !self.ocr && self.ocr_language.is_none() {
            return Ok(Arc::new(inner));
        }
        #[cfg(feature = "ocr")]
        {
            use webtools_core::converter::OcrConverter;
            let converter = OcrConverter::new(inner);
            let converter = converter.maybe(self.ocr_language.as_ref(), OcrConverter::languages);
            converter.check_setup()?;
            Ok(Arc::new(converter))
        }
        #[cfg(not(feature = "ocr"))]
        Err(Failure::Usage("--ocr needs a build with the cargo feature `ocr`".into()))
    }
}

impl FetchFlags {
    pub(crate) fn builder(&self, common: &CommonFlags) -> Result<WebFetchBuilder, Failure> {
        self.builder_with(LocalConverter::new(), common)
    }

    pub(crate) fn builder_with(
        &self,
        converter: impl Converter,
        common: &CommonFlags,
    ) -> Result<WebFetchBuilder, Failure> {
        let lookup = self
            .resolve
            .iter()
            .fold(StaticLookup::new(), |lookup, (host, address)| lookup.with(host, *address));
        let mut builder = WebFetch::builder().readers(!self.no_readers);
        for (host, forge) in &self.forge {
            builder = builder.forge(host, *forge);
        }
        for flag in &self.auth {
            let (origin, value) = origin_and_secret(flag)?;
            builder = builder.credential(origin, "authorization", value);
        }
        Ok(builder
            .maybe(common.allowed_hosts(), WebFetchBuilder::allowed_hosts)
            .blocked_hosts(&common.block_host)
            .timeout(Duration::from_millis(common.timeout_ms))
            .network(common.network()?)
            .allow_private_hosts(self.allow_private_hosts)
            .allowed_nets(&self.allow_net)
            .lookup(lookup)
            .trust_proxy_dns(self.trust_proxy_dns)
            .maybe(self.page_chars, WebFetchBuilder::page_chars)
            .maybe(self.max_bytes, WebFetchBuilder::max_bytes)
            .reject_oversize(self.reject_oversize)
            .max_redirects(self.max_redirects)
            .maybe(self.language.as_ref(), WebFetchBuilder::language)
            .cache_time(Duration::from_secs(self.cache_seconds))
            .cache_bytes(self.cache_bytes)
            .converter(self.ocr.around(converter)?)
            .images(self.images)
            .maybe(self.browser(), WebFetchBuilder::browser))
    }

    fn browser(&self) -> Option<Browser> {
        let browser = Browser::new().max_pages(self.browser_pages);
        (self.browser || self.browser_path.is_some())
            .then(|| browser.maybe(self.browser_path.as_ref(), Browser::path))
    }
}

fn host_and_forge(text: &str) -> Result<(String, Forge), Box<dyn Error + Send + Sync>> {
    let (host, forge) = text.rsplit_once('=').ok_or("write a host, `=` and the kind of forge")?;
    Ok((host.to_owned(), forge.parse()?))
}

/// The error quotes nothing, as a user may have written the secret in place of its variable.
fn origin_and_secret(flag: &str) -> Result<(&str, String), Failure> {
    let found =
        flag.split_once('=').and_then(|(origin, name)| Some((origin, env::var(name).ok()?)));
    let rule = "--auth takes an origin, `=` and the name of a variable that is set";
    found.ok_or_else(|| Failure::Usage(rule.into()))
}

fn host_and_address(text: &str) -> Result<(String, IpAddr), String> {
    let parse = |(host, address): (&str, &str)| {
        Some((host.to_owned(), address.trim_matches(['[', ']']).parse().ok()?))
    };
    text.split_once('=').and_then(parse).ok_or_else(|| "write a name, `=` and an IP address".into())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Searching")]
pub(crate) struct SearchFlags {
    /// brave, exa, tavily, linkup, searxng, cloudflare or serper [default: the first that is set
    /// up, else Tavily with no key]
    #[arg(long, value_name = "SERVICE")]
    source: Option<ServiceName>,
    /// Replace the service's origin; its own path is appended
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The default and the cap for the number of results, from 1 to 10
    #[arg(long, value_name = "N", default_value_t = search::DEFAULT_MAX_RESULTS)]
    max_results: usize,
    /// How much of each description the model reads; 0 or `unlimited` is all of it
    #[arg(long, value_name = "N", default_value_t = search::DEFAULT_DESCRIPTION_CHARS, value_parser = count_or_unlimited)]
    description_chars: usize,
    /// Prefer results for this country, such as DE
    #[arg(long, value_name = "CODE")]
    country: Option<String>,
    /// Prefer results in this language, such as de or pt-BR
    #[arg(long, value_name = "TAG")]
    search_language: Option<String>,
    /// Fetch the top results, from 0 to 5, and give their best passages
    #[arg(long, value_name = "N", default_value_t = 0)]
    read_results: usize,
    /// Cloudflare's AI Gateway [default: default]
    #[arg(long, value_name = "ID")]
    gateway: Option<String>,
    /// The provider behind Cloudflare: ceramic, exa or linkup
    #[arg(long, value_name = "NAME")]
    provider: Option<String>,
    /// The alias of a provider key that is stored at Cloudflare
    #[arg(long, value_name = "ALIAS")]
    byok_alias: Option<String>,
}

impl SearchFlags {
    /// `fetch` is asked for only if results are read.
    pub(crate) fn build(
        &self,
        common: &CommonFlags,
        fetch: impl FnOnce() -> Result<WebFetch, Failure>,
    ) -> Result<WebSearch, Failure> {
        use search::{SearchServiceBuilder as Service, WebSearchBuilder};
        let service = self
            .source
            .map_or_else(SearchService::from_env, SearchService::named)
            .or_keyless()
            .network(common.network()?)
            .maybe(self.base_url.as_ref(), Service::base_url)
            .maybe(self.gateway.as_ref(), Service::gateway)
            .maybe(self.provider.as_ref(), Service::provider)
            .maybe(self.byok_alias.as_ref(), Service::byok_alias);
        let fetch = (self.read_results > 0).then(fetch).transpose()?;
        Ok(WebSearch::builder(service.build()?)
            .maybe(common.allowed_hosts(), WebSearchBuilder::allowed_hosts)
            .blocked_hosts(&common.block_host)
            .timeout(Duration::from_millis(common.timeout_ms))
            .max_results(self.max_results)
            .maybe(self.country.as_ref(), WebSearchBuilder::country)
            .maybe(self.search_language.as_ref(), WebSearchBuilder::language)
            .maybe(fetch, |builder, fetch| builder.read_results(self.read_results, &fetch))
            .description_chars(Some(self.description_chars).filter(|&chars| chars > 0))
            .build()?)
    }
}

fn count_or_unlimited(text: &str) -> Result<usize, std::num::ParseIntError> {
    if text == "unlimited" { Ok(0) } else { text.parse() }
}

/// Calls a builder's setter only if its flag was given.
pub(crate) trait Maybe: Sized {
    fn maybe<T>(self, flag: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match flag {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<Builder> Maybe for Builder {}
