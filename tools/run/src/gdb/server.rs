//! The simulator's own GDB server, which needs nothing in the program.

use super::Gdb;
use super::connection::Connection;
use anyhow::Result;
use dc_gdb::{Debuggee, Registers, Session, Signal, State, Watch};
use dc_sim::{Event, Machine, Stop};

const PANIC: i32 = 101;
const FAULT: i32 = 102;
const BROKEN_RULE: u8 = 103;

pub(crate) struct Server {
    connection: Connection,
    session: Box<Session>,
    has_shown_crash: bool,
}

struct Simulated<'a> {
    machine: &'a mut Machine,
    connection: &'a mut Connection,
}

impl Server {
    pub(crate) fn open(gdb: &Gdb) -> Result<Self> {
        let connection = Connection::open(gdb)?;
        connection.announce();
        Ok(Self { connection, session: Box::default(), has_shown_crash: false })
    }

    /// Whether a crashed program is being kept for GDB to look at.
    pub(crate) fn is_holding_crash(&self) -> bool {
        self.has_shown_crash && self.session.state() == State::Stopped
    }

    /// Does as [`Machine::run`], so far as GDB allows. `None` means that GDB has killed the program.
    pub(crate) fn run(&mut self, machine: &mut Machine, limit: u64) -> Option<Event> {
        let session = &mut self.session;
        let input = self.connection.receive(session.state() == State::Stopped);
        let program = &mut Simulated { machine, connection: &mut self.connection };
        input.into_iter().for_each(|byte| session.receive(byte, program));
        match session.state() {
            State::Killed => return self.has_shown_crash.then(|| program.machine.run(limit)),
            State::Stopped => return Some(Event::Paused),
            State::Stepping => program.machine.break_after_step(),
            State::Running | State::Detached => program.machine.break_at(session.breakpoints()),
        }
        let event = program.machine.run(limit);
        let pause = program.machine.take_pause();
        let Event::Stopped(stop) = &event else {
            pause.into_iter().for_each(|stop| session.report(stop, program));
            return Some(event);
        };
        let (code, signal) = match *stop {
            Stop::Exit(PANIC) => (PANIC as u8, Some(Signal::SIGABRT)),
            Stop::Exit(FAULT) => (FAULT as u8, Some(Signal::SIGSEGV)),
            Stop::Exit(code) => (u8::try_from(code).unwrap_or(u8::MAX), None),
            _ => (BROKEN_RULE, Some(Signal::SIGBUS)),
        };
        let Some(signal) = signal.filter(|_| session.is_awaited() && !self.has_shown_crash) else {
            session.exit(code, program);
            return Some(event);
        };
        if code == BROKEN_RULE {
            let report = stop.to_string();
            session.print(format!("{}\n", report.split("\nbacktrace:").next().unwrap_or_default()).as_bytes(), program);
        }
        session.report(dc_gdb::Stop::Signal(signal), program);
        self.has_shown_crash = true;
        Some(Event::Paused)
    }
}

impl Debuggee for Simulated<'_> {
    fn send(&mut self, bytes: &[u8]) {
        self.connection.send(bytes);
    }

    fn registers(&self) -> Registers {
        self.machine.registers()
    }

    fn set_registers(&mut self, registers: &Registers) {
        self.machine.set_registers(registers);
    }

    fn read(&self, address: u32, bytes: &mut [u8]) -> bool {
        self.machine.read_memory(address, bytes)
    }

    fn write(&mut self, address: u32, bytes: &[u8]) -> bool {
        self.read(address, &mut bytes.to_vec()) && self.machine.write_memory(address, bytes)
    }

    fn can_break_at(&self, address: u32) -> bool {
        self.read(address, &mut [0; 2])
    }

    fn add_watch(&mut self, watch: Watch) -> bool {
        let is_possible = watch.length <= 16 << 20;
        self.machine.watches_mut().extend(is_possible.then_some(watch));
        is_possible
    }

    fn remove_watch(&mut self, watch: Option<Watch>) {
        self.machine.watches_mut().retain(|&other| watch.is_some_and(|watch| watch != other));
    }
}
