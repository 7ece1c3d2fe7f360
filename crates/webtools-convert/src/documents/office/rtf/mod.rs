//! RTF: groups that inherit their state, and control words that change it.

mod tokens;

use std::collections::HashMap;

use encoding_rs::Encoding;
use tokens::{Token, tokens};

use super::lengths::TWIPS_PER_POINT;
use super::model::{Role, Shift, Style, check_box};
use super::story::{CellShape, Story};
use super::writer::Writer;
use crate::documents::bytes::code_page;
use crate::documents::symbols::SignFont;
use crate::documents::{is_placeholder_title, too_complex};
use crate::{Converted, Error, Input};

const DEEPEST: usize = 1000;
const BYTES_PER_TOKEN: u64 = 20;

/// Groups that hold no text to show.
const SKIPPED: &str = "colortbl objdata shprslt nonshppict listtable listoverridetable revtbl \
                       author operator keywords doccomm subject company manager category comment \
                       pn xe tc nonesttables ftnsep ftnsepc aftnsep aftnsepc filetbl";
/// Groups that a reader may pass over, and that we read.
const KNOWN: &str = "fldinst formfield ffl shpinst shptxt do dptxbxtext annotation ud footnote nesttableprops cs \
                     shppict";

/// Where the text of a group goes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Destination {
    #[default]
    Text,
    Nowhere,
    Fonts,
    Styles,
    Title,
    Marker,
    Choice,
    /// A picture's data or a shape's property, which may be a picture.
    Drawing,
}

/// What is done when a group ends.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Footnote,
    Comment,
    TextBox,
    Margin(&'static str),
    Field,
    Instruction,
    FormField,
    Choice,
    Picture,
}

#[derive(Clone, Copy, Default)]
struct State {
    destination: Destination,
    ending: Option<Ending>,
    style: Style,
    is_deleted: bool,
    font: i32,
    /// How many characters after `\u` stand in for it, less the usual one.
    further_substitutes: i32,
    paragraph: Paragraph,
}

#[derive(Clone, Copy, Default)]
struct Paragraph {
    style: i32,
    outline_level: Option<u8>,
    list_level: usize,
    is_in_table: bool,
}

#[derive(Default)]
struct FormField {
    kind: i32,
    result: Option<i32>,
    default: i32,
    choices: Vec<String>,
}

