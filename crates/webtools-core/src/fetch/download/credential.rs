//! The host's headers for particular origins.

use http::{HeaderName, HeaderValue};
use url::{Origin, Url};

use super::request::header;
use crate::setting::{BuildError, Setting};

/// As the host gave it.
pub(in crate::fetch) struct Credential {
    pub(in crate::fetch) origin: String,
    pub(in crate::fetch) header: String,
    pub(in crate::fetch) value: String,
}

pub(super) struct Credentials(Vec<(Origin, HeaderName, HeaderValue)>);

impl Credentials {
    /// No error quotes a setting, since a slip could have put the secret in any of them.
    pub(super) fn new(credentials: &[Credential]) -> Result<Self, BuildError> {
        let error = |message: &str| BuildError::new(Setting::OriginCredential, message);
        let checked = credentials.iter().map(|credential| {
            let origin = origin(&credential.origin).ok_or_else(|| {
                error("a credential needs an origin with no path, such as https://api.example.com")
            })?;
            let (name, value) = header(&credential.header, credential.value.trim())
                .map_err(|problem| error(problem.message()))?;
            if value.is_empty() {
                return Err(error("a credential must not be empty"));
            }
            Ok((origin, name, value))
        });
        checked.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn for_url(&self, url: &Url) -> impl Iterator<Item = (HeaderName, HeaderValue)> {
        let own = self.0.iter().filter(|(origin, ..)| *origin == url.origin());
        own.map(|(_, name, value)| (name.clone(), value.clone()))
    }
}

fn origin(written: &str) -> Option<Origin> {
    let url = Url::parse(written).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let is_bare = url.as_str().strip_suffix('/') == Some(&url.origin().ascii_serialization());
    (is_bare && !written.contains('*')).then(|| url.origin())
}
