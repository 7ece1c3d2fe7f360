//! How an element is shown, by its styles or else by a guess from its classes.
//!
//! [`classify`](super::classify) makes the guesses and [`style`](super::style) corrects them. The
//! rules of [`view`](super::view) decide where a hint counts.

use super::vocabulary::classes;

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
        /// Hidden by a style sheet, which a script's change of class could undo.
        const HIDDEN_BY_SHEET = 1 << 6;
        /// Hidden, but with its place kept.
        const INVISIBLE = 1 << 7;
        /// Hidden by a style sheet that shows it once its tab or its fold is open.
        const OPENS = 1 << 8;
        const RAISED = 1 << 9;
        const LOWERED = 1 << 10;
        const GRID = 1 << 11;
        /// Has an attribute that may hold its value.
        const VALUED = 1 << 12;
        const FOLD = 1 << 13;
        const PANEL = 1 << 14;

        /// Holds all the copies of one formula.
        const FORMULA = 1 << 15;
        /// What MathJax 2 draws before the `<script>` that holds the TeX.
        const RENDERING = 1 << 16;
        const MATHS = 1 << 17;

        /// An editor's or a highlighter's listing that has no `<pre>`.
        const LISTING = 1 << 18;
        const CODE = 1 << 19;
        const MONOSPACE = 1 << 20;
        const KEEPS_SPACES = 1 << 21;
        const LINE = 1 << 22;
        /// Line numbers.
        const GUTTER = 1 << 23;
        const ADDED = 1 << 24;
        const REMOVED = 1 << 25;

        const STRUCK = 1 << 26;
        /// Has "strike" in a name, which may as well be the topic of a story.
        const STRIKE = 1 << 27;
        const CENTS = 1 << 28;
        const FRACTION = 1 << 29;
        const NUMERATOR = 1 << 30;
        const DENOMINATOR = 1 << 31;
        const NOTE = 1 << 32;

        const ICON = 1 << 33;
        /// An icon font that turns a word into its picture.
        const LIGATURE = 1 << 34;
        const TICK = 1 << 35;
        const CROSS = 1 << 36;
        const DASH = 1 << 37;
        const GREEN = 1 << 38;
        const RED = 1 << 39;
        const EXCLUDED = 1 << 40;
        const GREYED = 1 << 41;

        /// Sets its children apart, as a flex row does.
        const SPREADS = 1 << 42;
        /// Stands apart from its neighbours, as a badge does.
        const SPACED = 1 << 43;
        /// A stretch of prose in one style, which can end inside a word.
        const RUN = 1 << 44;
        const TABLE = 1 << 45;
        const ROW = 1 << 46;
        const CELL = 1 << 47;
        const FROZEN = 1 << 48;

        const TAB = 1 << 49;
        const HEADING = 1 << 50;
        /// Has an attribute that may stand in for its text.
        const LABELLED = 1 << 51;
        const TEX = 1 << 52;
        /// Of a function, or of a post's author.
        const SIGNATURE = 1 << 53;
        /// Hidden by a style sheet, and fixed over the page once it is shown.
        const DIALOG = 1 << 54;
    }
}

impl Hints {
    /// The guesses that a style sheet settles.
    pub(super) const OF_STYLE: Self = Self::HIDDEN
        .union(Self::SHOWN_WIDE)
        .union(Self::STRUCK)
        .union(Self::STRIKE)
        .union(Self::GRID);

    /// What the words of a class, a file's name or an icon's name hint at.
    pub(super) fn of_name(name: &str) -> Self {
        classes::of_words(name).0
    }
}
