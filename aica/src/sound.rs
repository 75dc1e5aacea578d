//! Effects in sound memory, and the two ways of getting them there.

use alloc::rc::Rc;

use dc_formats::sound::{Effect, HEADER_LEN, Header};
use dc_hal::dma::{Buffer, Loan};
use dc_hal::g2;
use dc_hal::time::{self, Duration};

use crate::memory::{ALIGNMENT, Block};
use crate::track::Source;
use crate::{Aica, Error, registers};

/// The bytes that are copied between chances for an interrupt.
const CHUNK: usize = 256;
/// The largest effect takes about 30 ms.
const UPLOAD_LIMIT: Duration = Duration::from_millis(500);
const STOP_LIMIT: Duration = Duration::from_millis(5);

/// An effect in sound memory. Clones share it. The memory is freed once every clone is dropped and no voice plays it.
#[derive(Clone, Debug)]
pub struct Sound {
    header: Header,
    pub(crate) block: Rc<Block>,
}

impl Sound {
    /// The format, the length and the loop.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The same samples, played once (`None`) or looping from the given frame, which is kept inside the sound.
    #[must_use]
    pub fn with_loop(&self, start: Option<u32>) -> Self {
        let loop_start = start.map(|frame| frame.min(self.header.frames - 1));
        Self { header: Header { loop_start, ..self.header }, block: Rc::clone(&self.block) }
    }

    pub(crate) fn source(&self) -> Source {
        let Header { format, frames, loop_start, .. } = self.header;
        Source { code: format.encoding as u32, addresses: self.block.sides(format.channels), frames, loop_start }
    }
}

impl Aica {
    fn make_room(&mut self, header: Header) -> Result<Sound, Error> {
        let len = header.channel_len().next_multiple_of(ALIGNMENT) * usize::from(header.format.channels);
        Ok(Sound { header, block: self.allocate(len)? })
    }

    /// Copies an effect to sound memory with the processor, which takes about a millisecond for 10 KB.
    pub fn load(&mut self, effect: &Effect<'_>) -> Result<Sound, Error> {
        let sound = self.make_room(*effect.header())?;
        for (start, samples) in sound.source().addresses.into_iter().zip(effect.channels()) {
            for (address, chunk) in (start..).step_by(CHUNK).zip(samples.chunks(CHUNK)) {
                let (words, rest) = chunk.as_chunks();
                let last = (!rest.is_empty()).then(|| core::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
                g2::access(|bus| {
                    let mut words = words.iter().copied().chain(last).map(u32::from_le_bytes).zip(0..);
                    words.try_for_each(|(word, index)| registers::write_memory(bus, address + 4 * index, word))
                })?;
            }
        }
        Ok(sound)
    }

    /// Starts copying the effect in a `.dcsnd` file to sound memory by DMA, which leaves the processor free.
    ///
    /// One upload runs at a time. An error comes with the file.
    pub fn start_load(&mut self, file: Buffer) -> Result<Upload, (Error, Buffer)> {
        if self.upload.upgrade().is_some() && g2::is_sound_dma_running() {
            return Err((Error::Busy, file));
        }
        let header = Effect::parse(&file).map(|effect| *effect.header());
        let sound = match header.map_err(Error::from).and_then(|header| self.make_room(header)) {
            Ok(sound) => sound,
            Err(error) => return Err((error, file)),
        };
        let (loan, turn) = (file.lend_to_read(), Rc::new(()));
        self.upload = Rc::downgrade(&turn);
        let to = registers::MEMORY_PHYSICAL + sound.source().addresses[0];
        // SAFETY: the channel is idle, the file has been checked to be this long, and the upload keeps its loan.
        unsafe {
            g2::start_sound_dma(loan.address() + HEADER_LEN as u32, to, (sound.header.file_len() - HEADER_LEN) as u32);
        }
        Ok(Upload { sound, loan: Some(loan), turn })
    }
}

/// An effect on its way to sound memory. Dropping it abandons the transfer.
#[derive(Debug)]
#[must_use = "the sound can be played only after `wait`"]
pub struct Upload {
    sound: Sound,
    loan: Option<Loan>,
    /// The driver has a weak link to this for as long as no later upload has started.
    turn: Rc<()>,
}

impl Upload {
    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        Rc::weak_count(&self.turn) == 0 || !g2::is_sound_dma_running()
    }

    /// Waits for the end, and gives the sound and the file.
    pub fn wait(mut self) -> Result<(Sound, Buffer), Error> {
        time::wait_until(UPLOAD_LIMIT, || self.is_done())?;
        let loan = self.loan.take().ok_or(Error::TimedOut)?;
        // SAFETY: the transfer has ended.
        Ok((self.sound.clone(), unsafe { loan.reclaim() }))
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        let Some(loan) = self.loan.take() else { return };
        if !self.is_done() {
            g2::stop_sound_dma();
        }
        if time::wait_until(STOP_LIMIT, || self.is_done()).is_ok() {
            // SAFETY: the transfer has ended.
            drop(unsafe { loan.reclaim() });
        } else {
            // Memory that DMA may still use must never be handed out again.
            core::mem::forget((self.sound.clone(), Rc::clone(&self.turn)));
        }
    }
}
