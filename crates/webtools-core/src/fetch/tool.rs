//! Joins the contract to a source: arguments, limits, the policy, the deadline, and which part of
//! the page.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::{Instrument, debug, debug_span};
use url::Url;
use webtools_convert::Format;

use super::contract::{FetchError, FetchInput, FetchOutput, FetchSchema, PdfPage, description};
use super::deadline::within_deadline;
use super::page::{Bookmark, Page};
use super::source::{Pages, Wanted};
use crate::definition::Label;
use crate::policy::{Gate, check_form, parse_url, without_fragment};
use crate::{Conversation, ToolDefinition, ToolKind};

const TEXT_CHANGED: &str = "the text has changed, so offsets may have moved";
const FRAGMENT_MISSED: &str = "the #fragment was not found, so this is the top";
const REDIRECTED_HERE: &str = "the redirect points to this place in the page";

/// The `web_fetch` tool. Clones share connections, the cache and the conversation.
///
/// ```no_run
/// use webtools_core::WebFetch;
///
/// # async fn demo() -> Result<(), Box<dyn std::error::Error>> {
/// let fetch = WebFetch::builder().allowed_hosts(["docs.rs"]).page_chars(10_000).build()?;
/// let page = fetch.page("https://docs.rs/tokio").await?;
/// println!("{}", page.window(0, 20_000).render());
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct WebFetch {
    pub(crate) label: Label,
    pub(super) gate: Arc<Gate>,
    pub(super) pages: Pages,
    pub(super) page_chars: usize,
    pub(super) timeout: Duration,
    pub(super) conversation: Conversation,
}

/// Which part of a page a call is for.
enum Part {
    /// The top, or the place that a fragment names.
    Opening { fragment: Option<String> },
    /// The text from an offset.
    Window { offset: usize },
    /// What `find` gives.
    Passages { words: String },
}

impl Part {
    fn of(input: FetchInput, url: &Url) -> Self {
        match (input.find.filter(|words| !words.trim().is_empty()), input.offset) {
            (Some(words), _) => Self::Passages { words },
            (None, Some(offset)) => Self::Window { offset },
            (None, None) => Self::Opening { fragment: url.fragment().map(str::to_owned) },
        }
    }

    /// Whether it goes on with a page that the conversation may have begun.
    fn continues(&self) -> bool {
        matches!(self, Self::Window { offset: 1.. } | Self::Passages { .. })
    }
}

impl WebFetch {
    /// The tool as it is described to a model.
    pub fn definition(&self) -> ToolDefinition {
        self.definition_beside(None)
    }

    pub(crate) fn definition_beside(&self, search_name: Option<&str>) -> ToolDefinition {
        self.label.define::<FetchSchema>(ToolKind::Fetch, description(self.page_chars, search_name))
    }

    /// The same tool, with its connections and cache, under a conversation's limits.
    #[must_use]
    pub fn in_conversation(&self, conversation: &Conversation) -> Self {
        Self { conversation: conversation.clone(), ..self.clone() }
    }

    /// Answers a model's call. The arguments are a JSON object or its text.
    ///
    /// # Errors
    ///
    /// Any [`FetchError`]. Give the model its [`render`](FetchError::render).
    pub async fn call(&self, arguments: impl Into<Value>) -> Result<FetchOutput, FetchError> {
        self.fetch(FetchInput::from_arguments(arguments)?).await
    }

    /// Answers a call whose arguments are typed already.
    ///
    /// # Errors
    ///
    /// Any [`FetchError`].
    pub async fn fetch(&self, input: FetchInput) -> Result<FetchOutput, FetchError> {
        let url = well_formed(&input.url)?;
        self.conversation.admit_fetch(&url)?;
        let (format, part) = (input.format, Part::of(input, &url));
        let output = self.admitted(&url, format, |wanted| self.read(wanted, part)).await?;
        self.conversation.saw_page(&output);
        Ok(output)
    }

    /// A whole page's main content. This is the host's own read: the policy and the cache apply,
    /// and a conversation's limits do not.
    ///
    /// # Errors
    ///
    /// Any [`FetchError`].
    pub async fn page(&self, url: &str) -> Result<Page, FetchError> {
        self.page_as(url, Format::Auto).await
    }

    /// Like [`page`](Self::page), in another format.
    ///
    /// # Errors
    ///
    /// Any [`FetchError`].
    pub async fn page_as(&self, url: &str, format: Format) -> Result<Page, FetchError> {
        let url = well_formed(url)?;
        self.admitted(&url, format, |wanted| async move { self.pages.current(&wanted).await }).await
    }

