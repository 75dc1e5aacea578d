//! A disc image in the drive's place.

use super::{Command, FIRST_FRAME, Outcome, Status, Transport};
use crate::{Error, ErrorKind, Sector};

/// Something other than the drive that holds a disc's data, for [`Drive::from_source`](crate::Drive::from_source).
/// Sectors are numbered from the start of the disc (LBA), not of a track. It is called with interrupts masked.
pub trait SectorSource {
    /// Makes the present disc ready for reading, and gives the first sector of the track that holds its file system.
    fn open_volume(&mut self) -> Result<u32, Error>;

    /// Fills `sectors` from sector `first` on.
    fn read_sectors(&mut self, first: u32, sectors: &mut [Sector]) -> Result<(), Error>;
}

/// Looks like a disc of one track.
pub struct Source<S> {
    source: S,
    outcome: Option<Outcome>,
}

impl<S: SectorSource> Source<S> {
    pub fn new(source: S) -> Self {
        Self { source, outcome: None }
    }

    fn run(&mut self, command: Command, buffer: &mut [u8]) -> Result<(), Error> {
        const DATA_TRACK: u32 = 0x4100_0000;
        const TRACK_1: u32 = DATA_TRACK | 1 << 16;
        match command {
            Command::Prepare => Ok(()),
            Command::Toc => {
                let start = self.source.open_volume()?.saturating_add(FIRST_FRAME);
                let entries = buffer.as_chunks_mut().0;
                entries.fill([0xFF; 4]);
                entries[0] = (DATA_TRACK | start).to_be_bytes();
                entries[99..=100].fill(TRACK_1.to_be_bytes());
                Ok(())
            }
            Command::Read { sector } => self.source.read_sectors(sector, buffer.as_chunks_mut().0),
            _ => Err(ErrorKind::NotOffered.into()),
        }
    }
}

impl<S: SectorSource> Transport for Source<S> {
    unsafe fn start(&mut self, command: Command, buffer: *mut [u8]) {
        // SAFETY: the caller lends the buffer.
        self.outcome = Some(self.run(command, unsafe { &mut *buffer }).map_err(|error| error.kind()));
    }

    fn poll(&mut self) -> Option<Outcome> {
        self.outcome.take()
    }

    fn abort(&mut self) {
        self.outcome = None;
    }

    fn status(&mut self) -> Status {
        Status::Ready
    }

    fn uses_dma(&self) -> bool {
        false
    }
}
