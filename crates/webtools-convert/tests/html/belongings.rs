//! What stays with kept text, though it does not read like prose.

use webtools_convert::Format;

use crate::{PROSE, check_kept, convert};

/// A long story among furniture, which is where a score alone would lose short parts.
fn story(middle: &str, end: &str) -> String {
    let years = |years: std::ops::Range<u32>| -> String {
        years.map(|year| format!("<p>The gauge was rebuilt in {year}. {PROSE}</p>")).collect()
    };
    let links: String =
        (0..12).map(|n| format!("<li><a href=/s/{n}>Harbour story {n}</a>")).collect();
    format!(
        "<title>Tides</title><nav><a href=/>Home</a> <a href=/shop>Shop</a></nav><main><article>\
         <h1>Tides</h1>{}{middle}{}{end}</article></main><aside><ul>{links}</ul></aside>\
         <footer>All rights reserved</footer>",
        years(1900..1920),
        years(1920..1940),
    )
}

const FURNITURE: &[&str] = &["Shop", "Harbour story", "rights reserved"];

#[test]
fn a_note_stays_if_its_mark_does() {
    let mark =
        "<p>The highest tide on record reached 6.4<sup><a href=#fn1 id=ref1>1</a></sup> metres.";
    let notes = [
        "<section class=footnotes><ol><li id=fn1><p>Log of 1953. <a href=#ref1>↩</a></ol></section>",
        "<footer><div id=fn1><a href=https://logs.example/1953>Log of 1953.</a></div></footer>",
        "<dl><dt id=fn1>1<dd>Log of 1953.</dl>",
    ];
    for note in notes {
        check_kept(&story(mark, note), &["6.4[^1] metres", "Log of 1953."], FURNITURE);
    }
}

#[test]
fn a_caption_stays_and_a_credit_goes() {
    let figure = |caption| {
        format!("<figure><img src=/a.png alt=Chart><figcaption>{caption}</figcaption></figure>")
    };
    let figures = figure("Figure 2: spring tides rose 11 cm between 1900 and 1940.")
        + &figure("Photo: Harbour Picture Library and partners");
    check_kept(&story(&figures, ""), &["rose 11 cm"], &["Picture Library"]);
}

#[test]
fn formulas_tables_and_diagrams_stay_even_at_the_end() {
    let rows: String = (1..9).map(|n| format!("<tr><td>{n}<td>4.{n}<td>0.{n}")).collect();
    let parts = [
        (r"<div>\[ h = a \cos t \]</div>".to_owned(), r"h = a \cos t"),
        (
            "<div><math display=block><msup><mi>h</mi><mn>2</mn></msup></math></div>".into(),
            "$$h^{2}$$",
        ),
        (format!("<table><tr><th>Day<th>High<th>Low{rows}</table>"), "| 8 | 4.8 | 0.8 |"),
        ("<svg><text>Float</text><text>Drum</text><text>Pen arm</text></svg>".into(), "Pen arm"),
    ];
    for (part, text) in parts {
        check_kept(&story(&part, ""), &[text], FURNITURE);
        check_kept(&story("", &part), &[text], FURNITURE);
    }
}

#[test]
fn an_infobox_stays() {
    let infobox = "</h1><aside class=infobox><div><b>Opened</b> <a href=/1887>1887</a></div>\
        <div><b>Range</b> 5.1 m</div></aside>";
    check_kept(&story("", "").replace("</h1>", infobox), &["1887", "5.1 m"], FURNITURE);
}

#[test]
fn a_frozen_column_stays_with_its_table() {
    let tables = "<div><table><tr><th>Port<tr><td><a href=/n>North</a><tr><td><a href=/e>East</a></table>\
        </div><div><table><tr><th>High<th>Low<tr><td>4.1<td>0.3<tr><td>4.4<td>0.6</table></div>";
    check_kept(&story(tables, ""), &["[East](https://example.com/e) | 4.4 | 0.6 |"], FURNITURE);
}

#[test]
fn a_product_keeps_both_its_prices() {
    let html = format!(
        "<title>Tide clock</title><nav><a href=/shop>Shop</a></nav><main><h1>Tide clock</h1>\
         <div class=price><div><s>$120.00</s></div><div>$84.50</div></div><button>Add to basket</button>\
         <div class=description><p>{PROSE}<p>It runs for a year on one cell. {PROSE}</div></main>"
    );
    check_kept(&html, &["~~$120.00~~", "$84.50"], &["Shop"]);
}

#[test]
fn a_product_keeps_its_bundles_and_not_other_products() {
    let html = format!(
        "<title>Tide clock</title><nav><a href=/shop>Shop</a></nav><main><h1>Tide clock</h1>\
         <div><div>$84.50</div><button>Add to basket</button></div><p>{PROSE}<p>One cell. {PROSE}\
         <div class='dropdown subscription'><h2>Clock and charts</h2><div>$99.00</div>\
         <button>Add to basket</button></div><h2>Care</h2><p>Keep it dry. {PROSE}\
         <aside class=related><h2>Brass bell</h2><div>$31.00</div><button>Add to basket</button></aside></main>"
    );
    check_kept(&html, &["Clock and charts\n\n$99.00"], &["$31.00"]);
}

#[test]
fn another_products_price_comes_with_its_name() {
    let description: String = (0..10).map(|n| format!("<p>Dial {n}. {PROSE}")).collect();
    let card = "<div><div><a href=/bell>Brass bell</a></div><div>$31.00</div></div>";
    for (beside, below) in [(card, ""), ("", card)] {
        let html = format!(
            "<title>Tide clock</title><nav><a href=/shop>Shop</a></nav><main><h1>Tide clock</h1>\
             <div><div>$84.50</div><button>Add to basket</button>{beside}</div>\
             <div class=description>{description}</div>{below}</main>"
        );
        check_kept(&html, &["[Brass bell](https://example.com/bell)\n\n$31.00"], &["Shop"]);
    }
}

#[test]
fn a_frame_in_the_text_stays_and_one_beside_it_goes() {
    let html = story("<iframe src=/chart title='Tide chart'></iframe>", "")
        .replace("<aside>", "<aside><iframe src=/weather></iframe>");
    check_kept(&html, &["[Embedded: Tide chart](https://example.com/chart)"], &["/weather"]);
}

#[test]
fn a_body_that_waits_for_a_script_is_read_and_a_hidden_copy_is_not() {
    let body: String =
        (1..5).map(|n| format!("<p>Lock {n} opens an hour before. {PROSE}")).collect();
    let page = |shown: &str| {
        let html = format!(
            "<script src=a.js></script><h1>Locks</h1>{shown}<div style='visibility:hidden'>{body}</div>\
             <div><p>Follow the harbour office for news of every tide, lock and berth in the port, \
             sent each morning. We never pass your address on, and you can leave the list whenever \
             you like, by the link at the foot of each message.</div>"
        );
        convert(&html, Format::Auto)
    };
    let (late, copied) = (page(""), page(&format!("<div>{body}</div>")));
    assert_eq!(late.content.matches("Lock 4 opens").count(), 1);
    assert_eq!(late.notes, ["includes text that is hidden until a script shows it"]);
    assert_eq!(copied.content.matches("Lock 4 opens").count(), 1);
    assert!(copied.notes.is_empty(), "{:?}", copied.notes);
}
