//! Joins the contract to a source: arguments, limits, the policy and the deadline.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::{Instrument, debug, debug_span};
use url::Url;
use webtools_convert::Format;

use super::contract::{
    AppRoute, BrowsingSchema, FetchError, FetchInput, FetchOutput, FetchSchema, Match, PdfPage,
    description,
};
use super::deadline::within_deadline;
use super::last_read::LastRead;
use super::page::{Page, Version, WindowSize};
use super::reading::{Part, Reading};
use super::source::{Pages, Wanted};
use crate::definition::Label;
use crate::policy::{Caller, Gate, Hop, check_form, parse_url, without_fragment};
use crate::scope::Budgets;
use crate::{Conversation, Scope, ToolDefinition, ToolKind};

const NO_BROWSER: &str = "not rendered, as this tool has no browser";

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
    pub(super) last_read: Arc<LastRead>,
    pub(super) budgets: Arc<Budgets>,
    pub(super) window: WindowSize,
    pub(super) timeout: Duration,
    pub(super) has_browser: bool,
    pub(super) shows_images: bool,
    pub(crate) conversation: Conversation,
    pub(crate) scope: Option<Scope>,
}

/// The form in which a caller wants a page.
#[derive(Clone, Copy, Default)]
struct Form {
    format: Format,
    render: bool,
}

impl WebFetch {
    /// The tool as it is described to a model.
    pub fn definition(&self) -> ToolDefinition {
        self.definition_beside(None)
    }

    pub(crate) fn definition_beside(&self, search_name: Option<&str>) -> ToolDefinition {
        let mut text = description(self.window.chars, self.allowed_hosts(), search_name);
        if self.shows_images {
            text += " The URL of a PNG, JPEG, GIF or WebP gives the image.";
        }
        if self.has_browser {
            self.label.define::<BrowsingSchema>(ToolKind::Fetch, text)
        } else {
            self.label.define::<FetchSchema>(ToolKind::Fetch, text)
        }
    }

    fn allowed_hosts(&self) -> Option<String> {
        self.gate.allowed_hosts(self.scope.as_ref())
    }

    pub(crate) fn with_default_window_bytes(self, bytes: usize) -> Self {
        Self { window: self.window.or_at_most(bytes), ..self }
    }

    /// The same tool, with its connections and cache, under a conversation's limits.
    #[must_use]
    pub fn in_conversation(&self, conversation: &Conversation) -> Self {
        Self { conversation: conversation.clone(), ..self.clone() }
    }

    /// The same tool, with its connections and public pages, for one tenant in place of any other.
    #[must_use]
    pub fn in_scope(&self, scope: &Scope) -> Self {
        Self { scope: Some(scope.clone()), ..self.clone() }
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
        let form = Form { format: input.format, render: input.render };
        let mut output = self.read(&url, form, Part::of(input, &url)).await?;
        output.notes.extend((form.render && !self.has_browser).then(|| NO_BROWSER.into()));
        self.conversation.saw_page(&output);
        Ok(output)
    }

    /// The best passages of a search's result. It counts as a fetch, and its offsets can be read on.
    pub(crate) async fn excerpts(&self, url: &str, words: &str) -> Result<Vec<Match>, FetchError> {
        let part = Part::Excerpts { words: words.to_owned() };
        let output = self.read(&well_formed(url)?, Form::default(), part).await?;
        Ok(if output.status == 200 { output.matches } else { Vec::new() })
    }

    async fn read(&self, url: &Url, form: Form, part: Part) -> Result<FetchOutput, FetchError> {
        let &Self { ref pages, ref conversation, window, has_browser, .. } = self;
        conversation.admit_fetch(url)?;
        let spent = self.budgets.spend(self.scope.as_ref()).await;
        spent.map_err(|time_left| FetchError::over_budget(without_fragment(url), time_left))?;
        let reading = |wanted| Reading { pages, conversation, window, has_browser, wanted };
        let read = |wanted| reading(wanted).read(part, &self.last_read);
        self.admitted(url, form, read).await
    }

