//! What CSS changes in a page's text.

use webtools_convert::{Format, Input, StyleSheet, style_sheet_urls};

use crate::{PROSE, URL, check, check_kept, convert};

/// Checks what a body reads as under some rules.
#[track_caller]
fn check_styled(cases: &[(&str, &str, &str)]) {
    for (css, body, text) in cases {
        check(&[(&format!("<style>{css}</style>{body}"), text)]);
    }
}

fn with_sheets(html: &str, sheets: &[(&str, &str)]) -> String {
    let sheets: Vec<_> =
        sheets.iter().map(|(url, css)| StyleSheet::new(*url, css.as_bytes())).collect();
    let input = Input::new(html.as_bytes()).content_type("text/html").url(URL).format(Format::Full);
    webtools_convert::convert(&input.style_sheets(&sheets)).expect("HTML converts").content
}

#[test]
fn the_rule_that_a_browser_would_pick_wins() {
    let body =
        "<div id=box data-period=month><b>In stock</b> <span class='k sm:x'>Sold out</span></div>";
    let hiding = [
        ".k{display:none}",
        ".unused, .k { DISPLAY : NONE }",
        "#box > b + span{display:none}",
        "[data-period=month] .k{visibility:hidden}",
        r".sm\:x{display:none}",
        "span:not(.other):last-child{display:none}",
        ".k{display:none!important} #box .k{display:inline}",
        "@media (min-width:48em){.k{display:none}}",
        "@layer a{#box .k{display:inline}} .k{display:none}",
        "#box{ & .k{display:none} }",
        ".k{ @media screen{display:none} }",
        "div:has(> b) :is(.k,.j){display:none}",
        "a{content:'}'} /* } */ .k{display:none}",
        ".k::selection, .k{display:none}",
        ".k{position:absolute;left:-9999px}",
        ".k{font-size:0}",
    ];
    let showing = [
        ".k{display:none} .k{display:inline}",
        "#box .k{display:inline} .k{display:none}",
        "@media (max-width:600px){.k{display:none}}",
        "@media print{.k{display:none}}",
        ".k:hover{display:none}",
        ".other .k{display:none}",
        ".k::before{display:none}",
        "[data-period=year] .k{display:none}",
    ];
    hiding.iter().for_each(|css| check_styled(&[(css, body, "**In stock**")]));
    showing.iter().for_each(|css| check_styled(&[(css, body, "**In stock** Sold out")]));
}

#[test]
fn styles_become_markdown() {
    check_styled(&[
        (
            ".a{text-decoration:line-through}",
            "<p>On <span class=a>9 May</span> 23 May",
            "On ~~9 May~~ 23 May",
        ),
        (".a{vertical-align:super}", "<p>10<span class=a>6</span> cells", "10^6 cells"),
        (".a{vertical-align:sub}", "<p>H<span class=a>2</span>O", "H_2O"),
        (".a{vertical-align:super}", "<p>$7<span class=a>25</span>", "$7.25"),
        (".a span{display:block}", "<p class=a><span>north</span><span>pier</span>", "north pier"),
        ("ol{list-style:upper-roman inside}", "<ol><li>a<li>b</ol>", "I. a\nII. b"),
        ("ol{list-style-type:decimal}", "<ol type=a><li>x</ol>", "a. x"),
        ("li::before{content:'(' counter(n,lower-alpha) ')'}", "<ol><li>x<li>y</ol>", "a. x\nb. y"),
        (
            "li::before{content:counters(n,'.')}",
            "<ol><li>x<li>y<ol><li>z</ol></ol>",
            "1. x\n2. y\n   2.1. z",
        ),
    ]);
}

