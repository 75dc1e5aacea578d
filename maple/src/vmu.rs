//! Memory cards, and the screen, beeper, clock and buttons that a VMU adds.

use alloc::vec::Vec;

use bitflags::bitflags;
use dc_hal::rtc;
use dc_hal::time::Duration;

use crate::accessory::{Accessory, Link, Order};
use crate::card::{self, Fault, NewFile};
use crate::device::Identity;
use crate::edges::Edges;
use crate::{Bitmap, Error, FileKind, Listing, Operation, Slot, Timestamp, driver};

const BEEPER_HERTZ: u32 = 1_000_000;

bitflags! {
    /// A set of a VMU's buttons. Directions are the player's, whichever way up the card is.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct VmuButtons: u8 {
        /// Up.
        const UP = 1 << 0;
        /// Down.
        const DOWN = 1 << 1;
        /// Left.
        const LEFT = 1 << 2;
        /// Right.
        const RIGHT = 1 << 3;
        /// A.
        const A = 1 << 4;
        /// B.
        const B = 1 << 5;
        /// Mode.
        const MODE = 1 << 6;
        /// Sleep.
        const SLEEP = 1 << 7;
    }
}

/// A memory card. It does one [`Operation`] at a time, in the background. What a plain card lacks does nothing.
#[derive(Clone, Copy, Debug)]
pub struct Vmu<'a> {
    pub(crate) slot: Slot,
    pub(crate) identity: &'a Identity,
    pub(crate) buttons: &'a Edges<VmuButtons>,
    pub(crate) is_upside_down: bool,
}

impl Vmu<'_> {
    /// Where it is.
    pub fn slot(self) -> Slot {
        self.slot
    }

    /// Starts reading what is on the card, and how much room is left.
    pub fn start_list(self) -> Operation<Listing> {
        self.start(card::list)
    }

    /// Starts reading a file, which is a whole number of blocks. [`Save::parse`](crate::Save::parse) unpacks it.
    pub fn start_read(self, name: impl AsRef<[u8]>) -> Operation<Vec<u8>> {
        let name = name.as_ref().into();
        self.start(|link| card::read(link, name))
    }

    /// Starts creating or replacing a data file, such as [`Save::to_bytes`](crate::Save::to_bytes) makes. There must be
    /// room for it beside the file that it replaces.
    pub fn start_write(self, name: &str, bytes: Vec<u8>) -> Operation<()> {
        self.start_storing(name, FileKind::Data, bytes)
    }

    /// Starts creating or replacing the card's minigame, moving other files out of its way.
    pub fn start_write_minigame(self, name: &str, bytes: Vec<u8>) -> Operation<()> {
        self.start_storing(name, FileKind::Minigame, bytes)
    }

    /// Starts deleting a file.
    pub fn start_delete(self, name: impl AsRef<[u8]>) -> Operation<()> {
        let name = name.as_ref().into();
        self.start(|link| card::delete(link, name))
    }

    /// Starts making an empty file system, which loses every file.
    pub fn start_format(self) -> Operation<()> {
        let time = now();
        self.start(move |link| card::format(link, time))
    }

    /// Starts reading the VMU's own clock.
    pub fn start_read_clock(self) -> Operation<Timestamp> {
        self.start_clock(Order::ReadClock, [0; 8], |[low, high, month, day, hour, minute, second, _]| Timestamp {
            year: u16::from_le_bytes([low, high]),
            month,
            day,
            hour,
            minute,
            second,
        })
    }

    /// Starts setting the VMU's own clock.
    pub fn start_set_clock(self, time: Timestamp) -> Operation<()> {
        let [low, high] = time.year.to_le_bytes();
        let bytes = [low, high, time.month, time.day, time.hour, time.minute, time.second, time.weekday()];
        self.start_clock(Order::WriteClock, bytes, |_| ())
    }

    /// Shows a picture. It may be called every frame: only changes are sent.
    pub fn show(self, picture: &Bitmap) {
        if self.identity.info.is_vmu() {
            let words = picture.to_words(self.is_upside_down);
            self.with(|vmu| vmu.show(words));
        }
    }

    /// Sounds a tone of 3,922 to 20,000 `hertz`, in place of any other. A `duration` of zero is silence.
    pub fn beep(self, hertz: u32, duration: Duration) {
        let period = (BEEPER_HERTZ / hertz.clamp(3_921, 20_000)) as u8;
        if self.identity.info.is_vmu() {
            self.with(|vmu| vmu.beeper.start([period, period / 2, 0, 0], duration));
        }
    }

    /// Starts or stops reading its buttons each frame, between operations. At first they are not read.
    pub fn watch_buttons(self, is_on: bool) {
        self.with(|vmu| {
            vmu.watches_buttons = is_on && self.identity.info.is_vmu();
            if !is_on {
                vmu.buttons.update(VmuButtons::empty());
            }
        });
    }

    /// The buttons that were down at the last poll.
    pub fn held(self) -> VmuButtons {
        self.upright(self.buttons.held)
    }

    /// The buttons that went down between the last two polls.
    pub fn pressed(self) -> VmuButtons {
        self.upright(self.buttons.pressed)
    }

    /// The buttons that came up between the last two polls.
    pub fn released(self) -> VmuButtons {
        self.upright(self.buttons.released)
    }

    fn upright(self, buttons: VmuButtons) -> VmuButtons {
        let bits = buttons.bits();
        let turned = bits & 0xF0 | (bits & 0b0101) << 1 | (bits & 0b1010) >> 1;
        if self.is_upside_down { VmuButtons::from_bits_retain(turned) } else { buttons }
    }

    fn with(self, work: impl FnOnce(&mut Accessory)) {
        driver::with_accessory(self.slot, self.identity.serial, work);
    }

    fn start<T: Send + 'static, F>(self, work: impl FnOnce(Link) -> F + Send + 'static) -> Operation<T>
    where
        F: Future<Output = Result<T, Error>> + Send + 'static,
    {
        Operation::start(self.slot, self.identity.serial, work)
    }

    fn start_storing(self, name: &str, kind: FileKind, bytes: Vec<u8>) -> Operation<()> {
        NewFile::new(name.as_bytes(), kind, bytes, now())
            .map_or_else(Operation::failed, |file| self.start(|link| card::write(link, file)))
    }

    fn start_clock<T: Send + 'static>(self, order: Order, bytes: [u8; 8], decode: fn([u8; 8]) -> T) -> Operation<T> {
        if !self.identity.info.is_vmu() {
            return Operation::failed(Error::Unsupported);
        }
        self.start(move |mut link| async move {
            let mut answer = [0; 8];
            match link.exchange(order, &bytes, &mut answer).await {
                Ok(()) => Ok(decode(answer)),
                Err(Fault::Fatal(error)) => Err(error),
                Err(Fault::Interrupted) => Err(Error::NoAnswer),
            }
        })
    }
}

/// A save is worth more than its date, so a clock that cannot be read is no error.
fn now() -> Timestamp {
    rtc::now().map_or(Timestamp::default(), |time| Timestamp {
        year: time.year(),
        month: time.month(),
        day: time.day(),
        hour: time.hour(),
        minute: time.minute(),
        second: time.second(),
    })
}
