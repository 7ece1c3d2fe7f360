//! Where a page's own subject stands: its headline, and the short phrases around it.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::address::{Addresses, is_front};
use super::marks;
use crate::Input;
use crate::html::attr::Attr;
use crate::html::dom::{Dom, Node, NodeId};
use crate::html::view::{Role, View, one_line};
use crate::html::vocabulary::Kind;
use crate::metadata::language_tag;
use crate::metadata::words::words;

/// In bytes. A longer line is prose, and the dates and names in it are the text's, not the page's.
const LONGEST_LINE: usize = 200;
/// In nodes.
const LARGEST_HEADLINE: usize = 40;
/// The title comes before the sections' headings and the teasers', but after the menus'.
const MOST_HEADINGS: usize = 40;
/// How far above a node the name of what it is part of may stand.
const MOST_LEVELS: usize = 24;
/// The likeness of two names that share over half of their words.
pub(super) const VERY_LIKE: usize = 55;

pub(in crate::html) struct Subject<'d> {
    pub page: &'d View<'d>,
    pub language: Option<String>,
    pub(super) addresses: Addresses,
    /// The element that shows the page's title.
    pub headline: Option<Node<'d>>,
    /// Whether the headline is like the page's title.
    is_titled: bool,
    /// The terms of the page's titles, and of its headline.
    titles: Vec<HashSet<String>>,
}

/// Text that no element interrupts.
pub(super) struct Phrase<'d> {
    pub element: Node<'d>,
    /// The first of its text nodes.
    pub id: NodeId,
    pub text: String,
    pub opens_line: bool,
    /// Whether its line is too long to be a byline or a label.
    pub is_prose: bool,
}

impl Phrase<'_> {
    /// Whether it is as long as a sentence of the text.
    pub(super) fn is_sentence(&self) -> bool {
        self.text.len() > LONGEST_LINE / 2
    }
}

impl<'d> Subject<'d> {
    pub(in crate::html) fn new(page: &'d View<'d>, input: &Input<'_>) -> Self {
        let head = &page.dom.head;
        let (language, addresses) = (language(page.dom), Addresses::new(head, input));
        let titles = [head.title, head.meta("og:title")].into_iter().flatten();
        let titles = titles.map(|title| terms(&htmlize::unescape(title))).collect();
        let mut subject =
            Self { page, language, addresses, headline: None, is_titled: false, titles };
        subject.headline = subject.find_headline();
        let headline = subject.headline.map(|headline| page.line(headline));
        subject.is_titled = headline.as_ref().is_some_and(|it| subject.likeness(it) > 0);
        subject.titles.extend(headline.as_deref().map(terms));
        subject
    }

