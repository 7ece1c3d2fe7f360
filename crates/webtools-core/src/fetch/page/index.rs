//! What is worked out once for a page, so that a window costs time for the window alone.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::blocks::{BlockKind, Markup, blocks};
use super::version::Version;
use crate::fetch::contract::{Heading, thin};
use crate::text::{abridge, prefix};

/// Characters between two remembered byte positions.
const STRIDE: usize = 512;
const MAX_OUTLINE: usize = 500;
const MAX_TITLE_CHARS: usize = 200;
/// A heading's source is mostly link targets when it is longer than this.
const MAX_HEADING_SOURCE_CHARS: usize = 2000;
const MAX_TABLE_HEADER_CHARS: usize = 1000;

pub(super) struct Index {
    pub(super) markup: Markup,
    pub(super) version: Version,
    pub(super) total_chars: usize,
    pub(super) outline: Vec<Heading>,
    /// Every heading's byte range. Titles are read on demand, as there can be a million.
    pub(super) headings: Vec<Range<usize>>,
    tables: Vec<Range<usize>>,
    /// The byte position of every `STRIDE`th character.
    strides: Vec<usize>,
}

impl Index {
    pub(super) fn new(text: &str, markup: Markup) -> Self {
        let mut index = Self {
            markup,
            version: Version::of(text),
            total_chars: text.chars().count(),
            outline: Vec::new(),
            headings: Vec::new(),
            tables: Vec::new(),
            strides: text.char_indices().step_by(STRIDE).map(|(at, _)| at).collect(),
        };
        let mut places = Vec::new();
        for block in blocks(text, markup) {
            match block.kind {
                BlockKind::Heading(level) => {
                    places.push((block.range.start, level));
                    index.headings.push(block.range);
                }
                BlockKind::Table => index.tables.push(block.range),
                BlockKind::Code | BlockKind::Prose => {}
            }
        }
        let entry = |nth: usize| {
            let (at, level) = places[nth];
            Some(Heading {
                level,
                title: index.heading_over(text, at)?,
                offset: index.offset_of(text, at),
            })
        };
        index.outline = thin(&places, MAX_OUTLINE, |_| 1).into_iter().filter_map(entry).collect();
        index
    }

    pub(super) fn top_heading(&self) -> Option<&str> {
        self.outline
            .iter()
            .min_by_key(|heading| heading.level)
            .map(|heading| heading.title.as_str())
    }

    /// The title of the last heading at or before a byte position.
    pub(super) fn heading_over(&self, text: &str, at: usize) -> Option<String> {
        let range =
            self.headings[..self.headings.partition_point(|range| range.start <= at)].last()?;
        Some(read_heading(&text[range.clone()]).title).filter(|title| !title.is_empty())
    }

    /// The header row of the table that a byte position is inside, unless it starts that table.
    pub(super) fn table_header(&self, text: &str, at: usize) -> Option<String> {
        let table = self.tables[..self.tables.partition_point(|table| table.start < at)].last()?;
        let start =
            table.contains(&at).then(|| prefix(&text[table.clone()], MAX_TABLE_HEADER_CHARS))?;
        match start.split_once('\n') {
            Some((row, _)) => row.contains(char::is_alphanumeric).then(|| row.trim().to_owned()),
            None => Some(format!("{start}…")),
        }
    }

    /// The byte position of a character offset, or the end of the text.
    pub(super) fn position_of(&self, text: &str, offset: usize) -> usize {
        let near = self.strides.get(offset / STRIDE).copied().unwrap_or(text.len());
        near + prefix(&text[near..], offset % STRIDE).len()
    }

    /// The character offset of a byte position.
    pub(super) fn offset_of(&self, text: &str, at: usize) -> usize {
        let stride = self.strides.partition_point(|&start| start <= at).saturating_sub(1);
        let near = self.strides.get(stride).copied().unwrap_or(0);
        stride * STRIDE + text[near..at].chars().count()
    }

    pub(super) fn weight(&self) -> usize {
        let titles: usize = self.outline.iter().map(|heading| heading.title.len()).sum();
        let ranges =
            (self.headings.capacity() + self.tables.capacity()) * size_of::<Range<usize>>();
        titles + ranges + size_of_val(&*self.outline) + size_of_val(&*self.strides)
    }
}

pub(super) struct HeadingText {
    pub(super) title: String,
    /// From `## Title {#id}`.
    pub(super) id: Option<String>,
}

pub(super) fn read_heading(source: &str) -> HeadingText {
    let source = prefix(source, MAX_HEADING_SOURCE_CHARS);
    // Otherwise the braces of `GET /users/{id}` would be taken for attributes.
    let options =
        if source.contains("{#") { Options::ENABLE_HEADING_ATTRIBUTES } else { Options::empty() };
    let (mut title, mut heading_id) = (String::new(), None);
    for event in Parser::new_ext(source, options) {
        match event {
            Event::Start(Tag::Heading { id, .. }) => heading_id = id.map(String::from),
            Event::Text(text) | Event::Code(text) => title.push_str(&text),
            // The `<T>` of `Vec<T>` is a type, not an element.
            Event::InlineHtml(tag) if tag.contains(char::is_uppercase) && !tag.contains('=') => {
                title.push_str(&tag);
            }
            _ => {}
        }
    }
    HeadingText { title: abridge(&title, MAX_TITLE_CHARS), id: heading_id }
}