#[test]
fn generated_text_is_read_unless_it_decorates() {
    check_styled(&[
        (
            ".a:before{content:'£'} .a::after{content:' a day'}",
            "<p class=a>4</p><p>Then",
            "£4 a day\n\nThen",
        ),
        (".a::after{content:attr(data-unit)}", "<p>12<span class=a data-unit=kg></span>", "12 kg"),
        (
            ".a::before{content:'\\2713'}",
            "<table><tr><th>a<th>b<tr><td>c<td class=a></table>",
            "| a | b |\n|---|---|\n| c | ✓ |",
        ),
        (".a::before{content:'»'} .a::after{content:'\\f105'}", "<p class=a>More", "More"),
        (".a::before{content:'expand_more';font-family:Icons}", "<p class=a>More", "More"),
        (".a::after{content:attr(title);position:absolute}", "<p class=a title=Tip>More", "More"),
        ("pre::before{content:'shell'}", "<pre>ls</pre>", "```\nls\n```"),
        (".a::after{content:'Expand';overflow:hidden;width:0}", "<p class=a>More", "More"),
        (".a::after{content:'Expand';left:-9999px}", "<p class=a>More", "More"),
        (
            "summary::after{content:'Show'}",
            "<details><summary>More</summary></details>",
            "**More**",
        ),
    ]);
}

#[test]
fn a_hidden_box_that_is_fixed_over_the_page_is_not_main_content() {
    let help = format!("<div id=k><h2>Keys</h2><p>Press S to search. {PROSE}</p></div>");
    let css = "<style>#k{display:none;position:fixed}</style><script src=a.js></script>";
    let html =
        format!("<title>Tides</title>{css}<body><h1>Tides</h1><p>{PROSE}</p>{help}<p>{PROSE}!");
    check_kept(&html, &["harbour office"], &["Press S"]);
    assert!(convert(&html, Format::Full).content.contains("Press S"));
}

#[test]
fn text_in_the_colour_of_its_background_is_dropped() {
    check_styled(&[
        ("", "<p>Fee.<p style='color:#fff;background:white'>Waived.", "Fee."),
        ("", "<p>Fee. <span style='color:rgb(255,255,255)'>Waived.</span>", "Fee."),
        ("body{background:#fff;color:#222} .a{color:#FFF}", "<p>Fee.<p class=a>Waived.", "Fee."),
        (
            "div{background:#036} .a{color:#fff}",
            "<div><p>Fee.<p class=a>Waived.</div>",
            "Fee.\n\nWaived.",
        ),
        (
            "div{background:url(a.jpg)} .a{color:#fff}",
            "<div><p>Fee.<p class=a>Waived.</div>",
            "Fee.\n\nWaived.",
        ),
        (
            ".a{color:#fff}",
            "<div><img src=a.jpg><p class=a>Over a picture.</div>",
            "Over a picture.",
        ),
        (
            ".a{color:#fff}",
            "<link rel=stylesheet href=a.css><p>Fee.<p class=a>Waived.",
            "Fee.\n\nWaived.",
        ),
    ]);
}

#[test]
fn what_a_click_or_a_script_shows_is_kept() {
    let script = "<script src=a.js></script>";
    for (css, body) in [
        (
            ".a{display:none} .b.is-open .a{display:block}",
            format!("<div class=b><b>Hours</b><div class=a>{PROSE}</div></div>"),
        ),
        (
            ".a{display:none} input:checked ~ .a{display:block}",
            format!("<div><input type=radio><div class=a>{PROSE}</div></div>"),
        ),
        (
            ".a{display:none}",
            format!("<div>When is high water?</div><div class=a>{PROSE}</div>{script}"),
        ),
        (
            ".t + .t{display:none}",
            format!("<div class=t>First tab</div><div class=t>{PROSE}</div>{script}"),
        ),
        (".a{opacity:0;visibility:hidden}", format!("<p class=a>{PROSE}</p>{script}")),
    ] {
        let page = convert(
            &format!("<style>{css}</style><p>{}</p>{body}", "Some other text. ".repeat(40)),
            Format::Full,
        );
        assert!(page.content.contains(PROSE) && page.notes.is_empty(), "{css}");
    }
    check_styled(&[(
        ".a{display:none} .a.active{display:block}",
        &format!("<p>In stock<p class=a>Sold out{script}"),
        "In stock",
    )]);
}

