//! Reads style sheets into the rules that could apply to one page.

use std::rc::Rc;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState,
    QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser, StyleSheetParser, Token,
};
use foldhash::HashSet;
use selectors::matching::QuirksMode;
use selectors::parser::AncestorHashes;

use super::declarations::Block;
use super::media;
use super::selector::{self, Selector, Selectors};
use crate::html::classify::Classes;
use crate::html::vocabulary::classes::is_open_state;

/// In bytes. Matching takes a stack frame for each combinator.
const LONGEST_SELECTOR: usize = 600;
/// In bytes, were a nested selector written out. Each `&` repeats its parent's.
const LONGEST_EXPANSION: usize = 20_000;
/// The rank of rules outside any `@layer`, which outrank those inside.
const UNLAYERED: usize = usize::MAX;
const MOST_LAYERS: usize = 64;

type Parsed<T> = Result<T, ParseError<()>>;

pub(super) struct Rule {
    pub selector: Selector,
    /// What the ancestors of an element must have, by which most elements are ruled out at once.
    pub ancestors: AncestorHashes,
    pub block: Rc<Block>,
    /// Its layer, its specificity and its place. The highest wins.
    pub rank: (usize, u32, usize),
}

pub(super) struct Rules<'p, 'a> {
    classes: &'p Classes<'a>,
    pub all: Vec<Rule>,
    /// The page's classes that some selector names.
    pub named: HashSet<&'a str>,
    layers: Vec<String>,
    blocks: usize,
}

impl<'p, 'a> Rules<'p, 'a> {
    pub(super) fn new(classes: &'p Classes<'a>) -> Self {
        Self { classes, all: Vec::new(), named: HashSet::default(), layers: Vec::new(), blocks: 0 }
    }

    pub(super) fn read(&mut self, css: &str) {
        let mut reader =
            Reader { rules: self, layer: UNLAYERED, parent: None, block: Block::default() };
        StyleSheetParser::new(&mut Parser::new(css), &mut reader).for_each(drop);
    }

    /// Reads one selector. `None` if it needs a class that the page lacks, as most of a site's do.
    fn viable<'i>(&mut self, input: &mut Parser<'i>) -> Option<&'i str> {
        let (start, mut after_dot, mut is_viable) = (input.position(), false, true);
        while let Ok(token) = input.next() {
            if let (true, Token::Ident(class)) = (after_dot, token) {
                match self.classes.get_key_value(&**class) {
                    Some((class, _)) => _ = self.named.insert(class),
                    None => is_viable &= is_open_state(class),
                }
            }
            after_dot = matches!(token, Token::Delim('.'));
        }
        Some(input.slice_from(start)).filter(|it| is_viable && it.len() <= LONGEST_SELECTOR)
    }

    fn layer(&mut self, name: &str) -> usize {
        self.layers.iter().position(|it| it == name).unwrap_or_else(|| {
            self.layers.extend((self.layers.len() < MOST_LAYERS).then(|| name.to_owned()));
            self.layers.len() - 1
        })
    }
}

/// The declarations of a `style` attribute.
pub(super) fn inline(style: &str) -> Block {
    let classes = Classes::default();
    let rules = &mut Rules::new(&classes);
    let no_selector = Some(&Parent { selectors: Vec::new(), outer: None, length: 0 });
    Reader { rules, layer: UNLAYERED, parent: no_selector, block: Block::default() }
        .body(&mut Parser::new(style))
}

/// The addresses, as written, of the sheets that one imports for this screen.
pub(super) fn imports(css: &str) -> Vec<String> {
    let (mut input, mut found) = (Parser::new(css), Vec::new());
    // They stand before all rules, among `@charset` and the names of layers.
    while let Ok(Token::AtKeyword(name)) = input.next().cloned() {
        _ = input.parse_until_after(
            cssparser::Delimiter::Semicolon | cssparser::Delimiter::CurlyBracketBlock,
            |rule| -> Parsed<()> {
                let address = rule.expect_url_or_string()?;
                let is_layered = rule.try_parse(|it| match it.next()? {
                    Token::Ident(word) | Token::Function(word) if &**word == "layer" => Ok(()),
                    _ => Err(ParseError::<()>::unexpected_token()),
                });
                found.extend(
                    (&*name == "import" && (is_layered.is_ok() || media::applies(rule)))
                        .then(|| address.to_string()),
                );
                Ok(())
            },
        );
    }
    found
}

