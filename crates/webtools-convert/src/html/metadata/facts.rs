//! A page's [`Metadata`], each field from the surest source that has it.

use std::cell::LazyCell;

use super::data::Data;
use super::metas::{self, Metas};
use super::pager::Pager;
use super::schema::{self, Own, Schema};
use super::shown::{self, Setting};
use super::subject::Subject;
use super::{offer, price_tag};
use crate::metadata::words::words;
use crate::metadata::{date, names, short_line};
use crate::{Input, Metadata};

pub(in crate::html) fn facts(subject: &Subject<'_>, input: &Input<'_>) -> Metadata {
    let head = &subject.page.dom.head;
    let schema = Schema::new(subject);
    let own = schema.own(subject);
    let site_name = head.meta("og:site_name").and_then(|name| short_line(&schema::decoded(name)));
    let mut metadata = Metadata {
        site_name: site_name.or_else(|| schema.site_name()),
        language: subject.language.clone(),
        canonical_url: subject.addresses.canonical.as_ref().map(|it| it.text.clone()),
        ..Metadata::default()
    };
    // On a product's page, the dates, the names and the pager are those of its reviews.
    if add_offer(&mut metadata, subject, &own, input) {
        return metadata;
    }
    let pager = Pager::read(subject);
    let is_writing = !own.writings.is_empty();
    let is_collection =
        !is_writing && own.pages.iter().any(|it| schema::is_a(it, "CollectionPage"));
    if !is_collection && !subject.is_front_page(is_writing) {
        add_byline(&mut metadata, subject, &schema, &own, pager.is_continued());
    }
    let is_article = own.writings.iter().any(|it| schema::is_story(it))
        || (head.meta("og:type") == Some("article") && metadata.published.is_some());
    pager.fill(&mut metadata, is_article);
    metadata
}

/// Adds the author and the dates.
fn add_byline(
    metadata: &mut Metadata,
    subject: &Subject<'_>,
    schema: &Schema<'_>,
    own: &Own<'_>,
    is_continued: bool,
) {
    let metas = Metas::new(&subject.page.dom.head);
    let declared_date = |fields: &[&str], names: &[&str]| {
        let of = |things: &[&Data<'_>]| {
            things
                .iter()
                .find_map(|thing| fields.iter().find_map(|it| date::declared(thing.text(it)?)))
        };
        of(&own.writings)
            .or_else(|| metas.date(names))
            .or_else(|| of(&own.topics))
            .or_else(|| of(&own.pages))
    };
    let published = declared_date(
        &["datePublished", "dateCreated", "uploadDate", "datePosted"],
        &metas::PUBLISHED,
    );
    let modified = declared_date(&["dateModified"], &metas::MODIFIED);

    let is_site = |name: &String| is_site(name, metadata.site_name.as_deref(), subject);
    let mut things = own.surest();
    let author = things.find_map(|it| schema.names(it, "author")).or_else(|| metas.author());
    // A person's own site bears their name.
    let is_person = |name: &String| names::is_personal(name) && !schema.is_organization(name);
    let (owner, declared) =
        if author.as_ref().is_some_and(is_site) { (author, None) } else { (None, author) };
    let owner = owner.filter(|name| {
        is_person(name)
            && own.surest().any(|it| it.all("author").any(|it| schema::is_a(it, "Person")))
    });
    // A forum's members go by their handles. Elsewhere a handle is an account in the site's program.
    let is_thread =
        own.writings.iter().any(|it| !schema::is_story(it) && !schema::is_a(it, "Article"));
    let declared = declared.filter(|name| is_thread || !names::is_handle(name));
    let setting = Setting {
        is_continued,
        is_event: own.topics.iter().any(|it| schema::is_event(it)),
        is_dated: published.is_some(),
    };
    let near = shown::by_headline(subject, setting);
    let far = LazyCell::new(|| shown::by_label(subject, setting));
    // What a page labels as its date overrules what its program declares, which may be the day of a build.
    let labelled = near.published.as_ref().filter(|shown| {
        near.is_labelled && modified.as_ref().is_none_or(|it| !date::is_within_a_day(it, shown))
    });
    let published =
        published.filter(|it| labelled.is_none_or(|shown| date::is_within_a_day(it, shown)));
    let published = published
        .or_else(|| near.published.clone())
        .or_else(|| far.published.clone())
        .or_else(|| date_in_path(subject.addresses.own().last()?.path()));
    let modified = modified
        .or_else(|| near.modified.clone())
        .or_else(|| LazyCell::get(&far)?.modified.clone());
    let shown = near.author.clone().filter(|name| !is_site(name) || is_person(name));
    let is_overruled = |declared: &String| {
        near.is_credited && shown.as_ref().is_some_and(|shown| !names::overlap(declared, shown))
    };
    let author =
        declared.filter(|it| !is_overruled(it)).or(shown).or(owner.filter(|_| published.is_some()));
    metadata.author = author.or_else(|| far.author.clone().filter(|name| !is_site(name)));
    let day = |date: &String| date.get(..10).map(str::to_owned);
    metadata.modified = modified.filter(|it| day(it) >= published.as_ref().and_then(day));
    metadata.published = published;
}

