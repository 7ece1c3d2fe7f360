//! Our scanner and our builder against html5ever, which follows the standard to the letter.

use std::cell::RefCell;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{self, BufferQueue, TagKind, TokenSink, TokenSinkResult, Tokenizer};

use super::scan::{Scanner, StartTag, Token};
use super::{Builder, DirectBuilder, Noscript, Parser, StandardBuilder};
use crate::Input;
use crate::html::attr::Attr;
use crate::html::dom::Node;

#[derive(Debug, PartialEq)]
enum Seen {
    Text(String),
    Start { name: String, attributes: Vec<(Attr, String)>, self_closing: bool },
    End(String),
}

#[derive(Default)]
struct Record(RefCell<Vec<Seen>>);

impl Record {
    fn push(&self, seen: Seen) {
        let mut all = self.0.borrow_mut();
        match (all.last_mut(), seen) {
            (Some(Seen::Text(text)), Seen::Text(more)) => text.push_str(&more),
            (_, Seen::Text(text)) if text.is_empty() => {}
            // The scanner takes these with the text that they end.
            (_, Seen::End(name)) if raw_kind(&name).is_some() => {}
            (_, seen) => all.push(seen),
        }
    }
}

fn raw_kind(name: &str) -> Option<RawKind> {
    match name {
        "script" => Some(RawKind::ScriptData),
        "style" => Some(RawKind::Rawtext),
        _ => None,
    }
}

impl TokenSink for Record {
    type Handle = ();

    fn process_token(&self, token: tokenizer::Token, _: u64) -> TokenSinkResult<()> {
        match token {
            tokenizer::CharacterTokens(text) => self.push(Seen::Text(text.into())),
            tokenizer::TagToken(tag) if tag.kind == TagKind::EndTag => {
                self.push(Seen::End(tag.name.to_string()))
            }
            tokenizer::TagToken(tag) => {
                let known = |it: &html5ever::Attribute| {
                    Some((Attr::named(&it.name.local)?, it.value.to_string()))
                };
                let attributes = tag.attrs.iter().filter_map(known).collect();
                self.push(Seen::Start {
                    name: tag.name.to_string(),
                    attributes,
                    self_closing: tag.self_closing,
                });
                return raw_kind(&tag.name)
                    .map_or(TokenSinkResult::Continue, TokenSinkResult::RawData);
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

fn theirs(html: &str) -> Vec<Seen> {
    let (tokenizer, source) =
        (Tokenizer::new(Record::default(), Default::default()), BufferQueue::default());
    source.push_back(html.into());
    _ = tokenizer.feed(&source);
    tokenizer.end();
    tokenizer.sink.0.take()
}

fn ours(html: &str) -> Vec<Seen> {
    let (mut scanner, record) = (Scanner::new(html, false), Record::default());
    while let Some(token) = scanner.next() {
        match token {
            Token::Text(text) | Token::Literal(text) => {
                record.push(Seen::Text(htmlize::unescape(text).into()))
            }
            Token::End(tag) => record.push(Seen::End(tag.name.to_ascii_lowercase())),
            Token::Start(StartTag { tag, self_closing, .. }) => {
                let attributes = scanner.attributes().iter().filter(|it| it.name != Attr::Others);
                let attributes = attributes
                    .map(|it| (it.name, htmlize::unescape_attribute(it.value).into()))
                    .collect();
                record.push(Seen::Start {
                    name: tag.name.to_ascii_lowercase(),
                    attributes,
                    self_closing,
                });
                if raw_kind(tag.name).is_some() {
                    record.push(Seen::Text(scanner.raw_text(tag.name).into()));
                }
            }
        }
    }
    record.0.take()
}

#[test]
fn the_scanner_reads_any_soup_as_the_standard_does() {
    let pieces: Vec<_> = "<|</|>|/>|/|<p|<A|</p|<p>|<br/>| |\n|\t|=|'|\"|id|ID=|href=| class|x|é|潮|&|&amp;|&lt|\
        &copy=|&notit;|&#65|&#x1F30A;|&#150;|<!--|-->|--!>|-|--|!|<!|<?|<!doctype|<![CDATA[|]]>|<script>|</script>|\
        </script|<SCRIPT |<style>|</style>|</stylex>"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..30_000 {
        let html: String =
            (0..random.usize(1..20)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert_eq!(ours(&html), theirs(&html), "from {html:?}");
    }
}

/// The tree that `builder` makes, with every tag written out.
fn tree<'a>(html: &'a str, builder: impl Builder<'a>) -> Option<String> {
    fn written(node: Node<'_>) -> String {
        let inside: String = node.children().map(written).collect();
        match node.is_text() {
            true => node.text().into(),
            false => format!("<{} {:?}>{inside}</>", node.tag(), node.attr(Attr::Id)),
        }
    }
    let parser = Parser::new(html, (false, Noscript::Skip), builder);
    Some(written(parser.run(&Input::new(b"")).unwrap()?.root()))
}

#[test]
fn the_direct_builder_nests_as_the_standard_does_or_gives_up() {
    let names: Vec<_> = "div p p span a a b i li li ul ol dl dd dt h1 h2 pre button form table table tr td td th tbody \
        thead caption colgroup col select option optgroup template br hr img input svg iframe textarea xmp dialog \
        search address section body html head meta x-Y ruby rt rp label center source"
        .split(' ')
        .collect();
    let (mut random, mut built) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..40_000 {
        let piece = |n| match (random.u8(..10), names[random.usize(..names.len())]) {
            (0, _) => "x".to_owned(),
            (1, _) => "\n".to_owned(),
            (2..7, "iframe" | "textarea" | "xmp" | "svg") => {
                "<svg/><textarea>\ny</textarea>".to_owned()
            }
            (2..7, name) => format!("<{name} id={n} src=s itemprop=p>"),
            (_, name) => format!("</{name}>"),
        };
        let html: String = (0..14).map(piece).collect();
        if let Some(direct) = tree(&html, DirectBuilder::new(0)) {
            assert_eq!(Some(direct), tree(&html, StandardBuilder::new(0, true)), "from {html:?}");
            built += 1;
        }
    }
    assert!(built > 5000, "only {built} were built directly");
}
