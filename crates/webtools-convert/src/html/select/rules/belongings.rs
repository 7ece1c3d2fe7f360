//! Rules that keep what belongs to kept text, though it does not read like prose.

use foldhash::HashSet;

use super::{Choice, FURNITURE, PHRASE};
use crate::html::select::layout::Container;
use crate::html::view::Role;
use crate::html::vocabulary::Kind;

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
                let has_header =
                    || layout.owner(index).descendants().take(8).any(|it| it.tag() == "th");
                let is_data = block.linked * 2.0 < block.length
                    || (block.linked < block.length && has_header());
                (before && after) || (in_text[index] && is_data)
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