/// Whether an author is merely the site that published the page.
fn is_site(author: &str, site_name: Option<&str>, subject: &Subject<'_>) -> bool {
    let letters = |name: &str| words(&name.to_lowercase()).collect::<String>();
    let hosts = subject.addresses.own().iter().filter_map(|own| own.host_str());
    let author = letters(author);
    site_name.is_some_and(|site| author.contains(&letters(site)))
        || site_name.into_iter().chain(hosts).any(|site| letters(site).contains(&author))
}

/// Adds the price, the availability and the rating. Says whether the page is a product's.
fn add_offer(
    metadata: &mut Metadata,
    subject: &Subject<'_>,
    own: &Own<'_>,
    input: &Input<'_>,
) -> bool {
    let head = &subject.page.dom.head;
    let offers = offer::offers(&own.topics, input.url.as_ref());
    let mut prices: Vec<_> = offers.iter().flat_map(|it| offer::prices(it)).collect();
    if prices.is_empty() {
        prices.extend(offer::social_price(head));
    }
    let is_declared = own.topics.iter().any(|it| schema::is_product(it));
    // Shops give this type to their listings too.
    let is_typed =
        head.meta("og:type").is_some_and(|it| it.contains("product") && !it.contains("group"));
    let may_sell =
        own.writings.is_empty() && (is_declared || is_typed || price_tag::has_buy_button(subject));
    if may_sell {
        let tag = price_tag::read(subject);
        // Some shops declare the price that they show struck out.
        if prices.iter().all(|price| tag.former.contains(&price.amount)) {
            prices = Vec::from_iter(tag.current);
        }
    }
    metadata.price = offer::price_line(&prices);
    let social =
        ["product:availability", "og:availability"].into_iter().filter_map(|it| head.meta(it));
    metadata.availability =
        offer::availability(offers.iter().filter_map(|it| it.text("availability")))
            .or_else(|| offer::availability(social));
    // Declared stock is often written once, when the page is built.
    let shown = metadata.availability.as_ref().and_then(|_| price_tag::shows_in_stock(subject));
    metadata.availability.take_if(|declared| {
        matches!(
            (declared.as_str(), shown),
            ("in stock" | "limited stock", Some(false)) | ("out of stock", Some(true))
        )
    });
    metadata.rating = own.topics.iter().find_map(|it| offer::rating(it));
    may_sell && (is_declared || metadata.price.is_some())
}

/// The date in a path such as `/2026/03/04/tides`. With nothing after it, it is an archive's.
fn date_in_path(path: &str) -> Option<String> {
    let found = date::find(path, None)?;
    let (before, after) = (&path[..found.span.start], &path[found.span.end..]);
    let is_folder = before.ends_with('/') && path[found.span].contains('/');
    (is_folder && after.len() > 1 && after.starts_with('/')).then(|| found.day.to_string())
}
