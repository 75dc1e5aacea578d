//! The macros of `dc-engine`, which documents them.

#![forbid(unsafe_code)]

mod attributes;

use std::path::PathBuf;
use std::{env, fs};

use dc_catalog::{Catalog, Patterns, classes};
use proc_macro::TokenStream;
use toml::de::{DeTable, DeValue};

/// A macro cannot ask cargo to watch a folder. So `cargo dc` sets this variable to a hash of the names, and cargo
/// compiles again when it or the manifest changes.
const TRIGGERS: &str = r#"
    const _: Option<&str> = option_env!("DC_ASSET_NAMES");
    const _: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
"#;

/// Marks the function where the game starts.
#[proc_macro_attribute]
pub fn entry(options: TokenStream, item: TokenStream) -> TokenStream {
    attributes::hand_to_boot("entry", options, attributes::with_crash_screen(item))
}

/// Marks a test that needs the console.
#[proc_macro_attribute]
pub fn test(options: TokenStream, item: TokenStream) -> TokenStream {
    attributes::hand_to_boot("test", options, item)
}

/// Marks a benchmark.
#[proc_macro_attribute]
pub fn bench(options: TokenStream, item: TokenStream) -> TokenStream {
    attributes::hand_to_boot("bench", options, item)
}

/// Makes a module `assets`, with a constant for each file in the package's assets folder.
#[proc_macro]
pub fn assets(input: TokenStream) -> TokenStream {
    let items = if input.is_empty() { items() } else { Err("`assets!()` takes no arguments".into()) };
    let items = items.unwrap_or_else(|message| format!("compile_error!({message:?});"));
    let module = format!("#[doc = \"The names of this package's assets.\"] pub mod assets {{ {TRIGGERS} {items} }}");
    module.parse().expect("names are made into identifiers, and text is escaped")
}

fn items() -> Result<String, String> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").ok_or("compile this package with cargo")?);
    let path = package.join("Cargo.toml");
    let text = fs::read_to_string(&path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
    let manifest = DeTable::parse(&text).map_err(|cause| format!("{}: {cause}", path.display()))?;
    let manifest = DeValue::Table(manifest.into_inner());
    let setting = |keys: &[&str]| {
        let mut keys = ["package", "metadata", "dreamcast"].iter().chain(keys);
        keys.try_fold(&manifest, |table, &key| Some(table.get(key)?.get_ref()))
    };

    // Other settings change no names, and `cargo dc build` reports the mistakes in them.
    let mut kinds = Patterns::default();
    for (pattern, table) in setting(&["convert"]).and_then(DeValue::as_table).into_iter().flatten() {
        if let Some(kind) = table.get_ref().get("kind").and_then(|kind| kind.get_ref().as_str()) {
            let added = classes::by_name(kind).and_then(|class| kinds.add(pattern.get_ref(), class));
            added.map_err(|cause| format!("{}: \"{}\": {cause}", path.display(), pattern.get_ref()))?;
        }
    }
    let data_version = setting(&["pack", "data-version"]).and_then(DeValue::as_integer);
    let data_version = data_version.and_then(|number| u32::from_str_radix(number.as_str(), number.radix()).ok());
    let folder = setting(&["assets"]).map_or(Some("assets"), DeValue::as_str).map(|folder| package.join(folder));
    // Git keeps no empty folder, so a fresh clone may lack it.
    let catalog = folder.filter(|folder| folder.exists()).map_or(Ok(Catalog::default()), |f| Catalog::scan(&f, &kinds));
    let constants = catalog.and_then(|catalog| dc_catalog::constants(&catalog, "::dc_engine::asset"));
    Ok(format!(
        "#[doc = \"The `data-version` that this package's packs are given.\"] pub const DATA_VERSION: u32 = {};\n{}",
        data_version.unwrap_or(0),
        constants.map_err(|error| error.to_string())?
    ))
}
