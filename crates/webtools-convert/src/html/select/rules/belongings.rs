//! Rules that keep what belongs to kept text, though it does not read like prose.

use foldhash::HashSet;

use super::{Choice, FURNITURE, PHRASE};
use crate::html::attr::Attr;
use crate::html::metadata::Genre;
use crate::html::select::kinds::Kind;
use crate::html::select::layout::Container;
use crate::html::select::signs::is_price_tag;
use crate::html::view::Role;

/// A note or a warning that directly follows kept text is kept, though it be marked up as an aside.
pub(super) fn keep_callouts(choice: &mut Choice<'_>) {
    let layout = choice.layout;
    let is_callout = |part: &Container| {
        part.kinds.has_any(&[Kind::Callout, Kind::Notes])
            && layout.page.dom.node(part.node).tag() == "aside"
    };
    for part in layout.outermost(is_callout) {
        if part.blocks.start > 0 && choice.kept[part.blocks.start - 1] {
            choice.keep(&part.blocks);
        }
    }
}

/// For each block, whether it stands in the run of the kept text and is no part of its furniture.
fn in_text(choice: &Choice<'_>) -> Vec<bool> {
    /// A table may be parted from the text by its heading, its caption and a note on its source.
    const REACH: usize = 4;
    let (layout, kept) = (choice.layout, choice.kept_length());
    let middle = choice.blocks().find(|&it| 2.0 * kept.over(&(0..it + 1)) >= kept.total());
    let body = choice.body_around(middle.unwrap_or(0), &kept);
    let others = [Kind::Related, Kind::Card, Kind::Slides, Kind::Consent];
    let is_furniture = choice.inside(&[FURNITURE.as_slice(), &others].concat(), body);
    let start = layout.title.unwrap_or(0);
    let is_near =
        |it: usize| kept.over(&(it.saturating_sub(REACH)..(it + 2).min(choice.kept.len()))) > 0.0;
    // Where the body is most of the page, being in it says little.
    let is_narrow =
        body.share < 1.0 && kept.over(&body.blocks) >= 0.5 * layout.length.over(&body.blocks);
    let belongs = |it| {
        it >= start && body.blocks.contains(&it) && !is_furniture[it] && (is_narrow || is_near(it))
    };
    choice.blocks().map(belongs).collect()
}

/// Code, formulas, diagrams, infoboxes and tables of data are kept wherever their text is.
pub(super) fn keep_structures(choice: &mut Choice<'_>) {
    let (layout, in_text) = (choice.layout, in_text(choice));
    for (index, block) in layout.blocks.all.iter().enumerate() {
        let before = index > 0 && choice.kept[index - 1];
        let after = choice.kept.get(index + 1) == Some(&true);
        let is_formula =
            || block.in_code * 2.0 > block.length || is_raw_tex(layout.blocks.text(index));
        choice.kept[index] |= match layout.role(index) {
            Role::CodeBlock | Role::Diagram => before || after || in_text[index],
            // A table of links is a menu, unless the text goes on after it.
            Role::Table => {
                (before && after) || (in_text[index] && block.linked * 2.0 < block.length)
            }
            _ => (in_text[index] || (before && after)) && block.linked == 0.0 && is_formula(),
        };
    }
    for part in layout.outermost(|it| it.kinds.has(Kind::Infobox) && it.share < 0.5) {
        if choice.kept.get(part.blocks.end) == Some(&true) || in_text[part.blocks.start] {
            choice.keep(&part.blocks);
        }
    }
    for join in &layout.page.joins {
        let halves = layout.blocks.under(join.first).start..layout.blocks.under(join.second).end;
        if choice.kept[halves.clone()].contains(&true) {
            choice.keep(&halves);
        }
    }
}

/// A formula that a script is left to draw.
fn is_raw_tex(text: &str) -> bool {
    memchr::memchr2(b'\\', b'$', text.as_bytes()).is_some()
        && ["\\[", "$$", "\\begin{"].iter().any(|start| text.contains(start))
}

