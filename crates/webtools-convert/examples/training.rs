//! Shows the trainer pages as the shipped code sees them. `cargo xtask train` runs this.
//!
//! `training words|features|convert MODEL PAGE...` prints a line of JSON for each page. After a
//! line of `features` come its values, as little-endian `f32`.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};

use serde_json::json;
use webtools_convert::Input;
use webtools_convert::training::Model;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [task, model, pages @ ..] = arguments.as_slice() else {
        return Err("usage: training words|features|convert MODEL PAGE...".into());
    };
    let model = Model::from_json(&std::fs::read_to_string(model)?)?;
    let mut out = BufWriter::new(stdout().lock());
    for page in pages {
        let bytes = std::fs::read(page)?;
        let html = String::from_utf8_lossy(&bytes);
        let input = Input::new(&bytes).url("https://example.com/page");
        match task.as_str() {
            "words" => writeln!(out, "{}", json!(model.words(&html, &input)?))?,
            "convert" => writeln!(out, "{}", json!(model.convert(&html, &input)?))?,
            "features" => {
                let features = model.features(&html, &input)?;
                writeln!(out, "{}", json!(features))?;
                features.values.iter().try_for_each(|value| out.write_all(&value.to_le_bytes()))?;
            }
            _ => return Err(format!("no task is called {task}").into()),
        }
    }
    Ok(out.flush()?)
}
