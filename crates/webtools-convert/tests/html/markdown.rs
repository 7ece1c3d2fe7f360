//! What each kind of markup becomes.

use webtools_convert::{Format, Input};

use crate::{check, convert};

#[test]
fn prose() {
    check(&[
        ("<p> a\n  b </p><p>c&nbsp;&amp;&#x64;&copy</p>", "a b\n\nc &d©"),
        ("a<br>b<br><br>c", "a\nb\n\nc"),
        ("a<b> b </b>c<i></i> <s>$9</s>", "a **b** c ~~$9~~"),
        ("<b>a</b><b>b</b> <b><strong>c</strong></b>", "**ab** **c**"),
        ("<b><p>a</p><p>b</p></b>", "**a**\n\n**b**"),
        ("<p>a<b>b<p>c</b>d", "a**b**\n\n**c**d"),
        ("10<sup>3</sup> H<sub>2</sub>O 1<sup>st</sup> e<sup>-x</sup>", "10^3 H_2O 1st e^(-x)"),
        ("<span>Price</span><span>$5</span> <span>t</span><span>ide</span>", "Price $5 tide"),
        ("snake_case * C:\\dir &lt;T&gt; a < b", "snake_case * C:\\dir <T> a < b"),
        ("<p># not a heading<p>#tag<p>```", "\\# not a heading\n\n#tag\n\n\\```"),
        ("ti\u{ad}de\u{200b}s \u{f101}", "tides"),
        (
            "<blockquote><p>a<p>b<blockquote>c</blockquote></blockquote>d",
            "> a\n>\n> b\n>\n> > c\n\nd",
        ),
    ]);
}

#[test]
fn headings() {
    check(&[
        ("<h2><b>A</b><br>b <a href=#a>¶</a></h2>c", "## A b\n\nc"),
        ("<h2></h2><div role=heading aria-level=3>A</div>", "### A"),
        ("<h2><a href=#a>A</a></h2>", "## A"),
        ("<a href=/x><h3>A</h3><p>b</p></a>", "### [A](https://example.com/x)\n\nb"),
        ("<h4>fn <a href=/f>f</a>() -> <a href=/u>u8</a></h4>", "#### fn f() -> u8"),
    ]);
}

#[test]
fn labels_above_a_heading_go_below_it() {
    check(&[
        (
            "<p>Old.<section><span>1.6.0</span><h4>drain</h4></section>",
            "Old.\n\n#### drain\n\n1.6.0",
        ),
        (
            "<ul><li><time>4 March</time><header><h2>Neaps</h2></header><p>Low.<li>More</ul>",
            "## Neaps\n\n4 March\n\nLow.\n\n- More",
        ),
        ("<div><p>Read this:</p><h2>Neaps</h2></div>", "Read this:\n\n## Neaps"),
        ("<div>Call it<h2>Neaps</h2>and be done</div>", "Call it\n\n## Neaps\n\nand be done"),
    ]);
}

#[test]
fn lists() {
    check(&[
        ("<ul><li>a<ul><li>b</ul><li><p>c</p><li></ul>d", "- a\n  - b\n- c\n\nd"),
        (
            "<ol start=9><li>a<li>b<pre>c\n\nd</pre></ol>",
            "9. a\n10. b\n    ```\n    c\n\n    d\n    ```",
        ),
        (
            "<ul><li><input type=checkbox checked> a<li><input type=checkbox> b</ul>",
            "- [x] a\n- [ ] b",
        ),
        ("<ul><li><h3>A</h3>b<li><h3>C</h3></ul>", "### A\n\nb\n\n### C"),
        ("<ol type=a start=26><li>a<li>b<li value=4 type=I>c</ol>", "z. a\naa. b\nIV. c"),
        ("<ol reversed><li>a<li>b<li value=9>c<li>d</ol>", "4. a\n3. b\n9. c\n8. d"),
        ("<ol style='list-style: lower-roman inside'><li>a<li>b</ol>", "i. a\nii. b"),
        ("<dl><dt>a<dd>b<dt>c<dd>d</dl>", "**a**\nb\n\n**c**\nd"),
    ]);
}

