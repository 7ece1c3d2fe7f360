//! Which of the dates and names that a page shows are its own.
//!
//! They stand by the headline. Elsewhere, only a label such as "Last updated" makes one the page's.
//! One of many alike belongs to an entry in a list, unless it opens a thread.

use super::byline::{self, Evidence};
use super::dateline::{self, Occasion};
use super::marks;
use super::subject::{Phrase, Subject, VERY_LIKE, links_of};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::view::Role;
use crate::html::vocabulary::Kind;
use crate::html::vocabulary::dates::LABEL_OPENINGS;

/// Each trial searches the page for the likes of a candidate.
const MOST_TRIALS: usize = 8;
/// Of these many elements like a candidate, some show whether it is one of a list.
const MOST_LIKES: usize = 50;
/// In nodes.
const LARGEST_BYLINE: usize = 12;
/// In bytes.
const LONGEST_BYLINE: usize = 80;

/// What is known of the page beforehand.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// Whether it continues another, so that its first post is a reply.
    pub is_continued: bool,
    /// Whether it is about an event, whose date stands where a byline's would.
    pub is_event: bool,
    /// Whether it declares when it was published.
    pub is_dated: bool,
}

/// The author and the dates that a page shows for itself.
#[derive(Default)]
pub(super) struct Shown {
    pub author: Option<String>,
    /// Whether a word such as "by" credits the author.
    pub is_credited: bool,
    pub published: Option<String>,
    /// Whether a word or the markup says that this is the day of publication.
    pub is_labelled: bool,
    pub modified: Option<String>,
}

/// What stands by the headline.
pub(super) fn by_headline(subject: &Subject<'_>, setting: Setting) -> Shown {
    let mut search = Search::new(subject, setting, true);
    subject.around_headline().iter().for_each(|phrases| search.read(phrases));
    search.found
}

/// What is labelled anywhere on the page.
pub(super) fn by_label(subject: &Subject<'_>, setting: Setting) -> Shown {
    // The label, a separator, the value and one to spare.
    const PHRASES: usize = 4;
    let mut search = Search::new(subject, setting, false);
    let page = subject.page;
    for label in page.shown(page.dom.root()).filter(|it| is_label(*it)).take(MOST_TRIALS) {
        search.read(&subject.phrases(label.id, page.dom.len(), |count, _| count == PHRASES));
    }
    search.found
}

struct Search<'s, 'd> {
    subject: &'s Subject<'d>,
    setting: Setting,
    is_by_headline: bool,
    found: Shown,
    seeks_author: bool,
    /// Whether a date with no label may still be the page's.
    takes_bare: bool,
    trials: usize,
}

impl<'s, 'd> Search<'s, 'd> {
    fn new(subject: &'s Subject<'d>, setting: Setting, is_by_headline: bool) -> Self {
        Self {
            subject,
            setting,
            is_by_headline,
            found: Shown::default(),
            seeks_author: true,
            takes_bare: false,
            trials: 0,
        }
    }

