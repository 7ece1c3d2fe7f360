//! Copying a few pages of a PDF into a file of their own.
//!
//! unpdf walks the whole page tree several times for each page and once for each bookmark, so its
//! time grows with the square of a file's length. It is therefore only ever given short excerpts.

use std::collections::HashMap;

use pdf_writer::{Dict, Name, Null, Obj, Pdf, Rect, Ref, Str};
use unpdf::parser::backend::ObjectId;
use unpdf::parser::raw::{PdfDict, PdfObject, RawDocument};

/// What a page may take from the nodes above it.
const INHERITED: [&[u8]; 4] = [b"Resources", b"MediaBox", b"CropBox", b"Rotate"];
const OWN: [&[u8]; 2] = [b"Annots", b"Group"];
/// Where unpdf stops too. It ends a tree that loops.
const TREE_DEPTH: usize = 64;

/// What an excerpt is for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "ocr"), expect(dead_code))]
pub(super) enum Keep {
    All,
    /// Pictures are most of a file's bytes, and reading text only needs to know where they are.
    Text,
    /// With no fonts, no text is drawn.
    Pictures,
}

pub(super) fn of_pages(document: &RawDocument, pages: &[ObjectId], keep: Keep) -> Vec<u8> {
    let mut excerpt = Excerpt::new(document, keep);
    let kids = pages.iter().map(|page| excerpt.page(*page, None)).collect();
    excerpt.write(kids, &[b"URI"])
}

/// One page's text, with `paper` in place of its own size.
pub(super) fn on_paper(document: &RawDocument, page: ObjectId, paper: Rect) -> Vec<u8> {
    let mut excerpt = Excerpt { paper: Some(paper), ..Excerpt::new(document, Keep::Text) };
    let kids = vec![excerpt.page(page, None)];
    excerpt.write(kids, &[b"URI"])
}

/// More for a page to draw, before its own content.
pub(super) struct Underlay {
    pub(super) content: Ref,
    /// Reached as if inherited, so that the page's own stay as they are.
    pub(super) resources: Ref,
}

/// One page's text over an underlay, which `write` adds to the file under the numbers it takes.
#[cfg(feature = "ocr")]
pub(super) fn with_underlay(
    document: &RawDocument,
    page: ObjectId,
    write: impl FnOnce(&mut Pdf, &mut Ref) -> Underlay,
) -> Vec<u8> {
    let mut excerpt = Excerpt::new(document, Keep::Text);
    let underlay = write(&mut excerpt.file, &mut excerpt.links.next);
    let kids = vec![excerpt.page(page, Some(underlay))];
    excerpt.write(kids, &[b"URI"])
}

/// The bookmarks, form fields and properties, with no pages.
pub(super) fn of_front_matter(document: &RawDocument) -> Vec<u8> {
    let mut excerpt = Excerpt::new(document, Keep::Text);
    let info = document.trailer().get(b"Info".as_slice()).map(|info| document.resolve(info));
    if let Some(info) = info.and_then(PdfObject::as_dict) {
        let id = excerpt.links.next.bump();
        excerpt.links.entries(&mut excerpt.file.document_info(id), info.iter());
    }
    excerpt.write(Vec::new(), &[b"Outlines", b"AcroForm"])
}

struct Excerpt<'a> {
    file: Pdf,
    links: Links<'a>,
    paper: Option<Rect>,
}

impl<'a> Excerpt<'a> {
    fn new(document: &'a RawDocument, keep: Keep) -> Self {
        let links =
            Links { document, keep, next: Ref::new(1), ids: HashMap::new(), due: Vec::new() };
        Self { file: Pdf::new(), links, paper: None }
    }

    fn write(mut self, kids: Vec<Ref>, from_catalog: &[&[u8]]) -> Vec<u8> {
        let (root, tree) = (self.links.next.bump(), self.links.next.bump());
        self.file.pages(tree).count(kids.len() as i32).kids(kids);
        let entries = self.links.document.catalog().into_iter().flat_map(|c| only(c, from_catalog));
        self.links.entries(self.file.catalog(root).pages(tree), entries);

        while let Some((id, object)) = self.links.due.pop() {
            match object {
                PdfObject::Stream(stream) => {
                    let is_emptied = self.links.keep == Keep::Text
                        && name(&stream.dict, b"Subtype") == Some(b"Image");
                    let data = if is_emptied { &[] } else { stream.raw_data.as_slice() };
                    let entries = stream.dict.iter().filter(|(key, _)| *key != b"Length");
                    self.links.entries(&mut self.file.stream(id, data), entries);
                }
                _ => self.links.value(self.file.indirect(id), object),
            }
        }
        self.file.finish()
    }

