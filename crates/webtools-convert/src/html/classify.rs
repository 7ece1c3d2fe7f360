//! Reads each element's class, id and role once, for its [`Hints`] and its [`Kinds`].

use foldhash::HashMap;

use super::attr::{Attr, Attribute, value_of};
use super::dom::Dom;
use super::hints::Hints;
use super::vocabulary::{Kind, Kinds, classes};

type Meaning = (Hints, Kinds);

/// Each class of a page, with what it means.
pub(super) type Classes<'a> = HashMap<&'a str, Meaning>;

/// Gives every element its hints and kinds.
pub(super) fn elements<'a>(dom: &mut Dom<'a>, is_rendered: bool) -> Classes<'a> {
    // A browser has marked what it did not show, which leaves nothing to guess from a class.
    let of_sight = Hints::HIDDEN | Hints::SHOWN_WIDE | Hints::SPOKEN;
    let mut classifier = Classifier {
        overruled: if is_rendered { of_sight } else { Hints::empty() },
        classes: HashMap::with_capacity_and_hasher(dom.len() / 4, Default::default()),
        lists: HashMap::with_capacity_and_hasher(dom.len() / 4, Default::default()),
    };
    for node in &mut dom.nodes {
        if let Some(tag) = node.tag {
            let attributes = &dom.attributes[node.span.start as usize..node.span.end as usize];
            (node.hints, node.kinds) = classifier.read(tag, attributes);
        }
    }
    classifier.classes
}

/// Pages repeat a few hundred classes thousands of times, and mostly in the same lists.
struct Classifier<'a> {
    classes: Classes<'a>,
    lists: HashMap<&'a str, Meaning>,
    /// What a class is not believed about.
    overruled: Hints,
}

impl<'a> Classifier<'a> {
    fn read(&mut self, tag: &str, attributes: &[Attribute<'a>]) -> Meaning {
        let is_plain = matches!(tag, "div" | "a" | "span" | "p" | "img" | "ul" | "svg" | "button");
        let mut kinds = if is_plain { Kinds::default() } else { Kinds::of_word(tag.as_bytes()) };
        let mut hints = Hints::empty();
        for &Attribute { name, value } in attributes {
            match name {
                Attr::Class => {
                    let of_classes = self.class_list(value);
                    (hints, kinds) = (hints | of_classes.0, kinds.union(of_classes.1));
                }
                Attr::Id | Attr::ItemProp | Attr::Component | Attr::Rel => {
                    kinds = kinds.union(Kinds::of_name(value));
                }
                Attr::Role => {
                    hints |= of_role(value);
                    kinds = kinds.union(Kinds::of_word(value.as_bytes()));
                    if value == "menu" {
                        kinds.insert(Kind::PopUp);
                    }
                }
                Attr::AriaLabel => {
                    hints |= Hints::LABELLED;
                    // A region's label names it. A control's says what a click does.
                    if matches!(tag, "section" | "aside" | "nav")
                        || value_of(attributes, Attr::Role) == Some("region")
                    {
                        kinds = kinds.union(Kinds::of_name(value));
                    }
                }
                Attr::AriaHidden if value == "true" => kinds.insert(Kind::Unspoken),
                Attr::Icon | Attr::Title | Attr::Masked => hints |= Hints::LABELLED,
                Attr::DateTime | Attr::AriaValue | Attr::AriaChosen => hints |= Hints::VALUED,
                Attr::Tex => hints |= Hints::TEX,
                Attr::NoteRef => hints |= Hints::NOTE,
                Attr::AriaDisabled if value == "true" => hints |= Hints::EXCLUDED,
                _ if is_hidden(name, value) => hints |= Hints::HIDDEN,
                _ => {}
            }
        }
        (hints, kinds)
    }

    fn class_list(&mut self, list: &'a str) -> Meaning {
        *self.lists.entry(list).or_insert_with(|| {
            let (mut hints, mut kinds) = Meaning::default();
            let (mut of_short, mut count) = (Hints::empty(), 0);
            for class in list.split_ascii_whitespace() {
                let own = *self.classes.entry(class).or_insert_with(|| {
                    let (hints, kinds) = classes::of_class(class);
                    (hints - self.overruled, kinds)
                });
                *(if class.len() < 3 { &mut of_short } else { &mut hints }) |= own.0;
                (kinds, count) = (kinds.union(own.1), count + 1);
            }
            // Among many, a class of two letters is a compiler's and means nothing.
            (if count > 3 { hints } else { hints | of_short }, kinds)
        })
    }
}

pub(super) fn is_hidden(name: Attr, value: &str) -> bool {
    name == Attr::Hidden && !value.eq_ignore_ascii_case("until-found")
}

fn of_role(role: &str) -> Hints {
    match role {
        "table" | "grid" | "treegrid" => Hints::TABLE,
        "row" => Hints::ROW,
        "cell" | "gridcell" | "columnheader" | "rowheader" => Hints::CELL,
        "tab" => Hints::TAB,
        "heading" => Hints::HEADING,
        "tabpanel" => Hints::PANEL,
        "doc-noteref" | "doc-biblioref" => Hints::NOTE,
        _ => Hints::empty(),
    }
}
