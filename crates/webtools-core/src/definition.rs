//! How a tool is described to a model.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::setting::{BuildError, Setting, require};

/// Which of the two tools something belongs to, whatever the host has named them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToolKind {
    /// `web_search`.
    Search,
    /// `web_fetch`.
    Fetch,
}

/// A tool's name, description and argument schemas.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ToolDefinition {
    /// Which tool this is.
    pub kind: ToolKind,
    /// The name by which the model calls it.
    pub name: String,
    /// What the model is told about it.
    pub description: String,
    /// A flat JSON schema, in the subset that every provider accepts.
    pub schema: Value,
    /// The schema for OpenAI's strict mode: every field is required, and optional ones take `null`.
    pub strict_schema: Value,
}

/// The name and description that a host may replace.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) name: String,
    pub(crate) description: Option<String>,
}

impl Label {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.into(), description: None }
    }

    /// Applies the strictest of the providers' rules for names.
    pub(crate) fn check(&self) -> Result<(), BuildError> {
        let name = &self.name;
        let holds = name.len() <= 64
            && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        let rule =
            "a tool's name is 1 to 64 letters, digits, `_` or `-`, the first a letter or `_`";
        require(holds, Setting::Name, rule)
    }

    /// `schema` may use only the keywords that both Gemini and OpenAI accept: `type`, `enum`,
    /// `minimum` and `description`.
    pub(crate) fn define(
        &self,
        kind: ToolKind,
        default_description: String,
        schema: Value,
    ) -> ToolDefinition {
        ToolDefinition {
            kind,
            name: self.name.clone(),
            description: self.description.clone().unwrap_or(default_description),
            strict_schema: strict(&schema),
            schema,
        }
    }
}

fn strict(flat: &Value) -> Value {
    let is_required =
        |name: &str| flat["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
    let mut strict = flat.clone();
    for (name, plain) in properties(flat).filter(|(name, _)| !is_required(name)) {
        let property = &mut strict["properties"][name];
        property["type"] = json!([plain["type"], "null"]);
        if let Some(Value::Array(choices)) = property.get_mut("enum") {
            choices.push(Value::Null);
        }
    }
    // Sorted, since the order of keys depends on which features of serde_json are in the build.
    let mut names: Vec<_> = properties(flat).map(|(name, _)| name).collect();
    names.sort();
    strict["required"] = json!(names);
    strict["additionalProperties"] = json!(false);
    strict
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}