/// The rule that declarations and nested rules are in.
struct Parent<'r> {
    selectors: Vec<&'r str>,
    outer: Option<&'r Parent<'r>>,
    /// Of its selectors, written out.
    length: usize,
}

impl Parent<'_> {
    /// Each is parsed alone, so that one that we do not support does not take the others with it.
    fn parsed(&self) -> Vec<Selector> {
        let outer = match self.outer.map(Parent::parsed) {
            Some(outer) if outer.is_empty() => return outer,
            outer => outer.map(|it| Selectors::from_iter(it.into_iter())),
        };
        let lists = self.selectors.iter().filter_map(|it| selector::parse(it, outer.as_ref()));
        lists.filter_map(|list| list.slice().first().cloned()).collect()
    }
}

struct Reader<'r, 'p, 'a> {
    rules: &'r mut Rules<'p, 'a>,
    layer: usize,
    parent: Option<&'r Parent<'r>>,
    block: Block,
}

impl Reader<'_, '_, '_> {
    fn body(mut self, input: &mut Parser<'_>) -> Block {
        RuleBodyParser::new(input, &mut self).for_each(drop);
        self.block
    }

    /// Reads what stands between two braces.
    fn nested(&mut self, input: &mut Parser<'_>, layer: usize, parent: Option<&Parent<'_>>) {
        self.rules.blocks += 1;
        let place = self.rules.blocks;
        let block =
            Reader { rules: self.rules, layer, parent, block: Block::default() }.body(input);
        if let Some((block, parent)) = block.for_sheet().map(Rc::new).zip(parent) {
            let rule = |selector: Selector| Rule {
                ancestors: AncestorHashes::new(&selector, QuirksMode::NoQuirks),
                rank: (layer, selector.specificity(), place),
                selector,
                block: Rc::clone(&block),
            };
            self.rules.all.extend(parent.parsed().into_iter().map(rule));
        }
    }
}

impl<'i> QualifiedRuleParser<'i> for Reader<'_, '_, '_> {
    type Prelude = Vec<&'i str>;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<Self::Prelude> {
        let viable = input.parse_comma_separated_ignoring_errors(|it| {
            self.rules.viable(it).ok_or_else(ParseError::<()>::unexpected_token)
        });
        if viable.is_empty() { Err(ParseError::unexpected_token()) } else { Ok(viable) }
    }

    fn parse_block(
        &mut self,
        selectors: Self::Prelude,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        let outer = self.parent.map_or(0, |it| it.length);
        let length =
            selectors.iter().map(|it| it.len() + outer * it.matches('&').count().max(1)).sum();
        if self.parent.is_none() || length <= LONGEST_EXPANSION {
            self.nested(input, self.layer, Some(&Parent { selectors, outer: self.parent, length }));
        }
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for Reader<'_, '_, '_> {
    /// The layer of the rules inside.
    type Prelude = usize;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<usize> {
        let start = input.position();
        let applies = name.eq_ignore_ascii_case("media") && media::applies(input);
        while input.next().is_ok() {}
        let prelude = input.slice_from(start).trim();
        match &*name {
            "layer" => Ok(prelude.split(',').fold(0, |_, name| self.rules.layer(name.trim()))),
            "supports" if !prelude.starts_with("not") => Ok(self.layer),
            _ if applies && self.parent.is_none_or(|it| it.length <= LONGEST_EXPANSION) => {
                Ok(self.layer)
            }
            _ => Err(ParseError::unexpected_token()),
        }
    }

    fn parse_block(&mut self, layer: usize, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.nested(input, layer, self.parent);
        Ok(())
    }
}

impl<'i> DeclarationParser<'i> for Reader<'_, '_, '_> {
    type Declaration = ();
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<()> {
        self.block.add(&name, input);
        // Braces show that this was a nested rule, such as `a:hover { … }`.
        while let Ok(token) = input.next() {
            if matches!(token, Token::CurlyBracketBlock) {
                return Err(ParseError::unexpected_token());
            }
        }
        Ok(())
    }
}

impl RuleBodyItemParser<'_, (), ()> for Reader<'_, '_, '_> {
    fn parse_declarations(&self) -> bool {
        self.parent.is_some()
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}
