//! The tile accelerator, which stores the polygons that it is sent and lists them under the tiles that they touch.

use dc_hal::StoreQueues;
use dc_hal::bus::Event;
use dc_hal::store_queue::Writer;
use dc_hal::time::{self, Duration};

use crate::Error;
use crate::list::{DONE_EVENTS, Kind};
use crate::memory::Buffers;
use crate::registers::{self, Unit, halves, registers};

/// A tile's list is a chain of blocks of 16 words, which must exceed the renderer's pointer burst.
pub(crate) const BLOCK_BYTES: u32 = 64;
const BLOCK_SIZE_CODE: u32 = 2;

const INPUT: usize = 0x1000_0000;
const LIST_INIT: u32 = 1 << 31;
pub(crate) const END_OF_LIST: [u32; 8] = [0; 8];
/// The accelerator keeps pace with its input, so by the end only the few records in its queue remain.
const LIMIT: Duration = Duration::from_millis(100);

const FAULTS: [(Event, Error); 4] = [
    (Event::ObjectListOverflow, Error::TileListsFull),
    // Counting vertices rules this one out, unless something else is sending too.
    (Event::ParameterOverflow, Error::Rejected),
    (Event::IllegalParameter, Error::Rejected),
    (Event::TaFifoOverflow, Error::Rejected),
];

/// Makes it ready to fill `buffers`, which the renderer must not be reading.
pub(crate) fn begin(buffers: &Buffers, [columns, rows]: [u32; 2]) {
    DONE_EVENTS.into_iter().for_each(Event::clear);
    FAULTS.iter().for_each(|(event, _)| event.clear());
    let block_sizes = (0..Kind::COUNT).map(|list| BLOCK_SIZE_CODE << (4 * list)).sum();
    let r = registers();
    // SAFETY: the limits keep it inside these buffers and the gaps after them.
    unsafe {
        r.ta_isp_base.write(buffers.parameters.start);
        r.ta_isp_limit.write(buffers.parameters.end);
        r.ta_ol_base.write(buffers.tile_lists.start);
        r.ta_ol_limit.write(buffers.tile_lists.end);
        r.ta_next_opb_init.write(buffers.further_blocks());
        r.ta_glob_tile_clip.write(halves(rows - 1, columns - 1));
        r.ta_alloc_ctrl.write(block_sizes);
        r.ta_list_init.write(LIST_INIT);
    }
    // Without this, the first record can overtake the write above.
    r.ta_list_init.read();
}

/// Aims the store queues at its input.
///
/// # Safety
///
/// [`begin`] must have been called, and less than 8 MiB may be sent: beyond that lie other devices.
#[inline]
pub(crate) unsafe fn input(queues: &mut StoreQueues) -> Writer<'_> {
    // SAFETY: the caller stays inside the input, and the accelerator inside its buffers.
    unsafe { queues.writer(core::ptr::with_exposed_provenance_mut(INPUT)) }
}

/// Waits until every list is stored. After an error the buffers must not be rendered.
pub(crate) fn end() -> Result<(), Error> {
    let fault = || FAULTS.iter().find(|(event, _)| event.is_pending()).map(|&(_, error)| error);
    let stored = || DONE_EVENTS.into_iter().all(Event::is_pending);
    let waited = time::wait_until(LIMIT, || stored() || fault().is_some());
    let Some(error) = fault().or(waited.err().map(|_| Error::TimedOut("storing the display lists"))) else {
        return Ok(());
    };
    registers::reset(Unit::Accelerator);
    Err(error)
}

/// How many entries the latest lists took beyond their first blocks.
pub(crate) fn further_entries(buffers: &Buffers) -> usize {
    let (next_word, first_word) = (registers().ta_next_opb.read(), buffers.further_blocks() / 4);
    // Flycast, which has no tile lists, gives a number outside them.
    if (first_word..=buffers.tile_lists.end / 4).contains(&next_word) { (next_word - first_word) as usize } else { 0 }
}
