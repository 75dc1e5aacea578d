//! dcload, the loader behind `dc-tool`, which stays below the program in RAM and owns the link to the host.

use crate::interrupt;

/// The loader's one entry point: a call number and three arguments.
pub type Call = unsafe extern "C" fn(u32, usize, usize, usize) -> i32;

const MAGIC_ADDRESS: usize = 0x8C00_4004;
const CALL_ADDRESS: usize = 0x8C00_4008;
const WITH_CONSOLE: u32 = 0xDEAD_BEEF;
/// Left by `dc-tool -n`: the loader is there, but nobody answers its calls.
const WITHOUT_CONSOLE: u32 = 0xFEED_FACE;

const WRITE: u32 = 1;
const STANDARD_OUTPUT: usize = 1;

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

pub(crate) fn call() -> Option<Call> {
    // SAFETY: the loader keeps its entry point in the word after the magic number.
    (magic() == WITH_CONSOLE).then(|| unsafe { (CALL_ADDRESS as *const Call).read_volatile() })
}

/// Sends text to `dc-tool`'s standard output, or nowhere if it is not listening.
pub(crate) fn write(bytes: &[u8]) {
    if let Some(call) = call().filter(|_| !bytes.is_empty()) {
        let address = bytes.as_ptr().expose_provenance();
        // SAFETY: the loader only reads the bytes, and needs interrupts masked because it is not re-entrant.
        interrupt::free(|_| unsafe { call(WRITE, STANDARD_OUTPUT, address, bytes.len()) });
    }
}
