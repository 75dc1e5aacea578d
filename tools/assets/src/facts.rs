//! What `cargo dc inspect` says of a file.

use std::fmt;

use serde_json::Value;
use sha2::{Digest, Sha256};

/// It rises only if a key goes, or changes its meaning.
const JSON_VERSION: u32 = 1;

/// Named facts about a file, in the order they were given. They display as a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Facts(Vec<(&'static str, Value)>);

impl Facts {
    /// Starts with the facts `kind`, such as `model`, and `format`, such as `OBJ`.
    pub(crate) fn new(kind: &str, format: &str) -> Self {
        Self(vec![("kind", kind.into()), ("format", format.into())])
    }

    /// Adds or replaces a fact. `None` adds nothing.
    #[must_use]
    pub(crate) fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.0.retain(|(old, _)| *old != key);
        self.0.extend(Some((key, value.into())).filter(|(_, value)| !value.is_null()));
        self
    }

    /// One JSON object, on one line. Its last key is `json_version`.
    pub fn to_json(&self) -> String {
        let members: Vec<_> = self.0.iter().map(|(key, value)| format!("{}:{value}", Value::from(*key))).collect();
        format!("{{{},\"json_version\":{JSON_VERSION}}}", members.join(","))
    }
}

impl std::ops::Index<&str> for Facts {
    type Output = Value;

    /// Gives null for a fact that is not there.
    fn index(&self, key: &str) -> &Value {
        self.0.iter().find(|(name, _)| *name == key).map_or(&Value::Null, |(_, value)| value)
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.0.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
        for (key, value) in &self.0 {
            match value.as_array().filter(|rows| rows.first().is_some_and(Value::is_object)) {
                Some(rows) => {
                    writeln!(f, "{key}")?;
                    rows.iter().try_for_each(|row| writeln!(f, "  {}", plain(row)))?;
                }
                None => writeln!(f, "{key:width$}  {}", plain(value))?,
            }
        }
        Ok(())
    }
}

/// The first 16 hex digits of the SHA-256 of the parts, one after another.
pub(crate) fn sha(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    format!("{:.16x}", parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize())
}

fn plain(value: &Value) -> String {
    match value {
        // A name from a file must not be able to steer the terminal.
        Value::String(text) => text.replace(char::is_control, "\u{FFFD}"),
        Value::Number(number) if number.is_f64() => (number.as_f64().unwrap_or_default() as f32).to_string(),
        Value::Array(items) => format!("[{}]", items.iter().map(plain).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            members.iter().map(|(key, value)| format!("{key}={}", plain(value))).collect::<Vec<_>>().join("  ")
        }
        _ => value.to_string(),
    }
}
