//! Applies a page's CSS, for the few properties that change what it says.
//!
//! [`sheets`] gathers the sources, [`rules`] reads them and [`cascade`] gives each element its
//! [`declarations`]. Those become [`Hints`], a [`Layout`] and [`generated`] text.

mod cascade;
mod contrast;
mod declarations;
mod generated;
mod media;
mod rules;
mod selector;
mod sheets;

use self::cascade::{Cascade, Style};
pub(super) use self::declarations::numbering;
use self::declarations::{Declarations, Display, Switches};
use self::generated::Generated;
use self::rules::Rules;
use self::sheets::Sources;
pub use self::sheets::{StyleSheet, style_sheet_urls};
use super::attr::Attr;
use super::classify::{self, Classes};
use super::dom::{Dom, Node, NodeId};
use super::hints::Hints;
use crate::{Error, Input};

const NODES_PER_CHECKPOINT: usize = 4096;
/// In nodes. Something larger that a sheet moves off the page is a menu or a panel, and no label.
const LARGEST_LABEL: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) enum Layout {
    /// As the `type` of a list, or `1.1` for numbers that include the outer lists'.
    Numbered(&'static str),
    Columns(usize),
}

pub(super) fn apply<'a>(
    dom: &mut Dom<'a>,
    classes: &Classes<'a>,
    input: &Input<'_>,
) -> Result<(), Error> {
    let sources = Sources::new(&dom.head.sheets, dom.head.base, input);
    let mut rules = Rules::new(classes);
    for css in &sources.texts {
        input.checkpoint()?;
        rules.read(css);
    }
    let page = Page {
        classes,
        rules: &rules,
        is_complete: sources.is_complete,
        has_scripts: !dom.head.scripts.is_empty(),
        is_rendered: input.rendered,
    };
    let mut changes = page.changes(dom, input)?;
    if changes.is_none() {
        dom.unstyled = true;
        changes =
            Page { rules: &Rules::new(classes), is_complete: false, ..page }.changes(dom, input)?;
    }
    let Changes { hints, layouts, generated } = changes.unwrap_or_default();
    hints.into_iter().for_each(|(id, hints)| dom.nodes[id].hints = hints);
    dom.layouts.extend(layouts);
    generated::insert(dom, generated);
    Ok(())
}

#[derive(Default)]
struct Changes {
    hints: Vec<(NodeId, Hints)>,
    layouts: Vec<(NodeId, Layout)>,
    generated: Vec<Generated>,
}

#[derive(Clone, Copy)]
struct Page<'p, 'a> {
    classes: &'p Classes<'a>,
    rules: &'p Rules<'p, 'a>,
    /// Whether every sheet was read.
    is_complete: bool,
    has_scripts: bool,
    /// Whether a browser has marked what is hidden, and written each computed colour inline.
    is_rendered: bool,
}

impl<'p> Page<'p, '_> {
    /// `None` if the rules take too long to match.
    fn changes(self, dom: &'p Dom<'p>, input: &Input<'_>) -> Result<Option<Changes>, Error> {
        let (mut cascade, mut changes) =
            (Cascade::new(&self.rules.all, dom.len()), Changes::default());
        for node in dom.root().descendants() {
            if node.id.is_multiple_of(NODES_PER_CHECKPOINT) {
                input.checkpoint()?;
            }
            if node.is_text() {
                continue;
            }
            let mut hints = self.unsettled_guesses(node);
            if let Some(style) = cascade.visit(node) {
                hints |= of_display(&style.own) | of_attribute(&style);
                hints |= self.hiding(&mut cascade, node, &style);
                changes.layouts.extend(layout(node, &style).map(|it| (node.id, it)));
                for (is_after, pseudo) in [(false, &style.before), (true, &style.after)] {
                    changes.generated.extend(generated::text(node, pseudo).map(|text| Generated {
                        element: node.id,
                        is_after,
                        text,
                    }));
                }
            }
            if cascade.is_exhausted() {
                return Ok(None);
            } else if hints != node.hints() {
                changes.hints.push((node.id, hints));
            }
        }
        Ok(Some(changes))
    }

    /// An element's hints, less the guesses from classes for which the sheets speak. A class that
    /// they do not name may be in a sheet that a script adds.
    fn unsettled_guesses(self, node: Node<'_>) -> Hints {
        if !self.is_complete || !node.is(Hints::OF_STYLE) {
            return node.hints();
        }
        let unnamed = node.classes().filter(|class| !self.rules.named.contains(class));
        let guesses: Hints = unnamed.filter_map(|class| Some(self.classes.get(class)?.0)).collect();
        let is_hidden = node.attributes().iter().any(|it| classify::is_hidden(it.name, it.value));
        (node.hints() - (Hints::OF_STYLE - guesses))
            | if is_hidden { Hints::HIDDEN } else { Hints::empty() }
    }

    /// How the sheets hide an element, or its colour does.
    fn hiding(self, cascade: &mut Cascade<'p>, node: Node<'p>, style: &Style) -> Hints {
        let own = &style.own;
        let is_known = self.is_rendered
            || self.is_complete && node.classes().all(|it| self.rules.named.contains(it));
        if contrast::blends_in(cascade, node, style, is_known) {
            Hints::OFF_PAGE
        } else if self.is_rendered || hides(&style.inline) || !cascade.has_rules {
            Hints::empty()
        } else if (own.has(Switches::OFF_PAGE) && node.size() <= LARGEST_LABEL)
            || (own.has(Switches::CLIPPED) && own.has(Switches::NO_ROOM))
        {
            Hints::SPOKEN
        } else if self.hides(node, own) && !node.is(Hints::SPOKEN) {
            let shows_on_click = !self.hides(node, &cascade.style(node, true).own);
            let place =
                if own.display == Some(Display::None) { Hints::empty() } else { Hints::INVISIBLE };
            let place = if own.has(Switches::FIXED) { place | Hints::DIALOG } else { place };
            match (shows_on_click, node.is(Hints::HIDDEN)) {
                (true, _) => Hints::HIDDEN | place | Hints::OPENS,
                (_, true) => Hints::HIDDEN | place,
                _ => Hints::HIDDEN | place | Hints::HIDDEN_BY_SHEET,
            }
        } else if own.has(Switches::NO_FONT_SIZE) {
            Hints::INKLESS
        } else {
            Hints::empty()
        }
    }

    /// Scripts fade in what is transparent, slide in what is invisible and unfold what has no height.
    fn hides(self, node: Node<'_>, own: &Declarations) -> bool {
        let is_faded = own.has(Switches::TRANSPARENT) && !own.has(Switches::ANIMATED);
        let is_folded = own.has(Switches::NO_ROOM)
            && own.has(Switches::HIDES_OVERFLOW)
            && node.size() <= LARGEST_LABEL;
        let is_invisible = own.has(Switches::INVISIBLE)
            && (!self.has_scripts
                || node.is(Hints::HIDDEN)
                || node.size() <= 2 && node.tag() == "span");
        own.display == Some(Display::None)
            || own.has(Switches::OFF_PAGE)
            || is_invisible
            || (!self.has_scripts && (is_faded || is_folded))
    }
}

