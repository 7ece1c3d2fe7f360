//! What a page that shows next to nothing has to give all the same.

use super::data::Data;
use super::{embedded, schema, viewer};
use crate::html::dom::Head;
use crate::metadata::words::Words;

const IS_VIEWER: &str = "the page is a viewer for an API description";
const READ_DATA: &str = "text is from data embedded in the page";
const READ_METADATA: &str = "text is from the page's metadata";

/// Things whose descriptions are the same on every page of a site.
static ABOUT_SITE: Words = Words::new("organization website person imageobject");

/// Text that a page holds.
pub(in crate::html) struct Unshown {
    pub html: String,
    /// Says where it is from.
    pub note: &'static str,
    /// Whether it is worth adding however short it is.
    pub is_vital: bool,
}

/// The page's sources of text, from the best.
pub(in crate::html) fn unshown(source: &str, head: &Head<'_>) -> impl Iterator<Item = Unshown> {
    let mut declared = Vec::new();
    schema::json_ld(head).for_each(|data| collect_prose(&data, &mut declared));
    let (declared, state) = (blocks(declared), blocks(embedded::texts(source, head)));
    let names = ["description", "og:description", "twitter:description"];
    let description = names.into_iter().find_map(|name| head.meta(name));
    // Read as HTML, it is decoded a second time, which many generators need.
    let description = description.map(|it| htmlize::unescape_attribute(it).into_owned());
    // JSON-LD is the cleaner, but may have only a line about the article that the state holds.
    let is_state_fuller = state.len() > 2 * declared.len();
    let mut sources = [
        (viewer::links(source, head), IS_VIEWER),
        (declared, READ_METADATA),
        (state, READ_DATA),
        (blocks(description), READ_METADATA),
    ];
    if is_state_fuller {
        sources.swap(1, 2);
    }
    let sources = sources.into_iter().filter(|(html, _)| !html.is_empty());
    sources.map(|(html, note)| Unshown { html, note, is_vital: note == IS_VIEWER })
}

fn collect_prose(data: &Data<'_>, texts: &mut Vec<String>) {
    match data {
        Data::List(items) => items.iter().for_each(|item| collect_prose(item, texts)),
        Data::Record(fields) if !data.text("@type").is_some_and(|kind| ABOUT_SITE.spell(kind)) => {
            let question = data.text("name").filter(|_| schema::is_a(data, "Question"));
            let prose = ["articleBody", "text", "reviewBody", "description"].into_iter();
            let prose = prose.filter_map(|name| data.text(name)).take(1);
            let lists = data.all("recipeIngredient").chain(data.all("recipeInstructions"));
            let found = question.into_iter().chain(prose).chain(lists.filter_map(Data::as_text));
            texts.extend(found.map(str::to_owned));
            fields.iter().for_each(|(_, value)| collect_prose(value, texts));
        }
        _ => {}
    }
}

/// Texts, which may or may not be HTML, each once and in a block of its own.
fn blocks(texts: impl IntoIterator<Item = String>) -> String {
    let mut seen = foldhash::HashSet::default();
    let fresh = texts.into_iter().filter(|text| seen.insert(text.clone()));
    let block = |text: String| match text.contains("</") || text.contains("<br") {
        true => format!("<div>{text}</div>"),
        false => format!("<div>{}</div>", text.replace('<', "&lt;").replace('\n', "<br>")),
    };
    fresh.map(block).collect()
}
