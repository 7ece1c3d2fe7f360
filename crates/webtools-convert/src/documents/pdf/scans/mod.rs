//! Reading pages and images by OCR.
//!
//! The recognised words are set as a PDF's text, each at its place, and that is read like any other
//! page. So a scan gets the same headings, lists and tables.

mod rules;
mod sifting;
mod text_layer;
mod words;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use image::{RgbImage, RgbaImage};
use pdf_writer::{Name, Pdf, Rect, Ref};
use unpdf::PdfParser;
use unpdf::parser::backend::{PdfBackend, RawBackend};
use unpdf::parser::raster::RasterOptions;

use self::words::Words;
use super::excerpt::{self, Keep};
use super::file::{self, PdfFile};
use super::notes::OCR_DOUBT;
use super::page::{Loss, Ocr, PdfPage, Scan};
use crate::documents::damaged;
use crate::markup::Markup;
use crate::ocr::{Segmentation, pixels};
use crate::{Converted, Error, ErrorKind, Input, Tesseract, Via};

const DPI: f32 = 200.0;
/// The height of usual type at that resolution. tesseract loses figures that are far from it.
const TYPE_PIXELS: f32 = 28.0;
/// Bounds the pictures that are decoded for one page, in samples. A4 in colour at 600 dpi has 105 million.
const DRAWING_WORK: u64 = 600_000_000;

pub(in crate::documents) fn read_image(
    input: &Input<'_>,
    ocr: &Tesseract,
) -> Result<Converted, Error> {
    let markup = Markup::from(input.format);
    let image = pixels::of_file(input.bytes)?;
    // An image has no known resolution, so a first reading measures its type.
    let factor = match words::body_size(&ocr.read(&image, None, Segmentation::Page, input)?) {
        ..1.0 => 2.0,
        22.0..40.0 => 1.0,
        size => (TYPE_PIXELS / size).min(4.0),
    };
    let (words, has_gaps) = recognise(pixels::scaled(image, factor), DPI, Scan::Whole, input, ocr)?;
    let mut image = Converted::new(lay_out_alone(&words, markup)?.write(markup), Via::Converted);
    if image.content.is_empty() {
        image.notes.push("OCR found no text in the image".into());
    } else {
        image.notes.push(format!("the image read by OCR, {OCR_DOUBT}"));
        image.notes.extend(has_gaps.then(|| "some of its text was illegible".into()));
    }
    Ok(image)
}

