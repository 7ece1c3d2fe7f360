//! What to convert, into which format, and when to give up.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, ErrorKind, Kind, StyleSheet, sniff};

/// The form in which a body is returned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The main content, as Markdown.
    #[default]
    Auto,
    /// The whole page, as Markdown.
    Full,
    /// The main content, with no markup.
    Text,
    /// A textual body as it was served.
    Raw,
    /// Each of the page's links once, with its text. Those of the main content come first.
    Links,
}

impl Format {
    /// The name by which a model or a command line asks for this format.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Full => "full",
            Self::Text => "text",
            Self::Raw => "raw",
            Self::Links => "links",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    /// Reads a name in any letter case. `markdown` means [`Format::Auto`].
    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        match name.trim().to_ascii_lowercase().as_str() {
            "auto" | "markdown" => Ok(Self::Auto),
            "full" => Ok(Self::Full),
            "text" => Ok(Self::Text),
            "raw" => Ok(Self::Raw),
            "links" => Ok(Self::Links),
            _ => Err(UnknownFormat),
        }
    }
}

/// A name that is no [`Format`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownFormat;

impl fmt::Display for UnknownFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("must be one of auto, full, text, raw or links")
    }
}

impl std::error::Error for UnknownFormat {}

/// Lets another thread stop a conversion at its next checkpoint. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops every conversion that was given this flag.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the work is no longer wanted.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// A body and what is known about it.
#[derive(Clone)]
#[must_use]
pub struct Input<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) content_type: Option<&'a str>,
    pub(crate) url: Option<Url>,
    pub(crate) format: Format,
    pub(crate) truncated: bool,
    pub(crate) rendered: bool,
    /// A post may be nothing but a screenshot with no description.
    pub(crate) keeps_all_pictures: bool,
    /// A book's links between its own files lead nowhere that could be fetched.
    pub(crate) has_only_outside_links: bool,
    pub(crate) entry: Option<&'a str>,
    pub(crate) style_sheets: &'a [StyleSheet],
    pub(crate) deadline: Option<Instant>,
    pub(crate) memory_bytes: u64,
    /// Whether it is a file from inside another, whose own attachments are then not opened.
    #[cfg_attr(not(feature = "documents"), expect(dead_code))]
    pub(crate) is_attachment: bool,
    #[cfg(feature = "ocr")]
    pub(crate) ocr: Option<&'a crate::Tesseract>,
    kind: Option<Kind>,
    first_page: Option<u32>,
    cancel: Option<Cancel>,
}