    /// The heading most like the title, or else the first of the top rank that is not the site's name.
    fn find_headline(&self) -> Option<Node<'d>> {
        let page = self.page;
        let headings = || {
            let shown = page.shown(page.dom.root());
            shown.filter(|it| matches!(page.role(*it), Role::Heading(_)))
        };
        let candidates = |top: bool| {
            let ranked = headings().filter(move |it| (page.role(*it) == Role::Heading(1)) == top);
            ranked.take(MOST_HEADINGS).filter(|it| it.end() - it.id <= LARGEST_HEADLINE)
        };
        let is_teaser = |it| links_of(it).any(|href| self.addresses.leads_away(href));
        let is_in_main = |heading: Node<'_>| {
            heading.ancestors().any(|it| it.tag() == "main" || it.attr_is(Attr::Role, "main"))
        };
        // A title ends with the site's name, whose heading is a link or stands outside the main part.
        let title = one_line(&htmlize::unescape(page.dom.head.title.unwrap_or_default()));
        let likest = |top| {
            let scored = candidates(top).filter(|it| !is_logo(*it));
            let scored = scored.map(|it| (self.likeness(&page.line(it)), it));
            let alike: Vec<_> = scored.filter(|(score, _)| *score > 0).collect();
            let has_main = top && alike.iter().any(|it| is_in_main(it.1));
            let names_site = |it| {
                let is_last = title.strip_suffix(&page.line(it)).is_some_and(|it| !it.is_empty());
                top && is_last && (is_teaser(it) || (has_main && !is_in_main(it)))
            };
            alike.into_iter().min_by_key(|&(score, it)| {
                (names_site(it), Reverse(score), has_main && !is_in_main(it))
            })
        };
        let top = likest(true);
        if top.is_some_and(|(score, _)| score >= VERY_LIKE) {
            return top.map(|(_, it)| it);
        }
        let first = || {
            let first = candidates(true).find(|it| page.has_text(*it) && !is_teaser(*it))?;
            // A page with a bare title may give the top rank to its sections.
            let is_above = |it: &Node<'_>| it.id < first.id && !is_in_main(first);
            self.bare_title().filter(is_above).or(Some(first))
        };
        let top = top.map(|(_, it)| it).or_else(first);
        // The top rank may go to the site's name, and a section or a menu may be named like the page.
        let is_section = |it: Node<'_>| {
            let mut between = top.map_or(0, Node::end)..it.id;
            between.any(|id| page.dom.node(id).text().trim_ascii().len() > LONGEST_LINE)
        };
        let is_menu = |it| top.is_some_and(is_in_main) && !is_in_main(it);
        let lower = likest(false).filter(|&(score, it)| {
            top.is_none() || (score >= VERY_LIKE && !is_section(it) && !is_menu(it))
        });
        lower.map(|(_, it)| it).or(top).or_else(|| self.bare_title())
    }

    /// A title that is not marked up as a heading.
    fn bare_title(&self) -> Option<Node<'d>> {
        const SHORTEST: usize = 12;
        let title = one_line(&htmlize::unescape(self.page.dom.head.title?));
        let is_title = |text: &str| {
            text.len() >= SHORTEST.max(title.len() / 3)
                && (title.starts_with(text)
                    || (3 * text.len() > 2 * title.len() && title.ends_with(text)))
        };
        let mut shown = self.page.shown(self.page.dom.root());
        shown.find(|it| is_title(it.text().trim_ascii()) && it.parent().tag() != "a")
    }

    /// Whether this is a site's front page, whose dates and names are those of what it lists. A site
    /// may also be one article.
    pub(super) fn is_front_page(&self, declares_writing: bool) -> bool {
        let addresses = &self.addresses;
        let is_article = self.is_titled || declares_writing || addresses.is_unplaced();
        match &addresses.canonical {
            Some(canonical) => is_front(&canonical.url),
            None => !is_article && addresses.own().iter().any(is_front),
        }
    }

    /// How much `name` is like the page's title, from 0 for unlike to 100.
    pub(super) fn likeness(&self, name: &str) -> usize {
        likeness(name, &self.titles)
    }

    /// The same, but by the headline alone where that is sure, as a title also names the site.
    pub(super) fn headline_likeness(&self, name: &str) -> usize {
        let from = if self.is_titled { self.titles.len() - 1 } else { 0 };
        likeness(name, &self.titles[from..])
    }

    /// `node` and those of its ancestors that do not hold the headline. What the others are called
    /// describes the whole page, as `has-comments` does.
    pub(super) fn branch(&self, node: Node<'d>) -> impl Iterator<Item = Node<'d>> {
        let headline = self.headline;
        node.and_ancestors().take(MOST_LEVELS).take_while(move |it| {
            !matches!(it.tag(), "body" | "html" | "main")
                && headline.is_none_or(|headline| !it.contains(headline.id))
        })
    }

    /// Whether `node` is in a menu, or among things that the page only points to.
    pub(super) fn is_apart(&self, node: Node<'d>) -> bool {
        self.branch(node).any(|it| it.tag() == "nav" || it.is_a(Kind::Elsewhere))
    }

    /// The phrases from node `start` on, until `end`, or until `is_enough` says so of their count
    /// and the latest.
    pub(super) fn phrases(
        &self,
        start: NodeId,
        end: NodeId,
        mut is_enough: impl FnMut(usize, &Phrase<'d>) -> bool,
    ) -> Vec<Phrase<'d>> {
        let mut phrases: Vec<Phrase<'d>> = Vec::new();
        let (mut id, mut opens_line, mut line_ends) = (start, true, end);
        while id < end {
            let node = self.page.dom.node(id);
            let role = self.page.role(node);
            opens_line |= role.is_block() || role == Role::LineBreak || id >= line_ends;
            id += 1;
            if matches!(role, Role::Skip | Role::CodeBlock) || node.tag() == "nav" {
                id = node.end();
            } else if node.is_text() {
                let run = node.following_siblings().take_while(|it| it.is_text());
                let run = &(node.id..run.last().unwrap_or(node).end());
                id = run.end;
                let texts = run.clone().map(|id| self.page.dom.node(id).text());
                if texts.clone().all(|text| text.trim_ascii().is_empty()) {
                    continue;
                }
                let text = opening(texts);
                if text.is_empty() {
                    continue;
                }
                let element = node.parent();
                let block = node.ancestors().find(|it| self.page.role(*it).is_block());
                line_ends = block.map_or(end, Node::end);
                let phrase = Phrase { element, id: node.id, text, opens_line, is_prose: false };
                opens_line = false;
                let stops = is_enough(phrases.len() + 1, &phrase);
                phrases.push(phrase);
                if stops {
                    break;
                }
            }
        }
        for line in phrases.chunk_by_mut(|_, next| !next.opens_line) {
            let has_sentences = line.iter().any(Phrase::is_sentence);
            let is_long = line.iter().map(|it| it.text.len()).sum::<usize>() > LONGEST_LINE;
            line.iter_mut().for_each(|phrase| phrase.is_prose = has_sentences && is_long);
        }
        phrases
    }

    fn is_title(&self, phrase: &Phrase<'d>) -> bool {
        let is_title =
            |it| matches!(self.page.role(it), Role::Heading(..=3)) || marks::is_title_link(it);
        phrase.opens_line && phrase.element.and_ancestors().take(2).any(is_title)
    }

    /// The phrases from the headline to where the text is well under way, and the few before it.
    pub(super) fn around_headline(&self) -> [Vec<Phrase<'d>>; 2] {
        // A standfirst, a caption and a summary may all stand above a byline.
        const MOST_SENTENCES: usize = 4;
        const MOST_AFTER: usize = 60;
        const MOST_BEFORE: usize = 8;
        const NODES_BEFORE: usize = 60;
        let Some(headline) = self.headline else { return Default::default() };
        let mut sentences = 0;
        let after = self.phrases(headline.end(), self.page.dom.len(), |count, phrase| {
            // Once the text has begun, a heading or a title opens something else.
            let opens_other = sentences > 0 && self.is_title(phrase);
            sentences += usize::from(phrase.is_sentence());
            count == MOST_AFTER || sentences == MOST_SENTENCES || opens_other
        });
        let mut before =
            self.phrases(headline.id.saturating_sub(NODES_BEFORE), headline.id, |_, _| false);
        // The top of a site shows today's date, and who is logged in.
        let is_masthead = |it: Node<'_>| matches!(it.tag(), "header" | "nav" | "aside");
        before.retain(|phrase| !self.branch(phrase.element).any(is_masthead));
        before.drain(..before.len().saturating_sub(MOST_BEFORE));
        [after, before]
    }
}

