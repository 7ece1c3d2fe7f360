//! The flags of `web_fetch`.

use std::env;
use std::error::Error;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use webtools_browser::Browser;
use webtools_core::WebFetch;
use webtools_core::converter::{Converter, ProcessConverter};
use webtools_core::fetch::{self, Forge, WebFetchBuilder};
use webtools_core::policy::StaticLookup;

use super::store::StoreFlags;
use super::{CommonFlags, Maybe};
use crate::failure::Failure;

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
    /// The size of a window [default: 20000, and over MCP at most 35000 bytes of text]
    #[arg(long, value_name = "N")]
    page_chars: Option<usize>,
    /// The most pages that one search of a site downloads; 0 turns that off [default: 60]
    #[arg(long, value_name = "N")]
    site_pages: Option<usize>,
    /// The body limit after decompression [default: 5000000; 25000000 for data, 50000000 for documents]
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
    /// Refuse text that is over the limit, in place of cutting it
    #[arg(long)]
    reject_oversize: bool,
    /// Do not load the style sheets that a page links to
    #[arg(long)]
    no_style_sheets: bool,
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
    /// How much memory the calls under way may hold together
    #[arg(long, value_name = "N", default_value_t = fetch::DEFAULT_WORKING_BYTES)]
    working_bytes: usize,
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
    /// Send no request that the site's robots.txt disallows to `webtools`
    #[arg(long)]
    robots: bool,
    /// Send at most this many requests a second to one host, and obey its Retry-After
    #[arg(long, value_name = "N")]
    host_rate: Option<f64>,
    #[command(flatten)]
    pub(crate) store: StoreFlags,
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
    pub(crate) fn builder(
        &self,
        converter: ProcessConverter,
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
            .timeout(common.timeout())
            .network(common.network()?)
            .allow_private_hosts(self.allow_private_hosts)
            .allowed_nets(&self.allow_net)
            .lookup(lookup)
            .trust_proxy_dns(self.trust_proxy_dns)
            .maybe(self.page_chars, WebFetchBuilder::page_chars)
            .maybe(self.site_pages, WebFetchBuilder::site_pages)
            .maybe(self.max_bytes, WebFetchBuilder::max_bytes)
            .reject_oversize(self.reject_oversize)
            .style_sheets(!self.no_style_sheets)
            .max_redirects(self.max_redirects)
            .maybe(self.language.as_ref(), WebFetchBuilder::language)
            .cache_time(Duration::from_secs(self.cache_seconds))
            .cache_bytes(self.cache_bytes)
            .working_bytes(self.working_bytes)
            .converter(self.ocr.around(converter)?)
            .images(self.images)
            .robots(self.robots)
            .maybe(self.host_rate, WebFetchBuilder::host_rate)
            .maybe(self.store.open()?, WebFetchBuilder::store)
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
