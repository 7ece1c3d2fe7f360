//! The schema.org things that a page declares, and which of them the page is about.

use super::data::Data;
use super::microdata;
use super::subject::Subject;
use crate::html::dom::Head;
use crate::metadata::words::Words;
use crate::metadata::{names, short_line};

/// Kinds of thing that a page mentions, but whose authors, dates and prices are not the page's.
static MENTIONS: Words = Words::new(
    "person organization website imageobject comment answer breadcrumblist itemlist listitem",
);

pub(super) struct Schema<'d> {
    roots: Vec<Data<'d>>,
}

/// The things that describe the page, by how surely they do.
#[derive(Default)]
pub(super) struct Own<'s> {
    /// An article or a post.
    pub writings: Vec<&'s Data<'s>>,
    /// A product, a recipe, a film or the like.
    pub topics: Vec<&'s Data<'s>>,
    /// The web page as such.
    pub pages: Vec<&'s Data<'s>>,
}

impl<'s> Own<'s> {
    /// The first few of each kind, from the surest.
    pub(super) fn surest(&self) -> impl Iterator<Item = &'s Data<'s>> {
        // Plug-ins that know nothing of each other each declare the same thing.
        const MOST_ALIKE: usize = 4;
        let kinds = [&self.writings, &self.topics, &self.pages].into_iter();
        kinds.flat_map(|things| things.iter().copied().take(MOST_ALIKE))
    }
}

impl<'d> Schema<'d> {
    pub(super) fn new(subject: &Subject<'d>) -> Self {
        let json_ld = json_ld(&subject.page.dom.head);
        Self { roots: json_ld.chain(microdata::items(subject)).collect() }
    }

    /// Every thing that is not a mere property of another.
    pub(super) fn things(&self) -> impl Iterator<Item = &Data<'d>> {
        let roots = self.roots.iter().flat_map(Data::items);
        let listed = roots.flat_map(|root| std::iter::once(root).chain(root.all("@graph")));
        listed.flat_map(|thing| {
            let inner = thing.all("mainEntity").chain(thing.all("blogPost"));
            std::iter::once(thing).chain(inner.filter(|_| !is_a(thing, "FAQPage")))
        })
    }

    pub(super) fn own(&self, subject: &Subject<'_>) -> Own<'_> {
        let mut own = Own::default();
        for thing in self.things() {
            let ends = |ending| kinds(thing).any(|kind| kind.ends_with(ending));
            if ["Article", "Posting", "Report", "Question"].into_iter().any(ends) {
                own.writings.push(thing);
            } else if ends("Page") {
                own.pages.push(thing);
            } else if !kinds(thing).all(|kind| MENTIONS.spell(kind)) {
                own.topics.push(thing);
            }
        }
        // One writing may be named otherwise than its page. Of several, only the page's own counts.
        let first_name = own.writings.iter().find_map(|it| name(it));
        if own.writings.iter().any(|it| name(it).is_some_and(|name| Some(name) != first_name)) {
            keep_likest(&mut own.writings, subject);
        }
        if own.topics.iter().any(|it| is_product(it)) {
            let (mut products, others): (Vec<_>, _) =
                own.topics.iter().partition(|it| is_product(it));
            keep_own(&mut products, subject);
            own.topics = if products.is_empty() { others } else { products };
        }
        keep_own(&mut own.topics, subject);
        own
    }

    /// The names in a field such as `author`.
    pub(super) fn names(&self, thing: &Data<'_>, field: &str) -> Option<String> {
        let people = thing.all(field).take(2 * names::MOST_AUTHORS);
        names::list(people.filter_map(|person| {
            let referred = || {
                let id = person.text("@id")?;
                self.things().find(|it| it.text("@id") == Some(id))?.text("name")
            };
            person.as_text().or(person.text("name")).or_else(referred).map(decoded)
        }))
    }

    /// Whether the page declares a company or the like by this name.
    pub(super) fn is_organization(&self, name: &str) -> bool {
        let things = self.things().flat_map(|it| std::iter::once(it).chain(it.all("publisher")));
        let mut organizations = things.filter(|it| {
            kinds(it).any(|kind| kind.ends_with("Organization")) && !is_a(it, "Person")
        });
        organizations
            .any(|it| it.text("name").is_some_and(|own| decoded(own).eq_ignore_ascii_case(name)))
    }

    pub(super) fn site_name(&self) -> Option<String> {
        let sites = self.things().filter(|thing| is_a(thing, "WebSite"));
        sites.filter_map(|site| site.text("name")).find_map(|name| short_line(&decoded(name)))
    }
}

