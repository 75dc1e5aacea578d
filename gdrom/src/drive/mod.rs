//! The drive: how it is reached, its state, and its sectors.

mod audio;
mod toc;

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::fmt;

use dc_hal::shutdown::{self, Device};
use dc_hal::time::{self, Duration, Instant};
use dc_hal::token;

pub use self::audio::{CdAudio, Position, Repeat, Request};
pub use self::toc::{Toc, Track};
use crate::queue::{COMMAND_LIMIT, DiscId, Queue, Shared, Work};
use crate::transport::{self, Ata, Bios, Command, Source, TOC_SIZE};
use crate::{Error, ErrorKind, Sector, SectorSource, Status};

const SPIN_UP_PAUSE: Duration = Duration::from_millis(20);

/// The way to the disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// ATA packets, straight to the drive.
    Direct,
    /// The BIOS's calls, which a loader may answer from a disc image.
    Bios,
}

/// How to set up a [`Drive`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Config {
    route: Option<Route>,
    avoids_dma: bool,
}

impl Config {
    /// DMA, by the route that suits how the program was loaded.
    pub const fn new() -> Self {
        Self { route: None, avoids_dma: false }
    }

    /// Takes this route. By default it is the BIOS where a loader has hooked its calls, and direct elsewhere.
    #[must_use]
    pub const fn with_route(self, route: Route) -> Self {
        Self { route: Some(route), ..self }
    }

    /// Has the processor fetch every sector (PIO), for a drive emulator whose DMA is faulty.
    #[must_use]
    pub const fn without_dma(self) -> Self {
        Self { avoids_dma: true, ..self }
    }
}

/// The GD-ROM drive. Give it to [`FileSystem::mount`](crate::FileSystem::mount) or [`CdAudio::new`].
///
/// Clones share the one drive, with its queue of requests and 40 KiB of buffers.
#[derive(Clone)]
pub struct Drive {
    pub(crate) shared: Rc<Shared>,
    hardware: Option<(Route, Rc<token::Gdrom>)>,
}

impl Drive {
    /// Unlocks the drive, which the boot ROM locks after starting a CD. There need be no disc in it.
    pub fn new(token: token::Gdrom) -> Result<Self, Error> {
        Self::with_config(token, Config::new())
    }

    /// The same as [`new`](Self::new), with settings.
    pub fn with_config(token: token::Gdrom, config: Config) -> Result<Self, Error> {
        transport::unlock();
        // Flash memory is out of reach during DMA, and a load leaves no gap, so the video driver could wait for seconds.
        dc_hal::flash::settings().map_err(ErrorKind::from)?;
        shutdown::register(Device::Gdrom, transport::stop_dma);
        let route = config.route.unwrap_or_else(|| if Bios::is_hooked() { Route::Bios } else { Route::Direct });
        let shared;
        if route == Route::Direct {
            shared = Shared::new(Box::new(Ata::new(!config.avoids_dma)?))?;
            shared.serve_from_drive_interrupt();
        } else {
            shared = Shared::new(Box::new(Bios::new(!config.avoids_dma)?))?;
            shared.serve_from_vblank();
        }
        Ok(Self { shared, hardware: Some((route, Rc::new(token))) })
    }

    /// A drive that reads `source`, and touches no hardware.
    pub fn from_source(source: impl SectorSource + 'static) -> Result<Self, Error> {
        Ok(Self { shared: Shared::new(Box::new(Source::new(source)))?, hardware: None })
    }

    /// Gives the token back, or the drive while a clone, a file or a request still uses it.
    pub fn free(mut self) -> Result<token::Gdrom, Self> {
        let is_alone = Rc::strong_count(&self.shared) == 1;
        self.hardware.take_if(|_| is_alone).and_then(|(_, token)| Rc::into_inner(token)).ok_or(self)
    }

    /// The route that was chosen, or `None` for a drive [`from_source`](Self::from_source).
    pub fn route(&self) -> Option<Route> {
        self.hardware.as_ref().map(|(route, _)| *route)
    }

    /// What the drive is doing. This never waits, so it suits a check of the lid in every frame.
    pub fn status(&self) -> Status {
        self.shared.lock(Queue::status)
    }

    /// Waits up to ten seconds for the disc to be ready, and reads its table of contents.
    pub fn toc(&self) -> Result<Toc, Error> {
        Ok(self.identify()?.0)
    }

    /// Fills `sectors`, which may have any alignment, from sector `first` (an LBA) of whatever disc is in the drive.
    pub fn read_sectors(&self, first: u32, sectors: &mut [Sector]) -> Result<(), Error> {
        Ok(self.shared.run(Work::Read { sector: first, skip: 0 }, sectors.as_flattened_mut(), None)?)
    }

    pub(crate) fn identify(&self) -> Result<(Toc, DiscId), ErrorKind> {
        let deadline = Instant::now() + COMMAND_LIMIT;
        while let Err(kind) = self.shared.run(Work::Other(Command::Prepare), &mut [], None) {
            // A disc that is still spinning up is "not ready" too.
            let may_pass = matches!(kind, ErrorKind::NoDisc | ErrorKind::DiscChanged);
            if !may_pass || self.status().lacks_disc() || Instant::now() > deadline {
                return Err(kind);
            }
            time::delay(SPIN_UP_PAUSE);
        }
        if self.status().lacks_disc() {
            return Err(ErrorKind::NoDisc);
        }
        let (mut reply, disc) = ([0; TOC_SIZE], self.shared.lock(|queue| queue.disc()));
        self.shared.run(Work::Other(Command::Toc), &mut reply, Some(disc))?;
        Ok((Toc::parse(&reply), disc))
    }
}

impl fmt::Debug for Drive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Drive").field("route", &self.route()).finish_non_exhaustive()
    }
}
