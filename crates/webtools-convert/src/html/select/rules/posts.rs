//! Rules for threads, in which it matters who said what, and when.

use foldhash::HashSet;

use super::{Choice, PARAGRAPH, PHRASE};
use crate::html::attr::Attr;
use crate::html::metadata::Genre;
use crate::html::select::Label;
use crate::html::select::layout::{Container, Layout};
use crate::html::select::thread::{LONGEST_BYLINE, Post, evidence_of_name, says_something};
use crate::html::vocabulary::Kind;

/// Every post of a thread is kept, as far as it is built like a kept paragraph such as the question.
pub(super) fn complete_posts(choice: &mut Choice<'_>) {
    let layout = choice.layout;
    let build = |block: usize| {
        let node = layout.owner(block);
        let named = if node.has(Attr::Class) { node } else { node.parent() };
        named.attr(Attr::Class).map(|class| (node.tag(), class))
    };
    if choice.posts.is_empty() || matches!(layout.genre, Genre::Article | Genre::Product) {
        return;
    }
    let is_paragraph = |&it: &usize| choice.kept[it] && layout.blocks.all[it].length >= PARAGRAPH;
    let builds: HashSet<_> = choice.blocks().filter(is_paragraph).filter_map(build).collect();
    for block in choice.posts.iter().flat_map(|post| post.part.blocks.clone()) {
        choice.kept[block] |= build(block).is_some_and(|build| builds.contains(&build));
    }
}

/// A post that is kept keeps its author, date, score and state, below a rule of its own.
pub(super) fn keep_bylines(choice: &mut Choice<'_>) {
    let layout = choice.layout;
    let posts: Vec<_> =
        choice.posts.iter().filter(|it| says_something(layout, it, &choice.kept)).collect();
    if posts.len() < 2 {
        let comments: Vec<_> =
            posts.iter().flat_map(|post| comments_on(choice, post.part)).collect();
        return comments.into_iter().for_each(|comment| keep_comment(choice, comment));
    }
    for &Post { part, names } in &posts {
        names.iter().for_each(|&name| choice.kept[name] = true);
        let comments = comments_on(choice, part);
        keep_fields(
            choice,
            part.blocks
                .clone()
                .take_while(|it| comments.first().is_none_or(|first| *it < first.blocks.start)),
            names.len(),
        );
        comments.into_iter().for_each(|comment| keep_comment(choice, comment));

        let inner = layout
            .around(part.blocks.start)
            .filter(|it| it.node >= part.node && it.blocks.len() * 2 > part.blocks.len());
        let mut nodes =
            inner.map(|it| layout.page.dom.node(it.node)).flat_map(|it| [it, it.parent()]);
        let is_accepted =
            nodes.any(|it| it.attr_is(Attr::ItemProp, "acceptedAnswer") || it.is_a(Kind::Accepted));
        let first = part.blocks.clone().find(|&it| choice.kept[it]);
        if is_accepted {
            choice.labels.push((part.node, Label::AcceptedAnswer));
        } else if first
            .is_some_and(|it| layout.heading_level(it).is_none() && layout.title < Some(it))
        {
            choice.labels.push((part.node, Label::Post));
        }
    }
    /// An issue's state stands below its title, with its number and who opened it.
    const BELOW_TITLE: usize = 4;
    let head = layout.title.map_or(0..0, |title| title + 1..posts[0].part.blocks.start);
    let opener = head.clone().take(BELOW_TITLE).find(|&it| evidence_of_name(layout, it) > Some(1));
    opener.inspect(|&opener| choice.kept[opener] = true);
    keep_fields(choice, head.take(BELOW_TITLE), 1);
}

