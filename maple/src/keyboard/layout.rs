//! What the keys type.

use super::Key;

/// What is printed on a keyboard's keys. Accents are typed on their own, not joined to the next letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Japanese, typing Latin letters.
    Japanese,
    /// American. Keyboards of any layout that is not listed here type as this.
    Us,
    /// British.
    Uk,
    /// German.
    German,
}

impl Layout {
    pub(super) fn from_code(code: u8) -> Self {
        match code {
            1 => Self::Japanese,
            3 => Self::Uk,
            4 => Self::German,
            _ => Self::Us,
        }
    }

    /// The digits, then `Minus` to `Slash`, `IsoBackslash`, `Ro` and `Yen`: plain, then shifted. A space is nothing.
    fn symbols(self) -> [&'static str; 2] {
        match self {
            Self::Japanese => ["1234567890-^@[]];: ,./ \\¥", "!\"#$%&'() =~`{}}+* <>? _|"],
            Self::Us => ["1234567890-=[]\\\\;'`,./\\", "!@#$%^&*()_+{}||:\"~<>?|"],
            Self::Uk => ["1234567890-=[]##;'`,./\\", "!\"£$%^&*()_+{}~~:@¬<>?|"],
            Self::German => ["1234567890ß´ü+##öä^,.-<", "!\"§$%&/()=?`Ü*''ÖÄ°;:_>"],
        }
    }

    pub(super) fn character(self, key: Key, shift: bool, caps_lock: bool) -> Option<char> {
        let symbol = |index: u8| self.symbols()[usize::from(shift)].chars().nth(index.into()).filter(|&c| c != ' ');
        let letter = |index: u8| Some(char::from(if shift != caps_lock { b'A' } else { b'a' } + index));
        match key as u8 {
            usage @ (0x1C | 0x1D) if self == Self::German => letter((usage ^ 1) - 0x04),
            usage @ 0x04..=0x1D => letter(usage - 0x04),
            usage @ 0x1E..=0x27 => symbol(usage - 0x1E),
            0x28 => Some('\n'),
            0x2B => Some('\t'),
            0x2C => Some(' '),
            usage @ 0x2D..=0x38 => symbol(usage - 0x2D + 10),
            usage @ 0x54..=0x63 => Some(b"/*-+\n1234567890."[usize::from(usage - 0x54)].into()),
            0x64 => symbol(22),
            0x87 => symbol(23),
            0x89 => symbol(24),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_has_its_own_signs() {
        let keys = [(Key::Y, false), (Key::Digit2, true), (Key::Quote, true), (Key::Slash, false)];
        for (code, typed) in [(1, "y\"*/"), (2, "y@\"/"), (3, "y\"@/"), (4, "z\"Ä-")] {
            let layout = Layout::from_code(code);
            assert!(keys.iter().filter_map(|&(key, shift)| layout.character(key, shift, false)).eq(typed.chars()));
        }
    }
}
