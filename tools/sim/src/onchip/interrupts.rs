//! The interrupt controller: which request wins.

use super::OnChip;

const NO_IRL: u8 = 15;

/// An interrupt that is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    /// From 1 to 15. It is taken once that is above SR.IMASK.
    pub(crate) priority: u32,
    /// Its value in INTEVT.
    pub(crate) code: u32,
}

impl OnChip {
    /// The most urgent request, given the level on the pins from the system bus.
    pub(crate) fn request(&self, irl: u8) -> Option<Request> {
        let [a, _, c] = self.priorities;
        let (dma, serial) = (c >> 8 & 15, c >> 4 & 15);
        // Among equals, the first wins.
        let sources = [
            (irl != NO_IRL, u32::from(NO_IRL - irl), 0x200 + 0x20 * u32::from(irl)),
            (self.dmac.is_requesting(0), dma, 0x640),
            (self.dmac.is_requesting(1), dma, 0x660),
            (self.dmac.is_requesting(2), dma, 0x680),
            (self.dmac.is_requesting(3), dma, 0x6A0),
            (self.dmac.has_address_error(), dma, 0x6C0),
            (self.tmu.is_requesting(0), a >> 12 & 15, 0x400),
            (self.tmu.is_requesting(1), a >> 8 & 15, 0x420),
            (self.tmu.is_requesting(2), a >> 4 & 15, 0x440),
            (self.scif.requests_error(), serial, 0x700),
            (self.scif.requests_receive(), serial, 0x720),
            (self.scif.requests_break(), serial, 0x740),
            (self.scif.requests_transmit(), serial, 0x760),
        ];
        let requests = sources.into_iter().filter(|&(is_requesting, priority, _)| is_requesting && priority > 0);
        requests.rev().map(|(_, priority, code)| Request { priority, code }).max_by_key(|request| request.priority)
    }
}
