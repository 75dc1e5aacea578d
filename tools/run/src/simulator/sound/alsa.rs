//! The speakers on Linux. ALSA is loaded at run time, so that neither building nor running needs it.

use super::queue::{PERIOD, Queue};
use dc_sim::SOUND_RATE;
use libloading::Library;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::Weak;

const PLAYBACK: c_int = 0;
const SIGNED_16_LITTLE_ENDIAN: c_int = 2;
const INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 50_000;

type Pcm = *mut c_void;
type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int;
type Close = unsafe extern "C" fn(Pcm) -> c_int;
type SetErrorHandler = unsafe extern "C" fn(extern "C" fn()) -> c_int;

extern "C" fn say_nothing() {}

/// Plays until the queue is gone. Without a device it returns at once.
pub(super) fn play(queue: Weak<Queue>) -> Option<()> {
    // SAFETY: the types above are those of ALSA's headers, the handle is used only while open, and each buffer holds as
    // many frames as is said. The library is never unloaded, as its plug-ins may keep threads.
    unsafe {
        let alsa = Box::leak(Box::new(Library::new("libasound.so.2").ok()?));
        let open = alsa.get::<Open>(b"snd_pcm_open").ok()?;
        let set_params = alsa.get::<SetParams>(b"snd_pcm_set_params").ok()?;
        let write = alsa.get::<Write>(b"snd_pcm_writei").ok()?;
        let recover = alsa.get::<Recover>(b"snd_pcm_recover").ok()?;
        let close = alsa.get::<Close>(b"snd_pcm_close").ok()?;
        alsa.get::<SetErrorHandler>(b"snd_lib_error_set_handler").ok()?(say_nothing);

        let mut pcm = std::ptr::null_mut();
        if open(&raw mut pcm, c"default".as_ptr(), PLAYBACK, 0) < 0 {
            return None;
        }
        let mut works =
            set_params(pcm, SIGNED_16_LITTLE_ENDIAN, INTERLEAVED, 2, SOUND_RATE, 1, LATENCY_MICROSECONDS) >= 0;
        while works && let Some(frames) = queue.upgrade().map(|queue| queue.pop()) {
            let result = write(pcm, frames.as_ptr().cast(), PERIOD as c_ulong);
            works = result >= 0 || recover(pcm, result as c_int, 1) >= 0;
            // ALSA's null device takes everything at once, and would have this loop spin.
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        close(pcm);
    }
    Some(())
}
