//! Pages that only load a viewer, such as Swagger UI or Redoc, for an API's description.

use crate::html::dom::Head;
use crate::html::parse::every_attribute;

const VIEWERS: [&str; 9] = [
    "swagger",
    "redoc",
    "rapidoc",
    "scalar",
    "api-reference",
    "elements-api",
    "stoplight",
    "openapi",
    "asyncapi",
];
/// Attributes and options that name a description, less their dashes and capitals.
const OPTIONS: [&str; 7] =
    ["url", "specurl", "dataurl", "apidescriptionurl", "schemaurl", "configurl", "discoverypaths"];
const MOST_ADDRESSES: usize = 20;

/// Links to the descriptions that the page would load, or the one that it holds, as HTML.
pub(super) fn links(source: &str, head: &Head<'_>) -> String {
    let is_viewer = |text: &str| {
        let text = text.to_ascii_lowercase();
        VIEWERS.iter().any(|name| text.contains(name))
    };
    let attributes: Vec<_> = every_attribute(source)
        .filter(|(tag, ..)| !matches!(*tag, "a" | "meta" | "link" | "img"))
        .collect();
    let is_loaded = |(tag, name, value): &(&str, &str, &str)| {
        is_viewer(tag)
            || *tag == "rapi-doc"
            || (matches!(*name, "id" | "src" | "class") && is_viewer(value))
    };
    let calls = ["SwaggerUI", "Redoc.init", "createApiReference", "AsyncApiStandalone"];
    let is_called = head.scripts.iter().any(|it| calls.iter().any(|call| it.text.contains(call)));
    if !is_called && !attributes.iter().any(is_loaded) {
        return String::new();
    }

    let mut addresses = Vec::new();
    for (_, name, value) in attributes {
        let value = htmlize::unescape_attribute(value);
        if value.starts_with(['{', '[']) {
            addresses.extend(in_code(&value).map(str::to_owned));
        } else if is_address(&value) && (is_option(name) || is_description(&value)) {
            addresses.push(value.into_owned());
        }
    }
    let is_held = |text: &str| {
        let opening = text.trim_start_matches(|c: char| c.is_whitespace() || "{\"".contains(c));
        ["openapi", "swagger", "asyncapi"]
            .iter()
            .any(|key| opening.strip_prefix(key).is_some_and(|it| it.starts_with([':', '"'])))
    };
    if let Some(held) = head.scripts.iter().find(|it| is_held(it.text)) {
        return format!("<pre>{}</pre>", htmlize::escape_text(held.text));
    }
    // With the description inside it, a script's addresses are those of the API's servers.
    let loaders = head
        .scripts
        .iter()
        .filter(|it| !it.text.contains("\"paths\"") && !it.text.contains("paths:"));
    addresses
        .extend(loaders.flat_map(|script| in_code(script.text)).map(|it| it.replace("\\/", "/")));

    let mut label = "API description";
    if addresses.is_empty() {
        label = "The API description is named in";
        let setup =
            head.scripts.iter().filter(|it| it.src.contains("swagger") && it.src.contains("init"));
        addresses.extend(setup.map(|it| htmlize::unescape_attribute(it.src).into_owned()));
    }
    let mut seen = foldhash::HashSet::default();
    let fresh = addresses.iter().filter(|it| seen.insert(*it)).take(MOST_ADDRESSES);
    let link = |address: &String| {
        let address = htmlize::escape_attribute(address);
        format!("<p>{label}: <a href=\"{address}\">{address}</a></p>")
    };
    fresh.map(link).collect()
}

/// The quoted addresses in code that are given as a viewer's option, or are named as descriptions.
fn in_code(code: &str) -> impl Iterator<Item = &str> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    let pieces = || code.split(QUOTES);
    // The piece before a string ends with the option's name, or is only the colon after it.
    let leads = std::iter::once("").chain(pieces()).zip(pieces());
    leads.zip(pieces().skip(1)).filter_map(|((earlier, lead), value)| {
        let is_given = lead.trim_end().ends_with([':', '=', '(', '[']);
        let name = lead.trim_end_matches([' ', ':', '=', '[', '(']);
        let name = if name.is_empty() { earlier } else { name };
        let name = name.rsplit(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).next()?;
        let is_named = is_option(name) || name == "Redoc.init";
        (is_given && is_address(value) && (is_named || is_description(value))).then_some(value)
    })
}

fn is_option(name: &str) -> bool {
    let name = name.replace(['-', '_'], "").to_ascii_lowercase();
    OPTIONS.contains(&name.as_str()) || OPTIONS.contains(&name.trim_start_matches("data"))
}

fn is_address(value: &str) -> bool {
    value.contains(['/', '.', '?']) && !value.contains([' ', '\n', '{', '<', '(', ','])
}

fn is_description(address: &str) -> bool {
    let path = address.split(['?', '#']).next().unwrap_or(address);
    [".json", ".yaml", ".yml", "/api-docs"].iter().any(|end| path.ends_with(end))
        && !path.contains("manifest")
}
