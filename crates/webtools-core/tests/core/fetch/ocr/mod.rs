//! Scans and images, read by the installed tesseract, or by a stand-in where it has to misbehave.

use std::io::Write;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use insta::assert_snapshot;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};
use testkit::Reply;
use webtools_core::Setting;
use webtools_core::converter::{
    ConvertRequest, Converted, Converter, LocalConverter, OcrConverter,
};
use webtools_core::fetch::FetchErrorCode;

use crate::support::{local, read};

/// A heading, a sentence and a ruled table, drawn for this test in 900 by 520 grey pixels.
const NOTICE: &[u8] = include_bytes!("notice.jpg");

type Ocr = OcrConverter<LocalConverter>;

/// `None` if there is no tesseract, in which case the test has been reported as skipped.
fn installed() -> Option<Ocr> {
    let converter = OcrConverter::new(LocalConverter::new());
    if let Some(named) = env::var_os("WEBTOOLS_TEST_TESSERACT") {
        return Some(converter.program(named));
    } else if converter.check_setup().is_ok() {
        return Some(converter);
    }
    // The harness would hide `eprintln!` in a test that passes.
    let test = thread::current().name().unwrap_or_default().to_owned();
    let notice = format!("skipped {test}: no tesseract is installed\n");
    io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}

/// It reads one word, so the notice's table counts as illegible.
fn stand_in() -> Ocr {
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/core/fetch/ocr/tesseract.sh");
    OcrConverter::new(LocalConverter::new()).program(program)
}

/// The widths of a scan, in points, at which the stand-in does each of these.
const READS: f32 = 72.0;
const HANGS: f32 = 120.0;
const FAILS: f32 = 230.0;

enum Page {
    Text,
    Scan {
        width: f32,
    },
    /// The notice at 200 dpi, under a line of real text.
    Illustrated,
}

fn pdf(pages: &[Page]) -> Vec<u8> {
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, font, notice] = [(); 4].map(|()| next.bump());
    pdf.catalog(catalog).pages(tree);
    pdf.type1_font(font).base_font(Name(b"Helvetica"));
    let mut image = pdf.image_xobject(notice, NOTICE);
    image.width(900).height(520).bits_per_component(8).filter(Filter::DctDecode);
    image.color_space().device_gray();
    image.finish();
    let kids = pages.iter().map(|kind| {
        let width = if let Page::Scan { width } = kind { *width } else { 324.0 };
        let mut content = Content::new();
        if !matches!(kind, Page::Scan { .. }) {
            content.begin_text().set_font(Name(b"F"), 10.0).next_line(15.0, 220.0);
            content.show(Str(b"This was on the door.")).end_text();
        }
        if !matches!(kind, Page::Text) {
            content.transform([width, 0.0, 0.0, 187.2, 0.0, 0.0]).x_object(Name(b"N"));
        }
        let (id, drawing) = (next.bump(), next.bump());
        pdf.stream(drawing, &content.finish());
        let mut page = pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, width, 280.0)).contents(drawing);
        let mut resources = page.resources();
        resources.fonts().pair(Name(b"F"), font);
        resources.x_objects().pair(Name(b"N"), notice);
        id
    });
    let kids: Vec<_> = kids.collect();
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    pdf.finish()
}

fn request(body: &[u8], fragment: &str, seconds: u64) -> ConvertRequest {
    let mut request = ConvertRequest::new(body);
    request.url = Some(format!("https://example.com/{fragment}"));
    request.deadline = Instant::now() + Duration::from_secs(seconds);
    request
}

fn show(converted: &Converted) -> String {
    format!("{}\n{}", converted.notes.join("\n"), converted.content)
}

