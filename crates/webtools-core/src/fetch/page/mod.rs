//! A whole converted page, and the ways to read part of it.

mod blocks;
mod citation;
mod find;
mod fragment;
mod index;
mod json;
mod lines;
mod sections;
mod stored;
mod titles;
mod version;
mod window;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use blocks::Markup;
pub use citation::Citation;
pub(super) use find::{Findings, Room};
use index::Index;
pub(super) use stored::StoredPage;
use tokio::task::JoinError;
pub use version::Validators;
pub(crate) use version::{Bookmark, PageKey, Version};
use webtools_convert::{Converted, Format, Metadata, Via, media_type, media_type_for};
pub(super) use window::WindowSize;

use super::contract::PdfPage;
use crate::Setting;
use crate::policy::{Trail, before_fragment};

/// A whole page, converted. Clones share the text.
///
/// A custom source makes one with [`new`](Self::new) and the `with_` methods.
///
/// ```
/// use webtools_core::fetch::Page;
///
/// let page = Page::markdown("https://example.com/", "# Tides\n\nHigh water is at noon.\n");
/// assert_eq!(page.title(), Some("Tides"));
/// assert_eq!(page.window(0, 10).next_offset, Some(9));
/// assert_eq!(page.find("high tide").matches[0].heading.as_deref(), Some("Tides"));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Page {
    converted: Arc<Converted>,
    /// Built when first needed, and replaced by whatever changes what it was built from.
    index: Arc<OnceLock<Index>>,
    url: String,
    redirects: Vec<String>,
    final_url: String,
    status: u16,
    headers: BTreeMap<String, String>,
    format: Format,
    /// How a reader made its content, which tells how that is marked up.
    reader_via: Option<Via>,
    bytes: usize,
    truncated: bool,
    fresh_for: Duration,
    /// The fragment that a redirect named.
    pub(super) landing: Option<String>,
    pub(super) trail: Trail,
    /// Whether it was made from HTML.
    pub(super) is_html: bool,
    /// Whether a browser was asked for it, with whatever outcome. Only then does its route count.
    pub(super) is_scripted: bool,
    /// Whether this caller got it with no new download of its body.
    pub(super) is_cached: bool,
    /// The host's setting that would read more of it.
    pub(super) setting: Option<Setting>,
}

impl Page {
    /// A page that was served from `url` with status 200, and may not be reused without asking.
    pub fn new(url: impl Into<String>, converted: Converted) -> Self {
        let url = url.into();
        Self {
            bytes: converted.content.len(),
            converted: Arc::new(converted),
            index: Arc::default(),
            final_url: url.clone(),
            url,
            redirects: Vec::new(),
            status: 200,
            headers: BTreeMap::new(),
            format: Format::Auto,
            reader_via: None,
            truncated: false,
            fresh_for: Duration::ZERO,
            landing: None,
            trail: Trail::default(),
            is_html: false,
            is_scripted: false,
            is_cached: false,
            setting: None,
        }
    }

    /// A page that is Markdown already.
    pub fn markdown(url: impl Into<String>, content: impl Into<String>) -> Self {
        Self::new(url, Converted::new(content, Via::MarkdownNegotiated))
            .with_header("content-type", "text/markdown")
    }

    /// What a reader gave for the page at `url`. `served_type` is that of a file that it passed on.
    pub(super) fn from_reader(url: String, mut converted: Converted, served_type: &str) -> Self {
        let reader_via = Some(std::mem::replace(&mut converted.via, Via::Reader));
        Self { reader_via, ..Self::new(url, converted) }.with_header("content-type", served_type)
    }

    /// Replaces the content, title, notes and anchors, and keeps what the response said.
    pub fn with_converted(self, converted: Converted) -> Self {
        Self { converted: Arc::new(converted), index: Arc::default(), ..self }
    }

    /// Records the URLs that redirected to this page, starting with the one asked for.
    pub fn with_redirects(self, redirects: Vec<String>) -> Self {
        let last =
            if self.is_scripted { before_fragment(&self.final_url) } else { &self.final_url };
        Self { url: redirects.first().map_or(last, String::as_str).to_owned(), redirects, ..self }
    }

