//! What readers have written on a page. unpdf reads no annotations but links.

use encoding_rs::Encoding;
use unpdf::parser::backend::ObjectId;
use unpdf::parser::raw::{PdfDict, PdfObject, RawDocument};

use super::page::Comment;

pub(super) fn on_page(document: &RawDocument, page: ObjectId) -> Vec<Comment> {
    let list = document.get_dict(page).ok().and_then(|page| entry(document, page, b"Annots"));
    let annotations = list.and_then(PdfObject::as_array).into_iter().flatten();
    let comments = annotations.filter_map(|annotation| {
        let annotation = document.resolve(annotation).as_dict()?;
        let kind = entry(document, annotation, b"Subtype")?.as_name()?;
        // The first two hold descriptions for screen readers, and the third repeats its parent.
        if matches!(kind, b"Link" | b"Widget" | b"Popup") {
            return None;
        }
        let text = |key| Some(decode(entry(document, annotation, key)?.as_str_bytes()?));
        let text = |key| text(key).filter(|text| !text.trim().is_empty());
        let (text, author) = (text(b"Contents")?.replace('\r', "\n"), text(b"T"));
        Some(Comment { author, text, is_printed: kind == b"FreeText" })
    });
    comments.collect()
}

fn entry<'a>(document: &'a RawDocument, entries: &'a PdfDict, key: &[u8]) -> Option<&'a PdfObject> {
    entries.get(key).map(|value| document.resolve(value))
}

/// Without a byte order mark, text is in PDF's own variant of Latin-1.
fn decode(bytes: &[u8]) -> String {
    const FROM_128: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{FFFD}€";
    let character = |byte: &u8| {
        let special = byte.checked_sub(128).and_then(|nth| FROM_128.chars().nth(nth.into()));
        special.unwrap_or(char::from(*byte))
    };
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => bytes.iter().map(character).collect(),
    }
}
