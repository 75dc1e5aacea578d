//! The ATA packet protocol: a 12-byte command, data by PIO or DMA, and a status. Every wait has a limit.

use dc_hal::bus::Event;
use dc_hal::time::{self, Duration, Instant, TimedOut};
use dc_hal::{cache, mmio};

use super::registers::{Status, alternate_status, ata, dma, dma_protection};
use crate::{ErrorKind, SECTOR_SIZE};

pub type Packet = [u8; 12];

/// Enough to spin up, seek and retry.
pub const COMMAND_LIMIT: Duration = Duration::from_secs(10);
const ABORT_LIMIT: Duration = Duration::from_secs(1);
/// Well under the time that a sector takes, and the drive has a buffer besides.
const NAP: Duration = Duration::from_micros(250);

const ATA_SOFT_RESET: u8 = 0x08;
const ATA_PACKET: u8 = 0xA0;
const REQUEST_ERROR: Packet = [0x13, 0, 0, 0, 10, 0, 0, 0, 0, 0, 0, 0];
const PERMIT_MAIN_RAM: u32 = 0x8843_407F;

const SENSE_RECOVERED: u8 = 1;
const SENSE_NOT_READY: u8 = 2;
const SENSE_MEDIUM_ERROR: u8 = 3;
const SENSE_UNIT_ATTENTION: u8 = 6;

/// Polls briefly, for the drive's quick steps, and then with the processor mostly asleep.
pub fn wait(limit: Duration, mut condition: impl FnMut() -> bool) -> Result<(), TimedOut> {
    let deadline = Instant::now() + limit;
    let mut result = time::wait_until(Duration::from_micros(20), &mut condition);
    while result.is_err() && Instant::now() < deadline {
        time::delay(NAP);
        result = if condition() { Ok(()) } else { result };
    }
    result
}

/// Waits until none of `flags` is set, and acknowledges the drive's interrupt.
fn wait_for_clear(flags: Status) -> Result<Status, TimedOut> {
    // The drive has 400 ns to raise BUSY after it was last written to.
    for _ in 0..4 {
        alternate_status().read();
    }
    wait(COMMAND_LIMIT, || !alternate_status().read().intersects(flags))?;
    Ok(Status::from_bits_retain(ata().status_or_command.0.read()))
}

/// Stops DMA, and abandons any command under way.
pub fn abort() -> Result<(), TimedOut> {
    stop_dma()?;
    if alternate_status().read().intersects(Status::BUSY | Status::DATA_REQUEST) {
        // SAFETY: the drive accepts a reset in any state.
        unsafe { ata().status_or_command.0.write(ATA_SOFT_RESET) };
        wait_for_clear(Status::BUSY | Status::DATA_REQUEST)?;
    }
    Ok(())
}

pub fn stop_dma() -> Result<(), TimedOut> {
    // SAFETY: this only ends a transfer.
    unsafe { dma().enable.write(0) };
    wait(ABORT_LIMIT, || !is_dma_running())
}

fn is_dma_running() -> bool {
    dma().start.read() & 1 != 0
}

fn send(packet: &Packet, by_dma: bool) -> Result<(), ErrorKind> {
    let ata = ata();
    wait_for_clear(Status::BUSY | Status::DATA_REQUEST)?;
    let [low, high] = (SECTOR_SIZE as u16).to_le_bytes();
    // SAFETY: the drive is idle, and cannot reach memory without the DMA channel.
    unsafe {
        ata.error_or_features.0.write(by_dma.into());
        ata.byte_count_low.0.write(low);
        ata.byte_count_high.0.write(high);
        ata.status_or_command.0.write(ATA_PACKET);
    }
    if !wait_for_clear(Status::BUSY)?.contains(Status::DATA_REQUEST) {
        return Err(ErrorKind::DriveFault);
    }
    for pair in packet.as_chunks().0 {
        // SAFETY: the drive has asked for the packet.
        unsafe { ata.data.0.write(u16::from_le_bytes(*pair)) };
    }
    Ok(())
}