#[derive(Default)]
struct Reader {
    state: State,
    outer: Vec<State>,
    story: Story,
    outer_stories: Vec<Story>,
    encoding: Option<&'static Encoding>,
    default_font: i32,
    fonts: HashMap<i32, (Option<&'static Encoding>, Option<SignFont>)>,
    roles: HashMap<i32, Role>,
    /// Text that is not yet decoded, and a surrogate that awaits its pair.
    bytes: Vec<u8>,
    units: Vec<u16>,
    substitutes: i32,
    /// The text of a destination that is not the document's.
    collected: String,
    title: String,
    marker: String,
    form_field: FormField,
    shapes: Vec<CellShape>,
    shape: CellShape,
    /// The open picture's width and height in twips, and their scales in percent.
    picture_size: [i32; 2],
    picture_scale: [i32; 2],
    is_optional: bool,
}

pub(in crate::documents) fn read(input: &Input<'_>) -> Result<Converted, Error> {
    let (mut reader, mut writer, mut held) = (Reader::default(), Writer::new(input), 0);
    for token in tokens(input.bytes) {
        if !matches!(token, Token::Byte(_)) {
            reader.flush(matches!(token, Token::Word("u", _)));
            let destination = reader.state.destination;
            held += u64::from(!matches!(destination, Destination::Nowhere | Destination::Drawing));
        }
        match token {
            Token::Open if reader.outer.len() == DEEPEST => {
                return Err(too_complex("its groups nest too deeply"));
            }
            Token::Open => {
                reader.outer.push(reader.state);
                (reader.state.ending, reader.substitutes) = (None, 0);
            }
            Token::Close => reader.close(&mut writer),
            _ if reader.state.destination == Destination::Nowhere
                && !matches!(token, Token::Word("ud", _)) => {}
            Token::Byte(_) if reader.state.destination == Destination::Drawing => {}
            Token::Byte(_) if reader.substitutes > 0 => reader.substitutes -= 1,
            Token::Byte(byte) => reader.bytes.push(byte),
            Token::Symbol(b'*') => reader.is_optional = true,
            Token::Symbol(b'~') => reader.sign(" "),
            Token::Symbol(b'_') => reader.sign("-"),
            Token::Symbol(_) => {}
            Token::Word(word, number) => reader.word(word, number),
        }
        if reader.outer_stories.is_empty() && !reader.story.blocks.is_empty() {
            writer.write(&std::mem::take(&mut reader.story.blocks));
            input.checkpoint()?;
            held = 0;
        } else if held * BYTES_PER_TOKEN > input.memory_bytes {
            return Err(too_complex(format_args!(
                "it needs more than {} bytes of memory",
                input.memory_bytes
            )));
        }
    }
    reader.flush(false);
    // A file that is cut short leaves its groups open.
    while !reader.outer.is_empty() {
        reader.close(&mut writer);
    }
    writer.write(&reader.story.finish());
    let document = writer.finish();
    Ok(Converted {
        title: Some(reader.title).filter(|it| !is_placeholder_title(it)).or(document.title),
        ..document
    })
}

impl Reader {
    fn flush(&mut self, more_units_follow: bool) {
        // A surrogate pair comes as two units, which must be decoded together.
        let may_go_on = more_units_follow && self.bytes.is_empty();
        if !may_go_on && !self.units.is_empty() {
            let text = String::from_utf16_lossy(&std::mem::take(&mut self.units));
            self.text(&text);
        }
        if !self.bytes.is_empty() {
            let (own, signs) = self.fonts.get(&self.state.font).copied().unwrap_or_default();
            let (bytes, encoding) = (
                std::mem::take(&mut self.bytes),
                own.or(self.encoding).unwrap_or(encoding_rs::WINDOWS_1252),
            );
            let text = if signs.is_some() {
                encoding_rs::mem::decode_latin1(&bytes)
            } else {
                encoding.decode_without_bom_handling(&bytes).0
            };
            self.text(&text);
        }
    }

    fn text(&mut self, text: &str) {
        let font = self.fonts.get(&self.state.font).and_then(|font| font.1);
        match self.state.destination {
            Destination::Text if !self.state.is_deleted => {
                self.story.push(text, Style { font, ..self.state.style })
            }
            Destination::Text | Destination::Nowhere | Destination::Drawing => {}
            Destination::Title => self.title += text,
            Destination::Marker if font.is_some() => self.marker = "-".into(),
            Destination::Marker => self.marker += text,
            Destination::Choice => self.collected += text,
            // Each entry of these tables ends with a semicolon.
            Destination::Fonts | Destination::Styles => {
                self.collected += text;
                let Some(name) = self.collected.trim_end().strip_suffix(';') else { return };
                if self.state.destination == Destination::Fonts {
                    self.fonts.entry(self.state.font).or_default().1 = SignFont::named(name);
                } else {
                    self.roles
                        .entry(self.state.paragraph.style)
                        .or_insert_with(|| Role::of_style(name));
                }
                self.collected.clear();
            }
        }
    }

    /// A character that is the same in every font.
    fn sign(&mut self, sign: &str) {
        let font = std::mem::replace(&mut self.state.font, -1);
        self.text(sign);
        self.state.font = font;
    }