fn hides(inline: &Declarations) -> bool {
    inline.display == Some(Display::None) || inline.has(Switches::INVISIBLE | Switches::OFF_PAGE)
}

/// What any declaration says, in a sheet or in an attribute.
fn of_display(own: &Declarations) -> Hints {
    let switches = [
        (Switches::STRUCK, Hints::STRUCK),
        (Switches::RAISED, Hints::RAISED),
        (Switches::LOWERED, Hints::LOWERED),
    ];
    let display = match own.display {
        Some(Display::Block) => Hints::SPACED,
        Some(Display::Flex | Display::Grid) => Hints::SPREADS,
        Some(Display::Table) => Hints::TABLE,
        Some(Display::Row) => Hints::ROW,
        Some(Display::Cell) => Hints::CELL,
        _ => Hints::empty(),
    };
    let grid = if own.display == Some(Display::Grid) && own.columns > Some(1) {
        Hints::GRID
    } else {
        Hints::empty()
    };
    display | grid | switches.into_iter().filter(|it| own.has(it.0)).map(|it| it.1).collect()
}

/// What an element's `style` attribute says, as far as no rule overrides it.
fn of_attribute(Style { inline, own, .. }: &Style) -> Hints {
    let has = |switches| inline.has(switches) && own.has(switches);
    let has_no_room = has(Switches::HIDES_OVERFLOW) && has(Switches::NO_ROOM);
    [
        (inline.display == Some(Display::None) && own.display == inline.display, Hints::HIDDEN),
        (has(Switches::INVISIBLE), Hints::HIDDEN | Hints::INVISIBLE),
        // A script fades in a section that starts out transparent and displaced.
        (
            has(Switches::NO_FONT_SIZE)
                || (has(Switches::TRANSPARENT) && !own.has(Switches::ANIMATED)),
            Hints::INKLESS,
        ),
        (has(Switches::OFF_PAGE | Switches::INDENTED_AWAY), Hints::OFF_PAGE),
        (has_no_room && has(Switches::CLIPPED), Hints::SPOKEN),
        (has_no_room && !has(Switches::CLIPPED | Switches::PADDED), Hints::OFF_PAGE),
        (has(Switches::FADED), Hints::GREYED),
        (has(Switches::SPACED), Hints::SPACED),
        (has(Switches::KEEPS_SPACES), Hints::KEEPS_SPACES),
        (has(Switches::MONOSPACE), Hints::MONOSPACE),
        (has(Switches::UNSELECTABLE), Hints::GUTTER),
        (has(Switches::STYLES_TEXT) && !has(Switches::MONOSPACE), Hints::RUN),
    ]
    .into_iter()
    .filter_map(|(applies, hints)| applies.then_some(hints))
    .collect()
}

fn layout(node: Node<'_>, style: &Style) -> Option<Layout> {
    let counted =
        style.before.content.as_ref().and_then(|it| it.numbering).filter(|_| node.tag() == "li");
    let numbering = counted.or(style.own.numbering.filter(|it| !it.is_empty()));
    // A sheet's default for all lists does not override the `type` of one.
    let numbering = numbering.filter(|it| {
        matches!(node.tag(), "ol" | "ul" | "li") && !(*it == "1" && node.has(Attr::Type))
    });
    let columns = style.own.columns.filter(|_| style.own.display == Some(Display::Grid));
    numbering.map(Layout::Numbered).or(columns.map(Layout::Columns))
}
