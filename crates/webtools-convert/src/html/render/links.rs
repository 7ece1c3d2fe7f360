//! Links and images: absolute addresses, and only those worth their tokens.

use foldhash::HashMap;
use url::Url;

use super::Renderer;
use super::writer::{Context, Gap};
use crate::html::attr::Attr;
use crate::html::dom::{Dom, Node, NodeId};
use crate::html::masked;
use crate::html::view::{Role, one_line};
use crate::{Error, Input, Link};

/// The longest URL that `web_fetch` takes.
const LONGEST_URL: usize = 2000;
/// An image no wider or higher than this is an icon.
const LARGEST_ICON: usize = 48;
/// In nodes. Searching a larger link for text, once for each of its images, would be quadratic.
const LARGEST_PICTURE_LINK: usize = 32;
/// An address is not written again within this many bytes of output, which is a small part of a
/// window, so the earlier copy is nearly always in sight.
const REPEAT_DISTANCE: usize = 3000;

#[derive(Default)]
pub(super) struct Links {
    base: Option<Url>,
    /// The page's own address, less any fragment.
    own: Option<Url>,
    /// The `#/route` that a rendered page is at. Its other routes are other pages.
    route: Option<String>,
    /// How many more bytes of addresses may be written. A long `<base>`, or a link left open over
    /// many paragraphs, is otherwise repeated without limit.
    budget: usize,
    pub ran_out: bool,
    /// Where in the output each address last stood.
    written: HashMap<String, usize>,
    /// Where the first text since the latest link was opened starts in the output.
    pub text_start: Option<usize>,
    /// Where the latest link ends in the output.
    latest_end: usize,
    /// The latest link whose address was left out as a repeat.
    repeated: NodeId,
    keeps_all_pictures: bool,
    drops_relative: bool,
}

/// A link whose text is being written.
pub(super) struct OpenLink {
    address: String,
    /// Whether its brackets and address are written too.
    is_marked: bool,
    /// Where the output ended before it.
    after: usize,
}

impl Links {
    pub(super) fn new(dom: &Dom<'_>, input: &Input<'_>) -> Self {
        let mut own = input.url.clone();
        own.iter_mut().for_each(|url| url.set_fragment(None));
        let declared = dom.head.base.map(htmlize::unescape_attribute);
        let declared =
            declared.and_then(|base| Url::options().base_url(own.as_ref()).parse(&base).ok());
        let base = declared.filter(|base| !base.cannot_be_a_base()).or_else(|| own.clone());
        let fragment = input.url.as_ref().and_then(Url::fragment);
        let route = input.rendered.then(|| fragment.and_then(route_in).unwrap_or_default().into());
        let (budget, keeps_all_pictures) =
            (100_000 + 4 * input.bytes.len(), input.keeps_all_pictures);
        Self {
            base,
            own,
            route,
            budget,
            keeps_all_pictures,
            drops_relative: input.has_only_outside_links,
            ..Self::default()
        }
    }

    /// The links of a page inside this one.
    pub(super) fn lend(&self) -> Self {
        Self {
            base: self.base.clone(),
            own: self.own.clone(),
            route: self.route.clone(),
            budget: self.budget,
            ran_out: self.ran_out,
            keeps_all_pictures: self.keeps_all_pictures,
            ..Self::default()
        }
    }

    pub(super) fn take_back(&mut self, lent: &Self) {
        (self.budget, self.ran_out) = (lent.budget, lent.ran_out);
    }

    /// An address as Markdown can hold it, unless it leads nowhere new.
    pub(super) fn resolve(&mut self, written: &str) -> Option<String> {
        let unmasked = masked::address(written);
        let written = unmasked.as_deref().unwrap_or(written).trim();
        let is_local = written.is_empty()
            || written.strip_prefix('#').is_some_and(|it| !self.is_other_route(it));
        if is_local || written.len() > LONGEST_URL || self.ran_out {
            return None;
        }
        let address = match Url::options().base_url(self.base.as_ref()).parse(written) {
            Ok(url) if !matches!(url.scheme(), "http" | "https" | "mailto" | "tel" | "ftp") => {
                return None;
            }
            Ok(url) if self.is_own(&url) => return None,
            Ok(url) => url.into(),
            Err(url::ParseError::RelativeUrlWithoutBase) if !self.drops_relative => {
                one_line(written)
            }
            Err(_) => return None,
        };
        self.ran_out = address.len() > self.budget;
        self.budget = self.budget.saturating_sub(address.len());
        Some(bracket_safe(address))
    }

    fn is_own(&self, url: &Url) -> bool {
        self.own.as_ref().is_some_and(|own| own.as_str() == &url[..url::Position::AfterQuery])
            && !url.fragment().is_some_and(|fragment| self.is_other_route(fragment))
    }

    fn is_other_route(&self, fragment: &str) -> bool {
        self.route.as_deref().zip(route_in(fragment)).is_some_and(|(own, other)| own != other)
    }
}