/// Reads the pages that need it from `first` on, for as long as there is time.
///
/// A page that is not reached and has nothing else to show is taken out, as unread.
pub(super) fn read_pages(
    file: &PdfFile,
    pages: &mut BTreeMap<u32, PdfPage>,
    first: u32,
    input: &Input<'_>,
    ocr: &Tesseract,
) -> Result<(), Error> {
    let mut input = input.clone();
    input.deadline = super::time_to_stop(&input);
    let mut has_progressed = false;
    for (&number, page) in pages.iter_mut() {
        let Some(Ocr::Needed(part)) = page.ocr else { continue };
        page.ocr = Some(Ocr::Awaited);
        if number < first {
            continue;
        }
        match input.checkpoint().and_then(|()| read_page(file, number, part, &input, ocr)) {
            Ok(Some(read)) => *page = read,
            Ok(None) => page.ocr = None,
            // Otherwise the model would be told to continue where it began.
            Err(error) if error.kind() == ErrorKind::Interrupted && !has_progressed => {
                return Err(error);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(_) => page.ocr = Some(Ocr::Failed),
        }
        has_progressed = true;
    }
    pages.retain(|_, page| page.ocr != Some(Ocr::Awaited) || !page.blocks.is_empty());
    Ok(())
}

/// `None` if there are no words in it.
fn read_page(
    file: &PdfFile,
    number: u32,
    part: Scan,
    input: &Input<'_>,
    ocr: &Tesseract,
) -> Result<Option<PdfPage>, Error> {
    let id = file.pages[number as usize - 1];
    let keep = if part == Scan::Whole { Keep::All } else { Keep::Pictures };
    let drawing = excerpt::of_pages(&file.document, &[id], keep);
    let backend = RawBackend::load_bytes(&drawing).map_err(damaged)?;
    let copy = backend.pages().into_values().next().ok_or_else(|| damaged("a page is missing"))?;
    let (shown, rotation) = (backend.crop_box(copy), backend.page_rotation(copy));
    let dpi = DPI.min(72.0 * (pixels::MOST_READ / shown.area()).sqrt());
    let (words, has_gaps) = recognise(draw(&drawing, dpi, input)?, dpi, part, input, ocr)?;
    if words.is_empty() {
        return Ok(None);
    }
    let markup = Markup::from(input.format);
    let mut page = match part {
        Scan::Whole => lay_out_alone(&words, markup)?,
        Scan::Pictures => {
            let beneath = |pdf: &mut Pdf, next: &mut Ref| {
                text_layer::write(pdf, next, &words, shown, rotation)
            };
            lay_out(&excerpt::with_underlay(&file.document, id, beneath), markup)?
        }
    };
    file.bookmarks.correct_levels(&mut page, number == 1);
    page.ocr = Some(Ocr::Read(part));
    page.loss = page.loss.filter(|loss| *loss != Loss::Scanned);
    page.loss = page.loss.or(has_gaps.then_some(Loss::Illegible));
    Ok(Some(page))
}

/// The words, and whether a notable share of them was illegible.
fn recognise(
    mut image: RgbImage,
    dpi: f32,
    part: Scan,
    input: &Input<'_>,
    ocr: &Tesseract,
) -> Result<(Words, bool), Error> {
    let rules = rules::lift(&mut image);
    let segmentation =
        if part == Scan::Whole { Segmentation::Page } else { Segmentation::UprightPage };
    let mut sheet = ocr.read(&image, Some(dpi), segmentation, input)?;
    let mut has_gaps = sifting::is_notable(sifting::drop_doubtful(&mut sheet, part), &sheet);
    // Looking for columns, tesseract discards lone digits and whatever it takes for a picture.
    let is_illegible = has_gaps && sheet.lines.is_empty();
    if !is_illegible && words::angle(&sheet) == 0 && sifting::erase(&sheet, &mut image) {
        let rest = ocr.read(&image, Some(dpi), Segmentation::Block, input)?;
        sifting::add_sure(&mut sheet, rest);
        // A cell that is missed would pass for an empty one.
        if sifting::erase(&sheet, &mut image) && rules::enclose_ink(&rules, &image) {
            let rest = ocr.read(&image, Some(dpi), Segmentation::Sparse, input)?;
            sifting::add_sure(&mut sheet, rest);
            has_gaps |= sifting::erase(&sheet, &mut image) && rules::enclose_ink(&rules, &image);
        }
    }
    sifting::join_gaps(&mut sheet);
    Ok((Words::upright(sheet, rules, part), has_gaps))
}

fn draw(drawing: &[u8], dpi: f32, input: &Input<'_>) -> Result<RgbImage, Error> {
    let mut work = 0_u64;
    let mut within_bounds = |step| {
        work = work.saturating_add(step);
        let goes_on = work < DRAWING_WORK && input.checkpoint().is_ok();
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = RasterOptions { dpi, ..RasterOptions::default() };
    let drawn = PdfParser::from_bytes(drawing)
        .and_then(|parser| parser.render_page_with(1, &options, &mut within_bounds));
    input.checkpoint()?;
    let page = drawn.map_err(damaged)?;
    let is_whole = page.gaps.images + page.gaps.inline_images == 0;
    let image = RgbaImage::from_raw(page.width, page.height, page.rgba).filter(|_| is_whole);
    Ok(pixels::on_white(image.ok_or_else(|| damaged("a picture cannot be decoded"))?.into()))
}

fn lay_out_alone(words: &Words, markup: Markup) -> Result<PdfPage, Error> {
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let (root, tree, page) = (next.bump(), next.bump(), next.bump());
    let shown = words.paper();
    let layer = text_layer::write(&mut pdf, &mut next, words, shown, 0);
    pdf.catalog(root).pages(tree);
    pdf.pages(tree).count(1).kids([page]);
    pdf.page(page)
        .media_box(Rect::new(shown.llx, shown.lly, shown.urx, shown.ury))
        .contents(layer.content)
        .pair(Name(b"Resources"), layer.resources);
    lay_out(&pdf.finish(), markup)
}

fn lay_out(bytes: &[u8], markup: Markup) -> Result<PdfPage, Error> {
    let mut only = None;
    let keep = |page| {
        only = Some(page);
        ControlFlow::Break(())
    };
    file::stream(bytes, markup, keep).map_err(damaged)?;
    only.ok_or_else(|| damaged("a page is missing"))
}
