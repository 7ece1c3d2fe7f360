//! What a page declares that its product costs, whether it can be had, and how it is rated.

use super::data::Data;
use super::schema::term;
use crate::html::dom::Head;
use crate::html::money;

/// An amount of money.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Price {
    pub amount: f64,
    /// A code such as `EUR`, or a sign such as `$`.
    pub currency: Option<String>,
}

impl Price {
    fn new(amount: &str, currency: Option<&str>) -> Option<Self> {
        let is_code =
            |code: &&str| code.len() == 3 && code.bytes().all(|it| it.is_ascii_alphabetic());
        let currency = currency.map(str::trim).filter(is_code).map(str::to_ascii_uppercase);
        Some(Self { amount: declared_amount(amount)?, currency })
    }
}

/// One price, or the lowest and the highest of those in the first one's currency.
pub(super) fn price_line(prices: &[Price]) -> Option<String> {
    let currency = prices.iter().find_map(|price| price.currency.as_deref());
    let comparable = prices.iter().filter(|price| price.currency.as_deref() == currency);
    let amounts = comparable.map(|price| price.amount);
    let (low, high) = (amounts.clone().reduce(f64::min)?, amounts.reduce(f64::max)?);
    // Small prices have more decimals than two, and whole ones in yen or won have none.
    let written = |amount: f64| match format!("{amount:.2}") {
        _ if amount.fract() == 0.0
            && matches!(currency, Some("JPY" | "KRW" | "VND" | "¥" | "円" | "₩" | "원" | "₫")) =>
        {
            amount.to_string()
        }
        cents if amount >= 1.0 || cents.parse() == Ok(amount) => cents,
        _ => format!("{amount:.4}"),
    };
    let range =
        if low == high { written(low) } else { format!("{}–{}", written(low), written(high)) };
    Some(match currency {
        Some(sign) if sign.ends_with(['$', '£', '€', '¥', '₹', '₩']) => {
            format!("{sign}{range}")
        }
        Some(code) => format!("{range} {code}"),
        None => range,
    })
}

/// A declared amount should have a point and no grouping, but many are written as they are shown.
fn declared_amount(written: &str) -> Option<f64> {
    let number = written.trim_matches(|c: char| !c.is_ascii_digit());
    let amount = match number.split_once('.') {
        // `1.299` is a thousand and more in half of the world.
        Some((whole, part)) if part.len() == 3 && !part.ends_with('0') && whole != "0" => None,
        _ => number.parse().ok().or_else(|| money::amount(number)),
    };
    amount.filter(|amount| (0.0001..1e12).contains(amount))
}

/// The offers for a product and for its variants. If `url` names one of them, that one alone.
pub(super) fn offers<'s>(products: &[&'s Data<'s>], url: Option<&url::Url>) -> Vec<&'s Data<'s>> {
    let variants = products.iter().flat_map(|&it| std::iter::once(it).chain(it.all("hasVariant")));
    let offers = variants.flat_map(|variant| variant.all("offers")).flat_map(|offer| {
        let is_summary = offer.text("lowPrice").is_some() || offer.text("price").is_some();
        std::iter::once(offer).chain(offer.all("offers").filter(move |_| !is_summary))
    });
    let offers: Vec<_> = offers.collect();
    let query = url.and_then(url::Url::query).map(|query| format!("?{query}"));
    let is_named = |offer: &&Data<'_>| {
        offer.text("url").zip(query.as_ref()).is_some_and(|(url, query)| url.ends_with(query))
    };
    if offers.iter().any(is_named) { offers.into_iter().filter(is_named).collect() } else { offers }
}

pub(super) fn prices(offer: &Data<'_>) -> Vec<Price> {
    const MOST_SPECIFICATIONS: usize = 8;
    let price = |holder: &Data<'_>, field| {
        Price::new(
            holder.text(field)?,
            holder.text("priceCurrency").or(offer.text("priceCurrency")),
        )
    };
    let range = |holder, ends: [&'static str; 2]| -> Vec<_> {
        ends.into_iter().filter_map(|end| price(holder, end)).collect()
    };
    // The others are list prices, members' prices and prices by weight.
    let is_asked = |it: &&Data<'_>| {
        it.text("priceType").is_none_or(|kind| term(kind) == "SalePrice")
            && it.all("validForMemberTier").chain(it.all("referenceQuantity")).next().is_none()
    };
    let specified = offer.all("priceSpecification").take(MOST_SPECIFICATIONS).filter(is_asked);
    let specified = specified.map(|it| {
        price(it, "price").map_or_else(|| range(it, ["minPrice", "maxPrice"]), |price| vec![price])
    });
    let stated = [Vec::from_iter(price(offer, "price")), range(offer, ["lowPrice", "highPrice"])];
    stated.into_iter().chain(specified).find(|prices| !prices.is_empty()).unwrap_or_default()
}

/// The price in the `<meta>`s of Open Graph.
pub(super) fn social_price(head: &Head<'_>) -> Option<Price> {
    ["product:sale_price", "product:price", "og:price"].into_iter().find_map(|name| {
        let amount = head.meta(&format!("{name}:amount"))?;
        Price::new(amount, head.meta(&format!("{name}:currency")))
    })
}

/// What all of the `stated` terms say, or that they differ.
pub(super) fn availability<'s>(stated: impl Iterator<Item = &'s str>) -> Option<String> {
    let mut states = stated.filter_map(|stated| {
        Some(match term(stated).replace([' ', '_', '-'], "").to_ascii_lowercase().as_str() {
            "instock" | "onlineonly" => "in stock",
            "outofstock" | "soldout" | "oos" => "out of stock",
            "limitedavailability" => "limited stock",
            "instoreonly" => "in store only",
            "preorder" | "presale" => "pre-order",
            "backorder" => "on back order",
            "madetoorder" => "made to order",
            "discontinued" => "discontinued",
            _ => return None,
        })
    });
    let first = states.next()?;
    Some(if states.all(|state| state == first) { first } else { "stock varies by option" }.into())
}

pub(super) fn rating(thing: &Data<'_>) -> Option<String> {
    // The scale that schema.org assumes.
    const USUAL_BEST: f64 = 5.0;
    let rating = thing.all("aggregateRating").next()?;
    let number = |field| {
        rating
            .text(field)?
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|it| *it > 0.0 && *it <= 1000.0)
    };
    let value = number("ratingValue")?;
    let best = number("bestRating").unwrap_or(USUAL_BEST);
    let mut counts = ["ratingCount", "reviewCount"].into_iter().filter_map(|it| rating.text(it));
    let count = counts.find_map(|count| count.replace(',', "").parse::<u64>().ok());
    if value > best || count == Some(0) {
        return None;
    }
    let from = count.map(|count| format!(" from {count}")).unwrap_or_default();
    Some(format!("{}/{best}{from}", (value * 100.0).round() / 100.0))
}
