//! One program's conversation with GDB, or with several in turn.

use core::ops::Range;

use heapless::Vec;

use crate::packet::{self, Buffer, Piece, Reader, Writer};
use crate::{Debuggee, Registers, Signal, Watch, WatchKind, commands, instruction};

/// GDB counts each inlined copy of a line as one.
pub const MOST_BREAKPOINTS: usize = 128;

const CONTROL_C: u8 = 3;

/// What the program should be doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Nothing: GDB has the word.
    Stopped,
    /// Running to a breakpoint or a watchpoint.
    Running,
    /// Running one instruction with its delay slot, whatever breakpoints it has.
    Stepping,
    /// Running on its own, until GDB comes back.
    Detached,
    /// Ending.
    Killed,
}

/// Why the program has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// It has done the step.
    Stepped,
    /// It is about to run an instruction that has a breakpoint, or whose delay slot has.
    Breakpoint,
    /// It has touched what this watches.
    Watch(Watch),
    /// It has crashed, or was interrupted.
    Signal(Signal),
}

/// What GDB's commands change.
pub(crate) struct Orders {
    pub state: State,
    pub breakpoints: Vec<u32, MOST_BREAKPOINTS>,
    /// Stepping goes on, with no word to GDB, while the program is here.
    pub range: Range<u32>,
    /// The processor cannot stop in a delay slot. It stops at the branch, and GDB is shown the slot's address.
    pub is_in_slot: bool,
}

/// The protocol's state. It starts out [`State::Stopped`], waiting for GDB.
pub struct Session {
    reader: Reader,
    /// The last thing that was sent, which GDB may ask for again.
    reply: Buffer,
    orders: Orders,
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl core::fmt::Debug for Session {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Session").field("state", &self.state()).finish_non_exhaustive()
    }
}

impl Session {
    /// A session that GDB has not joined yet.
    pub const fn new() -> Self {
        let orders = Orders { state: State::Stopped, breakpoints: Vec::new(), range: 0..0, is_in_slot: false };
        Self { reader: Reader::new(), reply: Vec::new(), orders }
    }

    /// What the program should be doing.
    pub fn state(&self) -> State {
        self.orders.state
    }

    /// Whether GDB is waiting to hear what becomes of the program.
    pub fn is_awaited(&self) -> bool {
        matches!(self.state(), State::Running | State::Stepping)
    }

    /// Where a running program must stop.
    pub fn breakpoints(&self) -> &[u32] {
        &self.orders.breakpoints
    }

    /// Takes a byte from GDB. The program must be between instructions.
    pub fn receive(&mut self, byte: u8, debuggee: &mut dyn Debuggee) {
        match (self.reader.feed(byte), byte) {
            (Piece::Loose, CONTROL_C) => self.report(Stop::Signal(Signal::SIGINT), debuggee),
            (Piece::Loose, b'-') => debuggee.send(self.reply.strip_prefix(b"+").unwrap_or(&self.reply)),
            (Piece::Loose, _) => {}
            // Only a GDB that has just connected sends packets to a running program.
            (Piece::Partial, _) => self.orders.state = State::Stopped,
            (Piece::Damaged, _) => debuggee.send(b"-"),
            (Piece::Complete, _) => self.obey(debuggee),
        }
    }

    fn obey(&mut self, debuggee: &mut dyn Debuggee) {
        if self.reader.body().starts_with(b"qSupported") {
            self.forget_points(debuggee);
        }
        commands::obey(self.reader.packet(), &mut self.orders, debuggee, &mut self.reply);
        debuggee.send(&self.reply);
        match self.state() {
            State::Stopped => {}
            State::Detached | State::Killed => self.forget_points(debuggee),
            State::Running | State::Stepping => {
                let was_in_slot = core::mem::take(&mut self.orders.is_in_slot);
                if self.state() == State::Stepping && !was_in_slot && self.breaks_in_slot(debuggee) {
                    self.tell(Stop::Breakpoint, true, debuggee);
                }
            }
        }
    }