/// Runs a command whose reply, of an even length, fills `buffer`.
pub fn run_pio(packet: &Packet, buffer: &mut [u8]) -> Result<(), ErrorKind> {
    conclude(transfer_pio(packet, buffer))
}

/// Runs a command whose reply fills `buffer`, which must be whole cache lines of main RAM.
pub fn run_dma(packet: &Packet, buffer: &mut [u8]) -> Result<(), ErrorKind> {
    // SAFETY: any bytes are valid.
    unsafe { cache::invalidate(buffer) };
    let outcome = transfer_dma(packet, buffer);
    // Whatever happened, the channel must be done with the buffer before its borrow ends.
    let outcome = stop_dma().map_err(ErrorKind::from).and(outcome);
    // SAFETY: as above. This also tells the compiler that the buffer has changed.
    unsafe { cache::invalidate(buffer) };
    conclude(outcome)
}

fn transfer_pio(packet: &Packet, buffer: &mut [u8]) -> Result<Status, ErrorKind> {
    let ata = ata();
    send(packet, false)?;
    let mut pairs = buffer.as_chunks_mut().0;
    loop {
        let status = wait_for_clear(Status::BUSY)?;
        if !status.contains(Status::DATA_REQUEST) {
            let is_explained = pairs.is_empty() || status.contains(Status::CHECK);
            return if is_explained { Ok(status) } else { Err(ErrorKind::DriveFault) };
        }
        let offered = u16::from_le_bytes([ata.byte_count_low.0.read(), ata.byte_count_high.0.read()]);
        let block = pairs.split_off_mut(..usize::from(offered / 2)).filter(|block| !block.is_empty());
        for pair in block.ok_or(ErrorKind::DriveFault)? {
            *pair = ata.data.0.read().to_le_bytes();
        }
    }
}

fn transfer_dma(packet: &Packet, buffer: &mut [u8]) -> Result<Status, ErrorKind> {
    send(packet, true)?;
    let dma = dma();
    // SAFETY: the channel is idle, and the caller stops it before giving the buffer back.
    unsafe {
        dma_protection().write(PERMIT_MAIN_RAM);
        dma.address.write(mmio::physical(buffer.as_mut_ptr()));
        dma.length.write(buffer.len() as u32);
        dma.to_memory.write(1);
        dma.enable.write(1);
        dma.start.write(1);
    }
    // The drive's own registers are out of reach while DMA has the bus. Its interrupt tells of an early end.
    wait(COMMAND_LIMIT, || !is_dma_running() || Event::Gdrom.is_pending())?;
    let is_complete = wait(Duration::from_millis(2), || !is_dma_running()).is_ok();
    stop_dma()?;
    let status = wait_for_clear(Status::BUSY | Status::DATA_REQUEST)?;
    if is_complete || status.contains(Status::CHECK) { Ok(status) } else { Err(ErrorKind::DriveFault) }
}

/// Leaves the drive idle, and asks it why a command failed.
fn conclude(outcome: Result<Status, ErrorKind>) -> Result<(), ErrorKind> {
    let mut sense = [0; 10];
    match outcome {
        Ok(status) if !status.contains(Status::CHECK) => return Ok(()),
        Ok(_) if transfer_pio(&REQUEST_ERROR, &mut sense).is_ok() => {}
        _ => {
            abort()?;
            return Err(ErrorKind::DriveFault);
        }
    }
    Err(match sense[2] & 0xF {
        SENSE_NOT_READY => ErrorKind::NoDisc,
        SENSE_RECOVERED | SENSE_MEDIUM_ERROR => ErrorKind::Unreadable,
        SENSE_UNIT_ATTENTION => ErrorKind::DiscChanged,
        key => ErrorKind::Refused { key, code: sense[8] },
    })
}
