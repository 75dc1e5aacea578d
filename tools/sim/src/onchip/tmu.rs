//! The timer unit: three 32-bit counters that count down and reload.

use super::{NEVER, PERIPHERAL_CYCLE, Refusal, unmodelled};

const TOCR: u32 = 0x00;
const TSTR: u32 = 0x04;
const FIRST_CHANNEL: u32 = 0x08;
const CHANNEL_SIZE: u32 = 12;
const TCOR: u32 = 0;
const TCNT: u32 = 4;

const PRESCALER: u32 = 7;
const UNIE: u32 = 1 << 5;
const UNF: u32 = 1 << 8;
const INPUT_CAPTURE: u32 = 0xC0;

pub(super) fn width(offset: u32) -> Option<u32> {
    match offset {
        TOCR | TSTR => Some(1),
        0x10 | 0x1C | 0x28 => Some(2),
        ..0x28 => Some(4),
        _ => None,
    }
}

#[derive(Clone, Copy)]
struct Channel {
    reload: u32,
    /// The count at cycle `since`.
    count: u32,
    since: u64,
    control: u32,
    is_running: bool,
}

impl Channel {
    fn tick_shift(&self) -> u32 {
        PERIPHERAL_CYCLE.ilog2() + 2 + 2 * (self.control & PRESCALER)
    }

    fn advance(&mut self, now: u64) {
        let ticks = (now >> self.tick_shift()) - (self.since >> self.tick_shift());
        self.since = now;
        match ticks.checked_sub(u64::from(self.count) + 1) {
            _ if !self.is_running => {}
            None => self.count -= ticks as u32,
            Some(beyond) => {
                self.count = self.reload - (beyond % (u64::from(self.reload) + 1)) as u32;
                self.control |= UNF;
            }
        }
    }

    fn next_interrupt(&self) -> u64 {
        if !self.is_running || self.control & (UNIE | UNF) != UNIE {
            return NEVER;
        }
        ((self.since >> self.tick_shift()) + u64::from(self.count) + 1) << self.tick_shift()
    }
}

pub(super) struct Tmu {
    channels: [Channel; 3],
    output_control: u32,
}

impl Tmu {
    pub(super) fn new() -> Tmu {
        Tmu {
            channels: [Channel { reload: !0, count: !0, since: 0, control: 0, is_running: false }; 3],
            output_control: 0,
        }
    }

    pub(super) fn advance(&mut self, now: u64) {
        self.channels.iter_mut().for_each(|channel| channel.advance(now));
    }

    pub(super) fn next_event(&self) -> u64 {
        self.channels.iter().fold(NEVER, |time, channel| time.min(channel.next_interrupt()))
    }

    pub(super) fn is_requesting(&self, channel: usize) -> bool {
        self.channels[channel].control & (UNIE | UNF) == UNIE | UNF
    }

    fn channel(&mut self, offset: u32) -> (&mut Channel, u32) {
        let offset = offset - FIRST_CHANNEL;
        (&mut self.channels[(offset / CHANNEL_SIZE) as usize], offset % CHANNEL_SIZE)
    }

    pub(super) fn read(&mut self, offset: u32, now: u64) -> u32 {
        self.advance(now);
        match offset {
            TOCR => self.output_control,
            TSTR => self.channels.iter().rev().fold(0, |bits, channel| bits << 1 | u32::from(channel.is_running)),
            _ => match self.channel(offset) {
                (channel, TCOR) => channel.reload,
                (channel, TCNT) => channel.count,
                (channel, _) => channel.control,
            },
        }
    }

    pub(super) fn write(&mut self, offset: u32, value: u32, now: u64) -> Result<(), Refusal> {
        self.advance(now);
        match offset {
            TOCR => self.output_control = value & 1,
            TSTR => (0..3).for_each(|number| self.channels[number].is_running = value >> number & 1 != 0),
            _ => match self.channel(offset) {
                (channel, TCOR) => channel.reload = value,
                (channel, TCNT) => channel.count = value,
                _ if value & PRESCALER > 4 || value & INPUT_CAPTURE != 0 => {
                    return Err(unmodelled("a timer's external clock or input capture"));
                }
                (channel, _) => channel.control = value & 0x3F | value & channel.control & UNF,
            },
        }
        Ok(())
    }
}
