//! Links and images: absolute addresses, and only those worth their tokens.

use url::Url;

use super::Renderer;
use super::writer::{Context, Gap};
use crate::html::attr::Attr;
use crate::html::dom::{Dom, Node};
use crate::html::view::{Role, one_line};
use crate::{Error, Input};

/// The longest URL that `web_fetch` takes.
const LONGEST_URL: usize = 2000;
/// An image no wider or higher than this is an icon.
const LARGEST_ICON: usize = 48;
/// In nodes. Searching a larger link for text, once for each of its images, would be quadratic.
const LARGEST_PICTURE_LINK: usize = 32;

#[derive(Default)]
pub(super) struct Links {
    base: Option<Url>,
    /// The page's own address, less any fragment.
    own: Option<Url>,
    /// How many more bytes of addresses may be written. A long `<base>`, or a link left open over
    /// many paragraphs, is otherwise repeated without limit.
    budget: usize,
    pub ran_out: bool,
    /// The address of the latest link, and where its text ends in the output.
    latest: (String, usize),
}

impl Links {
    pub(super) fn new(dom: &Dom<'_>, input: &Input<'_>) -> Self {
        let mut own = input.url.clone();
        own.iter_mut().for_each(|url| url.set_fragment(None));
        let declared = dom.head.base.map(htmlize::unescape_attribute);
        let declared =
            declared.and_then(|base| Url::options().base_url(own.as_ref()).parse(&base).ok());
        let base = declared.filter(|base| !base.cannot_be_a_base()).or_else(|| own.clone());
        Self { base, own, budget: 100_000 + 4 * input.bytes.len(), ..Self::default() }
    }

    /// An address as Markdown can hold it, unless it leads nowhere new.
    fn resolve(&mut self, written: &str) -> Option<String> {
        let written = written.trim();
        let is_local = written.is_empty() || written.starts_with('#');
        if is_local || written.len() > LONGEST_URL || self.ran_out {
            return None;
        }
        let address = match Url::options().base_url(self.base.as_ref()).parse(written) {
            Ok(url) if !matches!(url.scheme(), "http" | "https" | "mailto" | "tel" | "ftp") => {
                return None;
            }
            Ok(url) if self.is_own(&url) => return None,
            Ok(url) => url.into(),
            Err(url::ParseError::RelativeUrlWithoutBase) => one_line(written),
            Err(_) => return None,
        };
        self.ran_out = address.len() > self.budget;
        self.budget = self.budget.saturating_sub(address.len());
        Some(bracket_safe(address))
    }

    fn is_own(&self, url: &Url) -> bool {
        self.own.as_ref().is_some_and(|own| own.as_str() == &url[..url::Position::AfterQuery])
    }
}

/// Encodes what would end a Markdown destination or a table cell early.
fn bracket_safe(address: String) -> String {
    if !address.contains(['(', ')', ' ', '|']) {
        return address;
    }
    let address = address.replace(' ', "%20").replace('|', "%7C");
    let depth = address.chars().try_fold(0_u32, |depth, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    if depth == Some(0) { address } else { address.replace('(', "%28").replace(')', "%29") }
}

impl<'r> Renderer<'r> {
    pub(super) fn link(&mut self, link: Node<'r>) -> Result<(), Error> {
        if link.follows_element() && self.writer.touching() == Some(')') {
            self.writer.gap(Gap::Space);
        }
        if !self.markup || self.links_are_plain || self.writer.has_mark("[") {
            return self.span(link);
        }
        // A link to an image is that image, larger.
        let href = link.decoded(Attr::Href).unwrap_or_default();
        let enlarges = is_image_file(&href) && !self.page.has_text(link);
        // An address that is its own text is written once.
        let spells_itself =
            href.starts_with("http") && link.children().any(|it| it.text().trim() == href);
        if enlarges || spells_itself || !self.open_link(link) {
            return self.span(link);
        }
        let start = self.writer.out.len();
        self.span(link)?;
        self.writer.close_mark();
        if self.writer.out.len() > start {
            self.links.latest.1 = self.writer.out.len();
        }
        Ok(())
    }

    /// `false` if no mark was opened.
    pub(super) fn open_link(&mut self, link: Node<'r>) -> bool {
        let wanted = self.markup && !self.links_are_plain && !self.writer.has_mark("[");
        let href = link.decoded(Attr::Href).filter(|_| wanted);
        let Some(address) = href.and_then(|href| self.links.resolve(&href)) else { return false };
        // A card links its headline and then its summary to one place.
        if self.links.latest.0 == address && self.links.latest.1 == self.writer.out.len() {
            return false;
        }
        self.writer.open_mark("[", format!("]({address})"));
        self.links.latest = (address, usize::MAX);
        true
    }

    pub(super) fn image(&mut self, image: Node<'r>) {
        let described = image.decoded(Attr::Alt).or(image.decoded(Attr::AriaLabel));
        let description = one_line(&described.unwrap_or_default());
        if description.is_empty() {
            return;
        }
        let is_emoji =
            description.chars().count() <= 4 && !description.contains(char::is_alphanumeric);
        let link = image.ancestors().take(4).find(|&it| self.page.role(it) == Role::Link);
        let in_link = link.filter(|_| self.writer.has_mark("["));
        // A tick in a table is data, and an icon may be all the text that a link has.
        let is_words = is_emoji
            || (self.writer.context == Context::Cell && is_icon(image))
            || in_link.is_some_and(|link| {
                link.end() - link.id < LARGEST_PICTURE_LINK && !self.page.has_text(link)
            });
        if is_words {
            return self.text(&description);
        }
        if !self.markup
            || in_link.is_some()
            || is_icon(image)
            || self.writer.context == Context::OneLine
        {
            return;
        }
        let address = sources(image).find_map(|source| self.links.resolve(&source));
        // A picture that is embedded whole keeps its description. A placeholder is no picture.
        if address.is_none() && image.attr(Attr::Src).is_none_or(|it| it.len() < LONGEST_URL) {
            return;
        }
        let description = description.replace('[', "(").replace(']', ")");
        self.put(&format!("![{description}]({})", address.unwrap_or_default()));
        self.after_element = true;
    }
}

fn is_image_file(href: &str) -> bool {
    let extension = href.split('?').next().and_then(|path| path.rsplit_once('.'));
    extension.is_some_and(|(_, it)| matches!(it, "jpg" | "jpeg" | "png" | "gif" | "webp" | "svg"))
}

fn is_icon(image: Node<'_>) -> bool {
    let is_small = |side| image.number(side).is_some_and(|pixels| pixels <= LARGEST_ICON);
    let names_icon = |class: &str| ["icon", "avatar", "logo"].iter().any(|it| class.contains(it));
    image.tag() == "svg"
        || is_small(Attr::Width)
        || is_small(Attr::Height)
        || image.attr_is(Attr::Role, "presentation")
        || image.attr_is(Attr::AriaHidden, "true")
        || image.attr(Attr::Class).is_some_and(names_icon)
        || image
            .attr(Attr::Alt)
            .and_then(|alt| alt.rsplit(' ').next())
            .is_some_and(|it| names_icon(&it.to_ascii_lowercase()))
}

/// Where an image may be. A lazy loader's `src` is a placeholder, so its own attribute comes first.
fn sources(image: Node<'_>) -> impl Iterator<Item = String> {
    [Attr::LazySrc, Attr::Src, Attr::SrcSet].into_iter().filter_map(move |name| {
        let value = image.decoded(name)?;
        let first = value.split_whitespace().next()?.trim_end_matches(',');
        Some(if name == Attr::SrcSet { first.to_owned() } else { value.into_owned() })
    })
}
