//! Saves again and again, and reads each save back.

use alloc::vec::Vec;

use dc_maple::{Error, Icon, Listing, Operation, Save, Vmu};

use crate::signs::{Sign, Signs};

const FILE: &str = "SOAK.SAV";
const OTHER_GAME: &str = "OTHER.SAV";
const OTHER_BYTES: [u8; 1024] = [0x5A; 1024];
const REST_FRAMES: u32 = 70;

enum Progress {
    Resting(u32),
    Writing(Operation<()>),
    Reading(Operation<Vec<u8>>),
    Listing(Operation<Listing>),
    Deleting(Operation<()>),
}

pub struct Saves {
    progress: Progress,
    /// The save that the card is known to hold.
    number: u32,
    /// Whether the write of the next one worked, until the card has been read back.
    has_written: Option<bool>,
    free_blocks: usize,
}

fn file(number: u32) -> Vec<u8> {
    Save::new("Soak", "A soak test", Icon::new([0xF125; 16], &[[1; 512]]), &number.to_le_bytes()).to_bytes().unwrap()
}

impl Saves {
    pub fn new(card: Vmu<'_>) -> Self {
        card.start_write(OTHER_GAME, OTHER_BYTES.into()).wait().unwrap();
        card.start_write(FILE, file(0)).wait().unwrap();
        let free_blocks = card.start_list().wait().unwrap().free_blocks;
        Self { progress: Progress::Resting(0), number: 0, has_written: None, free_blocks }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.progress, Progress::Resting(_))
    }

    pub fn check_card(&self, card: Vmu<'_>) {
        assert!(card.start_read(OTHER_GAME).wait().unwrap() == OTHER_BYTES, "another game's save has changed");
        assert_eq!(card.start_list().wait().unwrap().free_blocks, self.free_blocks, "blocks of the card have leaked");
    }

    pub fn step(&mut self, card: Option<Vmu<'_>>, signs: &mut Signs) {
        let next = match (&mut self.progress, card) {
            (Progress::Resting(frames @ 1..), _) => return *frames -= 1,
            (Progress::Resting(_), Some(card)) => Some(Ok(match self.has_written {
                None => Progress::Writing(card.start_write(FILE, file(self.number + 1))),
                Some(_) => Progress::Reading(card.start_read(FILE)),
            })),
            (Progress::Resting(_), None) => None,
            (Progress::Writing(writing), _) => writing.poll().map(|result| {
                self.has_written = Some(result.is_ok());
                result.map(|()| Progress::Resting(0))
            }),
            (Progress::Reading(reading), _) => reading.poll().map(|bytes| Ok(self.check_save(&bytes?, signs))),
            (Progress::Listing(listing), _) => listing.poll().map(|listing| {
                let files = listing?.files;
                let filler = files.iter().find(|file| file.name.as_ref().starts_with(b"FILLER")).unwrap();
                Ok(Progress::Deleting(card.ok_or(Error::Removed)?.start_delete(filler.name)))
            }),
            (Progress::Deleting(deleting), _) => deleting.poll().map(|result| result.map(|()| Progress::Resting(0))),
        };
        let Some(next) = next else { return };
        self.progress = next.unwrap_or_else(|error| {
            signs.note(match error {
                Error::Removed => Sign::CardRemoved,
                Error::NoAnswer => Sign::CardSilent,
                Error::Faulty => Sign::CardFaulty,
                Error::Full { .. } => Sign::CardFull,
                _ => panic!("{error}"),
            });
            match (error, card) {
                (Error::Full { .. }, Some(card)) => Progress::Listing(card.start_list()),
                _ => Progress::Resting(10),
            }
        });
    }

    /// After a failed write, the file may be old or new.
    fn check_save(&mut self, bytes: &[u8], signs: &mut Signs) -> Progress {
        let found = u32::from_le_bytes(Save::parse(bytes).unwrap().data.try_into().unwrap());
        let has_written = self.has_written.take() == Some(true);
        assert!(found == self.number + 1 || found == self.number && !has_written, "save {found} after {}", self.number);
        self.number = found;
        if has_written {
            signs.note(Sign::Saved);
        }
        Progress::Resting(if has_written { REST_FRAMES } else { 0 })
    }
}
