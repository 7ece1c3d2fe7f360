//! Joins the contract to a source: arguments, limits, the deadline, and which part of the page.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::{Instrument, debug_span};
use url::Url;
use webtools_convert::Format;

use super::contract::{FetchSchema, description};
use super::page::page_parameter;
use super::source::{HttpSource, PageCache, PageKey};
use super::{FetchError, FetchInput, FetchOutput, FetchRequest, FetchSource, Page};
use crate::definition::Label;
use crate::policy::{check_form, parse_url, without_fragment};
use crate::{Conversation, ToolDefinition, ToolKind};

const DOWNLOADED_AGAIN: &str = "downloaded again, so offsets may have moved";
const FRAGMENT_MISSED: &str = "the #fragment was not found, so this is the top";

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
    pub(super) reader: Arc<Reader>,
    pub(super) conversation: Conversation,
}

pub(super) struct Reader {
    pub(super) source: Arc<dyn FetchSource>,
    pub(super) cache: Option<PageCache>,
    pub(super) built_in: Option<HttpSource>,
    pub(super) page_chars: usize,
    pub(super) timeout: Duration,
}

impl WebFetch {
    /// The tool as it is described to a model.
    pub fn definition(&self) -> ToolDefinition {
        self.definition_beside(None)
    }

    pub(crate) fn definition_beside(&self, search_name: Option<&str>) -> ToolDefinition {
        self.label.define::<FetchSchema>(
            ToolKind::Fetch,
            description(self.reader.page_chars, search_name),
        )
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
        let request = self.reader.request(&url, input.format);
        let output = within_deadline(&request, self.read(&request, url.fragment(), input)).await?;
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
        let request = self.reader.request(&well_formed(url)?, format);
        within_deadline(&request, self.reader.current(&request)).await
    }

    /// The policy's verdict on a URL as written, with no lookup and no connection. It gives the
    /// normalised URL, less its fragment. A name that passes may still have a refused address.
    ///
    /// # Errors
    ///
    /// The URL is malformed or refused.
    pub async fn check(&self, url: &str) -> Result<String, FetchError> {
        let url = well_formed(url)?;
        if let Some(built_in) = &self.reader.built_in {
            within_deadline(&self.reader.request(&url, Format::Auto), built_in.check(&url)).await?;
        }
        Ok(without_fragment(&url).to_owned())
    }

    async fn read(
        &self,
        request: &FetchRequest,
        fragment: Option<&str>,
        input: FetchInput,
    ) -> Result<FetchOutput, FetchError> {
        let find = input.find.filter(|words| !words.trim().is_empty());
        let continues = find.is_some() || input.offset.is_some_and(|offset| offset > 0);
        let (page, note) = self.version_to_read(request, continues).await?;
        let page_chars = self.reader.page_chars;
        let mut output = match (find, input.offset, fragment.map(str::to_owned)) {
            (Some(words), ..) => page.off_thread(move |page| page.find(&words)).await,
            (None, None, Some(fragment)) => {
                let offset = page.off_thread(move |page| page.locate(&fragment)).await;
                let mut output = page.window(offset.unwrap_or(0), page_chars);
                output.notes.extend(offset.is_none().then(|| FRAGMENT_MISSED.to_owned()));
                output
            }
            (None, offset, _) => page.window(offset.unwrap_or(0), page_chars),
        };
        output.notes.extend(note.map(str::to_owned));
        Ok(output)
    }

    /// A call that continues a page reads the version that the conversation last saw.
    async fn version_to_read(
        &self,
        request: &FetchRequest,
        continues: bool,
    ) -> Result<(Page, Option<&'static str>), FetchError> {
        let key = PageKey::of(request);
        let last_seen = self.conversation.last_version(&key).filter(|_| continues);
        let note = last_seen.is_some().then_some(DOWNLOADED_AGAIN);
        if let (Some((stored_as, version)), Some(cache)) = (last_seen, &self.reader.cache)
            && let Some(page) = cache.version(stored_as, version).await
            && request.pdf_page().is_none_or(|wanted| page.has_pdf_page(wanted))
        {
            if page.url() == key.url || page.final_url() != key.url {
                return Ok((page, None));
            }
            // So far the policy has judged this URL only as a redirect.
            self.check(&key.url).await?;
            return Ok((page.with_redirects(Vec::new()), None));
        }
        let page = self.reader.current(request).await?;
        // A short error page has no offsets to keep, and remembering it would defeat a retry.
        if page.status() < 300 || page.window(0, self.reader.page_chars).next_offset.is_some() {
            self.conversation.saw_version(key, page.final_url(), page.version());
        }
        Ok((page, note))
    }
}

impl Reader {
    fn request(&self, url: &Url, format: Format) -> FetchRequest {
        let mut plain = url.clone();
        plain.set_fragment(url.fragment().and_then(page_parameter));
        FetchRequest { format, deadline: Instant::now() + self.timeout, ..FetchRequest::new(plain) }
    }

    async fn current(&self, request: &FetchRequest) -> Result<Page, FetchError> {
        let source = self.cache.as_ref().map_or(&*self.source, |cache| cache);
        source.fetch(request.clone()).await?.into_page(request.format).await
    }
}

impl fmt::Debug for WebFetch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebFetch").field("name", &self.label.name).finish_non_exhaustive()
    }
}

async fn within_deadline<T>(
    request: &FetchRequest,
    work: impl Future<Output = Result<T, FetchError>>,
) -> Result<T, FetchError> {
    let span = debug_span!("web_fetch", url = request.url, format = %request.format);
    let timed = tokio::time::timeout_at(request.deadline.into(), work).instrument(span.clone());
    let result = timed.await.unwrap_or_else(|_| Err(FetchError::timeout().with_url(&request.url)));
    result
        .inspect_err(|error| tracing::debug!(parent: &span, code = %error.code(), %error, "failed"))
}

fn well_formed(text: &str) -> Result<Url, FetchError> {
    let url =
        parse_url(text).map_err(|problem| FetchError::invalid_input(format!("`url` {problem}")))?;
    check_form(&url, None).map_err(|refusal| FetchError::refused(refusal, &url, false))?;
    Ok(url)
}
