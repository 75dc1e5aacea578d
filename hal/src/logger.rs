//! Sends the `log` crate's records to the [console link](crate::console), each with the time since the start.
//!
//! ```
//! dc_hal::logger::start(log::LevelFilter::Info)?;
//! log::warn!("3 lives left");
//! # Ok::<(), log::SetLoggerError>(())
//! ```

use log::{LevelFilter, Log, Metadata, Record, SetLoggerError};

use crate::time::Instant;
use crate::{console, println};

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let time = Instant::START.elapsed();
            let (seconds, millis) = (time.as_secs(), time.subsec_millis());
            println!("[{seconds:4}.{millis:03} {:5} {}] {}", record.level(), record.target(), record.args());
        }
    }

    fn flush(&self) {
        console::flush();
    }
}

/// Prints records of `level` and above from now on, unless the program has a logger already.
pub fn start(level: LevelFilter) -> Result<(), SetLoggerError> {
    log::set_logger(&Logger).map(|()| log::set_max_level(level))
}
