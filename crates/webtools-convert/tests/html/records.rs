//! Records and facts are kept whole, and what is dropped is named.

use webtools_convert::Format;

use crate::{PROSE, check_kept, convert};

/// A page with a menu and a footer around `main`.
fn page(title: &str, main: &str) -> String {
    format!(
        "<title>{title}</title><header><nav><a href=/>Home</a> <a href=/shop>Shop</a></nav></header>\
         <main><h1>{title}</h1>{main}</main><footer>All rights reserved</footer>"
    )
}

fn prose(paragraphs: usize) -> String {
    (0..paragraphs).map(|n| format!("<p>In its year {n} the gauge ran well. {PROSE}</p>")).collect()
}

fn each(count: usize, template: &str) -> String {
    (1..=count).map(|n| template.replace('#', &n.to_string())).collect()
}

#[test]
fn every_card_of_a_list_keeps_its_name_price_and_rating_and_loses_its_button() {
    let card = "<li class=tile><a href=/p/#><h3>Brass cleat, size #</h3></a><div><span>4.# (1#)</span></div>\
        <div><span>$#9.50</span></div><div><button>Add to cart</button></div></li>";
    for count in [2, 9, 60] {
        let html = page(
            "Cleats",
            &format!("<ul>{}</ul><div class=about>{}</div>", each(count, card), prose(3)),
        );
        let fields: Vec<_> = (1..=count)
            .flat_map(|n| [format!("size {n}"), format!("4.{n} (1{n})"), format!("${n}9.50")])
            .collect();
        check_kept(
            &html,
            &fields.iter().map(String::as_str).collect::<Vec<_>>(),
            &["Add to cart", "Shop"],
        );
    }
}

#[test]
fn a_label_keeps_its_value() {
    let pairs =
        [("Watts", "1200 W"), ("Colour", "Slate"), ("Cord", "1.8 m"), ("Warranty", "Two years")];
    let rows = pairs.map(|(name, value)| {
        format!("<div class=r><div class=n>{name}</div><div class=v>{value}</div></div>")
    });
    let html = page(
        "Bilge heater",
        &format!("{}<h2>Specifications</h2><div>{}</div>", prose(4), rows.concat()),
    );
    check_kept(&html, &pairs.map(|(name, value)| [name, value]).concat(), &["Shop"]);
}

#[test]
fn an_entry_keeps_its_footer() {
    let entry = format!(
        "<section class=yard><h2>Yard #</h2><p>Yard # is old. {PROSE}</p><footer><div>#5 Quay Road</div><div><a href=/map/#>Map</a></div></footer></section>"
    );
    check_kept(
        &page("Boatyards", &each(4, &entry)),
        &["15 Quay Road", "45 Quay Road"],
        &["[Map]", "rights"],
    );
}

#[test]
fn facts_beside_the_prose_are_kept() {
    let ingredients = "<aside class=ingredients><h2>You need</h2><ul><li>250 g <a href=/oats>rolled oats</a><li>2 tbsp <a href=/honey>honey</a><li>Salt</ul></aside>";
    check_kept(
        &page("Ship's biscuit", &format!("{ingredients}<div>{}</div>", prose(12))),
        &["250 g", "2 tbsp", "Salt"],
        &["Shop"],
    );
    let buy_box = "</main><aside><div>£18.40</div><div>Ships on Friday</div><select><option>2 m<option>5 m – £31.00</select><p><button>Add to basket</button></aside>";
    check_kept(
        &page("Mooring line", &prose(12)).replace("</main>", buy_box),
        &["£18.40", "Friday", "£31.00"],
        &["Shop"],
    );
}

#[test]
fn a_notice_that_voids_the_page_is_kept() {
    for notice in
        ["This release is no longer maintained.", "This article has been retracted by its authors."]
    {
        let html = page("Gauges", &prose(8)).replace("<header>", &format!("<div class=bar>{notice}</div><div>Free delivery this week on all charts.</div><header>"));
        check_kept(&html, &[notice], &["Free delivery"]);
    }
    let gated = convert(
        &page(
            "Gauges",
            &format!(
                "<article>{}</article><div class=promo><p>Log in to continue reading.</div>",
                prose(2)
            ),
        ),
        Format::Auto,
    );
    assert_eq!(gated.notes, ["the page has a paywall, so this may be only its start"]);
}

#[test]
fn small_print_stays_with_its_sign() {
    let print = "<footer><p>* After the first year the fee is £340.<p>† Not on the north pier, nor in winter.";
    let html =
        page("Berths", &format!("{}<p>A berth costs £120 a year.*</p>{}", prose(2), prose(2)))
            .replace("<footer>All rights reserved", print);
    check_kept(&html, &["£340"], &["nor in winter"]);
}

#[test]
fn the_last_line_names_what_was_dropped() {
    let comment = "<li class=comment><div class=author>Reader #</div><p>I moored at berth # and found the gauge right.</p></li>";
    let html = page(
        "Gauges",
        &format!(
            "<article>{}</article><section id=comments><ol>{}</ol></section>",
            prose(12),
            each(3, comment)
        ),
    );
    let (auto, full) = (convert(&html, Format::Auto), convert(&html, Format::Full));
    assert_eq!(auto.content.lines().last(), Some("[Also in format=full: 3 comments]"));
    assert_eq!(auto.notes, ["comments were left out; format \"full\" has them"]);
    assert!(full.content.contains("berth 3") && !full.content.contains("Also in"));
    check_kept(&page("Gauges", &prose(3)), &[], &["Also in"]);
}

#[test]
fn the_labels_below_a_products_name_are_kept_without_figures() {
    let labels = ["Colour: Slate", "Condition: used", "Currently unavailable. Ask us about it."];
    let summary = labels.map(|it| format!("<div><span>{it}</span></div>")).concat();
    let html =
        page("Tide gauge", &format!("<div>{summary}</div><h2>About</h2><div>{}</div>", prose(12)));
    check_kept(&html, &labels, &["Shop"]);
}

#[test]
fn a_list_of_bare_names_is_whole_or_absent() {
    for count in [8, 40] {
        let card =
            |n| format!("<div class=c><h2>Knot {n}{}</h2></div>", " for mooring".repeat(n % 5));
        let cards: String = (1..=count).map(card).collect();
        let html = page("Knots", &format!("<div>{}</div><div>{cards}</div>", prose(6)));
        let kept = convert(&html, Format::Auto).content.matches("## Knot ").count();
        assert!(kept == count || kept == 0, "{kept} of {count}");
    }
}
