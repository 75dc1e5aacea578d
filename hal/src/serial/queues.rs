//! The two buffers of an open [`Port`](super::Port), and the work of moving bytes between them and the FIFOs.

use heapless::Deque;

use super::registers::{Control, FIFO_SIZE, Scif, Status};
use super::{BUFFER_SIZE, Error};

/// A byte, or what went wrong at that place in the stream.
type Received = Result<u8, Error>;

pub(super) struct Queues {
    outgoing: Deque<u8, BUFFER_SIZE>,
    incoming: Deque<Received, BUFFER_SIZE>,
}

impl Queues {
    pub const fn new() -> Self {
        Self { outgoing: Deque::new(), incoming: Deque::new() }
    }

    pub fn clear(&mut self) {
        self.outgoing.clear();
        self.incoming.clear();
    }

    /// Does all that the port's interrupts ask for. Waits call it too, and so work with interrupts masked.
    pub fn pump(&mut self) {
        let scif = Scif::get();
        self.receive(scif);
        self.transmit(scif);
        let mut control = Control::RECEIVE | Control::TRANSMIT;
        // A full buffer leaves bytes in the FIFO, which then holds RTS or notes an overrun.
        control.set(Control::RECEIVE_INTERRUPTS, !self.incoming.is_full());
        control.set(Control::TRANSMIT_INTERRUPT, !self.outgoing.is_empty());
        scif.set_control(control);
    }

    fn receive(&mut self, scif: &Scif) {
        if self.incoming.is_full() {
            return;
        }
        // Read first: reception stops at an overrun, so all that the FIFO then holds came before it.
        let has_overrun = scif.has_overrun();
        for _ in 0..scif.bytes_received() {
            // The error flags describe the oldest byte.
            let status = scif.scfsr.0.read();
            let byte = scif.scfrdr.0.read();
            let _ = self.incoming.push_back(if status.contains(Status::FRAMING_ERROR) {
                Err(if byte == 0 { Error::Break } else { Error::Framing })
            } else if status.contains(Status::PARITY_ERROR) {
                Err(Error::Parity)
            } else {
                Ok(byte)
            });
            if self.incoming.is_full() {
                return;
            }
        }
        if has_overrun {
            let _ = self.incoming.push_back(Err(Error::Overrun));
            scif.clear_overrun();
        }
        scif.clear(Status::RECEIVED);
    }

    fn transmit(&mut self, scif: &Scif) {
        let count = usize::from(FIFO_SIZE.saturating_sub(scif.bytes_to_send())).min(self.outgoing.len());
        if count > 0 {
            for byte in core::iter::from_fn(|| self.outgoing.pop_front()).take(count) {
                // SAFETY: the FIFO has room.
                unsafe { scif.scftdr.0.write(byte) };
            }
            scif.clear(Status::TRANSMIT_EMPTY | Status::TRANSMIT_END);
        }
    }

    /// Takes as many of `bytes` as there is room for.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        let count = bytes.iter().take_while(|&&byte| self.outgoing.push_back(byte).is_ok()).count();
        self.pump();
        count
    }

    /// Gives the bytes before the next error, or that error if there are none.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let mut count = 0;
        while count < buffer.len()
            && let Some(next) = self.incoming.pop_front_if(|next| count == 0 || next.is_ok())
        {
            buffer[count] = next?;
            count += 1;
        }
        Ok(count)
    }

    pub fn error_is_next(&self) -> bool {
        self.incoming.front().is_some_and(Result::is_err)
    }

    pub fn readable(&mut self) -> usize {
        self.pump();
        self.incoming.len()
    }

    pub fn writable(&mut self) -> usize {
        self.pump();
        BUFFER_SIZE - self.outgoing.len()
    }

    /// The bytes that have yet to leave the console, counting the one on the wire.
    pub fn unsent(&mut self) -> usize {
        self.pump();
        let scif = Scif::get();
        let in_fifo = usize::from(scif.bytes_to_send());
        self.outgoing.len() + in_fifo + usize::from(!scif.scfsr.0.read().contains(Status::TRANSMIT_END))
    }
}