    fn close(&mut self, writer: &mut Writer<'_>) {
        let State { ending, style, .. } =
            std::mem::replace(&mut self.state, self.outer.pop().unwrap_or_default());
        self.substitutes = 0;
        match ending {
            None => {}
            Some(Ending::Field) => self.story.end_field(style),
            Some(Ending::Instruction) => self.story.fields.separate(),
            Some(Ending::Choice) => {
                self.form_field.choices.push(std::mem::take(&mut self.collected))
            }
            Some(Ending::Picture) if self.state.is_deleted => {}
            Some(Ending::Picture) => {
                let side = |nth: usize| {
                    f64::from(self.picture_size[nth]) * f64::from(self.picture_scale[nth])
                        / (100.0 * TWIPS_PER_POINT)
                };
                self.story.runs.push_picture("", Some([side(0), side(1)]), style);
            }
            Some(Ending::FormField) => {
                let FormField { kind, result, default, choices } =
                    std::mem::take(&mut self.form_field);
                // The result 25 means that the default stands.
                let value = result.filter(|it| *it != 25).unwrap_or(default);
                let choice = choices.get(value as usize).map_or("", String::as_str);
                self.story
                    .runs
                    .push_mark(if kind == 1 { check_box(value == 1) } else { choice }, style);
            }
            Some(ending) => {
                let mut blocks = std::mem::replace(
                    &mut self.story,
                    self.outer_stories.pop().unwrap_or_default(),
                )
                .finish();
                match ending {
                    Ending::Footnote => {
                        self.story.runs.push_mark(&writer.footnote(&blocks), self.state.style)
                    }
                    Ending::Margin(kind) => writer.margin(kind, &blocks),
                    Ending::Comment => writer.comment(&blocks),
                    _ => self.story.anchored.append(&mut blocks),
                }
            }
        }
    }

    fn open_story(&mut self, ending: Ending) {
        if self.state.ending.is_none() {
            self.outer_stories.push(std::mem::take(&mut self.story));
            self.state = State {
                ending: Some(ending),
                style: Style::default(),
                paragraph: Paragraph::default(),
                ..self.state
            };
        }
    }

    fn role(&mut self) -> Role {
        let Paragraph { style, outline_level, list_level, .. } = self.state.paragraph;
        let mut role = self.roles.get(&style).cloned().unwrap_or_default();
        role.heading = outline_level.map_or(role.heading, |level| (level < 9).then(|| level + 1));
        let marker = std::mem::take(&mut self.marker);
        let marker = if marker.contains(char::is_alphanumeric) && marker.trim() != "o" {
            marker.trim()
        } else {
            &"-"[..marker.trim().len().min(1)]
        };
        role.item = (!marker.is_empty()).then(|| (list_level, marker.to_owned()));
        role
    }

