//! A converted page with its index.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use webtools_convert::{Converted, Format, Via, media_type_for};

use crate::blocks::Markup;
use crate::data::{Syntax, Tree};
use crate::index::Index;
use crate::{Heading, pdf_page_in};

/// Where some content came from, which tells how it is marked up.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// The URL that served it.
    pub url: &'a str,
    /// The media type that it was served as, or an empty string.
    pub media_type: &'a str,
    /// How it was converted.
    pub via: Via,
    /// The format that it was converted to.
    pub format: Format,
    /// Whether it was made from HTML, where an id such as `page=2` names no PDF page.
    pub is_html: bool,
}

/// A converted page, indexed once so that reading a part costs time for that part alone.
pub struct Document {
    pub(crate) converted: Arc<Converted>,
    pub(crate) index: Index,
    pub(crate) via: Via,
    is_html: bool,
}

impl Document {
    /// Builds the index, in time that grows in step with the content.
    pub fn new(converted: Arc<Converted>, origin: Origin<'_>) -> Self {
        let index = Index::new(&converted, origin.markup(&converted.content));
        Self { converted, index, via: origin.via, is_html: origin.is_html }
    }

    /// A document that is Markdown already.
    pub fn markdown(content: impl Into<String>) -> Self {
        let via = Via::MarkdownNegotiated;
        let origin = Origin { url: "", media_type: "", via, format: Format::Auto, is_html: false };
        Self::new(Converted::new(content, via).into(), origin)
    }

    /// The whole text.
    pub fn content(&self) -> &str {
        &self.converted.content
    }

    /// The values, if the content is JSON or YAML.
    pub(crate) fn tree(&self) -> Option<Tree<'_>> {
        Tree::new(self.content(), self.index.markup.syntax()?)
    }

    /// Whether the content is JSON, or has a JSON object on each line.
    pub(crate) fn has_escapes(&self) -> bool {
        self.index.markup == Markup::Data(Syntax::Json) || self.content().starts_with("{\"")
    }

    /// The length of the content.
    pub fn total_chars(&self) -> usize {
        self.index.total_chars
    }

    /// The headings and terms, or the paths of a data file, up to 500.
    pub fn outline(&self) -> &[Heading] {
        &self.index.outline
    }

    /// The first heading of the highest level.
    pub fn top_heading(&self) -> Option<&str> {
        self.index.top_heading(self.content())
    }

    /// The text between two offsets. `None` if the range is empty or passes the end.
    pub fn slice(&self, offsets: Range<usize>) -> Option<&str> {
        let at = |offset| self.index.position_of(self.content(), offset);
        (!offsets.is_empty() && offsets.end <= self.total_chars())
            .then(|| &self.content()[at(offsets.start)..at(offsets.end)])
    }

    /// The page of a PDF, counted from 1, that an offset is on.
    pub fn pdf_page_at(&self, offset: usize) -> Option<u32> {
        let anchors = self.converted.anchors.iter().filter(|_| !self.is_html);
        let started = anchors.filter(|(_, start)| **start <= offset);
        started.filter_map(|(id, _)| pdf_page_in(id)).max()
    }

    /// About how much memory the index holds, without the content.
    #[doc(hidden)]
    pub fn index_bytes(&self) -> usize {
        size_of::<Self>() + self.index.weight()
    }
}

impl Origin<'_> {
    fn markup(&self, content: &str) -> Markup {
        let served = self.media_type;
        // Code hosts serve every file as text/plain, which leaves only its name to go by.
        let path = self.url.split(['?', '#']).next().unwrap_or_default();
        let is = |wanted: &str| served == wanted || media_type_for(path) == Some(wanted);
        let is_for_models = path.ends_with("/llms.txt") || path.ends_with("/llms-full.txt");
        let opens_json = || content.trim_start().starts_with(['{', '[']);
        let is_yaml = is("application/yaml") || served.ends_with("yaml");
        match self.via {
            Via::Converted | Via::Rendered | Via::Reader => match self.format {
                Format::Text => Markup::Plain,
                _ => Markup::Markdown,
            },
            Via::MarkdownNegotiated => Markup::Markdown,
            Via::Json => Markup::Data(Syntax::Json),
            _ if served.contains("html") => Markup::Plain,
            // JSON that was asked for raw, or cut at the size limit, was not indented.
            _ if (is("application/json") || served.ends_with("+json") || is_yaml)
                && opens_json() =>
            {
                Markup::Data(Syntax::Json)
            }
            _ if is_yaml => Markup::Data(Syntax::Yaml),
            _ if (is("application/xml")
                || served.ends_with("xml")
                || content.starts_with("<?xml"))
                && content.trim_start().starts_with('<') =>
            {
                Markup::Data(Syntax::Xml)
            }
            _ if is("text/csv") || is("text/tab-separated-values") => Markup::Rows,
            _ if is("text/markdown") || is_for_models => Markup::Markdown,
            _ => Markup::Plain,
        }
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("total_chars", &self.total_chars()).finish_non_exhaustive()
    }
}
