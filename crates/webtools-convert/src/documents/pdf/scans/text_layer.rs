//! Setting recognised words as a PDF's text, in a font that has widths and no shapes.

use std::collections::BTreeMap;

use pdf_writer::types::{CidFontType, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Name, Pdf, Ref, Str};
use unpdf::parser::backend::PageBox;
use unpdf::parser::bidi::contains_rtl;

use super::words::Words;
use crate::documents::pdf::excerpt::Underlay;

const FONT: Name<'_> = Name(b"WebtoolsOcr");
const IDENTITY: SystemInfo<'_> =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// The width of every character, in ems.
const ADVANCE: f32 = 0.5;

/// Writes `words` across `shown`, for a page that is displayed turned right by `rotation` degrees.
pub(super) fn write(
    pdf: &mut Pdf,
    next: &mut Ref,
    words: &Words,
    shown: PageBox,
    rotation: u16,
) -> Underlay {
    let PageBox { llx, lly, urx, ury } = shown;
    let (to_page, width) = match rotation {
        90 => ([0.0, 1.0, -1.0, 0.0, urx, lly], shown.height()),
        180 => ([-1.0, 0.0, 0.0, -1.0, urx, ury], shown.width()),
        270 => ([0.0, -1.0, 1.0, 0.0, llx, ury], shown.height()),
        _ => ([1.0, 0.0, 0.0, 1.0, llx, lly], shown.width()),
    };
    let scale = width / words.width;
    let mut codes = BTreeMap::new();
    let mut content = Content::new();
    content.save_state().transform(to_page).begin_text();
    for word in &words.placed {
        let mut characters: Vec<_> = word.text.chars().collect();
        // A PDF holds text as it is seen, from the left.
        if contains_rtl(&word.text) {
            characters.reverse();
        }
        let (size, width) = (word.size * scale, (word.right - word.left).max(1.0) * scale);
        let stretch = width / (characters.len() as f32 * ADVANCE * size);
        let text = characters.into_iter().chain([' ']).flat_map(|character| {
            let unused = codes.len() as u16 + 1;
            codes.entry(character).or_insert(unused).to_be_bytes()
        });
        let (x, y) = (word.left * scale, (words.height - word.baseline) * scale);
        content
            .set_font(FONT, size)
            .set_horizontal_scaling(100.0 * stretch)
            .set_text_matrix([1.0, 0.0, 0.0, 1.0, x, y])
            .show(Str(&text.collect::<Vec<_>>()));
    }
    content.end_text();
    for rule in &words.rules {
        let ([left, top, right, bottom], height) =
            (rule.map(|it| it * scale), words.height * scale);
        content.move_to(left, height - top).line_to(right, height - bottom).stroke();
    }
    content.restore_state();

    let underlay = Underlay { content: next.bump(), resources: next.bump() };
    pdf.stream(underlay.content, &content.finish());
    let font = write_font(pdf, next, codes);
    pdf.indirect(underlay.resources).dict().insert(Name(b"Font")).dict().pair(FONT, font);
    underlay
}

fn write_font(pdf: &mut Pdf, next: &mut Ref, codes: BTreeMap<char, u16>) -> Ref {
    let (font, widths, meanings) = (next.bump(), next.bump(), next.bump());
    pdf.type0_font(font)
        .base_font(FONT)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(widths)
        .to_unicode(meanings);
    pdf.cid_font(widths)
        .subtype(CidFontType::Type2)
        .base_font(FONT)
        .system_info(IDENTITY)
        .default_width(1000.0 * ADVANCE);
    let mut map = UnicodeCmap::new(FONT, IDENTITY);
    codes.into_iter().for_each(|(character, code)| map.pair(code, character));
    pdf.cmap(meanings, &map.finish());
    font
}
