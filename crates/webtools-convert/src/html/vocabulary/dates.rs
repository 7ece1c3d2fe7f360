//! The words that stand beside a date.

use crate::metadata::words::Words;

pub(in crate::html) static PUBLISHED: Words = Words::new(
    "published posted publication created asked submitted written started opened veröffentlicht \
     erstellt publié publiée publicado publicada pubblicato gepubliceerd geplaatst publicerad \
     publisert udgivet julkaistu opublikowano publikováno yayınlanma diterbitkan опубликовано \
     опубліковано публикации نشر प्रकाशित 등록 입력 작성일",
);
pub(in crate::html) static MODIFIED: Words = Words::new(
    "updated update modified edited revised aktualisiert geändert bearbeitet jour modifié \
     modification actualizado actualización atualizado atualização aggiornato aggiornamento \
     bijgewerkt uppdaterad oppdatert opdateret päivitetty aktualizacja aktualizováno güncelleme \
     diperbarui обновлено оновлено تحديث अपडेट 수정",
);
/// In scripts without spaces, a label is part of a longer run.
pub(in crate::html) const PUBLISHED_STEMS: [&str; 8] =
    ["发布", "发表", "發布", "發佈", "發表", "公開", "投稿", "掲載"];
pub(in crate::html) const MODIFIED_STEMS: [&str; 4] = ["更新", "修改", "编辑于", "編輯於"];
/// Labels of dates that are neither.
pub(in crate::html) static OTHER_DATES: Words = Words::new(
    "joined registered since member born died deadline due expires ends starts until effective \
     accessed retrieved reviewed checked released release when today copyright delivery arrives \
     visit active for from to before after",
);
/// What may stand before a bare date, and leave it bare.
pub(in crate::html) static LEAD_INS: Words = Words::new(
    "on at am pm date dated le el em il op den vom datum fecha data дата 时间 時間 日期 日付 \
     monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri \
     sat sun montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi \
     jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo",
);
/// How the labels of a date or an author open, where they stand far from the headline.
pub(in crate::html) static LABEL_OPENINGS: Words = Words::new(
    "published posted updated last page this written text article words first originally created \
     modified zuletzt veröffentlicht dernière publié última publicado ultimo ultima опубликовано \
     обновлено",
);
/// What stands beside the date of an event.
pub(in crate::html) static OF_EVENTS: Words = Words::new(
    "entry admission tickets ticket venue doors rsvp hall room auditorium eintritt entrée",
);