#[test]
fn code() {
    check(&[
        (
            "<pre><code class=language-rs>\n  a\n\n\tb // c\n</code></pre>",
            "```rs\n  a\n\n\tb // c\n```",
        ),
        ("<div class=highlight-python><div><pre>a</pre></div></div>", "```python\na\n```"),
        ("<div class=lang-en><pre>a</pre></div>", "```\na\n```"),
        ("<pre>```\na\n```</pre>", "````\n```\na\n```\n````"),
        (
            "<pre><span class=line>a</span>\n<span class=line></span>\n<span class=line>b</span></pre>",
            "```\na\n\nb\n```",
        ),
        ("<pre><span class=line>a</span><span class=line>b</span></pre>", "```\na\nb\n```"),
        ("<pre><div>a<br></div><div><br></div><div>b\n</div></pre>", "```\na\n\nb\n```"),
        (
            "<pre class=line-numbers><button>Run</button><span class=lineno>1 </span>42</pre>",
            "```\n42\n```",
        ),
        ("<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```"),
        (
            "<table><tr><td class=blob-num><td class=blob-code>a<tr><td class=blob-num><td class=blob-code> b</table>",
            "```\na\n b\n```",
        ),
        ("<div class=cm-content>\n<div>a</div>\n<div>  b</div>\n</div>", "```\na\n  b\n```"),
        (
            "<div><code>a<br>&nbsp;b</code></div><button aria-label='Copy code'>x</button>",
            "```\na\n b\n```",
        ),
        ("a<code> b </code>c <code>`d`</code>", "a `b` c `` `d` ``"),
        ("<code><a href=/v>Vec</a></code>", "[`Vec`](https://example.com/v)"),
    ]);
}

#[test]
fn tables() {
    check(&[
        (
            "<table><caption>T</caption><tr><th>a<th>b<tr><td>c|d<td><ul><li>e<li>f</ul></table>",
            "T\n\n| a | b |\n|---|---|\n| c\\|d | e<br>f |",
        ),
        (
            "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g</table>",
            "| a | a | b |\n|---|---|---|\n| c | d | e |\n| c | f | g |",
        ),
        ("<table><tr><th>a<td>b<tr><th>c<td>d</table>", "| | |\n|---|---|\n| a | b |\n| c | d |"),
        ("<table><tr><th>a<tr><td>b<td>c</table>", "| a | |\n|---|---|\n| b | c |"),
        (
            "<table><tr><th>a<th>b<tr><td><pre>c\nd</pre><td><svg aria-label=Yes></svg></table>",
            "| a | b |\n|---|---|\n| `c`<br>`d` | Yes |",
        ),
        ("<table><tr><td>a<td><h2>B</h2>c<tr><td>d<td>e</table>", "a\n\n## B\n\nc\n\nd\n\ne"),
        ("<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>", "a\n\nb\n\nc\n\nd"),
    ]);
}

#[test]
fn tables_built_in_other_ways() {
    let table = "| a | b |\n|---|---|\n| 1 | 40 |\n| 2 | 50 |";
    let built = |table: &str, row: &str, cell: &str| {
        let row = |a, b| format!("<div {row}><span {cell}>{a}</span><span {cell}>{b}</span></div>");
        format!(
            "<div {table}>{}<div>{}{}</div></div>",
            row("a", "b"),
            row("1", "40"),
            row("2", "50")
        )
    };
    check(&[
        (&built("role=grid", "role=row", "role=gridcell"), table),
        (
            &built("style=display:table", "style=display:table-row", "style=display:table-cell"),
            table,
        ),
        (&built("class=divTable", "class=divTableRow", "class=divTableCell"), table),
        (&built("", "role=row", "role=cell"), "a b\n\n1 40\n\n2 50"),
        (
            "<table><tr><th>a<tr><td>1<tr><td>2</table><div><table><tr><th>b<th><tr><td>40<td><tr><td>50<td></table></div>",
            "| a | b | |\n|---|---|---|\n| 1 | 40 | |\n| 2 | 50 | |",
        ),
        ("<table><tr><th>a<th>b</table><table><tr><td>1<td>40<tr><td>2<td>50</table>", table),
        (
            "<table><tr><th>a<th>b<th>c<tr><td colspan=3>All<tr><td>d<td colspan=2>Free</table>",
            "| a | b | c |\n|---|---|---|\n| All |\n| d | Free | Free |",
        ),
        (
            "<table><tr><th>a<th>b<tr><td style=visibility:hidden>x<td>c</table>",
            "| a | b |\n|---|---|\n| | c |",
        ),
    ]);
}

