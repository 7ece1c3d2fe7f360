use std::ops::ControlFlow;

use webtools_convert::{Format, Input, convert};

use crate::{Document, Origin};

/// Each table as its names and rows, with `/` between rows.
fn tables(body: &str, media_type: &str) -> Vec<String> {
    let input = Input::new(body.as_bytes()).content_type(media_type).format(Format::Full);
    let converted = convert(&input.url("https://a.test/")).unwrap();
    let origin =
        Origin { url: "", media_type, via: converted.via, format: Format::Full, is_html: false };
    let page = Document::new(converted.into(), origin);
    let table = |(nth, table): (usize, &crate::Table)| {
        let mut rows = vec![table.columns.join("|")];
        page.for_each_row(nth, |row| {
            rows.push(row.cells.join("|"));
            ControlFlow::Continue(())
        });
        assert_eq!(table.rows, rows.len() - 1);
        rows.join(" / ")
    };
    page.tables().iter().enumerate().map(table).collect()
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_has_the_rows_of_a_clean_one() {
    for saved in [
        "Port,Fee\nOslo,12\nBodø,9\n",
        "\u{feff}Fees\r\n\r\nPort;Fee\r\n;\r\nOslo;12\r\n\r\nBodø;9\r\nSource: the office;\r\n",
        "sep=\t\nPort\tFee\rOslo\t12\rPort\tFee\r\"Bodø\"\t 9",
        "# Fees\n# Port,Fee\nOslo,12\nBodø,9\n# The end\n",
    ] {
        assert_eq!(tables(saved, "text/csv"), ["Port|Fee / Oslo|12 / Bodø|9"], "{saved:?}");
    }
}

#[test]
fn a_first_row_of_data_is_not_lost_as_a_header() {
    for (csv, expected) in [
        ("Oslo,12.5\nBodø,9\n", "c1|c2 / Oslo|12.5 / Bodø|9"),
        ("Oslo,1999\nBodø,2004\n", "c1|c2 / Oslo|1999 / Bodø|2004"),
        ("Port,2025,2024\nOslo,12,9\n", "Port|2025|2024 / Oslo|12|9"),
        ("Port,1,2,3\nOslo,12,9,4\n", "Port|1|2|3 / Oslo|12|9|4"),
        ("Port,Fee,50%\nOslo,12,9\n", "Port|Fee|50% / Oslo|12|9"),
        (",fee,Fee\nOslo,12,9\n", "c1|fee|Fee_2 / Oslo|12|9"),
    ] {
        assert_eq!(tables(csv, "text/csv"), [expected]);
    }
}

#[test]
fn merged_cells_footnotes_and_links_leave_plain_values() {
    let html = r##"<table><tr><th rowspan=2>Port<th colspan=2>Ships<sup><a href="#n">[a]</a></sup>
        <tr><th>2025<th>2024
        <tr><td colspan=3>North
        <tr><td><a href="/wiki/Oslo_(city)"><b>Oslo</b></a><td rowspan=2>1,200<sup><a href="#n">[1]</a></sup><td>9
        <tr><td><code>a|b[0]</code><br>east<td>4</table>"##;
    assert_eq!(
        tables(html, "text/html"),
        ["Port|Ships 2025|Ships 2024 / Oslo|1,200|9 / a|b[0] east|1,200|4"]
    );
}

#[test]
fn a_table_that_runs_on_to_the_next_page_is_one() {
    let part = |row| format!("| Port | Fee |\n|---|---|\n| {row} |\n\n");
    let text = format!(
        "{}[Page 2]\n\n{}## Other\n\n{}",
        part("Oslo | 1"),
        part("Bodø | 2"),
        part("Moss | 3")
    );
    assert_eq!(tables(&text, "text/markdown"), ["Port|Fee / Oslo|1 / Bodø|2", "Port|Fee / Moss|3"]);
}

#[test]
fn lists_of_objects_are_tables() {
    let expected = ["name|at.lat|tags / Oslo|59.9 / Bodø||[1, 2]"];
    let items =
        [r#"{"name": "Oslo", "at": {"lat": 59.9}}"#, r#"{"tags": [1, 2], "name": "Bod\u00f8"}"#];
    assert_eq!(
        tables(&format!(r#"[{{"page": 1}}, [{}]]"#, items.join(",")), "application/json"),
        expected
    );
    assert_eq!(tables(&items.join("\n"), "application/x-ndjson"), expected);
    let yaml =
        "ports:\n- name: Oslo # capital\n  at:\n    lat: 59.9\n- name: 'Bodø'\n  tags: [1, 2]\n";
    assert_eq!(tables(yaml, "application/yaml"), expected);
}

#[test]
fn a_lone_pipe_is_a_row_with_no_cells() {
    let below_a_lone_pipe = crate::Document::markdown("|\n|--|\n| 1 |\n| 2 |");
    assert_eq!(below_a_lone_pipe.tables().iter().map(|table| table.rows).sum::<usize>(), 2);

    let lines = ["|", "|--|", "| | 1 |", "| a | b |", "n"];
    for choice in 0..lines.len().pow(4) {
        let line = |place| lines[choice / lines.len().pow(place) % lines.len()];
        let text = [0, 1, 2, 3].map(line).join("\n");
        let document = crate::Document::markdown(&text);
        assert!(document.tables().iter().all(|table| table.rows < 4), "{text}");
    }
}
