//! Rules for threads, in which it matters who said what, and when.

use foldhash::HashSet;

use super::{Choice, PARAGRAPH, PHRASE};
use crate::html::attr::Attr;
use crate::html::metadata::Genre;
use crate::html::select::Label;
use crate::html::select::kinds::Kind;
use crate::html::select::layout::{Container, Layout};
use crate::html::view::Role;

/// Every post of a thread is kept, as far as it is built like a kept paragraph such as the question.
pub(super) fn complete_posts(choice: &mut Choice<'_>) {
    let layout = choice.layout;
    let build = |block: usize| {
        let node = layout.owner(block);
        let named = if node.has(Attr::Class) { node } else { node.parent() };
        named.attr(Attr::Class).map(|class| (node.tag(), class))
    };
    if matches!(layout.genre, Genre::Article | Genre::Product) {
        return;
    }
    let is_paragraph = |&it: &usize| choice.kept[it] && layout.blocks.all[it].length >= PARAGRAPH;
    let builds: HashSet<_> = choice.blocks().filter(is_paragraph).filter_map(build).collect();
    let signed = signed_posts(layout)
        .into_iter()
        .filter(|it| choice.kept[it.blocks.clone()].contains(&true) || it.twins >= 2.0);
    let posts: Vec<_> = layout.posts().into_iter().chain(signed).collect();
    for block in posts.iter().flat_map(|post| post.blocks.clone()) {
        choice.kept[block] |= build(block).is_some_and(|build| builds.contains(&build));
    }
}

/// A post that is kept keeps its author, date, score, state and comments, below a rule of its own.
pub(super) fn keep_bylines(choice: &mut Choice<'_>) {
    /// An issue's state stands beside its title, with its number and who opened it.
    const BELOW_TITLE: usize = 4;
    let layout = choice.layout;
    let is_said = |&it: &usize| choice.kept[it] && field(layout, it).is_none();
    let mut posts = signed_posts(layout);
    if posts.len() < 2 {
        posts = layout.posts();
    }
    let posts: Vec<_> = posts
        .into_iter()
        .filter_map(|post| Some((post, post.blocks.clone().find(is_said)?)))
        .collect();
    if posts.len() < 2 {
        return;
    }
    for &(post, body) in &posts {
        keep_fields(choice, post, body);
        let first = post.blocks.clone().find(|&it| choice.kept[it]).unwrap_or(body);
        let node = layout.page.dom.node(post.node);
        let is_accepted =
            node.attr_is(Attr::ItemProp, "acceptedAnswer") || post.kinds.has(Kind::Accepted);
        if is_accepted {
            choice.labels.push((post.node, Label::AcceptedAnswer));
        } else if layout.heading_level(first).is_none() && layout.title < Some(first) {
            choice.labels.push((post.node, Label::Post));
        }
    }
    let Some(title) = layout.title else { return };
    for block in (title + 1..posts[0].0.blocks.start).take(BELOW_TITLE) {
        choice.kept[block] |= field(layout, block).is_some_and(|it| it != Kind::Score);
    }
}

/// Keeps the first field of each kind, and again for each comment on the post.
fn keep_fields(choice: &mut Choice<'_>, post: &Container, body: usize) {
    let layout = choice.layout;
    let mut found = HashSet::default();
    for block in post.blocks.clone() {
        let parts = || layout.around(block).filter(|it| it.node > post.node);
        if parts().any(|it| it.kinds.has_any(&[Kind::Signature, Kind::Form, Kind::Overlay]))
            && !layout.kinds_in(block).has(Kind::Author)
        {
            continue;
        }
        let is_comment = |it: &&Container| {
            it.kinds.has(Kind::Comments) && it.blocks.start > body && it.blocks.len() > 1
        };
        let text = &layout.blocks.all[block];
        let comments = || parts().filter(is_comment);
        let comment = comments().filter(|it| it.twins >= 2.0).last().or(comments().last());
        let is_new = |kind| found.insert((comment.map(|it| it.node), kind as u8));
        match field(layout, block)
            .filter(|&kind| kind != Kind::Score || layout.blocks.text(block) != "0")
        {
            Some(kind) if std::iter::once(kind).all(is_new) => {
                choice.kept[block] = true;
                choice.labels.extend((kind == Kind::Score).then_some((text.start, Label::Score)));
            }
            _ if comment.is_some() && layout.genre != Genre::Article => {
                choice.kept[block] |= text.length - text.linked - text.in_controls >= PHRASE / 2.0;
            }
            _ => {}
        }
    }
}

