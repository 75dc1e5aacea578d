//! The BIOS's GD-ROM calls, which a loader replaces to serve a disc image.
//!
//! dcload's replacement offers only PIO reads and the table of contents, numbers every request 0, and leaves parts of
//! its answers unwritten. So answers are preset, and DMA is given up at the first refusal.

use core::ptr;

use dc_hal::{cache, g2, mmio};

use super::{Command, FIRST_FRAME, FORMAT_GDROM, FORMAT_XA, Outcome, Status, Transport, g1};
use crate::{ErrorKind, SECTOR_SIZE};

const VECTOR: usize = 0xAC00_00BC;
const MAIN_RAM: core::ops::Range<u32> = 0x0C00_0000..0x1000_0000;
/// Where the BIOS keeps its own entry point.
const STOCK_ENTRIES: core::ops::Range<u32> = 0x0C00_1000..0x0C00_1100;

#[derive(Clone, Copy)]
enum Function {
    Submit = 0,
    Check = 1,
    Pump = 2,
    Reset = 3,
    DriveStatus = 4,
    Abort = 8,
    SectorMode = 10,
}

const PIO_READ: usize = 16;
const DMA_READ: usize = 17;
const GET_TOC: usize = 19;
const PLAY_SECTORS: usize = 21;
const PAUSE: usize = 22;
const RELEASE: usize = 23;
const INIT: usize = 24;
const STOP: usize = 33;
const REQUEST_STATUS: usize = 36;

const FAILED: i32 = -1;
const UNKNOWN_REQUEST: i32 = 0;
const COMPLETE: i32 = 2;
const DATA_AREA: u32 = 0x2000;

pub struct Bios {
    uses_dma: bool,
    command: Option<Command>,
    request: i32,
    buffer: *mut [u8],
    /// The BIOS reads these, and writes `position`, at any time until the request ends.
    parameters: [u32; 4],
    position: [u32; 4],
}

fn entry() -> u32 {
    // SAFETY: this is RAM that belongs to the BIOS, and is only read.
    unsafe { ptr::with_exposed_provenance::<u32>(VECTOR).read_volatile() }
}

/// # Safety
///
/// The vector must lead to code, and the arguments must be those of `function`.
unsafe fn call(function: Function, first: usize, second: usize) -> i32 {
    type Entry = unsafe extern "C" fn(usize, usize, usize, usize) -> i32;
    // Under `dc-tool -i` this is dcload-ip, which drives its adapter over G2 without regard to sound DMA.
    // SAFETY: the caller's contract is the same. Interrupts are masked, so the call is not re-entered.
    g2::quietly(|| unsafe {
        ptr::with_exposed_provenance::<Entry>(VECTOR).read_volatile()(first, second, 0, function as usize)
    })
}

fn address<T: ?Sized>(pointer: *mut T) -> usize {
    pointer.expose_provenance()
}

impl Bios {
    /// Whether something has put its own code in place of the BIOS's.
    pub fn is_hooked() -> bool {
        Self::exists() && !STOCK_ENTRIES.contains(&(entry() & 0x1FFF_FFFF))
    }

    /// An emulator that loads an ELF may have no BIOS at all.
    fn exists() -> bool {
        MAIN_RAM.contains(&(entry() & 0x1FFF_FFFF)) && entry().is_multiple_of(2)
    }

    /// The bus must be unlocked.
    pub fn new(uses_dma: bool) -> Result<Self, ErrorKind> {
        if !Self::exists() {
            return Err(ErrorKind::DriveFault);
        }
        // SAFETY: the function has no arguments.
        unsafe { call(Function::Reset, 0, 0) };
        Ok(Self { uses_dma, command: None, request: 0, buffer: &mut [], parameters: [0; 4], position: [0; 4] })
    }

    fn is_by_dma(&self) -> bool {
        self.uses_dma && matches!(self.command, Some(Command::Read { .. }))
    }

    /// The drive's state, and the disc's format.
    fn drive_status(&mut self) -> [u8; 2] {
        let mut answer = [1, u32::from(FORMAT_XA)];
        // SAFETY: the function fills two words.
        unsafe { call(Function::DriveStatus, address(&raw mut answer), 0) };
        answer.map(|word| word as u8)
    }

