//! What a class name means: a few whole names, the frameworks' patterns, and then single words.

use super::{Kind, Kinds};
use crate::html::hints::Hints;
use crate::html::text::name_words;

pub(in crate::html) fn of_class(class: &str) -> (Hints, Kinds) {
    if let Some(colon) = class.bytes().rposition(|byte| byte == b':') {
        return (of_variant(&class[..colon], &class[colon + 1..]), Kinds::default());
    }
    let (hints, kinds) = of_words(class);
    (of_whole_name(class).unwrap_or_else(|| of_utility(class) | hints), kinds)
}

fn of_whole_name(class: &str) -> Option<Hints> {
    Some(match class {
        "hidden" | "hide" | "invisible" | "d-none" => Hints::HIDDEN,
        "d-sm-none" | "d-md-none" | "d-lg-none" | "visible-xs" => Hints::HIDDEN,
        "element-invisible" | "assistive-text" | "show-for-sr" => Hints::SPOKEN,
        "headerlink" | "hideme" | "mw-editsection" | "mw-cite-backlink" => Hints::FURNITURE,
        "copybtn" | "copy-button" | "copy-btn" | "copy-code-button" => Hints::FURNITURE,
        "tab-pane" | "tab-panel" | "tabbed-block" => Hints::PANEL,
        "tab-content" | "toggle-content" => Hints::FOLD,
        "katex" | "mwe-math-element" | "latex" | "ql-img-inline-formula" => Hints::FORMULA,
        "cm-content" | "CodeMirror-code" | "view-lines" | "w3-code" | "codeblock"
        | "code-block" | "hljs" | "react-code-lines" => Hints::LISTING | Hints::CODE,
        "line" | "cm-line" | "code-line" | "token-line" | "ec-line" | "source-line"
        | "CodeMirror-line" => Hints::LINE,
        // Pygments, Chroma and Rouge.
        "gi" => Hints::ADDED,
        "gd" => Hints::REMOVED,
        "ln" | "lnt" | "gl" => Hints::GUTTER,
        "method-header" | "method-heading" => Hints::SIGNATURE,
        "reference" => Hints::NOTE,
        "yes" | "true" | "available" => Hints::TICK,
        "no" | "false" => Hints::CROSS | Hints::EXCLUDED,
        "table" => Hints::TABLE,
        _ if class.starts_with("grid-cols-") => Hints::GRID,
        _ if class.starts_with("MathJax") || class == "mjx-chtml" => Hints::RENDERING,
        _ if class.starts_with("material-icons") || class.starts_with("material-symbols") => {
            Hints::LIGATURE | Hints::ICON
        }
        _ => return None,
    })
}

/// Tailwind's `md:hidden`. Pages are read as a wide screen shows them, with nothing hovered over.
fn of_variant(variant: &str, utility: &str) -> Hints {
    let is_wide = matches!(variant, "sm" | "md" | "lg" | "tablet" | "desktop");
    match utility.strip_prefix("tw-").unwrap_or(utility) {
        "hidden" if is_wide || variant == "tw" => Hints::HIDDEN,
        utility if is_display(utility) || utility == "visible" => {
            Hints::SHOWN_WIDE | if is_wide { of_utility(utility) } else { Hints::empty() }
        }
        "not-sr-only" if is_wide => Hints::SHOWN_WIDE,
        _ => Hints::empty(),
    }
}

fn is_display(utility: &str) -> bool {
    ["block", "flex", "grid", "inline", "cell", "row", "table", "contents"]
        .iter()
        .any(|display| utility.ends_with(display))
}

/// A class that sets one property, perhaps behind the short prefix of a framework.
fn of_utility(class: &str) -> Hints {
    let Some((prefix, last)) = class.rsplit_once('-') else {
        return match class {
            "flex" | "grid" => Hints::SPREADS,
            "block" => Hints::SPACED,
            _ => Hints::empty(),
        };
    };
    let before = prefix.rsplit(['-', '_']).next().unwrap_or(prefix);
    // `overflow-hidden`, `label-hidden` and `xs-hidden` do not hide the element that has them.
    let is_namespace = (1..=2).contains(&before.len())
        && !matches!(before, "x" | "y" | "no" | "js" | "xs" | "sm" | "md" | "lg" | "xl" | "m");
    let is_spacing = matches!(before, "ml" | "mr" | "ms" | "me" | "mx" | "pl" | "pr" | "px");
    let shows = prefix.starts_with("d-") && is_display(last);
    let hints = match last {
        "hidden" | "hide" | "invisible" if is_namespace => Hints::HIDDEN,
        "none" if matches!(before, "d" | "display") => Hints::HIDDEN,
        "flex" | "grid" if is_namespace || shows || before == "inline" => Hints::SPREADS,
        "block" if is_namespace || shows => Hints::SPACED,
        _ if is_spacing && last != "0" => Hints::SPACED,
        _ => Hints::empty(),
    };
    hints | if shows { Hints::SHOWN_WIDE } else { Hints::empty() }
}

