//! `--frames` and `--screenshot`, where the runner can neither count frames nor see the screen.

use dc_hal::bus::Event;
use dc_hal::system;

/// The runner finds this by its mark, and fills it in before the upload.
#[repr(C)]
struct Orders {
    mark: [u8; 16],
    /// Exit after this many, unless it is zero.
    frames: u32,
    wants_screen: u32,
}

#[unsafe(no_mangle)]
static mut __dc_orders: Orders = Orders { mark: *b"dc:orders=v1\xFF\xFF\xFF\xFF", frames: 0, wants_screen: 0 };

pub(super) fn start() {
    // SAFETY: nothing on the console writes it. The read is volatile because the runner has.
    let mut frames = unsafe { (&raw const __dc_orders.frames).read_volatile() };
    if frames > 0 {
        core::mem::forget(Event::VblankIn.listen(move || {
            frames -= 1;
            if frames == 0 {
                super::exit(0);
            }
        }));
    }
}

/// Call with interrupts masked, before the devices are stopped.
pub(super) fn finish() {
    // SAFETY: as above. It is cleared first, so that a crash while sending does not send again.
    let wants_screen = unsafe {
        let wish = &raw mut __dc_orders.wants_screen;
        let before = wish.read_volatile();
        wish.write_volatile(0);
        before != 0
    };
    if wants_screen {
        system::send_screen();
    }
}
