//! `[package.metadata.dreamcast]`.

use crate::commands::disc::{DiscOptions, LogoChoice};
use crate::workspace::Package;
use anyhow::{Context, Result, anyhow, bail, ensure};
use dc_build::LinkOptions;
use serde_json::Value;
use std::path::{Path, PathBuf};

const KEYS: &str = "title, maker, product, version, date, regions, peripherals, layout, logo, assets, files, audio, \
                    ram-end, stack-size, linker-script, convert, pack";

const PROGRAM_START: u32 = 0x8C01_0000;
const RAM_END: u32 = 0x8D00_0000;
/// Some consoles are modified to have 32 MiB.
const LARGEST_RAM_END: u32 = 0x8E00_0000;
const SMALLEST_STACK: u32 = 1024;

#[derive(Default)]
pub struct Settings {
    pub link: LinkOptions,
    pub disc: DiscOptions,
    /// The folder whose contents are converted and put on the disc.
    pub assets: Option<PathBuf>,
    pub convert: dc_assets::Settings,
}

impl Settings {
    pub fn of(package: &Package) -> Result<Self> {
        let mut settings = Self::parse(&package.metadata["dreamcast"], package.folder())
            .with_context(|| format!("in [package.metadata.dreamcast] of {}", package.manifest_path.display()))?;
        settings.disc.fallback_version = Some(package.version.clone());
        Ok(settings)
    }

    fn parse(table: &Value, folder: &Path) -> Result<Self> {
        ensure!(table.is_null() || table.is_object(), "this must be one table");
        let assets = Some(folder.join("assets")).filter(|assets| assets.is_dir());
        let mut settings = Self { assets, ..Self::default() };
        for (key, value) in table.as_object().into_iter().flatten() {
            settings.set(key, value, folder).with_context(|| format!("`{key}`"))?;
        }
        // Mistakes are reported before the compiler is started.
        settings.disc.header()?;
        Ok(settings)
    }

    fn set(&mut self, key: &str, value: &Value, folder: &Path) -> Result<()> {
        let path = |value: &Value| -> Result<PathBuf> {
            let path = folder.join(text(value)?);
            ensure!(path.exists(), "{} does not exist; paths start from the package's folder", path.display());
            Ok(path)
        };
        let list = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let paths = || list.iter().map(path).collect::<Result<_>>();
        let disc = &mut self.disc;
        match key {
            "title" => disc.title = Some(text(value)?),
            "maker" => disc.maker = Some(text(value)?),
            "product" => disc.product = Some(text(value)?),
            "version" => disc.version = Some(text(value)?),
            // Cargo passes on an unquoted TOML date as a table with one entry.
            "date" => disc.date = Some(text(value.as_object().and_then(|date| date.values().next()).unwrap_or(value))?),
            "regions" => disc.regions = Some(text(value)?),
            "peripherals" => disc.peripherals = Some(text(value)?),
            "layout" => disc.layout = Some(text(value)?.parse()?),
            "logo" => {
                disc.logo = match value {
                    Value::Bool(true) => None,
                    Value::Bool(false) => Some(LogoChoice::Absent),
                    _ => Some(LogoChoice::Png(path(value)?)),
                }
            }
            "assets" => self.assets = if value == false { None } else { Some(path(value)?) },
            "files" => disc.files = paths()?,
            "audio" => disc.audio = paths()?,
            "ram-end" => {
                let end = number(value)?;
                ensure!(
                    end > PROGRAM_START && end <= LARGEST_RAM_END && end % 32 == 0,
                    "{end:#X} must be a multiple of 32 above {PROGRAM_START:#X}; a console's RAM ends at {RAM_END:#X}"
                );
                self.link.ram_end = Some(end);
            }
            "stack-size" => {
                let size = number(value)?;
                ensure!(
                    (SMALLEST_STACK..RAM_END - PROGRAM_START).contains(&size),
                    "{size} bytes must be at least {SMALLEST_STACK}, and fit in RAM; try \"256K\""
                );
                self.link.stack_size = Some(size.next_multiple_of(32));
            }
            "linker-script" => self.link.linker_script = Some(path(value)?),
            "convert" => self.convert = dc_assets::Settings::from_table(value).map_err(|cause| anyhow!(cause))?,
            // Its defaults depend on the package, so `assets::pack_settings` reads it.
            "pack" => {}
            _ => bail!("there is no such key; the keys are {KEYS}"),
        }
        Ok(())
    }
}

fn text(value: &Value) -> Result<String> {
    value.as_str().map(String::from).ok_or_else(|| anyhow!("{value} must be text in quotes"))
}

/// An integer, or text such as `"0x8CE00000"`, `"256K"` or `"1 MiB"`.
fn number(value: &Value) -> Result<u32> {
    let from_text = |text: &str| {
        let text = text.replace(['_', ' '], "").to_ascii_lowercase();
        if let Some(digits) = text.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16).ok();
        }
        let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let scale = match unit {
            "" | "b" => 1,
            "k" | "kb" | "kib" => 1 << 10,
            "m" | "mb" | "mib" => 1 << 20,
            _ => return None,
        };
        digits.parse::<u64>().ok()?.checked_mul(scale)
    };
    let number = value.as_u64().or_else(|| from_text(value.as_str()?));
    number.and_then(|number| number.try_into().ok()).ok_or_else(|| {
        anyhow!("{value} must be a whole number that fits in 32 bits, such as 0x8CE00000, 65536 or \"256K\"")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn parse(table: Value) -> Result<Settings> {
        Settings::parse(&table, Path::new(env!("CARGO_MANIFEST_DIR")))
    }

    #[test]
    fn sizes_may_be_spelled_in_the_usual_ways() {
        for size in [json!(262_144), json!("256K"), json!("256 KiB"), json!("256kb"), json!("0x4_0000")] {
            assert_eq!(parse(json!({ "stack-size": size })).unwrap().link.stack_size, Some(256 * 1024));
        }
    }

    #[test]
    fn a_mistake_names_its_key_and_the_cure() {
        for (table, expected) in [
            (json!({ "stack_size": 4096 }), "`stack_size`: there is no such key; the keys are title"),
            (json!({ "stack-size": "1.5M" }), "`stack-size`: \"1.5M\" must be a whole number"),
            (json!({ "stack-size": "99999999999999999M" }), "must be a whole number"),
            (json!({ "stack-size": 64 }), "at least 1024"),
            (json!({ "ram-end": "16M" }), "RAM ends at 0x8D000000"),
            (json!({ "title": 7 }), "`title`: 7 must be text"),
            (json!({ "files": ["absent"] }), "absent does not exist"),
            (json!({ "regions": "X" }), "`regions`"),
            (json!([]), "one table"),
        ] {
            let message = format!("{:#}", parse(table).err().unwrap());
            assert!(message.contains(expected), "{message}");
        }
    }
}
