//! What a test may ask of the simulator: to perform a line of an input script, or to tell a fact.

use crate::{Machine, Stop};

const LONGEST_REQUEST: u32 = 4096;
/// A mailbox is five words: the request and its length, room for the answer and its size, and the answer's length.
const MAILBOX_WORDS: usize = 5;
const ANSWER_LENGTH_OFFSET: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) enum Request {
    Act,
    Observe,
}

impl Machine {
    /// The fact that `key` names, such as `screen pixel 10 20`, or `None` if it names none.
    pub fn observe(&mut self, key: &str) -> Option<String> {
        match key.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["cycles"] => Some(self.cycles().to_string()),
            ["serial", words @ ..] => self.onchip.scif.observe(words),
            ["frames"] => Some(self.frames().to_string()),
            words => self.with_devices(|devices, now, host| {
                devices.advance(now, host);
                devices.observe(words)
            }),
        }
    }

    /// Answers the program's request in `mailbox`, or ends the run if it makes no sense.
    pub(crate) fn answer(&mut self, request: Request, mailbox: u32) {
        if let Err(problem) = self.try_answer(request, mailbox) {
            self.halt(Stop::Failed(format!("{problem}\nbacktrace:\n{}", self.backtrace())));
        }
    }

    fn try_answer(&mut self, request: Request, mailbox: u32) -> Result<(), String> {
        let damaged =
            || format!("the request at {mailbox:#010x} is not in RAM, or is over {LONGEST_REQUEST} bytes long");
        let mut words = [[0; 4]; MAILBOX_WORDS];
        self.read_memory(mailbox, words.as_flattened_mut()).then_some(()).ok_or_else(damaged)?;
        let [address, length, answer_address, room, _] = words.map(u32::from_le_bytes);
        let mut text = vec![0; length.min(LONGEST_REQUEST) as usize];
        (length <= LONGEST_REQUEST && self.read_memory(address, &mut text)).then_some(()).ok_or_else(damaged)?;
        let text = String::from_utf8_lossy(&text);
        let answer = match request {
            Request::Act => self.act(&text).map(|()| String::new()).map_err(|why| format!("act({text:?}): {why}"))?,
            Request::Observe => {
                self.observe(&text).ok_or_else(|| format!("observe({text:?}): the simulator knows no such key"))?
            }
        };
        if answer.len() > room as usize {
            return Err(format!("observe({text:?}): the answer has {} bytes, and the limit is {room}", answer.len()));
        }
        let is_written = self.write_memory(answer_address, answer.as_bytes())
            && self.write_memory(mailbox + ANSWER_LENGTH_OFFSET, &(answer.len() as u32).to_le_bytes());
        is_written.then_some(()).ok_or_else(damaged)
    }
}
