//! PDF and Office documents, mail and archives to Markdown.
//!
//! The bytes choose the reader. Each reader fills a model and writes no Markdown itself, so that every
//! format comes out through [`crate::markup`] in the same lean style.

mod archive;
mod bytes;
mod compound;
mod encryption;
mod grid;
mod left_out;
mod limits;
mod mail;
mod numbers;
mod office;
mod package;
mod pdf;
mod pictures;
mod properties;
mod symbols;
#[cfg(test)]
mod tests;
mod workbook;
mod xml;

use std::panic::{AssertUnwindSafe, catch_unwind};

use self::compound::Compound;
use self::office::{docx, epub, open_document, pptx, rtf};
use self::package::{Package, linked};
pub(crate) use self::pdf::{Progress, add_earlier_pages};
use crate::media_type::{is_document, media_type};
use crate::{Converted, Error, ErrorKind, Input};

#[cfg(feature = "ocr")]
pub(crate) fn read_image(input: &Input<'_>, ocr: &crate::Tesseract) -> Result<Converted, Error> {
    read_whole(input, || pdf::scans::read_image(input, ocr))
}

/// Mail and the flat XML of Office are text, but are read as documents. `None` for any other text.
pub(crate) fn convert_text(text: &str, input: &Input<'_>) -> Option<Result<Converted, Error>> {
    let start = &text[..text.floor_char_boundary(crate::SNIFF_BYTES)];
    let has_root = |root: &str, space: &str| {
        crate::sniff::root_element(start).ends_with(root) && start.contains(space)
    };
    let read: fn(&str, &Input<'_>) -> _ = match () {
        () if has_root("Workbook", "microsoft-com:office:spreadsheet") => workbook::read_xml,
        () if has_root(":wordDocument", "word/2003/wordml") => docx::read_flat,
        () if has_root("office:document", "opendocument") => open_document::read_flat,
        () if mail::is_mail(start, input) => |_, input| mail::read(input),
        () => return None,
    };
    // What is cut short is still of use as the text that it is.
    (!input.truncated).then(|| read_whole(input, || read(text, input)))
}

pub(crate) fn convert(input: &Input<'_>) -> Result<Converted, Error> {
    read_whole(input, || read(input))
}

fn read_whole(
    input: &Input<'_>,
    read: impl FnOnce() -> Result<Converted, Error>,
) -> Result<Converted, Error> {
    if input.truncated {
        return Err(damaged("it was cut short"));
    }
    let mut document = contain_panic(read)?;
    document.title = document.title.as_deref().and_then(crate::output::title_line);
    Ok(document)
}

fn read(input: &Input<'_>) -> Result<Converted, Error> {
    match input.bytes {
        [b'P', b'K', 3, 4, ..] => read_zip(input.bytes, input),
        bytes if crate::sniff::is_gzip_or_tar(bytes) => archive::read_stream(input),
        bytes if bytes.starts_with(crate::sniff::OLE) => Compound::open(bytes)?.read("", input),
        bytes if bytes.starts_with(b"{\\rtf") => rtf::read(input),
        bytes if pdf::has_header(bytes) => pdf::read(input),
        [9, 0 | 2 | 4, 4..=6, 0, ..] => {
            Err(Error::unsupported("the file is from Excel 4 or earlier"))
        }
        // Some programs write a workbook's stream with no container.
        [9, 8, ..] => workbook::read_xls(input.bytes.to_vec(), input),
        _ if input.content_type.and_then(media_type).is_some_and(|it| is_document(&it)) => {
            Err(damaged("its bytes are not those of any document format"))
        }
        _ => Err(Error::unsupported("the file is not a document of a known format")),
    }
}

fn read_zip(bytes: &[u8], input: &Input<'_>) -> Result<Converted, Error> {
    let package = &Package::open(bytes, input)?;
    let usual = ["word/document.xml", "xl/workbook.xml", "xl/workbook.bin", "ppt/presentation.xml"];
    let links = package.links("");
    let main =
        linked(&links, "officeDocument").into_iter().chain(usual).find(|part| package.has(part));
    let name = main.and_then(|part| part.rsplit('/').next()).unwrap_or_default().to_lowercase();
    let read = match main {
        Some(part) if name.contains("workbook") => workbook::read_zipped(package, part, input),
        Some(part) if name.contains("presentation") => pptx::read(package, part, input),
        Some(part) => docx::read(package, part, input),
        None if package.has("META-INF/container.xml") => epub::read(package, input),
        None if package.has("content.xml")
            && (package.has("mimetype") || package.has("META-INF/manifest.xml")) =>
        {
            open_document::read(package, input)
        }
        None if numbers::is_iwork(package) => {
            package.measure().and_then(|()| numbers::read(input, package))
        }
        None => return archive::read_zip(bytes, input),
    };
    package.check()?;
    let mut document = read?;
    let (title, metadata) = properties::of_package(package);
    document.title = title.or(document.title);
    document.metadata = metadata;
    // Their state is in a binary part that has a layout of its own for each control.
    if !package.names(|name| name.contains("/activeX/")).is_empty() {
        document.notes.push("ActiveX controls, such as check boxes, are not read".into());
    }
    if package.has_damage() && document.content.is_empty() {
        return Err(damaged("its parts cannot be read"));
    } else if package.has_damage() && !document.incomplete {
        document.incomplete = true;
        document.notes.push("the file is damaged, so parts of it may be missing".into());
    }
    Ok(document)
}

/// Turns a parser's panic on a malformed file into the error that it should have returned.
fn contain_panic<T>(parse: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(parse)).unwrap_or_else(|_| Err(damaged("its parser gave up")))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    // A parser's message may quote the file at any length.
    let cause = crate::output::title_line(&cause.to_string()).unwrap_or_default();
    Error::new(ErrorKind::Damaged, format!("the document is damaged: {cause}"))
}

fn encrypted() -> Error {
    Error::new(ErrorKind::Encrypted, "the document is encrypted and needs a password or key")
}

fn too_complex(excess: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::TooComplex, format!("the document is over a limit: {excess}"))
}

fn unpacks_past(limit: u64) -> Error {
    too_complex(format_args!("it unpacks to more than {limit} bytes"))
}

/// Marks a document that lacks some of its parts, such as slides, and says how many.
fn note_unread(mut document: Converted, unread: usize, noun: &str) -> Converted {
    if unread > 0 {
        document.incomplete = true;
        document.notes.push(format!("{} could not be read", count(unread, noun)));
    }
    document
}

/// `1 sheet`, `2 sheets`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether a title is one that an editor or a printer driver filled in.
fn is_placeholder_title(title: &str) -> bool {
    const DEFAULTS: [&str; 6] =
        ["", "untitled", "(anonymous)", "word document", "powerpoint presentation", "slide 1"];
    let title = title.trim().to_lowercase();
    let is_file_name = crate::media_type_for(&title).is_some()
        || [".dvi", ".tex", ".indd", ".ps"].iter().any(|extension| title.ends_with(extension));
    is_file_name || title.starts_with("microsoft word - ") || DEFAULTS.contains(&title.as_str())
}
