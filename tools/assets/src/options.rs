//! One asset's settings.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use dc_catalog::text::suggest;
use serde_json::{Map, Value};

use crate::{Error, Result};

/// The settings that apply to one asset. Each getter gives `None` for a key that is not set, and an error that names
/// the asset and the key for a value of the wrong sort.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) asset: PathBuf,
    pub(crate) values: Map<String, Value>,
}

impl Options {
    /// A setting as it stands, for tables and lists.
    pub fn value(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    /// An error about a setting.
    pub fn error(&self, key: &str, message: impl Display) -> Error {
        Error::new(&self.asset, format!("the setting `{key}`: {message}"))
    }

    /// Reads a setting with `read`; `expected` completes "must be".
    pub fn get<'a, T>(
        &'a self,
        key: &str,
        expected: impl Display,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        read(value).map(Some).ok_or_else(|| self.error(key, format!("{value} must be {expected}")))
    }

    /// `true` or `false`.
    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.get(key, "true or false, without quotes", Value::as_bool)
    }

    /// Any text.
    pub fn text(&self, key: &str) -> Result<Option<&str>> {
        self.get(key, "text in quotes", Value::as_str)
    }

    /// A whole number.
    pub fn integer(&self, key: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.get(key, expected, |value| u32::try_from(value.as_u64()?).ok().filter(|number| range.contains(number)))
    }

    /// A number, with or without a fraction.
    pub fn number(&self, key: &str, range: RangeInclusive<f32>) -> Result<Option<f32>> {
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.get(key, expected, |value| finite(value).filter(|number| range.contains(number)))
    }

    /// A list of `N` numbers, or one number that stands for them all.
    pub fn vector<const N: usize>(&self, key: &str) -> Result<Option<[f32; N]>> {
        self.get(key, format!("a number, or a list of {N} in brackets"), |value| match value {
            Value::Array(items) => items.iter().map(finite).collect::<Option<Vec<_>>>()?.try_into().ok(),
            _ => finite(value).map(|number| [number; N]),
        })
    }

    /// One of several lower-case words, in any letter case.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        let word = value.as_str().map_or_else(|| value.to_string(), |word| word.trim().to_owned());
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        chosen.map(|&(_, choice)| Some(choice)).ok_or_else(|| {
            self.error(key, format!("{value} is unknown; {}", suggest(&word, choices.iter().map(|(name, _)| *name))))
        })
    }
}

fn finite(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}
