//! `after "TEXT"` lines, which tie a script to what the program prints rather than to how long it takes to load.

const LONGEST_TEXT: usize = 200;

/// Listens to a program's output for each of a script's cues in turn.
#[derive(Debug)]
pub struct Cues {
    texts: Vec<String>,
    heard: usize,
    /// The end of the output since the last cue, no longer than the next.
    recent: Vec<u8>,
}

impl Cues {
    pub(super) fn new(texts: Vec<String>) -> Self {
        Self { texts, heard: 0, recent: Vec::new() }
    }

    /// Takes one byte of output, and gives the [`cue`](super::InputEvent::cue) that it completes.
    pub fn hear(&mut self, byte: u8) -> Option<usize> {
        let text = self.texts.get(self.heard)?.as_bytes();
        if self.recent.len() == text.len() {
            self.recent.remove(0);
        }
        self.recent.push(byte);
        (self.recent == text).then(|| {
            self.recent.clear();
            self.heard += 1;
            self.heard
        })
    }
}

pub(super) fn parse(words: &[&str]) -> Result<String, String> {
    match *words {
        [text] if text.len() > LONGEST_TEXT => Err(format!("the text after `after` may have {LONGEST_TEXT} bytes")),
        [text] if !text.is_empty() => Ok(text.into()),
        _ => Err("`after` takes what the program prints, in quotation marks, like `after \"level 2\"`".into()),
    }
}
