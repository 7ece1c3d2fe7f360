//! A TLS identity made for one server.

use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;

pub(crate) const NAMES: &[&str] = &["127.0.0.1", "site.test"];

/// An acceptor, and its certificate as PEM.
pub(crate) fn self_signed(names: &[&str], protocols: &[&str]) -> (TlsAcceptor, String) {
    let names: Vec<_> = names.iter().map(ToString::to_string).collect();
    let made = rcgen::generate_simple_self_signed(names).expect("a certificate");
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .expect("a provider for TLS 1.2 and 1.3")
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.der().clone()], key.into());
    let mut config = config.expect("a matching key");
    config.alpn_protocols = protocols.iter().map(|name| name.as_bytes().into()).collect();
    (Arc::new(config).into(), made.cert.pem())
}
