//! The few properties that change what a page says.

use cssparser::{ParseError, Parser, Token, color};

/// No layout puts something that it means to show this many pixels off the page.
const OFF_PAGE: f32 = -999.0;
/// In bytes. Longer generated text is a tooltip or a note for developers.
const LONGEST_CONTENT: usize = 100;

bitflags::bitflags! {
    /// Properties of which only one kind of value matters.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Switches: u32 {
        const INVISIBLE = 1;
        const TRANSPARENT = 1 << 1;
        const NO_FONT_SIZE = 1 << 2;
        const OFF_LEFT = 1 << 3;
        const OFF_TOP = 1 << 4;
        const OFF_RIGHT = 1 << 5;
        const INDENTED_AWAY = 1 << 6;
        const NO_HEIGHT = 1 << 7;
        const NO_MAX_HEIGHT = 1 << 8;
        const NO_WIDTH = 1 << 9;
        const HIDES_OVERFLOW = 1 << 10;
        const CLIPPED = 1 << 11;
        const STRUCK = 1 << 12;
        const RAISED = 1 << 13;
        const LOWERED = 1 << 14;
        const POSITIONED = 1 << 15;
        const HAS_PICTURE = 1 << 16;
        const ANIMATED = 1 << 17;
        const HAS_FONT = 1 << 18;
        const FIXED = 1 << 19;
        // The rest are set on most elements of a sheet, and say something only in a `style` attribute.
        const FADED = 1 << 20;
        const PADDED = 1 << 21;
        const SPACED = 1 << 22;
        const KEEPS_SPACES = 1 << 23;
        const MONOSPACE = 1 << 24;
        const UNSELECTABLE = 1 << 25;
        const STYLES_TEXT = 1 << 26;
    }
}

