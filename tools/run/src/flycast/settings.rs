//! Turns a machine's settings into Flycast's own.

use crate::MachineSettings;
use anyhow::{Context, Result};

/// Our key, Flycast's, and our word for each of Flycast's numbers.
const CHOICES: &[(&str, &str, &[&str])] = &[
    ("broadcast", "Broadcast", &["ntsc", "pal", "pal-m", "pal-n"]),
    ("cable", "Cable", &["vga", "vga", "rgb", "composite"]),
    ("language", "Language", &["japanese", "english", "german", "french", "spanish", "italian"]),
    ("region", "Region", &["japan", "usa", "europe"]),
];

/// What a region implies in the simulator. Flycast would stay with NTSC and English.
const REGIONAL_DEFAULTS: &[(&str, &str, &str)] = &[("europe", "broadcast", "pal"), ("japan", "language", "japanese")];

/// The values for `-config`.
pub(crate) fn configuration(settings: &MachineSettings) -> Result<Vec<String>> {
    let is_sold_in = |region| settings.iter().any(|(key, value)| key == "region" && value.eq_ignore_ascii_case(region));
    let implied = REGIONAL_DEFAULTS
        .iter()
        .filter(|&&(region, key, _)| is_sold_in(region) && settings.iter().all(|(given, _)| given != key))
        .map(|&(_, key, value)| (key, value));
    // Flycast enforces no rules, so they are all allowed already.
    settings.iter().filter(|(key, _)| *key != "allow").chain(implied).map(|(key, value)| option(key, value)).collect()
}

pub(super) fn option(key: &str, value: &str) -> Result<String> {
    let option = CHOICES.iter().find(|(ours, ..)| *ours == key).and_then(|(_, name, words)| {
        let number = words.iter().position(|word| word.eq_ignore_ascii_case(value))?;
        Some(format!("config:Dreamcast.{name}={number}"))
    });
    option.with_context(|| format!("Flycast cannot be set to {key}={value}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_european_console_is_pal_unless_told_otherwise() {
        let options = |text: &str| configuration(&text.parse().unwrap()).unwrap().join(",");
        assert_eq!(options("region=europe"), "config:Dreamcast.Region=2,config:Dreamcast.Broadcast=1");
        assert_eq!(options("broadcast=ntsc region=europe"), "config:Dreamcast.Broadcast=0,config:Dreamcast.Region=2");
    }
}
