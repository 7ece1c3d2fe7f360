//! What a page says about itself: its title, its refresh, its [`facts`] and the text that it holds
//! but does not show.
//!
//! What it declares is read by [`schema`] and [`metas`], and what it shows by [`shown`],
//! [`price_tag`] and [`pager`]. Each gives nothing where it is in doubt.

mod address;
mod byline;
mod data;
mod dateline;
mod embedded;
mod facts;
mod leads;
mod marks;
mod metas;
mod microdata;
mod numbering;
mod offer;
mod pager;
mod price_tag;
mod schema;
mod shown;
mod subject;
mod unshown;
mod viewer;

pub(super) use self::facts::facts;
pub(super) use self::leads::add_leads;
pub(super) use self::subject::Subject;
pub(super) use self::unshown::unshown;
use super::dom::Dom;
use super::view::{Role, View};
use crate::output::title_line;

/// A page that waits longer than this before it refreshes means to be read.
const LONGEST_DELAY_SECONDS: f32 = 5.0;
/// "If you are not redirected, follow this link", a heading and an address.
const LONGEST_STUB_TEXT: usize = 300;

/// What kind of page this says it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Genre {
    Thread,
    Product,
    Article,
    Unknown,
}

pub(super) fn genre(dom: &Dom<'_>) -> Genre {
    let declares = |name: &str| {
        let finder = memchr::memmem::Finder::new(name);
        dom.head.json_ld.iter().any(|json| finder.find(json.as_bytes()).is_some())
    };
    let social = dom.head.meta("og:type").unwrap_or_default();
    if declares("ForumPosting\"") || declares("\"QAPage\"") {
        Genre::Thread
    } else if declares("Article\"") || declares("BlogPosting\"") {
        Genre::Article
    } else if social.contains("product") || declares("\"Product\"") {
        Genre::Product
    } else if social == "article" {
        Genre::Article
    } else {
        Genre::Unknown
    }
}

pub(super) fn title(page: &View<'_>) -> Option<String> {
    let head = &page.dom.head;
    let declared = [head.title, head.meta("og:title")].into_iter().flatten();
    let headings = page.shown(page.dom.root()).filter(|&node| page.role(node) == Role::Heading(1));
    declared
        .map(|title| htmlize::unescape(title).into_owned())
        .chain(headings.take(1).map(|heading| page.line(heading)))
        .find_map(|title| title_line(&title))
}

/// The address in the prompt refresh of a page that says next to nothing else.
pub(super) fn refresh_target(dom: &Dom<'_>) -> Option<String> {
    let content = htmlize::unescape_attribute(dom.head.refresh?);
    let (delay, rest) = content.trim().split_once([';', ',', ' '])?;
    let rest = rest.trim_start_matches([';', ',', ' ']);
    let target = match rest.split_once('=') {
        Some((key, target)) if key.trim().eq_ignore_ascii_case("url") => target.trim(),
        _ => rest.trim(),
    };
    let target = match target.chars().next()? {
        quote @ ('"' | '\'') => target[1..].split(quote).next()?.trim(),
        _ => target,
    };
    let words = dom.text.split_whitespace().filter(|word| !word.contains(target));
    let is_stub = words.map(|word| word.chars().count()).sum::<usize>() <= LONGEST_STUB_TEXT;
    let is_prompt = delay.parse().is_ok_and(|delay: f32| delay <= LONGEST_DELAY_SECONDS);
    let leaves = !target.is_empty() && !target.starts_with('#');
    (is_stub && is_prompt && leaves).then(|| target.to_owned())
}