impl Switches {
    pub(super) const OFF_PAGE: Self = Self::OFF_LEFT.union(Self::OFF_TOP).union(Self::OFF_RIGHT);
    pub(super) const NO_ROOM: Self =
        Self::NO_HEIGHT.union(Self::NO_MAX_HEIGHT).union(Self::NO_WIDTH);
    const OF_SHEETS: Self = Self::from_bits_retain(Self::FADED.bits() - 1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Display {
    None,
    Block,
    Flex,
    Grid,
    Table,
    Row,
    Cell,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Paint {
    Solid(u8, u8, u8),
    Transparent,
    /// A variable, a blend or the like.
    Unknown,
}

pub(super) const WHITE: Paint = Paint::Solid(255, 255, 255);

/// The value of `content`.
#[derive(Clone, Debug, Default)]
pub(super) struct Content {
    pub text: String,
    /// The attribute that is shown, and where in `text`.
    pub attribute: Option<(String, usize)>,
    /// The style of a counter that is shown.
    pub numbering: Option<&'static str>,
}

/// What a rule or an attribute sets. What it leaves alone is `None`, or not among `declared`.
#[derive(Clone, Debug, Default)]
pub(super) struct Declarations {
    pub switches: Switches,
    declared: Switches,
    pub display: Option<Display>,
    pub colour: Option<Paint>,
    pub background: Option<Paint>,
    /// As the `type` of a list, or `1.1` for numbers that include the outer lists'. Empty for none.
    pub numbering: Option<&'static str>,
    /// Zero if the number depends on the screen.
    pub columns: Option<usize>,
    pub content: Option<Box<Content>>,
}

/// The declarations between two braces.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub normal: Declarations,
    pub important: Declarations,
}

impl Block {
    pub(super) fn add(&mut self, name: &str, input: &mut Parser<'_>) {
        let (mut own, mut value) = (Declarations::default(), Value { input, is_important: false });
        if own.read(name, &mut value).is_some() {
            while value.next().is_some() {}
            if value.is_important { &mut self.important } else { &mut self.normal }.overlay(&own);
        }
    }

    /// Drops what counts only in a `style` attribute. `None` if nothing is left.
    pub(super) fn for_sheet(mut self) -> Option<Self> {
        for part in [&mut self.normal, &mut self.important] {
            part.switches &= Switches::OF_SHEETS;
            part.declared &= Switches::OF_SHEETS;
        }
        (!self.normal.is_empty() || !self.important.is_empty()).then_some(self)
    }
}

impl Declarations {
    fn is_empty(&self) -> bool {
        self.declared.is_empty()
            && (self.display, self.colour, self.background) == (None, None, None)
            && (self.numbering, self.columns) == (None, None)
            && self.content.is_none()
    }

    /// Whether these could change an element's text by themselves. Others only qualify or undo such.
    pub(super) fn is_telling(&self) -> bool {
        let telling = Switches::INVISIBLE
            | Switches::TRANSPARENT
            | Switches::NO_FONT_SIZE
            | Switches::OFF_PAGE
            | Switches::NO_ROOM
            | Switches::CLIPPED
            | Switches::STRUCK
            | Switches::RAISED
            | Switches::LOWERED;
        self.switches.intersects(telling)
            || self
                .display
                .is_some_and(|it| !matches!(it, Display::Block | Display::Flex | Display::Other))
            || self.colour.is_some_and(|it| {
                it == WHITE || (it != Paint::Unknown && Some(it) == self.background)
            })
            || self.numbering.is_some_and(|it| !it.is_empty())
            || self.columns > Some(1)
            || self.content.as_ref().is_some_and(|it| it.says_something())
    }

    /// Whether these set an element apart from its neighbours, or its children from each other.
    pub(super) fn is_spacing(&self) -> bool {
        matches!(self.display, Some(Display::Block | Display::Flex))
    }

    /// Lets `later` override these.
    pub(super) fn overlay(&mut self, later: &Self) {
        self.switches = (self.switches - later.declared) | later.switches;
        self.declared |= later.declared;
        self.display = later.display.or(self.display);
        self.colour = later.colour.or(self.colour);
        self.background = later.background.or(self.background);
        self.numbering = later.numbering.or(self.numbering);
        self.columns = later.columns.or(self.columns);
        if later.content.is_some() {
            self.content.clone_from(&later.content);
        }
    }

    pub(super) fn has(&self, any: Switches) -> bool {
        self.switches.intersects(any)
    }

    fn set(&mut self, switch: Switches, is_on: bool) {
        self.declared |= switch;
        self.switches.set(switch, is_on);
    }

    /// `None` if the property is of no interest, or has no value.
    fn read(&mut self, name: &str, value: &mut Value<'_, '_>) -> Option<()> {
        if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return self.read(&name.to_ascii_lowercase(), value);
        }
        match name {
            "display" => self.display = Some(display(&value.keyword()?)),
            "visibility" => self.set(Switches::INVISIBLE, value.has(&["hidden", "collapse"])),
            "opacity" => {
                let opacity = value.number().unwrap_or(1.0);
                self.set(Switches::TRANSPARENT, opacity <= 0.0);
                self.set(Switches::FADED, opacity > 0.0 && opacity <= 0.6);
            }
            "font-size" => {
                self.set(Switches::NO_FONT_SIZE, value.is_at_most(0.0));
                self.set(Switches::STYLES_TEXT, true);
            }
            "left" => self.set(Switches::OFF_LEFT, value.is_at_most(OFF_PAGE)),
            "top" => self.set(Switches::OFF_TOP, value.is_at_most(OFF_PAGE)),
            "right" => self.set(Switches::OFF_RIGHT, value.is_at_most(OFF_PAGE)),
            "text-indent" => self.set(Switches::INDENTED_AWAY, value.is_at_most(OFF_PAGE)),
            "height" => self.set(Switches::NO_HEIGHT, value.is_a_pixel_at_most()),
            "max-height" => self.set(Switches::NO_MAX_HEIGHT, value.is_a_pixel_at_most()),
            "width" => self.set(Switches::NO_WIDTH, value.is_a_pixel_at_most()),
            "overflow" => self.set(Switches::HIDES_OVERFLOW, value.has(&["hidden"])),
            "clip" | "clip-path" => self.set(
                Switches::CLIPPED,
                matches!(value.next()?, Token::Function(it) if matches!(&*it, "rect" | "inset")),
            ),
            "text-decoration" | "text-decoration-line" => {
                self.set(Switches::STRUCK, value.has(&["line-through"]))
            }
            "vertical-align" | "font-variant-position" => {
                let keyword = value.keyword().unwrap_or_default();
                self.set(Switches::RAISED, keyword == "super");
                self.set(Switches::LOWERED, keyword == "sub");
            }
            "position" => {
                let keyword = value.keyword().unwrap_or_default();
                self.set(Switches::POSITIONED, keyword == "absolute" || keyword == "fixed");
                self.set(Switches::FIXED, keyword == "fixed");
            }
            "color" => {
                self.colour = Some(paint(&value.next()?, value.input).unwrap_or(Paint::Unknown));
                self.set(Switches::STYLES_TEXT, true);
            }
            "background" | "background-color" | "background-image" => {
                self.read_background(name, value)
            }
            "list-style" | "list-style-type" => {
                self.numbering = Some(
                    std::iter::from_fn(|| value.keyword())
                        .find_map(|it| numbering(&it))
                        .unwrap_or_default(),
                );
            }
            "grid-template-columns" => self.columns = Some(columns(value).unwrap_or(0)),
            "content" => self.content = Some(Box::new(content(value))),
            "font-family" | "font" => {
                self.set(Switches::MONOSPACE, value.has(&["monospace", "ui-monospace"]));
                self.set(Switches::HAS_FONT | Switches::STYLES_TEXT, true);
            }
            "font-weight" | "letter-spacing" => self.set(Switches::STYLES_TEXT, true),
            "white-space" => self.set(Switches::KEEPS_SPACES, value.keyword()?.starts_with("pre")),
            "user-select" => self.set(Switches::UNSELECTABLE, value.has(&["none"])),
            "float" if value.has(&["right"]) => self.set(Switches::SPACED, true),
            "margin-left" | "margin-right" | "padding-left" | "padding-right"
                if !value.is_at_most(0.0) =>
            {
                self.set(Switches::SPACED, true);
            }
            "padding" | "padding-top" | "padding-bottom" => self.set(Switches::PADDED, true),
            "transition" | "transition-property" | "transform" | "animation" | "will-change" => {
                self.set(Switches::ANIMATED, true)
            }
            _ => return None,
        }
        Some(())
    }

    fn read_background(&mut self, name: &str, value: &mut Value<'_, '_>) {
        let (mut colour, mut has_picture) = (Paint::Transparent, false);
        while let Some(token) = value.next() {
            match paint(&token, value.input) {
                Some(paint) => colour = paint,
                None => has_picture |= matches!(token, Token::Function(_) | Token::UnquotedUrl(_)),
            }
        }
        if name != "background-image" {
            self.background = Some(if has_picture { Paint::Unknown } else { colour });
        }
        if name != "background-color" {
            self.set(Switches::HAS_PICTURE, has_picture);
        }
    }
}

impl Content {
    /// Punctuation and the private glyphs of icon fonts only decorate.
    pub(super) fn says_something(&self) -> bool {
        let is_meaningful = |c: char| {
            c.is_alphanumeric() || crate::html::text::is_currency(c) || "%✓✔✗✘★☆▲▼".contains(c)
        };
        self.attribute.is_some() || self.numbering.is_some() || self.text.contains(is_meaningful)
    }
}

/// The tokens of a value, less its `!important`.
struct Value<'p, 'i> {
    input: &'p mut Parser<'i>,
    is_important: bool,
}

impl<'i> Value<'_, 'i> {
    fn next(&mut self) -> Option<Token<'i>> {
        let token = self.input.next().ok()?.clone();
        self.is_important |= token == Token::Delim('!');
        (!self.is_important).then_some(token)
    }

    /// The next word, in lower case.
    fn keyword(&mut self) -> Option<String> {
        std::iter::from_fn(|| self.next()).find_map(|it| {
            if let Token::Ident(word) = it { Some(word.to_ascii_lowercase()) } else { None }
        })
    }

    fn has(&mut self, keywords: &[&str]) -> bool {
        let is_wanted = |it| matches!(it, Token::Ident(word) if keywords.iter().any(|it| word.eq_ignore_ascii_case(it)));
        std::iter::from_fn(|| self.next()).any(is_wanted)
    }

    fn number(&mut self) -> Option<f32> {
        match self.next()? {
            Token::Number { value, .. } | Token::Dimension { value, .. } => Some(value),
            Token::Percentage { unit_value, .. } => Some(unit_value),
            _ => None,
        }
    }

    fn is_at_most(&mut self, limit: f32) -> bool {
        self.number().is_some_and(|number| number <= limit)
    }

    fn is_a_pixel_at_most(&mut self) -> bool {
        match self.next() {
            Some(Token::Dimension { value, unit, .. }) => {
                value <= 0.0 || (value <= 1.0 && &*unit == "px")
            }
            Some(Token::Number { value, .. }) => value <= 0.0,
            _ => false,
        }
    }
}

