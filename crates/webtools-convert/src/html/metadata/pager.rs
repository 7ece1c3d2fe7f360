//! The pages before and after this one, and its table of contents.
//!
//! Blogs mark the next article just as manuals mark the next chapter. So on a page that stands
//! alone, such as a dated article, a link counts only if it plainly leads to more of the same.

use url::Url;

use super::address::{Address, is_front, place};
use super::marks;
use super::numbering::{self, follows, has_page_key, page_number};
use super::subject::Subject;
use crate::Metadata;
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::parse::every_attribute;
use crate::html::vocabulary::Kind;
use crate::html::vocabulary::paging::{
    ARTICLE_SECTIONS, CONTENTS_LABELS, Direction, NEXT, OTHER_THINGS, PREVIOUS,
};
use crate::html::vocabulary::{Kinds, has_word};
use crate::metadata::words::{Words, is_in_word, words};

/// In nodes. A pager's link holds an icon, a label and at most a title.
const LARGEST_LINK: usize = 24;
/// In bytes. No label below is as long.
const LONGEST_LABEL: usize = 50;
/// A page has a pager or two. The rest of what looks like one is a calendar or a gallery.
const MOST_CANDIDATES: usize = 24;
/// In bytes, with its brackets.
const LONGEST_NUMBER: usize = 7;
/// Looking into a link costs the length of the page's own address, or of a row of numbers.
const MOST_LOOKS: usize = 500;

pub(super) struct Pager<'s, 'd> {
    subject: &'s Subject<'d>,
    candidates: Vec<Candidate<'d>>,
    contents: Option<Address>,
    /// How many addresses have been looked into.
    looks: usize,
}

struct Candidate<'d> {
    step: i64,
    /// `None` for a `<link>`.
    link: Option<Node<'d>>,
    address: Address,
    sign: Sign,
}

/// How surely a link leads to more of the same, from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// It leads to the next of something else.
    Other,
    /// It says only "next".
    Bare,
    /// It says "next page".
    Worded,
    /// Its address or its place in a row of numbers shows it to be a page.
    Numbered,
}

impl<'s, 'd> Pager<'s, 'd> {
    pub(super) fn read(subject: &'s Subject<'d>) -> Self {
        let mut pager = Self { subject, candidates: Vec::new(), contents: None, looks: 0 };
        let head = &subject.page.dom.head;
        for &(rel, href) in &head.links {
            for direction in [&NEXT, &PREVIOUS] {
                if Kinds::of_name(rel).has(direction.kind) {
                    pager.add(direction.step, None, href, Sign::Bare);
                }
            }
            if is_contents_relation(rel) {
                pager.add_contents(href);
            }
        }
        let mut paged = Vec::new();
        for link in subject.page.dom.root().descendants().filter(|it| it.tag() == "a") {
            if pager.looks > MOST_LOOKS {
                break;
            }
            let href = link.attr(Attr::Href).filter(|it| !it.starts_with('#'));
            let Some(href) = href.filter(|_| link.end() - link.id <= LARGEST_LINK) else {
                continue;
            };
            let text = link
                .descendants()
                .map(|it| it.text().trim_ascii())
                .find(|it| it.contains(is_in_word));
            if text.is_some_and(|it| it.len() <= LONGEST_NUMBER && page_number(it).is_some()) {
                pager.looks += 1;
                if let Some(step) = numbering::step(link, href, &subject.addresses) {
                    pager.add(step, Some(link), href, Sign::Numbered);
                }
            }
            pager.read_link(link, href, text);
            paged.extend(numbering::names_a_page(href).then_some((link, href)));
        }
        // These come last, as some sites count their pages from 0.
        for (link, href) in paged.into_iter().take(MOST_CANDIDATES) {
            pager.read_address(link, href);
        }
        // A manual whose menu a script draws frames its contents for those who run none.
        let frames = head.noscripts.iter().filter(|it| it.contains("<iframe"));
        for (tag, name, src) in frames.flat_map(|noscript| every_attribute(noscript)) {
            let file = src.rsplit('/').next().and_then(|file| words(file).next());
            if tag == "iframe" && name == "src" && file.is_some_and(|it| CONTENTS_LABELS.has(it)) {
                pager.add_contents(src);
            }
        }
        pager
    }

