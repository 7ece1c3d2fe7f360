//! Reading a model's arguments, which are often sloppy but seldom unclear.
//!
//! Each error is a sentence for the model that names the field.

use serde_json::{Map, Value};

pub(crate) struct Arguments(Map<String, Value>);

impl Arguments {
    /// Takes an object, or one encoded as a string any number of times.
    pub(crate) fn parse(mut value: Value) -> Result<Self, String> {
        loop {
            value = match value {
                Value::Object(fields) => return Ok(Self(fields)),
                _ if is_blank(&value) => return Ok(Self(Map::new())),
                Value::String(text) => serde_json::from_str(&text)
                    .map_err(|error| format!("the arguments are not valid JSON ({error})"))?,
                _ => return Err("the arguments must be a JSON object".into()),
            };
        }
    }

    pub(crate) fn required_text(&self, field: &str) -> Result<String, String> {
        self.text(field)?.ok_or_else(|| format!("`{field}` is required"))
    }

    /// A number counts as its digits, since a year is a fair thing to search for.
    pub(crate) fn text(&self, field: &str) -> Result<Option<String>, String> {
        let read = |value: &Value| match value {
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(format!("`{field}` must be a string")),
        };
        self.given(field).map(read).transpose()
    }

    pub(crate) fn count(&self, field: &str, least: usize) -> Result<Option<usize>, String> {
        let read = |value: &Value| {
            let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
            let whole = number.filter(|number| number.fract() == 0.0 && *number >= least as f64);
            let error = || format!("`{field}` must be a whole number, {least} or more");
            whole.map(|number| number as usize).ok_or_else(error)
        };
        self.given(field).map(read).transpose()
    }

    /// Anything else is no, since a tool that does not offer the field must not fail over it.
    pub(crate) fn is_true(&self, field: &str) -> bool {
        match self.given(field) {
            Some(Value::String(text)) => {
                ["true", "yes", "1"].contains(&&*text.trim().to_lowercase())
            }
            value => value.is_some_and(|value| *value == true || *value == 1),
        }
    }

    fn given(&self, field: &str) -> Option<&Value> {
        self.0.get(field).filter(|value| !is_blank(value))
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn offset(arguments: Value) -> Result<Option<usize>, String> {
        Arguments::parse(arguments)?.count("offset", 0)
    }

    #[test]
    fn sloppy_numbers_are_understood() {
        for five in [json!(5), json!(5.0), json!("5"), json!(" 5.0 ")] {
            assert_eq!(offset(json!({"offset": five, "why": []})), Ok(Some(5)));
        }
        for absent in [json!(null), json!(""), json!(" ")] {
            assert_eq!(offset(json!({"offset": absent})), Ok(None));
        }
        for bad in [json!(-1), json!(1.5), json!("five"), json!("NaN"), json!("inf"), json!([5])] {
            assert!(offset(json!({"offset": bad})).unwrap_err().contains("`offset`"));
        }
    }

    #[test]
    fn an_object_may_come_as_a_string() {
        let once = json!(r#"{"offset": 5}"#);
        assert_eq!(offset(json!(once.to_string())), Ok(Some(5)));
        assert_eq!(offset(once), Ok(Some(5)));
        assert!(offset(json!(r#"{"offset": "#)).unwrap_err().contains("not valid JSON"));
        assert!(offset(json!([5])).unwrap_err().contains("object"));
    }
}
