//! A screenful of text, which keeps the start and the end of a report that is too long.

pub(super) const COLUMNS: usize = 64;
pub(super) const ROWS: usize = 24;
/// The registers and the longest backtrace fit below this.
const CUT_ROW: usize = 7;

pub(super) struct Page {
    lines: [[u8; COLUMNS]; ROWS],
    row: usize,
    column: usize,
}

impl Page {
    pub const fn new() -> Self {
        Self { lines: [[0; COLUMNS]; ROWS], row: 0, column: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.row == 0 && self.column == 0
    }

    /// Printable ASCII, and zero where nothing was written.
    pub fn lines(&self) -> &[[u8; COLUMNS]] {
        &self.lines
    }

    pub fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            match byte {
                b'\n' => (self.row, self.column) = (ROWS.min(self.row + 1), 0),
                b' '..=b'~' => self.put(byte),
                b'\t' => self.put(b' '),
                // The first byte of a character that the font lacks.
                0xC0.. => self.put(b'?'),
                _ => {}
            }
        }
    }

    fn put(&mut self, character: u8) {
        if self.column >= COLUMNS {
            (self.row, self.column) = (self.row + 1, 0);
        }
        if self.row >= ROWS {
            self.row = ROWS - 1;
            self.lines.copy_within(CUT_ROW + 1.., CUT_ROW);
            (self.lines[CUT_ROW], self.lines[self.row]) = ([0; COLUMNS], [0; COLUMNS]);
            self.lines[CUT_ROW][..5].copy_from_slice(b"[...]");
        }
        self.lines[self.row][self.column] = character;
        self.column += 1;
    }
}

#[cfg(test)]
mod tests {
    use alloc::{format, string::String, vec::Vec};

    use super::*;

    fn lay_out(text: &str) -> Vec<String> {
        let mut page = Page::new();
        page.write(text.as_bytes());
        page.lines().iter().map(|line| String::from_utf8_lossy(line).replace('\0', "")).collect()
    }

    #[test]
    fn long_lines_wrap_and_foreign_characters_take_one_cell() {
        let full = "x".repeat(COLUMNS);
        assert_eq!(lay_out(&format!("{full}\n{full}é日\r\n."))[..4], [&full, &full, "??", "."]);
    }

    #[test]
    fn a_long_report_loses_its_middle() {
        let lines = lay_out(&(0..100).map(|number| format!("{number}\n")).collect::<String>());
        assert_eq!([0, 6, 7, 8, 23].map(|row| lines[row].as_str()), ["0", "6", "[...]", "84", "99"]);
    }
}
