//! The words of bylines.

use crate::metadata::words::Words;

/// Labels that name an author wherever they stand.
pub(in crate::html) static CREDITS: Words = Words::new(
    "written_by posted_by article_by text_by words_by story_by authored_by started_by opened_by \
     asked_by submitted_by published_by author authors autor autorin autora autore \
     auteur auteure författare forfatter yazar penulis geschrieben_von verfasst_von écrit_par \
     rédigé_par publié_par escrito_por publicado_por scritto_da geschreven_door автор авторы \
     作者 撰文 记者 記者 著者 執筆者 筆者 작성자 글쓴이 الكاتب بقلم लेखक",
);
/// The word "by" in other languages. In English, these start other phrases.
pub(in crate::html) static FOREIGN_BY: Words = Words::new("von par por di door av af oleh przez");
/// Words that credit someone other than the author.
pub(in crate::html) static OTHER_ROLES: Words = Words::new(
    "reviewed reviewer edited checked verified approved updated modified photo photos photograph \
     photography image images illustration illustrated translated sponsored presented powered \
     sold sort filter shop browse last latest",
);
/// Words of the captions, controls and job titles that stand beside a name.
pub(in crate::html) static NOT_NAMES: Words = Words::new(
    "about author authors bio profile follow share subscribe view more all posts articles read min \
     minutes comment comments reply published posted updated written by on ago home login log \
     sign register contact email twitter facebook linkedin instagram save print topic thread \
     starter member members joined offline online avatar moderator paid membro miembro membre \
     mitglied category categories tags senior staff writer editor contributor correspondent reporter guide visit store via find 时间 時間 来源 來源 关注 關注 \
     分享 复制链接",
);
pub(in crate::html) static PARTICLES: Words = Words::new(
    "and & the of for de da di del della dos du la le van von der den bin al el y und et e",
);
pub(in crate::html) static JOINERS: Words = Words::new(", and & ,_and und et y e en och og и 、");
/// Parts of the address of a person's profile.
pub(in crate::html) const PROFILES: [&str; 12] = [
    "/author/",
    "/authors/",
    "/autor/",
    "/auteur/",
    "/user/",
    "/users/",
    "/u/",
    "/members/",
    "/people/",
    "/profile/",
    "member.php",
    "viewprofile",
];
