//! Carries out GDB's commands, through `gdbstub`.
//!
//! That crate gives up for good at the first thing it does not expect, and a serial line has noise. So each packet is
//! checked first, and then gets a stub of its own.

use gdbstub::arch::Arch;
use gdbstub::common::Signal;
use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine;
use gdbstub::stub::{DisconnectReason, GdbStub};
use gdbstub::target::ext::base::{BaseOps, singlethread as base};
use gdbstub::target::ext::breakpoints as points;
use gdbstub::target::{Target, TargetError, TargetResult};

use crate::packet::{self, Buffer};
use crate::session::Orders;
use crate::{Debuggee, Registers, State, Watch, WatchKind};

const BAD_ADDRESS: u8 = 14;

/// Leaves the acknowledgement, and the answer if there is one yet, in `reply`.
pub(crate) fn obey(packet: &[u8], orders: &mut Orders, debuggee: &mut dyn Debuggee, reply: &mut Buffer) {
    reply.clear();
    let ending = interpret(packet, &mut Commands { orders, debuggee }, Reply(reply));
    let last_word: &[u8] = match ending {
        Ok(None) => return,
        Ok(Some(reason)) => {
            orders.state = if reason == DisconnectReason::Kill { State::Killed } else { State::Detached };
            if packet.starts_with(b"$k") { b"+" } else { b"+$OK#9a" }
        }
        Err(()) => b"+$E16#ac",
    };
    reply.clear();
    _ = reply.extend_from_slice(last_word);
}

fn interpret(packet: &[u8], commands: &mut Commands<'_>, reply: Reply<'_>) -> Result<Option<DisconnectReason>, ()> {
    if is_overlong_read(packet) {
        return Err(());
    }
    let mut buffer = [0; packet::LONGEST];
    let stub = GdbStub::builder(reply).with_packet_buffer(&mut buffer).build().map_err(drop)?;
    let mut stub = stub.run_state_machine(commands).map_err(drop)?;
    for &byte in packet {
        if let GdbStubStateMachine::Idle(idle) = stub {
            stub = idle.incoming_data(commands, byte).map_err(drop)?;
        }
    }
    Ok(if let GdbStubStateMachine::Disconnected(ended) = stub { Some(ended.get_reason()) } else { None })
}

/// `gdbstub` reads a long stretch in pieces, and overflows if their addresses wrap round.
fn is_overlong_read(packet: &[u8]) -> bool {
    let length = packet.strip_prefix(b"$m").and_then(|rest| rest.split(|byte| b",#".contains(byte)).nth(1));
    let length = length.and_then(|digits| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
    length.is_some_and(|length| length > packet::LONGEST as u64 / 2)
}

struct Reply<'a>(&'a mut Buffer);

impl Connection for Reply<'_> {
    type Error = ();

    fn write(&mut self, byte: u8) -> Result<(), ()> {
        self.0.push(byte).map_err(drop)
    }

    fn flush(&mut self) -> Result<(), ()> {
        Ok(())
    }
}

enum Sh4 {}

impl Arch for Sh4 {
    type Usize = u32;
    type Registers = Registers;
    type BreakpointKind = usize;
    type RegId = ();
}

struct Commands<'a> {
    orders: &'a mut Orders,
    debuggee: &'a mut dyn Debuggee,
}

impl Target for Commands<'_> {
    type Arch = Sh4;
    type Error = ();

    fn base_ops(&mut self) -> BaseOps<'_, Sh4, ()> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<points::BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn use_no_ack_mode(&self) -> bool {
        false
    }
}

impl base::SingleThreadBase for Commands<'_> {
    fn read_registers(&mut self, registers: &mut Registers) -> TargetResult<(), Self> {
        *registers = self.orders.shown(self.debuggee);
        Ok(())
    }

    fn write_registers(&mut self, registers: &Registers) -> TargetResult<(), Self> {
        let mut registers = registers.clone();
        self.orders.is_in_slot &= registers[Registers::PC] == self.orders.shown(self.debuggee)[Registers::PC];
        if self.orders.is_in_slot {
            registers.0[Registers::PC] = self.debuggee.registers().0[Registers::PC];
        }
        self.debuggee.set_registers(&registers);
        Ok(())
    }

    fn read_addrs(&mut self, address: u32, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        self.debuggee.read(address, bytes).then_some(bytes.len()).ok_or(TargetError::Errno(BAD_ADDRESS))
    }

    fn write_addrs(&mut self, address: u32, bytes: &[u8]) -> TargetResult<(), Self> {
        // GDB tries an empty write, to learn whether it may send binary data.
        (bytes.is_empty() || self.debuggee.write(address, bytes)).then_some(()).ok_or(TargetError::Errno(BAD_ADDRESS))
    }

    fn support_resume(&mut self) -> Option<base::SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl base::SingleThreadResume for Commands<'_> {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), ()> {
        self.orders.state = State::Running;
        Ok(())
    }

    fn support_single_step(&mut self) -> Option<base::SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }

    fn support_range_step(&mut self) -> Option<base::SingleThreadRangeSteppingOps<'_, Self>> {
        Some(self)
    }
}

impl base::SingleThreadSingleStep for Commands<'_> {
    fn step(&mut self, _: Option<Signal>) -> Result<(), ()> {
        base::SingleThreadRangeStepping::resume_range_step(self, 0, 0)
    }
}

impl base::SingleThreadRangeStepping for Commands<'_> {
    fn resume_range_step(&mut self, start: u32, end: u32) -> Result<(), ()> {
        (self.orders.state, self.orders.range) = (State::Stepping, start..end);
        Ok(())
    }
}

impl points::Breakpoints for Commands<'_> {
    fn support_sw_breakpoint(&mut self) -> Option<points::SwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_watchpoint(&mut self) -> Option<points::HwWatchpointOps<'_, Self>> {
        Some(self)
    }
}

impl points::SwBreakpoint for Commands<'_> {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        let breakpoints = &mut self.orders.breakpoints;
        let is_possible = address.is_multiple_of(2) && self.debuggee.can_break_at(address);
        Ok(is_possible && (breakpoints.contains(&address) || breakpoints.push(address).is_ok()))
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.orders.breakpoints.retain(|&breakpoint| breakpoint != address);
        Ok(true)
    }
}

impl points::HwWatchpoint for Commands<'_> {
    fn add_hw_watchpoint(&mut self, address: u32, length: u32, kind: points::WatchKind) -> TargetResult<bool, Self> {
        let is_possible = length > 0 && address.checked_add(length).is_some();
        Ok(is_possible && self.debuggee.add_watch(watch(address, length, kind)))
    }

    fn remove_hw_watchpoint(&mut self, address: u32, length: u32, kind: points::WatchKind) -> TargetResult<bool, Self> {
        self.debuggee.remove_watch(Some(watch(address, length, kind)));
        Ok(true)
    }
}

fn watch(address: u32, length: u32, kind: points::WatchKind) -> Watch {
    let kind = match kind {
        points::WatchKind::Write => WatchKind::Write,
        points::WatchKind::Read => WatchKind::Read,
        points::WatchKind::ReadWrite => WatchKind::ReadWrite,
    };
    Watch { address, length, kind }
}
