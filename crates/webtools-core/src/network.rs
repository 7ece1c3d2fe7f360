//! Proxy, TLS and user-agent settings, shared by everything that makes a request.

use std::error::Error;
use std::fmt;

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::header::HeaderValue;
use reqwest::{Certificate, Client, ClientBuilder, NoProxy, Proxy, Response};
use url::Url;

use crate::cause;
use crate::setting::{BuildError, Setting};

/// Some bot filters challenge any agent that claims to be Mozilla, so this one does not.
const USER_AGENT: &str = concat!("webtools/", env!("CARGO_PKG_VERSION"));

/// How requests leave this machine. Give the same value to both tools.
///
/// By default the proxy comes from `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`, and the
/// TLS roots are the system's.
#[derive(Clone, Default)]
#[must_use]
pub struct Network {
    proxy: ProxyChoice,
    root_certificates: Vec<Vec<u8>>,
    user_agent: Option<String>,
}

#[derive(Clone, Default)]
enum ProxyChoice {
    #[default]
    FromEnvironment,
    Fixed(String),
    Direct,
}

impl Network {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends every request through this HTTP, HTTPS or SOCKS proxy, whatever the environment says.
    /// The URL may hold a user name and password, which are never printed.
    pub fn proxy(mut self, url: impl Into<String>) -> Self {
        self.proxy = ProxyChoice::Fixed(url.into());
        self
    }

    /// Connects directly, whatever the environment says.
    pub fn no_proxy(mut self) -> Self {
        self.proxy = ProxyChoice::Direct;
        self
    }

    /// Trusts the certificates in a PEM bundle as well as the system's.
    pub fn add_root_certificates(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.root_certificates.push(pem.into());
        self
    }

    /// Replaces the `User-Agent` header, `webtools/VERSION`.
    pub fn user_agent(mut self, user_agent: impl Into<String>) -> Self {
        self.user_agent = Some(user_agent.into());
        self
    }

    /// A client for a service that the host chose, which no address policy applies to.
    pub(crate) fn service_client(&self) -> Result<Client, BuildError> {
        build(self.proxies()?.route(self.direct_client()?)?)
    }

    /// A client that uses no proxy and follows no redirect.
    pub(crate) fn direct_client(&self) -> Result<ClientBuilder, BuildError> {
        let user_agent = self.user_agent.as_deref().unwrap_or(USER_AGENT);
        let mut client = Client::builder()
            // Another crate in the build may have made native TLS the default.
            .tls_backend_rustls()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .user_agent(header_value(user_agent, Setting::UserAgent, "the user agent")?);
        for pem in &self.root_certificates {
            let certificates = Certificate::from_pem_bundle(pem).ok().filter(|all| !all.is_empty());
            let error =
                || BuildError::new(Setting::RootCertificates, "the roots hold no PEM certificate");
            client = client.tls_certs_merge(certificates.ok_or_else(error)?);
        }
        Ok(client)
    }

    pub(crate) fn proxies(&self) -> Result<Proxies, BuildError> {
        match &self.proxy {
            ProxyChoice::FromEnvironment => {
                Proxies::from_variables(|name| std::env::var(name).ok())
            }
            ProxyChoice::Fixed(url) => {
                let url = proxy_url(url, "the proxy")?;
                Ok(Proxies::new(Some(url.clone()), Some(url), String::new()))
            }
            ProxyChoice::Direct => Ok(Proxies::new(None, None, String::new())),
        }
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("user_agent", &self.user_agent).finish_non_exhaustive()
    }
}

pub(crate) fn build(client: ClientBuilder) -> Result<Client, BuildError> {
    client.build().map_err(|error| {
        let message = format!("TLS could not be set up: {}", cause::root(&error));
        BuildError::new(Setting::RootCertificates, message)
    })
}

pub(crate) fn header_value(
    text: &str,
    setting: Setting,
    what: &str,
) -> Result<HeaderValue, BuildError> {
    let value = HeaderValue::from_str(text).ok().filter(|_| text.is_ascii() && !text.is_empty());
    value.ok_or_else(|| BuildError::new(setting, format!("{what} must be one line of ASCII text")))
}

/// The proxy for each scheme, and the hosts that bypass them.
pub(crate) struct Proxies {
    http: Option<Url>,
    https: Option<Url>,
    bypass: String,
    matcher: Matcher,
}

impl Proxies {
    fn new(http: Option<Url>, https: Option<Url>, bypass: String) -> Self {
        let text = |url: &Option<Url>| url.as_ref().map(Url::to_string).unwrap_or_default();
        let matcher = Matcher::builder().http(text(&http)).https(text(&https)).no(&bypass).build();
        Self { http, https, bypass, matcher }
    }

    /// Read here, since reqwest would take a mistyped proxy to mean a direct connection.
    fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Result<Self, BuildError> {
        let set = |name: &str| variable(name).filter(|value| !value.trim().is_empty());
        let either_case = |name: &str| set(name).or_else(|| set(&name.to_lowercase()));
        let bypass = either_case("NO_PROXY").unwrap_or_default();
        if bypass.split(',').any(|host| host.trim() == "*") {
            return Ok(Self::new(None, None, bypass));
        }
        let proxy = |name: &str| {
            // Under CGI, a visitor's `Proxy` header arrives as HTTP_PROXY.
            let is_forgeable = name == "HTTP_PROXY" && variable("REQUEST_METHOD").is_some();
            let own = either_case(name).filter(|_| !is_forgeable).map(|url| proxy_url(&url, name));
            own.or_else(|| Some(proxy_url(&either_case("ALL_PROXY")?, "ALL_PROXY"))).transpose()
        };
        Ok(Self::new(proxy("HTTP_PROXY")?, proxy("HTTPS_PROXY")?, bypass))
    }