/// The comments that follow what a post says itself.
fn comments_on<'c>(choice: &Choice<'c>, post: &Container) -> Vec<&'c Container> {
    let layout = choice.layout;
    let is_body = |&it: &usize| choice.kept[it] && layout.blocks.all[it].length > PHRASE;
    let Some(body) = post.blocks.clone().find(is_body).filter(|_| layout.genre != Genre::Article)
    else {
        return Vec::new();
    };
    let is_comment = |it: &&Container| {
        let node = layout.page.dom.node(it.node);
        let is_item =
            it.twins >= 2.0 || node.tag() == "li" || node.attr_is(Attr::ItemProp, "comment");
        is_item && it.kinds.has(Kind::Comments) && it.blocks.start > body && it.node > post.node
    };
    let mut comments: Vec<_> =
        (body..post.blocks.end).filter_map(|it| layout.around(it).find(is_comment)).collect();
    comments.dedup_by_key(|it| it.node);
    comments
}

/// A comment may be the one that says the answer is wrong.
fn keep_comment(choice: &mut Choice<'_>, comment: &Container) {
    let layout = choice.layout;
    let is_said = |it: usize| {
        let block = &layout.blocks.all[it];
        block.length - block.linked - block.in_controls >= PHRASE / 2.0
    };
    if comment.blocks.clone().any(is_said) {
        comment
            .blocks
            .clone()
            .for_each(|it| choice.kept[it] |= is_said(it) || layout.kinds_in(it).has(Kind::Member));
        keep_fields(choice, comment.blocks.clone(), 1);
    }
}

/// Keeps the first score and state among `blocks`, and a date for each of those who `signed` them.
fn keep_fields(choice: &mut Choice<'_>, blocks: impl Iterator<Item = usize>, signed: usize) {
    let (layout, mut found) = (choice.layout, Vec::new());
    for block in blocks {
        // An avatar with no picture is its owner's initial.
        choice.kept[block] &=
            layout.blocks.all[block].length > 1.0 || !layout.kinds_in(block).has(Kind::Standing);
        let most = |kind| if kind == Kind::Date { signed.max(1) } else { 1 };
        let is_wanted = |&kind: &Kind| found.iter().filter(|&&it| it == kind).count() < most(kind);
        let Some(kind) = field(layout, block).filter(is_wanted) else { continue };
        found.push(kind);
        choice.kept[block] = true;
        if kind == Kind::Score {
            choice.labels.push((layout.blocks.all[block].start, Label::Score));
        }
    }
}

/// What a short block tells about its post, if anything.
fn field(layout: &Layout<'_>, block: usize) -> Option<Kind> {
    let (text, own) = (layout.blocks.text(block), &layout.blocks.all[block]);
    if own.length > LONGEST_BYLINE || own.in_code > 0.0 {
        return None;
    }
    let kinds = layout.kinds_in(block);
    let number = text.trim_start_matches(['-', '+', '−']).parse::<u32>();
    let is_date = || (kinds.has(Kind::Date) && text.contains(char::is_numeric)) || has_time(text);
    match number {
        Ok(number) => (number > 0 && kinds.has(Kind::Score) && !kinds.has(Kind::Standing))
            .then_some(Kind::Score),
        _ if is_date() => (!is_about_member(layout, block)).then_some(Kind::Date),
        _ if kinds.has(Kind::Standing) => None,
        _ => (kinds.has_any(&[Kind::State, Kind::Accepted])
            && own.length <= PHRASE
            && own.in_controls == 0.0)
            .then_some(Kind::State),
    }
}

/// The day on which someone joined is not the day of their post.
fn is_about_member(layout: &Layout<'_>, block: usize) -> bool {
    let label = block.checked_sub(1).filter(|&it| layout.blocks.all[it].length < PHRASE / 2.0);
    let text = label
        .into_iter()
        .chain([block])
        .map(|it| layout.blocks.text(it).to_lowercase())
        .collect::<String>();
    ["joined", "join date", "since", "regist", "last seen", "注册", "登录"]
        .iter()
        .any(|word| text.contains(word))
}

/// Whether text has a year and a time of day, or says how long ago.
fn has_time(text: &str) -> bool {
    let numbers = || text.split(|c: char| !c.is_ascii_digit() && c != ':');
    let has_year =
        numbers().any(|it| it.len() == 4 && (it.starts_with("19") || it.starts_with("20")));
    let has_clock = numbers().any(|it| it.trim_matches(':').contains(':'));
    (has_year && has_clock) || (text.ends_with(" ago") && text.len() < PHRASE as usize)
}
