//! The BIOS's GD-ROM calls, played without a ROM.
//!
//! A request moves on only when the program pumps it. It goes through the drive's firmware, so it has the drive's times
//! and faults.

use super::packets::{self, Firmware, Outcome, Read};
use crate::Rule;
use crate::devices::bus::{Host, Signals, is_main_ram, to_bytes};

const SUBMIT: u32 = 0;
const CHECK: u32 = 1;
const PUMP: u32 = 2;
const INIT_SYSTEM: u32 = 3;
const DRIVE_STATUS: u32 = 4;
const ABORT: u32 = 8;
const RESET: u32 = 9;
const SECTOR_MODE: u32 = 10;

const PIO_READ: u32 = 16;
const DMA_READ: u32 = 17;
const GET_TOC: u32 = 19;
const PLAY_SECTORS: u32 = 21;
const PAUSE: u32 = 22;
const RELEASE: u32 = 23;
const INIT: u32 = 24;
const STOP: u32 = 33;
const REQUEST_STATUS: u32 = 36;

const FAILED: u32 = u32::MAX;
const NO_SUCH_REQUEST: u32 = 0;
const UNDER_WAY: u32 = 1;
const COMPLETE: u32 = 2;

const MODE_1: u32 = 1024;
const MODE_2_FORM_1: u32 = 2048;

enum Stage {
    Queued,
    DoneAt(u64),
    Reading { read: Read, due: u64 },
    Ended(Result<(), [u8; 2]>),
}

struct Request {
    command: u32,
    parameters: [u32; 4],
    stage: Stage,
    transferred: u32,
}

/// What a call may use.
pub(super) struct Context<'a> {
    pub firmware: &'a mut Firmware,
    pub is_silent: bool,
    pub signals: &'a mut Signals,
    pub host: &'a mut dyn Host,
}

impl Context<'_> {
    fn words<const N: usize>(&mut self, address: u32) -> [u32; N] {
        std::array::from_fn(|index| {
            let address = address.wrapping_add(4 * index as u32);
            self.host.peek(address).unwrap_or_else(|| {
                self.signals.broken(Rule::DriveProtocol, format!("a BIOS call was told to read {address:#010x}"));
                0
            })
        })
    }

    fn put(&mut self, address: u32, bytes: &[u8]) {
        if !address.is_multiple_of(2) || !self.host.poke(address, bytes) {
            let detail = format!("a BIOS call was told to write to {address:#010x}, which is odd or not in RAM");
            self.signals.broken(Rule::DriveProtocol, detail);
        }
    }

    fn parameters(&mut self, command: u32, address: u32) -> [u32; 4] {
        match command {
            PIO_READ | DMA_READ | PLAY_SECTORS | REQUEST_STATUS => self.words(address),
            GET_TOC => {
                let [area, table] = self.words(address);
                [area, table, 0, 0]
            }
            _ => [0; 4],
        }
    }

    /// The BIOS gives the table in the processor's byte order.
    fn put_toc(&mut self, address: u32, mut table: Vec<u8>) {
        table.chunks_mut(4).for_each(<[u8]>::reverse);
        self.put(address, &table);
    }
}

pub(super) struct Bios {
    request: Option<Request>,
    last_id: u32,
    track_type: u32,
    /// What a loader says of any request.
    loader_answer: u32,
}

impl Bios {
    pub fn new() -> Bios {
        Bios { request: None, last_id: 0, track_type: MODE_1, loader_answer: NO_SUCH_REQUEST }
    }

    /// Takes r4, r5 and r7, and gives r0.
    pub fn call(&mut self, [first, second, function]: [u32; 3], context: &mut Context) -> u32 {
        match function {
            SUBMIT if self.request.is_some() => return 0,
            SUBMIT => {
                let parameters = context.parameters(first, second);
                self.request = Some(Request { command: first, parameters, stage: Stage::Queued, transferred: 0 });
                self.last_id = self.last_id % 0x7FFF_FFFF + 1;
                return self.last_id;
            }
            CHECK => return self.check(first, second, context),
            PUMP => {
                if let Some(request) = self.request.as_mut().filter(|_| !context.is_silent) {
                    request.pump(self.track_type, context);
                }
            }
            ABORT if first != self.last_id => return FAILED,
            INIT_SYSTEM | ABORT | RESET => self.request = None,
            DRIVE_STATUS => {
                let state = u32::from(context.firmware.disc_state(context.signals.now));
                context.put(first, &to_bytes(&[state & 0xF, state & 0xF0]));
            }
            SECTOR_MODE => match context.words(first) {
                [0, 0x2000, track_type @ (0 | MODE_1 | MODE_2_FORM_1), 2048] => self.track_type = track_type,
                mode => context.signals.unmodelled(format_args!("the BIOS's sector mode {mode:x?}")),
            },
            _ => context.signals.unmodelled(format_args!("the BIOS's GD-ROM function {function}")),
        }
        0
    }

    fn check(&mut self, id: u32, details: u32, context: &mut Context) -> u32 {
        let Some(request) = self.request.as_ref().filter(|_| id == self.last_id) else { return NO_SUCH_REQUEST };
        let (answer, [key, code]) = match request.stage {
            Stage::Ended(Ok(())) => (COMPLETE, [0; 2]),
            Stage::Ended(Err(sense)) => (FAILED, sense),
            _ => (UNDER_WAY, [0; 2]),
        };
        context.put(details, &to_bytes(&[key.into(), code.into(), request.transferred, 0]));
        self.request.take_if(|_| answer != UNDER_WAY);
        answer
    }

