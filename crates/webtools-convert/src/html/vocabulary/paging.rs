//! How pages say "next" and "previous".

use super::Kind;
use crate::metadata::words::Words;

/// Onwards or back.
pub(in crate::html) struct Direction {
    pub step: i64,
    /// What markup calls a link in this direction.
    pub kind: Kind,
    /// Single arrows. A double one may lead to the last page.
    pub arrows: [&'static str; 4],
    /// Where an icon points, in its name.
    pub side: &'static str,
    /// Labels that may lead to a page or to another article.
    pub labels: Words,
    /// Labels that say that a page or a chapter is meant.
    pub page_labels: Words,
}

pub(in crate::html) static NEXT: Direction = Direction {
    step: 1,
    arrows: ["›", ">", "→", "❯"],
    side: "right",
    kind: Kind::Next,
    labels: Words::new(
        "next weiter nächste vorwärts suivant suivante siguiente próxima próximo seguinte \
         successivo successiva avanti volgende nästa neste næste seuraava następna dalej další \
         sonraki berikutnya selanjutnya tiếp далее дальше вперед вперёд следующая наступна далі \
         επόμενη التالي بعدی הבא अगला ถัดไป 次 次へ 다음",
    ),
    page_labels: Words::new(
        "next_page go_to_next_page go_to_the_next_page next_chapter following_chapter \
         next_part next_section older_posts \
         older_entries nächste_seite page_suivante página_siguiente siguiente_página \
         próxima_página página_seguinte pagina_successiva volgende_pagina nästa_sida \
         następna_strona další_stránka sonraki_sayfa halaman_berikutnya trang_sau \
         следующая_страница наступна_сторінка الصفحة_التالية अगला_पृष्ठ หน้าถัดไป 下一页 下一頁 下页 \
         后页 下一章 次のページ 次のページへ 次ページ 다음_페이지",
    ),
};
pub(in crate::html) static PREVIOUS: Direction = Direction {
    step: -1,
    arrows: ["‹", "<", "←", "❮"],
    side: "left",
    kind: Kind::Previous,
    labels: Words::new(
        "previous prev vorherige précédent précédente anterior precedente vorige föregående \
         forrige edellinen poprzednia předchozí önceki sebelumnya предыдущая попередня \
         προηγούμενη السابق قبلی הקודם पिछला ก่อนหน้า 前 前へ 이전",
    ),
    page_labels: Words::new(
        "previous_page prev_page go_to_previous_page go_to_the_previous_page previous_chapter \
         preceding_chapter previous_part previous_section newer_posts newer_entries vorherige_seite page_précédente \
         página_anterior pagina_precedente vorige_pagina föregående_sida poprzednia_strona \
         předchozí_stránka önceki_sayfa halaman_sebelumnya trang_trước предыдущая_страница \
         попередня_сторінка الصفحة_السابقة पिछला_पृष्ठ 上一页 上一頁 上页 前页 上一章 前のページ \
         前のページへ 前ページ 이전_페이지",
    ),
};
/// What else a page may have a next one of.
pub(in crate::html) static OTHER_THINGS: Words = Words::new(
    "post article story entry product project thread image photo slide slider carousel gallery \
     video episode month week day year event events comment comments review reviews calendar \
     beitrag artikel artículo entrada articolo статья запись 下一篇 上一篇 次の記事 前の記事",
);
pub(in crate::html) static PAGE_KEYS: Words = Words::new(
    "page paged pg pn pagenum pagenumber pageno pageindex currentpage curpage pgn seite pagina strona sayfa \
     start startat offset skip after before cursor",
);
pub(in crate::html) static ARTICLE_SECTIONS: Words =
    Words::new("blog blogs news article articles post posts story stories");
pub(in crate::html) static CONTENTS_LABELS: Words = Words::new(
    "contents table_of_contents toc inhaltsverzeichnis sommaire table_des_matières \
     tabla_de_contenidos sumário inhoudsopgave spis_treści оглавление содержание зміст 目录 目錄 \
     返回目录 章节目录 目次 목차",
);
