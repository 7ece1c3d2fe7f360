//! Microdata, in the shape of JSON-LD.

use std::borrow::Cow;

use super::data::Data;
use super::price_tag;
use super::subject::Subject;
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::vocabulary::Kind;
use crate::metadata::words::Words;

/// A listing has hundreds, and the page's own is among the first.
const MOST_ITEMS: usize = 12;
/// In nodes. A name, a date or a price takes a few.
const LARGEST_VALUE: usize = 30;

static PROPERTIES: Words = Words::new(
    "name headline author creator publisher datepublished datecreated datemodified mainentity \
     blogpost offers price lowprice highprice pricecurrency pricespecification pricetype \
     availability hasvariant aggregaterating ratingvalue bestrating ratingcount reviewcount",
);

/// The items that may be the page's subject. `<meta>`s outside any item describe the page.
pub(super) fn items<'d>(subject: &Subject<'d>) -> Vec<Data<'d>> {
    let dom = subject.page.dom;
    if !dom.attributes.iter().any(|it| it.name == Attr::ItemProp) {
        return Vec::new();
    }
    let (mut items, mut loose) = (Vec::new(), vec![("@type".into(), Data::Text("WebPage".into()))]);
    let mut scoped_until = 0;
    for node in dom.root().descendants() {
        let is_scoped = node.id < scoped_until;
        if is_item(node) {
            // Pages put `itemscope` on `<html>` for the sake of a few `<meta>`s.
            scoped_until = scoped_until.max(node.end());
            let is_own_item = !is_scoped || !node.has(Attr::ItemProp);
            if is_own_item && items.len() < MOST_ITEMS && !subject.is_apart(node) {
                items.push(item(subject, node));
            }
        } else if !is_scoped && node.tag() == "meta" {
            add_properties(subject, node, &mut loose);
        }
    }
    items.push(Data::Record(loose));
    items
}

fn is_item(node: Node<'_>) -> bool {
    node.attributes().iter().any(|it| matches!(it.name, Attr::ItemScope | Attr::ItemType))
}

fn item<'d>(subject: &Subject<'d>, scope: Node<'d>) -> Data<'d> {
    let kind = scope.attr(Attr::ItemType).unwrap_or("WebPage");
    let mut fields = vec![("@type".into(), Data::Text(kind.into()))];
    let mut id = scope.id + 1;
    while id < scope.end() {
        let node = subject.page.dom.node(id);
        add_properties(subject, node, &mut fields);
        id = if is_item(node) { node.end() } else { id + 1 };
    }
    Data::Record(fields)
}

fn add_properties<'d>(
    subject: &Subject<'d>,
    node: Node<'d>,
    fields: &mut Vec<(Cow<'d, str>, Data<'d>)>,
) {
    let mut names = node.attr(Attr::ItemProp).unwrap_or_default().split_ascii_whitespace();
    let Some(name) = names.find(|name| PROPERTIES.has(name)) else { return };
    let is_former = || name == "price" && price_tag::is_former(subject, node);
    let is_comment = || subject.branch(node).any(|it| it.is_a(Kind::Comments));
    if is_former() || (name != "name" && (subject.is_apart(node) || is_comment())) {
        return;
    }
    let value = if is_item(node) {
        item(subject, node)
    } else if let Some(value) = node.attr(Attr::Content).or(node.attr(Attr::DateTime)) {
        Data::Text(value.into())
    } else if let Some(address) = node.attr(Attr::Href).filter(|_| name == "availability") {
        Data::Text(address.into())
    } else if node.end() - node.id <= LARGEST_VALUE {
        Data::Text(subject.page.line(node).into())
    } else {
        return;
    };
    fields.push((name.into(), value));
}
