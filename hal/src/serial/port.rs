//! The port with buffers, driven by its interrupts.

use core::sync::atomic::{AtomicU32, Ordering};

use embedded_io::{ErrorKind, ErrorType, Read, ReadReady, Write, WriteReady};

use super::queues::Queues;
use super::{Config, Error, Serial, unbuffered};
use crate::interrupt::{self, Shared, Source};
use crate::time::{self, Duration};
use crate::{console, dcload, shutdown};

/// The bytes moved with interrupts masked. The FIFO takes 50 µs to go from half full to full at the fastest rate.
const BYTES_AT_ONCE: usize = 64;
/// The FIFO and the shift register, with every optional bit.
const BITS_IN_FLIGHT: u32 = 17 * 12;
/// How long the other end may hold CTS.
const HOLD_LIMIT: Duration = Duration::from_secs(1);

static QUEUES: Shared<Queues> = Shared::new(Queues::new());
/// How long the transmitter may go without progress.
static STALL_LIMIT_MILLIS: AtomicU32 = AtomicU32::new(0);

/// The serial port, with a [buffer](super::BUFFER_SIZE) in each direction that interrupts fill and empty.
///
/// While it is open, [`print!`](crate::print) shares its settings and its buffer, and so seldom blocks. The blocking calls
/// are those of `embedded-io`. Dropping it sends what is queued, and goes back to [`Config::CONSOLE`].
#[derive(Debug)]
pub struct Port {
    read_limit: Duration,
}

impl Port {
    /// Sends what was printed before, and changes to `config`. This fails only under dcload-serial or the GDB stub.
    pub fn new(_serial: Serial, config: Config) -> Result<Self, Error> {
        if dcload::may_be(dcload::Link::Serial) {
            return Err(Error::OwnedByLoader);
        }
        if dcload::is_resident() {
            // Start-up left the port alone.
            unbuffered::start();
        } else if crate::gdb_link::has_serial_port() {
            return Err(Error::OwnedByDebugger);
        }
        unbuffered::flush();
        interrupt::free(|_| {
            for source in [Source::SerialError, Source::SerialReceive, Source::SerialBreak, Source::SerialTransmit] {
                source.set_handler(|| QUEUES.lock(Queues::pump));
            }
            shutdown::register_service(shutdown::Service::Serial, close);
            console::redirect(Some(&console::Link { write: print, flush: || _ = flush() }));
            configure(config);
        });
        Ok(Self { read_limit: Duration::from_secs(1) })
    }

    /// Sends what is queued, and changes to `config`. What has been received is kept.
    pub fn set_config(&mut self, config: Config) -> Result<(), Error> {
        flush()?;
        interrupt::free(|_| configure(config));
        Ok(())
    }

    /// Sets how long a blocking read waits for its first byte, which is one second at first.
    pub fn set_read_limit(&mut self, limit: Duration) {
        self.read_limit = limit;
    }

    /// Takes what has been received, which may be nothing. An error comes once, at its place among the bytes.
    pub fn try_read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let mut total = 0;
        for part in buffer.chunks_mut(BYTES_AT_ONCE) {
            let count = QUEUES.lock(|queues| {
                queues.pump();
                let result = if total > 0 && queues.error_is_next() { Ok(0) } else { queues.read(part) };
                queues.pump();
                result
            })?;
            total += count;
            if count < part.len() {
                break;
            }
        }
        Ok(total)
    }

    /// Queues as many of `bytes` as there is room for, and gives that number.
    pub fn try_write(&mut self, bytes: &[u8]) -> usize {
        queue(bytes)
    }

    /// Closes the port, as dropping it does, and gives back the right to open it.
    pub fn free(self) -> Serial {
        Serial(())
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        // First with interrupts on, as it may take long.
        let result = flush();
        interrupt::free(|_| {
            if result.is_err() {
                QUEUES.lock(Queues::clear);
                unbuffered::start();
            }
            close();
        });
    }
}

fn configure(config: Config) {
    let limit = config.time_of_bits(BITS_IN_FLIGHT) + HOLD_LIMIT;
    STALL_LIMIT_MILLIS.store(limit.as_secs() as u32 * 1000 + limit.subsec_millis(), Ordering::Relaxed);
    unbuffered::configure(config, config.time_of_bits(1));
    QUEUES.lock(Queues::pump);
}

/// Call with interrupts masked. It may be called after a crash inside a lock, and then only leaves the queues alone.
fn close() {
    if console::redirect(None).is_some() {
        let _ = flush();
        QUEUES.try_lock(Queues::clear);
        unbuffered::start();
    }
}

fn queue(bytes: &[u8]) -> usize {
    let mut total = 0;
    for part in bytes.chunks(BYTES_AT_ONCE) {
        let count = QUEUES.try_lock(|queues| queues.write(part)).unwrap_or(0);
        total += count;
        if count < part.len() {
            break;
        }
    }
    total
}

fn stall_limit() -> Duration {
    Duration::from_millis(STALL_LIMIT_MILLIS.load(Ordering::Relaxed).into())
}

fn write(bytes: &[u8]) -> Result<usize, Error> {
    if !bytes.is_empty() {
        let has_room = || QUEUES.try_lock(Queues::writable).is_some_and(|room| room > 0);
        // A handler that prints may take the room again.
        loop {
            match queue(bytes) {
                0 => interrupt::sleep_until(stall_limit(), has_room).map_err(|_| Error::Stalled)?,
                count => return Ok(count),
            }
        }
    }
    Ok(0)
}

fn flush() -> Result<(), Error> {
    let unsent = || QUEUES.try_lock(Queues::unsent).unwrap_or(0);
    loop {
        let before = unsent();
        if before == 0 {
            return Ok(());
        }
        // The end of the last byte has no interrupt, so this polls.
        time::wait_until(stall_limit(), || unsent() != before).map_err(|_| Error::Stalled)?;
    }
}

/// If the other end has stopped listening, the rest is lost.
fn print(mut bytes: &[u8]) {
    if QUEUES.try_lock(|_| ()).is_none() {
        return unbuffered::write(bytes);
    }
    while let Ok(count @ 1..) = write(bytes) {
        bytes = &bytes[count..];
    }
}

impl embedded_io::Error for Error {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::OwnedByLoader | Self::OwnedByDebugger => ErrorKind::PermissionDenied,
            Self::UnreachableBaudRate => ErrorKind::InvalidInput,
            Self::TimedOut | Self::Stalled => ErrorKind::TimedOut,
            Self::Overrun | Self::Framing | Self::Parity | Self::Break => ErrorKind::InvalidData,
        }
    }
}

impl ErrorType for Port {
    type Error = Error;
}

impl Read for Port {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        if !buffer.is_empty() {
            interrupt::sleep_until(self.read_limit, || QUEUES.lock(Queues::readable) > 0)
                .map_err(|_| Error::TimedOut)?;
        }
        self.try_read(buffer)
    }
}

impl ReadReady for Port {
    fn read_ready(&mut self) -> Result<bool, Error> {
        Ok(QUEUES.lock(Queues::readable) > 0)
    }
}

impl Write for Port {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Error> {
        write(bytes)
    }

    fn flush(&mut self) -> Result<(), Error> {
        flush()
    }
}

impl WriteReady for Port {
    fn write_ready(&mut self) -> Result<bool, Error> {
        Ok(QUEUES.lock(Queues::writable) > 0)
    }
}
