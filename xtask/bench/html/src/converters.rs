//! Each peer, set up to give Markdown with links, as an agent would want it.

use mdream::types::{FilterConfig, HtmlToMarkdownOptions, PluginConfig};

/// One address for every page, so that no converter can tell a page's type from its URL.
pub const URL: &str = "https://example.com/page";

type Convert = fn(&str) -> Option<String>;

pub const PEERS: [(&str, Convert); 4] = [
    ("rs-trafilatura", trafilatura),
    ("dom_smoothie", smoothie),
    ("mdream", mdream),
    ("htmd", htmd),
];

fn trafilatura(html: &str) -> Option<String> {
    let options = rs_trafilatura::Options {
        output_markdown: true,
        include_links: true,
        url: Some(URL.into()),
        ..Default::default()
    };
    let page = rs_trafilatura::extract_with_options(html, &options).ok()?;
    Some(page.content_markdown.filter(|it| !it.trim().is_empty()).unwrap_or(page.content_text))
}

fn smoothie(html: &str) -> Option<String> {
    let text_mode = dom_smoothie::TextMode::Markdown;
    let config = dom_smoothie::Config { text_mode, ..Default::default() };
    let article =
        dom_smoothie::Readability::new(html, Some(URL), Some(config)).ok()?.parse().ok()?;
    Some(article.text_content.into())
}

fn mdream(html: &str) -> Option<String> {
    let chrome =
        ["nav", "footer", "aside", "form", "button", "input", "select", "textarea", "iframe"];
    let filter = Some(FilterConfig::exclude(&chrome));
    let plugins = PluginConfig { filter, ..PluginConfig::isolate_main() };
    let options = HtmlToMarkdownOptions::default().with_origin(URL).with_plugins(plugins);
    Some(mdream::html_to_markdown(html, options))
}

fn htmd(html: &str) -> Option<String> {
    htmd::HtmlToMarkdown::builder().skip_tags(vec!["script", "style"]).build().convert(html).ok()
}
