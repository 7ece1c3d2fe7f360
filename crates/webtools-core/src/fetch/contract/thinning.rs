//! Choosing headings for an outline that has no room for them all.

/// Which headings, given as position and level, to keep within a budget. The page is cut into as
/// many equal stretches as can be afforded, and each keeps its most important heading.
pub(in crate::fetch) fn thin(
    places: &[(usize, u8)],
    budget: usize,
    cost: &dyn Fn(usize) -> usize,
) -> Vec<usize> {
    let all: Vec<_> = (0..places.len()).collect();
    let fits = |chosen: &[usize]| chosen.iter().map(|&nth| cost(nth)).sum::<usize>() <= budget;
    if fits(&all) {
        return all;
    }
    let with_stretch = |width: usize| -> Vec<usize> {
        let stretches = all.chunk_by(|&a, &b| places[a].0 / width == places[b].0 / width);
        stretches
            .filter_map(|stretch| stretch.iter().copied().min_by_key(|&nth| places[nth].1))
            .collect()
    };
    let (mut too_narrow, mut wide_enough) =
        (0, places.last().map_or(0, |last| last.0).saturating_add(1));
    while wide_enough - too_narrow > 1 {
        let width = usize::midpoint(too_narrow, wide_enough);
        if fits(&with_stretch(width)) {
            wide_enough = width;
        } else {
            too_narrow = width;
        }
    }
    with_stretch(wide_enough)
}

/// Like [`thin`], but keeps all of the top level if that takes at most half the budget. The top
/// keys of JSON often stand close together, after one that holds nearly everything.
pub(in crate::fetch) fn thin_below_top(
    places: &[(usize, u8)],
    budget: usize,
    cost: &dyn Fn(usize) -> usize,
) -> Vec<usize> {
    let (mut kept, below): (Vec<_>, Vec<_>) =
        (0..places.len()).partition(|&nth| places[nth].1 == 1);
    let spent: usize = kept.iter().map(|&nth| cost(nth)).sum();
    if spent > budget / 2 {
        return thin(places, budget, cost);
    }
    let lower: Vec<_> = below.iter().map(|&nth| places[nth]).collect();
    kept.extend(
        thin(&lower, budget - spent, &|nth| cost(below[nth])).into_iter().map(|nth| below[nth]),
    );
    kept.sort_unstable();
    kept
}
