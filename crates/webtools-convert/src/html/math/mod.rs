//! Formulas as TeX, once each, from whichever of their copies a page carries.
//!
//! The author's own TeX comes first, be it in an annotation, an attribute or an image's address.
//! Failing that, [`mathml`] is translated, or what [`mathjax`] or [`katex`] drew is read back.

mod katex;
mod mathjax;
mod mathml;
mod tex;

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::attr::Attr;
use super::dom::Node;
use super::hints::Hints;
use super::text::one_line;

/// Whether an element that is not `<math>` holds one formula.
pub(super) fn is_formula(node: Node<'_>) -> bool {
    match node.tag() {
        "img" => in_image(node).is_some(),
        "svg" => mathjax::is_drawing(node),
        _ => node.is(Hints::FORMULA) || (node.is(Hints::TEX) && in_attribute(node).is_some()),
    }
}

/// The formula between `$`, or `$$` if it is set on a line of its own.
pub(super) fn delimited(formula: Node<'_>) -> Option<String> {
    // The last is how Wikipedia wraps every formula, inline or not.
    const WRAPPERS: [(&str, &str); 5] =
        [("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]"), ("{\\displaystyle ", "}")];
    let tex = one_line(&source(formula).unwrap_or_else(|| translation(formula).into()));
    let unwrap = |(open, close)| tex.strip_prefix(open)?.strip_suffix(close);
    let tex = WRAPPERS.into_iter().find_map(unwrap).unwrap_or(&tex).trim();
    let fence = if is_display(formula) { "$$" } else { "$" };
    (!tex.is_empty()).then(|| format!("{fence}{tex}{fence}"))
}

fn is_display(formula: Node<'_>) -> bool {
    let says_so = |node: Node<'_>| {
        node.attr_is(Attr::Display, "block")
            || node.attr_is(Attr::Display, "true")
            || node.attr(Attr::Type).is_some_and(|kind| kind.contains("mode=display"))
            || node.has_class("katex-display")
    };
    matches!(formula.tag(), "div" | "section" | "p" | "figure")
        || formula.parent().has_class("katex-display")
        || formula.and_descendants().take(4).any(says_so)
}

/// The TeX that the author wrote.
fn source(formula: Node<'_>) -> Option<Cow<'_, str>> {
    // MathJax 4 gives every part of a formula its TeX, and the first of them is the whole.
    formula.and_descendants().find_map(|node| match mathml::name(node) {
        "annotation" if node.attr(Attr::Encoding)?.to_ascii_lowercase().contains("tex") => {
            Some(node.all_text().into())
        }
        "script" => Some(node.all_text().into()),
        "img" => in_image(node).or(node.decoded(Attr::Alt)),
        "math" | "mjx-math" => node.decoded(Attr::Tex).or(node.decoded(Attr::Alt)),
        _ if node.has_class("mjx-math") => node.decoded(Attr::AriaLabel),
        _ if node.id == formula.id => in_attribute(node),
        _ => None,
    })
}

fn translation(formula: Node<'_>) -> String {
    let find = |wanted: fn(Node<'_>) -> bool| formula.and_descendants().find(|&it| wanted(it));
    let tex = if let Some(math) = find(|it| mathml::name(it) == "math") {
        mathml::read(math)
    } else if let Some(math) = find(|it| it.tag() == "mjx-math") {
        mathjax::read_html(math)
    } else if let Some(drawing) = find(mathjax::is_drawing) {
        mathjax::read_drawing(drawing)
    } else {
        katex::read(formula)
    };
    tex.to_string()
}

fn in_attribute(node: Node<'_>) -> Option<Cow<'_, str>> {
    // The same attributes are also switches, and hold a spreadsheet's formula beside its value.
    let tex = node.attr(Attr::Tex)?.trim();
    let is_tex = !matches!(tex, "" | "true" | "false" | "inline" | "block" | "display")
        && !tex.starts_with('=')
        && !matches!(node.tag(), "td" | "th" | "li" | "body" | "html" | "article" | "main");
    let is_prose = |it: Node<'_>| matches!(it.tag(), "h1" | "h2" | "h3" | "ul" | "ol" | "button");
    (is_tex && !node.descendants().any(is_prose)).then(|| htmlize::unescape_attribute(tex))
}

/// The TeX of a formula that a server draws.
fn in_image(image: Node<'_>) -> Option<Cow<'_, str>> {
    let has_command = |alt: &str| {
        alt.split('\\').skip(1).any(|it| it.starts_with(|c: char| c.is_ascii_lowercase()))
            && !alt.contains(":\\")
    };
    let is_tex = |alt: &&str| {
        (image.is(Hints::MATHS | Hints::FORMULA) && !alt.trim().is_empty())
            || (alt.len() > 2 && alt.starts_with('$') && alt.ends_with('$'))
            || has_command(alt)
    };
    let described = || image.attr(Attr::Alt).filter(is_tex).map(htmlize::unescape_attribute);
    let addressed = |name| in_address(image.attr(name)?).map(Cow::Owned);
    in_attribute(image)
        .or_else(described)
        .or_else(|| addressed(Attr::LazySrc))
        .or_else(|| addressed(Attr::Src))
}

fn in_address(address: &str) -> Option<String> {
    let (place, query) = address.split_once('?')?;
    let is_renderer = ["tex", "math", "equation", "formula"].iter().any(|it| place.contains(it));
    if !is_renderer && !query.contains("cht=tx") {
        return None;
    }
    let query = htmlize::unescape_attribute(query);
    let holds_tex = |key: &str| matches!(key, "tex" | "latex" | "math" | "formula" | "eq" | "chl");
    let named = url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| holds_tex(key));
    // Other services take the whole query as TeX, with its own names for spaces and signs.
    let file = place.rsplit('/').next()?;
    let takes_query =
        file.ends_with(".latex") || file.ends_with("tex.cgi") || place.contains("//latex.");
    let whole = || {
        percent_decode_str(&query)
            .decode_utf8_lossy()
            .replace("&space;", " ")
            .replace("&plus;", "+")
    };
    named.map(|(_, tex)| tex.into_owned()).or_else(|| takes_query.then(whole))
}