#[test]
fn a_sheet_overrules_a_guess_from_a_class_once_all_are_read() {
    let html =
        "<link rel=stylesheet href=/a.css><p>High <b class=hide>water</b> <b class=hidden>now</b>";
    assert_eq!(with_sheets(html, &[]), "High");
    assert_eq!(
        with_sheets(html, &[("https://example.com/a.css", "\u{feff}.hide{color:red}")]),
        "High **water**"
    );
    check(&[(
        "<div class='price price--strike-highlight'><span class=price__now>£4.77</span></div>",
        "£4.77",
    )]);
}

#[test]
fn the_sheets_that_apply_to_a_screen_are_asked_for() {
    let html = "<base href=/css/><link rel=stylesheet href='a.css?x=1&amp;y=2'><link rel=stylesheet href=print.css media=print>\
        <link rel='alternate stylesheet' href=dark.css><link rel=stylesheet href=late.css media=print onload=\"this.media='all'\">\
        <link rel=stylesheet href=https://fonts.example.com/a><link rel=stylesheet href=file:///a.css>\
        <noscript><link rel=stylesheet href=plain.css></noscript><style>@import url(b.css); @import 'c.css' print;</style>";
    let urls = style_sheet_urls(&Input::new(html.as_bytes()).content_type("text/html").url(URL));
    assert_eq!(
        urls,
        ["a.css?x=1&y=2", "late.css", "b.css"].map(|it| format!("https://example.com/css/{it}"))
    );
}

#[test]
fn sheets_that_import_each_other_are_read_once() {
    let sheets = [
        ("https://example.com/a.css", "@import 'b.css';"),
        ("https://example.com/b.css", "@import 'a.css'; b{display:none}"),
    ];
    assert_eq!(
        with_sheets("<link rel=stylesheet href=/a.css><p>High <b>water</b>", &sheets),
        "High"
    );
}

#[test]
fn a_grid_of_data_is_a_table_and_one_of_cards_is_not() {
    let cells =
        |cells: &str| cells.split(',').map(|it| format!("<div>{it}</div>")).collect::<String>();
    let table = "| Who | Mon | Fri |\n|---|---|---|\n| Ida | | 19:00 |";
    let rows = format!(
        "<div><div class=g>{}</div><div class=g>{}</div></div>",
        cells("Who,Mon,Fri"),
        cells("Ida,,19:00")
    );
    let grid = ".g{display:grid;grid-template-columns:8em repeat(2,1fr)}";
    check_styled(&[
        (grid, &format!("<div class=g>{}</div>", cells("Who,Mon,Fri,Ida,,19:00")), table),
        (grid, &rows, table),
        ("", &rows.replace("class=g", "class='grid grid-cols-3'"), table),
        (
            grid,
            &format!("<div class=g>{}</div>", cells("a,b,c,d,e,f")),
            "a\n\nb\n\nc\n\nd\n\ne\n\nf",
        ),
    ]);
}

#[test]
fn rules_that_would_take_too_long_are_set_aside_with_a_note() {
    let html = format!(
        "<style>{}</style>{}",
        "i ~ b ~ *{display:none}".repeat(2000),
        "<p>x</p>".repeat(3000)
    );
    let page = convert(&html, Format::Full);
    assert_eq!(
        (page.content.matches('x').count(), &page.notes[..]),
        (3000, &["the style sheets were too complex to apply".to_owned()][..])
    );
}

#[test]
fn any_soup_of_css_converts() {
    let pieces: Vec<_> = ".a|.b|p|*|>|+|~|,|{|{|}|}|(|)|[|]|&|&|:not(|:has(|:is(|:nth-child(2n)|::before|::after|@media |@layer |@import |;|\
        display:none;|display:grid;|grid-template-columns:repeat(99999999999,1fr);|content:'é';|content:attr(id);|content:counters(a,'.');|\
        color:#fff;|!important|'|\\|/*| |vertical-align:super;"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let css: String = (0..30).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let html = format!(
            "<style>{css}</style><ol class=a><li id=l class=b>x<p class=a></p></ol><p style=\"{css}\">y<b></b>"
        );
        let page = convert(&html, Format::Auto);
        assert!(page.anchors.values().all(|&at| at <= page.content.chars().count()), "{html}");
    }
}
