//! The whole console, and the loop that interleaves its processor with everything else.

use std::fmt;
use std::path::PathBuf;

use crate::console::{Console, Frame};
use crate::cpu::{Decoder, Exception, Freeze, Handler, Pipeline, Registers, Select, sr};
use crate::debug::Debugger;
use crate::devices::{Devices, Host, Report, Setup};
use crate::memory::{Memory, Mmu, StoreQueues};
use crate::onchip::{Counts, DmaHost, OnChip, Request};
use crate::profile::Profiler;
use crate::waiting::Waiting;
use crate::{Cable, Error, Event, InputScript, Pad, Picture, Rule, Stop, Symbols, Violation};

/// The processor's cycles in a second.
pub const CLOCK_HZ: u64 = 199_499_520;

/// Cycles between tests for an idle loop.
const IDLE_TEST_INTERVAL: u64 = 8_000;

/// How to set up a [`Machine`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The rules that are switched off. The machine then does what a console would.
    pub allowed: Vec<Rule>,
    /// The video cable.
    pub cable: Cable,
    /// The region and the settings in flash memory.
    pub locale: crate::Locale,
    /// The dcload that the program finds below it, if any.
    pub loader: Option<crate::LoaderKind>,
    /// Presses, plugs and unplugs.
    pub input: InputScript,
    /// The file of the VMU in slot A1. Without one the card is blank, and lost at the end.
    pub vmu: Option<PathBuf>,
    /// An ELF that describes the program on a disc, for backtraces and profiles.
    pub symbols: Option<PathBuf>,
    /// Whether to collect a [`Profile`](crate::Profile).
    pub profile: bool,
    /// Picks the garbage in RAM and the registers.
    pub seed: u32,
    /// Whether to skip the rounds of loops that only wait. On by default.
    pub skip_waits: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            allowed: Vec::new(),
            cable: Cable::default(),
            locale: crate::Locale::default(),
            loader: None,
            input: InputScript::default(),
            vmu: None,
            symbols: None,
            profile: false,
            seed: 0,
            skip_waits: true,
        }
    }
}

/// A console with a program in it.
pub struct Machine {
    pub(crate) cpu: Registers,
    pub(crate) decoder: Decoder,
    pub(crate) pipeline: Pipeline,
    pub(crate) memory: Box<Memory>,
    pub(crate) mmu: Mmu,
    pub(crate) store_queues: StoreQueues,
    pub(crate) onchip: OnChip,
    pub(crate) devices: Devices,
    pub(crate) loader: Option<crate::loader::Loader>,

    pub(crate) in_slot: bool,
    /// From an `rte` until the end of its delay slot.
    pub(crate) is_returning: bool,
    pub(crate) is_asleep: bool,
    pub(crate) exception: Option<Exception>,
    pub(crate) select: Option<Select>,
    pub(crate) handlers: Vec<Handler>,
    /// The most urgent interrupt, masked or not, and the pins' level that went into it.
    pub(crate) request: Option<Request>,
    irl: u8,
    pub(crate) needs_attention: bool,
    /// When the interpreter is next due to stop.
    deadline: u64,
    next_idle_test: u64,

    /// How often each `Op` has run.
    pub(crate) executed: [u64; 256],
    pub(crate) counts: Counts,
    pub(crate) waiting: Waiting,
    pub(crate) skips_waits: bool,
    pub(crate) profiler: Option<Box<Profiler>>,
    pub(crate) symbols: Symbols,
    pub(crate) debugger: Debugger,
    pub(crate) notices: Vec<String>,
    pub(crate) stop: Option<Stop>,
    allowed: Vec<Rule>,
    console: Console,
    has_message: bool,
    frames_reported: u64,

    /// Stands in for the address map when single instructions are tested.
    #[cfg(test)]
    pub(crate) flat_memory: Option<crate::cpu::FlatMemory>,
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Machine").field("cycles", &self.cycles()).field("stop", &self.stop).finish_non_exhaustive()
    }
}

