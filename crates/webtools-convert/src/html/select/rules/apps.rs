//! The rule for a page that a browser rendered.

use super::{Choice, FURNITURE};
use crate::html::select::features::group_sums;
use crate::html::vocabulary::Kind;

const DISTRACTIONS: [Kind; 3] = [Kind::Related, Kind::Consent, Kind::Slides];

/// The network learned from pages as they are served. An app puts its facts in scraps that look
/// like furniture to it, such as a method or a status code in a button. So it is trusted to say
/// where the content begins and ends, and not to pick within that.
pub(super) fn keep_whole_view(choice: &mut Choice<'_>) {
    if !choice.is_rendered {
        return;
    }
    let ends = choice.kept.iter().position(|&it| it).zip(choice.kept.iter().rposition(|&it| it));
    let Some((first, last)) = ends else { return };
    let body = choice.body_around(last, &choice.kept_length());
    let is_apart = choice.inside(&[&FURNITURE[..], &DISTRACTIONS].concat(), body);
    let Choice { layout, near, kept, .. } = choice;
    let is_within = |block: usize| (first..=last).contains(&block);
    // The first and the last item of a list reach past those ends.
    let within = group_sums(&near.first_alike, |it| f32::from(is_within(it)));
    for block in body.blocks.clone().filter(|&it| !is_apart[it]) {
        let is_link = layout.blocks.all[block].linked >= layout.blocks.all[block].length;
        kept[block] |= !is_link && (is_within(block) || within[block] >= 2.0);
    }
}
