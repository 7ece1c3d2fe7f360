//! Turns the bytes of a web page or a document into Markdown that a language model can read.
//!
//! There is no network and no async here. [`sniff`] decides what a body is from its label and its
//! first bytes, and [`convert`] hands it to the reader for that kind.
//!
//! ```
//! use webtools_convert::{Input, convert};
//!
//! let html = b"<title>Tides</title><h1>Tides</h1><p>High water is at <b>noon</b>.</p>";
//! let page = convert(&Input::new(html).content_type("text/html"))?;
//! assert_eq!(page.title.as_deref(), Some("Tides"));
//! assert!(page.content.contains("High water is at **noon**."));
//! # Ok::<(), webtools_convert::Error>(())
//! ```

mod charset;
mod columns;
#[cfg(feature = "documents")]
mod documents;
mod error;
mod feed;
mod html;
mod image;
mod input;
mod json;
mod links;
#[cfg_attr(not(feature = "documents"), expect(dead_code))]
mod markup;
mod media_type;
mod metadata;
mod notebook;
#[cfg(feature = "ocr")]
mod ocr;
mod output;
mod sniff;
mod structure;

// What is hidden is for the core alone, which requires this very version.
#[doc(hidden)]
pub use columns::{CsvHeader, csv_header};
pub use error::{Error, ErrorKind};
#[cfg(feature = "unstable-training")]
#[doc(hidden)]
pub use html::training;
pub use html::{StyleSheet, style_sheet_urls};
pub use image::Image;
#[doc(hidden)]
pub use image::image_type;
pub use input::{Cancel, Format, Input, UnknownFormat};
#[doc(hidden)]
pub use links::{links_in_context, list_links};
pub use media_type::{media_type, media_type_for};
pub use metadata::Metadata;
#[cfg(feature = "ocr")]
pub use ocr::Tesseract;
pub use output::{Converted, Definition, Via};
pub use sniff::{Kind, SNIFF_BYTES, sniff};
pub use structure::{HeadingSpan, Link, NavigationLink, Structure};

/// Converts one body.
///
/// # Errors
///
/// The body is binary, cannot be read, or the deadline passed or the caller cancelled meanwhile.
pub fn convert(input: &Input<'_>) -> Result<Converted, Error> {
    input.checkpoint()?;
    let kind = input.sniffed();
    if input.format == Format::Links {
        let in_format = |format| convert(&input.clone().kind(kind).format(format));
        let main = (kind == Kind::Html).then(|| in_format(Format::Auto)).transpose()?;
        let url = input.url.as_ref().map(url::Url::as_str);
        return Ok(list_links(main.as_ref(), &in_format(Format::Full)?, url));
    }
    let mut converted = match (kind, input.format) {
        #[cfg(feature = "ocr")]
        (Kind::Binary, _)
            if let Some(ocr) = input.ocr.filter(|_| image_type(input.bytes).is_some()) =>
        {
            documents::read_image(input, ocr)
        }
        (Kind::Binary, _) => Err(Error::unsupported("the body is binary, not text or a document")),
        (Kind::Document, Format::Raw) => Err(Error::unsupported("a document has no raw text")),
        (Kind::Document | Kind::Archive, _) => convert_document(input),
        _ => convert_text(kind, charset::decode(input, kind), input),
    }?;
    if converted.notes.is_empty() && converted.content.trim().is_empty() {
        let what = if kind == Kind::Document { "document" } else { "page" };
        converted.notes.push(format!("the {what} has no text"));
    }
    Ok(converted)
}

/// Converts a piece of HTML that is all content, such as a post from a site's API. Nothing is
/// dropped as page furniture, not even a picture with no description. There is no title or metadata.
///
/// ```
/// use webtools_convert::{Input, convert_fragment};
///
/// let post = Input::new(b"See <a href=/tides>the table</a>.").url("https://example.com/forum");
/// assert_eq!(convert_fragment(&post)?.content.trim(), "See [the table](https://example.com/tides).");
/// # Ok::<(), webtools_convert::Error>(())
/// ```
///
/// # Errors
///
/// The markup is too complex, or the deadline passed or the caller cancelled meanwhile.
pub fn convert_fragment(input: &Input<'_>) -> Result<Converted, Error> {
    input.checkpoint()?;
    let mut input = input.clone();
    input.keeps_all_pictures = true;
    html::fragment(&charset::decode(&input, Kind::Html), &input)
}

/// Where an HTML page that is nothing but a meta refresh sends its reader, as the page wrote it.
#[doc(hidden)]
pub fn refresh_target(input: &Input<'_>) -> Option<String> {
    // A redirect stub is a few hundred bytes, or a few thousand with analytics scripts.
    const LARGEST_STUB: usize = 32_000;
    if input.bytes.len() > LARGEST_STUB || input.sniffed() != Kind::Html {
        return None;
    }
    let target = html::refresh_target(&charset::decode(input, Kind::Html))?;
    let reloads = input.url.as_ref().is_some_and(|url| url.join(&target).as_ref() == Ok(url));
    (!reloads).then_some(target)
}

fn convert_text(
    kind: Kind,
    text: std::borrow::Cow<'_, str>,
    input: &Input<'_>,
) -> Result<Converted, Error> {
    Ok(match kind {
        _ if input.format == Format::Raw => Converted::new(text, Via::Raw),
        Kind::Json | Kind::Text if let Some(notebook) = notebook::parse(&text, input) => {
            notebook.convert(input)?
        }
        #[cfg(feature = "documents")]
        Kind::Text | Kind::Html if let Some(document) = documents::convert_text(&text, input) => {
            document?
        }
        Kind::Html => html::convert(&text, input)?,
        Kind::Feed => feed::convert(&text, input)?,
        Kind::Markdown => Converted::new(text, Via::MarkdownNegotiated),
        Kind::Json => match json::indent(&text) {
            Some(indented) => Converted::new(indented, Via::Json),
            None => Converted::new(text, Via::Text),
        },
        _ => Converted::new(text, Via::Text),
    })
}

#[cfg(feature = "documents")]
use documents::convert as convert_document;

#[cfg(not(feature = "documents"))]
fn convert_document(_: &Input<'_>) -> Result<Converted, Error> {
    Err(Error::unsupported("this build reads no documents: its `documents` feature is off"))
}