    /// The same for a loader as sparing as dcload: three commands, each done within the call and numbered 0.
    pub fn call_loader(&mut self, [first, second, function]: [u32; 3], context: &mut Context) -> u32 {
        match function {
            SUBMIT if matches!(first, PIO_READ | GET_TOC | INIT) => {
                self.loader_answer = serve(first, second, context).map_or(FAILED, |()| COMPLETE);
            }
            SUBMIT => {
                self.loader_answer = NO_SUCH_REQUEST;
                return FAILED;
            }
            CHECK => return self.loader_answer,
            DRIVE_STATUS => context.put(first.wrapping_add(4), &to_bytes(&[0x20])),
            _ => {}
        }
        0
    }
}

fn serve(command: u32, parameters: u32, context: &mut Context) -> Option<()> {
    let [first, second, third, _] = context.parameters(command, parameters);
    if command == GET_TOC {
        let mut table = packets::table_of_contents(context.firmware.tray.image.as_ref()?);
        // It does not know where the disc ends.
        table.truncate(4 * 101);
        context.put_toc(second, table);
    } else if command == PIO_READ {
        for index in 0..second {
            let lba = first.checked_add(index)?.checked_sub(packets::FIRST_FAD)?;
            let sector = context.firmware.tray.image.as_ref()?.read_sector(lba).ok()?;
            context.put(third.wrapping_add(2048 * index), &sector);
        }
    }
    Some(())
}

impl Request {
    fn pump(&mut self, track_type: u32, context: &mut Context) {
        let now = context.signals.now;
        if matches!(self.stage, Stage::Queued) && !(self.command == INIT && context.firmware.is_spinning_up(now)) {
            self.stage = self.begin(track_type, context);
        }
        while let Stage::Reading { read, due } = &mut self.stage
            && *due <= now
        {
            let Some(bytes) = context.firmware.next_sector(read, context.signals) else {
                self.stage = Stage::Ended(Err(context.firmware.sense()));
                return;
            };
            let address = self.parameters[2].wrapping_add(self.transferred);
            if self.command == DMA_READ {
                context.host.dma_write(address & 0x1FFF_FFFF, &bytes);
            } else {
                context.put(address, &bytes);
            }
            self.transferred += bytes.len() as u32;
            if read.sectors.is_empty() {
                self.stage = Stage::Ended(Ok(()));
            } else {
                *due = context.firmware.mechanism.fetch(read.sectors.start, *due).max(*due);
            }
        }
        if matches!(self.stage, Stage::DoneAt(cycle) if cycle <= now) {
            self.stage = Stage::Ended(Ok(()));
        }
    }

    fn begin(&self, track_type: u32, context: &mut Context) -> Stage {
        let Some(packet) = self.packet(track_type, context.signals) else { return Stage::Ended(Err([5, 0x20])) };
        let now = context.signals.now;
        match context.firmware.run(packet, context.signals) {
            Outcome::Failed => return Stage::Ended(Err(context.firmware.sense())),
            Outcome::DoneAt(cycle) => return Stage::DoneAt(cycle),
            Outcome::Read(read) if !read.sectors.is_empty() => {
                return Stage::Reading {
                    due: context.firmware.mechanism.fetch(read.sectors.start, now).max(now),
                    read,
                };
            }
            Outcome::Reply(table) if self.command == GET_TOC => context.put_toc(self.parameters[1], table),
            Outcome::Reply(status) => {
                let place = [status[7], status[6], status[5], status[2].rotate_left(4)];
                let words = [[status[0], status[1] & 0xF, 0, 0], [status[3], 0, 0, 0], place, [status[4], 0, 0, 0]];
                self.parameters.iter().zip(words).for_each(|(&address, word)| context.put(address, &word));
            }
            Outcome::Read(_) | Outcome::WantsMode { .. } => {}
        }
        Stage::Ended(Ok(()))
    }

    fn packet(&self, track_type: u32, signals: &mut Signals) -> Option<[u8; 12]> {
        let [first, second, third, _] = self.parameters;
        let packet = |code, options, from: u32, repeats, to: u32| {
            let ([_, a, b, c], [_, x, y, z]) = (from.to_be_bytes(), to.to_be_bytes());
            Some([code, options, a, b, c, 0, repeats, 0, x, y, z, 0])
        };
        let expected_kind = match track_type {
            MODE_1 => 2,
            MODE_2_FORM_1 => 4,
            _ => 0,
        };
        match self.command {
            DMA_READ if third % 32 != 0 || !is_main_ram(third & 0x1FFF_FFFF, second.saturating_mul(2048)) => {
                let detail = format!("the BIOS was asked for DMA to {third:#010x}, which is misaligned or not in RAM");
                signals.broken(Rule::DmaSetup, detail);
                None
            }
            PIO_READ | DMA_READ => packet(packets::READ, 0x20 | expected_kind << 1, first, 0, second),
            GET_TOC => packet(packets::GET_TOC, first as u8, 4 * 102, 0, 0),
            PLAY_SECTORS => packet(packets::PLAY, 1, first, third as u8, second),
            PAUSE => packet(packets::SEEK, 4, 0, 0, 0),
            RELEASE => packet(packets::PLAY, 7, 0, 0, 0),
            INIT => packet(packets::TEST_UNIT, 0, 0, 0, 0),
            STOP => packet(packets::SEEK, 3, 0, 0, 0),
            REQUEST_STATUS => packet(packets::REQUEST_STATUS, 0, 10, 0, 0),
            command => {
                signals.unmodelled(format_args!("the BIOS's GD-ROM command {command}"));
                None
            }
        }
    }
}
