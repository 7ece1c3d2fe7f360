//! Sends one request, so that the connection goes to an address that passed the policy.
//!
//! The address rules run inside the client's resolver: the answer that is judged is the answer
//! that is dialled, which leaves DNS rebinding no second lookup to change. That resolver is not
//! asked about an IP literal, which the gate has judged already, nor about a target behind a
//! proxy, which is looked up here first.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::{fmt, io};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::HeaderMap;
use reqwest::{Client, Response, StatusCode};
use tracing::{Instrument, debug_span};
use url::Url;

use super::HttpSettings;
use super::gate::Route;
use crate::cause::{self, BoxError};
use crate::fetch::{FetchError, FetchErrorCode};
use crate::network::{self, Proxies};
use crate::policy::{Lookup, Policy, Refusal};
use crate::setting::{BuildError, Setting};

pub(super) struct Transport {
    direct: Client,
    proxied: Option<Client>,
    /// For URLs that the hook allowed. It keeps no connection, so no other URL can ride on one.
    exempt: Option<Client>,
    proxies: Proxies,
    /// Judges targets behind a proxy. `None` when the host trusts the proxy with that.
    proxied_guard: Option<Resolver>,
}

impl Transport {
    pub(super) fn new(settings: &HttpSettings, policy: &Arc<Policy>) -> Result<Self, BuildError> {
        let proxies = settings.network.proxies()?;
        let lookup = Arc::clone(&settings.lookup);
        let guard = Resolver { lookup, policy: Some(Arc::clone(policy)), exempt: Vec::new() };
        let client =
            |resolver: Resolver| Ok(settings.network.direct_client()?.dns_resolver(resolver));
        let proxied = || {
            let guarded = client(Resolver { exempt: proxies.hosts(), ..guard.clone() })?;
            network::build(proxies.route(guarded)?)
        };
        let exempt = || {
            let unguarded = client(Resolver { policy: None, ..guard.clone() })?;
            network::build(proxies.route(unguarded.pool_max_idle_per_host(0))?)
        };
        Ok(Self {
            direct: network::build(client(guard.clone())?)?,
            proxied: (!proxies.hosts().is_empty()).then(proxied).transpose()?,
            exempt: settings.hook.is_some().then(exempt).transpose()?,
            proxied_guard: (!settings.trust_proxy_dns).then_some(guard),
            proxies,
        })
    }

    pub(super) async fn get(
        &self,
        url: &Url,
        route: Route,
        headers: HeaderMap,
    ) -> Result<Response, Failure> {
        let via_proxy = self.proxies.intercepts(url);
        let client = match (&self.exempt, &self.proxied) {
            (Some(exempt), _) if route == Route::Exempt => exempt,
            (_, Some(proxied)) if via_proxy => {
                if let (Some(guard), Some(name)) = (&self.proxied_guard, url.domain()) {
                    guard.addresses(name).await.map_err(Failure::BeforeProxy)?;
                }
                proxied
            }
            _ => &self.direct,
        };
        let sent = client.get(url.clone()).headers(headers).send().await;
        let response = sent.map_err(|error| Failure::Request(error.without_url().into()))?;
        if via_proxy && response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
            return Err(Failure::ProxyLogin);
        }
        Ok(response)
    }
}

pub(super) enum Failure {
    Request(BoxError),
    /// The lookup of a target that a proxy was to connect to.
    BeforeProxy(BoxError),
    ProxyLogin,
}

impl Failure {
    pub(super) fn into_error(self, url: &Url, is_redirect: bool) -> FetchError {
        let host = url.host_str().unwrap_or_default();
        let unavailable =
            |message| FetchError::new(FetchErrorCode::Unavailable, message).with_url(url.as_str());
        let by_proxy = |detail: &str| {
            unavailable(format!("the proxy refused the request to {host}: {detail}"))
                .with_retryable(false)
                .with_setting(Setting::Proxy)
                .with_reason("the network refused the request")
        };
        let (error, before_proxy) = match self {
            Self::Request(error) => (error, false),
            Self::BeforeProxy(error) => (error, true),
            Self::ProxyLogin => return by_proxy("it wants a valid user name and password"),
        };
        if let Some(refusal) =
            cause::chain(&*error).find_map(|error| error.downcast_ref::<Refusal>())
        {
            return FetchError::refused(*refusal, url, is_redirect);
        }
        let detail = cause::root(&*error);
        let unknown = cause::chain(&*error).find_map(|error| error.downcast_ref::<UnknownName>());
        let failure = match (network::lasting_fault(&*error), unknown) {
            (Some(Setting::Proxy), _) => by_proxy(&detail),
            (Some(setting), _) => unavailable(format!("{host} has an {detail}"))
                .with_retryable(false)
                .with_setting(setting)
                .with_reason("the site's security certificate is not valid"),
            (_, Some(unknown)) if before_proxy => unavailable(format!(
                "{unknown}: {detail}; if only the proxy can resolve names here, set \
                 trust_proxy_dns (--trust-proxy-dns)"
            ))
            .with_setting(Setting::TrustProxyDns),
            (_, Some(unknown)) if unknown.name == host => {
                unavailable(format!("{unknown}: {detail}"))
                    .with_reason("the site's name was not found")
                    .with_advice("Check its spelling and retry once, or use another source.")
            }
            (_, Some(unknown)) => {
                unavailable(format!("the proxy {unknown}: {detail}")).with_setting(Setting::Proxy)
            }
            (None, None) => unavailable(format!("the request to {host} failed: {detail}")),
        };
        failure.with_cause(error)
    }
}

#[derive(Clone)]
struct Resolver {
    lookup: Arc<dyn Lookup>,
    policy: Option<Arc<Policy>>,
    /// The proxies' own names.
    exempt: Vec<String>,
}

impl Resolver {
    async fn addresses(&self, name: &str) -> Result<Vec<IpAddr>, BoxError> {
        let unknown = |cause| UnknownName { name: name.to_owned(), cause };
        let found = self.lookup.lookup(name).instrument(debug_span!("lookup", name));
        let addresses = found.await.map_err(unknown)?;
        if addresses.is_empty() {
            return Err(unknown(io::Error::other("it has no address")).into());
        }
        if let Some(policy) = &self.policy
            && !self.exempt.iter().any(|proxy| proxy == name)
        {
            addresses.iter().try_for_each(|address| policy.check_address(*address))?;
        }
        Ok(addresses)
    }
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let resolver = self.clone();
        Box::pin(async move {
            let addresses = resolver.addresses(name.as_str()).await?;
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

#[derive(Debug)]
struct UnknownName {
    name: String,
    cause: io::Error,
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} could not be looked up", self.name)
    }
}

impl std::error::Error for UnknownName {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.cause)
    }
}
