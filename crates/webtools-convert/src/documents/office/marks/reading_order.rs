//! The order in which a person reads the boxes on a slide.

use crate::documents::xml::{Element, Node};

/// Sorting takes the square of their number, and a diagram with more has no order to speak of.
const MOST_BOXES: usize = 300;

/// Where a box starts and ends: down the slide, and then across it.
pub(super) type Place = [[f64; 2]; 2];

pub(super) fn place([left, top, width, height]: [f64; 4]) -> Place {
    [[top, top + height], [left, left + width]]
}

/// Puts the children of `parent` that `is_box` accepts in reading order, if each has a place.
pub(super) fn sort(
    parent: &mut Element,
    is_box: impl Fn(&Element) -> bool,
    place_of: impl Fn(&Element) -> Option<Place>,
) {
    let slots = parent.children.iter().enumerate();
    let slots =
        slots.filter_map(|(at, child)| Some((at, child.element().filter(|it| is_box(it))?)));
    let boxes: Option<Vec<_>> = slots.map(|(at, child)| Some((at, place_of(child)?))).collect();
    let Some(mut boxes) = boxes.filter(|boxes| boxes.len() <= MOST_BOXES) else { return };
    let slots: Vec<_> = boxes.iter().map(|(at, _)| *at).collect();
    order(&mut boxes);
    let take = |(at, _): &(usize, _)| {
        std::mem::replace(&mut parent.children[*at], Node::Text(String::new()))
    };
    let sorted: Vec<_> = boxes.iter().map(take).collect();
    slots.into_iter().zip(sorted).for_each(|(at, child)| parent.children[at] = child);
}

/// Cuts at the widest gap, down or across, since what stands together belongs together.
fn order(boxes: &mut [(usize, Place)]) {
    if boxes.len() < 2 {
        return;
    }
    let mut widest_gap = |axis: usize| {
        boxes.sort_by(|a, b| a.1[axis][0].total_cmp(&b.1[axis][0]));
        let (mut end, mut widest) = (f64::MIN, (f64::MIN, 1));
        for (at, [(_, before), (_, after)]) in boxes.array_windows().enumerate() {
            end = end.max(before[axis][1]);
            if after[axis][0] - end > widest.0 {
                widest = (after[axis][0] - end, at + 1);
            }
        }
        widest
    };
    let (down, across) = (widest_gap(0), widest_gap(1));
    let (_, cut) = if across.0 > down.0 { across } else { widest_gap(0) };
    let (first, rest) = boxes.split_at_mut(cut);
    order(first);
    order(rest);
}
