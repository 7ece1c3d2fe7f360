//! Rules for what qualifies the kept text from outside it: notices, footnotes and small print.

use foldhash::HashSet;

use super::{Choice, PARAGRAPH, PHRASE};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::select::layout::Container;
use crate::html::view::Role;
use crate::html::vocabulary::{Kind, notices};

const RAISED_DIGITS: [char; 9] = ['¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// A notice that the page is out of date or withdrawn stands above its text, and a paywall's below.
pub(super) fn keep_notices(choice: &mut Choice<'_>) {
    /// In blocks: a byline and a row of buttons.
    const NEAR: usize = 6;
    /// In blocks: the menus that may stand between a banner and the title.
    const FAR: usize = 60;
    let layout = choice.layout;
    let title = layout.title.unwrap_or(0);

    let says = |block: usize, phrases: &[&str]| {
        let own = &layout.blocks.all[block];
        let is_notice = (PHRASE / 2.0..4.0 * PARAGRAPH).contains(&own.length)
            && layout.role(block) != Role::List
            && own.linked < own.length;
        let text = if is_notice { layout.blocks.text(block).to_lowercase() } else { return false };
        phrases.iter().any(|phrase| text.contains(phrase))
            && !layout.is_in(block, &[Kind::Consent, Kind::Related, Kind::Card, Kind::Footer])
    };
    for block in title.saturating_sub(FAR)..choice.kept.len().min(title + NEAR) {
        let is_about_browser = || {
            layout.blocks.text(block).to_lowercase().contains("browser")
                || layout.blocks.text(block).contains("Explorer")
        };
        if !choice.kept[block] && says(block, notices::VOIDING) && !is_about_browser() {
            choice.kept[block] = true;
        }
    }
    let is_prose = |&it: &usize| choice.kept[it] && layout.blocks.all[it].length >= PARAGRAPH;
    let Some(last) = choice.blocks().rfind(is_prose) else { return };
    let is_gate = |&it: &usize| {
        says(it, notices::PAYWALL)
            || (it > last
                && layout.is_in(it, &[Kind::Paywall])
                && layout.blocks.all[it].linked == 0.0)
    };
    if let Some(gate) = (last..choice.kept.len().min(last + NEAR)).find(is_gate) {
        (choice.kept[gate], choice.has_paywall) = (true, true);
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
    keep_small_print(choice, &marks);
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

/// Small print starts with the sign that the text has after a price or a claim.
fn keep_small_print(choice: &mut Choice<'_>, raised: &[Node<'_>]) {
    let layout = choice.layout;
    let plain = |c: char| {
        RAISED_DIGITS.iter().position(|&it| it == c).map_or(c, |it| char::from(b'1' + it as u8))
    };
    let is_sign = |c: char| RAISED_DIGITS.contains(&c) || "*†‡".contains(c);
    let raised = raised.iter().filter(|it| it.size() <= 3 && !layout.page.is_note_mark(**it));
    let mut signs: HashSet<_> =
        raised.filter_map(|&it| layout.page.line(it).parse::<char>().ok()).collect();
    for block in choice.blocks() {
        let (text, own) = (layout.blocks.text(block), &layout.blocks.all[block]);
        let mut chars = text.chars();
        let (Some(first), Some(second)) = (chars.next(), chars.next()) else { continue };
        if choice.kept[block] {
            if own.in_code == 0.0 && (!text.is_ascii() || text.contains('*')) {
                signs.extend(text.chars().skip(1).filter(|&c| is_sign(c)).map(plain));
            }
        } else if !second.is_numeric()
            && own.length >= PHRASE
            && own.linked * 2.0 < own.length
            && signs.contains(&plain(first))
        {
            // Many lines start with a digit that is no sign.
            let is_small_print =
                || layout.is_in(block, &[Kind::SmallPrint, Kind::Notes, Kind::Footer]);
            choice.kept[block] = is_sign(first)
                || is_small_print()
                || layout.page.dom.node(own.start).parent().tag() == "sup";
        }
    }
}
