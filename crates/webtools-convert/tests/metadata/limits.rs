//! Odd pages give bounded values and no panic.

use crate::{URL, convert_at, json_ld, metadata_at};

#[test]
fn a_value_is_one_short_line() {
    let long = "Mill ".repeat(500);
    let page = format!(
        "<meta name=author content='Harbour&#10;Office\u{7}\u{2028}Desk'>\
         <meta property=og:site_name content='{long}'><link rel=next href='?page=2&a={long}'>"
    );
    let metadata = metadata_at(URL, &page);
    assert_eq!(metadata.author.as_deref(), Some("Harbour Office Desk"));
    assert_eq!((metadata.site_name, metadata.next_page), (None, None));
}

#[test]
fn deep_data_does_not_overflow_the_stack() {
    let deep = "[".repeat(100_000);
    let items = "<div itemscope itemprop=offers>".repeat(10_000);
    for page in [json_ld(&deep), format!("<script>window.state={deep}</script>"), items] {
        assert!(convert_at(URL, &page).metadata.is_empty());
    }
}

#[test]
fn a_page_cut_anywhere_is_read() {
    let page = r#"<html lang=ru><title>Плотина</title><h1>Плотина</h1><p>Автор: Контора · 4 марта 2026 —
        <b class=price>1 299,50 ₽</b><a href="?стр=2">Далее »</a><script>window.state={'é':"\x41\é",
        b:[1,],};SwaggerUIBundle({url:'/é'})</script><script>self.__next_f.push([1,"1:T3,éé"])</script>"#;
    for (end, _) in page.char_indices() {
        let published = convert_at(URL, &page[..end]).metadata.published;
        assert!(published.is_none_or(|day| day == "2026-03-04"), "{}", &page[..end]);
    }
}
