//! Choosing headings for an outline that has no room for them all.

/// Which headings, given as position and level, to keep within a budget. The page is cut into as
/// many equal stretches as can be afforded, and each keeps its most important heading.
pub(in crate::fetch) fn thin(
    places: &[(usize, u8)],
    budget: usize,
    cost: impl Fn(usize) -> usize,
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