fn display(keyword: &str) -> Display {
    match keyword {
        "none" => Display::None,
        "block" => Display::Block,
        "flex" | "inline-flex" => Display::Flex,
        "grid" | "inline-grid" => Display::Grid,
        "table" => Display::Table,
        "table-row" => Display::Row,
        "table-cell" => Display::Cell,
        _ => Display::Other,
    }
}

/// The `type` of a list that a counter style amounts to. Classes go by the same names.
pub(in crate::html) fn numbering(style: &str) -> Option<&'static str> {
    match style {
        "lower-alpha" | "lower-latin" | "loweralpha" => Some("a"),
        "upper-alpha" | "upper-latin" | "upperalpha" => Some("A"),
        "lower-roman" | "lowerroman" => Some("i"),
        "upper-roman" | "upperroman" => Some("I"),
        "decimal" | "decimal-leading-zero" => Some("1"),
        _ => None,
    }
}

/// The arguments of the function that was just read.
fn arguments<'i>(input: &mut Parser<'i>) -> Vec<Token<'i>> {
    let read = |inner: &mut Parser<'i>| {
        let tokens = std::iter::from_fn(|| inner.next().ok().cloned());
        Ok::<_, ParseError<()>>(
            tokens.filter(|it| !matches!(it, Token::Comma | Token::Delim('/'))).collect(),
        )
    };
    input.parse_nested_block(read).unwrap_or_default()
}