impl<'a> Input<'a> {
    /// A body of unknown type and origin, to be read in [`Format::Auto`] with no deadline.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            content_type: None,
            url: None,
            format: Format::Auto,
            truncated: false,
            rendered: false,
            keeps_all_pictures: false,
            has_only_outside_links: false,
            entry: None,
            style_sheets: &[],
            deadline: None,
            memory_bytes: 300_000_000,
            is_attachment: false,
            #[cfg(feature = "ocr")]
            ocr: None,
            kind: None,
            first_page: None,
            cancel: None,
        }
    }

    /// The `Content-Type` header, with any charset. The bytes overrule a wrong one.
    pub fn content_type(mut self, content_type: impl Into<Option<&'a str>>) -> Self {
        self.content_type = content_type.into();
        self
    }

    /// Refuses an Office file that has a part or a table which would take more memory than
    /// this, by an estimate. The default is 300 MB.
    pub fn memory_bytes(mut self, bytes: u64) -> Self {
        self.memory_bytes = bytes;
        self
    }

    /// Where the body came from. Links are made absolute against it, and `#page=N` makes a PDF's
    /// conversion start at that page. Without a valid absolute URL, links stay as written.
    pub fn url<'u>(mut self, url: impl Into<Option<&'u str>>) -> Self {
        self.url = url.into().and_then(|url| Url::parse(url).ok());
        self
    }

    /// What [`sniff`] said of these bytes and their type, so that it need not be asked again.
    pub fn kind(mut self, kind: Kind) -> Self {
        self.kind = Some(kind);
        self
    }

    /// The page of a PDF, counted from 1, at which its conversion starts. This overrules the URL's
    /// `#page=N`.
    pub fn first_page(mut self, page: impl Into<Option<u32>>) -> Self {
        self.first_page = page.into();
        self
    }

    /// The file of an archive to read, by its path there. With `None`, an archive gives its listing.
    pub fn entry(mut self, path: impl Into<Option<&'a str>>) -> Self {
        self.entry = path.into();
        self
    }

    /// The sheets that were loaded for an HTML page, out of its [`style_sheet_urls`](crate::style_sheet_urls).
    /// Its `<style>` elements apply in any case.
    pub fn style_sheets(mut self, sheets: &'a [StyleSheet]) -> Self {
        self.style_sheets = sheets;
        self
    }

    /// The form of the result.
    pub fn format(mut self, format: Format) -> Self {
        self.format = format;
        self
    }

    /// Says that the body was cut short, so that half a character at its end is dropped.
    pub fn truncated(mut self, truncated: bool) -> Self {
        self.truncated = truncated;
        self
    }

    /// Says that this HTML is a browser's copy of a page whose scripts have run, with the `hidden`
    /// attribute on all that it did not show. Links to `#/routes` are then kept.
    pub fn rendered(mut self, rendered: bool) -> Self {
        self.rendered = rendered;
        self
    }

    /// Reads an image, and the pages of a PDF whose text is in pictures, with this program.
    #[cfg(feature = "ocr")]
    pub fn ocr(mut self, tesseract: impl Into<Option<&'a crate::Tesseract>>) -> Self {
        self.ocr = tesseract.into();
        self
    }

    /// When to give up. A long PDF stops a little earlier and returns the pages read so far.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.deadline = Some(deadline);
        self
    }

    /// A flag that stops the conversion.
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.cancel = Some(cancel);
        self
    }

    /// A file from inside this one, under the same limits.
    #[cfg(feature = "documents")]
    pub(crate) fn attachment<'p>(&self, bytes: &'p [u8], content_type: Option<&'p str>) -> Input<'p>
    where
        'a: 'p,
    {
        Input {
            bytes,
            content_type,
            url: None,
            kind: None,
            first_page: None,
            entry: None,
            is_attachment: true,
            ..self.clone()
        }
    }

    /// The input for a piece of HTML within this body, whose limits go by its own size.
    pub(crate) fn piece<'p>(&self, html: &'p str) -> Input<'p> {
        let (url, cancel) = (self.url.clone(), self.cancel.clone());
        Input {
            url,
            cancel,
            format: self.format,
            deadline: self.deadline,
            ..Input::new(html.as_bytes())
        }
    }

    pub(crate) fn sniffed(&self) -> Kind {
        self.kind.unwrap_or_else(|| sniff(self.bytes, self.content_type))
    }

    /// The page that the caller asked for, or else the `page` of a fragment like `#page=3&zoom=200`.
    #[cfg_attr(not(feature = "documents"), expect(dead_code))]
    pub(crate) fn requested_page(&self) -> Option<u32> {
        self.first_page.or_else(|| {
            let mut parameters = self.url.as_ref()?.fragment()?.split('&');
            parameters.find_map(|parameter| parameter.strip_prefix("page=")?.parse().ok())
        })
    }

    /// Called between steps of long work.
    pub(crate) fn checkpoint(&self) -> Result<(), Error> {
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            Err(Error::new(ErrorKind::Interrupted, "the conversion was cancelled"))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::new(ErrorKind::Interrupted, "the deadline passed during conversion"))
        } else {
            Ok(())
        }
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input")
            .field("bytes", &self.bytes.len())
            .field("content_type", &self.content_type)
            .field("format", &self.format)
            .finish_non_exhaustive()
    }
}