fn likeness(name: &str, titles: &[HashSet<String>]) -> usize {
    let name = terms(name);
    let scores = titles.iter().map(|title| {
        let shared = name.intersection(title).count();
        // A title adds the site's name, and a product's name its size and colour.
        let is_alike = shared > 0 && 5 * shared >= 3 * name.len().min(title.len());
        if is_alike { 200 * shared / (name.len() + title.len()) } else { 0 }
    });
    scores.max().unwrap_or(0)
}

/// The start of a text on one line: enough of it to tell that it is prose.
fn opening<'t>(texts: impl Iterator<Item = &'t str>) -> String {
    let mut text = String::new();
    for piece in texts {
        let piece = if text.is_empty() { piece.trim_ascii_start() } else { piece };
        let room = (2 * LONGEST_LINE).saturating_sub(text.len());
        text += &piece[..piece.floor_char_boundary(room)];
    }
    text.truncate(text.trim_end().len());
    let is_odd = |pair: &[u8]| pair == b"  " || pair[0] < b' ' || pair == "\u{A0}".as_bytes();
    if text.as_bytes().windows(2).any(is_odd) { one_line(&text) } else { text }
}

/// Whether a heading links to the site's front page.
fn is_logo(heading: Node<'_>) -> bool {
    links_of(heading).any(|href| {
        let path =
            href.split_once("//").map(|(_, rest)| rest.split_once('/').unwrap_or_default().1);
        href == "/" || path == Some("")
    })
}

/// The addresses of the links in a heading and around it.
pub(super) fn links_of(heading: Node<'_>) -> impl Iterator<Item = &str> {
    let near = heading.descendants().take(LARGEST_HEADLINE).chain(heading.ancestors().take(4));
    near.filter_map(|it| it.attr(Attr::Href))
}

/// A title's words in lower case. In scripts without spaces, each character is one.
fn terms(title: &str) -> HashSet<String> {
    const LONGEST: usize = 300;
    let is_unspaced = |c| matches!(c, '\u{E00}'..='\u{EFF}' | '\u{3040}'..='\u{9FFF}');
    let title = title.trim_start();
    let title = title[..title.floor_char_boundary(LONGEST)].to_lowercase();
    words(&title).flat_map(|word| word.split_inclusive(is_unspaced)).map(str::to_owned).collect()
}

/// The language that the page declares, unless its title is in a script that belies it.
fn language(dom: &Dom<'_>) -> Option<String> {
    let root = dom.root().child_elements().next().and_then(|html| html.attr(Attr::Lang));
    let declared = [root, dom.head.meta("content-language"), dom.head.meta("og:locale")];
    let letters = dom.head.title.unwrap_or_default().chars().filter(|c| c.is_alphabetic());
    let (latin, other): (Vec<_>, Vec<_>) = letters.partition(|c| *c < '\u{370}');
    // Templates come in English, and are not always changed.
    let is_belied = |tag: &String| tag.starts_with("en") && other.len() > latin.len();
    declared.into_iter().flatten().filter_map(language_tag).find(|tag| !is_belied(tag))
}
