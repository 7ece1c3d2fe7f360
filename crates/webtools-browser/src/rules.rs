//! Which of a page's requests are sent, and in what form. The host's policy then judges each URL.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use url::{Origin, Url};
use webtools_core::fetch::download::{DownloadRequest, Method};

/// In base64, so 750 kB. A query is far smaller, and an upload is not reading.
const LARGEST_BODY: usize = 1_000_000;

/// The download sets these itself, so a site sees one client with the host's name and language.
const OWN_HEADERS: &[&str] = &["accept-encoding", "accept-language", "user-agent"];

/// A request that the browser has paused.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Paused {
    pub(crate) request_id: String,
    frame_id: String,
    resource_type: String,
    request: Request,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    url: String,
    method: String,
    headers: BTreeMap<String, String>,
    #[serde(default)]
    has_post_data: bool,
    #[serde(default)]
    post_data_entries: Vec<BodyPart>,
}

#[derive(Deserialize, Hash)]
struct BodyPart {
    /// `None` for a file or a stream.
    bytes: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A new document for the top frame.
    Navigation,
    Frame,
    /// A script or a style sheet.
    Code,
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unsent {
    /// It has no text for us to read.
    Needless,
    /// The page may lack something for it.
    Refused,
}

impl Paused {
    pub(crate) fn purpose(&self, top_frame: &str) -> Result<Purpose, Unsent> {
        match self.resource_type.as_str() {
            "Document" if self.frame_id == top_frame => Ok(Purpose::Navigation),
            "Document" => Ok(Purpose::Frame),
            // A prefetch, for a page that will not be opened.
            _ if self.request.header("sec-purpose").is_some() => Err(Unsent::Needless),
            "Script" | "Stylesheet" => Ok(Purpose::Code),
            // It would never end, and a body is handed over whole.
            _ if self.request.header("accept") == Some("text/event-stream") => Err(Unsent::Refused),
            "XHR" | "Fetch" | "Preflight" | "Other" => Ok(Purpose::Data),
            // Images, fonts, media, beacons and reports.
            _ => Err(Unsent::Needless),
        }
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        let Request { method, url, post_data_entries, .. } = &self.request;
        let mut hasher = DefaultHasher::new();
        (method, url, post_data_entries).hash(&mut hasher);
        hasher.finish()
    }

    /// What to download for a page whose top document is at `home`.
    pub(crate) fn download(
        &self,
        purpose: Purpose,
        home: &Origin,
    ) -> Result<DownloadRequest, Unsent> {
        let request = &self.request;
        let is_home = origin_of(&request.url) == *home;
        let mut download = match request.method.as_str() {
            // Another origin's frame cannot be read, and the model is given its address.
            _ if purpose == Purpose::Frame && !is_home => return Err(Unsent::Needless),
            "GET" => DownloadRequest::get(&request.url),
            "HEAD" => DownloadRequest::new(Method::Head, &request.url),
            "OPTIONS" if request.asks_leave_to_read() => {
                DownloadRequest::new(Method::Options, &request.url)
            }
            // A page that has been left can still send, and must not count as its successor.
            "POST" if is_home && request.header("origin").map(origin_of).as_ref() == Some(home) => {
                let body = request.body().ok_or(Unsent::Refused)?;
                DownloadRequest::new(Method::Post, &request.url).body(body)
            }
            _ => return Err(Unsent::Refused),
        };
        for (name, value) in &request.headers {
            let name = name.to_ascii_lowercase();
            if !OWN_HEADERS.contains(&name.as_str()) && !name.starts_with("sec-ch-") {
                download = download.header(name, value);
            }
        }
        Ok(download)
    }
}

impl Request {
    fn header(&self, wanted: &str) -> Option<&str> {
        let mut headers = self.headers.iter();
        headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
    }

    /// A preflight is sent only for a request that would be.
    fn asks_leave_to_read(&self) -> bool {
        matches!(
            self.header("access-control-request-method"),
            None | Some("GET" | "HEAD" | "OPTIONS")
        )
    }

    fn body(&self) -> Option<Vec<u8>> {
        let parts = self.post_data_entries.iter().map(|part| part.bytes.as_deref());
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        let is_whole = !(self.has_post_data && parts.is_empty());
        let fits = parts.iter().map(|part| part.len()).sum::<usize>() <= LARGEST_BODY;
        let decoded = parts.into_iter().map(|part| BASE64_STANDARD.decode(part).ok());
        Some((is_whole && fits).then(|| decoded.collect::<Option<Vec<_>>>())??.concat())
    }
}

/// What is no URL has an origin that equals no other.
pub(crate) fn origin_of(url: &str) -> Origin {
    Url::parse(url).map_or_else(|_| Origin::new_opaque(), |url| url.origin())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const HOME: &str = "https://app.test";

    fn verdict(kind: &str, method: &str, url: &str, mut request: Value) -> Result<(), Unsent> {
        (request["method"], request["url"]) = (method.into(), url.into());
        let paused =
            json!({"requestId": "1", "frameId": "inner", "resourceType": kind, "request": request});
        let paused: Paused = serde_json::from_value(paused).unwrap();
        paused.download(paused.purpose("top")?, &origin_of(HOME)).map(drop)
    }

    #[test]
    fn only_reading_leaves_the_origin() {
        let (refused, needless) = (Err(Unsent::Refused), Err(Unsent::Needless));
        let from = |origin: &str| json!({"headers": {"Origin": origin}});
        let leave_for =
            |method: &str| json!({"headers": {"Access-Control-Request-Method": method}});
        let sending = |parts: Value| json!({"headers": {"Origin": HOME}, "hasPostData": true, "postDataEntries": parts});
        let large = "AAAA".repeat(LARGEST_BODY / 4 + 1);
        let cases = [
            ("Fetch", "GET", "https://api.test/", from(HOME), Ok(())),
            ("XHR", "HEAD", "https://api.test/", from(HOME), Ok(())),
            ("XHR", "OPTIONS", "https://api.test/", leave_for("GET"), Ok(())),
            ("XHR", "OPTIONS", "https://api.test/", leave_for("POST"), refused),
            ("Fetch", "POST", "https://app.test/q", sending(json!([{"bytes": "e30="}])), Ok(())),
            ("Fetch", "POST", "https://app.test/q", sending(json!([{}])), refused),
            ("Fetch", "POST", "https://app.test/q", sending(json!([])), refused),
            ("Fetch", "POST", "https://app.test/q", sending(json!([{"bytes": large}])), refused),
            ("Fetch", "POST", "https://app.test:8443/", from(HOME), refused),
            ("Fetch", "POST", "https://api.app.test/", from(HOME), refused),
            ("Fetch", "POST", "https://app.test/", from("https://earlier.test"), refused),
            ("Fetch", "POST", "https://app.test/", from("null"), refused),
            ("Fetch", "PUT", "https://app.test/", from(HOME), refused),
            ("Fetch", "DELETE", "https://app.test/", from(HOME), refused),
            ("Document", "GET", "https://app.test/frame", from(HOME), Ok(())),
            ("Document", "GET", "https://ads.test/frame", from(HOME), needless),
            ("Ping", "POST", "https://app.test/", from(HOME), needless),
            ("Image", "GET", "https://app.test/a.png", from(HOME), needless),
        ];
        for (nth, (kind, method, url, request, expected)) in cases.into_iter().enumerate() {
            assert_eq!(verdict(kind, method, url, request), expected, "case {nth}: {method} {url}");
        }
    }
}
