//! Yes and no, and old and new, where a page shows them only by icons and styles.

use webtools_convert::Format;

use crate::{check, convert};

/// Checks what each piece of HTML reads as in a cell of a table.
#[track_caller]
fn check_cells(cases: &[(&str, &str)]) {
    for (html, text) in cases {
        let table = format!("<table><tr><th>a<th>b<tr><td>c<td>{html}</table>");
        let cell = if text.is_empty() { String::new() } else { format!(" {text}") };
        check(&[(&table, &format!("| a | b |\n|---|---|\n| c |{cell} |"))]);
    }
}

#[test]
fn an_icon_is_known_by_its_name() {
    check_cells(&[
        ("<i class='fa fa-check fa-2x'></i>", "✓"),
        ("<span><i class='bi bi-x-lg'></i></span>", "✗"),
        ("<svg><use xlink:href='/sprite.svg#icon-tick'/></svg>", "✓"),
        ("<svg data-testid=CloseIcon></svg>", "✗"),
        ("<svg><title>Not included</title></svg>", "✗"),
        ("<img src=/img/tick@2x.png>", "✓"),
        ("<img src=/img/no.gif alt=''>", "✗"),
        ("<span class=material-icons>done</span>", "✓"),
        ("<ion-icon name=close-circle></ion-icon>", "✗"),
        ("<span class=yes></span>", "✓"),
        ("<i class=icon-minus></i>", "–"),
        ("<i class=icon-cross></i> Add-on", "✗ Add-on"),
        ("<i class=icon-check title='On request'></i>", "On request"),
        ("<button><i class=icon-close></i></button>", ""),
    ]);
    check(&[(
        "<table><tr><th>a<th>b<tr><td class=yes><td class=no></table>",
        "| a | b |\n|---|---|\n| ✓ | ✗ |",
    )]);
}

#[test]
fn an_icon_with_no_name_is_known_by_its_shape() {
    check_cells(&[
        ("<svg><path d='M3 11l5 5L19 5'/></svg>", "✓"),
        ("<svg><circle r=9 /><polyline points='18 5 8 15 3 10'/></svg>", "✓"),
        ("<svg><path d='M8 14l-4-4-1 1 5 5L19 5l-1-1z'/></svg>", "✓"),
        ("<svg><path d='M4 4l12 12M16 4L4 16'/></svg>", "✗"),
        ("<svg><line x1=0 y1=0 x2=9 y2=9 /><line x1=9 y1=0 x2=0 y2=9 /></svg>", "✗"),
        ("<svg><path d='M4 8l6 6 6-6'/></svg>", "(icon)"),
        ("<svg class=text-green-600><circle r=4 /></svg>", "(green icon)"),
        ("<span class=material-icons>lock</span>", "(lock icon)"),
    ]);
}

#[test]
fn a_label_for_screen_readers_is_read_if_it_is_a_value() {
    check_cells(&[
        ("<i class=icon-check></i><span class=sr-only>Included</span>", "Included"),
        ("<svg></svg><span class=u-visually-hidden>On request</span>", "On request"),
        ("<span aria-hidden=true>—</span><span class=sr-only>No</span>", "No"),
    ]);
    check(&[
        ("<p><span aria-hidden=true>★★★★★</span><span class=sr-only>3 of 5</span>", "3 of 5"),
        (
            "<p>Rated <span role=img aria-label='4.5 out of 5 stars'></span>",
            "Rated 4.5 out of 5 stars",
        ),
        ("<p><span class=sr-only>Down</span> 5%", "Down 5%"),
        ("<p><span class=sr-only>Not included:</span> Backups", "Not included: Backups"),
        ("<p>Tides<span class=sr-only>Skip to the next section</span>", "Tides"),
        ("<p>12 votes<span class=sr-only>12 votes</span>", "12 votes"),
        (
            "<table><tr><th class=sr-only>Plan<th>Price<tr><td>Free<td>0</table>",
            "| Plan | Price |\n|---|---|\n| Free | 0 |",
        ),
    ]);
}

#[test]
fn what_a_plan_lacks_is_marked() {
    check(&[
        (
            "<ul><li><i class=fa-check></i>Mail<li><i class=fa-times></i>Phone</ul>",
            "- ✓ Mail\n- ✗ Phone",
        ),
        (
            "<ul><li><i class=fa-check></i>Mail<li><i class=fa-check></i>Phone</ul>",
            "- Mail\n- Phone",
        ),
        ("<ul><li>Mail<li class=not-included>Phone</ul>", "- Mail\n- ✗ Phone"),
        ("<ul><li>Mail<li class='item item--disabled'>Phone</ul>", "- Mail\n- ✗ Phone"),
        ("<ul class=plan><li>Mail<li class=text-muted>Phone</ul>", "- Mail\n- (greyed out) Phone"),
        (
            "<div><div><p>Phone</p><p><i class=fa-xmark></i></p><p><i class=fa-check></i></p></div></div>",
            "Phone ✗ ✓",
        ),
        ("<ul><li class=disabled>Back<li><a href=#>2</a></ul>", "- Back\n- 2"),
        ("<div>We use cookies. <i class=icon-close></i></div>", "We use cookies."),
    ]);
}

#[test]
fn a_former_price_is_struck() {
    check(&[
        ("<span style='text-decoration: red line-through'>£24</span> £18", "~~£24~~ £18"),
        ("<p class='text-sm line-through'><b>$24</b></p><p>$18", "~~**$24**~~\n\n$18"),
        ("<span class=price-strike>24 €</span><span>18 €</span>", "~~24 €~~ 18 €"),
        ("<span class=old-price>$24</span> <span>$18</span>", "~~$24~~ $18"),
        (
            "<b class=price-sale>$18</b> <i class=price-regular>$24<sup>50</sup></i>",
            "**$18** *~~$24.50~~*",
        ),
        (
            "<style>.s .a1{text-decoration:line-through}</style><p class=s><u class=a1>$24</u> $18",
            "~~$24~~ $18",
        ),
        ("<p><span class=sr-only>Original price</span><u>$24</u> <u>$18</u>", "~~$24~~ $18"),
        ("<ul><li>Mail<li style=text-decoration:line-through>Phone</ul>", "- Mail\n- ~~Phone~~"),
        (
            "<table><tr><th>a<th>b<tr class=line-through><td>c<td>d</table>",
            "| a | b |\n|---|---|\n| ~~c~~ | ~~d~~ |",
        ),
    ]);
    assert_eq!(convert("<s>$24</s> $18", Format::Text).content, "~~$24~~ $18");
}

#[test]
fn a_current_price_is_not() {
    check(&[
        ("<span class=original-price>$24</span>", "$24"),
        ("<span class=regular-price>$24</span> <span>Save $6</span>", "$24 Save $6"),
        ("<span class=original-price>$24</span> <span class=unit-price>$2/kg</span>", "$24 $2/kg"),
        ("<ul><li class=old-price>$24<li class=price>$18</ul>", "- $24\n- $18"),
        (
            "<p class=hover:line-through>$24</p><p class=tag-strike>Dockers strike",
            "$24\n\nDockers strike",
        ),
    ]);
}
