//! The host's settings for the server.

use std::fmt;
use std::sync::Arc;

use redis::{Client, ConnectionAddr, IntoConnectionInfo, TlsCertificates};
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use webtools_core::{BuildError, Setting};

use crate::RedisStore;
use crate::link::Link;

/// Builds a [`RedisStore`].
#[must_use]
pub struct RedisStoreBuilder {
    url: String,
    password: Option<String>,
    root_certificates: Option<Vec<u8>>,
    prefix: String,
}

impl RedisStore {
    /// Settings for the server at `redis://host:port`, or with TLS at `rediss://host:port`. The URL
    /// may name a user and a database, as in `rediss://webtools@host/2`.
    pub fn builder(url: impl Into<String>) -> RedisStoreBuilder {
        RedisStoreBuilder {
            url: url.into(),
            password: None,
            root_certificates: None,
            prefix: "webtools:".into(),
        }
    }
}

impl RedisStoreBuilder {
    /// The password, in place of any in the URL. Neither is ever printed.
    pub fn password(self, password: impl Into<String>) -> Self {
        Self { password: Some(password.into()), ..self }
    }

    /// Trusts the certificates in a PEM bundle, in place of the system's.
    pub fn root_certificates(self, pem: impl Into<Vec<u8>>) -> Self {
        Self { root_certificates: Some(pem.into()), ..self }
    }

    /// What every key starts with, in place of `webtools:`.
    pub fn prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: prefix.into(), ..self }
    }

    /// Checks the settings and makes the store. It does not connect yet.
    ///
    /// # Errors
    ///
    /// The URL or the certificates are malformed. The message quotes neither.
    pub fn build(self) -> Result<RedisStore, BuildError> {
        let error = |message| BuildError::new(Setting::Store, message);
        let malformed =
            |_| error("the store's URL must be like redis://host:6379 or rediss://host");
        let mut server = self.url.trim().into_connection_info().map_err(malformed)?;
        if let Some(password) = self.password {
            let login = server.redis_settings().clone().set_password(password);
            server = server.set_redis_settings(login);
        }
        let client = match (self.root_certificates, server.addr()) {
            (_, ConnectionAddr::TcpTls { insecure: true, .. }) => {
                return Err(error("the store's certificate is always checked; give its root"));
            }
            (None, _) => Client::open(server).map_err(malformed)?,
            (Some(pem), ConnectionAddr::TcpTls { .. }) => {
                let no_roots = || error("the store's roots hold no PEM certificate");
                if !matches!(CertificateDer::pem_slice_iter(&pem).next(), Some(Ok(_))) {
                    return Err(no_roots());
                }
                let roots = TlsCertificates { client_tls: None, root_cert: Some(pem) };
                Client::build_with_tls(server, roots).map_err(|_| no_roots())?
            }
            (Some(_), _) => return Err(error("the store has roots, so its URL must be rediss://")),
        };
        Ok(RedisStore { link: Arc::new(Link::new(client)), prefix: self.prefix.into() })
    }
}

impl fmt::Debug for RedisStoreBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedisStoreBuilder").field("prefix", &self.prefix).finish_non_exhaustive()
    }
}
