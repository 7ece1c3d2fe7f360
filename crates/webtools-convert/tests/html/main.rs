//! HTML conversion, through the public API.

mod belongings;
mod code;
mod controls;
mod figures;
mod formulas;
mod limits;
mod markdown;
mod page;
mod peer;
mod records;
mod rendered;
mod selection;
mod structure;
mod styles;
mod threads;
mod verdicts;

use webtools_convert::{Converted, Format, Input};

const URL: &str = "https://example.com/docs/page";

/// Enough text that a page does not count as nearly empty.
const PROSE: &str = "The harbour office measures every tide, and posts the heights each morning so \
    that pilots can tell when a deep ship may cross the bar. The gauge stands at the end of the \
    north pier, where the swell is least, and it is checked against a staff once a month.";

fn convert(html: &str, format: Format) -> Converted {
    let input = Input::new(html.as_bytes()).content_type("text/html").url(URL).format(format);
    webtools_convert::convert(&input).expect("the page converts")
}

/// Checks that each piece of HTML, as a whole page, gives its Markdown.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let results =
        cases.iter().map(|&(html, wanted)| (html, wanted, convert(html, Format::Full).content));
    let wrong = results.filter(|(_, wanted, got)| got != wanted);
    let wrong: String = wrong
        .map(|(html, wanted, got)| format!("\n{html}\n gives {got:?}\n   not {wanted:?}"))
        .collect();
    assert!(wrong.is_empty(), "{wrong}");
}

/// Checks what the main content has, and what it lacks.
#[track_caller]
fn check_kept(html: &str, kept: &[&str], dropped: &[&str]) {
    let content = convert(html, Format::Auto).content;
    for text in kept {
        assert!(content.contains(text), "lost {text:?} from:\n{content}");
    }
    for text in dropped {
        assert!(!content.contains(text), "kept {text:?} in:\n{content}");
    }
}

/// A page with a menu and a footer, and `body` in the middle of its article.
fn article(body: &str) -> String {
    format!(
        "<!doctype html><title>Tides | Harbour</title><nav><a href=/>Home</a> <a href=/shop>Shop</a>\
         </nav><main><article><h1>Tides</h1><p>{PROSE}</p>{body}<p>Heights are in metres above chart \
         datum, and times are local. A strong onshore wind can add half a metre to any of them.</p>\
         </article></main><footer>All rights reserved</footer>"
    )
}