/// `None` if `token` is no colour.
fn paint<'i>(token: &Token<'i>, input: &mut Parser<'i>) -> Option<Paint> {
    let with_alpha = |red, green, blue, alpha: f32| match alpha {
        1.0.. => Paint::Solid(red, green, blue),
        ..=0.0 => Paint::Transparent,
        _ => Paint::Unknown,
    };
    match token {
        Token::Hash(digits) | Token::IDHash(digits) => color::parse_hash_color(digits.as_bytes())
            .ok()
            .map(|(r, g, b, a)| with_alpha(r, g, b, a)),
        Token::Ident(name) if name.eq_ignore_ascii_case("currentcolor") => Some(Paint::Unknown),
        Token::Ident(name) => {
            color::parse_named_color(name).ok().map(|(r, g, b)| Paint::Solid(r, g, b))
        }
        Token::Function(name) if name.starts_with("rgb") => {
            let number = |it: &Token<'_>| {
                if let Token::Number { value, .. } = *it { Some(value) } else { None }
            };
            Some(match arguments(input).iter().map(number).collect::<Option<Vec<_>>>().as_deref() {
                Some(&[r, g, b]) => Paint::Solid(r as u8, g as u8, b as u8),
                Some(&[r, g, b, alpha]) => with_alpha(r as u8, g as u8, b as u8, alpha),
                _ => Paint::Unknown,
            })
        }
        _ => None,
    }
}

/// How many tracks a grid has, unless that depends on the screen or on a variable.
fn columns(value: &mut Value<'_, '_>) -> Option<usize> {
    let mut count = 0_usize;
    while let Some(token) = value.next() {
        count = count.saturating_add(match token {
            Token::Function(name) if &*name == "repeat" => {
                match arguments(value.input).as_slice() {
                    [Token::Number { int_value, .. }, tracks @ ..] => {
                        usize::try_from((*int_value)?).ok()?.saturating_mul(tracks.len())
                    }
                    _ => return None,
                }
            }
            Token::Function(name) if &*name == "var" => return None,
            Token::SquareBracketBlock => 0,
            _ => 1,
        });
    }
    Some(count)
}

fn content(value: &mut Value<'_, '_>) -> Content {
    let mut content = Content::default();
    // What follows a slash is for screen readers.
    while let Some(token) = value.next().filter(|it| *it != Token::Delim('/')) {
        match token {
            Token::QuotedString(text) if content.text.len() + text.len() <= LONGEST_CONTENT => {
                content.text.push_str(&text)
            }
            Token::Function(name) => match (&*name, arguments(value.input).as_slice()) {
                ("attr", [Token::Ident(name), ..]) => {
                    content.attribute = Some((name.to_string(), content.text.len()))
                }
                ("counter", [_, Token::Ident(style)]) => content.numbering = numbering(style),
                ("counter", _) if content.numbering.is_none() => content.numbering = Some("1"),
                ("counter" | "counters", _) => content.numbering = Some("1.1"),
                _ => {}
            },
            _ => {}
        }
    }
    content
}
