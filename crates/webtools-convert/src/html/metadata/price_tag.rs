//! The price that a product's page shows below its headline.

use super::marks;
use super::offer::{Price, shown_amount};
use super::subject::{Phrase, Subject};
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::metadata::words::Words;

/// A gallery, a rating and a summary may stand between the headline and the price.
const MOST_PHRASES: usize = 80;
/// Prices this few phrases apart are in one tag, as the old and the new are.
const TAG_PHRASES: usize = 4;

static PRICE_NAMES: Words = Words::new("price prices pricing preis prix precio prezzo money");
static FORMER_NAMES: Words = Words::new(
    "old was compare compareat strike strikethrough struck crossed through original former \
     previous before rrp msrp uvp non",
);
static CURRENT_NAMES: Words = Words::new("now current final special sale offer new");
/// Words beside an amount that is not what the product costs.
static OTHER_AMOUNTS: Words = Words::new(
    "was rrp msrp uvp list originally previously statt save saving savings discount off shipping \
     delivery postage over above payments installments instalments month mo deposit coupon fee \
     unit per from starting ab versand livraison 原价 原價 定価",
);
static CURRENCIES: Words = Words::new(
    "$ us$ a$ au$ c$ ca$ nz$ hk$ s$ r$ mx$ nt$ £ € ¥ ￥ ₹ ₩ ₽ ₺ ₴ ₪ ₫ ฿ zł kč kr ft lei руб грн 円 \
     元 원 rs rp usd eur gbp cad aud nzd chf sek nok dkk pln czk jpy cny inr brl mxn zar",
);
static BUY_LABELS: Words = Words::new(
    "add_to_cart add_to_bag add_to_basket add_to_trolley buy_now buy_it_now in_den_warenkorb \
     ajouter_au_panier añadir_al_carrito agregar_al_carrito añadir_a_la_cesta \
     aggiungi_al_carrello adicionar_ao_carrinho in_winkelwagen dodaj_do_koszyka sepete_ekle \
     в_корзину купить 加入购物车 加入購物車 立即购买 カートに入れる カートに追加 장바구니",
);

/// The prices in the first tag below the headline.
#[derive(Default)]
pub(super) struct PriceTag {
    pub current: Option<Price>,
    pub former: Vec<f64>,
}

/// Whether a button to buy stands near the headline, perhaps with a copy for small screens. A
/// listing has more.
pub(super) fn has_buy_button(subject: &Subject<'_>) -> bool {
    const MOST_NODES: usize = 800;
    let dom = subject.page.dom;
    let after = subject.headline.map_or(dom.len(), Node::end)..dom.len();
    let labels = after
        .take(MOST_NODES)
        .map(|id| dom.node(id))
        .map(|it| it.attr(Attr::Value).unwrap_or(it.text()));
    matches!(labels.filter(|label| BUY_LABELS.has(label.trim_ascii())).count(), 1 | 2)
}

pub(super) fn read(subject: &Subject<'_>) -> PriceTag {
    let Some(headline) = subject.headline else { return PriceTag::default() };
    let phrases =
        subject.phrases(headline.end(), subject.page.dom.len(), |count, _| count == MOST_PHRASES);
    let mut tag = PriceTag::default();
    let shown = (0..phrases.len()).filter_map(|at| Some((at, amount(subject, &phrases, at)?)));
    let mut shown: Vec<_> = shown.collect();
    let Some(&(first, _)) = shown.first() else { return tag };
    let later = shown.split_off(shown.partition_point(|(at, _)| *at <= first + TAG_PHRASES));
    let is_listed = |(at, price): &(usize, Price)| {
        let element = phrases[*at].element;
        shown.iter().all(|it| it.1 != *price) && marks::is_alike(element, phrases[first].element)
    };
    if later.iter().any(is_listed) {
        return tag;
    }
    let mut asked = Vec::new();
    for (at, price) in shown {
        let element = phrases[at].element;
        let label = phrases[..at]
            .last()
            .filter(|it| !it.text.contains(|c: char| c.is_ascii_digit()) && it.text.len() < 24);
        if is_former(subject, element) {
            tag.former.push(price.amount);
        } else if label.is_none_or(|label| !OTHER_AMOUNTS.occur_in(&label.text)) {
            asked.push((marks::is_within(element, 1, &CURRENT_NAMES), price));
        }
    }
    if asked.iter().any(|(is_current, _)| *is_current) {
        asked.retain(|(is_current, _)| *is_current);
    }
    // Of two prices that look alike, a style sheet may strike either.
    asked.dedup_by(|a, b| a.1.amount == b.1.amount);
    tag.current = asked.pop().filter(|_| asked.is_empty()).map(|(_, price)| price);
    tag
}

/// Whether an element shows what something used to cost.
pub(super) fn is_former(subject: &Subject<'_>, element: Node<'_>) -> bool {
    let texts = element.children().filter(|it| it.is_text());
    element.and_ancestors().take(4).chain(texts).any(|it| subject.page.is_struck(it))
        || marks::is_within(element, 1, &FORMER_NAMES)
}

/// The amount of money that starts in `phrases[at]`, in an element that is named as a price.
fn amount(subject: &Subject<'_>, phrases: &[Phrase<'_>], at: usize) -> Option<Price> {
    // In nodes. A sign, a whole part and cents may each have an element.
    const LARGEST_PRICE: usize = 12;
    let phrase = &phrases[at];
    if phrase.text.len() > 40 || !phrase.text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let holders = phrase.element.and_ancestors().take(3);
    let holders = holders.take_while(|it| it.end() - it.id <= LARGEST_PRICE);
    // The widest that reads as one price, as its cents may be outside the narrowest.
    let lines = holders.map(|it| (it.id, subject.page.line(it)));
    let texts = std::iter::once((phrase.id, phrase.text.clone())).chain(lines);
    let (price, start, text) =
        texts.filter_map(|(id, text)| Some((money(&text)?, id, text))).last()?;
    let is_cents = |text: &str| text.len() == 2 && text.bytes().all(|it| it.is_ascii_digit());
    let has_loose_cents = phrases.get(at + 1).is_some_and(|next| {
        is_cents(&next.text)
            && !['.', ','].iter().any(|point| text.contains(&format!("{point}{}", next.text)))
    });
    let is_continued = phrases[..at]
        .last()
        .is_some_and(|it| it.id >= start && it.text.contains(|c: char| c.is_ascii_digit()));
    let is_price =
        marks::is_within(phrase.element, 3, &PRICE_NAMES) && !subject.is_apart(phrase.element);
    (is_price && !has_loose_cents && !is_continued).then_some(price)
}

/// The price in a text that is one amount with its currency, and at most a label such as "Now".
pub(super) fn money(text: &str) -> Option<Price> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (before, after) = (&text[..start], &text[end..]);
    let signs = [
        after.split_whitespace().next(),
        before.split([' ', ':', '：']).rfind(|it| !it.is_empty()),
    ];
    let mut signs = signs.into_iter().flatten().map(|sign| sign.trim_matches(['.', ',', '*', '-']));
    let currency = signs.find(|sign| CURRENCIES.has(sign))?;
    if OTHER_AMOUNTS.occur_in(before) || OTHER_AMOUNTS.occur_in(after) || after.contains('/') {
        return None;
    }
    Some(Price { amount: shown_amount(&text[start..end])?, currency: Some(currency.to_owned()) })
}
