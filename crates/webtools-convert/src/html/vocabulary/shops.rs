//! The words of prices and stock.

use crate::metadata::words::Words;

/// Words beside an amount that is not what the product costs.
pub(in crate::html) static OTHER_AMOUNTS: Words = Words::new(
    "was rrp msrp uvp list originally previously statt save saving savings discount off shipping \
     delivery postage over above payments installments instalments month mo deposit coupon fee \
     unit per from starting ab versand livraison 原价 原價 定価",
);
pub(in crate::html) const CURRENCIES: &str = "$ US$ A$ AU$ C$ CA$ NZ$ HK$ S$ R$ MX$ NT$ £ € ¥ ￥ ₹ ₩ ₽ ₺ ₴ ₪ ₫ ฿ zł Kč kr Ft lei \
    руб грн 円 元 원 Rs Rp USD EUR GBP CAD AUD NZD CHF SEK NOK DKK PLN CZK JPY CNY INR BRL MXN ZAR";
pub(in crate::html) static BUY_LABELS: Words = Words::new(
    "add_to_cart add_to_bag add_to_basket add_to_trolley buy_now buy_it_now in_den_warenkorb \
     ajouter_au_panier añadir_al_carrito agregar_al_carrito añadir_a_la_cesta \
     aggiungi_al_carrello adicionar_ao_carrinho in_winkelwagen dodaj_do_koszyka sepete_ekle \
     в_корзину купить 加入购物车 加入購物車 立即购买 カートに入れる カートに追加 장바구니",
);
pub(in crate::html) static SOLD_OUT: Words = Words::new(
    "sold_out out_of_stock currently_unavailable currently_out_of_stock temporarily_out_of_stock \
     no_longer_available ausverkauft nicht_verfügbar nicht_vorrätig épuisé rupture_de_stock agotado \
     esaurito esgotado uitverkocht нет_в_наличии 已售完 售罄 缺货 売り切れ 在庫切れ 품절",
);
pub(in crate::html) static IN_STOCK: Words = Words::new(
    "in_stock auf_lager vorrätig en_stock disponibile em_stock op_voorraad в_наличии 有货 在庫あり",
);
/// What makes a number a measurement.
pub(in crate::html) static UNITS: Words = Words::new(
    "mm cm m km inch inches ft mi miles mg g kg lb lbs oz ml l litres liters cup cups tsp tbsp teaspoon \
     teaspoons tablespoon tablespoons w kw kwh wh v mah hz khz mhz ghz kb mb gb tb mbps gbps rpm psi \
     db hp mph kcal calories mins minutes hours hrs sq sqft pcs pack usd eur gbp",
);
/// Words in the options that sort a list or pick a language.
pub(in crate::html) static BROWSING: Words = Words::new(
    "sort newest oldest relevance relevant featured popularity ascending descending alphabetically \
     english deutsch español français",
);
