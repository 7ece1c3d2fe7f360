//! HTML to Markdown.

use crate::{Converted, Error, ErrorKind, Input, Via};

pub(crate) fn convert(html: &str, _input: &Input<'_>) -> Result<Converted, Error> {
    let converter =
        htmd::HtmlToMarkdown::builder().skip_tags(vec!["script", "style", "head"]).build();
    let content =
        converter.convert(html).map_err(|e| Error::new(ErrorKind::Damaged, e.to_string()))?;
    Ok(Converted::new(content, Via::Converted))
}

pub(crate) fn refresh_target(_html: &str) -> Option<String> {
    None
}
