//! The bus controller, which works through a table of requests by DMA.

use dc_hal::cache::{self, Aligned};
use dc_hal::mmio;
use dc_hal::time::{self, Duration};
use volatile_register::{RO, RW, WO};

use crate::Port;
use crate::frame::{Reply, Request, Word};

/// For each port: its device, and two requests for each slot.
const MAX_REQUESTS: usize = 5 * Port::ALL.len();
/// The longest frame that a device could send, whatever it was asked.
const REPLY_WORDS: usize = 256;
/// Each request has a descriptor and the reply's address. The light gun's descriptor may follow.
const TABLE_WORDS: usize = MAX_REQUESTS * (2 + Request::MAX_WORDS) + 3;
const LAST_DESCRIPTOR: u8 = 0x80;
const WATCH_GUN: u8 = 2;
const NO_REPLY: Word = [0xFF; 4];

const PERMIT_MAIN_RAM: u32 = 0x6155_407F;
/// 2 Mbit/s, and 1 ms for a device to answer.
const TIMING: u32 = 0xC350_0000;
/// The longest transfer waits two frames for a light gun.
const TRANSFER_LIMIT: Duration = Duration::from_millis(100);

#[repr(C)]
struct Registers {
    _gap_0: RO<u32>,
    table_address: RW<u32>,
    _gap_1: [RO<u32>; 2],
    start_on_vblank: RW<u32>,
    enable: RW<u32>,
    /// Reads as one while the transfer runs.
    start: RW<u32>,
    _gap_2: [RO<u32>; 25],
    timing: RW<u32>,
    _gap_3: [RO<u32>; 2],
    protection: WO<u32>,
}

const _: () = assert!(core::mem::offset_of!(Registers, protection) == 0x8C);

fn registers() -> &'static Registers {
    // SAFETY: the struct mirrors the Maple interface's registers.
    unsafe { mmio::block(0xA05F_6C00) }
}

struct Buffers {
    table: Aligned<[Word; TABLE_WORDS]>,
    replies: Aligned<[[Word; REPLY_WORDS]; MAX_REQUESTS]>,
}

/// Static, so that a [`Bus`] can be moved or dropped in mid-transfer.
static mut BUFFERS: Buffers =
    Buffers { table: Aligned([[0; 4]; TABLE_WORDS]), replies: Aligned([[[0; 4]; REPLY_WORDS]; MAX_REQUESTS]) };

/// The bus. Its buffers can be reached only while no transfer runs.
pub struct Bus {
    /// The port and unit of each request that has been sent.
    sent: heapless::Vec<(Port, u8), MAX_REQUESTS>,
}

impl Bus {
    /// # Safety
    ///
    /// No other `Bus` may be used from now on.
    pub unsafe fn new() -> Self {
        stop();
        let registers = registers();
        // SAFETY: the bus is stopped, and these writes start nothing.
        unsafe {
            registers.protection.write(PERMIT_MAIN_RAM);
            registers.start_on_vblank.write(0);
            registers.timing.write(TIMING);
        }
        Self { sent: heapless::Vec::new() }
    }

    fn buffers(&mut self) -> Option<&mut Buffers> {
        let buffers = &raw mut BUFFERS;
        // SAFETY: this is the only `Bus`, it stays borrowed, and DMA is idle.
        (!is_running()).then(|| unsafe { &mut *buffers })
    }

    /// Hands over each reply to the last transfer, with its port, unit and sender. A transfer that still runs is
    /// stopped, and counts as silence.
    pub fn collect(&mut self, mut receive: impl FnMut(Port, u8, Reply<'_>, u8)) {
        let sent = core::mem::take(&mut self.sent);
        let Some(Buffers { replies, .. }) = self.buffers() else {
            disable();
            return sent.iter().for_each(|&(port, unit)| receive(port, unit, Reply::Nothing, 0));
        };
        for (&(port, unit), buffer) in sent.iter().zip(replies.iter_mut()) {
            // SAFETY: any bytes are valid. A prefetch by other code may have cached a line during the transfer.
            unsafe { cache::invalidate(buffer) };
            let (reply, sender) = Reply::decode(buffer);
            receive(port, unit, reply, sender);
        }
    }

    /// Starts a transfer of what `fill` asks for. Gives whether there is one.
    pub fn send(&mut self, fill: impl FnOnce(&mut Table<'_>)) -> bool {
        let Some(buffers) = self.buffers() else { return false };
        let mut table = Table { buffers, sent: heapless::Vec::new(), words: 0, last: 0 };
        fill(&mut table);
        let Table { buffers, sent, words: words @ 1.., last } = table else { return false };
        buffers.table[last][3] = LAST_DESCRIPTOR;
        cache::write_back(&buffers.table[..words]);
        let registers = registers();
        // SAFETY: the table names only the reply buffers, which nothing touches until the bus is idle again.
        unsafe {
            registers.table_address.write(mmio::physical(&raw const buffers.table));
            registers.enable.write(1);
            registers.start.write(1);
        }
        self.sent = sent;
        true
    }
}

/// The requests of the next transfer.
pub struct Table<'a> {
    buffers: &'a mut Buffers,
    sent: heapless::Vec<(Port, u8), MAX_REQUESTS>,
    words: usize,
    /// Where the last descriptor is.
    last: usize,
}

impl Table<'_> {
    pub fn push(&mut self, port: Port, unit: u8, request: Request<'_>) {
        let Some(reply) = self.buffers.replies.get_mut(self.sent.len()) else { return };
        reply[0] = NO_REPLY;
        cache::flush(reply);
        let entry = &mut self.buffers.table[self.words..];
        let length = request.encode(port, unit, &mut entry[2..]);
        entry[0] = [length as u8 - 1, 0, port as u8, 0];
        entry[1] = mmio::physical(reply.as_mut_ptr()).to_le_bytes();
        self.sent.extend([(port, unit)]);
        (self.last, self.words) = (self.words, self.words + 2 + length);
    }

    /// Ends the table by lending the port's wire to its light gun until the picture has been scanned.
    pub fn watch_gun(&mut self, port: Port) {
        self.buffers.table[self.words..][..3].copy_from_slice(&[[0, WATCH_GUN, port as u8, 0], [0; 4], [0; 4]]);
        (self.last, self.words) = (self.words, self.words + 3);
    }
}

pub fn is_running() -> bool {
    registers().start.read() & 1 != 0
}

fn disable() {
    // SAFETY: this only ends a transfer.
    unsafe { registers().enable.write(0) };
}

/// A transfer that does not end is dealt with by whoever needs the bus next.
pub fn wait_until_idle() {
    let _ = time::wait_until(TRANSFER_LIMIT, || !is_running());
}

pub fn stop() {
    wait_until_idle();
    disable();
}
