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
    AriaExpanded,
    AriaHidden,
    AriaLabel,
    AriaLabelledBy,
    AriaLevel,
    Checked,
    Class,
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
    Name,
    Open,
    Rel,
    Role,
    RowSpan,
    ShadowRootMode,
    Src,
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
            "aria-expanded" => Self::AriaExpanded,
            "aria-hidden" => Self::AriaHidden,
            "aria-label" => Self::AriaLabel,
            "aria-labelledby" => Self::AriaLabelledBy,
            "aria-level" => Self::AriaLevel,
            "checked" => Self::Checked,
            "class" => Self::Class,
            "colspan" => Self::ColSpan,
            "data-testid" | "data-component" | "data-hook" => Self::Component,
            "content" => Self::Content,
            "datetime" => Self::DateTime,
            "display" => Self::Display,
            "encoding" => Self::Encoding,
            "height" => Self::Height,
            "hidden" => Self::Hidden,
            "href" => Self::Href,
            "http-equiv" => Self::HttpEquiv,
            "id" => Self::Id,
            "itemprop" => Self::ItemProp,
            "itemscope" => Self::ItemScope,
            "itemtype" => Self::ItemType,
            "lang" | "xml:lang" => Self::Lang,
            "data-lang" | "data-language" | "language" => Self::Language,
            "data-src" | "data-lazy-src" | "data-original" => Self::LazySrc,
            "name" | "property" => Self::Name,
            "open" => Self::Open,
            "rel" => Self::Rel,
            "role" => Self::Role,
            "rowspan" => Self::RowSpan,
            "shadowrootmode" => Self::ShadowRootMode,
            "src" => Self::Src,
            "srcset" | "data-srcset" => Self::SrcSet,
            "start" => Self::Start,
            "style" => Self::Style,
            "data-tex" | "data-latex" => Self::Tex,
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