#[test]
fn frames_and_drawings() {
    check(&[
        ("<iframe src=/a title='A [b]'></iframe>", "[Embedded: A (b)](https://example.com/a)"),
        (
            "<frameset><frame src=/a><frame src=/b></frameset>",
            "[Embedded](https://example.com/a)\n[Embedded](https://example.com/b)",
        ),
        (
            "<object data=/a.pdf>No viewer</object>",
            "[Embedded](https://example.com/a.pdf)\nNo viewer",
        ),
        (
            "a<iframe srcdoc='<h2>B &amp;amp; c</h2><p>d' src=/x></iframe>e",
            "a\n\n## B & c\n\nd\n\ne",
        ),
        (
            "a<iframe src=/t width=1></iframe><iframe src=/ads/1></iframe><iframe src=about:blank></iframe>",
            "a",
        ),
        (
            "<svg><text>IF</text><text><tspan>not</tspan><tspan>set</tspan></text>\
             <foreignObject><div>a &lt; b</div></foreignObject></svg>",
            "[Diagram labels: IF · not set · a < b]",
        ),
        ("Full:<svg><circle/><text>85%</text></svg>", "Full: 85%"),
    ]);
}

#[test]
fn an_address_is_not_repeated_while_it_is_in_sight() {
    let link = "<p><a href=/a>a</a>";
    let html = format!("<a href=/a></a>{link}{link}<p>{}{link}", "word ".repeat(700));
    let content = convert(&html, Format::Full).content;
    assert!(content.starts_with("[a](https://example.com/a)\n\na\n\nword"), "{content}");
    assert!(content.ends_with("word\n\n[a](https://example.com/a)"), "{content}");
}

#[test]
fn tabs_and_accordions() {
    check(&[
        (
            "<button role=tab>A</button><button role=tab>B</button>\
             <div role=tabpanel>a</div><div role=tabpanel hidden>b</div>",
            "**A**\n\na\n\n**B**\n\nb",
        ),
        (
            "<div class=tabbed-labels><label>A</label><label>B</label></div>\
             <div class=tabbed-block>a</div><div class=tabbed-block>b</div>",
            "**A**\n\na\n\n**B**\n\nb",
        ),
        ("<button aria-controls=x>Why?</button><div id=x hidden>So.</div>", "Why?\n\nSo."),
        ("<div><button>Why?</button><div class=hidden>So.</div></div>", "Why?\n\nSo."),
        ("<div role=tab><h3>Why?</h3><div role=tabpanel hidden>So.</div></div>", "### Why?\n\nSo."),
        ("<details><summary>Why?</summary>So.</details>", "**Why?**\n\nSo."),
    ]);
}

#[test]
fn formulas() {
    let annotated = "<math><semantics><mi>x</mi>\
        <annotation encoding=application/x-tex>x_1 &lt; \\pi</annotation></semantics></math>";
    let katex = format!("<span class=katex>{annotated}<span aria-hidden=true>x1</span></span>");
    check(&[
        (r"\(a_1 * b_2\)", r"\(a_1 * b_2\)"),
        (&format!("a {katex}."), r"a $x_1 < \pi$."),
        (&format!("a<span class=katex-display>{katex}</span>b"), "a\n$$x_1 < \\pi$$\nb"),
        ("<span class=MathJax>x2</span><script type=math/tex>x^2</script>", "$x^2$"),
        (
            "<span class=mwe-math-element><span style=display:none>\
             <math alttext='{\\displaystyle x^2}'></math></span><img alt=x src=/x.svg></span>",
            "$x^2$",
        ),
        (
            "<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>",
            r"$\frac{1}{x^{2}}$",
        ),
    ]);
}