impl Machine {
    /// A machine with nothing but garbage in it.
    pub(crate) fn new(options: Options, disc: Option<dc_disc::Image>, symbols: Symbols) -> Result<Machine, Error> {
        let Options { allowed, cable, input, vmu, profile, seed, skip_waits, .. } = options;
        let devices = Devices::new(Setup { cable, locale: options.locale, disc, input, vmu }).map_err(Error)?;
        Ok(Machine {
            cpu: Registers::garbage(seed),
            decoder: Decoder::new(),
            pipeline: Pipeline::new(),
            memory: Box::new(Memory::new(seed)),
            mmu: Mmu::new(),
            store_queues: StoreQueues::new(seed),
            onchip: OnChip::new(cable),
            irl: devices.irl(),
            devices,
            loader: options.loader.map(crate::loader::Loader::new),
            in_slot: false,
            is_returning: false,
            is_asleep: false,
            exception: None,
            select: None,
            handlers: Vec::new(),
            request: None,
            needs_attention: false,
            deadline: 0,
            next_idle_test: IDLE_TEST_INTERVAL,
            executed: [0; 256],
            counts: Counts::default(),
            waiting: Waiting::default(),
            skips_waits: skip_waits,
            profiler: profile.then(Box::default),
            symbols,
            debugger: Debugger::default(),
            notices: Vec::new(),
            stop: None,
            allowed,
            console: Console::default(),
            has_message: false,
            frames_reported: 0,
            #[cfg(test)]
            flat_memory: None,
        })
    }

    /// Runs until something happens, or [`Machine::cycles`] has reached `limit`.
    pub fn run(&mut self, limit: u64) -> Event {
        loop {
            if self.stop.is_none() {
                if self.debugger.pause.is_some() {
                    return Event::Paused;
                }
                self.service();
            }
            if let Some(stop) = &self.stop {
                self.onchip.scif.drain();
                self.console.output.append(&mut self.onchip.scif.to_host);
                return Event::Stopped(stop.clone());
            } else if std::mem::take(&mut self.has_message) {
                return Event::Message;
            } else if self.frames_reported < self.frames() {
                self.frames_reported += 1;
                return Event::Frame;
            } else if self.cycles() >= limit {
                return Event::Paused;
            }
            self.deadline = self.next_event().min(limit);
            if self.is_asleep {
                self.pipeline.freeze_until(Freeze::Sleep, self.deadline);
            } else if self.debugger.follows_instructions() {
                self.interpret_for_debugger(self.deadline);
            } else if self.cycles() >= self.next_idle_test {
                self.next_idle_test = self.cycles() + IDLE_TEST_INTERVAL;
                self.skip_idle_loop(self.deadline);
            } else {
                let next_sample = self.sample_profile();
                self.interpret(self.deadline.min(self.next_idle_test).min(next_sample));
            }
        }
    }

    /// Everything that happens between instructions.
    fn service(&mut self) {
        if let Some(select) = self.select.take() {
            self.finish_select(select);
        }
        if std::mem::take(&mut self.is_returning) {
            self.finish_return();
        }
        // A fault in the same instruction comes first, and blocks the break.
        if std::mem::take(&mut self.onchip.breaks.is_pending) && self.cpu.sr & sr::BL == 0 {
            self.enter_exception(Exception::UserBreak, self.cpu.pc);
        }
        if self.next_event() <= self.cycles() {
            self.advance_onchip();
            self.with_devices(|devices, now, host| devices.advance(now, host));
        }
        self.collect_console();
        self.follow_serial_script();
        self.irl = self.devices.irl();
        self.request = self.onchip.request(self.irl);
        if let Some(request) = self.request
            && request.priority > (self.cpu.sr & sr::IMASK) >> 4
            && (self.cpu.sr & sr::BL == 0 || self.is_asleep)
            && self.stop.is_none()
        {
            self.is_asleep = false;
            self.enter_interrupt(request.code);
        }
        self.needs_attention = false;
    }

    fn collect_console(&mut self) {
        for byte in std::mem::take(&mut self.onchip.scif.to_host) {
            self.devices.hear(byte);
            match self.console.receive(byte) {
                Some(Frame::Exit(code)) => match &mut self.loader {
                    Some(loader) => loader.exit_code = Some(code),
                    None => self.exit(code),
                },
                Some(Frame::Request(request, mailbox)) => self.answer(request, mailbox),
                Some(Frame::Other) => self.has_message = true,
                None => {}
            }
        }
    }

    pub(crate) fn next_event(&self) -> u64 {
        self.devices.next_event().min(self.onchip.next_event())
    }

    /// Makes the interpreter stop after the present instruction.
    pub(crate) fn attend(&mut self) {
        self.needs_attention = true;
        self.pipeline.set_deadline(0);
    }

    #[inline(always)]
    pub(crate) fn with_devices<T>(&mut self, action: impl FnOnce(&mut Devices, u64, &mut dyn Host) -> T) -> T {
        let mut host = DmaHost { memory: &mut self.memory, dmac: &mut self.onchip.dmac };
        let result = action(&mut self.devices, self.pipeline.now(), &mut host);
        if self.devices.next_event() < self.deadline || self.devices.irl() != self.irl {
            self.attend();
        }
        self.collect_reports();
        result
    }

