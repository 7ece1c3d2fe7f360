//! Kinds of page part, and the words by which markup names them.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Declares [`Kind`] and its words together, so that neither can be mistyped or left without the other.
macro_rules! kinds {
    ($($kind:ident: $words:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::html) enum Kind { $($kind,)* }

        /// Each kind with its name and its words.
        pub(in crate::html) const KINDS: &[(Kind, &str, &str)] = &[$((Kind::$kind, stringify!($kind), $words),)*];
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
    Comments: "comment comments disqus respond commentlist replies",
    Post: "post message reply answer answers question thread topic discussion forum \
           blockpost postbit postbody postmsg postcontent postrow timeline",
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
    Quote: "blockquote quote quotecontent quotebox",
    Unspoken: "aria-hidden mobile",
    Callout: "note tip hint warning caution danger callout admonition",
    Notes: "footnote footnotes endnote endnotes references reflist bibliography citations",
    Price: "price prices pricing money amount cost preis prix precio prezzo oldprice wasprice",
    Facts: "ingredient ingredients nutrition spec specs specification specifications attribute attributes \
            dimensions hours address facts stat stats stock availability buybox variant variants",
    // The rules know the rest. The network is shown only those above.
    Caption: "caption figcaption",
    Infobox: "infobox factbox",
    Credit: "credit credits copyright source",
    Author: "author authors byline writer creator username bigusername poster nickname autor auteur",
    Member: "author poster commenter creator user member postprofile",
    Name: "name username nickname displayname",
    // What a forum says of a member, and not of a post.
    Standing: "avatar rank badge badges reputation flair usertitle signature online likes reactions",
    Date: "date time timestamp datetime posted created published postdate",
    State: "state status",
    Accepted: "accepted solution solved",
    Score: "vote votes score upvote upvotes",
    // What a price is.
    Former: "old was compare compareat former previous before original orig msrp rrp uvp oldprice wasprice",
    // What something costs when it is not on sale, which may be now.
    Regular: "regular retail normal standard list",
    Current: "sale special now new current final discounted reduced offer",
    // A saving, an instalment, a price by weight.
    OtherAmount: "save saving savings unit per shipping installment installments member tax",
    Plan: "plan plans pricing tier features",
    // Controls that change the view of a site.
    Browsing: "sort sorting sorter sortby orderby filter filters facet facets search lang language \
               locale currency country jump limiter pagination pager theme",
    Stars: "star stars rating ratings rate",
    SmallPrint: "disclaimer disclaimers disclosure fineprint smallprint",
    Paywall: "paywall regwall paywalled",
    // What holds a place until a script has loaded the content.
    Placeholder: "skeleton shimmer spinner loading loader",
    // The text of an article, or the rest of it.
    Continuation: "article content body entry story more rest remaining",
    PopUp: "modal popup overlay lightbox cookie cookies consent privacy terms drawer dialog \
            alertdialog listbox tooltip",
    // What a frame holds, if not content.
    Widget: "ad ads advert advertisement adsense doubleclick googlesyndication googletagmanager \
             recaptcha hcaptcha like share button tracking pixel plugins sync",
    // Parts of a page that are about something other than its subject.
    Elsewhere: "related recommended recommendations recommendation similar popular trending recent \
                latest upsell upsells crosssell carousel teaser promo newsletter testimonial \
                testimonials reviews megamenu minicart cookie cookies consent modal",
    // What stands in a byline beside the name.
    BesideName: "bio description role job position occupation reviewer credit caption photographer \
                 rank date time label category origin location rating score buttons actions share \
                 avatar initials",
    Published: "published pubdate publish publication created posted",
    Modified: "updated update modified modify lastmod edited",
    Event: "event events webinar schedule deadline today joined",
    Pager: "pagination pager paging paginator paginate pages pagenav pagenavi pagelinks",
    Selected: "current active selected cur",
    Next: "next nextpage nextpostslink nxt",
    Previous: "prev previous prevpage previouspostslink",
}

/// A set of kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::html) struct Kinds(u128);

impl FromIterator<Self> for Kinds {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), Self::union)
    }
}

impl Kinds {
    /// What a word in lower case names.
    pub(in crate::html) fn of_word(word: &[u8]) -> Self {
        static BY_WORD: LazyLock<HashMap<&[u8], Kinds>> = LazyLock::new(|| {
            let mut by_word: HashMap<_, Kinds> = HashMap::default();
            for &(kind, _, words) in KINDS {
                words
                    .split(' ')
                    .for_each(|it| by_word.entry(it.as_bytes()).or_default().insert(kind));
            }
            by_word
        });
        BY_WORD.get(word).copied().unwrap_or_default()
    }

    /// What the words of a name or a label name.
    pub(in crate::html) fn of_name(name: &str) -> Self {
        super::classes::of_words(name).1
    }

    pub(in crate::html) fn remove(&mut self, kind: Kind) {
        self.0 &= !(1 << kind as u8);
    }

    pub(in crate::html) fn insert(&mut self, kind: Kind) {
        self.0 |= 1 << kind as u8;
    }

    pub(in crate::html) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(in crate::html) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(in crate::html) fn has(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u8 != 0
    }

    pub(in crate::html) fn has_any(self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|&kind| self.has(kind))
    }
}
