//! What the game notices, good and bad.

use core::fmt;

/// The faults of one part come one at a time, and overlap those of the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Disc,
    Port,
    Sound,
}

macro_rules! signs {
    ($($sign:ident $(of $part:ident)?,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Sign { $($sign,)* }

        /// Each sign, with the part whose trouble it shows.
        const SIGNS: &[(Sign, Option<Part>)] = &[$((Sign::$sign, signs!(@ $($part)?)),)*];
    };
    (@) => { None };
    (@ $part:ident) => { Some(Part::$part) };
}

signs! {
    LevelShown,
    LoadCancelled,
    MusicRead,
    MusicPlayed,
    Remounted,
    Pressed,
    Rumbled,
    Saved,
    NoDisc of Disc,
    DiscChanged of Disc,
    Unreadable of Disc,
    DriveFault of Disc,
    PadGone of Port,
    PackGone of Port,
    CardGone of Port,
    CardRemoved of Port,
    CardSilent of Port,
    CardFaulty of Port,
    CardFull of Port,
    SoundTimedOut of Sound,
}

/// How often each has been seen.
#[derive(Clone, Default)]
pub struct Signs {
    counts: [u32; SIGNS.len()],
    /// For each part, whether a fault or its aftermath explains trouble.
    pub is_excused: [bool; 3],
}

impl Signs {
    #[track_caller]
    pub fn note(&mut self, sign: Sign) {
        let is_explained = SIGNS[sign as usize].1.is_none_or(|part| self.is_excused[part as usize]);
        assert!(is_explained, "{sign:?}, with no fault to explain it");
        self.counts[sign as usize] += 1;
    }

    pub fn has_since(&self, earlier: &Self, sign: Sign) -> bool {
        self.counts[sign as usize] > earlier.counts[sign as usize]
    }

    /// The value, unless the sound chip did not answer.
    #[track_caller]
    pub fn sound<T>(&mut self, result: Result<T, dc_aica::Error>) -> Option<T> {
        if let Err(error) = result {
            assert_eq!(error, dc_aica::Error::TimedOut);
            self.note(Sign::SoundTimedOut);
        }
        result.ok()
    }
}

impl fmt::Display for Signs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        SIGNS.iter().zip(self.counts).try_for_each(|((sign, _), count)| writeln!(f, "{count:7} {sign:?}"))
    }
}
