//! A clip's number and type.

use dc_formats::sound::ClipType;

use crate::{Job, Result};

pub const TYPES: [(&str, ClipType); 4] = [
    ("sound", ClipType::Sound),
    ("music", ClipType::Music),
    ("ambient", ClipType::Ambient),
    ("speech", ClipType::Speech),
];

/// From the settings, or else from the file's name.
pub fn identify(job: &Job, is_stream: bool) -> Result<(ClipType, Option<u32>)> {
    let stem = job.path().file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let (named_type, named_number) = read_name(&stem);
    let usual_type = named_type.unwrap_or(if is_stream { ClipType::Music } else { ClipType::Sound });
    let clip_type = job.options().choice("clip-type", &TYPES)?.unwrap_or(usual_type);
    Ok((clip_type, job.options().integer("clip", 0..=u32::MAX - 1)?.or(named_number)))
}

/// A type and a number, as in `music12`, or Adventure Game Studio's `au` and six hexadecimal digits.
fn read_name(stem: &str) -> (Option<ClipType>, Option<u32>) {
    let number = |digits: &str, radix| {
        let is_plain = digits.len() <= 9 && digits.chars().all(|digit| digit.is_digit(radix));
        u32::from_str_radix(digits, radix).ok().filter(|_| is_plain)
    };
    let typed = TYPES.iter().find_map(|&(name, clip_type)| {
        Some((Some(clip_type), Some(number(stem.strip_prefix(name)?.trim_start_matches(['-', '_', ' ']), 10)?)))
    });
    typed
        .unwrap_or_else(|| (None, stem.strip_prefix("au").filter(|hex| hex.len() == 6).and_then(|hex| number(hex, 16))))
}
