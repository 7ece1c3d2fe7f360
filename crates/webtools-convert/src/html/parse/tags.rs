//! What the HTML standard says of each tag, as far as nesting goes.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Traits: u16 {
        /// Has no content and no end tag.
        const VOID = 1;
        /// The end tag of an inline element around it does not close it.
        const SPECIAL = 1 << 1;
        const CLOSES_PARAGRAPH = 1 << 2;
        /// Is opened again after a block has closed it.
        const FORMATTING = 1 << 3;
        /// No tag inside it closes an element outside it, but for a table's own.
        const SCOPE = 1 << 4;
        const HEADING = 1 << 5;
        /// Its end tag may be left out.
        const OPTIONAL_END = 1 << 6;
        const TABLE_PART = 1 << 7;
        /// Whitespace at its edges shows as nothing.
        const TRIMS = 1 << 8;
        /// The parser does more with it than pass it on.
        const INTERCEPTED = 1 << 9;
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::html) struct Tag<'a> {
    /// In lower case, unless it is unknown to [`Tag::known`].
    pub name: &'a str,
    traits: Traits,
}

/// Declares each group of names with its traits.
macro_rules! tags {
    ($([$($traits:ident)*] $($name:literal)+;)*) => {
        pub(super) fn known(name: &str) -> Option<Tag<'static>> {
            $(
                let traits = Traits::empty()$(.union(Traits::$traits))*;
                $(if name == $name {
                    return Some(Tag { name: $name, traits });
                })+
            )*
            None
        }
    };
}

impl<'a> Tag<'a> {
    // The commonest come first.
    tags! {
        [SPECIAL CLOSES_PARAGRAPH TRIMS] "div" "ul" "section";
        [] "span" "path";
        [FORMATTING] "a";
        [SPECIAL CLOSES_PARAGRAPH TRIMS OPTIONAL_END] "li" "p";
        [VOID SPECIAL] "img" "br" "input" "wbr" "area" "track" "param" "basefont" "bgsound";
        [FORMATTING] "b" "strong" "i" "em" "code" "small" "u" "s" "font" "big" "nobr" "strike" "tt";
        [SPECIAL SCOPE TABLE_PART TRIMS] "td";
        [SPECIAL TABLE_PART TRIMS] "tr";
        [SPECIAL CLOSES_PARAGRAPH HEADING TRIMS] "h2" "h3";
        [SPECIAL CLOSES_PARAGRAPH HEADING] "h1" "h4" "h5" "h6";
        [INTERCEPTED] "svg";
        [SPECIAL INTERCEPTED] "script" "style" "title" "textarea" "noscript" "iframe" "noembed"
            "noframes" "object" "frameset" "applet" "marquee" "plaintext" "html" "head" "body";
        [VOID SPECIAL INTERCEPTED] "meta" "link" "base" "source" "embed" "frame";
        [SPECIAL] "button";
        [OPTIONAL_END] "option" "optgroup" "rb" "rp" "rt" "rtc";
        [SPECIAL CLOSES_PARAGRAPH] "address" "article" "aside" "blockquote" "center" "details" "dir"
            "dl" "fieldset" "figcaption" "figure" "footer" "form" "header" "hgroup" "listing" "main"
            "menu" "nav" "ol" "pre" "summary";
        [SPECIAL CLOSES_PARAGRAPH OPTIONAL_END] "dd" "dt";
        [SPECIAL CLOSES_PARAGRAPH INTERCEPTED] "xmp";
        [CLOSES_PARAGRAPH] "dialog" "search";
        [VOID SPECIAL CLOSES_PARAGRAPH] "hr";
        [SPECIAL SCOPE] "table" "template" "select";
        [SPECIAL SCOPE TABLE_PART] "th" "caption";
        [SPECIAL TABLE_PART] "tbody" "thead" "tfoot" "colgroup";
        [VOID SPECIAL TABLE_PART] "col";
        [VOID] "keygen";
        [] "label" "time" "sup" "sub" "abbr" "audio" "canvas" "datalist" "del" "ins" "kbd" "legend"
            "map" "mark" "math" "meter" "progress" "ruby" "samp" "video" "image" "isindex" "o:p"
            "text" "tspan" "desc" "foreignobject";
    }

    pub(super) fn named(written: &'a str) -> Self {
        let in_lower_case = || {
            let has_capitals = written.bytes().any(|byte| byte.is_ascii_uppercase());
            has_capitals.then(|| Self::known(&written.to_ascii_lowercase()))?
        };
        let unknown = Self { name: written, traits: Traits::empty() };
        Self::known(written).or_else(in_lower_case).unwrap_or(unknown)
    }

    /// Whether the tag whose name `source` starts with has [`Traits::TRIMS`].
    pub(super) fn trims(source: &[u8]) -> bool {
        let name = source.split(|byte| !byte.is_ascii_alphanumeric()).next().unwrap_or_default();
        matches!(name, b"div" | b"li" | b"ul" | b"p" | b"section" | b"tr" | b"td" | b"h2" | b"h3")
    }

    pub(super) fn is(self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }
}