    fn read(&mut self, phrases: &[Phrase<'d>]) {
        self.takes_bare = self.is_by_headline && !self.setting.is_event;
        for at in 0..phrases.len() {
            self.read_dates(phrases, at);
            if self.seeks_author {
                self.read_author(phrases, at);
            }
        }
    }

    fn read_dates(&mut self, phrases: &[Phrase<'d>], at: usize) {
        let subject = self.subject;
        for shown in dateline::dates(subject, phrases, at) {
            let is_wanted = match shown.occasion {
                Occasion::Modified => self.found.modified.is_none(),
                Occasion::Published => self.found.published.is_none(),
                Occasion::Bare => self.found.published.is_none() && self.takes_bare,
            };
            let is_other_date =
                |it| dateline::shown_in(subject, it).is_some_and(|it| it != shown.date);
            if !is_wanted || !self.is_in_place(&phrases[at]) {
                continue;
            }
            let is_own = self.is_foremost(&phrases[at], is_other_date);
            let date = is_own.then_some(shown.date);
            if shown.occasion == Occasion::Modified {
                self.found.modified = date;
            } else {
                // After one entry's date come those of the others.
                (self.found.published, self.takes_bare) = (date, false);
                self.found.is_labelled = shown.occasion == Occasion::Published;
            }
        }
    }

    fn read_author(&mut self, phrases: &[Phrase<'d>], at: usize) {
        let subject = self.subject;
        let Some((evidence, names)) = byline::authors(subject, phrases, at) else { return };
        let phrase = &phrases[at];
        let is_dated = self.setting.is_dated || self.found.published.is_some();
        let is_sure = match evidence {
            Evidence::Credit => true,
            // A user's name may be in lower case, but then it leads to a profile.
            Evidence::Markup => {
                self.is_by_headline
                    && (marks::is_linked(phrase.element) || !names.starts_with(char::is_lowercase))
            }
            Evidence::By => {
                self.is_by_headline
                    && (names.contains(' ') || marks::is_linked(phrase.element) || is_dated)
            }
        };
        let is_other_name = |it: Node<'_>| {
            let text = it.children().map(|it| it.text().trim()).find(|it| !it.is_empty());
            let is_credited =
                |text| byline::credit(subject, text).is_some_and(|it| !it.1.is_empty());
            text.is_some_and(|text| {
                !names.contains(text)
                    && !text.contains(&names)
                    && (byline::marked(subject, it).is_some() || is_credited(text))
            })
        };
        // Above a price, "by" names a brand.
        let is_brand = || {
            !is_dated
                && evidence != Evidence::Credit
                && phrases.first().zip(phrases.last()).is_some_and(|(first, last)| {
                    !subject.page.prices_in(first.id..last.id + 1).is_empty()
                })
        };
        if is_sure && !is_brand() && self.is_in_place(phrase) {
            // Whatever follows a name that is in doubt is a rank or a score.
            self.seeks_author = false;
            self.found.is_credited = evidence != Evidence::Markup;
            self.found.author = self.is_foremost(phrase, is_other_name).then_some(names);
        }
    }

    /// Whether a phrase stands outside menus, quotations and what points to other pages.
    fn is_in_place(&mut self, phrase: &Phrase<'d>) -> bool {
        let (subject, element) = (self.subject, phrase.element);
        let is_quoted = |it: Node<'_>| matches!(it.tag(), "blockquote" | "figcaption");
        self.trials += 1;
        self.trials <= MOST_TRIALS
            && !subject.is_apart(element)
            && !subject.branch(element).any(is_quoted)
            && !is_in_teaser(subject, element)
    }

    /// Whether a phrase is the only one of its kind, or the first in a thread. `is_rival` says if an
    /// element like its own holds another such fact.
    fn is_foremost(&self, phrase: &Phrase<'d>, is_rival: impl Fn(Node<'d>) -> bool) -> bool {
        let (subject, element) = (self.subject, phrase.element);
        let dom = subject.page.dom;
        let same_tag = (1..dom.len()).filter(|&id| dom.nodes[id].tag == dom.nodes[element.id].tag);
        let likes = same_tag
            .map(|id| dom.node(id))
            .filter(|it| it.id != element.id && marks::is_alike(*it, element));
        // A byline's two dates may look alike, and so may its names.
        let is_near = |it: Node<'_>| {
            let between = it.id.min(element.id)..it.id.max(element.id);
            let text = |id| subject.page.dom.node(id).text().trim_ascii().len();
            between.len() <= LARGEST_BYLINE
                && !between
                    .clone()
                    .any(|id| matches!(subject.page.role(dom.node(id)), Role::Heading(2..)))
                && between.map(text).sum::<usize>() <= LONGEST_BYLINE
                && !self.is_in_entry(phrase)
        };
        let rival = likes.take(MOST_LIKES).find(|it| is_rival(*it) && !is_near(*it));
        let is_first = rival.is_none_or(|it| it.id > element.id);
        (rival.is_none() && !subject.branch(element).any(|it| it.is_a(Kind::Comments)))
            || (self.is_by_headline && is_first && self.opens_thread(phrase, rival))
    }

