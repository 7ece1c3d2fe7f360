//! Authors and dates in `<meta>`s, under the many names that they go by.

use super::schema::decoded;
use crate::html::dom::Head;
use crate::metadata::{date, names};

/// Names of `<meta>`s, from the surest, in lower case and without their punctuation.
pub(super) const PUBLISHED: [&str; 21] = [
    "articlepublishedtime",
    "citationpublicationdate",
    "citationdate",
    "dctermsissued",
    "dcdateissued",
    "ogpublishedtime",
    "ogarticlepublishedtime",
    "articlepublished",
    "datepublished",
    "publisheddate",
    "publishdate",
    "publicationdate",
    "publishedtime",
    "published",
    "pubdate",
    "parselypubdate",
    "sailthrudate",
    "dctermscreated",
    "dctermsdate",
    "dcdate",
    "date",
];
pub(super) const MODIFIED: [&str; 10] = [
    "articlemodifiedtime",
    "ogupdatedtime",
    "dctermsmodified",
    "dcdatemodified",
    "datemodified",
    "modifieddate",
    "lastmodified",
    "lastupdated",
    "updatedat",
    "revised",
];
const AUTHORS: [&str; 8] = [
    "citationauthor",
    "parselyauthor",
    "sailthruauthor",
    "author",
    "articleauthor",
    "dccreator",
    "dctermscreator",
    "byl",
];

pub(super) struct Metas<'d> {
    /// The letters of each name, and the content.
    entries: Vec<(String, &'d str)>,
}

impl<'d> Metas<'d> {
    pub(super) fn new(head: &Head<'d>) -> Self {
        let entries = head.metas.iter().map(|&(name, content)| {
            let letters = name.chars().filter(char::is_ascii_alphabetic);
            (letters.map(|c| c.to_ascii_lowercase()).collect(), content)
        });
        Self { entries: entries.collect() }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = String> {
        self.entries.iter().filter(move |(own, _)| own == name).map(|(_, content)| decoded(content))
    }

    pub(super) fn date(&self, names: &[&str]) -> Option<String> {
        let mut values = names.iter().flat_map(|name| self.named(name));
        values.find_map(|value| date::declared(&value))
    }

    pub(super) fn author(&self) -> Option<String> {
        // Forum programs name their own makers.
        let program = self.named("generator").next().unwrap_or_default();
        let program = program.split(' ').next().filter(|it| !it.is_empty());
        let is_maker = |name: &String| program.is_some_and(|it| name.starts_with(it));
        AUTHORS.iter().find_map(|&field| {
            let names = self.named(field).filter(|name| !is_maker(name));
            names::list(names.map(|name| match name.split_once(", ") {
                // Catalogues put the family name first, which a list parted by commas cannot show.
                Some((family, given)) if field == "citationauthor" => format!("{given} {family}"),
                _ => name,
            }))
        })
    }
}
