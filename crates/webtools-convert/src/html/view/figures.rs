//! Figures that a page builds from parts: prices, fractions and the marks of footnotes.
//!
//! Only their styles tell the parts apart, so as plain text `$7` and `25` would read `$725`.

use super::pieces::{Gap, Piece, Seam};
use super::{Flags, Role, View};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::hints::Hints;
use crate::html::text::is_currency;
use crate::html::vocabulary::Kind;

/// In bytes: `,99 EUR`, or a citation's key.
const LONGEST_PART: usize = 12;
/// How far above its text a part's own elements reach.
const WRAPPERS: usize = 3;

pub(super) fn join<'d>(view: &mut View<'d>, pieces: &mut [Piece<'d>]) {
    for at in 0..pieces.len() {
        if pieces[at].text.len() > LONGEST_PART || pieces[at].gap == Gap::Joined {
            continue;
        }
        let mut figure = Figure { view, pieces, at };
        _ = figure.note_mark().or_else(|| figure.fraction()).or_else(|| figure.cents());
        figure.currency();
    }
}

/// The rules, each of which gives `None` unless it applies to piece `at`.
struct Figure<'f, 'd> {
    view: &'f mut View<'d>,
    pieces: &'f mut [Piece<'d>],
    at: usize,
}

impl<'d> Figure<'_, 'd> {
    fn wrappers(&self, at: usize) -> impl Iterator<Item = Node<'d>> {
        let ancestors = self.pieces.get(at).into_iter().flat_map(|it| it.node.ancestors());
        ancestors.take(WRAPPERS).take_while(|&it| !self.view.role(it).is_block())
    }

    /// `64<sup><a href=#n>1</a></sup>` reads `64[^1]`.
    fn note_mark(&mut self) -> Option<()> {
        let Piece { node, text, .. } = self.pieces[self.at];
        let with_role = |role| self.wrappers(self.at).find(|&it| self.view.role(it) == role);
        let (raised, link) = (with_role(Role::Superscript), with_role(Role::Link));
        let is_local = link.and_then(|it| it.attr(Attr::Href)).is_some_and(|it| it.contains('#'));
        let is_number = text.len() <= 3 && is_digits(text);
        let is_named = self.wrappers(self.at).any(|it| it.is(Hints::NOTE));
        let is_bracketed = text.starts_with('[')
            || self.pieces[..self.at].last().is_some_and(|it| it.text.ends_with('['));
        let is_mark = match (raised, link) {
            (Some(_), Some(_)) => is_local || is_number,
            (Some(_), None) => is_named,
            (None, Some(_)) => is_local && (is_bracketed || (is_named && is_number)),
            (None, None) => false,
        };
        is_mark.then_some(())?;
        link.inspect(|&link| self.view.flag(link, Flags::NOTE_MARK));
        raised.inspect(|raised| self.view.flag(*raised, Flags::NOTE_MARK));
        if !is_bracketed && text.len() <= 3 && text.chars().all(char::is_alphanumeric) {
            self.view.say(node, node.text().replace(text, &format!("[^{text}]")));
            self.pieces[self.at].text = "[]";
        }
        Some(())
    }

    /// `2<sup>3</sup>/<sub>4</sub>` reads `2 3/4`, and so does a fraction stacked with no slash.
    fn fraction(&mut self) -> Option<()> {
        let at = self.at;
        let next = self.pieces.get(at + 1).filter(|_| is_digits(self.pieces[at].text))?;
        let has_slash = next.text.starts_with(['/', '⁄', '∕']);
        let below = at + 1 + usize::from(has_slash && next.text.chars().count() == 1);
        let is =
            |at, hint, role| self.wrappers(at).any(|it| it.is(hint) || self.view.role(it) == role);
        let is_lowered = is(below, Hints::DENOMINATOR, Role::Subscript);
        let is_declared = || {
            let in_fraction = self.pieces[at].node.ancestors().take(WRAPPERS);
            let is_named = |at: usize, hint| self.pieces[at].node.parent().is(hint);
            in_fraction.into_iter().any(|it| it.is(Hints::FRACTION) && it.contains(next.node.id))
                || (is_named(at, Hints::NUMERATOR) && is_named(at + 1, Hints::DENOMINATOR))
        };
        // In `10<sup>3</sup>/4` the figure is an exponent.
        let is_fraction = match has_slash {
            true => {
                is(at, Hints::NUMERATOR, Role::Superscript)
                    && (is_lowered || next.text.starts_with('⁄'))
            }
            false => is_digits(next.text) && is_declared() && (is_lowered || self.is_stack()),
        };
        (is_fraction && below < self.pieces.len()).then_some(())?;
        for part in at + 1..=below {
            self.weld(part, if has_slash { "" } else { "/" });
        }
        let follows_whole =
            self.pieces[..at].last().is_some_and(|it| it.text.ends_with(char::is_numeric));
        if follows_whole {
            self.view.flag(self.pieces[at].node, Flags::APART);
        }
        Some(())
    }

    /// Whether an element called a fraction holds this piece and the next, and no other.
    fn is_stack(&self) -> bool {
        let Some(seam) = Seam::before(self.pieces, self.at + 1) else { return false };
        let holds =
            |at: usize| self.pieces.get(at).is_some_and(|it| seam.parent().contains(it.node.id));
        seam.parent().is(Hints::FRACTION) && !holds(self.at.wrapping_sub(1)) && !holds(self.at + 2)
    }

    /// `$7<sup>25</sup>` reads `$7.25`.
    fn cents(&mut self) -> Option<()> {
        let at = self.at;
        let text = self.pieces[at].text;
        let unit = text.trim_start_matches(|c| matches!(c, '.' | ',') || is_currency(c));
        let cents = unit.split(|c: char| !c.is_ascii_digit()).next()?;
        let is_bare = unit[cents.len()..]
            .trim()
            .chars()
            .all(|c| is_currency(c) || c == '*' || c.is_ascii_uppercase());
        let seam = Seam::before(self.pieces, at).filter(|_| cents.len() == 2 && is_bare)?;
        // The point, or the currency that stands in for it, may be a piece of its own.
        let is_point = |text: &str| {
            text.chars().count() == 1
                && text.starts_with(|c| matches!(c, '.' | ',') || is_currency(c))
        };
        let whole_at = (at - 1).checked_sub(usize::from(is_point(seam.left.text)))?;
        let whole = self.pieces[whole_at].text;
        let number = trailing_number(whole)?;
        let has_point =
            whole_at + 1 < at || unit.len() < text.len() || number.ends_with(['.', ',']);

        let is_named = seam.opened().any(|it| it.is(Hints::CENTS));
        let is_smaller = seam
            .opened()
            .any(|it| matches!(it.tag(), "sup" | "sub" | "small") || it.is(Hints::RAISED));
        let in_price = seam.parent().and_ancestors().take(WRAPPERS).any(|it| it.is_a(Kind::Price));
        let has_own_sign = self.pieces[..whole_at].last().is_some_and(|it| is_sign(it.text));
        let has_sign = has_own_sign
            || whole[..whole.len() - number.len()].trim_end().ends_with(is_currency)
            || self.pieces[whole_at + 1..=at].iter().any(|it| it.text.contains(is_currency))
            || self
                .pieces
                .get(at + 1)
                .is_some_and(|it| is_sign(it.text) && seam.parent().contains(it.node.id));
        let is_another_price =
            text.starts_with(is_currency) && (has_own_sign || whole.contains(is_currency));
        let is_price = match seam.right.gap {
            _ if is_another_price || !self.is_one_phrase(whole_at) => false,
            _ if is_named => has_sign || in_price || has_point,
            Gap::None if is_smaller => has_sign || in_price || text.starts_with(['.', ',']),
            Gap::None => seam.opened().next().is_some() && (has_own_sign || (has_sign && in_price)),
            _ => {
                (is_smaller || has_own_sign || text.starts_with(['.', ','])) && has_sign && in_price
            }
        };
        is_price.then_some(())?;
        let point = match () {
            () if has_point => "",
            // The point already parts this amount's thousands.
            () if number.contains('.') => ",",
            () => ".",
        };
        for part in whole_at + 1..=at {
            self.weld(part, point);
        }
        Some(())
    }

    /// Whether the pieces from `first` on are free of the edges that part two values.
    fn is_one_phrase(&self, first: usize) -> bool {
        let parts = |it: Node<'_>| {
            matches!(self.view.role(it), Role::Item | Role::Link | Role::Control)
                || self.view.has(it, Flags::CELL)
                || matches!(it.tag(), "td" | "s" | "del")
        };
        let seams = (first + 1..=self.at).filter_map(|at| Seam::before(self.pieces, at));
        !seams.flat_map(Seam::edges).any(parts)
    }

    /// A currency's sign that is raised, or in a block of its own, goes with its amount.
    fn currency(&mut self) -> Option<()> {
        let seam = Seam::before(self.pieces, self.at)?;
        let leads =
            is_sign(seam.left.text) && seam.right.text.starts_with(|c: char| c.is_ascii_digit());
        let follows_amount = self.pieces[..self.at - 1].last().is_some_and(|it| {
            it.text.ends_with(|c: char| c.is_ascii_digit()) && seam.parent().contains(it.node.id)
        });
        let is_own = leads
            && !follows_amount
            && seam.right.gap != Gap::Joined
            && seam.closed().next().is_some();
        let is_near = seam.right.node.id - seam.left.node.id <= 2 * WRAPPERS;
        (is_own && is_near && self.is_one_phrase(self.at - 1)).then(|| self.weld(self.at, ""))
    }

    /// Lets piece `at` follow the one before with nothing between them but `joint`.
    fn weld(&mut self, at: usize, joint: &str) {
        let Some(seam @ Seam { left, right }) = Seam::before(self.pieces, at) else { return };
        let view = &mut *self.view;
        let breaks = seam.edges().any(|it| view.role(it).is_block());
        for between in (left.node.id + 1..right.node.id).map(|id| left.node.at(id)) {
            if !between.contains(right.node.id) {
                view.roles[between.id] = Role::Skip;
            }
        }
        for edge in seam.edges() {
            view.roles[edge.id] = Role::Inline;
        }
        view.say(left.node, view.text(left.node).trim_end().to_owned());
        view.say(right.node, format!("{joint}{}", view.text(right.node).trim_start()));
        self.pieces[at].gap = Gap::Joined;
        // The blocks that have just become inline also parted the figure from its neighbours.
        for neighbour in [at - 1, at + 1].into_iter().filter_map(|at| self.pieces.get(at)) {
            if breaks && neighbour.gap == Gap::Block {
                view.flag(neighbour.node, Flags::APART);
            }
        }
        view.flags[right.node.id].remove(Flags::APART);
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A currency's sign alone, such as `€` or `US$`.
fn is_sign(text: &str) -> bool {
    text.strip_suffix(is_currency)
        .is_some_and(|it| it.len() <= 3 && it.bytes().all(|byte| byte.is_ascii_uppercase()))
}

/// The whole number that `text` ends in, with the marks between its thousands and any point after it.
fn trailing_number(text: &str) -> Option<&str> {
    let start = text.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',')).len();
    let number = text[start..].trim_start_matches(['.', ',']);
    let mut groups = number.trim_end_matches(['.', ',']).split(['.', ',']);
    (!groups.next()?.is_empty() && groups.all(|group| group.len() == 3)).then_some(number)
}