    #[inline(always)]
    pub(crate) fn collect_reports(&mut self) {
        if self.devices.has_reports() || !self.memory.broken.is_empty() {
            self.act_on_reports();
        }
    }

    #[cold]
    fn act_on_reports(&mut self) {
        let broken = std::mem::take(&mut self.memory.broken).into_iter().map(Report::Broken);
        for report in broken.chain(self.devices.take_reports()) {
            match report {
                Report::Broken(Violation { rule, detail }) => self.broke(rule, format_args!("{detail}")),
                Report::Failed(message) => self.halt(Stop::Failed(message)),
            }
        }
    }

    pub(crate) fn enforces(&self, rule: Rule) -> bool {
        !self.allowed.contains(&rule)
    }

    /// Ends the run once the instruction has finished, unless the rule is switched off.
    #[cold]
    pub(crate) fn broke(&mut self, rule: Rule, detail: fmt::Arguments<'_>) {
        if self.enforces(rule) {
            self.insist(rule, detail);
        }
    }

    /// Ends the run whether or not the rule is switched off, as there is no way to go on.
    #[cold]
    pub(crate) fn insist(&mut self, rule: Rule, detail: fmt::Arguments<'_>) {
        if self.stop.is_none() {
            let violation = Violation { rule, detail: detail.to_string() };
            self.debugger.culprit = Some(self.cpu.clone());
            self.halt(Stop::Broken { violation, backtrace: self.backtrace() });
        }
    }

    pub(crate) fn exit(&mut self, code: i32) {
        self.devices.finish();
        self.collect_reports();
        self.halt(Stop::Exit(code));
    }

    pub(crate) fn halt(&mut self, stop: Stop) {
        self.stop.get_or_insert(stop);
        self.attend();
    }

    /// Instruction-cache misses and operand-cache misses so far.
    pub(crate) fn misses(&self) -> [u64; 2] {
        [self.counts.instruction_misses, self.counts.read_misses + self.counts.write_misses]
    }

    /// Modelled cycles since the program was entered.
    pub fn cycles(&self) -> u64 {
        self.pipeline.now()
    }

    /// Those of [`Machine::cycles`] that were neither slept through nor skipped.
    pub fn busy_cycles(&self) -> u64 {
        self.pipeline.busy()
    }

    /// How many fields the video output has sent.
    pub fn frames(&self) -> u64 {
        self.devices.frames()
    }

    /// What the screen shows now.
    pub fn picture(&mut self) -> Picture {
        self.devices.picture()
    }

    /// The sound since the last call, left and right, at [`SOUND_RATE`](crate::SOUND_RATE). None is kept before the first.
    pub fn take_sound(&mut self) -> Vec<[i16; 2]> {
        self.with_devices(|devices, now, host| {
            devices.advance(now, host);
            devices.take_sound()
        })
    }

    /// Sets the controls of the controller in `port`, 0 to 3.
    pub fn set_pad(&mut self, port: usize, pad: Pad) {
        self.devices.set_pad(port, pad);
    }

    /// Does one line of an input script, now or some frames from now. See [`InputScript::parse_line`].
    pub fn act(&mut self, line: &str) -> Result<(), Error> {
        self.with_devices(|devices, now, host| {
            devices.advance(now, host);
            devices.act(line)
        })
    }

    /// What the serial port has sent since the last call, control frames included.
    pub fn take_console(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.console.output)
    }

    /// Queues bytes for the serial port, which receives them at its baud rate, or for the loader's GDB call.
    pub fn send_console(&mut self, bytes: &[u8]) {
        match &mut self.loader {
            Some(loader) => loader.from_debugger.extend(bytes),
            None => self.onchip.scif.queue_from_host(bytes, self.pipeline.now()),
        }
    }

    /// Things worth telling the user that break no rule.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// What is known about the program's addresses.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// Reads RAM as the program last wrote it, and disturbs nothing. False if some is not RAM.
    pub fn read_memory(&self, address: u32, bytes: &mut [u8]) -> bool {
        bytes.iter_mut().enumerate().all(|(offset, byte)| {
            let address = address.wrapping_add(offset as u32);
            self.memory.peek(address).map(|word| *byte = word.part(address, 1).value as u8).is_some()
        })
    }

    /// Writes RAM, and keeps both caches in step. False if some is not RAM.
    pub fn write_memory(&mut self, address: u32, bytes: &[u8]) -> bool {
        bytes.iter().enumerate().all(|(offset, &byte)| self.memory.poke(address.wrapping_add(offset as u32), byte))
    }
}