    pub(crate) fn hosts(&self) -> Vec<String> {
        self.http.iter().chain(&self.https).filter_map(Url::host_str).map(str::to_owned).collect()
    }

    pub(crate) fn intercepts(&self, url: &Url) -> bool {
        let origin = url.origin().ascii_serialization().parse();
        origin.is_ok_and(|origin| self.matcher.intercept(&origin).is_some())
    }

    pub(crate) fn route(&self, mut client: ClientBuilder) -> Result<ClientBuilder, BuildError> {
        let http = self.http.clone().map(Proxy::http);
        for proxy in http.into_iter().chain(self.https.clone().map(Proxy::https)) {
            let proxy = proxy
                .map_err(|_| BuildError::new(Setting::Proxy, "the proxy's URL is not valid"))?;
            client = client.proxy(proxy.no_proxy(NoProxy::from_string(&self.bypass)));
        }
        Ok(client)
    }
}

/// The error does not repeat the URL, which may hold a password.
fn proxy_url(text: &str, origin: &str) -> Result<Url, BuildError> {
    const SCHEMES: &[&str] = &["http", "https", "socks4", "socks4a", "socks5", "socks5h"];
    let scheme = if text.contains("://") { "" } else { "http://" };
    let url = Url::parse(&format!("{scheme}{}", text.trim())).ok();
    let is_usable = |url: &Url| {
        SCHEMES.contains(&url.scheme())
            && url.has_host()
            && url.as_str().parse::<http::Uri>().is_ok()
    };
    let error =
        || BuildError::new(Setting::Proxy, format!("{origin} is not an http, https or socks URL"));
    url.filter(is_usable).ok_or_else(error)
}

/// The setting behind a failed request that would fail again: a bad certificate or a proxy's
/// refusal. `None` for a failure that may pass.
pub(crate) fn lasting_fault(error: &(dyn Error + 'static)) -> Option<Setting> {
    // hyper-util does not export its proxy errors, so only their words tell them apart.
    const REFUSALS: &[&str] = &[
        "tunnel error: unsuccessful",
        "tunnel error: proxy authorization required",
        "credentials not accepted",
        "server does not support user/pass authentication",
        "connection not allowed",
    ];
    cause::chain(error).find_map(|error| {
        if let Some(rustls::Error::InvalidCertificate(_)) = error.downcast_ref() {
            return Some(Setting::RootCertificates);
        }
        let message = error.to_string();
        REFUSALS.iter().any(|refusal| message.ends_with(refusal)).then_some(Setting::Proxy)
    })
}

/// Reads on until the body ends or `body` holds more than `limit` bytes, and says whether it ended.
pub(crate) async fn read_up_to(
    response: &mut Response,
    body: &mut Vec<u8>,
    limit: usize,
) -> reqwest::Result<bool> {
    while body.len() <= limit {
        match response.chunk().await? {
            Some(chunk) => body.extend_from_slice(&chunk),
            None => return Ok(true),
        }
        // Decompression can make chunk after chunk with no I/O, and so with no chance to cancel.
        tokio::task::coop::consume_budget().await;
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    type Variables<'a> = &'a [(&'a str, &'a str)];

    fn proxied(variables: Variables<'_>, url: &str) -> Result<bool, BuildError> {
        let variable =
            |name: &str| Some(variables.iter().find(|pair| pair.0 == name)?.1.to_owned());
        Ok(Proxies::from_variables(variable)?.intercepts(&url.parse().unwrap()))
    }

    #[test]
    fn the_environment_chooses_the_route() {
        let all = ("ALL_PROXY", "socks5h://proxy.test:1080");
        let http = ("http_proxy", "proxy.test:3128");
        let cases: &[(Variables<'_>, &str, bool)] = &[
            (&[], "http://a.test/", false),
            (&[http], "http://a.test/{odd}`path", true),
            (&[http], "https://a.test/", false),
            (&[http, ("HTTP_PROXY", "")], "http://a.test/", true),
            (&[http, ("REQUEST_METHOD", "GET")], "http://a.test/", false),
            (&[all], "https://a.test/", true),
            (&[all, ("NO_PROXY", "b.test, a.test")], "https://www.a.test/", false),
            (&[all, ("no_proxy", "*")], "https://127.0.0.1/", false),
        ];
        for (variables, url, expected) in cases {
            assert_eq!(proxied(variables, url), Ok(*expected), "{variables:?} {url}");
        }
    }

    #[test]
    fn a_mistyped_proxy_is_an_error_that_hides_its_password() {
        let error = proxied(&[("HTTPS_PROXY", "htp://me:secret@proxy.test")], "https://a.test/");
        assert_eq!(
            error.unwrap_err().to_string(),
            "HTTPS_PROXY is not an http, https or socks URL"
        );
        assert!(
            !format!("{:?}", Network::new().proxy("http://me:secret@a.test")).contains("secret")
        );
    }
}
