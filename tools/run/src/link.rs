//! Splits what a program sends on its console link into text and control messages.
//!
//! A message is `ESC _ dc:KEY=VALUE ESC \`, which a terminal would hide. Everything else is text.

const OPEN: &[u8] = b"\x1b_dc:";
const CLOSE: &[u8] = b"\x1b\\";

/// An opening that is not closed within this many bytes was only text.
const LONGEST_MESSAGE: usize = 4096;

#[derive(Debug, PartialEq, Eq, Clone)]
pub(crate) enum Item {
    Text(Vec<u8>),
    Message { key: String, value: String },
}

#[derive(Default)]
pub(crate) struct Decoder {
    /// Bytes that may yet turn out to be a message.
    held: Vec<u8>,
}

impl Decoder {
    /// Takes the next bytes, which may stop anywhere.
    pub(crate) fn feed(&mut self, bytes: &[u8]) -> Vec<Item> {
        let mut items = Vec::new();
        let mut text = Vec::new();
        for &byte in bytes {
            self.held.push(byte);
            if self.held.len() > OPEN.len() && self.held.ends_with(OPEN) {
                // A fault can cut a message short; the one that reports it must still be heard.
                text.extend(self.held.drain(..self.held.len() - OPEN.len()));
            } else if let Some(body) = self.held.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix(CLOSE)) {
                let body = String::from_utf8_lossy(body);
                let (key, value) = body.split_once('=').unwrap_or((&body, ""));
                if !text.is_empty() {
                    items.push(Item::Text(std::mem::take(&mut text)));
                }
                items.push(Item::Message { key: key.into(), value: value.into() });
                self.held.clear();
            }
            while !self.may_be_message() {
                text.push(self.held.remove(0));
            }
        }
        if !text.is_empty() {
            items.push(Item::Text(text));
        }
        items
    }

    /// Gives the text that was held back, once no more can come.
    pub(crate) fn finish(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.held)
    }

    fn may_be_message(&self) -> bool {
        OPEN.starts_with(&self.held) || (self.held.starts_with(OPEN) && self.held.len() < LONGEST_MESSAGE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All the text, and the messages as `key=value`.
    fn decode(bytes: &[u8], piece: usize) -> (Vec<u8>, Vec<String>) {
        let mut decoder = Decoder::default();
        let (mut text, mut messages) = (Vec::new(), Vec::new());
        for item in bytes.chunks(piece).flat_map(|chunk| decoder.feed(chunk)) {
            match item {
                Item::Text(more) => text.extend(more),
                Item::Message { key, value } => messages.push(format!("{key}={value}")),
            }
        }
        text.extend(decoder.finish());
        (text, messages)
    }

    #[test]
    fn any_mix_survives_being_cut_anywhere() {
        let texts: [&[u8]; 6] = [b"a\n", b"\x1b[31m", b"\x1b", b"\x1b_d", b"\x1b_other\x1b\\", "é".as_bytes()];
        let mut seed = 1_u32;
        let mut random = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 16) as usize
        };
        for _ in 0..500 {
            let (mut sent, mut text, mut messages) = (Vec::new(), Vec::new(), Vec::new());
            for _ in 0..12 {
                if let Some(piece) = texts.get(random() % 8) {
                    sent.extend(*piece);
                    text.extend(*piece);
                } else {
                    let message = format!("key={}=x", random());
                    sent.extend([OPEN, message.as_bytes(), CLOSE].concat());
                    messages.push(message);
                }
            }
            assert_eq!(decode(&sent, 1 + random() % 9), (text, messages));
        }
    }

    #[test]
    fn a_message_that_is_cut_short_does_not_hide_the_next() {
        let (text, messages) = decode(b"\x1b_dc:sta fault\n\x1b_dc:exit=102\x1b\\", 3);
        assert!(text.ends_with(b"fault\n"));
        assert_eq!(messages, ["exit=102"]);
    }

    #[test]
    fn an_endless_message_becomes_text() {
        let sent = [OPEN, &[b'x'; LONGEST_MESSAGE]].concat();
        assert_eq!(Decoder::default().feed(&sent), [Item::Text(sent.clone())]);
    }
}
