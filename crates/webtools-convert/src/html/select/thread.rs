//! Finds the posts of a thread by their authors' names.
//!
//! A template writes every name in the same markup. Each post is then the widest container that
//! holds one of those names and no other.

use std::ops::Range;

use foldhash::HashMap;

use super::layout::{Container, Layout};
use crate::html::attr::Attr;
use crate::html::metadata::Genre;
use crate::html::view::Role;
use crate::html::vocabulary::Kind;

/// The length of "Posted by", a name and a date with its time.
pub(super) const LONGEST_BYLINE: f32 = 100.0;

pub(super) struct Post<'l> {
    pub part: &'l Container,
    /// The blocks that name its author, and whoever edited it.
    pub names: Vec<usize>,
}

/// In document order. Where no names are found, posts are what the markup calls so.
pub(super) fn posts<'l>(layout: &'l Layout<'_>, kept: &[bool]) -> Vec<Post<'l>> {
    let is_thread = |it: &Container| {
        it.kinds.has_any(&[Kind::Post, Kind::Comments, Kind::Reviews])
            || layout.genre == Genre::Thread
    };
    let threads = layout.outermost(is_thread);
    if !threads.iter().any(|it| kept[it.blocks.clone()].contains(&true)) {
        return Vec::new();
    }
    let mut builds: HashMap<_, Vec<(usize, u8)>> = HashMap::default();
    for block in threads.iter().flat_map(|it| it.blocks.clone()) {
        if let Some(evidence) = evidence_of_name(layout, block) {
            builds.entry(build(layout, block)).or_default().push((block, evidence));
        }
    }
    let candidates = builds.into_values().filter_map(|members| {
        let evidence =
            members.iter().map(|&(_, it)| usize::from(it)).sum::<usize>() / members.len();
        let names: Vec<_> = members.into_iter().map(|(block, _)| block).collect();
        let posts =
            if evidence > 0 && names.len() > 1 { around(layout, &names, kept) } else { Vec::new() };
        let said = posts.iter().filter(|post| says_something(layout, post, kept)).count();
        // Of two builds that are as good, the first is the name and the second a rank or a like.
        (posts.len() > 1)
            .then(|| (((1 + said) * (2 + evidence), std::cmp::Reverse(names[0])), posts))
    });
    let unsigned =
        || layout.posts().into_iter().map(|part| Post { part, names: Vec::new() }).collect();
    candidates.max_by_key(|(rank, _)| *rank).map_or_else(unsigned, |(_, posts)| posts)
}

pub(super) fn says_something(layout: &Layout<'_>, post: &Post<'_>, kept: &[bool]) -> bool {
    post.part.blocks.clone().any(|it| {
        kept[it]
            && !post.names.contains(&it)
            && layout.blocks.all[it].linked < layout.blocks.all[it].length
    })
}

/// Equal for the blocks that one part of a template writes, however deep a reply is nested.
fn build<'l>(layout: &'l Layout<'_>, block: usize) -> [(&'l str, &'l str); 2] {
    let owner = layout.owner(block);
    [owner, owner.parent()].map(|it| {
        let class = it.classes().next().unwrap_or_default();
        (it.tag(), class.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default())
    })
}

/// How much speaks for a block being a name, if it could be one at all. A guest's has nothing but
/// its build.
pub(super) fn evidence_of_name(layout: &Layout<'_>, block: usize) -> Option<u8> {
    const MEMBERS: [&str; 8] =
        ["/u/", "user", "member", "profile", "/people/", "/@", "uid", "/author"];
    let (own, text) = (&layout.blocks.all[block], layout.blocks.text(block));
    // One letter is an avatar.
    if !(2.0..=LONGEST_BYLINE).contains(&own.length) || layout.role(block) == Role::CodeBlock {
        return None;
    }
    let nodes = || {
        own.extent
            .clone()
            .map(|id| layout.page.dom.node(id))
            .chain(layout.owner(block).and_ancestors().take(2))
    };
    let mut addresses = nodes()
        .filter(|it| it.has(Attr::Href))
        .filter(|&it| layout.page.has_text(it))
        .filter_map(|it| it.attr(Attr::Href));
    let links_to_member = addresses.any(|href| MEMBERS.iter().any(|it| href.contains(it)));
    let kinds = layout.kinds_in(block);
    if kinds.has_any(&[Kind::Product, Kind::Price]) {
        return None;
    } else if kinds.has(Kind::Quote) || !text.contains(char::is_alphabetic) {
        return Some(0);
    }
    let opens_post = || {
        layout
            .around(block)
            .any(|it| it.blocks.start == block && it.blocks.len() > 1 && it.kinds.has(Kind::Post))
    };
    let is_prominent =
        own.emphasised == own.length && own.length < LONGEST_BYLINE / 4.0 && opens_post();
    let evidence = 2 * u8::from(links_to_member)
        + 2 * u8::from(kinds.has(Kind::Name))
        + u8::from(kinds.has(Kind::Member) || is_prominent);
    Some(evidence.saturating_sub(2 * u8::from(kinds.has(Kind::Standing))))
}

fn around<'l>(layout: &'l Layout<'_>, names: &[usize], kept: &[bool]) -> Vec<Post<'l>> {
    /// In blocks: the date and the reputation between an editor's card and the author's.
    const WIDEST_GAP: usize = 6;
    let is_said = |it: usize| kept[it] && layout.blocks.all[it].length > LONGEST_BYLINE / 4.0;
    let is_one_byline = |&before: &usize, &name: &usize| {
        let shared = layout.around(name).filter(|it| it.blocks.contains(&before)).last();
        name - before <= WIDEST_GAP
            && shared.is_some_and(|it| {
                it.blocks.len() <= 2 * WIDEST_GAP && !it.blocks.clone().any(is_said)
            })
    };
    let bylines: Vec<_> = names.chunk_by(is_one_byline).collect();
    let post = |at: usize| {
        let before = at.checked_sub(1).and_then(|it| bylines[it].last()).map_or(0, |it| it + 1);
        let free: Range<usize> = before..bylines.get(at + 1).map_or(kept.len(), |next| next[0]);
        let is_own = |it: &&Container| {
            free.start <= it.blocks.start
                && it.blocks.end <= free.end
                && layout.title.is_none_or(|title| {
                    it.blocks.start >= title
                        || it.kinds.has(Kind::Post)
                        || !it.blocks.contains(&title)
                })
        };
        let part = layout.around(bylines[at][0]).find(is_own)?;
        Some(Post { part, names: bylines[at].to_vec() })
    };
    (0..bylines.len()).filter_map(post).collect()
}
