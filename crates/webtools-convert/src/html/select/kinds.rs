//! Kinds of page part, and the words by which markup names them.

/// Declares [`Kind`] and its words together, so that neither can be mistyped or left without the other.
macro_rules! kinds {
    ($($kind:ident: $words:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Kind { $($kind,)* }

        /// Each kind with its name and its words.
        pub(super) const KINDS: &[(Kind, &str, &str)] = &[$((Kind::$kind, stringify!($kind), $words),)*];
    };
}

kinds! {
    Nav: "nav navigation navbar menu submenu megamenu menubar dropdown topbar toolbar",
    Header: "header masthead banner",
    Footer: "footer contentinfo copyright colophon legal",
    Aside: "aside sidebar complementary rail widget widgets",
    Main: "main",
    Article: "article",
    Body: "content body entry prose markdown richtext rte wysiwyg story",
    Comments: "comment comments disqus respond commentlist",
    Post: "post message reply answer answers question thread topic discussion forum \
           blockpost postbit postbody postmsg postcontent postrow",
    Related: "related recommend recommended recommendations recommendation similar popular \
              trending more recent latest upsell hot rank",
    Share: "share sharing social follow",
    Promo: "promo cta newsletter subscribe subscription signup ads advert advertisement sponsor",
    Overlay: "dialog modal popup overlay drawer tooltip popover",
    Consent: "cookie cookies consent gdpr onetrust cookiebot didomi privacy",
    Byline: "author byline bio meta date time tags profile user signature",
    Trail: "breadcrumb breadcrumbs pagination pager prev next toc",
    Form: "form fieldset search login filter filters facet facets sort cart",
    Product: "product products price pdp sku",
    Details: "description specs specifications features overview details",
    Reviews: "review reviews rating testimonial testimonials",
    Card: "card cards tile teaser excerpt result results",
    Slides: "carousel slider slide swiper slick gallery",
    Fold: "accordion faq faqs tabpanel tab collapse",
    Figure: "figure figcaption caption credit",
    Hero: "hero intro lead subtitle standfirst",
    Item: "li",
    Quote: "blockquote quote",
    Unspoken: "aria-hidden mobile",
    Callout: "note tip hint warning caution danger callout admonition",
    Notes: "footnote footnotes endnote endnotes references reflist bibliography citations",
    // The rules know the rest. The network is shown only those above.
    Caption: "caption figcaption",
    Infobox: "infobox factbox",
    Credit: "credit credits copyright source",
    Author: "author poster commenter creator user member postprofile",
    Name: "name username nickname displayname",
    // What a forum says of a member, and not of a post.
    Standing: "avatar rank badge badges reputation flair usertitle online likes reactions",
    Date: "date time timestamp datetime posted created published postdate",
    State: "state status",
    Accepted: "accepted solution solved",
    Score: "vote votes score upvote upvotes",
    Price: "price prices",
}

/// A set of kinds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Kinds(u64);

impl Kinds {
    pub(super) fn insert(&mut self, kind: Kind) {
        self.0 |= 1 << kind as u8;
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn has(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u8 != 0
    }

    pub(super) fn has_any(self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|&kind| self.has(kind))
    }
}
