//! Splits HTML into tags and text, borrowing from the source.
//!
//! html5ever's own tokenizer copies every byte and compares each attribute with all before it.
//! Most bytes of a page are scripts, styles and attributes that nobody reads, so this one jumps
//! over them with `memchr` and keeps only the attributes in [`Attr`].

use memchr::{memchr, memchr_iter, memmem};

use super::tags::Tag;
use crate::html::attr::{Attr, Attribute};

/// A parent's attributes are read again for each child, so their length must be bounded. An address
/// that is cut here is already too long to be written.
const LONGEST_VALUE: usize = 4000;

#[derive(Debug)]
pub(in crate::html) enum Token<'a> {
    /// Text with its character references still encoded.
    Text(&'a str),
    /// The inside of a CDATA section.
    Literal(&'a str),
    Start(StartTag<'a>),
    End(Tag<'a>),
}

#[derive(Debug)]
pub(in crate::html) struct StartTag<'a> {
    pub tag: Tag<'a>,
    /// The attributes as written. [`Scanner::attributes`] has them parsed.
    pub source: &'a str,
    pub self_closing: bool,
}

pub(in crate::html) struct Scanner<'a> {
    html: &'a str,
    at: usize,
    xml: bool,
    attributes: Vec<Attribute<'a>>,
}

impl<'a> Scanner<'a> {
    pub(in crate::html) fn new(html: &'a str, xml: bool) -> Self {
        Self { html, at: 0, xml, attributes: Vec::new() }
    }

    /// The known attributes of the latest tag, each name once.
    pub(in crate::html) fn attributes(&self) -> &[Attribute<'a>] {
        &self.attributes
    }

    /// What has not been scanned yet.
    pub(super) fn rest(&self) -> &'a str {
        &self.html[self.at..]
    }

    /// Takes everything up to the end tag of an element whose content is not markup.
    pub(in crate::html) fn raw_text(&mut self, name: &str) -> &'a str {
        let rest = &self.html[self.at..];
        // Old pages write one script from another inside `<!-- -->`, and its end tag ends nothing.
        let (mut in_comment_since, mut in_written_script) = (None, false);
        for at in memchr_iter(b'<', rest.as_bytes()) {
            let after = &rest.as_bytes()[at + 1..];
            let closes = after.first() == Some(&b'/') && starts_with_name(&after[1..], name);
            if let Some(since) = in_comment_since {
                let ended = rest[since..at].contains("-->");
                in_comment_since = (!ended).then_some(at);
                in_written_script &= !ended;
            }
            if closes && !std::mem::take(&mut in_written_script) {
                self.at += at;
                self.skip_past(">");
                return &rest[..at];
            } else if name == "script" && after.starts_with(b"!--") {
                in_comment_since = Some(at);
            } else if !closes && in_comment_since.is_some() && starts_with_name(after, name) {
                in_written_script = true;
            }
        }
        self.at = self.html.len();
        rest
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.html.as_bytes().get(self.at + ahead).copied()
    }

    #[inline]
    fn take_run(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.html[self.at..];
        let length = rest.bytes().position(|byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Moves beyond the next `end`, and gives what stood before it.
    #[inline]
    fn skip_past(&mut self, end: &str) -> &'a str {
        let rest = &self.html[self.at..];
        let found = match end.as_bytes() {
            [byte] => memchr(*byte, rest.as_bytes()),
            bytes => memmem::find(rest.as_bytes(), bytes),
        };
        self.at += found.map_or(rest.len(), |at| at + end.len());
        &rest[..found.unwrap_or(rest.len())]
    }

    fn skip_comment(&mut self) {
        let rest = &self.html.as_bytes()[self.at + 2..];
        let closes =
            |&at: &usize| rest[..at].ends_with(b"--") || (at >= 5 && rest[..at].ends_with(b"--!"));
        self.at += 2 + memchr_iter(b'>', rest).find(closes).map_or(rest.len(), |at| at + 1);
    }

    fn text(&mut self) -> &'a str {
        let rest = &self.html[self.at..];
        let opens_markup = |&at: &usize| at > 0 && opens_markup(&rest.as_bytes()[at..]);
        let length = memchr_iter(b'<', rest.as_bytes()).find(opens_markup).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Reads from a tag's name to its `>`. A tag that the source ends in is no tag.
    fn tag(&mut self) -> Option<StartTag<'a>> {
        let tag = Tag::named(self.take_run(|byte| !ends_name(byte)));
        self.attributes.clear();
        let (start, mut has_others) = (self.at, false);
        loop {
            let gap = self.take_run(|byte| byte.is_ascii_whitespace() || byte == b'/');
            if self.peek(0)? == b'>' {
                let source = &self.html[start..self.at];
                self.at += 1;
                if has_others {
                    let value = &source[..source.floor_char_boundary(LONGEST_VALUE)];
                    self.attributes.push(Attribute { name: Attr::Others, value });
                }
                return Some(StartTag { tag, source, self_closing: gap.ends_with('/') });
            }
            has_others |= self.attribute().is_none();
        }
    }

    fn name_and_value(&mut self) -> (&'a str, &'a str) {
        let start = self.at;
        self.at += usize::from(self.peek(0) == Some(b'='));
        self.take_run(|byte| !ENDS_ATTRIBUTE_NAME[usize::from(byte)]);
        let name = &self.html[start..self.at];
        // Nearly every attribute is written in this one way.
        if self.html.as_bytes()[self.at..].starts_with(b"=\"") {
            self.at += 2;
            return (name, self.skip_past("\""));
        }
        self.take_run(|byte| byte.is_ascii_whitespace());
        (name, if self.peek(0) == Some(b'=') { self.value() } else { "" })
    }

    /// `None` if its name is unknown.
    fn attribute(&mut self) -> Option<()> {
        let (name, value) = self.name_and_value();
        let name = Attr::named(name)?;
        if self.attributes.iter().all(|earlier| earlier.name != name)
            // Half a formula is worse than none, as another copy may be whole.
            && (name != Attr::Tex || value.len() <= LONGEST_VALUE)
        {
            let is_cut = value.len() > LONGEST_VALUE && name != Attr::SrcDoc;
            let value =
                if is_cut { &value[..value.floor_char_boundary(LONGEST_VALUE)] } else { value };
            self.attributes.push(Attribute { name, value });
        }
        Some(())
    }

    fn value(&mut self) -> &'a str {
        self.at += 1;
        self.take_run(|byte| byte.is_ascii_whitespace());
        let quote = match self.peek(0) {
            Some(b'"') => "\"",
            Some(b'\'') => "'",
            _ => return self.take_run(|byte| !byte.is_ascii_whitespace() && byte != b'>'),
        };
        self.at += 1;
        self.skip_past(quote)
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            match &self.html.as_bytes()[self.at..] {
                [] => return None,
                rest if !opens_markup(rest) => return Some(Token::Text(self.text())),
                [_, letter, ..] if letter.is_ascii_alphabetic() => {
                    self.at += 1;
                    return self.tag().map(Token::Start);
                }
                [_, b'/', letter, ..] if letter.is_ascii_alphabetic() => {
                    self.at += 2;
                    return self.tag().map(|it| Token::End(it.tag));
                }
                rest if rest.starts_with(b"<!--") => self.skip_comment(),
                rest if self.xml && rest.starts_with(b"<![CDATA[") => {
                    self.at += "<![CDATA[".len();
                    return Some(Token::Literal(self.skip_past("]]>")));
                }
                _ => _ = self.skip_past(">"),
            }
        }
    }
}

