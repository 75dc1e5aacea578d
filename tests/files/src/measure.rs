//! Times the loading of `raw.pack`, `fast.pack` and `balanced.pack`. `scripts/bench-packs` makes its disc.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};

use dc_engine::files::{Buffer, Contents, Error, ErrorKind, Files, Host};
use dc_hal::time::{CPU_CLOCK_HZ, Instant};
use dc_hal::{Peripherals, println};

/// A pack in RAM, so that only the processor's work is timed.
#[derive(Clone)]
struct InMemory(Rc<Buffer>);

impl Host for InMemory {
    fn open(&self, path: &str) -> Result<Box<dyn Contents>, ErrorKind> {
        if path == dc_formats::pack::MAIN_PACK { Ok(Box::new(self.clone())) } else { Err(ErrorKind::NotFound) }
    }
}

impl Contents for InMemory {
    fn size(&self) -> u32 {
        self.0.len() as u32
    }

    fn read_at(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), ErrorKind> {
        buffer.copy_from_slice(&self.0[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

/// The bytes read, and the microseconds taken.
fn read_all(files: &Files, paths: &[String]) -> Result<(u64, u64), Error> {
    let start = Instant::now();
    let bytes = paths.iter().map(|path| files.read(path).map(|file| file.len() as u64)).sum::<Result<_, _>>()?;
    Ok((bytes, start.elapsed().as_micros() as u64))
}

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let disc = Files::new(console.gdrom)?;
    for mode in ["raw", "fast", "balanced"] {
        let (name, mut from_disc) = (format!("{mode}.pack"), disc.clone());
        let pack = Rc::new(disc.read(&name)?);
        let in_memory = Files::from_parts(None, Some(Rc::new(InMemory(pack.clone()))))?;
        let paths: Vec<String> = in_memory.list()?;
        let (bytes, busy) = read_all(&in_memory, &paths)?;
        from_disc.mount(&name)?;
        let (_, whole) = read_all(&from_disc, &paths)?;
        let cycles = (busy * u64::from(CPU_CLOCK_HZ / 1_000_000)).checked_div(bytes).unwrap_or(0);
        println!(
            "{mode}: {bytes} bytes in {}; from RAM {} ms, {cycles} cycles a byte; from the disc {} ms",
            pack.len(),
            busy / 1000,
            whole / 1000
        );
    }
    Ok(())
}
