//! Page numbers, in a pager's row and in addresses.

use crate::html::vocabulary::paging::PAGE_KEYS;
use url::Url;

use super::address::Addresses;
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::vocabulary::Kind;
use crate::metadata::words::words;

/// The number that is all of a text, but for brackets.
pub(super) fn page_number(text: &str) -> Option<i64> {
    let digits = text.trim().trim_matches(['[', ']', ',', '|', ' ']);
    (digits.len() <= 5 && !digits.starts_with(['0', '+', '-'])).then(|| digits.parse().ok())?
}

/// 1 or -1, if a numbered link leads to a neighbour of the current page in a row of numbers.
pub(super) fn step(link: Node<'_>, href: &str, addresses: &Addresses) -> Option<i64> {
    // In nodes.
    const LARGEST_ROW: usize = 200;
    let numbers =
        |holder| Node::descendants(holder).filter_map(|it| Some((it, page_number(it.text())?)));
    let (_, own) = numbers(link).next()?;
    let holders = link.ancestors().take(3).take_while(|it| it.end() - it.id <= LARGEST_ROW);
    let row = holders.into_iter().find(|it| numbers(*it).nth(1).is_some())?;
    let is_current = |text: Node<'_>| {
        let mut holders = text.ancestors().take_while(|it| it.id != row.id);
        let is_linked = holders.any(|it| it.attr(Attr::Href).is_some_and(|href| href != "#"));
        let mut holders = text.ancestors().take_while(|it| it.id != row.id);
        !is_linked
            || holders.any(|it| {
                it.attr(Attr::AriaCurrent).is_some_and(|it| it != "false")
                    || it.is_a(Kind::Selected)
            })
    };
    let mut current = numbers(row).filter(|(text, _)| is_current(*text));
    let (place, number) = current.next().filter(|_| current.next().is_none())?;
    let step =
        Some(own - number).filter(|step| *step == if link.id > place.id { 1 } else { -1 })?;
    let url = addresses.neighbour(href)?.url;
    let is_paged = row.is_within(2, Kind::Pager)
        || has_page_key(&url)
        || addresses.own().iter().any(|own| follows(own, &url) || follows(&url, own));
    is_paged.then_some(step)
}

/// Whether `other` lacks the number that names `own`, as the pages of a forum lack a thread's.
pub(super) fn is_of_another(own: &Url, other: &Url) -> bool {
    const SHORTEST_ID: usize = 6;
    let mut numbers =
        words(own.path()).filter(|it| it.len() >= SHORTEST_ID && it.parse::<u64>().is_ok());
    numbers.next().is_some_and(|id| !other.as_str().contains(id))
}

/// Whether a number follows the word "page", which is quick to tell of an address as written.
pub(super) fn names_a_page(href: &str) -> bool {
    let mut ends = memchr::memchr_iter(b'e', href.as_bytes()).map(|at| href.split_at(at + 1));
    ends.any(|(start, rest)| {
        start.ends_with("page")
            && rest.trim_start_matches(['=', '/', '-']).starts_with(|c: char| c.is_ascii_digit())
    })
}

/// Whether an address has a part such as `?page=2`, `/page/2` or `&start=20`.
pub(super) fn has_page_key(url: &Url) -> bool {
    let is_key = |key: &str| PAGE_KEYS.has(&key.replace(['_', '-'], ""));
    let is_count = |value: &str| value.len() <= 3 && value.parse::<u16>().is_ok();
    let mut fields = url.query().unwrap_or_default().split('&').filter_map(|it| it.split_once('='));
    // WordPress numbers its posts with `p`, and wikis name their articles with `page`.
    let in_query = fields.any(|(key, value)| match key {
        "p" => value.len() <= 2 && is_count(value),
        "after" | "before" | "cursor" => !value.is_empty(),
        _ => is_key(key) && value.parse::<u32>().is_ok(),
    });
    let path = url.path().trim_end_matches('/');
    let path = path.rsplit_once('.').filter(|(_, it)| !it.contains('/')).map_or(path, |it| it.0);
    let stem = path.trim_end_matches(|c: char| c.is_ascii_digit());
    let key = stem.trim_end_matches(['/', '-', '_']).rsplit(['/', '-', '_']).next();
    in_query
        || (stem.len() < path.len()
            && key.is_some_and(|key| {
                matches!(key.to_ascii_lowercase().as_str(), "page" | "seite" | "pagina")
            }))
}

/// Whether `second` is `first` with a 2 added, as in `story/2`, `story_2.html` or `story?page=2`.
fn is_second_page(first: &Url, second: &Url) -> bool {
    let parts = |url: &Url| -> Vec<String> {
        let place = &url[url::Position::BeforePath..url::Position::AfterQuery];
        words(place)
            .filter(|it| {
                !matches!(*it, "html" | "htm" | "shtml" | "index" | "p") && !PAGE_KEYS.has(it)
            })
            .map(str::to_owned)
            .collect()
    };
    // `story-2` is what a blog calls a second article of the same name.
    let is_slug = second.path().trim_end_matches('/').ends_with("-2") && !has_page_key(second);
    !is_slug
        && parts(second).split_last().is_some_and(|(last, rest)| {
            matches!(last.as_str(), "2" | "p2" | "page2") && rest == parts(first)
        })
}

/// Whether `later` is the address of the page after `earlier`, by their numbers.
pub(super) fn follows(earlier: &Url, later: &Url) -> bool {
    let [before, after] = [earlier, later].map(|url| words(url.as_str()).collect::<Vec<_>>());
    let mut changes = (1..before.len().min(after.len())).filter(|&at| before[at] != after[at]);
    let counts_up = |at: usize| {
        let number = |word: &str| word.parse::<u32>().ok().map(u64::from);
        PAGE_KEYS.has(before[at - 1])
            && number(before[at]).zip(number(after[at])).is_some_and(|(a, b)| a + 1 == b)
    };
    is_second_page(earlier, later)
        || (before.len() == after.len()
            && changes.next().is_some_and(counts_up)
            && changes.next().is_none())
}
