//! Text and names as people's programs save them.

use unicode_normalization::UnicodeNormalization;

/// Decodes UTF-8 or UTF-16 with or without a byte-order mark, or else Latin-1, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), str::to_owned),
    };
    text.replace('\u{FEFF}', "").replace("\r\n", "\n").replace('\r', "\n")
}

/// Joins accents to their letters, as keyboards type them. macOS stores them apart.
pub fn compose(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// The form in which two spellings of one path are equal: lower case, forward slashes and joined accents.
pub fn fold(path: &str) -> String {
    compose(path).to_lowercase().replace('\\', "/")
}

/// Undoes the `%20` escapes of a URL, or gives nothing if `text` is not one with escapes.
pub(crate) fn unescape_url(text: &str) -> Option<String> {
    let (first, escaped) = text.split_once('%')?;
    let mut bytes = first.as_bytes().to_vec();
    for piece in escaped.split('%') {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    String::from_utf8(bytes).ok()
}

/// Says that `word` is none of `choices`: gives the nearest if it looks like a slip, and else lists them all.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let mut choices: Vec<&str> = choices.into_iter().collect();
    choices.sort_unstable();
    choices.dedup();
    match nearest(word, choices.iter().copied()) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None => format!("the choices are {}", choices.join(", ")),
    }
}

/// The choice of which `word` looks like a slip, in any letter case.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = fold(word);
    let (distance, choice) = choices.into_iter().map(|choice| (edit_distance(&word, &fold(choice)), choice)).min()?;
    (distance <= choice.len().div_ceil(4)).then_some(choice)
}

fn edit_distance(from: &str, to: &str) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for (done, a) in from.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], done + 1);
        for (column, b) in to.bytes().enumerate() {
            let cost = (diagonal + usize::from(a != b)).min(row[column] + 1).min(row[column + 1] + 1);
            diagonal = std::mem::replace(&mut row[column + 1], cost);
        }
    }
    row[to.len()]
}
