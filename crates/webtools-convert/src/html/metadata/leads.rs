//! What a page says of other ways to its content.

use super::address::Addresses;
use crate::html::dom::Head;
use crate::metadata::short_line;
use crate::{Converted, Input};

/// Adds the generator, the page's own Markdown, and its `llms.txt` if it has no other contents.
pub(in crate::html) fn add_leads(converted: &mut Converted, head: &Head<'_>, input: &Input<'_>) {
    converted.generator = head.meta("generator").and_then(|it| short_line(&htmlize::unescape(it)));
    let is_alternate =
        |rel: &str| rel.split_whitespace().any(|word| word.eq_ignore_ascii_case("alternate"));
    let markdown =
        head.markdown_links.iter().find(|(rel, href)| is_alternate(rel) && !is_for_site(href));
    // The convention names `describedby`, but sites use many relations.
    let index = head.links.iter().find(|(_, href)| file_name(href) == "llms.txt");
    if markdown.is_none() && index.is_none() {
        return;
    }
    let addresses = Addresses::new(head, input);
    converted.markdown_url = markdown.and_then(|(_, href)| Some(addresses.resolve(href)?.text));
    if converted.metadata.contents_page.is_none() {
        converted.metadata.contents_page =
            index.and_then(|(_, href)| Some(addresses.neighbour(href)?.text));
    }
}

fn is_for_site(href: &str) -> bool {
    matches!(file_name(href), "llms.txt" | "llms-full.txt")
}

fn file_name(href: &str) -> &str {
    let path = href.split(['?', '#']).next().unwrap_or_default();
    path.rsplit('/').next().unwrap_or_default().trim()
}