    /// Sets the HTTP status.
    pub fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// Adds a response header. `etag` and `last-modified` come back as the next request's
    /// [`Validators`].
    pub fn with_header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.insert(name.to_ascii_lowercase(), value.into());
        Self { index: Arc::default(), ..self }
    }

    /// Records the size of the body, and whether it was cut at a limit.
    pub fn with_body_size(self, bytes: usize, truncated: bool) -> Self {
        Self { bytes, truncated, ..self }
    }

    /// Lets the page be reused for this long without asking its source.
    pub fn with_fresh_for(self, fresh_for: Duration) -> Self {
        Self { fresh_for, ..self }
    }

    pub(super) fn with_format(self, format: Format) -> Self {
        if format == self.format { self } else { Self { format, index: Arc::default(), ..self } }
    }

    /// The page as served, when rendering or a reader came to nothing. The next call must try
    /// again, whatever the server says of this copy.
    pub(super) fn into_second_best(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        Arc::make_mut(&mut self.converted).notes.extend(notes);
        self.headers.retain(|name, _| !matches!(name.as_str(), "etag" | "last-modified"));
        self.with_fresh_for(Duration::ZERO)
    }

    /// The URL asked for.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The URL after redirects, with the `#/route` of a rendered page.
    pub fn final_url(&self) -> &str {
        &self.final_url
    }

    /// The HTTP status.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// One of the response headers that are kept, by its lower-case name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    /// The whole content.
    pub fn content(&self) -> &str {
        &self.converted.content
    }

    /// The content with its notes, anchors, metadata and findings.
    pub fn converted(&self) -> &Converted {
        &self.converted
    }

    /// The declared title, or else the first top heading.
    pub fn title(&self) -> Option<&str> {
        self.converted.title.as_deref().or_else(|| self.index().top_heading(self.content()))
    }

    /// What was left out or is doubtful, as a model is told. An empty page always has a note.
    pub fn notes(&self) -> Vec<String> {
        let truncation = self.truncated.then(|| format!("truncated at {} bytes", self.bytes));
        let mut notes: Vec<_> =
            truncation.into_iter().chain(self.converted.notes.clone()).collect();
        let is_blank = self.content().trim_start().is_empty() && self.converted.image.is_none();
        if notes.is_empty() && is_blank {
            notes.push("the page has no text".into());
        }
        notes
    }

    /// Whether the body was cut at the size limit.
    pub fn is_truncated(&self) -> bool {
        self.truncated
    }

    /// How long after it was fetched the page may be reused without asking its source.
    pub fn fresh_for(&self) -> Duration {
        self.fresh_for
    }

    /// What to send so that the source can answer "not modified".
    pub fn validators(&self) -> Option<Validators> {
        let (etag, last_modified) = (self.header("etag"), self.header("last-modified"));
        etag.or(last_modified).map(|_| Validators {
            url: self.final_url.clone(),
            etag: etag.map(str::to_owned),
            last_modified: last_modified.map(str::to_owned),
        })
    }

    /// Whether the server gave its answer. After an error, "accepted", "no content" or a mere part,
    /// asking again may give another.
    pub(super) fn is_settled(&self) -> bool {
        self.status < 300 && !matches!(self.status, 202 | 204 | 206)
    }

    /// Whether the format `full` may have more.
    pub(super) fn is_main_content(&self) -> bool {
        self.is_html && matches!(self.format, Format::Auto | Format::Text)
    }

    pub(super) fn is_html_source(&self) -> bool {
        self.is_html && self.format == Format::Raw
    }

    /// False when only part of a long PDF was converted, and this page is not in that part.
    pub(super) fn has_pdf_page(&self, page: PdfPage) -> bool {
        let Converted { partial, anchors, pages_awaiting_ocr, .. } = self.converted();
        !partial
            || (anchors.contains_key(&page.to_string()) && !pages_awaiting_ocr.contains(&page.0))
    }

    /// A hash of the whole content, as in [`FetchOutput::version`](super::FetchOutput::version).
    pub fn version(&self) -> String {
        self.hash().into()
    }

    pub(super) fn hash(&self) -> Version {
        self.index().version
    }

    /// About how much memory the page holds.
    pub(super) fn weight(&self) -> usize {
        const PER_ENTRY: usize = 64;
        let Converted { content, anchors, definitions, notes, metadata, .. } = self.converted();
        let Metadata { canonical_url, next_page, previous_page, contents_page, .. } = metadata;
        let declared = [canonical_url, next_page, previous_page, contents_page, &self.landing];
        let urls = [&self.url, &self.final_url].into_iter().chain(&self.redirects);
        let urls = urls.chain(declared.into_iter().flatten());
        let strings = anchors.keys().chain(notes).chain(self.headers.values()).chain(urls);
        let small_parts: usize = strings.map(|string| string.len() + PER_ENTRY).sum();
        size_of::<(Converted, Index)>()
            + content.capacity()
            + self.converted.image.as_ref().map_or(0, |image| image.bytes().len())
            + small_parts
            + size_of_val(&**definitions)
            + self.trail.weight()
            + self.index().weight()
    }

    /// Builds the index, which takes time in step with the page, off the async threads.
    pub(super) async fn indexed(self) -> Self {
        if self.index.get().is_none() {
            self.off_thread(|page, _| _ = page.index()).await;
        }
        self
    }

    /// A thread cannot be stopped from outside, so long work asks its second argument whether the
    /// caller is still waiting.
    pub(super) async fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self, &dyn Fn() -> bool) -> T + Send + 'static,
    ) -> T {
        const QUICK_BYTES: usize = 30_000;
        if self.content().len() <= QUICK_BYTES {
            return work(self, &|| true);
        }
        let (page, waiting) = (self.clone(), Arc::new(()));
        let waiter = Arc::downgrade(&waiting);
        match tokio::task::spawn_blocking(move || work(&page, &|| waiter.strong_count() > 0))
            .await
            .map_err(JoinError::try_into_panic)
        {
            Ok(value) => value,
            Err(Ok(panic)) => std::panic::resume_unwind(panic),
            // The runtime is shutting down, and will drop this future.
            Err(Err(_)) => std::future::pending().await,
        }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.converted, self.markup()))
    }

    fn content_type(&self) -> Option<String> {
        self.header("content-type").and_then(media_type)
    }

    fn made_via(&self) -> Via {
        self.reader_via.filter(|_| self.converted.via == Via::Reader).unwrap_or(self.converted.via)
    }

    fn markup(&self) -> Markup {
        let served = self.content_type().unwrap_or_default();
        // Code hosts serve every file as text/plain, which leaves only its name to go by.
        let path = self.final_url.split(['?', '#']).next().unwrap_or_default();
        let is = |wanted: &str| served == wanted || media_type_for(path) == Some(wanted);
        let is_for_models = path.ends_with("/llms.txt") || path.ends_with("/llms-full.txt");
        let opens_json = || self.content().trim_start().starts_with(['{', '[']);
        match self.made_via() {
            Via::Converted | Via::Rendered | Via::Reader => match self.format {
                Format::Text => Markup::Plain,
                _ => Markup::Markdown,
            },
            Via::MarkdownNegotiated => Markup::Markdown,
            Via::Json => Markup::Json,
            _ if served.contains("html") => Markup::Plain,
            // As served, or cut at the size limit.
            _ if (is("application/json") || served.ends_with("+json")) && opens_json() => {
                Markup::Json
            }
            _ if is("text/csv") || is("text/tab-separated-values") => Markup::Rows,
            _ if is("text/markdown") || is_for_models => Markup::Markdown,
            _ => Markup::Plain,
        }
    }
}

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page")
            .field("final_url", &self.final_url)
            .field("status", &self.status)
            .field("content_bytes", &self.content().len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn work_off_the_thread_learns_that_its_caller_has_left() {
        let page = Page::markdown("https://a.test/", "a".repeat(100_000));
        let (leave, left) = std::sync::mpsc::channel();
        let (report, reported) = tokio::sync::oneshot::channel();
        let work = page.off_thread(move |_, is_wanted| {
            left.recv().unwrap();
            report.send(is_wanted()).unwrap();
        });
        assert!(work.now_or_never().is_none());
        leave.send(()).unwrap();
        assert_eq!(reported.await, Ok(false));
    }
}