    fn read_link(&mut self, link: Node<'d>, href: &str, text: Option<&str>) {
        let icon = || link.descendants().find_map(icon_label);
        let labels = [text.or_else(icon), link.attr(Attr::AriaLabel), link.attr(Attr::Title)];
        let labels = labels.map(|label| label.map(plain_label));
        let says = |words: &Words| labels.into_iter().flatten().any(|label| words.has(label));
        let rel = link.attr(Attr::Rel);
        if says(&CONTENTS_LABELS) || rel.is_some_and(is_contents_relation) {
            self.add_contents(href);
        }
        for direction in [&NEXT, &PREVIOUS] {
            let is_icon = || {
                let mut parts = link.descendants().take(1).chain(link.and_ancestors().take(2));
                text.is_none()
                    && (parts.any(|it| it.is_a(direction.kind)) || is_pagers_arrow(link, direction))
            };
            let sign = if says(&direction.page_labels) {
                // With a title beside it, even "next page" is some blogs' word for another article.
                let texts = link.descendants().map(Node::text).filter(|it| it.contains(is_in_word));
                let is_label = |text| direction.page_labels.has(text) || direction.labels.has(text);
                if texts.map(plain_label).all(is_label) { Sign::Worded } else { Sign::Bare }
            } else if (says(&direction.labels) && !is_identifier(link, href, direction))
                || rel.is_some_and(|rel| Kinds::of_name(rel).has(direction.kind))
                || is_icon()
            {
                Sign::Bare
            } else {
                continue;
            };
            let is_other = sign == Sign::Bare && self.names_other_thing(link, direction);
            self.add(direction.step, Some(link), href, if is_other { Sign::Other } else { sign });
        }
    }

    /// Whatever a link says, its address may count on from the page's own.
    fn read_address(&mut self, link: Node<'d>, href: &str) {
        self.looks += 1;
        let addresses = &self.subject.addresses;
        let Some(Address { url, .. }) = addresses.resolve(href) else { return };
        if follows(&addresses.own()[0], &url) {
            self.add(NEXT.step, Some(link), href, Sign::Numbered);
        } else if follows(&url, &addresses.own()[0]) {
            self.add(PREVIOUS.step, Some(link), href, Sign::Numbered);
        }
    }

    /// Whether a link's words or its markup say "next article", "next photo" or the like.
    fn names_other_thing(&self, link: Node<'d>, direction: &Direction) -> bool {
        let described = [Attr::AriaLabel, Attr::Title].into_iter().filter_map(|it| link.attr(it));
        let mut texts = link.descendants().map(Node::text).chain(described);
        let says_so = texts.any(|text| {
            let opening: Vec<_> = words(plain_label(text)).take(2).collect();
            opening.iter().all(|it| OTHER_THINGS.spell(it) || direction.labels.spell(it))
                && opening.iter().any(|it| OTHER_THINGS.spell(it))
        });
        says_so
            || self
                .subject
                .branch(link)
                .take(4)
                .any(|it| marks::names(it).any(|name| has_word(name, &OTHER_THINGS)))
    }

    fn add(&mut self, step: i64, link: Option<Node<'d>>, href: &str, sign: Sign) {
        self.looks += 1;
        let addresses = &self.subject.addresses;
        let is_of_comments = href.contains("comment-page") || href.contains("cpage=");
        if self.candidates.len() == MOST_CANDIDATES
            || self.looks > MOST_LOOKS
            || is_of_comments
            || link.is_some_and(|link| self.subject.branch(link).any(|it| it.is_a(Kind::Elsewhere)))
        {
            return;
        }
        // A copy of a site leaves the addresses of the original in place.
        let copied = || {
            addresses.resolve(href).filter(|it| has_page_key(&it.url) && !addresses.is_own(&it.url))
        };
        let Some(address) = addresses.neighbour(href).or_else(copied) else { return };
        let (url, own) = (&address.url, addresses.own());
        let continues = |own: &Url| if step > 0 { follows(own, url) } else { follows(url, own) };
        let is_paged = has_page_key(url) || own.iter().any(continues);
        // A link that has nowhere to lead is often pointed at the page itself, or at the front page.
        let is_idle = (step > 0 && own.iter().any(|own| place(own) == place(url)))
            || (is_front(url) && !is_paged);
        let is_astray = is_paged && numbering::is_of_another(&own[0], url);
        if !is_idle && !is_astray {
            let sign = if is_paged { Sign::Numbered } else { sign };
            self.candidates.push(Candidate { step, link, address, sign });
        }
    }

