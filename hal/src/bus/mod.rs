//! Events of the devices on the system bus. The device's driver polls or handles each, and anyone can listen.
//!
//! ```no_run
//! use core::sync::atomic::{AtomicU32, Ordering};
//! use dc_hal::bus::Event;
//!
//! static FRAMES: AtomicU32 = AtomicU32::new(0);
//! let _counting = Event::VblankIn.listen(|| {
//!     FRAMES.fetch_add(1, Ordering::Relaxed);
//! });
//! ```

mod listener;

use core::cell::Cell;
use core::sync::atomic::{AtomicU32, Ordering};

use volatile_register::RW;

pub use self::listener::Listener;
use crate::interrupt::{self, Mutex};
use crate::{mmio, shutdown};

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

/// Who is told of an event.
#[derive(Clone, Copy)]
struct Audience {
    event: Event,
    driver: Option<fn(Event)>,
    listeners: Option<fn(Event)>,
}

static AUDIENCES: Mutex<[Cell<Option<Audience>>; 32 * GROUPS]> = Mutex::new([const { Cell::new(None) }; 32 * GROUPS]);

/// Events that were cleared in the hardware for the sake of listeners, and that a polling driver has yet to clear.
static KEPT: [AtomicU32; GROUPS] = [const { AtomicU32::new(0) }; GROUPS];

impl Event {
    fn group(self) -> usize {
        self as usize / 32
    }

    fn bit(self) -> u32 {
        1 << (self as u32 % 32)
    }

    fn is_external(self) -> bool {
        (EXTERNAL..ERROR).contains(&(self as u8))
    }

    /// Whether this has happened since it was last cleared.
    #[inline]
    pub fn is_pending(self) -> bool {
        // In this order, an interrupt between the two reads cannot hide the event.
        let in_hardware = registers().pending.groups[self.group()].read();
        core::sync::atomic::compiler_fence(Ordering::SeqCst);
        (in_hardware | KEPT[self.group()].load(Ordering::Relaxed)) & self.bit() != 0
    }

    /// Forgets that this has happened. This is for the device's driver.
    pub fn clear(self) {
        self.acknowledge();
        KEPT[self.group()].fetch_and(!self.bit(), Ordering::Relaxed);
    }

    /// Clears the event in the hardware, and tells whether there was anything to clear.
    fn acknowledge(self) -> bool {
        let pending = &registers().pending.groups[self.group()];
        let is_clearable = !self.is_external() && pending.read() & self.bit() != 0;
        if is_clearable {
            // SAFETY: the write clears this bit alone.
            unsafe { pending.write(self.bit()) };
        }
        is_clearable
    }

    /// Has `handler` called, as an [interrupt] handler, whenever this is pending. The event is cleared before the call.
    ///
    /// This is for the device's driver, and replaces its earlier handler. Everyone else should [`listen`](Self::listen).
    pub fn set_handler(self, handler: fn(Event)) {
        self.change_audience(&|audience| audience.driver = Some(handler));
    }

    /// Stops calling the driver's handler. The event can still be polled.
    pub fn remove_handler(self) {
        self.change_audience(&|audience| audience.driver = None);
    }

    fn set_listened(self, listeners: Option<fn(Event)>) {
        self.change_audience(&|audience| {
            // Listeners hear of what happens from now on.
            if audience.driver.or(audience.listeners).is_none() && self.acknowledge() {
                self.keep();
            }
            audience.listeners = listeners;
        });
    }

    fn keep(self) {
        KEPT[self.group()].fetch_or(self.bit(), Ordering::Relaxed);
    }

    fn audience(self, cs: interrupt::CriticalSection<'_>) -> &Cell<Option<Audience>> {
        &AUDIENCES.borrow(cs)[self as usize]
    }

    fn change_audience(self, change: &dyn Fn(&mut Audience)) {
        interrupt::install(LEVEL_6_CODE, dispatch);
        shutdown::register_service(shutdown::Service::BusEvents, forget_audiences);
        interrupt::free(|cs| {
            let mut audience =
                self.audience(cs).get().unwrap_or(Audience { event: self, driver: None, listeners: None });
            change(&mut audience);
            self.audience(cs).set(Some(audience));
            let wanted = if audience.driver.or(audience.listeners).is_some() { self.bit() } else { 0 };
            // SAFETY: the event interrupts only if `dispatch` knows whom to tell.
            unsafe { registers().level_6.groups[self.group()].modify(|enabled| enabled & !self.bit() | wanted) };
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
            if let Some(Audience { event, driver, listeners }) = interrupt::free(|cs| AUDIENCES.borrow(cs)[index].get())
                // An earlier handler may have cleared this one.
                && (event.acknowledge() || event.is_external())
            {
                match driver {
                    Some(handler) => {
                        KEPT[group].fetch_and(!event.bit(), Ordering::Relaxed);
                        handler(event);
                    }
                    None => event.keep(),
                }
                listeners.inspect(|call| call(event));
            }
        }
    }
}

fn forget_audiences() {
    interrupt::free(|cs| AUDIENCES.borrow(cs).iter().for_each(|audience| audience.set(None)));
    KEPT.iter().for_each(|kept| kept.store(0, Ordering::Relaxed));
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
