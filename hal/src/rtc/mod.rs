//! The battery-backed clock, which keeps the local time that the owner set. It knows no time zone.
//!
//! ```no_run
//! let now = dc_hal::rtc::now()?;
//! dc_hal::println!("Saved on {:?}, {now}", now.weekday());
//! # Ok::<(), dc_hal::time::TimedOut>(())
//! ```

mod calendar;

pub use self::calendar::{DateTime, InvalidDateTime, Weekday};
use crate::g2;
use crate::time::TimedOut;

const HIGH_HALF: usize = 0xA071_0000;
const LOW_HALF: usize = 0xA071_0004;
/// Writing 1 lets the halves be written, and 0 protects them.
const UNLOCK: usize = 0xA071_0008;
const ATTEMPTS: usize = 8;

/// The date and time.
pub fn now() -> Result<DateTime, TimedOut> {
    // The clock may tick between the halves, or during one, so a reading counts once the next agrees.
    let mut last = read()?;
    for _ in 0..ATTEMPTS {
        if core::mem::replace(&mut last, read()?) == last {
            return Ok(DateTime::from_seconds(last));
        }
    }
    Err(TimedOut)
}

fn read() -> Result<u32, TimedOut> {
    // SAFETY: these are the clock's registers, which only this module uses.
    g2::access(|bus| unsafe { Ok(bus.read(HIGH_HALF)? << 16 | bus.read(LOW_HALF)? & 0xFFFF) })
}

/// Sets the console's clock, for every game and for its own menu. The monotonic [clock](crate::time) is not affected.
pub fn set(time: DateTime) -> Result<(), TimedOut> {
    let seconds = time.seconds();
    for _ in 0..ATTEMPTS {
        // SAFETY: as in `read`.
        g2::access(|bus| unsafe {
            bus.write(UNLOCK, 1)?;
            bus.write(LOW_HALF, seconds & 0xFFFF)?;
            bus.write(HIGH_HALF, seconds >> 16)?;
            bus.write(UNLOCK, 0)
        })?;
        if now()?.seconds().wrapping_sub(seconds) <= 1 {
            return Ok(());
        }
    }
    Err(TimedOut)
}