/// The tag, the name and the value as written of every attribute in `html`, known to [`Attr`] or
/// not. This scans the source again, so it is for the rare page that needs it.
pub(in crate::html) fn every_attribute(html: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let mut page = Scanner::new(html, false);
    let tags = std::iter::from_fn(move || {
        let start =
            page.find_map(|token| if let Token::Start(it) = token { Some(it) } else { None })?;
        if matches!(start.tag.name, "script" | "style") && !start.self_closing {
            page.raw_text(start.tag.name);
        }
        Some(start)
    });
    tags.flat_map(|it| {
        attributes_of(it.source).map(move |(name, value)| (it.tag.name, name, value))
    })
}

/// The name and the value as written of each attribute in a [`StartTag::source`].
pub(in crate::html) fn attributes_of(source: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut source = Scanner::new(source, false);
    std::iter::from_fn(move || {
        source.take_run(|byte| byte.is_ascii_whitespace() || byte == b'/');
        source.peek(0)?;
        Some(source.name_and_value())
    })
}

fn opens_markup(bytes: &[u8]) -> bool {
    matches!(bytes, [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'!' | b'?', ..] | [b'<', b'/', _, ..])
}

const ENDS_ATTRIBUTE_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte as usize] = ends_name(byte) || byte == b'=';
        byte += 1;
    }
    table
};

const fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'/' || byte == b'>'
}

fn starts_with_name(bytes: &[u8], name: &str) -> bool {
    bytes.get(name.len()).is_some_and(|&next| ends_name(next))
        && bytes[..name.len()].eq_ignore_ascii_case(name.as_bytes())
}
