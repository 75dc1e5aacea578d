//! An operation on a card, and the frames that carry its blocks.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use dc_formats::vmu::card::Block;
use dc_hal::interrupt::Shared;
use dc_hal::time::{Duration, Instant};

use crate::card::{Blocks, Fault};
use crate::frame::{Reply, Request, Word};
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

struct Mailbox {
    order: Option<Order>,
    /// What is to be written, or has been read.
    block: Block,
    answer: Option<Result<(), Fault>>,
}

/// The operation's end of the mailbox.
pub struct Link(Arc<Shared<Mailbox>>);

impl Link {
    pub async fn exchange(&mut self, order: Order, written: &[u8], read: &mut [u8]) -> Result<(), Fault> {
        self.0.lock(|mailbox| {
            mailbox.order = Some(order);
            mailbox.block[..written.len()].copy_from_slice(written);
        });
        let answer =
            |_: &mut Context<'_>| self.0.lock(|mailbox| mailbox.answer.take()).map_or(Poll::Pending, Poll::Ready);
        core::future::poll_fn(answer).await?;
        self.0.lock(|mailbox| read.copy_from_slice(&mailbox.block[..read.len()]));
        Ok(())
    }
}

impl Blocks for Link {
    async fn read(&mut self, number: u8, block: &mut Block) -> Result<(), Fault> {
        self.exchange(Order::Read(number), &[], block).await
    }

    async fn write(&mut self, number: u8, block: &Block) -> Result<(), Fault> {
        self.exchange(Order::Write(number), block, &mut []).await
    }
}

pub struct Job {
    operation: Pin<Box<dyn Future<Output = ()> + Send>>,
    mailbox: Arc<Shared<Mailbox>>,
    /// Nothing, once the operation has ended.
    order: Option<Order>,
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
        let mailbox = Arc::new(Shared::new(Mailbox { order: None, block: [0; _], answer: None }));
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

    fn answer(&mut self, answer: Result<&[Word], Fault>) {
        self.mailbox.lock(|mailbox| {
            let store = |words: &[Word]| mailbox.block[..size_of_val(words)].copy_from_slice(words.as_flattened());
            mailbox.answer = Some(answer.map(store));
        });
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
        matches!(self.order, Some(Order::Read(_)))
    }

    pub fn can_hurry(&self) -> bool {
        self.has_just_read && self.is_reading()
    }

    /// Gives whether there was anything to send.
    pub fn ask(&self, now: Instant, send: &mut dyn FnMut(Request<'_>)) -> bool {
        let order = self.order.filter(|_| self.paused_until.is_none_or(|until| now >= until));
        order.map(|order| self.mailbox.lock(|mailbox| send(self.request(order, mailbox.block.as_chunks().0)))).is_some()
    }

    fn request<'a>(&self, order: Order, words: &'a [Word]) -> Request<'a> {
        match order {
            Order::Read(number) => Request::Read(Functions::STORAGE, [0, 0, 0, number]),
            Order::Write(number) if self.phase == PHASES => Request::Commit([0, PHASES, 0, number]),
            Order::Write(number) => {
                let words = &words[PHASE_WORDS * usize::from(self.phase)..][..PHASE_WORDS];
                Request::Write(Functions::STORAGE, [0, self.phase, 0, number], words)
            }
            Order::ReadClock => Request::Read(Functions::CLOCK, [0; 4]),
            Order::WriteClock => Request::Write(Functions::CLOCK, [0; 4], &words[..2]),
        }
    }

    pub fn interrupt(&mut self) {
        (self.was_interrupted, self.has_just_read) = (true, false);
        self.answer(Err(Fault::Interrupted));
    }

    pub fn receive(&mut self, reply: Reply<'_>, now: Instant) {
        let Some(order) = self.order else { return };
        self.has_just_read = matches!(reply, Reply::Data(Functions::STORAGE, _));
        self.refusals = if reply == Reply::SendAgain { self.refusals + 1 } else { 0 };
        match (order, reply) {
            (Order::Read(number), Reply::Data(Functions::STORAGE, [[.., echo], words @ ..]))
                if size_of_val(words) == size_of::<Block>() && *echo == number =>
            {
                self.answer(Ok(words));
            }
            (Order::ReadClock, Reply::Data(Functions::CLOCK, words @ [_, _])) => self.answer(Ok(words)),
            (Order::Write(_), Reply::Done) if self.phase < PHASES => self.phase += 1,
            (Order::Write(_) | Order::WriteClock, Reply::Done) => self.answer(Ok(&[])),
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