    /// Whether a section or an entry has begun between the headline and a phrase.
    fn is_in_entry(&self, phrase: &Phrase<'d>) -> bool {
        let page = self.subject.page;
        let between = self.subject.headline.map_or(phrase.id, Node::end)..phrase.id;
        between
            .map(|id| page.dom.node(id))
            .any(|it| page.role(it) == Role::Heading(2) || marks::is_title_link(it))
    }

    /// Whether a phrase heads a post that no text and no title precedes.
    fn opens_thread(&self, phrase: &Phrase<'d>, rival: Option<Node<'d>>) -> bool {
        let subject = self.subject;
        let Some(headline) = subject.headline else { return false };
        let is_post = |it: &Node<'_>| it.is_a(Kind::Post);
        let is_own =
            |it: &Node<'_>| it.tag() != "body" && rival.is_none_or(|rival| !it.contains(rival.id));
        let Some(post) = phrase.element.and_ancestors().take_while(is_own).find(is_post) else {
            return false;
        };
        // An entry in a list of posts leads to the post, by its title or as a whole.
        let is_title = |it: Node<'_>| {
            marks::is_title_link(it)
                || (it.has(Attr::Href)
                    && it
                        .descendants()
                        .take(LARGEST_BYLINE)
                        .any(|it| matches!(subject.page.role(it), Role::Heading(_))))
        };
        let is_titled = post
            .and_descendants()
            .take_while(|it| it.id < phrase.id)
            .chain(post.ancestors().take(2))
            .any(is_title)
            || phrase.element.and_ancestors().take(4).any(is_title)
            || (!post.contains(headline.id)
                && post.descendants().take(2 * LARGEST_BYLINE).any(|it| {
                    subject.page.role(it) == Role::Heading(2)
                        && links_of(it).any(|href| !href.contains('#'))
                }));
        let lead = subject.phrases(headline.end(), phrase.id, |_, it| it.is_sentence());
        !self.setting.is_continued && !is_titled && !lead.iter().any(Phrase::is_sentence)
    }
}

/// Whether a node opens a label that may name a date or an author.
fn is_label(node: Node<'_>) -> bool {
    const LONGEST: usize = 80;
    if !node.is_text() {
        return match node.tag() {
            "a" => node.attr(Attr::Rel).is_some_and(|rel| marks::has_relation(rel, "author")),
            "time" => node.has_class("published") || node.attr_is(Attr::ItemProp, "datePublished"),
            _ => false,
        };
    }
    let text = node.text().trim_ascii();
    let opening =
        || &text[..text.bytes().position(|it| matches!(it, b' ' | b':')).unwrap_or(text.len())];
    (4..=LONGEST).contains(&text.len())
        && (LABEL_OPENINGS.has(opening()) || !text.as_bytes()[0].is_ascii())
        && (dateline::labelled(text).is_some() || byline::opens_with_credit(text))
}

/// Whether `element` is in a card that is headed by another page's title.
fn is_in_teaser<'d>(subject: &Subject<'d>, element: Node<'d>) -> bool {
    // In nodes. A larger thing is the article itself.
    const LARGEST_TEASER: usize = 120;
    const SHORTEST_TITLE: usize = 20;
    let page = subject.page;
    let cards = subject.branch(element).take_while(|it| it.end() - it.id <= LARGEST_TEASER);
    let Some(card) = cards.last() else { return false };
    page.shown(card).filter(|it| matches!(page.role(*it), Role::Heading(_))).any(|heading| {
        let title = page.line(heading);
        links_of(heading).any(|href| !href.contains('#') && subject.addresses.leads_away(href))
            && title.len() >= SHORTEST_TITLE
            && !heading.contains(element.id)
            && subject.likeness(&title) < VERY_LIKE
    })
}