#[tokio::test]
async fn only_the_pages_that_need_it_are_read_and_they_keep_their_structure() {
    let Some(ocr) = installed() else { return };
    let file = pdf(&[Page::Text, Page::Scan { width: 324.0 }, Page::Illustrated]);
    let converted = ocr.convert(request(&file, "", 300)).await.unwrap();
    assert_snapshot!(show(&converted), @r"
    page 2 read by OCR, which can misread words and digits
    the pictures on page 3 read by OCR, which can misread words and digits
    [Page 1]
    This was on the door.

    [Page 2]
    # Harbour Notice

    The north quay is closed on Monday for repairs. Vessels may lie at these berths until then.

    | Berth | Depth | Dues |
    |---|---|---|
    | Outer | 4.5 | 120 |
    | Inner | 2.8 | 75 |

    [Page 3]
    This was on the door.

    # Harbour Notice

    The north quay is closed on Monday for repairs. Vessels may lie at these berths until then.

    | Berth | Depth | Dues |
    |---|---|---|
    | Outer | 4.5 | 120 |
    | Inner | 2.8 | 75 |
    ");
    assert!(converted.scanned_pages.is_empty() && !converted.needs_ocr && !converted.partial);
}

#[tokio::test]
async fn an_image_gives_its_text_and_with_consent_itself_too() {
    let Some(ocr) = installed() else { return };
    for is_shown in [false, true] {
        let tool = local().converter(ocr.clone()).images(is_shown).timeout(Duration::from_mins(5));
        let output = read(tool, Reply::typed("image/jpeg", NOTICE)).await.unwrap();
        assert!(output.content.contains("| Outer | 4.5 | 120 |"), "{}", output.content);
        assert!(output.content.contains("closed on Monday") && output.render().contains("OCR"));
        assert_eq!(output.image.is_some(), is_shown);
    }
}

#[test]
fn a_missing_program_or_language_is_an_error_that_says_what_to_install() {
    let messages =
        [stand_in().program("/no/such/tesseract"), stand_in().languages("eng+deu")].map(|ocr| {
            let error = local().converter(ocr).images(true).build().unwrap_err();
            assert_eq!(error.setting(), Setting::Ocr);
            error.to_string()
        });
    assert_snapshot!(messages.join("\n"), @r#"
    OCR needs tesseract, and `/no/such/tesseract` was not found; install it (`apt install tesseract-ocr` or `brew install tesseract`)
    tesseract has no language "deu", only eng; install its data (for German, `deu`: `apt install tesseract-ocr-deu` or `brew install tesseract-lang`)
    "#);
}

#[tokio::test]
async fn reading_stops_at_the_deadline_and_a_fragment_goes_on() {
    let file = pdf(&[READS, HANGS, READS].map(|width| Page::Scan { width }));
    // A converter each, as two that hang would fill one's queue.
    let convert = async |fragment| stand_in().convert(request(&file, fragment, 10)).await;
    let (first, stuck, last) = tokio::join!(convert(""), convert("#page=2"), convert("#page=3"));
    assert_snapshot!(show(&first.unwrap()), @r"
    page 1 read by OCR, which can misread words and digits
    page 1 had some text that was illegible
    pages 2–3 of 3 not read; #page=2 on the URL continues
    [Page 1]
    Leith
    ");
    // To be told to continue where it began would send a model round in circles.
    assert_eq!(stuck.unwrap_err().code(), FetchErrorCode::Timeout);
    assert_snapshot!(show(&last.unwrap()), @r"
    page 3 read by OCR, which can misread words and digits
    page 3 had some text that was illegible
    pages 1–2 of 3 not read; #page=1 on the URL continues
    [Page 3]
    Leith
    ");
}

#[tokio::test]
async fn a_page_on_which_tesseract_fails_costs_only_itself() {
    let file = pdf(&[FAILS, READS].map(|width| Page::Scan { width }));
    let converted = stand_in().convert(request(&file, "", 300)).await.unwrap();
    assert_snapshot!(show(&converted), @r"
    page 2 read by OCR, which can misread words and digits
    OCR failed on page 1
    page 1 had no text, only pictures
    page 2 had some text that was illegible
    [Page 1]

    [Page 2]
    Leith
    ");
    assert_eq!(converted.scanned_pages, [1]);
}

#[tokio::test]
async fn an_image_of_too_many_pixels_never_reaches_tesseract() {
    let vast = [&testkit::GIF[..6], &[0xFF; 4], &testkit::GIF[10..]].concat();
    let error = stand_in().convert(request(&vast, "", 300)).await.unwrap_err();
    assert!(error.message().contains("25000000 pixels"), "{error}");
}
