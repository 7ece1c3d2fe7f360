//! The words of an element's markup and of a block's text, and what some of them are known to mean.

use crate::html::attr::Attr;
use crate::html::dom::Node;

/// Utility classes run to hundreds of bytes and say nothing more after the first few.
const LONGEST_NAMES: usize = 160;
/// How a block opens tells what it is.
const LONGEST_OPENING: usize = 160;
const LONGEST_WORD: usize = 20;

/// Calls `each` with the tag's name and the words of its class, id and role, in lower case.
pub(super) fn of_markup(element: Node<'_>, mut each: impl FnMut(&[u8])) {
    each(element.tag().as_bytes());
    for attribute in element.attributes() {
        use Attr::*;
        match attribute.name {
            Class | Id | Role | ItemProp | Component | AriaLabel => {
                split(attribute.value, LONGEST_NAMES, 3, &mut each);
            }
            AriaHidden if attribute.value == "true" => each(b"aria-hidden"),
            _ => {}
        }
    }
}

/// Calls `each` with the opening words of a block, in lower case.
pub(super) fn of_text(text: &str, mut each: impl FnMut(&[u8])) {
    split(text, LONGEST_OPENING, 1, &mut each);
}

/// Splits at anything but ASCII letters, and where `camelCase` starts a word.
fn split(text: &str, most_bytes: usize, shortest: usize, each: &mut impl FnMut(&[u8])) {
    let (mut word, mut length, mut after_lower) = ([0; LONGEST_WORD], 0, false);
    for byte in text.bytes().take(most_bytes).chain([b' ']) {
        let is_lower = byte.is_ascii_lowercase();
        let is_letter = is_lower || byte.is_ascii_uppercase();
        if !is_lower && (after_lower || !is_letter) {
            if (shortest..=LONGEST_WORD).contains(&length) {
                each(&word[..length]);
            }
            length = 0;
        }
        if is_letter {
            word[length.min(LONGEST_WORD - 1)] = byte.to_ascii_lowercase();
            length += 1;
        }
        after_lower = is_lower;
    }
}

/// Kinds of page part, each with the words of markup that name it.
pub(super) const KINDS: [(&str, &str); 28] = [
    ("nav", "nav navigation navbar menu submenu megamenu menubar dropdown topbar toolbar"),
    ("header", "header masthead banner"),
    ("footer", "footer contentinfo copyright colophon legal"),
    ("aside", "aside sidebar complementary rail widget widgets"),
    ("main", "main"),
    ("article", "article"),
    ("body", "content body entry prose markdown richtext rte wysiwyg story"),
    ("comments", "comment comments disqus respond commentlist"),
    ("post", "post message reply answer answers question thread topic discussion forum"),
    (
        "related",
        "related recommended recommendations recommendation similar popular trending more recent latest upsell",
    ),
    ("share", "share sharing social follow"),
    (
        "promo",
        "promo cta newsletter subscribe subscription signup ads advert advertisement sponsor",
    ),
    ("overlay", "dialog modal popup overlay drawer tooltip popover"),
    ("consent", "cookie cookies consent gdpr onetrust cookiebot didomi privacy"),
    ("byline", "author byline bio meta date time tags profile user signature"),
    ("trail", "breadcrumb breadcrumbs pagination pager prev next toc"),
    ("form", "form fieldset search login filter filters facet facets sort cart"),
    ("product", "product products price pdp sku"),
    ("details", "description specs specifications features overview details"),
    ("reviews", "review reviews rating testimonial testimonials"),
    ("card", "card cards tile teaser excerpt result results"),
    ("slides", "carousel slider slide swiper slick gallery"),
    ("fold", "accordion faq faqs tabpanel tab collapse"),
    ("figure", "figure figcaption caption credit"),
    ("hero", "hero intro lead subtitle standfirst"),
    ("item", "li"),
    ("quote", "blockquote quote"),
    ("unspoken", "aria-hidden mobile"),
];

/// The bit that stands for one of [`KINDS`].
pub(super) fn kind(name: &str) -> u32 {
    KINDS.iter().position(|kind| kind.0 == name).map_or(0, |bit| 1 << bit)
}
