//! The vertical blank's interrupt, which counts fields and flips to a finished picture.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use dc_hal::bus::Event;
use dc_hal::time::Duration;
use dc_hal::{av, interrupt};

use super::{Mode, signal};
use crate::Error;

/// Five fields.
const LIMIT: Duration = Duration::from_millis(100);
const NO_VBLANK: Error = Error::TimedOut("waiting for the vertical blank");
const NONE: u32 = u32::MAX;

/// Framebuffers, by their offsets in the 32-bit view.
static SHOWN: AtomicU32 = AtomicU32::new(NONE);
static QUEUED: AtomicU32 = AtomicU32::new(NONE);
static LINE_BYTES: AtomicU32 = AtomicU32::new(0);
static VBLANKS: AtomicU32 = AtomicU32::new(0);

/// Sets the mode, with `framebuffer` selected but not shown. The screen is black until one is queued.
pub(crate) fn start(mode: Mode, framebuffer: u32) -> Result<(), Error> {
    crate::enable_crash_screen();
    QUEUED.store(NONE, Relaxed);
    SHOWN.store(NONE, Relaxed);
    LINE_BYTES.store(mode.line_bytes(), Relaxed);
    signal::set_mode(mode);
    signal::select(framebuffer, mode.line_bytes());
    av::set_video_output(mode.cable()).map_err(|_| Error::TimedOut("selecting the video output"))?;
    Event::VblankIn.clear();
    Event::VblankIn.set_handler(on_vblank);
    // Flycast takes a write near the old framebuffer for drawing, until a field has begun with the new one.
    wait_for_vblank().and_then(|()| wait_for_vblank())
}

/// The picture stays on the screen.
pub(crate) fn stop() {
    Event::VblankIn.remove_handler();
}

/// Has a framebuffer shown from the next vertical blank.
pub(crate) fn queue(framebuffer: u32) {
    QUEUED.store(framebuffer, Relaxed);
}

pub(crate) fn has_flipped() -> bool {
    QUEUED.load(Relaxed) == NONE
}

/// Sleeps until whatever is queued is on the screen, or abandons it.
pub(crate) fn wait_for_flip() -> Result<(), Error> {
    if !has_flipped() {
        _ = interrupt::sleep_until(LIMIT, has_flipped);
    }
    if QUEUED.swap(NONE, Relaxed) == NONE { Ok(()) } else { Err(NO_VBLANK) }
}

/// The one that may be drawn into, once nothing is queued.
pub(crate) fn hidden([first, second]: [u32; 2]) -> u32 {
    if SHOWN.load(Relaxed) == first { second } else { first }
}

pub(crate) fn vblanks() -> u32 {
    VBLANKS.load(Relaxed)
}

pub(crate) fn wait_for_vblank() -> Result<(), Error> {
    let before = vblanks();
    interrupt::sleep_until(LIMIT, || vblanks() != before).map_err(|_| NO_VBLANK)
}

fn on_vblank(_: Event) {
    VBLANKS.store(vblanks().wrapping_add(1), Relaxed);
    let framebuffer = QUEUED.load(Relaxed);
    if framebuffer != NONE {
        signal::select(framebuffer, LINE_BYTES.load(Relaxed));
        signal::show();
        SHOWN.store(framebuffer, Relaxed);
        QUEUED.store(NONE, Relaxed);
    }
}