    fn add_contents(&mut self, href: &str) {
        if self.contents.is_none() && self.looks <= MOST_LOOKS {
            self.looks += 1;
            self.contents = self.subject.addresses.neighbour(href);
        }
    }

    /// Whether this is a later page of one thread, list or article.
    pub(super) fn is_continued(&self) -> bool {
        self.candidates.iter().any(|it| it.step < 0 && it.sign == Sign::Numbered)
    }

    /// Sets the addresses of the neighbouring pages and of the contents.
    pub(super) fn fill(mut self, metadata: &mut Metadata, is_article: bool) {
        let subject = self.subject;
        let is_of_teasers = |link| subject.branch(link).take(5).any(is_list_of_teasers);
        self.candidates.retain(|it| !(is_article && it.link.is_some_and(is_of_teasers)));
        // A manual's chapters have no dates, and no page of a thread is followed by a chapter.
        let in_section = |own: &Url| own.path().split('/').any(|it| ARTICLE_SECTIONS.spell(it));
        let stands_alone = is_article
            || metadata.published.is_some()
            || subject.addresses.own().iter().any(in_section);
        let is_chapter = !stands_alone
            && self.candidates.iter().all(|it| matches!(it.sign, Sign::Bare | Sign::Worded));
        let least = if is_chapter { Sign::Bare } else { Sign::Worded };
        let [previous, next] = [-1, 1].map(|step| {
            let sure = self.candidates.iter().filter(|it| it.step == step && it.sign >= least);
            sure.min_by_key(|it| std::cmp::Reverse(it.sign)).map(|it| it.address.text.clone())
        });
        // A wiki's or a forum's "contents" are those of the whole site.
        let is_of_work = |it: &Address| {
            let is_file = it.url.query().is_none() && !it.url.path().contains(':');
            (is_file && !stands_alone) || previous.is_some() || next.is_some()
        };
        metadata.contents_page = self.contents.filter(is_of_work).map(|it| it.text);
        metadata.previous_page = previous.filter(|previous| Some(previous) != next.as_ref());
        metadata.next_page = next;
    }
}

/// Whether a link's word is a name in code, as a method called `next` is.
fn is_identifier(link: Node<'_>, href: &str, direction: &Direction) -> bool {
    let is_code = |it: Node<'_>| matches!(it.tag(), "code" | "pre" | "tt");
    href.split_once('#').is_some_and(|(_, place)| direction.labels.occur_in(place))
        || link.descendants().chain(link.ancestors().take(3)).any(is_code)
}

fn icon_label(icon: Node<'_>) -> Option<&str> {
    let title =
        || icon.attr(Attr::Source)?.trim_ascii_start().strip_prefix("<title>")?.split('<').next();
    icon.attr(Attr::Alt).or(icon.attr(Attr::AriaLabel)).or_else(title)
}

fn is_pagers_arrow(link: Node<'_>, direction: &Direction) -> bool {
    let points = |it: Node<'_>| {
        let is_icon = |class: &str| {
            class.ends_with(direction.side)
                && !class.contains("double")
                && !class.contains("angles")
        };
        direction.arrows.contains(&it.text().trim()) || it.classes().any(is_icon)
    };
    link.descendants().any(points) && link.is_within(3, Kind::Pager)
}

/// Whether an element holds the titles of other pages, and no text of its own.
fn is_list_of_teasers(element: Node<'_>) -> bool {
    const LARGEST_LIST: usize = 1500;
    const LONGEST_SUMMARY: usize = 300;
    element.end() - element.id <= LARGEST_LIST
        && element.descendants().filter(|it| marks::is_title_link(*it)).nth(2).is_some()
        && element.descendants().all(|it| it.text().trim_ascii().len() <= LONGEST_SUMMARY)
}

fn is_contents_relation(rel: &str) -> bool {
    marks::has_relation(rel, "contents") || marks::has_relation(rel, "toc")
}

/// A label without its arrows, or the title that follows a colon.
fn plain_label(label: &str) -> &str {
    let label = label.trim_ascii_start();
    let label = &label[..label.floor_char_boundary(LONGEST_LABEL)];
    let end = memchr::memchr2(b':', b'&', label.as_bytes());
    let end = end.or_else(|| (!label.is_ascii()).then(|| label.find('：'))?);
    label[..end.unwrap_or(label.len())].trim_matches(|c| !is_in_word(c))
}
