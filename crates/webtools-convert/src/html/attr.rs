//! The attributes that conversion reads. The parser leaves all others as written.

/// An attribute as written: character references in its value are still encoded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attribute<'a> {
    pub name: Attr,
    pub value: &'a str,
}

impl Attribute<'_> {
    /// Whether this is an id such as `B:1`, by which React places the late parts of a page.
    pub(super) fn is_streamed_id(&self) -> bool {
        self.name == Attr::Id && self.value.contains(':')
    }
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
    /// Whether a button or an option is the chosen one.
    AriaChosen,
    AriaValue,
    AriaValueText,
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
    Disabled,
    Display,
    Encoding,
    For,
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
    Max,
    Media,
    Name,
    Notation,
    NoteRef,
    Open,
    /// The id of what a click opens, perhaps after a `#`.
    Opens,
    /// No attribute in the page: all of a tag's as written, if it has any that are not listed here.
    Others,
    ReadOnly,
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
            // Most unknown names are a script's, which are long and not worth a second look.
            let has_capitals =
                !name.starts_with("data-") && name.bytes().any(|byte| byte.is_ascii_uppercase());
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
            "aria-pressed" | "aria-checked" | "aria-selected" => Self::AriaChosen,
            "aria-valuenow" => Self::AriaValue,
            "aria-valuetext" => Self::AriaValueText,
            "checked" | "selected" => Self::Checked,
            "disabled" => Self::Disabled,
            "for" => Self::For,
            "max" | "aria-valuemax" => Self::Max,
            "media" => Self::Media,
            "data-target"
            | "data-bs-target"
            | "data-modal-target"
            | "data-modal"
            | "data-open"
            | "data-micromodal-trigger"
            | "popovertarget"
            | "commandfor" => Self::Opens,
            "readonly" => Self::ReadOnly,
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
