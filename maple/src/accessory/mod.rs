//! What is in one slot, and what is waiting to be sent to it.

mod job;
mod signal;

use dc_hal::time::Instant;
pub use job::{Job, Link, Order};
use signal::Signal;

use crate::device::Identity;
use crate::edges::Edges;
use crate::frame::{Reply, Request, Word};
use crate::{DeviceInfo, Functions, VmuButtons};

const MOTOR_OFF: Word = [0x10, 0, 0, 0];
/// How often a request that is not vital is sent without an answer.
const ATTEMPTS: u8 = 3;

/// One transfer.
pub struct Round {
    pub now: Instant,
    /// It comes between two frames, and only reads from a card.
    pub is_extra: bool,
    /// The driver is stopping: it finishes a block that is half written, and silences everything.
    pub is_closing: bool,
    /// A block takes 6 ms, so one card at a time is read, lest the controllers wait.
    pub may_read: bool,
    /// A job on this port has been interrupted, and a motor's commands may be why.
    pub holds_rumble: bool,
}

#[derive(Clone, Copy)]
enum Asked {
    Identity,
    Job,
    Motor,
    Beeper,
    Screen,
}

pub struct Accessory {
    pub identity: Identity,
    pub job: Option<Job>,
    pub motor: Signal,
    pub beeper: Signal,
    pub watches_buttons: bool,
    pub buttons: Edges<VmuButtons>,
    picture: Option<[Word; 48]>,
    /// How often each is still to be sent.
    picture_attempts: u8,
    identity_attempts: u8,
    /// Between a job's blocks, one other command may go out.
    is_jobs_turn: bool,
}

impl Accessory {
    fn new(info: DeviceInfo) -> Self {
        Self {
            identity: Identity::new(info),
            job: None,
            motor: Signal::new(MOTOR_OFF),
            beeper: Signal::new([0; 4]),
            watches_buttons: false,
            buttons: Edges::default(),
            picture: None,
            picture_attempts: 0,
            identity_attempts: 0,
            is_jobs_turn: false,
        }
    }

    pub fn show(&mut self, picture: [Word; 48]) {
        if self.picture.replace(picture) != Some(picture) {
            self.picture_attempts = ATTEMPTS;
        }
    }

    fn ask(&mut self, round: &mut Round, send: &mut dyn FnMut(Request<'_>)) -> Option<Asked> {
        if round.is_closing {
            self.job.take_if(|job| !job.is_in_mid_block());
            self.beeper.stop();
            (self.identity_attempts, self.picture_attempts, self.watches_buttons) = (0, 0, false);
        }
        if round.is_closing || round.holds_rumble {
            self.motor.stop();
        }
        let job_goes_first = self.job.as_ref().is_some_and(|job| job.is_in_mid_block() || self.is_jobs_turn);
        if !round.is_extra
            && !job_goes_first
            && let Some(asked) = self.ask_other(round.now, send)
        {
            self.is_jobs_turn = true;
            return Some(asked);
        }
        let job = self.job.as_ref().filter(|job| !round.is_extra || job.can_hurry())?;
        if job.is_reading() && !core::mem::take(&mut round.may_read) {
            return None;
        }
        job.ask(round.now, send).then_some(())?;
        self.is_jobs_turn = false;
        Some(Asked::Job)
    }

    fn ask_other(&mut self, now: Instant, send: &mut dyn FnMut(Request<'_>)) -> Option<Asked> {
        let (asked, request) = if let Some(effect) = self.motor.next(now) {
            (Asked::Motor, Request::SetCondition(Functions::RUMBLE, effect))
        } else if let Some(left) = self.identity_attempts.checked_sub(1) {
            self.identity_attempts = left;
            (Asked::Identity, Request::DeviceInfo)
        } else if let Some(tone) = self.beeper.next(now) {
            (Asked::Beeper, Request::SetCondition(Functions::CLOCK, tone))
        } else {
            self.picture_attempts = self.picture_attempts.checked_sub(1)?;
            (Asked::Screen, Request::Write(Functions::SCREEN, [0; 4], self.picture.as_ref()?))
        };
        send(request);
        Some(asked)
    }
}

#[derive(Default)]
pub struct SlotState {
    pub accessory: Option<Accessory>,
    is_occupied: bool,
    /// What the next reply answers. Any other is about the VMU's buttons.
    asked: Option<Asked>,
    /// The game may draw another while this one is on its way.
    sent_picture: Option<[Word; 48]>,
}

impl SlotState {
    pub fn set_occupied(&mut self, is_occupied: bool) {
        self.is_occupied = is_occupied;
        if !is_occupied {
            self.accessory = None;
        }
    }

    /// The port has been silent, so the accessory may have lost power, or be another.
    pub fn lose_contact(&mut self) {
        let Some(accessory) = &mut self.accessory else { return };
        (accessory.identity_attempts, accessory.picture_attempts) = (1, ATTEMPTS);
        if let Some(job) = &mut accessory.job {
            job.interrupt();
            self.asked = None;
        }
        accessory.job.take_if(|job| job.has_ended());
    }

    pub fn ask(&mut self, round: &mut Round, send: &mut dyn FnMut(Request<'_>)) {
        self.asked = None;
        if let Some(accessory) = &mut self.accessory {
            self.asked = accessory.ask(round, send);
            self.sent_picture = accessory.picture;
            if accessory.watches_buttons && accessory.job.is_none() && !round.is_extra {
                send(Request::Condition(Functions::CLOCK));
            }
        } else if self.is_occupied && !round.is_extra && !round.is_closing {
            self.asked = Some(Asked::Identity);
            send(Request::DeviceInfo);
        }
    }

    pub fn receive(&mut self, reply: Reply<'_>, now: Instant) {
        let asked = self.asked.take();
        if let (Some(Asked::Identity), Reply::DeviceInfo(data)) = (asked, reply)
            && let Some(info) = DeviceInfo::parse(data).filter(|_| self.is_occupied)
            && self.accessory.as_ref().is_none_or(|known| known.identity.info != info)
        {
            self.accessory = Some(Accessory::new(info));
        }
        let Some(accessory) = &mut self.accessory else { return };
        match (asked, reply) {
            (Some(Asked::Job), _) => {
                accessory.job.iter_mut().for_each(|job| job.receive(reply, now));
                accessory.job.take_if(|job| job.has_ended());
            }
            (Some(Asked::Motor), Reply::Done) => accessory.motor.acknowledge(),
            (Some(Asked::Motor), Reply::Refused) => self.accessory = None,
            (Some(Asked::Beeper), Reply::Done) => accessory.beeper.acknowledge(),
            (Some(Asked::Screen), Reply::Done) if self.sent_picture == accessory.picture => {
                accessory.picture_attempts = 0;
            }
            (Some(Asked::Screen), Reply::SendAgain) => accessory.picture_attempts = ATTEMPTS,
            (None, Reply::Data(Functions::CLOCK, [[raw, ..]])) => {
                accessory.buttons.update(VmuButtons::from_bits_retain(!raw));
            }
            _ => {}
        }
    }
}
