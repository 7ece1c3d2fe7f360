//! The attributes that conversion reads. The parser drops all others.

/// An attribute as written: character references in its value are still encoded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attribute<'a> {
    pub name: Attr,
    pub value: &'a str,
}

/// The name of an attribute, or of several that mean the same to us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attr {
    Alt,
    AriaControls,
    AriaCurrent,
    AriaDisabled,
    AriaExpanded,
    AriaHidden,
    AriaLabel,
    AriaLabelledBy,
    AriaLevel,
    /// Whether a line of a diff was added or removed.
    Change,
    Checked,
    Class,
    Close,
    ColSpan,
    /// What a script or a test calls the element.
    Component,
    Content,
    DateTime,
    Display,
    Encoding,
    Height,
    Hidden,
    Href,
    HttpEquiv,
    /// The name of an icon.
    Icon,
    Id,
    ItemProp,
    ItemScope,
    ItemType,
    /// A human language.
    Lang,
    /// A programming language.
    Language,
    /// The address that a lazy loader will give an image.
    LazySrc,
    LineNumber,
    LineThickness,
    /// Text that a CDN took for an e-mail address.
    Masked,
    Name,
    Notation,
    NoteRef,
    Open,
    Rel,
    Reversed,
    Role,
    RowSpan,
    Separators,
    ShadowRootMode,
    /// No attribute in the page: the markup inside an `<svg>`.
    Source,
    Src,
    SrcDoc,
    SrcSet,
    Start,
    Style,
    Tex,
    Title,
    Type,
    Value,
    Width,
}

impl Attr {
    pub(super) fn named(name: &str) -> Option<Self> {
        Self::lower_case(name).or_else(|| {
            let has_capitals = name.bytes().any(|byte| byte.is_ascii_uppercase());
            has_capitals.then(|| Self::lower_case(&name.to_ascii_lowercase()))?
        })
    }

    fn lower_case(name: &str) -> Option<Self> {
        Some(match name {
            "alt" | "alttext" => Self::Alt,
            "aria-controls" => Self::AriaControls,
            "aria-current" => Self::AriaCurrent,
            "aria-disabled" => Self::AriaDisabled,
            "aria-expanded" => Self::AriaExpanded,
            "aria-hidden" => Self::AriaHidden,
            "aria-label" => Self::AriaLabel,
            "aria-labelledby" => Self::AriaLabelledBy,
            "aria-level" => Self::AriaLevel,
            "data-line-type" | "data-diff" | "data-code-marker" | "data-type-marker" => {
                Self::Change
            }
            "checked" => Self::Checked,
            "class" => Self::Class,
            "close" => Self::Close,
            "colspan" | "aria-colspan" => Self::ColSpan,
            "data-testid" | "data-component" | "data-hook" => Self::Component,
            "content" => Self::Content,
            "datetime" => Self::DateTime,
            "display" => Self::Display,
            "encoding" => Self::Encoding,
            "height" => Self::Height,
            "hidden" => Self::Hidden,
            "href" => Self::Href,
            "http-equiv" => Self::HttpEquiv,
            "icon" | "data-icon" | "data-lucide" | "data-feather" => Self::Icon,
            "id" => Self::Id,
            "itemprop" => Self::ItemProp,
            "itemscope" => Self::ItemScope,
            "itemtype" => Self::ItemType,
            "lang" | "xml:lang" => Self::Lang,
            "data-lang" | "data-language" | "language" => Self::Language,
            "data-src" | "data-lazy-src" | "data-original" => Self::LazySrc,
            "data-line-number" | "data-line-num" | "data-linenumber" => Self::LineNumber,
            "linethickness" => Self::LineThickness,
            "data-cfemail" => Self::Masked,
            "name" | "property" => Self::Name,
            "notation" => Self::Notation,
            "data-footnote-ref" => Self::NoteRef,
            "open" => Self::Open,
            "rel" => Self::Rel,
            "reversed" => Self::Reversed,
            "role" => Self::Role,
            "rowspan" | "aria-rowspan" => Self::RowSpan,
            "separators" => Self::Separators,
            "shadowrootmode" => Self::ShadowRootMode,
            "src" | "data" => Self::Src,
            "srcdoc" => Self::SrcDoc,
            "srcset" | "data-srcset" => Self::SrcSet,
            "start" => Self::Start,
            "style" => Self::Style,
            "data-tex" | "data-latex" | "data-math" | "data-formula" | "data-equation"
            | "data-expr" | "data-katex" => Self::Tex,
            "title" => Self::Title,
            "type" => Self::Type,
            "value" => Self::Value,
            "width" => Self::Width,
            _ => return None,
        })
    }
}

/// The value of `name` among one tag's attributes.
pub(super) fn value_of<'a>(attributes: &[Attribute<'a>], name: Attr) -> Option<&'a str> {
    attributes.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.value)
}