    fn submit(&mut self, command: Command) {
        self.command = Some(command);
        let buffer = address(self.buffer) as u32;
        let sectors = (self.buffer.len() / SECTOR_SIZE) as u32;
        let code;
        (code, self.parameters) = match command {
            Command::Prepare => (INIT, [0; 4]),
            Command::Toc => {
                // SAFETY: the buffer is ours until the command ends.
                unsafe { (*self.buffer).fill(0) };
                (GET_TOC, [u32::from(self.drive_status()[1] == FORMAT_GDROM), buffer, 0, 0])
            }
            Command::Read { sector } if self.uses_dma => {
                // SAFETY: `start` was promised whole lines, and any bytes are valid.
                unsafe { cache::invalidate(&mut *self.buffer) };
                (DMA_READ, [sector + FIRST_FRAME, sectors, mmio::physical(self.buffer), 0])
            }
            Command::Read { sector } => (PIO_READ, [sector + FIRST_FRAME, sectors, buffer, 0]),
            Command::Play { start, end, repeats } => {
                (PLAY_SECTORS, [start + FIRST_FRAME, end + FIRST_FRAME, repeats.into(), 0])
            }
            Command::Pause => (PAUSE, [0; 4]),
            Command::Resume => (RELEASE, [0; 4]),
            Command::Stop => (STOP, [0; 4]),
            Command::Position => {
                let first = address(&raw mut self.position) as u32;
                (REQUEST_STATUS, [0, 4, 8, 12].map(|offset| first + offset))
            }
        };
        // SAFETY: the buffer is ours, the parameters are the command's, and all that they point to outlives the request.
        unsafe {
            // A substitute BIOS may write past the cache even without DMA, as Flycast's does.
            cache::flush(&*self.buffer);
            self.request = call(Function::Submit, code, address(&raw mut self.parameters));
            call(Function::Pump, 0, 0);
        }
    }

    /// Puts the reply as the drive itself gives it.
    fn complete(&mut self, command: Command) {
        // SAFETY: the BIOS is done with the buffer, which is ours until the outcome is given.
        let buffer = unsafe { &mut *self.buffer };
        match command {
            Command::Prepare => {
                let track_type = if self.drive_status()[1] == FORMAT_XA { 2048 } else { 1024 };
                let mut mode = [0, DATA_AREA, track_type, SECTOR_SIZE as u32];
                // SAFETY: the function reads four words.
                unsafe { call(Function::SectorMode, address(&raw mut mode), 0) };
            }
            Command::Toc => buffer.as_chunks_mut::<4>().0.iter_mut().for_each(|entry| entry.reverse()),
            // A loader may imitate DMA by writing through the cache, so the lines cannot just be dropped.
            Command::Read { .. } if self.uses_dma => cache::flush(buffer),
            Command::Position => {
                buffer[0] = self.position[0] as u8;
                buffer[4..8].copy_from_slice(&self.position[2].to_be_bytes());
            }
            _ => {}
        }
    }
}

impl Transport for Bios {
    unsafe fn start(&mut self, command: Command, buffer: *mut [u8]) {
        self.buffer = buffer;
        self.submit(command);
    }

    fn poll(&mut self) -> Option<Outcome> {
        let command = self.command?;
        let mut details = [0_u32; 4];
        let progress = match self.request {
            ..0 => UNKNOWN_REQUEST,
            // SAFETY: the first function has no arguments, and the second fills four words.
            request => unsafe {
                call(Function::Pump, 0, 0);
                call(Function::Check, request as usize, address(&raw mut details))
            },
        };
        let outcome = match progress {
            COMPLETE => {
                self.complete(command);
                Ok(())
            }
            FAILED => Err(ErrorKind::from_sense(details[0] as u8, details[1] as u8)),
            UNKNOWN_REQUEST if self.request > 0 => Err(ErrorKind::DriveFault),
            UNKNOWN_REQUEST if self.is_by_dma() => {
                self.uses_dma = false;
                self.submit(command);
                return None;
            }
            UNKNOWN_REQUEST => Err(ErrorKind::NotOffered),
            _ => return None,
        };
        self.command = None;
        Some(outcome)
    }

    fn abort(&mut self) {
        // SAFETY: the first function takes a request's number, and the others nothing.
        unsafe {
            call(Function::Abort, self.request as usize, 0);
            call(Function::Pump, 0, 0);
            g1::stop_dma();
            call(Function::Reset, 0, 0);
        }
        self.command = None;
    }

    fn status(&mut self) -> Status {
        Status::from_code(self.drive_status()[0])
    }

    fn uses_dma(&self) -> bool {
        self.uses_dma
    }
}
