//! What every text document and presentation is made of.

use std::rc::Rc;

use crate::documents::pictures::{self, Size};
use crate::documents::symbols::SignFont;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::documents) enum Shift {
    #[default]
    None,
    Raised,
    Lowered,
}

impl Shift {
    /// By how far the text stands above its line.
    pub(in crate::documents) fn of(height: i32) -> Self {
        match height {
            0 => Self::None,
            1.. => Self::Raised,
            _ => Self::Lowered,
        }
    }
}

/// The looks of a text that bear on its meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::documents) struct Style {
    pub(in crate::documents) is_bold: bool,
    pub(in crate::documents) is_italic: bool,
    pub(in crate::documents) is_struck: bool,
    pub(in crate::documents) is_hidden: bool,
    pub(in crate::documents) shift: Shift,
    pub(in crate::documents) font: Option<SignFont>,
}

/// Text of one style. Its signs have been read, so its font no longer counts.
#[derive(Clone, Debug, Default)]
pub(in crate::documents) struct Run {
    pub(super) text: String,
    pub(super) style: Style,
    pub(super) link: Option<Rc<str>>,
    /// Whether it is the mark of a picture with no description.
    is_bare_picture: bool,
}

/// The text of one paragraph.
#[derive(Clone, Debug, Default)]
pub(in crate::documents) struct Runs(pub(super) Vec<Run>);

impl Runs {
    pub(in crate::documents) fn plain(text: &str) -> Self {
        let mut runs = Self::default();
        runs.push(text, Style::default(), None);
        runs
    }

    /// Editors split a run wherever it was edited, so one of the same style joins the last.
    pub(in crate::documents) fn push(&mut self, text: &str, style: Style, link: Option<&Rc<str>>) {
        let signs = style.font.map(|font| font.read(text));
        let (text, style) = (signs.as_deref().unwrap_or(text), Style { font: None, ..style });
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last)
                if last.style == style && last.link.as_ref() == link && !last.is_bare_picture =>
            {
                last.text += text
            }
            _ => {
                self.0.push(Run { text: text.into(), style, link: link.cloned(), ..Run::default() })
            }
        }
    }

    /// Adds what is no part of the sentence, such as a footnote's mark.
    pub(super) fn push_mark(&mut self, mark: &str, around: Style) {
        self.push(mark, Style { is_hidden: around.is_hidden, ..Style::default() }, None);
    }

    /// Adds a picture's description, or else a mark if it is large enough to hold text.
    pub(super) fn push_picture(&mut self, description: &str, size: Option<Size>, around: Style) {
        let is_bare_picture = description.trim().is_empty();
        if !is_bare_picture || size.is_some_and(pictures::may_hold_text) {
            let style = Style { is_hidden: around.is_hidden, ..Style::default() };
            self.0.push(Run {
                text: pictures::mark(description),
                style,
                link: None,
                is_bare_picture,
            });
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.0.iter().all(|run| run.text.trim().is_empty())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::documents) struct Role {
    pub(super) heading: Option<u8>,
    /// A list item's level from 0, and its bullet or number.
    pub(super) item: Option<(usize, String)>,
    pub(super) is_quote: bool,
    pub(super) is_code: bool,
}

impl Role {
    /// What the name of a paragraph's style says. Editors keep these names in every language.
    pub(super) fn of_style(name: &str) -> Self {
        let name = name.trim().to_lowercase().replace("_20_", " ");
        let level = name.strip_prefix("heading").and_then(|it| it.trim().parse().ok());
        Self {
            heading: level.or((name == "title").then_some(1)),
            item: None,
            is_quote: matches!(&*name, "quote" | "intense quote" | "quotations" | "block text"),
            is_code: matches!(
                &*name,
                "source code" | "html preformatted" | "preformatted text" | "code"
            ),
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::documents) enum Block {
    Paragraph(Role, Runs),
    Table(Vec<Vec<Cell>>),
    /// Text in the output's markup already, such as an embedded file's.
    Written(String),
}

impl Block {
    pub(in crate::documents) fn text(text: &str) -> Self {
        Self::Paragraph(Role::default(), Runs::plain(text))
    }

    pub(in crate::documents) fn picture(description: &str, size: Option<Size>) -> Self {
        let mut runs = Runs::default();
        runs.push_picture(description, size, Style::default());
        Self::Paragraph(Role::default(), runs)
    }

    /// A copy for a title or a page's header, where a picture is a logo or a background.
    pub(super) fn without_bare_pictures(&self) -> Self {
        let cell = |cell: &Cell| match cell {
            Cell::Own(blocks) => {
                Cell::Own(blocks.iter().map(Self::without_bare_pictures).collect())
            }
            merged => merged.clone(),
        };
        match self {
            Self::Paragraph(role, Runs(runs)) => {
                let kept = runs.iter().filter(|run| !run.is_bare_picture).cloned();
                Self::Paragraph(role.clone(), Runs(kept.collect()))
            }
            Self::Table(rows) => {
                Self::Table(rows.iter().map(|row| row.iter().map(cell).collect()).collect())
            }
            Self::Written(_) => self.clone(),
        }
    }

    pub(in crate::documents) fn is_blank(&self) -> bool {
        matches!(self, Self::Paragraph(_, runs) if runs.is_blank())
    }
}

#[derive(Clone, Debug)]
pub(in crate::documents) enum Cell {
    Own(Vec<Block>),
    /// The cell above reaches down to here.
    Above,
    /// The cell on the left reaches across to here.
    Left,
}

/// Word's limit is 63. A span is a number in the file, so it must not multiply the table's size.
pub(super) const MOST_COLUMNS: usize = 100;

pub(in crate::documents) fn check_box(is_ticked: bool) -> &'static str {
    if is_ticked { "[x] " } else { "[ ] " }
}

pub(in crate::documents) fn comment(text: &str) -> String {
    format!("[Comment: {}]", crate::markup::one_line(text))
}