    /// The policy's verdict on a URL as written, with no lookup and no connection. It gives the
    /// normalised URL, less its fragment. A name that passes may still have a refused address.
    ///
    /// # Errors
    ///
    /// The URL is malformed or refused.
    pub async fn check(&self, url: &str) -> Result<String, FetchError> {
        let url = well_formed(url)?;
        let wanted = self.admitted(&url, Format::Auto, |wanted| async { Ok(wanted) }).await?;
        wanted.pass.check_destination().map_err(|why| FetchError::refused(why, &url, false))?;
        Ok(without_fragment(&url).to_owned())
    }

    /// Every way to a page starts here: the deadline is set, and the URL is judged for this caller
    /// before any source, cache or shared download sees it.
    async fn admitted<T, Work: Future<Output = Result<T, FetchError>>>(
        &self,
        url: &Url,
        format: Format,
        work: impl FnOnce(Wanted) -> Work,
    ) -> Result<T, FetchError> {
        let (deadline, plain_url) = (Instant::now() + self.timeout, without_fragment(url));
        let call = async {
            let admission = self.gate.admit(url, None).await;
            let pass = admission.map_err(|refusal| FetchError::refused(refusal, url, false))?;
            let pdf_page = url.fragment().and_then(PdfPage::in_fragment);
            work(Wanted { pass, format, pdf_page, deadline }).await
        };
        let span = debug_span!("web_fetch", url = plain_url, %format);
        let log =
            |error: &FetchError| debug!(parent: &span, code = %error.code(), %error, "failed");
        let timed = within_deadline(deadline, Some(plain_url), call).instrument(span.clone());
        timed.await.inspect_err(log)
    }

    async fn read(&self, wanted: Wanted, part: Part) -> Result<FetchOutput, FetchError> {
        let bookmark = self.conversation.bookmark(&wanted.key()).filter(|_| part.continues());
        if let Some(bookmark) = &bookmark
            && let Some(page) = self.pages.at(bookmark, &wanted).await
            // A `find` that is repeated after an error page is a retry.
            && (page.is_settled() || matches!(part, Part::Window { .. }))
        {
            return Ok(self.cut(&page, part).await);
        }
        let page = self.pages.current(&wanted).await?;
        // An error page is kept only for its own later windows, so that a retry gets past it.
        let is_kept =
            page.is_settled() || (!part.continues() && page.total_chars() > self.page_chars);
        if is_kept {
            self.conversation.keep(Bookmark::new(wanted.key(), page.final_url(), page.version()));
        }
        let mut output = self.cut(&page, part).await;
        if is_kept && bookmark.is_some_and(|bookmark| bookmark.version != page.version()) {
            output.notes.push(TEXT_CHANGED.into());
        }
        Ok(output)
    }

    async fn cut(&self, page: &Page, part: Part) -> FetchOutput {
        match part {
            Part::Window { offset } => page.window(offset, self.page_chars),
            Part::Passages { words } => {
                page.off_thread(move |page, is_wanted| page.find_while(&words, is_wanted)).await
            }
            Part::Opening { fragment } => {
                let (offset, note) = opening(page, fragment).await;
                let mut output = page.window(offset, self.page_chars);
                output.notes.extend(note.map(str::to_owned));
                output
            }
        }
    }
}

/// Where a page opens, and what to say of that. As in a browser, a redirect's fragment comes first.
async fn opening(page: &Page, fragment: Option<String>) -> (usize, Option<&'static str>) {
    let landing = page.landing.clone().filter(|landing| Some(landing) != fragment.as_ref());
    if let Some(landing) = landing
        && let Some(offset @ 1..) = page.off_thread(move |page, _| page.locate(&landing)).await
    {
        return (offset, Some(REDIRECTED_HERE));
    }
    let Some(fragment) = fragment else { return (0, None) };
    match page.off_thread(move |page, _| page.locate(&fragment)).await {
        Some(offset) => (offset, None),
        None => (0, Some(FRAGMENT_MISSED)),
    }
}

impl fmt::Debug for WebFetch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebFetch").field("name", &self.label.name).finish_non_exhaustive()
    }
}

fn well_formed(text: &str) -> Result<Url, FetchError> {
    let url =
        parse_url(text).map_err(|problem| FetchError::invalid_input(format!("`url` {problem}")))?;
    check_form(&url, None).map_err(|refusal| FetchError::refused(refusal, &url, false))?;
    Ok(url)
}
