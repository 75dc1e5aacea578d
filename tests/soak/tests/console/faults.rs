//! Injects each fault, waits for the game to notice, cures it, and waits for the game to recover.

use alloc::string::ToString;
use alloc::vec::Vec;

use fastrand::Rng;

use crate::act;
use crate::game::Game;
use crate::signs::Sign::*;
use crate::signs::{Part, Sign, Signs};

/// The frames in which a fault must be noticed, and then recovered from. The drive's time-out takes 600.
const PATIENCE: u32 = 1200;

/// A script line, in which `N` stands for 1 to 4; what the game must notice; and the line that ends it.
struct Fault(&'static str, Option<Sign>, Option<&'static str>);

const DISC: &[Fault] = &[
    Fault("disc bad any", Some(Unreadable), Some("disc clean")),
    Fault("disc open", Some(NoDisc), Some("disc close")),
    Fault("disc remove", Some(NoDisc), Some("disc insert")),
    Fault("disc swap", Some(DiscChanged), None),
    Fault("disc silent", Some(DriveFault), Some("disc answer")),
    Fault("disc bad any once", None, None),
    Fault("+0..+N0 disc silent", None, None),
];

const PORT: &[Fault] = &[
    Fault("A unplug", Some(PadGone), Some("A plug again")),
    Fault("A silent", Some(PadGone), Some("A answer")),
    Fault("A2 unplug", Some(PackGone), Some("A2 plug again")),
    Fault("A1 unplug after N", Some(CardGone), Some("A1 plug again")),
    Fault("A1 silent", Some(CardSilent), Some("A1 answer")),
    Fault("A1 busy", Some(CardSilent), Some("A1 answer")),
    // Only the end of a range mends a worn card.
    Fault("A1 worn", Some(CardFaulty), Some("+0..+1 A1 worn")),
    Fault(FILL, Some(CardFull), None),
    Fault("+0..+1N A silent", None, None),
];
const FILL: &str = "A1 fill";

const STALL: Fault = Fault("sound stall", Some(SoundTimedOut), Some("sound recover"));
const SOUND: &[Fault] = &[STALL, STALL, STALL];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Calm,
    Unnoticed,
    Lasting,
    Recovering,
}

/// The faults of one part.
struct Lane {
    part: Part,
    /// The last is the present one.
    deck: Vec<&'static Fault>,
    /// What shows that the part works.
    health: &'static [Sign],
    stage: Stage,
    frames_left: u32,
    at_start_of_stage: Signs,
}

/// One chapter's faults.
pub struct Director {
    lanes: [Lane; 3],
    random: Rng,
}

impl Director {
    pub fn new(mut random: Rng) -> Self {
        let mut lane = |part, faults: &'static [Fault], health| {
            let mut deck: Vec<_> = faults.iter().collect();
            random.shuffle(&mut deck);
            let frames_left = random.u32(1..200);
            Lane { part, deck, health, stage: Stage::Calm, frames_left, at_start_of_stage: Signs::default() }
        };
        let lanes = [
            lane(Part::Disc, DISC, &[LevelShown, MusicRead]),
            lane(Part::Port, PORT, &[Pressed, Rumbled, Saved]),
            lane(Part::Sound, SOUND, &[MusicPlayed]),
        ];
        Self { lanes, random }
    }

    /// False once the game has recovered from every fault.
    pub fn step(&mut self, game: &mut Game) -> bool {
        self.lanes.iter_mut().for_each(|lane| lane.step(game, &mut self.random));
        self.lanes.iter().any(|lane| !lane.deck.is_empty())
    }
}

impl Lane {
    fn step(&mut self, game: &mut Game, random: &mut Rng) {
        let Some(&&Fault(line, symptom, cure)) = self.deck.last() else { return };
        let has_seen = |sign| game.signs.has_since(&self.at_start_of_stage, sign);
        self.frames_left = self.frames_left.saturating_sub(1);
        (self.stage, self.frames_left) = match self.stage {
            // Nothing can write to a real card in the middle of an operation.
            Stage::Calm if self.frames_left == 0 && (line != FILL || game.is_card_idle()) => {
                act(&line.replace('N', &random.u8(1..=4).to_string()));
                (Stage::Unnoticed, PATIENCE)
            }
            Stage::Unnoticed if symptom.is_none_or(has_seen) => (Stage::Lasting, random.u32(1..60)),
            Stage::Lasting if self.frames_left == 0 => {
                cure.into_iter().for_each(act);
                (Stage::Recovering, PATIENCE)
            }
            Stage::Recovering if self.health.iter().copied().all(has_seen) => {
                self.deck.pop();
                (Stage::Calm, random.u32(1..if self.part == Part::Sound { 900 } else { 90 }))
            }
            Stage::Calm | Stage::Lasting => return,
            stage => return assert!(self.frames_left > 0, "`{line}` is still {stage:?}, after\n{}", game.signs),
        };
        // A fault that has no symptom is one that the drivers must hide.
        game.signs.is_excused[self.part as usize] = self.stage != Stage::Calm && symptom.is_some();
        self.at_start_of_stage = game.signs.clone();
    }
}
