//! Events of the devices on the system bus. Each can be polled, or given a handler.
//!
//! ```no_run
//! use core::sync::atomic::{AtomicU32, Ordering};
//! use dc_hal::bus::Event;
//!
//! static FRAMES: AtomicU32 = AtomicU32::new(0);
//! Event::VblankIn.set_handler(|_| {
//!     FRAMES.fetch_add(1, Ordering::Relaxed);
//! });
//! ```

use core::cell::Cell;

use volatile_register::RW;

use crate::interrupt::{self, Mutex};
use crate::mmio;

/// Events come in three groups, with a word for each: normal, external and error.
const GROUPS: usize = 3;
const EXTERNAL: u8 = 32;
const ERROR: u8 = 64;
/// The INTEVT code of level 6, the only one used.
const LEVEL_6_CODE: u16 = 0x320;

#[repr(C)]
struct Words {
    groups: [RW<u32>; GROUPS],
    _gap: RW<u32>,
}

#[repr(C)]
struct Registers {
    /// SB_ISTNRM, SB_ISTEXT and SB_ISTERR. Writing a one clears a bit, except in the second.
    pending: Words,
    level_2: Words,
    level_4: Words,
    level_6: Words,
}

#[inline(always)]
fn registers() -> &'static Registers {
    // SAFETY: the struct mirrors the system bus's interrupt registers.
    unsafe { mmio::block(0xA05F_6900) }
}

/// Something that a device on the system bus reports. It stays pending until it is cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Event {
    /// The last pixel of a render is in video memory.
    RenderDoneVideo = 0,
    /// The depth-sorting stage has finished a render.
    RenderDoneIsp = 1,
    /// The shading stage has finished a render.
    RenderDone = 2,
    /// The vertical blank has begun.
    VblankIn = 3,
    /// The vertical blank has ended.
    VblankOut = 4,
    /// A chosen horizontal blank has begun.
    Hblank = 5,
    /// The YUV converter has finished.
    YuvDone = 6,
    /// The tile accelerator has stored the opaque list.
    OpaqueListDone = 7,
    /// The tile accelerator has stored the opaque modifier volumes.
    OpaqueModifierListDone = 8,
    /// The tile accelerator has stored the translucent list.
    TranslucentListDone = 9,
    /// The tile accelerator has stored the translucent modifier volumes.
    TranslucentModifierListDone = 10,
    /// PVR DMA has finished.
    PvrDmaDone = 11,
    /// A Maple transfer has finished.
    MapleDmaDone = 12,
    /// GD-ROM DMA has finished.
    GdromDmaDone = 14,
    /// Sound DMA has finished.
    SoundDmaDone = 15,
    /// DMA channel 2, which feeds the tile accelerator and textures, has finished.
    Channel2DmaDone = 19,
    /// Sort DMA has finished.
    SortDmaDone = 20,
    /// The tile accelerator has stored the punch-through list.
    PunchThroughListDone = 21,
    /// The drive wants attention. Only the drive can clear this.
    Gdrom = EXTERNAL,
    /// The AICA wants attention. Only the AICA can clear this.
    Sound = EXTERNAL + 1,
    /// The modem wants attention. Only the modem can clear this.
    Modem = EXTERNAL + 2,
    /// The device in the expansion port wants attention. Only that device can clear this.
    Expansion = EXTERNAL + 3,
    /// A render overflowed the depth-sorting cache.
    IspOutOfCache = ERROR,
    /// A render was too late for the strip buffer.
    StripBufferHazard = ERROR + 1,
    /// The tile accelerator ran out of parameter memory.
    ParameterOverflow = ERROR + 2,
    /// The tile accelerator ran out of object list memory.
    ObjectListOverflow = ERROR + 3,
    /// The tile accelerator was sent a record that makes no sense.
    IllegalParameter = ERROR + 4,
    /// The tile accelerator's input overflowed.
    TaFifoOverflow = ERROR + 5,
    /// A Maple transfer had an address outside its permitted range.
    MapleIllegalAddress = ERROR + 8,
    /// GD-ROM DMA had an address outside its permitted range.
    GdromIllegalAddress = ERROR + 12,
    /// GD-ROM DMA ran past its permitted range.
    GdromOverrun = ERROR + 13,
}

type Handler = Cell<Option<(Event, fn(Event))>>;

static HANDLERS: Mutex<[Handler; 32 * GROUPS]> = Mutex::new([const { Cell::new(None) }; 32 * GROUPS]);

impl Event {
    fn group(self) -> usize {
        self as usize / 32
    }

    fn bit(self) -> u32 {
        1 << (self as u32 % 32)
    }

    /// Whether this has happened since it was last cleared.
    #[inline]
    pub fn is_pending(self) -> bool {
        registers().pending.groups[self.group()].read() & self.bit() != 0
    }

    /// Forgets that this has happened.
    #[inline]
    pub fn clear(self) {
        if !(EXTERNAL..ERROR).contains(&(self as u8)) {
            // SAFETY: the write clears this bit alone.
            unsafe { registers().pending.groups[self.group()].write(self.bit()) };
        }
    }

    /// Has `handler` called, as an [interrupt] handler, whenever this is pending. The event is cleared before the call.
    ///
    /// An event has one handler: taking one that a driver uses starves that driver.
    pub fn set_handler(self, handler: fn(Event)) {
        interrupt::install(LEVEL_6_CODE, dispatch);
        interrupt::free(|cs| {
            HANDLERS.borrow(cs)[self as usize].set(Some((self, handler)));
            // SAFETY: the event now has a handler.
            unsafe { registers().level_6.groups[self.group()].modify(|enabled| enabled | self.bit()) };
        });
    }

    /// Stops calling the handler. The event can still be polled.
    pub fn remove_handler(self) {
        interrupt::free(|cs| {
            HANDLERS.borrow(cs)[self as usize].set(None);
            // SAFETY: this only silences the event.
            unsafe { registers().level_6.groups[self.group()].modify(|enabled| enabled & !self.bit()) };
        });
    }
}

fn dispatch() {
    // Errors go first, so that a driver knows of an overflow by the time it hears that the list is done.
    for group in (0..GROUPS).rev() {
        let mut due = registers().pending.groups[group].read() & registers().level_6.groups[group].read();
        while due != 0 {
            let index = 32 * group + due.trailing_zeros() as usize;
            due &= due - 1;
            if let Some((event, handler)) = interrupt::free(|cs| HANDLERS.borrow(cs)[index].get()) {
                event.clear();
                handler(event);
            }
        }
    }
}

/// Silences and forgets every event.
pub(crate) fn reset() {
    let registers = registers();
    // SAFETY: these writes only silence and clear events.
    unsafe {
        for level in [&registers.level_2, &registers.level_4, &registers.level_6] {
            level.groups.iter().for_each(|enabled| enabled.write(0));
        }
        registers.pending.groups[0].write(u32::MAX);
        registers.pending.groups[2].write(u32::MAX);
    }
}
