//! Runs webtools and its peers over one labelled corpus, and prints their quality, size and CPU time.

mod chart;
mod converters;
mod corpus;
mod process;
mod score;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Parser;

use self::converters::PEERS;
use self::corpus::Page;
use self::score::{Score, Summary};

#[derive(Parser)]
#[command(about)]
struct Arguments {
    /// A folder with truth.jsonl.gz and html/ID.html.gz
    corpus: PathBuf,
    /// The command to measure
    #[arg(long, value_name = "FILE", default_value = "target/release/webtools")]
    webtools: PathBuf,
    /// The file that `cargo xtask train --cross-validate` wrote, to be scored as a further row
    #[arg(long, value_name = "FILE")]
    unseen: Option<PathBuf>,
    /// Where to write an SVG chart of quality against speed
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// How often to convert each page; the quickest counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
}

struct Row {
    name: &'static str,
    scores: Vec<Score>,
    milliseconds: f64,
}

fn main() -> anyhow::Result<()> {
    if let Some(outcome) = process::act_as_peer() {
        return outcome;
    }
    let arguments = Arguments::parse();
    let pages = corpus::load(&arguments.corpus)?;
    let mut rows = measure(&arguments.webtools, &pages, arguments.rounds)?;
    if let Some(file) = &arguments.unseen {
        let contents = corpus::load_contents(file, &pages)?;
        let scores = pages.iter().zip(&contents).map(|(page, it)| Score::new(it, page)).collect();
        rows[0].name = "webtools, on its training pages";
        rows.insert(0, Row { name: "webtools", scores, milliseconds: rows[0].milliseconds });
    }
    print_totals(&rows);
    print_by_kind(&rows, &pages);
    if let Some(file) = &arguments.chart {
        let charted = rows.iter().filter(|row| !row.name.contains("training"));
        let points = charted.map(|it| (it.name, it.milliseconds, Summary::of(&it.scores).f1));
        std::fs::write(file, chart::svg(points))
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(())
}

/// The converters take turns on each batch, so that a busy spell on the machine slows them alike.
fn measure(webtools: &Path, pages: &[Page], rounds: u8) -> anyhow::Result<Vec<Row>> {
    const BATCH: usize = 150;
    let names = ["webtools"].into_iter().chain(PEERS.map(|peer| peer.0));
    let mut rows: Vec<_> =
        names.map(|name| Row { name, scores: vec![], milliseconds: 0.0 }).collect();
    let folder = tempfile::tempdir()?;
    for batch in pages.chunks(BATCH) {
        let files: Vec<_> =
            (0..batch.len()).map(|index| folder.path().join(format!("{index}.html"))).collect();
        files.iter().zip(batch).try_for_each(|(file, page)| std::fs::write(file, &page.html))?;
        let mut quickest = vec![f64::INFINITY; rows.len()];
        for round in 0..rounds {
            for (row, quickest) in rows.iter_mut().zip(&mut quickest) {
                let run = match row.name {
                    "webtools" => process::webtools(webtools, &files)?,
                    peer => process::peer(peer, &files)?,
                };
                *quickest = quickest.min(run.cpu_milliseconds);
                if round == 0 {
                    let converted = run.contents.iter().zip(batch);
                    row.scores.extend(converted.map(|(it, page)| Score::new(it, page)));
                }
            }
        }
        for (row, milliseconds) in rows.iter_mut().zip(quickest) {
            row.milliseconds += milliseconds / pages.len() as f64;
        }
    }
    Ok(rows)
}

fn print_totals(rows: &[Row]) {
    println!(
        "| Converter | F1 | Precision | Recall | Over half lost | Chars a page | CPU ms a page |"
    );
    println!("| --- |{}", " --- |".repeat(6));
    for Row { name, scores, milliseconds } in rows {
        let Summary { f1, precision, recall, gutted, chars } = Summary::of(scores);
        let gutted = 100.0 * gutted;
        println!(
            "| {name} | {f1:.3} | {precision:.3} | {recall:.3} | {gutted:.1}% | {chars:.0} | {milliseconds:.1} |"
        );
    }
}

fn print_by_kind(rows: &[Row], pages: &[Page]) {
    let kinds: BTreeSet<_> = pages.iter().map(|page| page.kind.as_str()).collect();
    let count = |kind| pages.iter().filter(|page| page.kind == kind).count();
    let heads: String = kinds.iter().map(|&kind| format!(" {kind} ({}) |", count(kind))).collect();
    println!("\n| F1 by page type |{heads}\n| --- |{}", " --- |".repeat(kinds.len()));
    for row in rows {
        let cell = |kind: &&str| {
            let scores = row.scores.iter().zip(pages).filter(|(_, page)| page.kind == *kind);
            format!(" {:.3} |", Summary::of(&scores.map(|(&it, _)| it).collect::<Vec<_>>()).f1)
        };
        println!("| {} |{}", row.name, kinds.iter().map(cell).collect::<String>());
    }
}
