//! The words of an inline SVG: a diagram's labels, or the figure inside a gauge.

use super::one_line;
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::parse::{Scanner, Token};

/// In bytes. A map or a chart can have thousands of labels, which say little without their places.
const MOST_LABELS: usize = 4000;

pub(super) fn is_diagram(svg: Node<'_>) -> bool {
    let is_control = |it: Node<'_>| matches!(it.tag(), "a" | "button");
    labels(svg).nth(1).is_some() && !svg.ancestors().take(2).any(is_control)
}

pub(super) fn description(diagram: Node<'_>) -> Option<String> {
    let mut text = String::new();
    for label in labels(diagram) {
        if text.len() + label.len() > MOST_LABELS {
            text.push_str(" · and more");
            break;
        }
        text.extend([if text.is_empty() { "" } else { " · " }, &label]);
    }
    Some(format!("[Diagram labels: {text}]"))
}

/// A drawing's one label, if that is a figure. Other single labels are logos.
pub(super) fn figure(svg: Node<'_>) -> Option<String> {
    let label = labels(svg).next()?;
    label.starts_with(|c: char| c.is_ascii_digit()).then(|| format!(" {label} "))
}

/// The text of each `<text>` and `<foreignObject>`, in the order of the source.
fn labels(svg: Node<'_>) -> impl Iterator<Item = String> {
    let source = svg.attr(Attr::Source).unwrap_or_default();
    let has_labels = ["<text", "<foreign"].iter().any(|tag| source.contains(tag));
    let mut tokens = Scanner::new(if has_labels { source } else { "" }, true);
    let is_label = |name: &str| matches!(name, "text" | "foreignobject");
    let next = move || {
        let opens = |it: &Token<'_>| matches!(it, Token::Start(it) if is_label(it.tag.name) && !it.self_closing);
        tokens.find(opens)?;
        let mut label = String::new();
        while let Some(token) = tokens.next() {
            match token {
                Token::Text(text) => label.push_str(&htmlize::unescape(text)),
                Token::Literal(text) => label.push_str(text),
                Token::End(tag) if is_label(tag.name) => break,
                Token::Start(it)
                    if matches!(it.tag.name, "style" | "title") && !it.self_closing =>
                {
                    tokens.raw_text(it.tag.name);
                }
                Token::Start(it) if matches!(it.tag.name, "tspan" | "br" | "p" | "div") => {
                    label.push(' ')
                }
                _ => {}
            }
        }
        Some(one_line(&label))
    };
    std::iter::from_fn(next).filter(|label| !label.is_empty())
}
