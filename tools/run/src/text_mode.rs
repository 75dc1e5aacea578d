//! On Windows, a C program's standard output puts a carriage return before every line feed.

use std::io::{BufRead, BufReader, Read, Result};

/// The bytes that a C program wrote, from those that came out of it.
pub(crate) fn untranslated(output: impl Read + Send + 'static) -> Box<dyn Read + Send> {
    if cfg!(windows) { Box::new(Untranslated(BufReader::new(output))) } else { Box::new(output) }
}

struct Untranslated<R>(BufReader<R>);

impl<R: Read> Read for Untranslated<R> {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize> {
        let waiting = self.0.fill_buf()?;
        let plain = waiting.iter().take(bytes.len()).take_while(|&&byte| byte != b'\r').count();
        if plain > 0 || waiting.is_empty() || bytes.is_empty() {
            return self.0.read(&mut bytes[..plain]);
        }
        // What a carriage return means is known only from the next byte.
        self.0.consume(1);
        if self.0.fill_buf()?.first() == Some(&b'\n') {
            return self.0.read(&mut bytes[..1]);
        }
        bytes[0] = b'\r';
        Ok(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_added_returns_go_however_the_bytes_arrive() {
        let written = "one\n\ntwo\r\n50%\r60%\r\r\n\r";
        let translated = written.replace('\n', "\r\n");
        for piece in 1..8 {
            let mut text = String::new();
            Untranslated(BufReader::with_capacity(piece, translated.as_bytes())).read_to_string(&mut text).unwrap();
            assert_eq!(text, written);
        }
    }
}
