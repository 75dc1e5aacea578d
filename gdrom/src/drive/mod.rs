//! The drive, spoken to directly in ATA packets.

mod packet;
mod registers;
mod toc;

use dc_hal::shutdown::{self, Device};
use dc_hal::{cache, token};

use self::packet::{COMMAND_LIMIT, Packet};
use self::registers::{alternate_status, ata, rom_check_end, rom_check_state};
pub use self::toc::{Toc, Track};
use crate::{Error, ErrorKind, Sector, SectorSource};

const TEST_UNIT: Packet = [0; 12];
const GET_TOC: u8 = 0x14;
const READ: u8 = 0x30;
const SELECT_DATA: u8 = 0x20;
const EXPECT_MODE_1: u8 = 2 << 1;
const EXPECT_MODE_2_FORM_1: u8 = 4 << 1;

const STATE_BUSY: u8 = 0;
const STATE_LID_OPEN: u8 = 6;
const STATE_NO_DISC: u8 = 7;
const FORMAT_XA: u8 = 2;
const FORMAT_GDROM: u8 = 8;

const READ_TRIES: usize = 3;
/// A megabyte, which even the slowest part of a disc delivers well within a command's time limit.
const SECTORS_PER_COMMAND: usize = 512;
const LAST_FRAME: u64 = 0xFF_FFFF;

/// The GD-ROM drive. Give it to [`FileSystem::mount`](crate::FileSystem::mount), or read it as a [`SectorSource`].
///
/// Reads block, with interrupts served meanwhile. They use DMA where the buffer is aligned to 32 bytes, and PIO elsewhere.
#[derive(Debug)]
pub struct Drive {
    token: token::Gdrom,
    /// The drive reports a change only once, but reads must fail until the new disc has been looked at.
    has_changed: bool,
}

impl Drive {
    /// Unlocks the drive, which the boot ROM locks after starting a CD. There need be no disc in it.
    pub fn new(token: token::Gdrom) -> Result<Self, Error> {
        unlock();
        if alternate_status().read().bits() == 0xFF {
            return Err(ErrorKind::DriveFault.into());
        }
        packet::abort().map_err(ErrorKind::from)?;
        shutdown::register(Device::Gdrom, || {
            // The program is ending, so there is nobody to tell of a failure.
            let _ = packet::stop_dma();
        });
        Ok(Self { token, has_changed: false })
    }

    /// Gives the token back.
    pub fn free(self) -> token::Gdrom {
        self.token
    }

    /// Waits up to ten seconds for the disc to be ready, and reads its table of contents.
    pub fn toc(&mut self) -> Result<Toc, Error> {
        self.wait_for_disc()?;
        let mut reply = [0; toc::REPLY_SIZE];
        let area = u8::from(disc_format() == FORMAT_GDROM);
        let [high, low] = (reply.len() as u16).to_be_bytes();
        self.note_change(packet::run_pio(&[GET_TOC, area, 0, high, low, 0, 0, 0, 0, 0, 0, 0], &mut reply))?;
        Ok(Toc::parse(&reply))
    }

    fn wait_for_disc(&mut self) -> Result<(), ErrorKind> {
        let mut outcome = Err(ErrorKind::DriveFault);
        // On a time-out, the last outcome says what was wrong.
        let _ = packet::wait(COMMAND_LIMIT, || {
            outcome = self.note_change(packet::run_pio(&TEST_UNIT, &mut []));
            match (ata().disc.0.read() & 0xF, outcome) {
                (STATE_LID_OPEN | STATE_NO_DISC, _) => {
                    outcome = self.note_change(Err(ErrorKind::NoDisc));
                    true
                }
                (_, Err(ErrorKind::DriveFault)) => true,
                // A disc that is still spinning up is "not ready" too.
                (STATE_BUSY, _) | (_, Err(ErrorKind::NoDisc | ErrorKind::DiscChanged)) => false,
                _ => true,
            }
        });
        outcome
    }

    fn note_change(&mut self, outcome: Result<(), ErrorKind>) -> Result<(), ErrorKind> {
        self.has_changed |= matches!(outcome, Err(ErrorKind::NoDisc | ErrorKind::DiscChanged));
        outcome
    }
}

impl SectorSource for Drive {
    /// The volume is in the last data track.
    fn open_volume(&mut self) -> Result<u32, Error> {
        let toc = self.toc()?;
        self.has_changed = false;
        Ok(toc.tracks().iter().rfind(|track| track.is_data).ok_or(ErrorKind::NoFileSystem)?.start)
    }

    fn read_sectors(&mut self, first: u32, sectors: &mut [Sector]) -> Result<(), Error> {
        if self.has_changed {
            return Err(ErrorKind::DiscChanged.into());
        }
        let first_frame = u64::from(first) + u64::from(toc::FIRST_FRAME);
        if first_frame + sectors.len() as u64 > LAST_FRAME {
            // What the drive says of any sector past the end.
            return Err(ErrorKind::Refused { key: 5, code: 0x21 }.into());
        }
        let frames = (first_frame as u32..).step_by(SECTORS_PER_COMMAND);
        for (frame, batch) in frames.zip(sectors.chunks_mut(SECTORS_PER_COMMAND)) {
            let outcome =
                (0..READ_TRIES).map(|_| read(frame, batch)).find(|outcome| *outcome != Err(ErrorKind::Unreadable));
            self.note_change(outcome.unwrap_or(Err(ErrorKind::Unreadable)))?;
        }
        Ok(())
    }
}

fn disc_format() -> u8 {
    ata().disc.0.read() >> 4
}

fn read(frame: u32, sectors: &mut [Sector]) -> Result<(), ErrorKind> {
    let mode = if disc_format() == FORMAT_XA { EXPECT_MODE_2_FORM_1 } else { EXPECT_MODE_1 };
    let mut command = [READ, SELECT_DATA | mode, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    command[2..5].copy_from_slice(&frame.to_be_bytes()[1..]);
    command[8..11].copy_from_slice(&(sectors.len() as u32).to_be_bytes()[1..]);
    let buffer = sectors.as_flattened_mut();
    let address = buffer.as_ptr().addr();
    let is_in_main_ram = matches!(address >> 24, 0x8C | 0xAC);
    if is_in_main_ram && address.is_multiple_of(cache::LINE) {
        packet::run_dma(&command, buffer)
    } else {
        packet::run_pio(&command, buffer)
    }
}

/// The lock opens once it has watched the whole boot ROM cross the bus.
fn unlock() {
    const UNLOCKED: u32 = 3;
    const ROM: *const u32 = 0xA000_0000 as *const u32;
    /// Replacement ROMs begin so, and pass the check with their first kilobyte.
    const CUSTOM_ROM_START: u16 = 0xE6FF;

    if rom_check_state().read() == UNLOCKED {
        return;
    }
    // SAFETY: the ROM is 2 MiB long, and reading it affects only the lock.
    unsafe {
        let size = if ROM.read_volatile() as u16 == CUSTOM_ROM_START { 0x400 } else { 0x20_0000 };
        rom_check_end().write(size - 1);
        for word in 0..size as usize / 4 {
            ROM.wrapping_add(word).read_volatile();
        }
    }
}
