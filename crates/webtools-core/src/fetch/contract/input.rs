//! The model's arguments.

use serde::Serialize;
use serde_json::{Value, json};
use webtools_convert::Format;

use crate::arguments::Arguments;
use crate::error::FetchError;

/// What to read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct FetchInput {
    /// The page's address. A bare `example.com/a` means https.
    pub url: String,
    /// Where to start, in Unicode scalar values. With `None`, the URL's fragment decides.
    pub offset: Option<usize>,
    /// The form of the content.
    pub format: Format,
    /// Words whose best passages, exact matches or rows come back in place of a window.
    pub find: Option<String>,
    /// Where `find` looks.
    pub within: Within,
    /// One SQLite `SELECT` over the page's tables. This takes the feature `sql`.
    pub sql: Option<String>,
    /// Whether to run the page's scripts even if it does not seem to need them. This takes a
    /// [`browser`](crate::fetch::WebFetchBuilder::browser).
    pub render: bool,
}

/// Where `find` looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Within {
    /// In the page at the URL.
    #[default]
    Page,
    /// In the pages of the URL's folder and below, or of the whole manual if the page names its root.
    Site,
}

/// [`FetchInput`] in the words that a model needs, less the arguments that are `omitted`.
pub(in crate::fetch) fn fetch_schema(omitted: &[&str]) -> Value {
    let mut properties = json!({
        "url": {"type": "string", "description": "An http or https URL."},
        "offset": {
            "type": "integer",
            "minimum": 0,
            "description": "Character offset to read from, as given by an earlier result.",
        },
        "format": {
            "type": "string",
            "enum": [Format::Auto, Format::Full, Format::Text, Format::Raw, Format::Links],
            "description": "Leave out, or auto: the main content, right for nearly every page. Only \
                            if that lacks something, full: with menus and comments; text: no markup; \
                            raw: source code, far longer; links: its links.",
        },
        "find": {
            "type": "string",
            "description": "A few words that the page itself would use. \"A phrase\" in quotes, or \
                            symbols, gives every exact match.",
        },
        "within": {
            "type": "string",
            "enum": [Within::Page, Within::Site],
            "description": "With find. site: search the whole site or manual that the URL is in, \
                            when you do not know the page.",
        },
        "sql": {
            "type": "string",
            "description": "A SQLite SELECT over the page's tables or JSON lists, named t1, t2… \
                            (`tables` lists them). Use it to count, sum, sort or filter.",
        },
        "render": {
            "type": "boolean",
            "description": "Leave out. Only if a result that is not marked rendered lacks content \
                            that JavaScript loads, true.",
        },
    });
    if let Value::Object(properties) = &mut properties {
        properties.retain(|name, _| !omitted.contains(&name.as_str()));
    }
    json!({"type": "object", "properties": properties, "required": ["url"]})
}

impl FetchInput {
    /// The first window of a page's main content.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            offset: None,
            format: Format::Auto,
            find: None,
            within: Within::Page,
            sql: None,
            render: false,
        }
    }

    /// Reads from this offset.
    pub fn offset(mut self, offset: usize) -> Self {
        self.offset = Some(offset);
        self
    }

    /// Reads in this format.
    pub fn format(mut self, format: Format) -> Self {
        self.format = format;
        self
    }

    /// Looks for these words.
    pub fn find(mut self, words: impl Into<String>) -> Self {
        self.find = Some(words.into());
        self
    }

    /// Looks in the page, or in its whole site.
    pub fn within(mut self, within: Within) -> Self {
        self.within = within;
        self
    }

    /// Queries the page's tables.
    pub fn sql(mut self, query: impl Into<String>) -> Self {
        self.sql = Some(query.into());
        self
    }

    /// Runs the page's scripts even if it does not seem to need them.
    pub fn render(mut self, render: bool) -> Self {
        self.render = render;
        self
    }

    /// Reads a model's arguments, a JSON object or its text, forgiving what is sloppy but clear.
    ///
    /// # Errors
    ///
    /// [`FetchErrorCode::InvalidInput`](crate::fetch::FetchErrorCode::InvalidInput), naming the field.
    pub fn from_arguments(arguments: impl Into<Value>) -> Result<Self, FetchError> {
        Self::read(arguments.into()).map_err(FetchError::invalid_input)
    }

    fn read(arguments: Value) -> Result<Self, String> {
        let arguments = Arguments::parse(arguments)?;
        let format = arguments.text("format")?.map(|name| name.parse()).transpose();
        Ok(Self {
            url: arguments.required_text("url")?,
            offset: arguments.count("offset", 0)?,
            format: format.map_err(|error| format!("`format` {error}"))?.unwrap_or_default(),
            find: arguments.text("find")?,
            within: match arguments.text("within")?.map(|it| it.to_lowercase()).as_deref() {
                None | Some("page") => Within::Page,
                Some("site") => Within::Site,
                Some(_) => return Err("`within` must be page or site".into()),
            },
            sql: arguments.text("sql")?,
            render: arguments.is_true("render"),
        })
    }
}
