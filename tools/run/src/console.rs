//! One running program, whatever it runs on.

use crate::dcload::DcTool;
use crate::flycast::Flycast;
use crate::link::{Decoder, Item};
use crate::lxdream::Lxdream;
use crate::sent_screen::SentScreen;
use crate::simulator::{Simulator, window::Window};
use crate::{CrashTrace, Image, Picture, Platform, Setup};
use anyhow::Result;
use dc_sim::Symbols;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

/// dc-boot's exit codes, as they come in the `exit` message.
pub(crate) const PANIC: &str = "101";
pub(crate) const FAULT: &str = "102";

/// A program that prints without end keeps only this much of the end.
const KEPT_OUTPUT: usize = 1 << 20;

/// Adds `text` to what a program has `printed`.
pub(crate) fn keep(printed: &mut Vec<u8>, text: &[u8]) {
    printed.extend(text);
    if printed.len() > 2 * KEPT_OUTPUT {
        printed.drain(..printed.len() - KEPT_OUTPUT);
    }
}

pub(crate) enum Event {
    /// Bytes on the console link. From a [`Console`], only the text among them.
    Sent(Vec<u8>),
    /// A control message on the link. Only a [`Console`] gives these.
    Message { key: String, value: String },
    /// A frame has ended.
    Frame,
    /// Nothing happened for a moment, and the caller may want to look at the clock.
    Waiting,
    /// The user closed the window.
    Closed,
    /// The machine cannot go on, because of something that the program did.
    Stopped(String),
}

pub(crate) trait Machine {
    /// Runs until something happens, and never for long.
    fn advance(&mut self) -> Result<Event>;
    /// What the screen shows.
    fn picture(&mut self) -> Result<Picture>;
    /// Where the program is, if the machine can tell.
    fn backtrace(&self) -> Option<String> {
        None
    }
    /// Switches off and saves what outlives the run. Gives a complaint if the program left something half done.
    fn finish(self: Box<Self>) -> Result<Option<String>>;
}

pub(crate) struct Console {
    machine: Box<dyn Machine>,
    decoder: Decoder,
    decoded: VecDeque<Item>,
    elf: Option<PathBuf>,
    sent_screen: SentScreen,
}

impl Console {
    pub(crate) fn start(image: &Image, setup: &Setup, window: Option<Arc<Window>>) -> Result<Self> {
        let machine: Box<dyn Machine> = match setup.platform {
            Platform::Flycast => Box::new(Flycast::start(image, setup)?),
            Platform::Lxdream => Box::new(Lxdream::start(image, setup)?),
            Platform::Console => Box::new(DcTool::start(image, setup)?),
            Platform::Simulator => Box::new(Simulator::start(image, setup, window)?),
        };
        let elf = image.elf().map(PathBuf::from);
        Ok(Self {
            machine,
            decoder: Decoder::default(),
            decoded: VecDeque::new(),
            elf,
            sent_screen: SentScreen::default(),
        })
    }

    pub(crate) fn advance(&mut self) -> Result<Event> {
        loop {
            match self.decoded.pop_front() {
                Some(Item::Text(text)) => return Ok(Event::Sent(text)),
                Some(Item::Message { key, value }) => {
                    self.sent_screen.notice(&key, &value);
                    return Ok(Event::Message { key, value });
                }
                None => match self.machine.advance()? {
                    Event::Sent(bytes) => self.decoded.extend(self.decoder.feed(&bytes)),
                    Event::Message { key, value } => self.decoded.push_back(Item::Message { key, value }),
                    event => return Ok(event),
                },
            }
        }
    }

    /// Text that looked like the start of a message when the run ended.
    pub(crate) fn last_text(&mut self) -> Vec<u8> {
        self.decoder.finish()
    }

    pub(crate) fn picture(&mut self) -> Result<Picture> {
        self.sent_screen.picture().unwrap_or_else(|| self.machine.picture())
    }

    pub(crate) fn backtrace(&self) -> Option<String> {
        self.machine.backtrace()
    }

    /// The functions and lines of the crash whose report ends `output`.
    pub(crate) fn locate_fault(&self, output: &str) -> Option<String> {
        let trace = CrashTrace::find_all(output).pop()?;
        let Some(elf) = &self.elf else {
            return Some("the disc has no ELF beside it; `cargo dc symbolize --elf FILE` reads the backtrace".into());
        };
        let described = Symbols::load(elf).map_err(Into::into).and_then(|symbols| trace.describe(&symbols));
        Some(described.unwrap_or_else(|error| format!("no backtrace from {}: {error}", elf.display())))
    }

    pub(crate) fn finish(self) -> Result<Option<String>> {
        self.machine.finish()
    }
}