    /// Lets the program go, because the line to GDB has.
    pub fn detach(&mut self, debuggee: &mut dyn Debuggee) {
        self.forget_points(debuggee);
        self.orders.state = State::Detached;
    }

    fn forget_points(&mut self, debuggee: &mut dyn Debuggee) {
        self.orders.breakpoints.clear();
        self.orders.is_in_slot = false;
        debuggee.remove_watch(None);
    }

    fn breaks_at(&self, address: u32) -> bool {
        // Code also runs through the uncached area.
        self.breakpoints().iter().any(|breakpoint| (breakpoint ^ address) << 3 == 0)
    }

    fn breaks_in_slot(&self, debuggee: &dyn Debuggee) -> bool {
        let (pc, mut opcode) = (debuggee.registers()[Registers::PC], [0; 2]);
        self.breaks_at(pc.wrapping_add(2))
            && debuggee.read(pc, &mut opcode)
            && instruction::has_delay_slot(u16::from_le_bytes(opcode))
    }

    /// Says that the program has stopped. The state may stay [`State::Stepping`], for another step.
    pub fn report(&mut self, stop: Stop, debuggee: &mut dyn Debuggee) {
        if !self.is_awaited() {
            return;
        }
        let pc = debuggee.registers()[Registers::PC];
        let is_in_range = stop == Stop::Stepped && self.orders.range.contains(&pc);
        if !is_in_range && stop != Stop::Breakpoint {
            self.tell(stop, false, debuggee);
        } else if self.breaks_at(pc) {
            self.tell(Stop::Breakpoint, false, debuggee);
        } else if self.breaks_in_slot(debuggee) {
            self.tell(Stop::Breakpoint, true, debuggee);
        } else if !is_in_range {
            self.tell(Stop::Signal(Signal::SIGTRAP), false, debuggee);
        }
    }

    fn tell(&mut self, stop: Stop, is_in_slot: bool, debuggee: &mut dyn Debuggee) {
        (self.orders.state, self.orders.is_in_slot) = (State::Stopped, is_in_slot);
        let signal = if let Stop::Signal(signal) = stop { signal } else { Signal::SIGTRAP };
        let mut reply = Writer::start(&mut self.reply, b"T").hex(&[signal.0]);
        match stop {
            Stop::Breakpoint => reply = reply.text(b"swbreak:;"),
            Stop::Watch(Watch { address, kind, .. }) => {
                let name: &[u8] = match kind {
                    WatchKind::Write => b"watch:",
                    WatchKind::Read => b"rwatch:",
                    WatchKind::ReadWrite => b"awatch:",
                };
                reply = reply.text(name).hex(&address.to_be_bytes()).text(b";");
            }
            Stop::Stepped | Stop::Signal(_) => {}
        }
        // With these GDB seldom asks for all the registers, which take 80 ms at 57,600 baud.
        let registers = self.orders.shown(debuggee);
        for number in [Registers::SP, Registers::PC, Registers::PR] {
            reply = reply.hex(&[number as u8]).text(b":").hex(&registers[number].to_le_bytes()).text(b";");
        }
        debuggee.send(reply.finish());
    }

    /// Shows text in GDB, if it is [awaiting](Self::is_awaited) the program.
    pub fn print(&mut self, text: &[u8], debuggee: &mut dyn Debuggee) {
        if self.is_awaited() {
            for piece in text.chunks(packet::LONGEST / 4) {
                debuggee.send(Writer::start(&mut self.reply, b"O").hex(piece).finish());
            }
        }
    }

    /// Says that the program has ended, and lets it go.
    pub fn exit(&mut self, code: u8, debuggee: &mut dyn Debuggee) {
        if self.is_awaited() {
            debuggee.send(Writer::start(&mut self.reply, b"W").hex(&[code]).finish());
        }
        self.detach(debuggee);
    }
}

impl Orders {
    /// The registers as GDB sees them.
    pub fn shown(&self, debuggee: &dyn Debuggee) -> Registers {
        let mut registers = debuggee.registers();
        registers.0[Registers::PC] = Some(registers[Registers::PC].wrapping_add(2 * u32::from(self.is_in_slot)));
        registers
    }
}
