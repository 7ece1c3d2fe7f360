//! Jupyter notebooks.

use serde_json::{Value, json};
use webtools_convert::{Converted, Format, Input, Via, convert};

fn notebook(cells: &Value) -> String {
    format!(
        r#"{{"cells":{cells},"metadata":{{"language_info":{{"name":"python"}}}},"nbformat":4}}"#
    )
}

fn read(json: &str) -> Converted {
    convert(&Input::new(json.as_bytes())).unwrap()
}

fn survey() -> String {
    let picture = "QUJD".repeat(100);
    notebook(&json!([
        {"cell_type": "markdown", "source": ["# Levels\n", format!("![Gauge](data:image/png;base64,{picture})")]},
        {"cell_type": "code", "source": ["levels = read()\n", "plot(levels)"], "outputs": [
            {"output_type": "stream", "text": ["10%\r100%\n"]},
            {"output_type": "display_data", "data": {"image/png": picture, "text/plain": "<Figure>"}},
            {"output_type": "execute_result", "data": {"text/plain": "4.2", "application/json": {}}},
            {"output_type": "display_data", "data": {"text/html": "<p>High</p>", "text/plain": "<HTML>"}},
        ]},
        {"cell_type": "code", "source": "1 / 0", "outputs": [
            {"output_type": "error", "ename": "E", "traceback": ["\u{1B}[0;31mZeroDivisionError\u{1B}[0m"]},
        ]},
    ]))
}

#[test]
fn cells_come_with_their_text_output() {
    let converted = read(&survey());
    insta::assert_snapshot!(converted.content, @r"
    # Levels
    ![Gauge](data:image/png;base64,…)

    ```python
    levels = read()
    plot(levels)
    ```

    Output:
    ```
    100%
    [picture]
    4.2
    High
    ```

    ```python
    1 / 0
    ```

    Output:
    ```
    ZeroDivisionError
    ```
    ");
    assert_eq!(converted.title.as_deref(), Some("Levels"));
    assert_eq!(converted.notes, ["the notebook's pictures and widgets are left out"]);
}

#[test]
fn a_notebook_is_known_whatever_its_label() {
    let saved = format!("\u{FEFF}\r\n{}\r\n", survey());
    for label in
        ["text/plain", "application/json", "application/x-ipynb+json", "application/octet-stream"]
    {
        let input = Input::new(saved.as_bytes()).content_type(label);
        assert_eq!(convert(&input).unwrap(), read(&survey()), "{label}");
        assert_eq!(convert(&input.format(Format::Raw)).unwrap().via, Via::Raw);
    }
    for other in [r#"{"cells":[]}"#, r#"{"nbformat":4}"#, r#"{"nbformat":4,"cells":[1]}"#] {
        assert_eq!(read(other).via, Via::Json, "{other}");
    }
}

#[test]
fn no_cell_breaks_out_of_its_fence_or_leaves_one_open() {
    let cells = json!([
        {"cell_type": "markdown", "source": "~~~~\nopen"},
        {"cell_type": "code", "source": "```\n# out", "outputs": [{"text": "````"}]},
    ]);
    let content = "~~~~\nopen\n~~~~\n\n````python\n```\n# out\n````\n\nOutput:\n`````\n````\n`````";
    assert_eq!(read(&notebook(&cells)).content, content);
}

#[test]
fn the_third_version_is_read() {
    let old = r#"{"nbformat":3,"worksheets":[{"cells":[{"cell_type":"code","input":["1+1"],"outputs":[{"text":["2"],"png":"QUJD"}]}]}]}"#;
    assert_eq!(read(old).content, "```\n1+1\n```\n\nOutput:\n```\n2\n```");
}

#[test]
fn a_notebook_cut_at_the_body_limit_keeps_its_whole_cells() {
    let whole = survey();
    let cut = &whole.as_bytes()[..whole.find("1 / 0").unwrap()];
    let content = convert(&Input::new(cut).truncated(true)).unwrap().content;
    assert!(content.starts_with("# Levels") && content.ends_with("High\n```"), "{content}");
}
