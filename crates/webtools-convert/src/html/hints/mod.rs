//! What an element's classes and inline style hint at, read once for each node.
//!
//! No style sheet is fetched, so these are all there is to go by. A hint is only a word that the
//! page used: the rules of [`view`](super::view) decide where it counts.

mod classes;
mod style;

use foldhash::HashMap;

use super::attr::{Attr, Attribute};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Hints: u64 {
        /// Not displayed, until a script says otherwise.
        const HIDDEN = 1 << 0;
        /// Displayed on a wide screen, whatever else is said.
        const SHOWN_WIDE = 1 << 1;
        /// Moved off the page or given no room.
        const OFF_PAGE = 1 << 2;
        /// Transparent or of no size, which a child can undo.
        const INKLESS = 1 << 3;
        /// For screen readers alone.
        const SPOKEN = 1 << 4;
        /// A copy button, an edit link, a note's way back.
        const FURNITURE = 1 << 5;
        const FOLD = 1 << 6;
        const PANEL = 1 << 7;
        const POP_UP = 1 << 8;
        /// The text of an article, or the rest of it.
        const BODY = 1 << 9;
        const ADVERT = 1 << 10;

        /// Holds all the copies of one formula.
        const FORMULA = 1 << 11;
        /// What MathJax 2 draws before the `<script>` that holds the TeX.
        const RENDERING = 1 << 12;
        const MATHS = 1 << 13;

        /// An editor's or a highlighter's listing that has no `<pre>`.
        const LISTING = 1 << 14;
        const CODE = 1 << 15;
        const MONOSPACE = 1 << 16;
        const KEEPS_SPACES = 1 << 17;
        const LINE = 1 << 18;
        /// Line numbers.
        const GUTTER = 1 << 19;
        const ADDED = 1 << 20;
        const REMOVED = 1 << 21;

        const STRUCK = 1 << 22;
        /// Has "strike" in a name, which may as well be the topic of a story.
        const STRIKE = 1 << 23;
        const PRICE = 1 << 24;
        const FORMER = 1 << 25;
        /// What something costs when it is not on sale, which may be now.
        const REGULAR = 1 << 26;
        const CURRENT = 1 << 27;
        /// An amount that is not the price: a saving, an instalment, a price by weight.
        const OTHER_AMOUNT = 1 << 28;
        const CENTS = 1 << 29;
        const FRACTION = 1 << 30;
        const NUMERATOR = 1 << 31;
        const DENOMINATOR = 1 << 32;
        const NOTE = 1 << 33;

        const ICON = 1 << 34;
        /// An icon font that turns a word into its picture.
        const LIGATURE = 1 << 35;
        const TICK = 1 << 36;
        const CROSS = 1 << 37;
        const DASH = 1 << 38;
        const GREEN = 1 << 39;
        const RED = 1 << 40;
        const EXCLUDED = 1 << 41;
        const GREYED = 1 << 42;
        const PLAN = 1 << 43;

        /// Sets its children apart, as a flex row does.
        const SPREADS = 1 << 44;
        /// Stands apart from its neighbours, as a badge does.
        const SPACED = 1 << 45;
        /// A stretch of prose in one style, which can end inside a word.
        const RUN = 1 << 46;
        const TABLE = 1 << 47;
        const ROW = 1 << 48;
        const CELL = 1 << 49;
        const FROZEN = 1 << 50;

        const TAB = 1 << 51;
        const HEADING = 1 << 52;
        /// Has an attribute that may stand in for its text.
        const LABELLED = 1 << 53;
        const TEX = 1 << 54;
        /// Of a function, or of a post's author.
        const SIGNATURE = 1 << 55;
    }
}

impl Hints {
    /// What the words of a class, a file's name or an icon's name hint at.
    pub(super) fn of_name(name: &str) -> Self {
        classes::of_words(name)
    }
}

/// Pages repeat a few hundred classes and styles thousands of times.
#[derive(Default)]
pub(super) struct HintCache<'a> {
    classes: HashMap<&'a str, Hints>,
    styles: HashMap<&'a str, Hints>,
    names: HashMap<&'a str, Hints>,
    /// What a class is not believed about.
    overruled: Hints,
}

impl<'a> HintCache<'a> {
    /// A browser has marked what it did not show, which leaves nothing to guess from a class.
    pub(super) fn new(is_rendered: bool) -> Self {
        let of_sight = Hints::HIDDEN | Hints::SHOWN_WIDE | Hints::OFF_PAGE | Hints::SPOKEN;
        Self { overruled: if is_rendered { of_sight } else { Hints::empty() }, ..Self::default() }
    }

    pub(super) fn read(&mut self, attributes: &[Attribute<'a>]) -> Hints {
        let mut hints = Hints::empty();
        for &Attribute { name, value } in attributes {
            hints |= match name {
                Attr::Class => *self.classes.entry(value).or_insert_with(|| {
                    let of_class = |it| {
                        *self
                            .names
                            .entry(it)
                            .or_insert_with(|| classes::of_class(it) - self.overruled)
                    };
                    // Among many, a class of two letters is a compiler's and means nothing.
                    let classes = || value.split_ascii_whitespace();
                    let shortest = if classes().nth(3).is_some() { 3 } else { 1 };
                    classes().filter(|it| it.len() >= shortest).map(of_class).collect()
                }),
                Attr::Style => *self.styles.entry(value).or_insert_with(|| style::of_style(value)),
                Attr::Role => of_role(value),
                Attr::Icon | Attr::AriaLabel | Attr::Title | Attr::Masked => Hints::LABELLED,
                Attr::Tex => Hints::TEX,
                Attr::NoteRef => Hints::NOTE,
                Attr::AriaDisabled if value == "true" => Hints::EXCLUDED,
                Attr::Hidden if !value.eq_ignore_ascii_case("until-found") => Hints::HIDDEN,
                _ => continue,
            };
        }
        hints
    }
}

fn of_role(role: &str) -> Hints {
    match role {
        "table" | "grid" | "treegrid" => Hints::TABLE,
        "row" => Hints::ROW,
        "cell" | "gridcell" | "columnheader" | "rowheader" => Hints::CELL,
        "tab" => Hints::TAB,
        "heading" => Hints::HEADING,
        "tabpanel" => Hints::PANEL,
        "dialog" | "alertdialog" | "menu" | "listbox" | "tooltip" => Hints::POP_UP,
        "doc-noteref" | "doc-biblioref" => Hints::NOTE,
        _ => Hints::empty(),
    }
}