pub(super) fn json_ld<'d>(head: &Head<'d>) -> impl Iterator<Item = Data<'d>> {
    head.json_ld.iter().filter_map(|script| {
        let script = script.trim_start_matches(|c: char| !matches!(c, '{' | '['));
        let script = script.strip_prefix("[CDATA[").unwrap_or(script);
        let script = &script[script.find(['{', '['])?..];
        if script.starts_with("{&quot;") {
            return Data::parse(&htmlize::unescape(script)).map(Data::into_owned);
        }
        Data::parse(script)
    })
}

/// As [`keep_likest`], but a thing that has no name and no rival is taken to be the page's.
fn keep_own(things: &mut Vec<&Data<'_>>, subject: &Subject<'_>) {
    let is_remark = |it| is_a(it, "Review") || is_a(it, "UserComments");
    if !matches!(things[..], [only] if name(only).is_none() && !is_remark(only)) {
        keep_likest(things, subject);
    }
}

/// Keeps the things whose names are most like the page's title, if any is like it.
fn keep_likest(things: &mut Vec<&Data<'_>>, subject: &Subject<'_>) {
    const MOST_COMPARED: usize = 40;
    let likeness =
        |thing: &Data<'_>| name(thing).map_or(0, |it| subject.headline_likeness(&decoded(it)));
    let scored: Vec<_> =
        things.drain(..).take(MOST_COMPARED).map(|it| (likeness(it), it)).collect();
    let best = scored.iter().map(|(score, _)| *score).max().filter(|best| *best > 0);
    things.extend(scored.into_iter().filter(|(score, _)| Some(*score) == best).map(|it| it.1));
}

fn name<'s>(thing: &'s Data<'_>) -> Option<&'s str> {
    thing.text("headline").or(thing.text("name"))
}

/// A thing's types, less the vocabulary's address.
fn kinds<'s>(thing: &'s Data<'_>) -> impl Iterator<Item = &'s str> {
    thing.all("@type").filter_map(Data::as_text).map(term)
}

/// `InStock`, from `https://schema.org/InStock`.
pub(super) fn term(address: &str) -> &str {
    address.rsplit(['/', ':', '#']).next().unwrap_or(address)
}

pub(super) fn is_a(thing: &Data<'_>, kind: &str) -> bool {
    kinds(thing).any(|own| own.eq_ignore_ascii_case(kind))
}

pub(super) fn is_product(thing: &Data<'_>) -> bool {
    kinds(thing).any(|kind| kind.contains("Product") || kind == "product")
}

/// Whether a writing stands by itself, unlike a thread's post or a manual's chapter.
pub(super) fn is_story(thing: &Data<'_>) -> bool {
    let is_dated = is_a(thing, "Article") && thing.text("datePublished").is_some();
    is_dated || kinds(thing).any(|kind| kind.ends_with("NewsArticle") || kind == "BlogPosting")
}

pub(super) fn is_event(thing: &Data<'_>) -> bool {
    kinds(thing).any(|kind| kind.ends_with("Event"))
}

/// Generators escape JSON-LD's strings as HTML, and some do it twice.
pub(super) fn decoded(text: &str) -> String {
    htmlize::unescape(htmlize::unescape(text)).into_owned()
}
