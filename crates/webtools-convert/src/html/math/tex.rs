//! Writes the shapes of a formula as TeX. Symbols stay as the Unicode characters that they are.

use std::fmt;

/// A part of a formula.
#[derive(Clone)]
pub(super) enum Tex {
    Written(String),
    /// One thing above another with no bar, which is a binomial if brackets close it in.
    Stack(String, String),
}

impl Default for Tex {
    fn default() -> Self {
        Self::Written(String::new())
    }
}

impl From<String> for Tex {
    fn from(tex: String) -> Self {
        Self::Written(tex)
    }
}

impl fmt::Display for Tex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Written(tex) => f.write_str(tex),
            Self::Stack(top, bottom) => write!(f, "{{{top} \\atop {bottom}}}"),
        }
    }
}

impl Tex {
    pub(super) fn is(&self, text: &str) -> bool {
        matches!(self, Self::Written(tex) if tex.trim() == text)
    }

    fn trimmed(&self) -> String {
        self.to_string().trim().to_owned()
    }
}

/// A number, a name or an operator.
pub(super) fn symbol(text: &str) -> Tex {
    let mut tex = String::new();
    for c in text.trim().chars().map(upright) {
        match c {
            '\u{2061}'..='\u{2064}' | '\u{200b}' => {}
            '{' | '}' | '%' | '&' | '#' | '$' => tex.extend(['\\', c]),
            _ => tex.push(c),
        }
    }
    // `sin` must not run into its argument.
    let is_word = tex.len() > 1 && tex.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_word { format!(" {tex} ") } else { tex }.into()
}

/// Variables are drawn in italics, which have code points of their own.
fn upright(c: char) -> char {
    let shifted = |from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32);
    let plain = match c {
        '𝐴'..='𝑍' => shifted('𝐴', 'A'),
        '𝑎'..='𝑧' => shifted('𝑎', 'a'),
        '𝛼'..='𝜔' => shifted('𝛼', 'α'),
        'ℎ' => Some('h'),
        _ => None,
    };
    plain.unwrap_or(c)
}

pub(super) fn text(text: &str) -> Tex {
    if text.trim().is_empty() { " ".to_owned() } else { format!("\\text{{{text}}}") }.into()
}

/// Parts side by side.
pub(super) fn row(parts: impl IntoIterator<Item = Tex>) -> Tex {
    let mut parts: Vec<_> =
        parts.into_iter().filter(|it| !matches!(it, Tex::Written(tex) if tex.is_empty())).collect();
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let (mut tex, mut rest) = (String::new(), parts.as_slice());
    while let [part, after @ ..] = rest {
        rest = match after {
            [Tex::Stack(top, bottom), close, after @ ..] if part.is("(") && close.is(")") => {
                tex.push_str(&format!("\\binom{{{top}}}{{{bottom}}}"));
                after
            }
            _ => {
                tex.push_str(&part.to_string());
                after
            }
        };
    }
    tex.into()
}

pub(super) fn fraction(top: &Tex, bottom: &Tex, has_bar: bool) -> Tex {
    let (top, bottom) = (top.trimmed(), bottom.trimmed());
    if has_bar { format!("\\frac{{{top}}}{{{bottom}}}").into() } else { Tex::Stack(top, bottom) }
}

pub(super) fn root(body: &Tex, index: &Tex) -> Tex {
    let index = if index.is("") { String::new() } else { format!("[{}]", index.trimmed()) };
    format!("\\sqrt{index}{{{}}}", body.trimmed()).into()
}

/// Only the scripts, to follow their base.
pub(super) fn bare_scripts(below: &Tex, above: &Tex) -> String {
    let script = |sign, it: &Tex| {
        if it.is("") { String::new() } else { format!("{sign}{{{}}}", it.trimmed()) }
    };
    script('_', below) + &script('^', above)
}

pub(super) fn scripts(base: &Tex, below: &Tex, above: &Tex) -> Tex {
    let (base, scripts) = (base.to_string(), bare_scripts(below, above));
    let is_whole = base.trim().chars().count() == 1
        || (!base.is_empty() && base.chars().all(|c| c.is_alphanumeric() || c == '.' || c == ' '))
        || base.ends_with([')', ']', '|']);
    if is_whole { base.trim_end().to_owned() + &scripts } else { format!("{{{base}}}{scripts}") }
        .into()
}

/// Something set above or below its base: an accent, a bar, or the limits of a sum.
pub(super) fn limits(base: &Tex, below: &Tex, above: &Tex) -> Tex {
    let is_bar = |it: &str| {
        matches!(it, "¯" | "‾" | "_" | "–" | "―" | "—" | "−" | "ˉ" | "\u{305}" | "\u{332}")
    };
    let command = match (below.trimmed().as_str(), above.trimmed().as_str()) {
        ("", bar) if is_bar(bar) => "overline",
        (bar, "") if is_bar(bar) => "underline",
        ("", "^" | "ˆ" | "\u{302}") => "hat",
        ("", "~" | "˜" | "\u{303}") => "tilde",
        ("", "→" | "\u{20d7}") => "vec",
        ("", "˙" | "." | "\u{307}") => "dot",
        ("", "¨" | "\u{308}") => "ddot",
        ("", "⏞") => "overbrace",
        ("⏟", "") => "underbrace",
        _ => return scripts(base, below, above),
    };
    apply(command, base)
}

pub(super) fn apply(command: &str, body: &Tex) -> Tex {
    format!("\\{command}{{{}}}", body.trimmed()).into()
}

pub(super) fn matrix_row(cells: &[Tex]) -> Tex {
    cells.iter().map(Tex::trimmed).collect::<Vec<_>>().join(" & ").into()
}

pub(super) fn matrix(rows: &[Tex]) -> Tex {
    let rows = rows.iter().map(Tex::trimmed).collect::<Vec<_>>().join(" \\\\ ");
    format!("\\begin{{matrix}}{rows}\\end{{matrix}}").into()
}
