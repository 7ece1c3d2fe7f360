//! What MathJax 3 and 4 draw, as HTML or as SVG. Both keep MathML's names for the parts, in the
//! order in which they are drawn, and name each glyph by its code point.

use super::mathml::{compose, enclosed};
use super::tex::{self, Tex};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::parse::{Scanner, Token, attributes_of};

/// Each level copies what is inside it, so depth is bounded as it is in HTML.
const MAX_DEPTH: usize = 200;

fn glyph(code_point: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(code_point, 16).ok()?)
}

fn token(name: &str, glyphs: &str) -> Option<Tex> {
    match name {
        "mi" | "mn" | "mo" => Some(tex::symbol(glyphs)),
        "mtext" | "ms" => Some(tex::text(glyphs)),
        _ => None,
    }
}

pub(super) fn read_html(node: Node<'_>) -> Tex {
    let name = node.tag().strip_prefix("mjx-").unwrap_or_default();
    let drawn = |it: Node<'_>| it.classes().find_map(|class| glyph(class.strip_prefix("mjx-c")?));
    // MathJax 4 also writes the character, where 3 leaves it to a style sheet.
    let glyphs = || match node.all_text() {
        text if text.is_empty() => node.descendants().filter_map(drawn).collect(),
        text => text,
    };
    if matches!(name, "mi" | "mn" | "mo" | "mtext" | "ms") {
        return token(name, &glyphs()).unwrap_or_default();
    }
    let part = |wanted: &str| own_part(node, wanted).map(read_html).unwrap_or_default();
    let children = || node.child_elements().filter(|it| it.tag() != "mjx-spacer").map(read_html);
    match name {
        "mfrac" => tex::fraction(&part("num"), &part("den"), own_part(node, "line").is_some()),
        "msqrt" | "mroot" => tex::root(&part("box"), &part("root")),
        "munder" | "mover" | "munderover" if own_part(node, "base").is_some() => {
            tex::limits(&part("base"), &part("under"), &part("over"))
        }
        "msubsup" | "munderover" => {
            let scripts = node.child_elements().nth(1).into_iter().flat_map(Node::child_elements);
            let mut scripts = scripts.filter(|it| it.tag() != "mjx-spacer").map(read_html);
            let [above, below] = [(); 2].map(|()| scripts.next().unwrap_or_default());
            tex::scripts(&children().next().unwrap_or_default(), &below, &above)
        }
        "menclose" => {
            let is_struck = node.child_elements().any(|it| it.tag().ends_with("strike"));
            enclosed(if is_struck { "strike" } else { "box" }, &part("box"))
        }
        "mtable" | "table" => children().next().unwrap_or_default(),
        "itable" => tex::matrix(&children().collect::<Vec<_>>()),
        "mlabeledtr" => compose("mtr", &children().collect::<Vec<_>>(), true),
        _ => compose(name, &children().collect::<Vec<_>>(), true),
    }
}

/// One of the boxes that lay out `node`, as opposed to those of the parts inside it.
fn own_part<'d>(node: Node<'d>, wanted: &str) -> Option<Node<'d>> {
    node.child_elements().find_map(|child| match child.tag().strip_prefix("mjx-")? {
        name if name == wanted => Some(child),
        "munder" if node.tag() == "mjx-box" => own_part(child, wanted),
        "box" if node.tag() == "mjx-munderover" => own_part(child, wanted),
        "frac" | "dbox" | "dtable" | "row" | "sqrt" => own_part(child, wanted),
        _ => None,
    })
}

pub(super) fn is_drawing(svg: Node<'_>) -> bool {
    svg.attr(Attr::Source).is_some_and(|source| source.contains("data-mml-node"))
}

/// A `<g>` that is still open.
#[derive(Default)]
struct Group<'s> {
    name: &'s str,
    parts: Vec<Tex>,
    glyphs: String,
    has_bar: bool,
    is_struck: bool,
}

pub(super) fn read_drawing(svg: Node<'_>) -> Tex {
    let mut open = vec![Group::default()];
    let mut too_deep = 0;
    for token in Scanner::new(svg.attr(Attr::Source).unwrap_or_default(), true) {
        let depth = open.len();
        let Some(group) = open.last_mut() else { break };
        match token {
            Token::Start(start) => {
                let value = |wanted| {
                    attributes_of(start.source).find(|(name, _)| *name == wanted).map(|(_, it)| it)
                };
                if let Some(tex) = value("data-latex") {
                    return htmlize::unescape_attribute(tex).into_owned().into();
                }
                group.glyphs.extend(value("data-c").and_then(glyph));
                group.has_bar |= start.tag.name == "rect";
                group.is_struck |= start.tag.name == "line";
                if start.tag.name == "g" && !start.self_closing && depth < MAX_DEPTH {
                    open.push(Group {
                        name: value("data-mml-node").unwrap_or_default(),
                        ..Group::default()
                    });
                } else if start.tag.name == "g" && !start.self_closing {
                    too_deep += 1;
                }
            }
            Token::Text(text) if !text.trim().is_empty() => {
                group.glyphs.push_str(&htmlize::unescape(text))
            }
            Token::End(tag) if tag.name == "g" && too_deep > 0 => too_deep -= 1,
            Token::End(tag) if tag.name == "g" && depth > 1 => {
                let part = open.pop().map(close);
                open[depth - 2].parts.extend(part);
            }
            _ => {}
        }
    }
    tex::row(open.into_iter().flat_map(|group| group.parts))
}

fn close(Group { name, mut parts, glyphs, has_bar, is_struck }: Group<'_>) -> Tex {
    // A stretched bracket or brace is drawn in pieces.
    let glyphs = match glyphs.chars().next() {
        Some('⎛' | '⎜' | '⎝') => "(",
        Some('⎞' | '⎟' | '⎠') => ")",
        Some('⎡' | '⎢' | '⎣') => "[",
        Some('⎤' | '⎥' | '⎦') => "]",
        Some('⎧' | '⎨' | '⎩') => "{",
        Some('⎫' | '⎬' | '⎭') => "}",
        Some('\u{e150}') => "⏞",
        Some('\u{e152}') => "⏟",
        _ => &glyphs,
    };
    match name {
        "msqrt" | "mroot" => _ = parts.pop(),
        "msubsup" if parts.len() == 3 => parts.swap(1, 2),
        "menclose" => return enclosed(if is_struck { "strike" } else { "box" }, &tex::row(parts)),
        _ => {}
    }
    token(name, glyphs).unwrap_or_else(|| compose(name, &parts, has_bar))
}
