//! dcload, the loader behind `dc-tool`, which stays below the program in RAM and owns the link to the host.
//!
//! [`print!`](crate::print) uses it without being asked. This module adds the host's files.
//!
//! ```
//! use dc_hal::dcload::{self, File};
//! use embedded_io::Read;
//!
//! if dcload::link().is_some() {
//!     let mut header = [0; 16];
//!     File::open("levels/1.bin").unwrap().read_exact(&mut header).unwrap();
//! }
//! ```
//!
//! Each call runs with interrupts masked until the host has answered. The loader sets no limit on that wait, so the limit
//! is the host's: `cargo dc` reports a link that has gone silent.

mod file;
pub(crate) mod screen;

use core::fmt;

use volatile_register::RW;

pub use self::file::File;
use crate::{g2, interrupt, mmio};

/// The loader's one entry point: a call number and three arguments.
pub(crate) type Call = unsafe extern "C" fn(u32, usize, usize, usize) -> i32;

const MAGIC_ADDRESS: usize = 0x8C00_4004;
const CALL_ADDRESS: usize = 0x8C00_4008;
const WITH_CONSOLE: u32 = 0xDEAD_BEEF;
/// Left by `dc-tool -n`: the loader is there, but nobody answers its calls.
const WITHOUT_CONSOLE: u32 = 0xFEED_FACE;

/// dcload-serial inverts the border at every byte that it sends or receives.
const VO_BORDER_COL: usize = 0xA05F_8040;

const STANDARD_OUTPUT: usize = 1;
/// Keeps interrupts from waiting on a long text, and fits in a pseudo-terminal's buffer.
const LONGEST_WRITE: usize = 4000;
/// The size of `dc-tool`'s buffer for GDB's bytes.
const LONGEST_GDB_PART: usize = 1024;

#[derive(Clone, Copy)]
enum Number {
    Read = 0,
    Write = 1,
    Open = 2,
    Close = 3,
    Seek = 9,
    LendMemory = 14,
    Gdb = 20,
}

/// How the loader reaches the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Link {
    /// dcload-serial, which owns the serial port.
    Serial,
    /// dcload-ip, which owns the network adapter and a performance counter.
    Ip,
}

/// Why the host did not do something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// dcload did not load the program, or `dc-tool` is not listening.
    NoHost,
    /// The host has no such file, or may not read it.
    NotFound,
    /// The path is empty, holds a zero byte, or is longer than 255 bytes.
    BadPath,
    /// The position is before the start of the file, or past 2 GiB.
    InvalidSeek,
    /// The host could not read the file.
    Failed,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoHost => "there is no host: dc-tool did not start this program, or was given -n",
            Self::NotFound => "the host has no such file; its names are case-sensitive",
            Self::BadPath => "a path on the host has 1 to 255 bytes, none of them zero",
            Self::InvalidSeek => "the position is before the start of the file, or past 2 GiB",
            Self::Failed => "the host could not read the file; it may be a folder, or over 2 GiB",
        })
    }
}

impl core::error::Error for Error {}

impl embedded_io::Error for Error {
    fn kind(&self) -> embedded_io::ErrorKind {
        use embedded_io::ErrorKind;
        match self {
            Self::NoHost => ErrorKind::NotConnected,
            Self::NotFound => ErrorKind::NotFound,
            Self::BadPath | Self::InvalidSeek => ErrorKind::InvalidInput,
            Self::Failed => ErrorKind::Other,
        }
    }
}

fn magic() -> u32 {
    if cfg!(not(target_vendor = "sega")) {
        return 0;
    }
    // SAFETY: this is RAM that belongs to the BIOS or a loader, and is only read.
    unsafe { (MAGIC_ADDRESS as *const u32).read_volatile() }
}

pub(crate) fn is_resident() -> bool {
    matches!(magic(), WITH_CONSOLE | WITHOUT_CONSOLE)
}

/// Whether the loader may be of this kind. Under `dc-tool -n` it cannot be asked, and may be of either.
pub(crate) fn may_be(kind: Link) -> bool {
    is_resident() && link().is_none_or(|link| link == kind)
}

pub(crate) fn entry() -> Option<Call> {
    // SAFETY: the loader keeps its entry point in the word after the magic number.
    (magic() == WITH_CONSOLE).then(|| unsafe { (CALL_ADDRESS as *const Call).read_volatile() })
}

/// The link to the host, if dcload loaded the program and `dc-tool` answers its calls. Asking sends nothing.
pub fn link() -> Option<Link> {
    const CONTROL_AREA: usize = 0xE000_0000;
    // lxdream poses as dcload, from an address that holds no code. It takes text, but stops at a request for a file.
    let entry = entry().filter(|&entry| (entry as usize) < CONTROL_AREA)?;
    // SAFETY: this lends no memory, and only dcload-ip refuses it. It must not be done while some is lent.
    let answer = interrupt::free(|_| unsafe { entry(Number::LendMemory as u32, 0, 0, 0) });
    Some(if answer == -1 { Link::Ip } else { Link::Serial })
}

/// Gives the loader's answer, or `None` if that is a failure or nobody listens.
///
/// # Safety
///
/// The arguments must be what the call expects.
#[inline(never)]
unsafe fn call(number: Number, first: usize, second: usize, third: usize) -> Option<usize> {
    let entry = entry()?;
    // The loader is not re-entrant, and dcload-ip drives its adapter over G2 without regard to our DMA.
    // SAFETY: the caller vouches for the arguments, and the border gets back the colour that it had.
    let answer = g2::quietly(|| unsafe {
        let border = mmio::block::<RW<u32>>(VO_BORDER_COL);
        let color = border.read();
        let answer = entry(number as u32, first, second, third);
        border.write(color);
        answer
    });
    answer.try_into().ok()
}

/// Sends text to `dc-tool`'s standard output, or nowhere if it is not listening.
pub(crate) fn write(mut bytes: &[u8]) {
    while !bytes.is_empty() {
        // dcload-ip's dc-tool takes a write that starts like this for a dump of the registers.
        let length = if let [b'E', b'X', b'P', b'T', ..] = bytes { 1 } else { bytes.len().min(LONGEST_WRITE) };
        // SAFETY: the loader only reads the bytes.
        unsafe { call(Number::Write, STANDARD_OUTPUT, bytes.as_ptr().expose_provenance(), length) };
        bytes = &bytes[length..];
    }
}

/// Sends bytes to GDB through `dc-tool -g`. Then, unless `receive` is empty, waits for some from GDB, and gives their count.
///
/// The first call waits for GDB to connect. dcload has no way of looking for bytes without waiting for them.
/// Nothing comes back if `dc-tool` lacks `-g`, or GDB has gone.
pub(crate) fn gdb_exchange(mut send: &[u8], receive: &mut [u8]) -> Option<usize> {
    loop {
        let (part, rest) = send.split_at(send.len().min(LONGEST_GDB_PART));
        let room = if rest.is_empty() { receive.len().min(LONGEST_GDB_PART) } else { 0 };
        let (from, to) = (part.as_ptr().expose_provenance(), receive.as_mut_ptr().expose_provenance());
        // SAFETY: the loader reads `part`, and writes at most `room` bytes.
        let count = unsafe { call(Number::Gdb, from, part.len() << 16 | room, to) };
        let count = count.filter(|&count| count <= room && (count > 0 || room == 0))?;
        if rest.is_empty() {
            return Some(count);
        }
        send = rest;
    }
}