    /// Copies a page, under those of its ancestors that hand something down.
    fn page(&mut self, page: ObjectId, underlay: Option<Underlay>) -> Ref {
        let document = self.links.document;
        let parent =
            |node: &&'a PdfDict| document.resolve(node.get(b"Parent".as_slice())?).as_dict();
        let mut nodes =
            std::iter::successors(document.get_dict(page).ok(), parent).take(TREE_DEPTH);
        let id = self.links.next.bump();
        let mut copy = self.file.indirect(id).dict();
        copy.pair(Name(b"Type"), Name(b"Page"));
        if let Some(page) = nodes.next() {
            let is_kept = |key: &[u8]| self.paper.is_none() || !key.ends_with(b"Box");
            let entries = only(page, &INHERITED).chain(only(page, &OWN));
            self.links.entries(&mut copy, entries.filter(|(key, _)| is_kept(key)));
            if let Some(paper) = self.paper {
                copy.pair(Name(b"MediaBox"), paper).pair(Name(b"CropBox"), paper);
            }
            let mut streams = copy.insert(Name(b"Contents")).array();
            streams.items(underlay.as_ref().map(|underlay| underlay.content));
            let own = page
                .get(b"Contents".as_slice())
                .map(|own| document.resolve(own).as_array().unwrap_or(std::slice::from_ref(own)));
            own.into_iter().flatten().for_each(|stream| self.links.value(streams.push(), stream));
        }
        for ancestor in nodes.filter(|node| only(node, &INHERITED).next().is_some()) {
            let above = self.links.next.bump();
            copy.pair(Name(b"Parent"), above);
            drop(copy);
            copy = self.file.indirect(above).dict();
            self.links.entries(&mut copy, only(ancestor, &INHERITED));
        }
        if let Some(Underlay { resources, .. }) = underlay {
            copy.pair(Name(b"Parent"), self.links.next);
            drop(copy);
            self.file.indirect(self.links.next.bump()).dict().pair(Name(b"Resources"), resources);
        }
        id
    }
}

/// Writes values, and keeps track of the objects that they refer to.
struct Links<'a> {
    document: &'a RawDocument,
    keep: Keep,
    next: Ref,
    ids: HashMap<ObjectId, Ref>,
    /// Referred to, and not written yet.
    due: Vec<(Ref, &'a PdfObject)>,
}

impl<'a> Links<'a> {
    fn entries(
        &mut self,
        copy: &mut Dict<'_>,
        entries: impl Iterator<Item = (&'a Vec<u8>, &'a PdfObject)>,
    ) {
        for (key, value) in entries {
            // A field's parent leads to every other field, on whichever page.
            if key != b"Parent" && !(key == b"Font" && self.keep == Keep::Pictures) {
                self.value(copy.insert(Name(key)), value);
            }
        }
    }

    fn value(&mut self, copy: Obj<'_>, value: &'a PdfObject) {
        match value {
            PdfObject::Bool(flag) => copy.primitive(*flag),
            PdfObject::Integer(number) => match i32::try_from(*number) {
                Ok(number) => copy.primitive(number),
                Err(_) => copy.primitive(*number as f32),
            },
            PdfObject::Real(number) => copy.primitive(*number as f32),
            PdfObject::Name(name) => copy.primitive(Name(name)),
            PdfObject::Str(bytes) => copy.primitive(Str(bytes)),
            PdfObject::Array(items) => {
                let mut array = copy.array();
                items.iter().for_each(|item| self.value(array.push(), item));
            }
            PdfObject::Dict(entries) => self.entries(&mut copy.dict(), entries.iter()),
            PdfObject::Reference(number, generation) => match self.id((*number, *generation)) {
                Some(id) => copy.primitive(id),
                None => copy.primitive(Null),
            },
            PdfObject::Null | PdfObject::Stream(_) => copy.primitive(Null),
        }
    }

    /// `None` for another page, which would bring the rest of the file with it. An object that the
    /// file has lost stays a reference to nothing, so that the parser reports the loss.
    fn id(&mut self, original: ObjectId) -> Option<Ref> {
        let object = self.document.get_object(original);
        let kind = object.and_then(PdfObject::as_dict).and_then(|entries| name(entries, b"Type"));
        if matches!(kind, Some(b"Page" | b"Pages" | b"Catalog")) {
            return None;
        }
        Some(*self.ids.entry(original).or_insert_with(|| {
            let id = self.next.bump();
            self.due.extend(object.map(|object| (id, object)));
            id
        }))
    }
}

fn only<'a>(
    entries: &'a PdfDict,
    keys: &[&[u8]],
) -> impl Iterator<Item = (&'a Vec<u8>, &'a PdfObject)> {
    keys.iter().filter_map(|key| entries.get_key_value(*key))
}

fn name<'a>(entries: &'a PdfDict, key: &[u8]) -> Option<&'a [u8]> {
    entries.get(key)?.as_name()
}
