//! The links within a site that a page's content leaves out. A search of the whole site follows them.

use std::borrow::Cow;

use super::attr::Attr;
use super::select::Selection;
use super::view::{Role, View, one_line};
use crate::{Input, NavigationLink};

/// More than the menu of any manual.
const MOST_LINKS: usize = 5000;
const LONGEST_HREF: usize = 500;
/// A link's text is in its first few nodes, and links that nest would be read again and again.
const MOST_NODES: usize = 16;
const MAX_TEXT_BYTES: usize = 200;

/// Closed menus count too. An address is resolved only if a `<base>` bears on it, since most pages
/// are never crawled.
pub(super) fn links(
    page: &View<'_>,
    selection: &Selection,
    input: &Input<'_>,
) -> Vec<NavigationLink> {
    let Some(own) = &input.url else { return Vec::new() };
    let base =
        page.dom.head.base.and_then(|base| own.join(&htmlize::unescape_attribute(base)).ok());
    let host = own.host_str().unwrap_or_default();
    let anchors = page.dom.root().descendants().filter(|node| node.tag() == "a");
    let left_out = anchors.filter(|&node| page.role(node) != Role::Link || !selection.keeps(node));
    let link = |node: super::dom::Node<'_>| {
        let href = node
            .decoded(Attr::Href)
            .filter(|it| it.len() <= LONGEST_HREF && !it.starts_with('#'))?;
        if href.split_once("//").is_some_and(|(_, rest)| !rest.starts_with(host)) {
            return None;
        }
        let href = match &base {
            Some(base) => base.join(&href).ok()?.into(),
            None => href.into_owned(),
        };
        let mut texts =
            node.descendants().take(MOST_NODES).map(|it| it.text()).filter(|it| !it.is_empty());
        let text = texts
            .next()
            .map(|first| texts.fold(Cow::from(first), |all, it| all + it))
            .unwrap_or_default();
        Some(NavigationLink {
            text: one_line(&text[..text.floor_char_boundary(MAX_TEXT_BYTES)]),
            href,
        })
    };
    left_out.filter_map(link).take(MOST_LINKS).collect()
}