/// The route in `/guide` or `!/guide`, less a place in its page such as `#use` or docsify's `?id=use`.
fn route_in(fragment: &str) -> Option<&str> {
    let route = fragment.starts_with(['/', '!']).then_some(fragment)?;
    Some(route.split('#').next()?.split("?id=").next()?.trim_matches(['/', '!']))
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
        let follows_link = self.links.latest_end == self.writer.out.len();
        if follows_link && self.writer.touching() == Some(')') && !self.page.is_note_mark(link) {
            self.writer.gap(Gap::Space);
        }
        // A link to an image is that image, larger.
        let href = link.decoded(Attr::Href).unwrap_or_default();
        let enlarges = is_image_file(&href) && !self.page.has_text(link);
        // An address that is its own text is written once.
        let spells_itself =
            href.starts_with("http") && link.children().any(|it| it.text().trim() == href);
        let opened = match (enlarges, spells_itself) {
            (true, _) => None,
            (_, true) => Some(self.start_link(href.into_owned(), false)),
            _ => self.open_link(link),
        };
        let start = self.writer.out.len();
        self.children(link)?;
        // In a cell, a link that is only an icon is still that cell's value.
        let is_marked = opened.as_ref().is_some_and(|link| link.is_marked);
        if is_marked && self.writer.out.len() == start && self.writer.context == Context::Cell {
            let label = link.decoded(Attr::AriaLabel).or(link.decoded(Attr::Title));
            self.text(&label.unwrap_or_default());
        }
        self.close_link(opened);
        Ok(())
    }

    /// `None` if the link is to be plain text.
    pub(super) fn open_link(&mut self, link: Node<'r>) -> Option<OpenLink> {
        let wanted = self.markup && !self.links_are_plain && !self.writer.has_mark("[");
        let href = link.decoded(Attr::Href).filter(|_| wanted)?;
        let address = self.links.resolve(&href)?;
        let here = self.writer.out.len();
        let is_repeat =
            self.links.written.get(&address).is_some_and(|&at| at + REPEAT_DISTANCE > here);
        if is_repeat {
            self.links.repeated = link.id;
        } else {
            self.writer.open_mark("[", format!("]({address})"));
        }
        Some(self.start_link(address, !is_repeat))
    }

    fn start_link(&mut self, address: String, is_marked: bool) -> OpenLink {
        self.links.text_start = None;
        OpenLink { address, is_marked, after: self.writer.out.len() }
    }

    pub(super) fn close_link(&mut self, link: Option<OpenLink>) {
        let Some(OpenLink { address, is_marked, after }) = link else { return };
        let text = self.links.text_start.map(|start| start..self.writer.out.len());
        if is_marked {
            self.writer.close_mark();
            if after < self.writer.out.len() {
                self.links.written.insert(address.clone(), after);
                self.links.latest_end = self.writer.out.len();
            }
        }
        self.structure.links.extend(text.map(|text| Link { text, url: address }));
    }

    /// Whether the text leads up to a picture, or the picture is large and not marked as decoration.
    fn is_introduced(&self, image: Node<'r>) -> bool {
        /// In pixels.
        const SMALLEST_CHART: usize = 400;
        /// In bytes. Anything shorter is a label, such as "Share:".
        const SHORTEST_LEAD: usize = 20;
        let line = self.writer.out.get(self.writer.line_start..).unwrap_or_default();
        let is_announced =
            line.len() >= SHORTEST_LEAD && line.trim_end_matches('*').ends_with([':', '：']);
        let is_large = [Attr::Width, Attr::Height]
            .iter()
            .all(|&side| image.number(side) >= Some(SMALLEST_CHART));
        image.tag() == "img"
            && (is_announced || (is_large && !image.has(Attr::Alt) && !self.writer.has_mark("[")))
    }

    pub(super) fn image(&mut self, image: Node<'r>) {
        let described = image.decoded(Attr::Alt).or(image.decoded(Attr::AriaLabel));
        let description = match one_line(&described.unwrap_or_default()) {
            description if !description.is_empty() => description,
            _ if (self.links.keeps_all_pictures || self.is_introduced(image))
                && !is_icon(image) =>
            {
                "image".into()
            }
            _ => return,
        };
        let is_emoji =
            description.chars().count() <= 4 && !description.contains(char::is_alphanumeric);
        let link = image.ancestors().take(4).find(|&it| self.page.role(it) == Role::Link);
        // A card's picture leads where its headline does, and adds nothing once that is written.
        if link.is_some_and(|it| it.id == self.links.repeated)
            && self.writer.context != Context::Cell
        {
            return;
        }
        let in_link = link.filter(|_| self.writer.has_mark("["));
        // A tick in a table is data, and an icon may be all the text that a link has.
        let is_words = is_emoji
            || (self.writer.context == Context::Cell && is_icon(image))
            || in_link.is_some_and(|link| {
                link.end() - link.id < LARGEST_PICTURE_LINK && !self.page.has_text(link)
            });
        if is_words {
            let pad = if is_emoji { "" } else { " " };
            return self.text(&format!("{pad}{description}{pad}"));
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
        if self.writer.touching().is_some_and(char::is_alphanumeric) {
            self.writer.gap(Gap::Space);
        }
        self.put(&format!("![{description}]({})", address.unwrap_or_default()));
        self.writer.gap(Gap::Space);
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
