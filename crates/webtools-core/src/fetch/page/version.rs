//! Telling pages, and the versions of one page, apart.

use std::hash::Hasher;

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;
use webtools_convert::{Converted, Format, Image};

/// Identifies a stored copy of a page.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validators {
    /// The final URL of that copy. The other fields mean nothing for any other URL.
    pub url: String,
    /// Its `ETag` header.
    pub etag: Option<String>,
    /// Its `Last-Modified` header.
    pub last_modified: Option<String>,
}

/// A page's identity.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PageKey {
    /// With no fragment, but for the `#/route` of a page that a browser was asked for.
    pub(crate) url: String,
    pub(crate) format: Format,
    /// Whether the caller asked for rendering.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) render: bool,
}

/// A hash of a page's text. It is stored as a string, since many JSON readers round large numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Version(u64);

impl Version {
    /// Saved conversations hold these, so the hash must never change.
    pub(super) fn of(Converted { content, image, .. }: &Converted) -> Self {
        let mut hasher = SipHasher13::new();
        hasher.write(content.as_bytes());
        hasher.write(&[0xff]);
        hasher.write(image.as_ref().map_or(&[], Image::bytes));
        Self(hasher.finish())
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        format!("{:016x}", version.0)
    }
}

impl TryFrom<String> for Version {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self)
    }
}

/// The version of a page that a conversation's offsets count in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    #[serde(flatten)]
    pub(crate) key: PageKey,
    /// Where it redirected to. The model reads that URL in the header, and may continue with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) final_url: Option<String>,
    pub(crate) version: Version,
}

impl Bookmark {
    pub(crate) fn new(key: PageKey, final_url: &str, version: Version) -> Self {
        Self { final_url: (final_url != key.url).then(|| final_url.to_owned()), key, version }
    }

    pub(crate) fn is_for(&self, key: &PageKey) -> bool {
        (self.key.format, self.key.render) == (key.format, key.render) && self.is_at(&key.url)
    }

    /// Whether both are of one page in one form, by whichever URLs they came to it.
    pub(crate) fn is_for_same_page(&self, other: &Self) -> bool {
        let ends_at = other.final_url.clone().unwrap_or_else(|| other.key.url.clone());
        self.is_for(&other.key) || self.is_for(&PageKey { url: ends_at, ..other.key.clone() })
    }

    pub(crate) fn is_at(&self, url: &str) -> bool {
        self.key.url == url || self.final_url.as_deref() == Some(url)
    }
}
