//! A whole file on its way into memory.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use core::mem;

use super::medium::{Medium, allocate};
use super::{Blocks, Buffer, Error, ErrorKind, File, Files, Host};

/// A whole file on its way into memory. Call [`is_done`](Self::is_done) at least once in each frame: a call
/// decompresses at most 32 KiB, and never waits for the drive.
#[must_use = "dropping a load cancels it"]
pub struct Load(State);

crate::describe::debug_with!(Load {});

enum State {
    Opening(String, Box<dc_gdrom::Open>, Option<Rc<dyn Host>>),
    Reading(Box<File>, Buffer),
    Done(Result<Buffer, Error>),
}

impl State {
    fn reading(path: String, blocks: Result<Blocks, ErrorKind>) -> Self {
        match blocks.and_then(|blocks| Ok((allocate(blocks.size as usize)?, blocks))) {
            Ok((buffer, mut blocks)) => {
                if !buffer.is_empty() {
                    blocks.is_ready(0);
                }
                Self::Reading(Box::new(File::new(path, blocks)), buffer)
            }
            Err(kind) => Self::Done(Err(Error::new(&path, kind))),
        }
    }

    fn step(self, may_wait: bool) -> Self {
        match self {
            Self::Opening(path, mut open, host) => {
                if !may_wait && !open.is_done() {
                    return Self::Opening(path, open, host);
                }
                let medium = Medium::choose(Some(open.wait()), host.as_deref(), &path);
                Self::reading(path, medium.map(Blocks::loose))
            }
            Self::Reading(mut file, mut buffer) => {
                let rest = &mut buffer[file.position() as usize..];
                match if may_wait { file.read(rest).map(drop) } else { file.try_read(rest).map(drop) } {
                    Ok(()) if file.position() < file.len() => Self::Reading(file, buffer),
                    outcome => Self::Done(outcome.map(|()| buffer)),
                }
            }
            done => done,
        }
    }
}

impl Load {
    pub(super) fn new(files: &Files, path: String) -> Self {
        Self(match (files.find_packed(&path), &files.disc) {
            (Some(blocks), _) => State::reading(path, Ok(blocks)),
            (None, Some(disc)) => {
                let open = Box::new(disc.start_open(&path));
                State::Opening(path, open, files.host.clone())
            }
            (None, None) => {
                let blocks = files.open_loose(&path).map(Blocks::loose);
                State::reading(path, blocks)
            }
        })
    }

    /// Does the work that is waiting, and says whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&mut self) -> bool {
        self.0 = mem::replace(&mut self.0, State::Done(Ok(Buffer::default()))).step(false);
        matches!(self.0, State::Done(_))
    }

    /// Waits for the file's bytes.
    pub fn wait(self) -> Result<Buffer, Error> {
        let mut state = self.0;
        loop {
            match state.step(true) {
                State::Done(outcome) => return outcome,
                next => state = next,
            }
        }
    }
}
