//! Which characters a font keeps, and what an old font's codes mean.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use dc_catalog::text::compose;
use serde_json::Value;

use crate::{Job, Result};

/// What Windows-1252 has from 0x80 to 0x9F. Elsewhere it is the same as Unicode.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

/// The character for a code of Windows-1252, or of Unicode beyond that.
pub(super) fn from_ansi(code: u32) -> Option<char> {
    match code {
        0x80..=0x9F => WINDOWS_1252.chars().nth(code as usize - 0x80),
        _ => char::from_u32(code),
    }
}

/// The user's choice. A range asks for whatever the font has in it, and a single character is expected to be there.
#[derive(Default)]
pub(super) struct Characters {
    ranges: Vec<RangeInclusive<char>>,
    singles: BTreeSet<char>,
    /// Whether `characters` is set. `characters-from` alone only adds to the usual ones.
    is_chosen: bool,
}

impl Characters {
    pub fn new(job: &Job) -> Result<Self> {
        let texts = |key| {
            let list = job.options().get(key, "text in quotes, or a list of such", |value| match value {
                Value::Array(items) => items.iter().map(Value::as_str).collect::<Option<Vec<_>>>(),
                _ => Some(vec![value.as_str()?]),
            });
            list.map(Option::unwrap_or_default)
        };
        let mut chosen = Self { is_chosen: job.options().value("characters").is_some(), ..Self::default() };
        for text in texts("characters")? {
            if text.trim_start().starts_with("U+") || text.trim_start().starts_with("u+") {
                let wrong =
                    || job.options().error("characters", format!("{text:?} must be a range such as \"U+0400-04FF\""));
                chosen.ranges.push(range(text).ok_or_else(wrong)?);
            } else {
                chosen.singles.extend(compose(text).chars());
            }
        }
        for reference in texts("characters-from")? {
            chosen.singles.extend(job.read_text(&job.require(reference, "text")?)?.chars());
        }
        chosen.singles.retain(|character| !character.is_control());
        Ok(chosen)
    }

    fn names(&self, character: char) -> bool {
        matches!(character, ' ' | '?' | char::REPLACEMENT_CHARACTER)
            || self.singles.contains(&character)
            || self.ranges.iter().any(|range| range.contains(&character))
    }

    /// Whether a character stays in a bitmap font, which usually keeps all that it has.
    pub fn keeps(&self, character: char) -> bool {
        !character.is_control() && (!self.is_chosen || self.names(character))
    }

    /// Whether a character is drawn from an outline font, which may have far more than fit.
    pub fn draws(&self, character: char) -> bool {
        let is_western = character <= 'ÿ' || WINDOWS_1252.contains(character);
        !character.is_control() && (self.names(character) || !self.is_chosen && is_western)
    }

    pub fn warn_of_missing(&self, job: &Job, has: impl Fn(char) -> bool) {
        let missing: Vec<char> = self.singles.iter().copied().filter(|&c| !c.is_whitespace() && !has(c)).collect();
        if !missing.is_empty() {
            let some: String = missing.iter().take(20).collect();
            job.warn(format!("it lacks {} of the characters asked for, such as {some:?}", missing.len()));
        }
    }
}

fn range(text: &str) -> Option<RangeInclusive<char>> {
    let code = |text: &str| char::from_u32(u32::from_str_radix(text.trim().trim_start_matches(['U', 'u']), 16).ok()?);
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(code(first)?..=code(last)?).filter(|range| !range.is_empty())
}
