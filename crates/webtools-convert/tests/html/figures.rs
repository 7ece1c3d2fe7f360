//! Numbers and names that a page builds from parts, or sets side by side.

use webtools_convert::Format;

use crate::{check, convert};

#[test]
fn the_parts_of_a_price_are_one_amount() {
    check(&[
        ("$7<sup>25</sup>", "$7.25"),
        ("<sup>$</sup>7<sup>.25</sup>", "$7.25"),
        ("<sup>US$</sup><b>1,299</b><small>00</small>", "US$1,299.00"),
        ("<span>1.299</span><sup>95</sup> <span>€</span>", "1.299,95 €"),
        ("<span>12</span><sup>€99</sup>", "12€99"),
        ("<span>$</span><span>7</span><span>25</span>", "$7.25"),
        (
            "<i>£</i><span class=a>7<span class=b>.</span></span><span class=fraction>25</span>",
            "£7.25",
        ),
        ("<p class=price><span>49</span> <span class=price__cents>90</span> kr", "49.90 kr"),
        (
            "<div class=price><div>$</div>\n<div>7</div>\n<div>25</div>a month</div>",
            "$7.25 a month",
        ),
        (
            "<span class=sr-only>$7.25</span><span aria-hidden=true>$<b>7</b><b>25</b></span>",
            "$7.25",
        ),
        ("$<!-- -->7<!-- -->25", "$725"),
        ("10<sup>12</sup> and $10<sup>6</sup>", "10^12 and $10^6"),
        ("<span class=price><span>$20</span><span>$15</span></span>", "$20 $15"),
        ("<ul class=price><li>$<li>7<li>25</ul>", "- $\n- 7\n- 25"),
    ]);
}

#[test]
fn a_fraction_stays_apart_from_its_whole() {
    check(&[
        ("2<sup>3</sup>/<sub>4</sub> cups", "2 3/4 cups"),
        ("2<sup>11</sup>&frasl;<sub>16</sub>", "2 11⁄16"),
        ("2<span class=sr-only>+</span><span class=num>3</span>⁄<span class=den>4</span>", "2 3⁄4"),
        ("1<span class=fraction><span>1</span><span>2</span></span>", "1 1/2"),
        ("<span class=numerator>5</span><span class=denominator>8</span>", "5/8"),
        ("2<span class=frac>3/4</span>", "2 3/4"),
        ("10<sup>3</sup>/4", "10^3/4"),
        ("2<sup>2<sup>n</sup></sup>", "2^(2^n)"),
    ]);
}

#[test]
fn a_footnote_mark_is_no_digit() {
    check(&[
        ("64<sup><a href=#n>1</a></sup> jobs", "64[^1] jobs"),
        ("$64<a href=#n><sup>12</sup></a>", "$64[^12]"),
        ("64<a href=#n role=doc-noteref>1</a>", "64[^1]"),
        ("64<sup class=footnote>a</sup>", "64[^a]"),
        ("64<sup><a href=#a>1</a>,<a href=#b>2</a></sup>", "64[^1],[^2]"),
        ("64<sup><a href=#n><span>[</span>1<span>]</span></a></sup>", "64[1]"),
        ("<sup>1</sup>100 mg <a href=#back>↩</a>", "1 100 mg"),
    ]);
}

#[test]
fn neighbours_do_not_run_together() {
    check(&[
        ("<span>2011</span><span>3h 10m</span>", "2011 3h 10m"),
        ("<span class=rank>1</span>40", "1 40"),
        ("12<svg></svg>34<i class=icon-eye></i>56", "12 34 56"),
        ("<span class=name>timeout</span><span class=type>number</span>", "timeout number"),
        ("<code>limit</code><span>integer</span>", "`limit` integer"),
        ("<div style=display:flex><span>one</span><span>two</span></div>", "one two"),
        ("<p class='md:flex gap-2'><b>cpu</b><i>4</i>", "**cpu** *4*"),
        ("size<span class=ml-2>optional</span>", "size optional"),
        ("<span>$100</span><span>-20%</span>", "$100 -20%"),
        ("<span>45%</span><span>12</span>", "45% 12"),
        ("<span>Age:</span><span>7</span>", "Age: 7"),
    ]);
    assert_eq!(convert("<a href=/a>rust</a><a href=/b>web</a>", Format::Text).content, "rust web");
}

#[test]
fn one_word_or_number_gains_no_space() {
    check(&[
        ("<span class=a>os.</span><span class=b>O_RDONLY</span>", "os.O_RDONLY"),
        ("<span class=a>std::</span><span class=b>Vec</span>", "std::Vec"),
        ("<code><span class=a>get</span><span class=b>Item</span></code>", "`getItem`"),
        (
            "<span class=a>10</span><span class=b>.5</span> <span>10:</span><span>30</span>",
            "10.5 10:30",
        ),
        ("<span class=first>T</span><span class=rest>ides</span>", "Tides"),
        ("In <mark>20</mark>24, 1<wbr>000", "In 2024, 1000"),
        (
            "<span style=color:red>The gauge was first read in the year 19</span><span style=color:red>07</span>",
            "The gauge was first read in the year 1907",
        ),
    ]);
}

#[test]
fn a_literal_star_stays_one() {
    check(&[
        ("f(<em>*</em>, <em>**rest</em>)", "f(*, **rest)"),
        ("*<em>args</em> <b>Price</b>* <b>2 * 3</b>", "*args Price* 2 * 3"),
        ("<dl><dt>int *p</dt></dl>", "int *p"),
        ("<i>a</i><i>b</i>", "*ab*"),
    ]);
}
