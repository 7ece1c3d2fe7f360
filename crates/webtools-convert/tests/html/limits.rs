//! Pages built to be deep, wide or swelling. Tests run on 2 MB stacks.

use webtools_convert::Format;

use crate::{article, convert};

const FLATTENED: &str = "over-deep markup was flattened";

#[test]
fn deep_pages_are_flattened() {
    let openings = [
        "<div>",
        "<blockquote>",
        "<ul><li>",
        "<table><tr><td>",
        "<b><p>",
        "<h2><span>",
        "<pre><span>",
    ];
    for opening in
        openings.into_iter().chain(["<math><mrow>", "<a href=/a><b><div>", "<details><summary>"])
    {
        let html = format!("{}bottom", opening.repeat(3000));
        for format in [Format::Auto, Format::Full] {
            let page = convert(&html, format);
            assert!(page.content.contains("bottom") && page.content.len() < 2000, "{opening}");
            assert!(page.notes.contains(&FLATTENED.into()), "{opening}: {:?}", page.notes);
        }
    }
}

#[test]
fn structure_resumes_after_a_deep_part() {
    let html = format!("{}a{}<h2>B</h2>", "<div>".repeat(1000), "</div>".repeat(1000));
    assert_eq!(convert(&html, Format::Full).content, "a\n\n## B");
}

#[test]
fn output_grows_in_step_with_the_page() {
    let unclosed: String = (0..2000).map(|n| format!("<p><b id={n}>x</p>")).collect();
    let attributes: String = (0..20_000).map(|n| format!(" a{n}=1 id={n}")).collect();
    let long = "long ".repeat(2000);
    for html in [
        unclosed,
        format!("<p{attributes}>x"),
        format!("<table><tr><th>{long}<th>x{}", "<tr><td>x<td>x".repeat(2000)),
        format!("<table><tr><th>x<td rowspan=9999>{long}{}", "<tr><td>x".repeat(2000)),
        format!("<table><tr><th>x{}", "<tr><td colspan=1000 rowspan=60000>x<td>x".repeat(2000)),
        format!("{}{}", "<blockquote>".repeat(150), "<p>x and y".repeat(2000)),
        format!("<base href='/{long}/'>{}", "<a href=a>x</a>".repeat(2000)),
        format!("<p><a href=/{}>{}", "a".repeat(1900), "<p>x and y".repeat(5000)),
    ] {
        let content = convert(&html, Format::Full).content;
        assert!(content.contains('x'), "{}", &html[..60]);
        assert!(content.len() < 100_000 + 8 * html.len(), "{} from {}", content.len(), &html[..60]);
    }
}

#[test]
fn a_page_too_long_to_score_keeps_all_but_its_menus() {
    let content = convert(&article(&"<p>x".repeat(50_001)), Format::Auto).content;
    assert_eq!(content.matches("x\n").count(), 50_001);
    assert!(!content.contains("Shop") && !content.contains("rights"));
}

#[test]
fn any_soup_of_tags_converts_with_anchors_inside_its_text() {
    let pieces: Vec<_> = "<p>|</p>|<b>|</b>|<i id=i>|<a href=/a id=a>|</a>|<table>|</table>|<tr id=r>|\
        <td rowspan=2>|<th colspan=2>|<caption>|<ul>|<li id=l>|</ul>|<pre>|</pre>|<code>|<h1>|</h1>|\
        <h2 id=h>|<div hidden>|</div>|<svg>|</svg>|<math>|<msup>|<template id=B:0>|</template>|<select>|\
        <div hidden id=S:0>|<script>|</script>|<script type=math/tex>|<xmp>|<!--|-->|<br>|<sup>|<title>|\
        <img alt=é src=a>|<blockquote>|<p role=tab>|<p role=tabpanel>|<body id=b>|</body>|<frameset>|\
        <div role=table>|<div role=row>|<p role=cell>|<span class=sr-only>|<span aria-hidden=true>|\
        <span class=price>|</span>|$|7|25|/|*|<sub>|</sup>|<s>|<i class=fa-check>|<a href=#a>|<text>|\
        <iframe srcdoc='<p>a'>|<div class=line>|<td class=lineno>|<div class=post>|<a class=username href=/u/1>|\
        <ol reversed type=i start=-9>|<li value=4000000000>|<mjx-container>|<mjx-mfrac>|<mfenced>|<mmultiscripts>|\
        <dt>|<dd>|<|&|=|'|\n| |潮|**|word|&#x1F30A;|<span class=katex>|<button>|<form>|<col>"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut next = || pieces[random.usize(..pieces.len())];
    for round in 0..3000 {
        let html: String = (0..60).map(|_| next()).collect();
        let page = convert(
            &format!("<html>{html}"),
            [Format::Auto, Format::Full, Format::Text][round % 3],
        );
        assert!(page.anchors.values().all(|&at| at <= page.content.chars().count()), "{html}");
    }
}
