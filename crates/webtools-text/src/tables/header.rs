//! Names a table's columns from its first rows.

use foldhash::{HashMap, HashSet};

use crate::line::abridge;

const MAX_NAME_CHARS: usize = 200;

/// The names, of which some may be empty, and the number of rows that they take.
pub(super) fn read(rows: &[Vec<String>]) -> (Vec<String>, usize) {
    let Some(first) = rows.first() else { return (Vec::new(), 0) };
    if rows.len() > 1 && is_data(first, rows.get(1)) {
        return (vec![String::new(); first.len()], 0);
    }
    let (mut names, mut height) = (first.clone(), 1);
    while let [above, row, below, ..] = &rows[height - 1..]
        && has_groups(above, row)
        && !is_data(row, Some(below))
        && (shares_a_cell(above, row) || below.iter().any(|cell| is_number(cell)))
    {
        names.resize(names.len().max(row.len()), String::new());
        let mut group = String::new();
        for (name, own) in names.iter_mut().zip(row) {
            if !name.is_empty() {
                group.clone_from(name);
            }
            if !own.is_empty() && !name.ends_with(own.as_str()) {
                *name = format!("{group} {own}").trim().to_owned();
            }
        }
        height += 1;
    }
    (names, height)
}

/// Whether a row names groups of columns: a name is repeated, or followed by cells with none.
fn has_groups(row: &[String], below: &[String]) -> bool {
    let is_in_group = |(pair, own): (&[String], &[String])| {
        !pair[0].is_empty()
            && (pair[1] == pair[0] || pair[1].is_empty())
            && own.iter().all(|cell| !cell.is_empty())
    };
    row.windows(2).zip(below.windows(2)).any(is_in_group)
}

/// A header's cell that is merged downwards stands in both rows.
fn shares_a_cell(row: &[String], below: &[String]) -> bool {
    row.iter().zip(below).any(|(upper, lower)| !upper.is_empty() && upper == lower)
}

/// Whether a row has numbers other than those that name columns: years, or a series such as 1, 2, 3.
fn is_data(row: &[String], below: Option<&Vec<String>>) -> bool {
    let numbers: Vec<_> = row.iter().enumerate().filter(|(_, cell)| is_number(cell)).collect();
    let whole: Option<Vec<i64>> = numbers.iter().map(|(_, cell)| cell.parse().ok()).collect();
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u16| (1500..2200).contains(&year));
    let is_above_year =
        |column: usize| below.and_then(|it| it.get(column)).is_some_and(|it| is_year(it));
    let are_years = numbers.iter().all(|(_, cell)| is_year(cell))
        && !numbers.iter().all(|(column, _)| is_above_year(*column));
    let is_series = whole.is_some_and(|all| {
        let mut steps = all.windows(2).map(|pair| pair[1].saturating_sub(pair[0]));
        all.len() > 2
            && steps.clone().next().is_some_and(|first| first > 0 && steps.all(|it| it == first))
    });
    let mut names = row.iter().filter(|cell| !cell.is_empty() && !is_number(cell));
    // A header may have a number among many names, and those stand above numbers.
    let names_numbers = || {
        let pairs = row.iter().zip(below.into_iter().flatten());
        pairs
            .filter(|(name, _)| name.contains(char::is_alphabetic))
            .any(|(_, cell)| is_number(cell))
    };
    let is_named = names.next().is_some() && names_numbers();
    // A table whose first cell is empty has the names of its rows there, and a header beside it.
    let has_corner = row.first().is_some_and(String::is_empty)
        && below.and_then(|it| it.first()).is_some_and(|cell| !cell.is_empty());
    !(numbers.is_empty() || are_years || is_series || is_named || has_corner)
}

fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || " .,+-−()%$€£".contains(c))
        && !cell[cell.ceil_char_boundary(2)..].contains('-')
}

/// SQL does not tell names apart by their case.
pub(super) fn distinct(names: Vec<String>) -> Vec<String> {
    let (mut taken, mut repeats) = (HashSet::default(), HashMap::<_, usize>::default());
    let name = |(name, number): (String, usize)| {
        let name = Some(abridge(&name, MAX_NAME_CHARS)).filter(|name| !name.is_empty());
        let base = name.unwrap_or_else(|| format!("c{number}"));
        let (mut name, repeat) = (base.clone(), repeats.entry(base.to_lowercase()).or_insert(1));
        while !taken.insert(name.to_lowercase()) {
            *repeat += 1;
            name = format!("{base}_{repeat}");
        }
        name
    };
    names.into_iter().zip(1..).map(name).collect()
}