pub(in crate::html) fn of_words(name: &str) -> (Hints, Kinds) {
    let (mut hints, mut kinds, mut before, mut words) =
        (Hints::empty(), Kinds::default(), Lead::Other, 0);
    name_words(name, |word| {
        hints |= of_pair(before, word).unwrap_or_else(|| of_word(word));
        match before {
            Lead::Negation if word == b"sale" => kinds.insert(Kind::Regular),
            Lead::Page if matches!(word, b"links" | b"numbers" | b"nav") => {
                kinds = kinds.union(Kinds::of_word(word));
                kinds.insert(Kind::Pager);
            }
            // `has-sidebar` and `no-comments` are said of a page.
            Lead::No | Lead::Negation | Lead::Having => {}
            _ => kinds = kinds.union(Kinds::of_word(word)),
        }
        // In `label-visually-hidden` it is the label that is hidden, and not what has this class.
        before = if matches!(before, Lead::Having) { Lead::Other } else { Lead::of(word) };
        words += 1;
    });
    // `icon-x` and `no.gif` are crosses, but `overflow-x-auto` and a hash that ends in one are not.
    let is_hash = || name.bytes().skip(1).any(|it| it.is_ascii_uppercase() || it.is_ascii_digit());
    if matches!(before, Lead::X | Lead::No) && !is_hash() {
        hints |= Hints::CROSS;
    }
    // Type and buttons are regular too.
    if words > 1 && !kinds.has(Kind::Price) {
        kinds.remove(Kind::Regular);
    }
    (hints, kinds)
}

/// A word that changes the sense of the next.
#[derive(Clone, Copy)]
enum Lead {
    No,
    Negation,
    X,
    /// As in `has-discount`, which is said of a container.
    Having,
    Line,
    /// Short for "screen reader".
    Sr,
    Screen,
    Visually,
    Hidden,
    Sold,
    Page,
    Other,
}

impl Lead {
    fn of(word: &[u8]) -> Self {
        match word {
            b"no" => Self::No,
            b"not" | b"non" | b"un" => Self::Negation,
            b"x" => Self::X,
            b"has" | b"with" | b"without" | b"show" | b"label" => Self::Having,
            b"line" | b"lines" | b"blob" | b"ln" | b"diff" => Self::Line,
            b"sr" | b"ally" => Self::Sr,
            b"screen" => Self::Screen,
            b"sold" => Self::Sold,
            b"page" => Self::Page,
            b"visually" | b"accessibly" | b"off" => Self::Visually,
            b"hidden" | b"hide" => Self::Hidden,
            _ => Self::Other,
        }
    }
}

fn of_pair(lead: Lead, word: &[u8]) -> Option<Hints> {
    Some(match (lead, word) {
        (Lead::Negation, b"included" | b"include" | b"available" | b"supported" | b"check")
        | (Lead::Negation, b"checked" | b"tick") => Hints::CROSS | Hints::EXCLUDED,

        (Lead::No, b"check" | b"tick" | b"icon" | b"png" | b"gif" | b"svg" | b"alt")
        | (Lead::X, b"mark" | b"circle" | b"square" | b"lg" | b"fill" | b"png" | b"svg") => {
            Hints::CROSS
        }
        (Lead::No | Lead::Negation | Lead::Having, _) => Hints::empty(),
        (Lead::Line, b"num" | b"number" | b"numbers" | b"no" | b"nr" | b"index") => Hints::GUTTER,
        (Lead::Sold, b"out") => Hints::EXCLUDED,
        (Lead::Line, b"through") => Hints::STRUCK,
        (Lead::Line, b"new") => Hints::ADDED,
        (Lead::Line, b"old") => Hints::REMOVED,
        (Lead::Sr, b"only" | b"text")
        | (Lead::Screen, b"reader")
        | (Lead::Visually, b"hidden" | b"screen")
        | (Lead::Hidden, b"visually") => Hints::SPOKEN,
        _ => return None,
    })
}