/// A caption often carries its figure's finding. A few words of it are a credit or a title.
pub(super) fn keep_captions(choice: &mut Choice<'_>) {
    let layout = choice.layout;
    let captions = layout.outermost(|it| it.kinds.has(Kind::Caption) && it.blocks.len() <= 3);
    let in_text = if captions.is_empty() { return } else { in_text(choice) };
    let mut said: HashSet<_> = choice
        .blocks()
        .filter(|&it| choice.kept[it])
        .map(|it| choice.near.first_copy[it])
        .collect();
    for index in captions.into_iter().flat_map(|it| it.blocks.clone()) {
        let block = &layout.blocks.all[index];
        let names_structure = choice.kept.get(index + 1) == Some(&true)
            && matches!(layout.role(index + 1), Role::Table | Role::CodeBlock);
        let is_credit =
            layout.home(index).kinds.has(Kind::Credit) || is_credit(layout.blocks.text(index));
        let is_caption = block.length - block.linked >= PHRASE && !is_credit && in_text[index];
        choice.kept[index] |=
            names_structure || (is_caption && said.insert(choice.near.first_copy[index]));
    }
}

/// Whether a caption only says whose picture it is.
fn is_credit(caption: &str) -> bool {
    /// A photographer, an agency and the words between them.
    const LONGEST: usize = 70;
    let lower = caption.to_lowercase();
    let label = lower.trim_start_matches('(').split([':', '：']).next().unwrap_or_default();
    let is_label = |word| {
        matches!(
            word,
            "image" | "photo" | "photograph" | "picture" | "foto" | "credit" | "credits" | "source"
        )
    };
    caption.len() <= LONGEST
        && (label.split(' ').all(is_label)
            || lower.starts_with('©')
            || lower.contains("getty")
            || lower.starts_with("photo by"))
}

/// One price must not stand for all those beside it, such as the price from before a sale. Nor
/// should a product go without its own.
pub(super) fn keep_prices(choice: &mut Choice<'_>) {
    /// A product's price follows its name within a rating, a brand and a few badges.
    const BELOW_TITLE: usize = 8;
    let layout = choice.layout;
    let is_price = |it: usize| is_price_tag(layout.blocks.text(it));
    if let Some(title) = layout.title.filter(|_| layout.genre != Genre::Article) {
        let is_own =
            |it: usize| layout.home(it).repeated == 0 && layout.kinds_in(it).has(Kind::Price);
        let own = choice
            .blocks()
            .skip(title + 1)
            .take(BELOW_TITLE)
            .find(|&it| is_price(it) && is_own(it));
        own.inspect(|&own| choice.kept[own] = true);
    }
    let forwards = (1..choice.kept.len()).map(|it| (it - 1, it));
    for (from, to) in forwards.clone().chain(forwards.rev().map(|(before, it)| (it, before))) {
        let is_same_card = layout.home(from).repeated == layout.home(to).repeated;
        if choice.kept[from] && !choice.kept[to] && is_same_card && is_price(from) && is_price(to) {
            choice.kept[to] = true;
        }
    }
}

/// A footnote or a reference is kept if its mark is.
pub(super) fn keep_notes(choice: &mut Choice<'_>) {
    /// A mark that leads to more blocks than this leads to a section, and not to a note.
    const LONGEST_NOTE: usize = 12;
    let (layout, page) = (choice.layout, choice.layout.page);
    let kept = choice.blocks().filter(|&it| choice.kept[it]);
    let nodes =
        kept.flat_map(|it| layout.blocks.all[it].extent.clone()).map(|id| page.dom.node(id));
    let marks: Vec<_> =
        nodes.filter(|&it| page.is_note_mark(it) || page.role(it) == Role::Superscript).collect();
    let Some(first) = marks.first() else { return };
    let targets: HashSet<_> =
        marks.iter().filter_map(|it| Some(it.attr(Attr::Href)?.split_once('#')?.1)).collect();
    let later =
        (first.id..page.dom.len()).map(|id| page.dom.node(id)).filter(|_| !targets.is_empty());
    for note in later.filter(|it| {
        [Attr::Id, Attr::Name]
            .iter()
            .any(|&name| it.attr(name).is_some_and(|id| targets.contains(id)))
    }) {
        let mut blocks = layout.blocks.at(note);
        // The target may be only the note's number, with its text in the next cell or definition.
        blocks.end += usize::from(
            layout.length.over(&blocks) < PHRASE / 3.0 && blocks.end < choice.kept.len(),
        );
        if blocks.len() <= LONGEST_NOTE {
            choice.keep(&blocks);
        }
    }
    // Marks that are no links cannot say which notes are theirs.
    let is_notes = |it: &Container| {
        it.kinds.has(Kind::Notes)
            && it.node > first.id
            && page.role(page.dom.node(it.node)).is_block()
    };
    for part in layout.outermost(is_notes).into_iter().filter(|_| targets.is_empty()) {
        choice.keep(&part.blocks);
    }
}
