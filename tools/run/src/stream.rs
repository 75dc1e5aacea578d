//! The output of a process that runs a program at its own pace.

use crate::console::Event;
use crate::link::{Decoder, Item};
use std::collections::VecDeque;
use std::io::Read;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_micros(16_667);
/// A process that prints without end is then made to wait.
const QUEUED_PIECES: usize = 64;

/// Stands in for the frames of a machine that does not report them.
pub(crate) struct WallClock {
    next_frame: Instant,
}

impl WallClock {
    pub(crate) fn start() -> Self {
        Self { next_frame: Instant::now() + FRAME }
    }

    fn take_frame(&mut self) -> bool {
        let now = Instant::now();
        let is_due = now >= self.next_frame;
        if is_due {
            // The program may have been waiting for us while we were held up, so that time is not charged to it.
            self.next_frame = (self.next_frame + FRAME).max(now);
        }
        is_due
    }
}

pub(crate) struct Stream {
    pieces: Receiver<Vec<u8>>,
    heard_at: Instant,
    decoder: Decoder,
    decoded: VecDeque<Item>,
}

impl Stream {
    pub(crate) fn new(mut source: impl Read + Send + 'static) -> Self {
        let (sender, pieces) = mpsc::sync_channel(QUEUED_PIECES);
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = source.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        Self { pieces, heard_at: Instant::now(), decoder: Decoder::default(), decoded: VecDeque::new() }
    }

    /// What comes within a moment, or `None` once no more can.
    pub(crate) fn read(&mut self) -> Option<Vec<u8>> {
        match self.pieces.recv_timeout(FRAME / 2) {
            Ok(bytes) => {
                self.heard_at = Instant::now();
                Some(bytes)
            }
            Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }

    /// Takes bytes that turned out to be the program's.
    pub(crate) fn decode(&mut self, bytes: &[u8]) {
        self.decoded.extend(self.decoder.feed(bytes));
    }

    /// The next of the program's text and messages, or a frame. `None` once the process has closed its output.
    pub(crate) fn advance(&mut self, clock: &mut WallClock) -> Option<Event> {
        if self.decoded.is_empty() {
            if clock.take_frame() {
                return Some(Event::Frame);
            }
            let bytes = self.read()?;
            self.decode(&bytes);
        }
        Some(match self.decoded.pop_front() {
            Some(Item::Text(text)) => Event::Sent(text),
            Some(Item::Message { key, value }) => Event::Message { key, value },
            None => Event::Waiting,
        })
    }

    pub(crate) fn silence(&self) -> Duration {
        self.heard_at.elapsed()
    }
}