    /// A whole page's main content. This is the host's own read: the policy, the cache and a scope's
    /// hosts and credentials apply, and no budget or rule of a conversation does.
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
        self.whole(url, Form { format, render: false }).await
    }

    /// Like [`page_as`](Self::page_as), but a tool that has a browser runs the page's scripts even
    /// if it does not seem to need them.
    ///
    /// # Errors
    ///
    /// Any [`FetchError`].
    pub async fn rendered_page(&self, url: &str, format: Format) -> Result<Page, FetchError> {
        self.whole(url, Form { format, render: true }).await
    }

    /// The very text that an output was cut from, by its `url` and `version`, with no download.
    /// `None` once that version has left the cache and the store, so take citations as calls end.
    ///
    /// ```no_run
    /// # async fn demo(fetch: webtools_core::WebFetch) -> Result<(), Box<dyn std::error::Error>> {
    /// let output = fetch.call(r#"{"url": "example.com/report.pdf", "find": "high water"}"#).await?;
    /// if let Some(page) = fetch.page_version(&output.url, &output.version).await? {
    ///     for citation in output.offsets().into_iter().filter_map(|range| page.cite(range)) {
    ///         println!("{:?}: {}", citation.pdf_pages, citation.text);
    ///     }
    /// }
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// The URL is malformed, or this caller may not read it.
    pub async fn page_version(&self, url: &str, version: &str) -> Result<Option<Page>, FetchError> {
        let cited = async |wanted| match Version::try_from(version.to_owned()) {
            Ok(version) => Ok(self.pages.cited(version, &wanted).await),
            Err(_) => Ok(None),
        };
        self.admitted(&well_formed(url)?, Form::default(), cited).await
    }

    async fn whole(&self, url: &str, form: Form) -> Result<Page, FetchError> {
        let current = |wanted| async { self.pages.current(&self.pages.narrowed(wanted)).await };
        self.admitted(&well_formed(url)?, form, current).await
    }

    /// The policy's verdict on a URL as written, with no lookup and no connection. It gives the
    /// normalised URL, less its fragment. A name that passes may still have a refused address.
    ///
    /// # Errors
    ///
    /// The URL is malformed or refused.
    pub async fn check(&self, url: &str) -> Result<String, FetchError> {
        let url = well_formed(url)?;
        let wanted = self.admitted(&url, Form::default(), |wanted| async { Ok(wanted) }).await?;
        wanted.pass.check_destination().map_err(|why| FetchError::refused(why, &url, false))?;
        Ok(without_fragment(&url).to_owned())
    }

    /// Every way to a page starts here: the deadline is set, and the URL is judged for this caller
    /// before any source, cache or shared download sees it.
    async fn admitted<T, Work: Future<Output = Result<T, FetchError>>>(
        &self,
        url: &Url,
        Form { format, render }: Form,
        work: impl FnOnce(Wanted) -> Work,
    ) -> Result<T, FetchError> {
        let (caller, plain_url) = (Caller::new(self.scope.clone()), without_fragment(url));
        let deadline = caller.clock.deadline(Instant::now() + self.timeout);
        let call = async {
            let admission = self.gate.admit(Hop::new(url, false), None, &caller).await;
            let pass = admission.map_err(|refusal| FetchError::refused(refusal, url, false))?;
            let pdf_page = url.fragment().and_then(PdfPage::in_fragment);
            let route =
                AppRoute::of(url).filter(|route| self.has_browser || route.sheet().is_some());
            let render = render && self.has_browser;
            work(Wanted {
                caller,
                pass,
                format,
                pdf_page,
                route,
                render,
                deadline: deadline.clone(),
            })
            .await
        };
        let scope = self.scope.as_ref().map(Scope::name);
        let span = debug_span!("web_fetch", url = plain_url, %format, scope);
        let log =
            |error: &FetchError| debug!(parent: &span, code = %error.code(), %error, "failed");
        let timed =
            within_deadline(deadline.clone(), Some(plain_url), call).instrument(span.clone());
        timed.await.map_err(|error| error.naming(self.allowed_hosts())).inspect_err(log)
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
