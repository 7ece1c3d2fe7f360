//! The page of a PDF that a caller asks for.

use std::fmt;

/// Counted from 1. It is written `page=N` in a fragment and in a conversion's anchors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::fetch) struct PdfPage(pub(in crate::fetch) u32);

impl PdfPage {
    pub(in crate::fetch) const FIRST: Self = Self(1);

    /// Reads a fragment such as `page=3&zoom=200`.
    pub(in crate::fetch) fn in_fragment(fragment: &str) -> Option<Self> {
        fragment.split('&').find_map(|part| part.strip_prefix("page=")?.parse().ok()).map(Self)
    }

    /// Outside sources and converters read and change the page as their request's `#page=N`, so a
    /// request's URL has the last word on it.
    pub(in crate::fetch) fn in_url(url: &str) -> Option<Self> {
        Self::in_fragment(url.split_once('#')?.1)
    }

    /// A request's URL, from one with no fragment.
    pub(in crate::fetch) fn add_to(url: &str, page: Option<Self>) -> String {
        page.map_or_else(|| url.to_owned(), |page| format!("{url}#{page}"))
    }
}

impl fmt::Display for PdfPage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "page={}", self.0)
    }
}