fn of_word(word: &[u8]) -> Hints {
    match word {
        b"visuallyhidden" | b"offscreen" | b"screenreader" | b"sronly" => Hints::SPOKEN,
        b"accordion" | b"accordions" | b"faq" | b"faqs" | b"spoiler" | b"collapse"
        | b"collapsed" | b"collapsible" | b"collapsable" => Hints::FOLD,
        b"math" | b"maths" | b"tex" | b"latex" | b"equation" | b"formula" => Hints::MATHS,

        b"code" | b"source" | b"syntax" | b"highlight" | b"fragment" | b"snippet" | b"terminal"
        | b"diff" | b"sourcecode" => Hints::CODE,
        b"signature" | b"sig" | b"prototype" | b"declaration" => Hints::SIGNATURE,
        b"mono" | b"monospace" => Hints::MONOSPACE,
        b"gutter" | b"lineno" | b"linenos" | b"linenodiv" | b"linenum" | b"linenums"
        | b"linenumber" | b"linenumbers" | b"nums" => Hints::GUTTER,
        b"add" | b"added" | b"addedline" | b"addition" | b"ins" | b"insert" | b"inserted"
        | b"insertion" => Hints::ADDED,
        b"del" | b"deleted" | b"deletedline" | b"deletion" | b"removed" => Hints::REMOVED,
        b"remove" | b"delete" => Hints::REMOVED | Hints::CROSS,

        b"strikethrough" | b"strikethru" | b"strikeout" | b"linethrough" => Hints::STRUCK,
        b"strike" | b"striked" | b"struck" | b"crossed" | b"slashed" => Hints::STRIKE,
        b"cent" | b"cents" | b"pence" | b"decimal" | b"decimals" | b"dec" | b"fractional"
        | b"minor" => Hints::CENTS,
        b"fraction" => Hints::CENTS | Hints::FRACTION,
        b"frac" | b"sfrac" => Hints::FRACTION,
        b"num" | b"numer" | b"numerator" => Hints::NUMERATOR,
        b"den" | b"denom" | b"denominator" => Hints::DENOMINATOR,
        b"footnote" | b"fn" | b"fnref" | b"noteref" | b"endnote" | b"sidenote" => Hints::NOTE,

        b"icon" | b"icons" | b"ico" | b"fa" | b"fas" | b"far" | b"bi" | b"glyphicon"
        | b"dashicons" | b"mdi" | b"lucide" | b"feather" | b"octicon" => Hints::ICON,
        b"check" | b"checked" | b"checkmark" | b"tick" | b"yes" | b"ok" | b"done" | b"included"
        | b"supported" => Hints::TICK,
        b"cross" | b"crossmark" | b"xmark" | b"times" | b"close" | b"cancel" | b"ban"
        | b"unchecked" | b"uncheck" => Hints::CROSS,
        b"excluded" | b"unavailable" | b"unsupported" | b"notincluded" => {
            Hints::CROSS | Hints::EXCLUDED
        }
        b"disabled" | b"inactive" | b"soldout" => Hints::EXCLUDED,
        b"minus" | b"dash" => Hints::DASH,
        b"green" | b"success" | b"emerald" | b"positive" => Hints::GREEN,
        b"red" | b"danger" | b"negative" => Hints::RED,
        b"muted" | b"faded" | b"dim" | b"dimmed" | b"opacity" | b"gray" | b"grey" => Hints::GREYED,
        b"badge" | b"chip" | b"pill" | b"space" | b"spacer" | b"separator" | b"divider" => {
            Hints::SPACED
        }
        b"run" | b"dropcap" | b"caps" => Hints::RUN,
        b"table" => Hints::TABLE,
        b"row" | b"tr" => Hints::ROW,
        b"cell" | b"td" | b"th" => Hints::CELL,
        b"frozen" | b"fixed" | b"sticky" | b"pinned" | b"locked" => Hints::FROZEN,
        _ => Hints::empty(),
    }
}

/// Whether a script gives this class to the tab or the fold that was clicked open.
pub(in crate::html) fn is_open_state(class: &str) -> bool {
    let state = class.rsplit(['-', '_']).next().unwrap_or(class);
    matches!(
        state,
        "active"
            | "open"
            | "opened"
            | "expanded"
            | "show"
            | "shown"
            | "visible"
            | "current"
            | "selected"
            | "in"
            | "on"
    )
}
