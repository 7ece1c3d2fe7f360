//! Prices, availability and ratings.

use crate::{check, json_ld, metadata_at};

fn product(fields: &str) -> String {
    json_ld(&format!(r#"{{"@type":"Product","name":"Rebuilding the weir",{fields}}}"#)) + "TITLE"
}

fn offered(offers: &str) -> String {
    product(&format!(r#""offers":{offers}"#))
}

#[test]
fn a_declared_price_is_read() {
    let specified = r#"{"priceSpecification":[
        {"price":99,"priceCurrency":"EUR","priceType":"https://schema.org/ListPrice"},
        {"price":84.5,"priceCurrency":"EUR"},{"price":70,"validForMemberTier":{}}]}"#;
    let stale =
        offered(r#"{"price":99}"#) + "<p class=price><del>$99.00</del> <ins>$84.50</ins></p>";
    check(
        |it| it.price,
        &[
            (&offered(r#"{"price":84.5,"priceCurrency":"eur"}"#), "84.50 EUR"),
            (&offered(r#"{"price":"1.299,00","priceCurrency":"EUR"}"#), "1299.00 EUR"),
            (&offered(r#"{"price":"1,299","priceCurrency":"JPY"}"#), "1299 JPY"),
            (&offered(r#"{"price":"1.299","priceCurrency":"EUR"}"#), ""),
            (&offered(r#"{"price":"0.00","priceCurrency":"EUR"}"#), ""),
            (&offered(r#"{"lowPrice":5,"highPrice":9,"priceCurrency":"GBP"}"#), "5.00–9.00 GBP"),
            (&offered(r#"[{"price":5,"priceCurrency":"GBP"},{"price":7,"priceCurrency":"USD"}]"#), "5.00 GBP"),
            (&offered(specified), "84.50 EUR"),
            (&product(r#""hasVariant":[{"offers":{"price":9}},{"offers":{"price":5}}]"#), "5.00–9.00"),
            (&stale, "$84.50"),
            ("<meta property='product:price:amount' content='84,50'><meta property='product:price:currency' content=EUR>", "84.50 EUR"),
            (
                "<div itemscope itemtype='https://schema.org/Product'><h1 itemprop=name>Rebuilding the weir</h1>
                 <p itemprop=offers itemscope><s itemprop=price>99</s> <b itemprop=price>84.50</b>
                 <meta itemprop=priceCurrency content=EUR></p></div>",
                "84.50 EUR",
            ),
        ],
    );
}

#[test]
fn the_address_chooses_a_variant() {
    let page = offered(r#"[{"price":5,"url":"/weir?size=s"},{"price":9,"url":"/weir?size=l"}]"#);
    assert_eq!(metadata_at("https://example.com/weir?size=l", &page).price.unwrap(), "9.00");
}

#[test]
fn a_shown_price_is_read_beside_a_button_to_buy() {
    let cases = [
        ("<span class=price>$84.50</span>", "$84.50"),
        ("<span class=price>1 299,50&nbsp;zł</span>", "1299.50 zł"),
        ("<span class=price><span>£</span><span>1,299</span></span>", "£1299.00"),
        ("<span class=price>3,980円</span>", "3980 円"),
        ("<span class=price>$7<sup>25</sup></span>", "$7.25"),
        (
            "<p class=price><b style='text-decoration:line-through'>$99</b> <b>$84.50</b></p>",
            "$84.50",
        ),
        ("<p class=price><s>$99.00</s> $84.50</p>", "$84.50"),
        ("<span class=price-old>$99.00</span><span class=price>$84.50</span>", "$84.50"),
        (
            "<p class=price><span>Was</span> <b>$99.00</b> <span>Now</span> <b>$84.50</b></p>",
            "$84.50",
        ),
        ("<span class=price>$99.00</span><span class='price price--sale'>$84.50</span>", "$84.50"),
        ("<span class=price>$99.00</span><span class=price>$84.50</span>", ""),
        ("<p class=price><del>$99.00</del></p>", ""),
        ("<p class=price>Free shipping over $50</p>", ""),
        ("<p class=price>$7.04/mo</p>", ""),
        ("<div class=related><span class=price>$84.50</span></div>", ""),
    ];
    let pages = cases
        .map(|(tag, price)| (format!("TITLE {tag} <button>Add to cart</button> PROSE"), price));
    check(|it| it.price, &pages.each_ref().map(|(page, price)| (page.as_str(), *price)));
}

#[test]
fn a_forms_button_to_buy_counts_too() {
    let page = "TITLE <p class=price>£24</p><input type=submit value='Add to basket'>";
    check(|it| it.price, &[(page, "£24.00")]);
}

#[test]
fn another_products_price_is_not_the_pages() {
    let card = |n| {
        format!(
            "<li><a href=/{n}>Paddle {n}</a><p>Oak</p><p>In stock</p><p>New</p><p>Oiled</p><b class=price>${n}.00</b></li>"
        )
    };
    let listing =
        format!("TITLE <ul>{}</ul><button>Add to cart</button>", [1, 2, 3].map(card).concat());
    check(
        |it| it.price,
        &[
            &json_ld(r#"{"@type":"Product","name":"Oak paddle","offers":{"price":5}}"#),
            &json_ld(r#"{"@type":"ItemList","itemListElement":[{"@type":"Product","offers":{"price":5}}]}"#),
            &product(r#""isRelatedTo":{"@type":"Product","offers":{"price":5}}"#),
            "TITLE <span class=price>$84.50</span> PROSE",
            &listing,
        ]
        .map(|markup| (markup, "")),
    );
}

#[test]
fn availability_is_in_plain_words() {
    check(
        |it| it.availability,
        &[
            (&offered(r#"{"availability":"https://schema.org/InStock"}"#), "in stock"),
            (
                &offered(r#"[{"availability":"InStock"},{"availability":"SoldOut"}]"#),
                "stock varies by option",
            ),
            (&offered(r#"{"availability":"ask us"}"#), ""),
            ("<meta property='product:availability' content='out of stock'>", "out of stock"),
        ],
    );
}

#[test]
fn a_rating_has_its_scale_and_its_count() {
    let rated = |rating: &str| product(&format!(r#""aggregateRating":{rating}"#));
    check(
        |it| it.rating,
        &[
            (&rated(r#"{"ratingValue":"4,6","reviewCount":"1,212"}"#), "4.6/5 from 1212"),
            (&rated(r#"{"ratingValue":8.6667,"bestRating":10}"#), "8.67/10"),
            (&rated(r#"{"ratingValue":92}"#), ""),
            (&rated(r#"{"ratingValue":5,"ratingCount":0}"#), ""),
            (
                &(json_ld(
                    r#"{"@type":"Store","name":"Mill Log","aggregateRating":{"ratingValue":5}}"#,
                ) + "TITLE"),
                "",
            ),
            (
                &json_ld(
                    r#"{"@type":"Organization","name":"Mill Log","aggregateRating":{"ratingValue":5}}"#,
                ),
                "",
            ),
        ],
    );
}

#[test]
fn declared_stock_that_the_page_contradicts_is_left_out() {
    let in_stock = offered(r#"{"availability":"InStock"}"#);
    check(
        |it| it.availability,
        &[
            (&format!("{in_stock}<p>Sold out</p>"), ""),
            (&format!("{in_stock}<button disabled>Out of stock</button>"), ""),
            (&format!("{in_stock}<ul><li>Small<li><b>Sold out</b></ul>"), "in stock"),
            (&format!("{in_stock}<p hidden>Sold out</p><button>Add to cart</button>"), "in stock"),
            (&(offered(r#"{"availability":"OutOfStock"}"#) + "<p>In stock, sent today</p>"), ""),
        ],
    );
}
