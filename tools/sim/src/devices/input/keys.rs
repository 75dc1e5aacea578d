//! The keys of a US keyboard, by name and by the character that they type. Numbers are USB usages.

use super::line::quote;

const SHIFT: u8 = 0xE1;

/// Runs of keys: the first one's number, then their characters without and with Shift.
const CHARACTERS: [(u8, &str, &str); 3] = [
    (0x04, "abcdefghijklmnopqrstuvwxyz1234567890", "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()"),
    (0x2C, " -=[]\\", " _+{}|"),
    (0x33, ";'`,./", ":\"~<>?"),
];

/// Runs of keys: the first one's number, then their names.
const NAMES: [(u8, &str); 4] = [
    (0x28, "enter escape backspace tab space"),
    (0x39, "capslock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"),
    (0x49, "insert home pageup delete end pagedown right left down up"),
    (0xE0, "ctrl shift alt s1 rightctrl rightshift rightalt s2"),
];

pub(super) fn named(name: &str) -> Result<u8, String> {
    let by_name =
        NAMES.iter().find_map(|(first, names)| Some(first + names.split(' ').position(|own| own == name)? as u8));
    let by_character = || match for_character(name.parse().ok()?).as_deref() {
        Ok(&[key]) => Some(key),
        _ => None,
    };
    by_name.or_else(by_character).ok_or_else(|| {
        let names = NAMES.map(|(_, names)| names).join(" ");
        format!("{} is not a key: write what it types without Shift, or one of {names}", quote(name))
    })
}

/// The keys to hold together.
pub(super) fn for_character(character: char) -> Result<Vec<u8>, String> {
    let keys = CHARACTERS.iter().find_map(|(first, plain, shifted)| match plain.find(character) {
        Some(index) => Some(vec![first + index as u8]),
        None => shifted.find(character).map(|index| vec![SHIFT, first + index as u8]),
    });
    keys.ok_or_else(|| format!("{} is not on a US keyboard", quote(&character.to_string())))
}
