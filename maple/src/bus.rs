//! The bus controller, which works through a table of requests by DMA.

use dc_hal::cache::{self, Aligned};
use dc_hal::shutdown::{self, Device};
use dc_hal::time::{self, Duration, Instant};
use dc_hal::{mmio, token};
use volatile_register::{RO, RW, WO};

use crate::Port;
use crate::frame::{Reply, Request, Word};

const PORTS: usize = Port::ALL.len();
/// The longest frame that a device could send, whatever it was asked.
const REPLY_WORDS: usize = 256;
/// For each port: a descriptor, the reply's address, and a frame of up to two words.
const TABLE_WORDS: usize = 4 * PORTS;
const LAST_DESCRIPTOR: u32 = 1 << 31;

const PERMIT_MAIN_RAM: u32 = 0x6155_407F;
/// 2 Mbit/s, and 1 ms for a device to answer.
const TIMING: u32 = 0xC350_0000;
/// Four replies of the longest kind take 17 ms.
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
    replies: Aligned<[[Word; REPLY_WORDS]; PORTS]>,
}

/// Static, so that a [`Bus`] can be moved or dropped in mid-transfer. They belong to whoever has the token.
static mut BUFFERS: Buffers =
    Buffers { table: Aligned([[0; 4]; TABLE_WORDS]), replies: Aligned([[[0; 4]; REPLY_WORDS]; PORTS]) };

#[derive(Clone, Copy, Debug)]
enum Transfer {
    None,
    Started { deadline: Instant },
    Abandoned,
}

#[derive(Debug)]
pub struct Bus {
    token: token::Maple,
    transfer: Transfer,
}

impl Bus {
    pub fn new(token: token::Maple) -> Self {
        stop();
        shutdown::register(Device::Maple, stop);
        let registers = registers();
        // SAFETY: the bus is stopped, and these writes start nothing.
        unsafe {
            registers.protection.write(PERMIT_MAIN_RAM);
            registers.start_on_vblank.write(0);
            registers.timing.write(TIMING);
        }
        Self { token, transfer: Transfer::None }
    }

    pub fn free(self) -> token::Maple {
        stop();
        self.token
    }

    /// The buffers, unless the hardware has them. A transfer that overruns its limit is stopped.
    pub fn try_idle(&mut self) -> Option<Idle<'_>> {
        // The time is read first, so that an interrupt in between cannot make a finished transfer look late.
        let now = Instant::now();
        if is_running() {
            if matches!(self.transfer, Transfer::Started { deadline } if now > deadline) {
                disable();
                self.transfer = Transfer::Abandoned;
            }
            return None;
        }
        let buffers = &raw mut BUFFERS;
        // SAFETY: the token makes this the only `Bus`, it stays borrowed, and DMA is idle.
        Some(Idle { transfer: &mut self.transfer, buffers: unsafe { &mut *buffers } })
    }
}

/// The bus between two transfers: the only time that one can be started.
pub struct Idle<'a> {
    transfer: &'a mut Transfer,
    buffers: &'a mut Buffers,
}

impl Idle<'_> {
    /// What the last transfer brought from each port.
    pub fn replies(&mut self) -> impl Iterator<Item = Reply<'_>> {
        // SAFETY: any bytes are valid. A prefetch by other code may have cached a line during the transfer.
        unsafe { cache::invalidate(&mut self.buffers.replies) };
        let is_complete = matches!(self.transfer, Transfer::Started { .. });
        self.buffers.replies.iter().map(move |buffer| if is_complete { Reply::decode(buffer) } else { Reply::Nothing })
    }

    pub fn send(self, requests: [Request; PORTS]) {
        let Buffers { table, replies } = self.buffers;
        let mut slots = table.iter_mut();
        for ((port, request), reply) in Port::ALL.into_iter().zip(requests).zip(replies.iter_mut()) {
            let frame = request.encode(port);
            let last = if port == Port::D { LAST_DESCRIPTOR } else { 0 };
            let descriptor =
                [last | (port as u32) << 16 | (frame.len() as u32 - 1), mmio::physical(reply.as_mut_ptr())];
            let words = descriptor.map(u32::to_le_bytes).into_iter().chain(frame);
            words.zip(&mut slots).for_each(|(word, slot)| *slot = word);
        }
        cache::write_back(table);
        let registers = registers();
        // SAFETY: the table names only the reply buffers, which nothing touches until the bus is idle again.
        unsafe {
            cache::invalidate(replies);
            registers.table_address.write(mmio::physical(table));
            registers.enable.write(1);
            registers.start.write(1);
        }
        *self.transfer = Transfer::Started { deadline: Instant::now() + TRANSFER_LIMIT };
    }
}

fn is_running() -> bool {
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

fn stop() {
    wait_until_idle();
    disable();
}
