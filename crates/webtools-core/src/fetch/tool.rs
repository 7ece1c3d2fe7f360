//! The `web_fetch` tool: arguments, budgets, the policy and the deadline around the cache.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tracing::{Instrument, debug, debug_span};
use url::Url;
use webtools_convert::Format;
use webtools_text::Match;

use super::archive::{pinned_listing, request_for_file};
use super::cache::{PageCache, VersionChoice};
use super::contract::{FetchInput, FetchOutput, Selector, Within, description, fetch_schema};
use super::excerpt::{Cutter, Part};
use super::page::Page;
use super::pins::VersionPins;
use super::source::FetchRequest;
use super::window_size::WindowSize;
use super::within_site::{OnProgress, SiteSettings};
use crate::address::{parse_url, without_fragment};
use crate::context::CallContext;
use crate::conversation::Conversation;
use crate::deadline::{Deadline, within_deadline};
use crate::definition::{Label, ToolDefinition, ToolKind};
use crate::error::FetchError;
use crate::policy::{Hop, UrlGuard, check_form};
use crate::tenant::{Budgets, Scope};
use crate::version::Version;
use crate::work::Workers;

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
    pub(crate) guard: Arc<UrlGuard>,
    pub(crate) cache: Arc<PageCache>,
    #[cfg(feature = "sql")]
    pub(crate) databases: Arc<crate::sql::Databases>,
    pub(crate) pins: Arc<VersionPins>,
    pub(crate) site: Arc<SiteSettings>,
    pub(crate) on_progress: Option<OnProgress>,
    pub(crate) budgets: Arc<Budgets>,
    pub(crate) workers: Workers,
    pub(crate) window: WindowSize,
    pub(crate) timeout: Duration,
    pub(crate) has_browser: bool,
    pub(crate) shows_images: bool,
    pub(crate) conversation: Conversation,
    pub(crate) scope: Option<Scope>,
}

