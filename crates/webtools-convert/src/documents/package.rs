//! The zip container of most formats: its limits and its smaller parts.
//!
//! The parsers unzip for themselves, some without any bound. So every entry is first unpacked here
//! into nothing, which measures its real size whatever its header claims.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};

use quick_xml::events::Event;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{damaged, encrypted, limits, too_complex, unpacks_past};
use crate::{Error, Input};

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    damaged_entries: usize,
}

impl<'a> Package<'a> {
    /// Opens `bytes`, which are the input or an archive inside it.
    pub(super) fn open(bytes: &'a [u8], input: &Input<'_>) -> Result<Self, Error> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.len() > limits::ENTRIES {
            return Err(too_complex(format_args!("more than {} entries", limits::ENTRIES)));
        }
        let limit = limits::unpacked_bytes(input.bytes.len());
        let mut room = limit + 1;
        let mut damaged_entries = 0;
        for index in 0..archive.len() {
            input.checkpoint()?;
            match archive.by_index(index) {
                Ok(entry) => {
                    let mut entry = entry.take(room);
                    damaged_entries += usize::from(io::copy(&mut entry, &mut io::sink()).is_err());
                    room = entry.limit();
                }
                Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                    return Err(encrypted());
                }
                Err(_) => damaged_entries += 1,
            }
            if room == 0 {
                return Err(unpacks_past(limit));
            }
        }
        Ok(Self { archive, damaged_entries })
    }

    pub(super) fn damaged_entries(&self) -> usize {
        self.damaged_entries
    }

    /// The names of the entries that `wanted` accepts, sorted.
    pub(super) fn names(&self, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let names = self.archive.file_names().filter(|name| wanted(name));
        let mut names: Vec<_> = names.map(str::to_owned).collect();
        names.sort();
        names
    }

    pub(super) fn part(&mut self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.archive.by_name(name).ok()?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    pub(super) fn text_part(&mut self, name: &str) -> Option<String> {
        String::from_utf8(self.part(name)?).ok()
    }

    /// For each `group` element of an XML part, the text of the `leaf` elements within it.
    pub(super) fn texts(&mut self, part: &str, group: &str, leaf: &str) -> Vec<String> {
        let xml = self.text_part(part).unwrap_or_default();
        let mut reader = quick_xml::Reader::from_str(&xml);
        let mut texts = Vec::new();
        let mut text = String::new();
        loop {
            let ended = match reader.read_event() {
                Ok(Event::Start(tag)) if tag.local_name().as_ref() == leaf => {
                    let Ok(escaped) = reader.read_text(tag.name()) else { break };
                    text += &quick_xml::escape::unescape(&escaped).unwrap_or_default();
                    leaf == group
                }
                Ok(Event::Empty(tag)) if tag.local_name().as_ref() == "tab" => {
                    text.push(' ');
                    false
                }
                Ok(Event::End(tag)) => tag.local_name().as_ref() == group,
                Ok(Event::Eof) | Err(_) => break,
                Ok(_) => false,
            };
            if ended && !text.trim().is_empty() {
                texts.push(std::mem::take(&mut text));
            }
        }
        texts
    }

    /// A copy of the archive in which some parts have new text, if any do and it can be copied.
    pub(super) fn with_parts(&mut self, parts: &BTreeMap<String, String>) -> Option<Vec<u8>> {
        if parts.is_empty() {
            return None;
        }
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for index in 0..self.archive.len() {
            let entry = self.archive.by_index_raw(index).ok()?;
            match parts.get(entry.name()) {
                Some(text) => {
                    copy.start_file(entry.name(), stored).ok()?;
                    copy.write_all(text.as_bytes()).ok()?;
                }
                None => copy.raw_copy_file(entry).ok()?,
            }
        }
        Some(copy.finish().ok()?.into_inner())
    }
}
