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

/// The values for `-config`.
pub(crate) fn configuration(settings: &MachineSettings) -> Result<Vec<String>> {
    // Flycast enforces no rules, so they are all allowed already.
    settings.iter().filter(|(key, _)| *key != "allow").map(|(key, value)| option(key, value)).collect()
}

pub(super) fn option(key: &str, value: &str) -> Result<String> {
    let option = CHOICES.iter().find(|(ours, ..)| *ours == key).and_then(|(_, name, words)| {
        let number = words.iter().position(|word| word.eq_ignore_ascii_case(value))?;
        Some(format!("config:Dreamcast.{name}={number}"))
    });
    option.with_context(|| format!("Flycast cannot be set to {key}={value}"))
}