#[test]
fn links_and_images() {
    check(&[
        (
            "<a href='../a?b=1&amp;c&copy=2' title=T>a</a>",
            "[a](https://example.com/a?b=1&c&copy=2)",
        ),
        ("<base href=/v2/><a href='a b)'>a]</a>", "[a\\]](https://example.com/v2/a%20b%29)"),
        ("<a href=' JavaScript:x()'>a</a> <a href=data:,x>b</a><a href=/c></a>", "a b"),
        ("<a href=page#x>a</a> <a href=other#x>b</a>", "a [b](https://example.com/docs/other#x)"),
        ("<a href=https://a.example/>https://a.example/</a>", "https://a.example/"),
        ("<img alt=Chart src=data:,x data-src=c.png>", "![Chart](https://example.com/docs/c.png)"),
        ("<img src=a.png><img alt=Star width=16 src=b.png><img alt=🌊 src=c.png>", "🌊"),
        ("<a href=page>a</a> <img alt=Chart src=data:,x><img alt='Tick icon' src=a.png>", "a"),
        ("<h3><a href=/a>A</a></h3><a href=/a>b</a>", "### [A](https://example.com/a)\n\nb"),
        ("<a href=/><img alt=Home src=a.png></a>", "[Home](https://example.com/)"),
    ]);
}

#[test]
fn unseen_text() {
    check(&[
        ("a<p hidden>x<p style='DISPLAY: none !important'>x<p class=sr-only>x", "a"),
        ("a<p style=opacity:0>x<p style='height:0;overflow:hidden'>x<dialog>x</dialog>", "a"),
        ("a<template>x</template><noscript>x</noscript><svg><text>x</text></svg><!-- x -->", "a"),
        ("<p class='hidden md:block'>a<p hidden=until-found>b", "a\n\nb"),
        ("a<p class=tw-hidden>x<p class=md:hidden>x<p class=u-hide>x", "a"),
        (
            "<p class=overflow-hidden>a<p class=field--label-hidden>b<p class='max-md:hidden u-screen-only'>c",
            "a\n\nb\n\nc",
        ),
        ("<div style=font-size:0><p style=font-size:9px>a</div>", "a"),
        ("<p>a</p><template id=B:0></template><p>c</p><div hidden id=S:0>b</div>", "a\n\nb\n\nc"),
        ("<x-y><template shadowrootmode=open>a</template></x-y>", "a"),
    ]);
}

#[test]
fn odd_syntax() {
    check(&[
        ("<P CLASS=x>a\r\nb</P><PRE>c\r\nd\re</PRE>", "a b\n\n```\nc\nd\ne\n```"),
        ("<script>'</p>'</SCRIPT >a<script src=x />b", "ab"),
        ("<script><!-- write('<script>x</script>') --></script>a", "a"),
        ("<!-->a<!-- > --!>b<?php x ?>c<p title='>'>d<p", "abc\n\nd"),
        ("<svg><path d=x><p>a", "a"),
        ("<?xml version='1.0'?><p><b/>a<![CDATA[<&amp;>]]></p>", "a<&amp;>"),
    ]);
}

#[test]
fn links_stay_as_written_without_a_url() {
    let input = Input::new(b"<a href=../a>a</a>").content_type("text/html").format(Format::Full);
    assert_eq!(webtools_convert::convert(&input).unwrap().content, "[a](../a)");
}

#[test]
fn text_has_no_markup() {
    let html = crate::article(
        "<h2>Gauges</h2><ul><li>A <b>float</b> in a <a href=/w>well</a>.<li>A <code>radar</code>.</ul>\
         <pre>read()\n  # twice</pre><table><tr><th>Port<th>Range<tr><td>Dover<td>6 m</table>",
    );
    let text = convert(&html, Format::Text).content;
    let middle = "\n\nGauges\n\nA float in a well.\nA radar.\n\nread()\n  # twice\n\nPort\tRange\nDover\t6 m\n\n";
    assert!(text.starts_with("Tides\n\n") && text.contains(middle), "{text}");
}
