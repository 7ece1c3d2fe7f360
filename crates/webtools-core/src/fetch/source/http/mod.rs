//! The built-in source: GET under the policy, hop by hop, then convert.

mod body;
mod challenge;
mod freshness;
mod gate;
mod response;
mod transport;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use body::BodyLimits;
use gate::Gate;
pub(in crate::fetch) use gate::HookRecord;
use reqwest::header::{self, HeaderMap, HeaderValue};
use response::{ResponseReader, Step};
use tracing::{Instrument, debug_span};
use transport::Transport;
use url::Url;
use webtools_convert::Format;

use super::{FetchRequest, FetchSource, Fetched};
use crate::converter::{Converter, LocalConverter};
use crate::fetch::{DEFAULT_MAX_REDIRECTS, FetchError, FetchErrorCode};
use crate::network::{Network, header_value};
use crate::policy::{Lookup, Policy, PolicySettings, Refusal, SystemLookup, UrlHook};
use crate::setting::{BuildError, Setting, require};

const ACCEPT_MARKDOWN: &str = "text/markdown, text/html;q=0.9, */*;q=0.8";
const ACCEPT_HTML: &str = "text/html, application/xhtml+xml, */*;q=0.8";
/// The Fetch standard's limit, which browsers follow.
const MOST_REDIRECTS: usize = 20;

pub(in crate::fetch) struct HttpSettings {
    pub(in crate::fetch) policy: PolicySettings,
    pub(in crate::fetch) network: Network,
    pub(in crate::fetch) trust_proxy_dns: bool,
    pub(in crate::fetch) max_bytes: Option<usize>,
    pub(in crate::fetch) reject_oversize: bool,
    pub(in crate::fetch) max_redirects: usize,
    pub(in crate::fetch) language: String,
    pub(in crate::fetch) hook: Option<Arc<dyn UrlHook>>,
    pub(in crate::fetch) lookup: Arc<dyn Lookup>,
    pub(in crate::fetch) converter: Arc<dyn Converter>,
}

impl Default for HttpSettings {
    fn default() -> Self {
        Self {
            policy: PolicySettings::default(),
            network: Network::default(),
            trust_proxy_dns: false,
            max_bytes: None,
            reject_oversize: false,
            max_redirects: DEFAULT_MAX_REDIRECTS,
            language: "en, *;q=0.5".into(),
            hook: None,
            lookup: Arc::new(SystemLookup),
            converter: Arc::new(LocalConverter::new()),
        }
    }
}

/// The built-in source, with its policy. A custom source gets one from
/// [`WebFetchBuilder::wrap_source`](crate::fetch::WebFetchBuilder::wrap_source). Clones share its
/// connections.
#[derive(Clone)]
pub struct HttpSource(Arc<Parts>);

struct Parts {
    gate: Gate,
    transport: Transport,
    reader: ResponseReader,
    max_redirects: usize,
    language: HeaderValue,
}

impl HttpSource {
    pub(in crate::fetch) fn new(settings: HttpSettings) -> Result<Self, BuildError> {
        let rule = format!("the redirect limit must be from 0 to {MOST_REDIRECTS}");
        require(settings.max_redirects <= MOST_REDIRECTS, Setting::MaxRedirects, &rule)?;
        let policy = Arc::new(Policy::new(&settings.policy)?);
        let limits = BodyLimits::new(settings.max_bytes, settings.reject_oversize)?;
        Ok(Self(Arc::new(Parts {
            language: header_value(&settings.language, Setting::Language, "the language")?,
            transport: Transport::new(&settings, &policy)?,
            gate: Gate::new(policy, settings.hook),
            reader: ResponseReader { limits, converter: settings.converter },
            max_redirects: settings.max_redirects,
        })))
    }

    /// The verdict on a URL as written, with no lookup.
    pub(in crate::fetch) async fn check(&self, url: &Url) -> Result<(), FetchError> {
        self.0.gate.admit(url, None, &mut None).await.map(drop)
    }

    async fn follow_redirects(&self, request: &FetchRequest) -> Result<Fetched, FetchError> {
        let invalid = |error| FetchError::invalid_input(format!("`url` is not valid ({error})"));
        let mut url = Url::parse(&request.url).map_err(invalid)?;
        url.set_fragment(None);
        let mut redirects: Vec<Url> = Vec::new();
        let mut hook_record = None;
        // A page is only as fresh as the redirects that led to it.
        let mut shortest_life: Option<Duration> = None;
        loop {
            let route = self.0.gate.admit(&url, redirects.last(), &mut hook_record).await?;
            let sent = self.0.transport.get(&url, route, self.headers(request, &url));
            let response = sent
                .instrument(debug_span!("request", %url))
                .await
                .map_err(|failure| failure.into_error(&url, !redirects.is_empty()))?;
            let life = freshness::lifetime(response.status(), response.headers());
            shortest_life = shortest_life.into_iter().chain(life).min();
            let location = match self.0.reader.read(response, request, &url).await? {
                Step::Follow(location) => location,
                Step::NotModified => {
                    // A redirect's lifetime can shorten the page's own, but never stand in for it.
                    let fresh_for = shortest_life.filter(|time| life.is_some() || time.is_zero());
                    return Ok(Fetched::NotModified { fresh_for });
                }
                Step::Page(mut page) => {
                    page.hook_record = hook_record;
                    let page =
                        page.with_redirects(redirects.into_iter().map(String::from).collect());
                    return Ok(page.with_fresh_for(shortest_life.unwrap_or_default()).into());
                }
            };
            let mut next = url
                .join(&location)
                .map_err(|_| FetchError::refused(Refusal::Malformed, &url, true))?;
            next.set_fragment(None);
            redirects.push(std::mem::replace(&mut url, next));
            self.check_progress(&redirects, &url).map_err(|error| error.with_url(&request.url))?;
        }
    }

    fn check_progress(&self, redirects: &[Url], next: &Url) -> Result<(), FetchError> {
        let error = |message| FetchError::new(FetchErrorCode::TooManyRedirects, message);
        if redirects.contains(next) {
            Err(error(format!("the redirects loop back to {next}")))
        } else if redirects.len() > self.0.max_redirects {
            let message = format!("the redirects passed their limit of {}", self.0.max_redirects);
            Err(error(message).with_setting(Setting::MaxRedirects))
        } else {
            Ok(())
        }
    }

    fn headers(&self, request: &FetchRequest, url: &Url) -> HeaderMap {
        let accept = if request.format == Format::Auto { ACCEPT_MARKDOWN } else { ACCEPT_HTML };
        let mut headers = HeaderMap::from_iter([
            (header::ACCEPT, HeaderValue::from_static(accept)),
            (header::ACCEPT_LANGUAGE, self.0.language.clone()),
        ]);
        if let Some(stored) = request.validators_for(url) {
            let value = |text: &Option<String>| text.as_ref()?.parse::<HeaderValue>().ok();
            headers.extend(value(&stored.etag).map(|tag| (header::IF_NONE_MATCH, tag)));
            headers
                .extend(value(&stored.last_modified).map(|date| (header::IF_MODIFIED_SINCE, date)));
        }
        headers
    }
}

#[async_trait]
impl FetchSource for HttpSource {
    async fn fetch(&self, request: FetchRequest) -> Result<Fetched, FetchError> {
        let fetching =
            tokio::time::timeout_at(request.deadline.into(), self.follow_redirects(&request));
        fetching.await.unwrap_or_else(|_| Err(FetchError::timeout().with_url(&request.url)))
    }
}

impl fmt::Debug for HttpSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpSource").field("limits", &self.0.reader.limits).finish_non_exhaustive()
    }
}