    fn word(&mut self, word: &str, number: Option<i32>) {
        let is_listed = |list: &str| list.split_whitespace().any(|it| it == word);
        if std::mem::take(&mut self.is_optional) && !is_listed(KNOWN) {
            self.state.destination = Destination::Nowhere;
            return;
        }
        let (value, is_on) = (number.unwrap_or(0), number != Some(0));
        let (state, mut ending) = (&mut self.state, None);
        match word {
            "u" => {
                self.units.push(value as u16);
                self.substitutes = state.further_substitutes.saturating_add(1);
            }
            "uc" => state.further_substitutes = value.saturating_sub(1),
            "f" => state.font = value,
            "plain" => {
                (state.style, state.is_deleted, state.font) =
                    (Style::default(), false, self.default_font)
            }
            "b" => state.style.is_bold = is_on,
            "i" => state.style.is_italic = is_on,
            "strike" | "striked" => state.style.is_struck = is_on,
            "v" => state.style.is_hidden = is_on,
            "deleted" => state.is_deleted = is_on,
            "super" | "sub" | "nosupersub" => {
                state.style.shift = Shift::of(i32::from(word == "super") - i32::from(word == "sub"))
            }
            "up" | "dn" if number.is_none_or(|it| it > 3) => {
                state.style.shift = Shift::of(if word == "up" { 1 } else { -1 })
            }
            "pard" => state.paragraph = Paragraph::default(),
            "s" => state.paragraph.style = value,
            "cs" if state.destination == Destination::Styles => {
                state.destination = Destination::Nowhere
            }
            "outlinelevel" => state.paragraph.outline_level = u8::try_from(value).ok(),
            "ilvl" => state.paragraph.list_level = value.max(0) as usize,
            "intbl" => state.paragraph.is_in_table = true,
            "par" | "sect" | "cell" | "nestcell" | "row"
                if state.destination != Destination::Text => {}
            "par" | "sect" | "nestcell" => {
                let (is_in_table, role) = (state.paragraph.is_in_table, self.role());
                self.story.end_paragraph(role, is_in_table);
            }
            "cell" => {
                let role = self.role();
                self.story.end_cell(role);
            }
            "row" => self.story.end_row(&self.shapes),
            "trowd" => self.shapes.clear(),
            "clvmrg" => self.shape.continues_above = true,
            "clmrg" => self.shape.continues_left = true,
            "cellx" => {
                self.shapes.push(CellShape { right_edge: value, ..std::mem::take(&mut self.shape) })
            }
            "ansicpg" => self.encoding = Some(code_page(value as usize)),
            "mac" => self.encoding = Some(encoding_rs::MACINTOSH),
            "deff" => (self.default_font, state.font) = (value, value),
            "fcharset" => self.fonts.entry(state.font).or_default().0 = charset(value),
            "fonttbl" => state.destination = Destination::Fonts,
            "stylesheet" => state.destination = Destination::Styles,
            "title" => state.destination = Destination::Title,
            "listtext" | "pntext" => state.destination = Destination::Marker,
            // The same text comes twice, the second time in Unicode.
            "upr" => state.destination = Destination::Nowhere,
            "ud" => {
                state.destination =
                    self.outer.iter().rev().nth(1).map(|it| it.destination).unwrap_or_default()
            }
            "field" if state.ending.is_none() => {
                self.story.fields.begin();
                ending = Some(Ending::Field);
            }
            "sp" => state.destination = Destination::Drawing,
            "pict" => {
                (state.destination, ending) = (Destination::Drawing, Some(Ending::Picture));
                (self.picture_size, self.picture_scale) = ([0; 2], [100; 2]);
            }
            "picwgoal" | "pichgoal" => self.picture_size[usize::from(word == "pichgoal")] = value,
            "picscalex" | "picscaley" => {
                self.picture_scale[usize::from(word == "picscaley")] = value
            }
            "fldinst" => ending = Some(Ending::Instruction),
            "formfield" => ending = Some(Ending::FormField),
            "ffl" => (state.destination, ending) = (Destination::Choice, Some(Ending::Choice)),
            "fftype" => self.form_field.kind = value,
            "ffres" => self.form_field.result = number,
            "ffdefres" => self.form_field.default = value,
            "footnote" => self.open_story(Ending::Footnote),
            "annotation" => self.open_story(Ending::Comment),
            "shptxt" | "dptxbxtext" => self.open_story(Ending::TextBox),
            "header" | "headerl" | "headerr" | "headerf" => {
                self.open_story(Ending::Margin("Page header"))
            }
            "footer" | "footerl" | "footerr" | "footerf" => {
                self.open_story(Ending::Margin("Page footer"))
            }
            _ if let Some(sign) = sign_named(word) => self.sign(sign),
            // A destination's name is the first word of its group, and has no number.
            _ if number.is_none() && is_listed(SKIPPED) => state.destination = Destination::Nowhere,
            _ => {}
        }
        self.state.ending = self.state.ending.or(ending);
    }
}

fn sign_named(word: &str) -> Option<&'static str> {
    Some(match word {
        "line" | "page" => "\n",
        "tab" => "\t",
        "emdash" => "—",
        "endash" => "–",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        "emspace" | "enspace" | "qmspace" => " ",
        _ => return None,
    })
}

/// The encoding of a font's character set, unless that is the document's.
fn charset(number: i32) -> Option<&'static Encoding> {
    let pages = [
        (77, 10000),
        (128, 932),
        (129, 949),
        (134, 936),
        (136, 950),
        (161, 1253),
        (162, 1254),
        (163, 1258),
        (177, 1255),
        (178, 1256),
        (186, 1257),
        (204, 1251),
        (222, 874),
        (238, 1250),
    ];
    pages.into_iter().find(|it| it.0 == number).map(|(_, page)| code_page(page))
}