/// The parts that are called posts, comments or reviews, and say who wrote them or when.
fn signed_posts<'l>(layout: &'l Layout<'_>) -> Vec<&'l Container> {
    /// A byline is at the start of its post or at its end.
    const EDGE: usize = 12;
    let is_named = |it: &Container| it.kinds.has_any(&[Kind::Post, Kind::Comments, Kind::Reviews]);
    let is_post = |it: &Container| {
        let mut edges = it.blocks.clone().take(EDGE).chain(it.blocks.clone().rev().take(EDGE));
        let is_in_list =
            it.twins >= 2.0 && is_named(&layout.containers[it.parent]) && it.blocks.len() > 2;
        it.blocks.len() >= 2
            && (is_named(it) || is_in_list)
            && layout
                .title
                .is_none_or(|title| it.blocks.end > title + 1 && !it.blocks.contains(&title))
            && it.blocks.clone().any(|block| field(layout, block).is_none())
            && edges.any(|block| matches!(field(layout, block), Some(Kind::Author | Kind::Date)))
    };
    // A question, or an only answer, has no twin.
    let twins =
        layout.outermost(|it| it.twins >= 2.0 && is_post(it) && has_signed_twin(layout, it));
    let is_apart = |it: &Container| {
        let next = twins.partition_point(|twin| twin.blocks.end <= it.blocks.start);
        twins.get(next).is_none_or(|twin| twin.blocks.start >= it.blocks.end)
    };
    let is_single =
        |it: &Container| it.kinds.has(Kind::Post) && it.share < 0.6 && is_apart(it) && is_post(it);
    let mut posts = layout.outermost(is_single);
    posts.extend(twins);
    posts.sort_by_key(|it| it.node);
    posts
}

/// Whether a part is one of a row of posts, and not one of a post's columns or the thread's halves.
fn has_signed_twin(layout: &Layout<'_>, part: &Container) -> bool {
    part.twins >= 3.0 || part.share < 0.9 * layout.containers[part.parent].share
}

/// What a short block tells about its post, if anything.
fn field(layout: &Layout<'_>, block: usize) -> Option<Kind> {
    let (text, own) = (layout.blocks.text(block), &layout.blocks.all[block]);
    if own.length > PARAGRAPH || matches!(layout.role(block), Role::CodeBlock | Role::Table) {
        return None;
    }
    let kinds = layout.kinds_in(block);
    let is_number = text.trim_start_matches(['-', '+', '−']).parse::<u32>().is_ok();
    let is_sentence = text.ends_with(['.', '?', '!', '。']) && own.linked == 0.0;
    let links_to_member = || {
        let addresses =
            own.extent.clone().filter_map(|id| layout.page.dom.node(id).attr(Attr::Href));
        addresses.take(2).any(|href| {
            ["/u/", "/user", "member", "profile", "/people/", "/@", "uid"]
                .iter()
                .any(|it| href.contains(it))
        })
    };
    match () {
        () if is_number => kinds.has(Kind::Score).then_some(Kind::Score),
        () if is_sentence || is_about_member(text) => None,
        () if kinds.has(Kind::Author) || (own.links > 0.0 && links_to_member()) => {
            Some(Kind::Author)
        }
        () if (kinds.has(Kind::Date) && text.contains(char::is_numeric)) || has_time(text) => {
            Some(Kind::Date)
        }
        () if kinds.has_any(&[Kind::State, Kind::Accepted]) && own.length <= PHRASE => {
            Some(Kind::State)
        }
        () => None,
    }
}

/// The day on which someone joined is not the day of their post.
fn is_about_member(text: &str) -> bool {
    let text = text.to_lowercase();
    ["join", "since", "regist", "last seen", "注册", "登录"].iter().any(|word| text.contains(word))
}

/// Whether text has a year and a time of day, or says how long ago.
fn has_time(text: &str) -> bool {
    let numbers =
        || text.split(|c: char| !c.is_ascii_digit() && c != ':').filter(|it| !it.is_empty());
    let has_year =
        numbers().any(|it| it.len() == 4 && (it.starts_with("19") || it.starts_with("20")));
    let has_clock = numbers().any(|it| it.trim_matches(':').contains(':'));
    (has_year && has_clock) || (text.ends_with(" ago") && text.len() < 24)
}
