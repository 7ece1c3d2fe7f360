//! Linked style sheets: which ones a page wants, and those that the caller has loaded.

use std::fmt;
use std::sync::Arc;

use url::Url;

use super::{media, rules};
use crate::html::attr::{Attr, value_of};
use crate::html::dom::Sheet;
use crate::html::parse::{Scanner, Token};
use crate::{Input, Kind, charset};

/// How deep `@import` is followed.
const DEEPEST_IMPORT: usize = 2;
/// The most sheets that are read for a page, as one may be linked or imported again and again.
const MOST_READ: usize = 64;

/// A style sheet that a page links to, for [`Input::style_sheets`]. Clones share the text.
#[derive(Clone)]
pub struct StyleSheet {
    url: String,
    css: Arc<str>,
}

impl StyleSheet {
    /// The body that was served for `url`, which is one of [`style_sheet_urls`] or of [`Self::imports`].
    pub fn new(url: impl Into<String>, body: &[u8]) -> Self {
        Self { url: url.into(), css: encoding_rs::UTF_8.decode(body).0.into() }
    }

    /// The URLs of the sheets that this one imports.
    pub fn imports(&self) -> Vec<String> {
        let base = Url::parse(&self.url).ok();
        rules::imports(&self.css).iter().filter_map(|href| resolve(base.as_ref(), href)).collect()
    }
}

impl fmt::Debug for StyleSheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StyleSheet")
            .field("url", &self.url)
            .field("bytes", &self.css.len())
            .finish()
    }
}

/// The URLs of the style sheets that an HTML page applies to a screen, each once and in order.
pub fn style_sheet_urls(input: &Input<'_>) -> Vec<String> {
    let html =
        if input.sniffed() == Kind::Html { charset::decode(input, Kind::Html) } else { "".into() };
    let (mut scanner, mut sheets, mut base) = (Scanner::new(&html, false), Vec::new(), None);
    while let Some(token) = scanner.next() {
        let Token::Start(start) = token else { continue };
        let media = value_of(scanner.attributes(), Attr::Media).unwrap_or_default();
        match start.tag.name {
            "link" => sheets.extend(Sheet::of_link(scanner.attributes())),
            "base" => base = base.or(value_of(scanner.attributes(), Attr::Href)),
            _ if start.self_closing => {}
            "style" => sheets.push(Sheet::Inline { css: scanner.raw_text("style"), media }),
            name @ ("script" | "noscript" | "textarea" | "title") => _ = scanner.raw_text(name),
            _ => {}
        }
    }
    let base = base_url(base, input);
    let hrefs = sheets.iter().filter(|sheet| applies(sheet)).flat_map(|sheet| match *sheet {
        Sheet::Inline { css, .. } => rules::imports(css),
        Sheet::Linked { href, .. } => vec![htmlize::unescape_attribute(href).into_owned()],
    });
    let mut seen = foldhash::HashSet::default();
    hrefs
        .filter_map(|href| resolve(base.as_ref(), &href))
        .filter(|url| seen.insert(url.clone()))
        .collect()
}

fn applies(sheet: &Sheet<'_>) -> bool {
    let (Sheet::Inline { media, .. } | Sheet::Linked { media, .. }) = sheet;
    media::attribute_applies(media)
}

fn base_url(declared: Option<&str>, input: &Input<'_>) -> Option<Url> {
    let parse = |base| {
        Url::options().base_url(input.url.as_ref()).parse(&htmlize::unescape_attribute(base)).ok()
    };
    declared.and_then(parse).or_else(|| input.url.clone())
}

/// `None` for a sheet that is not worth a request: one that is not on the web, or is a font service's.
fn resolve(base: Option<&Url>, href: &str) -> Option<String> {
    let mut url = Url::options().base_url(base).parse(href).ok()?;
    url.set_fragment(None);
    (matches!(url.scheme(), "http" | "https") && !is_of_fonts(url.as_str())).then(|| url.into())
}

fn is_of_fonts(address: &str) -> bool {
    address.contains("//fonts.") || address.contains(".typekit.net/")
}

/// The text of a page's sheets, in the order of the cascade.
pub(super) struct Sources<'s> {
    loaded: &'s [StyleSheet],
    pub texts: Vec<&'s str>,
    /// Whether no sheet is missing.
    pub is_complete: bool,
}

impl<'s> Sources<'s> {
    pub(super) fn new(sheets: &[Sheet<'s>], base: Option<&str>, input: &Input<'s>) -> Self {
        let mut sources = Self { loaded: input.style_sheets, texts: Vec::new(), is_complete: true };
        let base = (!sources.loaded.is_empty()).then(|| base_url(base, input)).flatten();
        let mut reads = MOST_READ;
        for sheet in sheets.iter().filter(|sheet| applies(sheet)) {
            match *sheet {
                Sheet::Inline { css, .. } => sources.add(css, base.as_ref(), 0, &mut reads),
                Sheet::Linked { href, .. } => sources.add_linked(
                    &htmlize::unescape_attribute(href),
                    base.as_ref(),
                    0,
                    &mut reads,
                ),
            }
        }
        sources
    }

    fn add(&mut self, css: &'s str, base: Option<&Url>, depth: usize, reads: &mut usize) {
        rules::imports(css).iter().for_each(|href| self.add_linked(href, base, depth + 1, reads));
        self.texts.push(css);
    }

    fn add_linked(&mut self, href: &str, base: Option<&Url>, depth: usize, reads: &mut usize) {
        let url = (!self.loaded.is_empty()).then(|| resolve(base, href)).flatten();
        match self.loaded.iter().find(|it| Some(&it.url) == url.as_ref()) {
            Some(sheet) if depth <= DEEPEST_IMPORT && *reads > 0 => {
                *reads -= 1;
                // Only the last copy of a sheet can win the cascade.
                self.texts.retain(|text| !std::ptr::eq(*text, &*sheet.css));
                self.add(&sheet.css, Url::parse(&sheet.url).ok().as_ref(), depth, reads);
            }
            _ => self.is_complete &= is_of_fonts(href),
        }
    }
}
