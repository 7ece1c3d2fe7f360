//! Which words `find` takes for the same.

use webtools_core::fetch::Page;

/// The best of some paragraphs, each under a heading of its own.
fn best(paragraphs: &[&str], words: &str) -> Option<usize> {
    let text: String = paragraphs.iter().map(|text| format!("# §\n\n{text}\n\n")).collect();
    let found =
        Page::markdown("https://site.test/", text).find(words).matches.into_iter().next()?;
    paragraphs.iter().position(|text| found.content.ends_with(text))
}

#[test]
fn a_word_is_found_in_another_spelling_or_form() {
    let cases = [
        ("Le cafe\u{301} ferme.", "café"),
        ("Le café ferme.", "cafe\u{301}"),
        ("Le café ferme.", "CAFE"),
        ("The ﬁnal berth.", "final"),
        ("Die Straße ist zu.", "strasse"),
        ("Die Hafenmeisterin kommt.", "Hafenmeister"),
        ("Корабли стоят в гавани.", "гавань"),
        ("Τα πλοία του λιμανιού.", "λιμάνι"),
        ("وصلت السفينة إلى الميناء", "ميناء"),
        ("जहाज़ बंदरगाहों में हैं।", "बंदरगाह"),
        ("เรือจอดอยู่ที่ท่าเรือกรุงเทพ", "กรุงเทพ"),
        ("船停在港口里。", "港口"),
        ("배가 항구에 있다.", "항구"),
        ("Set maxIdleConns first.", "idle"),
    ];
    for (text, words) in cases {
        assert_eq!(best(&["Nothing here.", text, "Nor here."], words), Some(1), "{words}");
    }
}

#[test]
fn the_word_itself_comes_before_one_that_looks_like_it() {
    let cases = [
        ("Con ma ở đây.", "Con mã ở đây.", "mã"),
        ("Fixed in 4.18.21.", "Fixed in 4.18.2.", "4.18.2"),
        ("A test, a test, a test.", "The latest one.", "latest"),
        ("This flag is long.", "Pass the -A flag.", "-A flag"),
        ("Call push_mut to add.", "Call push to add.", "push"),
        ("The module warnings.", "Call warnings.warn here.", "warnings.warn"),
        ("The tide is high.", "It is high tide.", "high tide"),
    ];
    for (other, text, words) in cases {
        assert_eq!(best(&[other, text], words), Some(1), "{words}");
    }
}

#[test]
fn a_figure_or_an_absent_word_matches_nothing() {
    for words in ["120450", "lighthouse", "!!"] {
        assert_eq!(best(&["Berth 120451 is by the light."], words), None, "{words}");
    }
}