impl WebFetch {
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
        let part = Part::of(&input, &url)?;
        let format =
            if input.within == Within::Site { Format::Auto } else { part.format(input.format) };
        let input = FetchInput { format, ..input };
        let output = match (input.within, part) {
            (Within::Page, part) => self.read(&url, &input, part).await?,
            (Within::Site, Part::Passages { words, .. }) if self.site.max_pages > 0 => {
                self.spend_budgets(&url).await?;
                self.with_request(&url, &input, async |request| {
                    self.read_site(request, &input, &words).await
                })
                .await?
            }
            (Within::Site, _) => {
                let problem = if self.site.max_pages > 0 {
                    "`within` site needs `find`"
                } else {
                    "this tool has no `within`"
                };
                return Err(FetchError::invalid_input(problem.into()));
            }
        };
        self.conversation.record_seen(|| output.urls_shown());
        Ok(output)
    }

    /// The whole of a model's fetch.
    async fn read(
        &self,
        url: &Url,
        input: &FetchInput,
        mut part: Part,
    ) -> Result<FetchOutput, FetchError> {
        self.spend_budgets(url).await?;
        self.with_request(url, input, async |mut request| {
            // Scripts can send their route away, so one that the model made up never reaches them.
            let full_url = request.key().url;
            let unseen_route =
                request.selector.route.take_if(|_| !self.conversation.allows(&full_url));

            let pins = self.pins.load(&self.conversation, &request).await;
            request.render |= self.has_browser && pins.keep_rendering(&request, &part);
            // An archive's files all come from the download that was listed, however stale.
            let listed = url.fragment().and(pins.meant(&request.plain_key(), &part));
            let mut page = match pinned_listing(listed, &request, &self.cache).await {
                Some(listing) => listing,
                None => self.cache.get_or_load(&request, pins.choose(&request, &part)).await?,
            };
            if unseen_route.is_some() && page.provenance.varies_by_route {
                return Err(FetchError::unseen(&full_url));
            }
            if let Some((file, inner)) =
                request_for_file(&page, url.fragment(), &request, &self.cache).await
            {
                if let Part::Opening { fragment } = &mut part {
                    *fragment = inner;
                }
                request = file;
                page = self.cache.get_or_load(&request, pins.choose(&request, &part)).await?;
            }

            let cut = |chars| {
                let (page, request, part, pins) = (page.clone(), &request, &part, &pins);
                async move {
                    let mut excerpt = Cutter::new(self, request, chars).cut(page, part).await?;
                    let no_browser = (input.render && !self.has_browser).then_some(NO_BROWSER);
                    let notes = [
                        pins.warning(request, part, &excerpt),
                        no_browser,
                        self.site_suggestion(&excerpt),
                    ];
                    excerpt.output.notes.extend(notes.into_iter().flatten().map(str::to_owned));
                    Ok(excerpt)
                }
            };
            let excerpt = match part {
                // A search counts the text of its own result.
                Part::SearchPassages { .. } => cut(self.window.chars).await?,
                _ => self.cut_to_fit(input, &request.url, cut).await?,
            };

            self.pins.save(pins, &request, &part, &excerpt).await;
            let FetchOutput { final_url, title, version, status, .. } = &excerpt.output;
            if *status < 300 {
                self.conversation.record_source(final_url, title.as_deref(), version);
            }
            Ok(excerpt.output)
        })
        .await
    }

    async fn spend_budgets(&self, url: &Url) -> Result<(), FetchError> {
        self.conversation.admit_fetch(url)?;
        let spent = self.budgets.spend(self.scope.as_ref()).await;
        spent.map_err(|time_left| FetchError::over_budget(without_fragment(url), time_left))
    }

    /// Every way to a page starts here: the deadline is set, and the URL is judged for this caller
    /// before any source, cache or shared download sees it.
    async fn with_request<T>(
        &self,
        url: &Url,
        input: &FetchInput,
        work: impl AsyncFnOnce(FetchRequest) -> Result<T, FetchError>,
    ) -> Result<T, FetchError> {
        let (context, plain_url) = (
            CallContext::new(self.scope.clone(), Deadline::after(self.timeout), &self.workers),
            without_fragment(url),
        );
        let call = async {
            let authorization = context.authorize(&self.guard, Hop::new(url, false), None).await;
            let request = FetchRequest {
                url: plain_url.to_owned(),
                selector: Selector::of(url.fragment()),
                format: input.format,
                render: input.render && self.has_browser,
                validators: None,
                context: context.clone(),
                authorization: authorization.map_err(|why| FetchError::refused(why, url, false))?,
                cached_response: None,
            };
            // Boxed, so that the host's own futures stay small.
            Box::pin(work(request)).await
        };
        let scope = self.scope.as_ref().map(Scope::name);
        let span = debug_span!("web_fetch", url = plain_url, format = %input.format, scope);
        let log =
            |error: &FetchError| debug!(parent: &span, code = %error.code(), %error, "failed");
        let timed =
            within_deadline(&context.deadline, Some(plain_url), call).instrument(span.clone());
        timed.await.map_err(|error| error.with_allowed_hosts(self.allowed_hosts())).inspect_err(log)
    }

    /// The best passages of a search's result. It counts as a fetch, and its offsets can be read on.
    pub(crate) async fn search_passages(
        &self,
        url: &str,
        words: &str,
    ) -> Result<Vec<Match>, FetchError> {
        let part = Part::SearchPassages { words: words.to_owned() };
        let output = self.read(&well_formed(url)?, &FetchInput::new(url), part).await?;
        Ok(if output.status == 200 { output.matches } else { Vec::new() })
    }

    /// A whole page's main content. This is the host's own read: the policy, the cache and a scope's
    /// hosts and credentials apply, and no budget or rule of a conversation does.
    ///
    /// # Errors
    ///
    /// Any [`FetchError`].
    pub async fn page(&self, url: &str) -> Result<Page, FetchError> {
        self.page_for(&FetchInput::new(url)).await
    }

    /// Like [`page`](Self::page), in an input's `format` and with its `render`. Its `offset`,
    /// `find` and `sql` are not used.
    ///
    /// # Errors
    ///
    /// Any [`FetchError`].
    pub async fn page_for(&self, input: &FetchInput) -> Result<Page, FetchError> {
        let url = well_formed(&input.url)?;
        self.with_request(&url, input, async |request| {
            let page = self.cache.get_or_load(&request, VersionChoice::Current).await?;
            match request_for_file(&page, url.fragment(), &request, &self.cache).await {
                Some((file, _)) => self.cache.get_or_load(&file, VersionChoice::Current).await,
                None => Ok(page),
            }
        })
        .await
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
        let cited = async |request| match Version::try_from(version.to_owned()) {
            Ok(version) => Ok(self.cache.version(version, &request).await),
            Err(_) => Ok(None),
        };
        self.with_request(&well_formed(url)?, &FetchInput::new(url), cited).await
    }

    /// The policy's verdict on a URL as written, with no lookup and no connection. It gives the
    /// normalised URL, less its fragment. A name that passes may still have a refused address.
    ///
    /// # Errors
    ///
    /// The URL is malformed or refused.
    pub async fn check(&self, url: &str) -> Result<String, FetchError> {
        let (input, url) = (FetchInput::new(url), well_formed(url)?);
        self.with_request(&url, &input, async |request| {
            let verdict = request.authorization.check_destination();
            verdict.map(|()| request.url).map_err(|why| FetchError::refused(why, &url, false))
        })
        .await
    }

    /// The tool as it is described to a model.
    pub fn definition(&self) -> ToolDefinition {
        self.definition_beside(None)
    }

    pub(crate) fn definition_beside(&self, search_name: Option<&str>) -> ToolDefinition {
        let mut text = description(self.window.chars, self.allowed_hosts(), search_name);
        if self.shows_images {
            text += " The URL of a PNG, JPEG, GIF or WebP gives the image.";
        }
        let offered = [
            ("render", self.has_browser),
            ("within", self.site.max_pages > 0),
            ("sql", cfg!(feature = "sql")),
        ];
        let omitted: Vec<_> = offered.iter().filter(|(_, is_on)| !is_on).map(|it| it.0).collect();
        self.label.define(ToolKind::Fetch, text, fetch_schema(&omitted))
    }

    fn allowed_hosts(&self) -> Option<String> {
        self.guard.allowed_hosts(self.scope.as_ref())
    }

    pub(crate) fn with_default_window_bytes(self, bytes: usize) -> Self {
        Self { window: self.window.or_at_most(bytes), ..self }
    }

    /// The same tool, with its connections and cache, under a conversation's limits.
    #[must_use]
    pub fn in_conversation(&self, conversation: &Conversation) -> Self {
        Self { conversation: conversation.clone(), ..self.clone() }
    }

    /// The same tool, which tells `report` the pages read and the pages known as it searches a site.
    #[must_use]
    pub fn on_progress(&self, report: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(report)), ..self.clone() }
    }

    /// The same tool, with its connections and public pages, for one tenant in place of any other.
    #[must_use]
    pub fn in_scope(&self, scope: &Scope) -> Self {
        Self { scope: Some(scope.clone()), ..self.clone() }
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
