//! `[package.metadata.dreamcast.convert."PATTERN"]`, and `--set`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use dc_catalog::text::suggest;
use dc_catalog::{Catalog, Class, Patterns, Source, classes};
use serde_json::{Map, Value};

use crate::kind::Kind;
use crate::{Error, Options, Result};

/// Settings for assets, by path or glob.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    tables: Patterns<Map<String, Value>>,
    pub(crate) kinds: Patterns<&'static Class>,
}

impl Settings {
    /// Reads a table of tables, whose keys are patterns. Null gives no settings.
    pub fn from_table(table: &Value) -> Result<Self, String> {
        const SHAPE: &str = "settings go under a path or glob, as in [package.metadata.dreamcast.convert.\"*.png\"]";
        let mut settings = Self::default();
        if table.is_null() {
            return Ok(settings);
        }
        for (pattern, values) in table.as_object().ok_or(SHAPE)? {
            let values = values.as_object().ok_or_else(|| format!("`{pattern}`: {SHAPE}"))?;
            settings.add(pattern, values.clone()).map_err(|cause| format!("\"{pattern}\": {cause}"))?;
        }
        Ok(settings)
    }

    /// Reads words such as `mipmaps=true`, which apply to every file. A value that is not JSON is text.
    pub fn from_words(words: &[impl AsRef<str>]) -> Result<Self, String> {
        let parse = |word: &str| {
            let (key, value) = word.split_once('=').ok_or_else(|| format!("{word:?} must look like KEY=VALUE"))?;
            Ok((key.trim().to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.trim().into())))
        };
        let mut settings = Self::default();
        if !words.is_empty() {
            settings.add("**", words.iter().map(|word| parse(word.as_ref())).collect::<Result<_, String>>()?)?;
        }
        Ok(settings)
    }

    fn add(&mut self, pattern: &str, values: Map<String, Value>) -> Result<(), String> {
        let keys = || Kind::all().flat_map(Kind::keys);
        if let Some((key, value)) = values.iter().find(|(key, _)| !keys().any(|known| known == *key)) {
            // TOML reads an unquoted `ship.obj` as a table `obj` inside a table `ship`.
            let cure = match value.is_object() {
                true => format!("if the path is {pattern}.{key}, put it in quotes"),
                false => suggest(key, keys()),
            };
            return Err(format!("there is no setting `{key}`; {cure}"));
        }
        if let Some(kind) = values.get("kind") {
            self.kinds.add(pattern, classes::by_name(kind.as_str().ok_or("`kind` must be text in quotes")?)?)?;
        }
        self.tables.add(pattern, values)
    }

    /// The Rust source of the constants that name the assets in `folder`.
    #[doc(hidden)]
    pub fn constants(&self, folder: &Path) -> Result<String> {
        dc_catalog::constants(&Catalog::scan(folder, &self.kinds)?, "dc_engine::asset")
    }

    /// Those for one source. A glob may cover several kinds, and each takes the keys that it knows.
    pub(crate) fn options(&self, source: &Source) -> Options {
        let kind = Kind::of(source.class());
        let all = self.tables.covering(source.name()).into_iter().flat_map(|(_, values)| values);
        let known = all.filter(|(key, _)| kind.keys().any(|known| known == *key));
        let values = known.map(|(key, value)| (key.clone(), value.clone())).collect();
        Options { asset: source.path().to_owned(), values }
    }

    /// Refuses a key that none of its pattern's files takes, and warns of a pattern that has no files.
    pub(crate) fn check(&self, catalog: &Catalog, root: &Path) -> Result<Vec<String>> {
        let mut covered: HashMap<&str, (&Source, BTreeSet<&str>)> = HashMap::new();
        for source in catalog.sources() {
            for (pattern, _) in self.tables.covering(source.name()) {
                covered.entry(pattern).or_insert((source, BTreeSet::new())).1.extend(Kind::of(source.class()).keys());
            }
        }
        let mut warnings = Vec::new();
        for (pattern, values) in self.tables.iter() {
            let Some((example, keys)) = covered.get(pattern) else {
                let root = root.display();
                warnings.push(format!("the settings for \"{pattern}\" match nothing; patterns start inside {root}"));
                continue;
            };
            if let Some(key) = values.keys().find(|key| !keys.contains(key.as_str())) {
                let (kind, cure) = (example.class().name, suggest(key, keys.iter().copied()));
                let message = format!("the kind `{kind}` has no setting `{key}` (set for \"{pattern}\"); {cure}");
                return Err(Error::new(example.path(), message));
            }
        }
        Ok(warnings)
    }
}
