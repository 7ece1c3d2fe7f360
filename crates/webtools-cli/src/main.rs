//! The `webtools` command.

use std::io::Write;

use clap::Parser;
use webtools_convert::{Format, Input};

#[derive(Parser)]
enum Command {
    /// Convert local files to Markdown
    Convert {
        files: Vec<String>,
        #[arg(long)]
        url: Option<String>,
        #[arg(long)]
        content_type: Option<String>,
        #[arg(long, default_value = "auto")]
        format: Format,
        #[arg(long)]
        json: bool,
    },
}

fn main() -> std::io::Result<()> {
    let Command::Convert { files, url, content_type, format, json } = Command::parse();
    let mut out = std::io::stdout().lock();
    for file in files {
        let bytes = std::fs::read(&file)?;
        let by_name = webtools_convert::media_type_for(&file);
        let input = Input::new(&bytes).content_type(content_type.as_deref().or(by_name));
        let line = match webtools_convert::convert(&input.url(url.as_deref()).format(format)) {
            Ok(page) if !json => page.content,
            Ok(page) => serde_json::json!({"file": file, "ok": true, "content": page.content, "title": page.title, "notes": page.notes}).to_string(),
            Err(error) => serde_json::json!({"file": file, "ok": false, "error": error.to_string()}).to_string(),
        };
        writeln!(out, "{line}")?;
    }
    Ok(())
}
