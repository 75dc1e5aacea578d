//! An operation on a card, and the frames that carry its blocks.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use dc_formats::vmu::card::Block;
use dc_hal::interrupt::Shared;
use dc_hal::time::{Duration, Instant};

use crate::card::{Blocks, Fault};
use crate::frame::{Reply, Request};
use crate::{Error, Functions};

const PHASES: u8 = 4;
const PHASE_WORDS: usize = 32;
/// How many frames in a row a card may ask to have again.
const PATIENCE: u8 = 120;
const WRITE_ATTEMPTS: u8 = 4;
const RETRY_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Read(u8),
    Write(u8),
    ReadClock,
    WriteClock,
}

#[derive(Default)]
struct Mailbox {
    order: Option<(Order, Block)>,
    answer: Option<Result<Block, Fault>>,
}

/// The operation's end of the mailbox.
pub struct Link(Arc<Shared<Mailbox>>);

impl Link {
    pub async fn exchange(&mut self, order: Order, block: &Block) -> Result<Block, Fault> {
        self.0.lock(|mailbox| mailbox.order = Some((order, *block)));
        core::future::poll_fn(|_| self.0.lock(|mailbox| mailbox.answer.take()).map_or(Poll::Pending, Poll::Ready)).await
    }
}

impl Blocks for Link {
    async fn read(&mut self, number: u8) -> Result<Block, Fault> {
        self.exchange(Order::Read(number), &[0; _]).await
    }

    async fn write(&mut self, number: u8, block: &Block) -> Result<(), Fault> {
        self.exchange(Order::Write(number), block).await.map(drop)
    }
}

pub struct Job {
    operation: Pin<Box<dyn Future<Output = ()> + Send>>,
    mailbox: Arc<Shared<Mailbox>>,
    /// Nothing, once the operation has ended.
    order: Option<(Order, Block)>,
    phase: u8,
    refusals: u8,
    failures: u8,
    paused_until: Option<Instant>,
    /// A write needs a frame's time for the flash memory, but one read may follow another at once.
    has_just_read: bool,
    pub was_interrupted: bool,
}

impl Job {
    pub fn new<F: Future<Output = ()> + Send + 'static>(operation: impl FnOnce(Link) -> F) -> Self {
        let mailbox = Arc::new(Shared::new(Mailbox::default()));
        let mut job = Self {
            operation: Box::pin(operation(Link(mailbox.clone()))),
            mailbox,
            order: None,
            phase: 0,
            refusals: 0,
            failures: 0,
            paused_until: None,
            has_just_read: false,
            was_interrupted: false,
        };
        job.resume();
        job
    }

    fn resume(&mut self) {
        // An operation that has ended leaves no order.
        let _ = self.operation.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        self.order = self.mailbox.lock(|mailbox| mailbox.order.take());
        (self.phase, self.refusals, self.failures) = (0, 0, 0);
    }

    fn answer(&mut self, answer: Result<Block, Fault>) {
        self.mailbox.lock(|mailbox| mailbox.answer = Some(answer));
        self.resume();
    }

    pub fn has_ended(&self) -> bool {
        self.order.is_none()
    }

    /// Whether the card expects this job's next frame, and no other.
    pub fn is_in_mid_block(&self) -> bool {
        self.phase > 0 || self.refusals > 0
    }

    pub fn is_reading(&self) -> bool {
        matches!(self.order, Some((Order::Read(_), _)))
    }

    pub fn can_hurry(&self) -> bool {
        self.has_just_read && self.is_reading()
    }

    pub fn request(&self, now: Instant) -> Option<Request<'_>> {
        let (order, block) = self.order.as_ref().filter(|_| self.paused_until.is_none_or(|until| now >= until))?;
        let words = block.as_chunks().0;
        Some(match *order {
            Order::Read(number) => Request::Read(Functions::STORAGE, [0, 0, 0, number]),
            Order::Write(number) if self.phase == PHASES => Request::Commit([0, PHASES, 0, number]),
            Order::Write(number) => {
                let words = &words[PHASE_WORDS * usize::from(self.phase)..][..PHASE_WORDS];
                Request::Write(Functions::STORAGE, [0, self.phase, 0, number], words)
            }
            Order::ReadClock => Request::Read(Functions::CLOCK, [0; 4]),
            Order::WriteClock => Request::Write(Functions::CLOCK, [0; 4], &words[..2]),
        })
    }

    pub fn interrupt(&mut self) {
        (self.was_interrupted, self.has_just_read) = (true, false);
        self.answer(Err(Fault::Interrupted));
    }

    pub fn receive(&mut self, reply: Reply<'_>, now: Instant) {
        let Some((order, _)) = self.order else { return };
        self.has_just_read = matches!(reply, Reply::Data(Functions::STORAGE, _));
        self.refusals = if reply == Reply::SendAgain { self.refusals + 1 } else { 0 };
        match (order, reply) {
            (Order::Read(number), Reply::Data(Functions::STORAGE, [[.., echo], words @ ..]))
                if let Ok(block) = Block::try_from(words.as_flattened())
                    && *echo == number =>
            {
                self.answer(Ok(block));
            }
            (Order::ReadClock, Reply::Data(Functions::CLOCK, words @ [_, _])) => {
                let mut block = [0; _];
                block[..8].copy_from_slice(words.as_flattened());
                self.answer(Ok(block));
            }
            (Order::Write(_), Reply::Done) if self.phase < PHASES => self.phase += 1,
            (Order::Write(_) | Order::WriteClock, Reply::Done) => self.answer(Ok([0; _])),
            (_, Reply::SendAgain) if self.refusals < PATIENCE => {}
            (_, Reply::SendAgain) => self.answer(Err(Fault::Fatal(Error::NoAnswer))),
            (_, Reply::FileError) if self.failures + 1 < WRITE_ATTEMPTS => {
                (self.phase, self.failures, self.paused_until) = (0, self.failures + 1, Some(now + RETRY_PAUSE));
            }
            (_, Reply::FileError) => self.answer(Err(Fault::Fatal(Error::Faulty))),
            (_, Reply::Refused) => self.answer(Err(Fault::Fatal(Error::Unsupported))),
            _ => self.interrupt(),
        }
    }
}
