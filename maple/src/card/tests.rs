//! The file system, on cards that are pulled out, swapped, full and damaged.

extern crate std;

use std::collections::BTreeMap;
use std::prelude::rust_2024::*;
use std::{format, vec};

use dc_formats::vmu::Timestamp;
use dc_formats::vmu::card::{Block, Fat, FileKind, Link};
use fastrand::Rng;

use super::image::finish;
use super::{Blocks, CardImage, Error, Fault, NewFile};

const TIME: Timestamp = Timestamp { year: 2001, month: 3, day: 31, hour: 23, minute: 59, second: 58 };

/// Loses contact after so many quarters of a block, and then holds `next`, or the same card.
struct Flaky<'a> {
    card: &'a mut CardImage,
    quarters: Option<usize>,
    fault: Fault,
    next: Option<&'a CardImage>,
}

impl Blocks for Flaky<'_> {
    async fn read(&mut self, number: u8, block: &mut Block) -> Result<(), Fault> {
        *block = self.card.0[usize::from(number)];
        Ok(())
    }

    async fn write(&mut self, number: u8, block: &Block) -> Result<(), Fault> {
        for (index, quarter) in block.chunks(128).enumerate() {
            if self.quarters.take_if(|left| *left == 0).is_some() {
                self.next.inspect(|&next| self.card.clone_from(next));
                return Err(self.fault);
            }
            self.quarters = self.quarters.map(|left| left - 1);
            self.card.0[usize::from(number)][128 * index..][..128].copy_from_slice(quarter);
        }
        Ok(())
    }
}

fn bytes(seed: u64, blocks: usize) -> Vec<u8> {
    let mut bytes = vec![0; 512 * blocks];
    Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Every file. No block may be lost, and a minigame must be where the VMU runs it.
fn contents(card: &mut CardImage) -> BTreeMap<String, Vec<u8>> {
    let listing = card.list().unwrap();
    assert_eq!(listing.free_blocks + listing.files.iter().map(|file| usize::from(file.blocks)).sum::<usize>(), 200);
    let read = |file: &crate::Entry| {
        let bytes = card.read(file.name).unwrap();
        assert!(file.kind == FileKind::Data || card.as_bytes().starts_with(&bytes));
        (file.name.to_string(), bytes)
    };
    listing.files.iter().map(read).collect()
}

/// The free space that other software sees.
fn free_in_fat(card: &CardImage) -> usize {
    (0..200).filter(|&block| Fat(card.0[254]).get(block) == Link::Free).count()
}

/// Twenty files from top to bottom, with holes between them.
fn fragmented() -> CardImage {
    let mut card = CardImage::formatted(TIME);
    (0..40).for_each(|index| card.write(&format!("F{index}"), bytes(index, 5), TIME).unwrap());
    (0..40).step_by(2).for_each(|index| card.delete(format!("F{index}")).unwrap());
    card
}

/// A name, and what it is to hold. Nothing deletes it.
type Change = (&'static str, Option<(FileKind, usize)>);

fn cases() -> Vec<(CardImage, Change)> {
    let mut with_game = fragmented();
    with_game.write_minigame("GAME", bytes(50, 7), TIME).unwrap();
    vec![
        (CardImage::formatted(TIME), ("NEW", Some((FileKind::Data, 3)))),
        (fragmented(), ("NEW", Some((FileKind::Data, 70)))),
        (fragmented(), ("F37", Some((FileKind::Data, 12)))),
        (fragmented(), ("F1", Some((FileKind::Data, 1)))),
        (fragmented(), ("F21", None)),
        (fragmented(), ("GAME", Some((FileKind::Minigame, 23)))),
        (with_game.clone(), ("GAME", Some((FileKind::Minigame, 13)))),
        (with_game, ("GAME", None)),
    ]
}

fn apply(blocks: impl Blocks, (name, new): Change) -> Result<(), Error> {
    match new {
        Some((kind, length)) => {
            finish(super::write(blocks, NewFile::new(name.as_bytes(), kind, bytes(99, length), TIME)?))
        }
        None => finish(super::delete(blocks, name.into())),
    }
}

fn expected(card: &mut CardImage, (name, new): Change) -> BTreeMap<String, Vec<u8>> {
    let mut files = contents(card);
    files.remove(name);
    files.extend(new.map(|(_, length)| (name.into(), bytes(99, length))));
    files
}

#[test]
fn a_pull_after_any_quarter_of_any_block_leaves_the_file_old_or_new_and_leaks_nothing() {
    for (mut start, change) in cases() {
        let (old, new) = (contents(&mut start), expected(&mut start, change));
        for quarters in 0.. {
            let card = &mut start.clone();
            let fault = Fault::Fatal(Error::Removed);
            let result = apply(Flaky { card, quarters: Some(quarters), fault, next: None }, change);
            let found = contents(card);
            assert!(found == new || result == Err(Error::Removed) && found == old, "{change:?} after {quarters}");
            card.write("LATER", vec![1], TIME).unwrap();
            assert_eq!(free_in_fat(card), card.list().unwrap().free_blocks, "{change:?} after {quarters}");
            if result.is_ok() {
                assert!(quarters >= 8);
                break;
            }
        }
    }
}

#[test]
fn after_a_silence_the_same_card_is_finished_and_another_is_left_alone() {
    let mut other = fragmented();
    other.write("THEIRS", bytes(7, 9), TIME).unwrap();
    for (mut start, change) in cases() {
        let new = expected(&mut start, change);
        for quarters in (0..).step_by(3).map(Some) {
            let (card, fault) = (&mut start.clone(), Fault::Interrupted);
            apply(Flaky { card, quarters, fault, next: None }, change).unwrap();
            assert!(contents(card) == new, "{change:?} after {quarters:?}");
            card.clone_from(&start);
            match apply(Flaky { card, quarters, fault, next: Some(&other) }, change) {
                Ok(()) => {
                    assert!(contents(card) == new);
                    break;
                }
                Err(error) => assert!(error == Error::Removed && *card == other, "{change:?} after {quarters:?}"),
            }
        }
    }
}

#[test]
fn any_write_reads_back_or_fails_with_the_card_untouched() {
    let mut random = Rng::with_seed(3);
    let mut card = CardImage::formatted(TIME);
    let mut outcomes = [0; 2];
    for _ in 0..1500 {
        let kind = if random.u8(..4) == 0 { FileKind::Minigame } else { FileKind::Data };
        let name = random.choice(["A", "B", "C", "D", "E", "F", "G", "TWELVE_CHARS"]).unwrap();
        let change = (name, (random.u8(..4) > 0).then(|| (kind, random.usize(1..60))));
        let (before, new) = (card.clone(), expected(&mut card, change));
        let result = apply(&mut card, change);
        match result {
            Ok(()) => assert!(contents(&mut card) == new, "{change:?}"),
            Err(Error::Full { needed, free }) => assert!(needed > free && card == before),
            Err(error) => assert!(matches!(error, Error::NotFound | Error::MinigameExists) && card == before),
        }
        outcomes[usize::from(matches!(result, Err(Error::Full { .. })))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn a_minigame_can_take_every_free_block_of_a_fragmented_card() {
    let mut card = fragmented();
    assert_eq!(card.write_minigame("GAME", bytes(1, 101), TIME), Err(Error::Full { needed: 101, free: 100 }));
    let change = ("GAME", Some((FileKind::Minigame, 100)));
    let new = expected(&mut card, change);
    apply(&mut card, change).unwrap();
    assert!(contents(&mut card) == new);
}

#[test]
fn damaged_tables_cause_no_panic_and_no_further_loss() {
    let mut random = Rng::with_seed(4);
    let start = fragmented();
    for _ in 0..500 {
        let mut card = start.clone();
        for _ in 0..random.u8(1..20) {
            card.0[random.usize(252..256)][random.usize(..512)] = random.choice([0, 3, 199, 250, 252, 255]).unwrap();
        }
        let Ok(listing) = card.list() else { continue };
        let before: Vec<_> =
            listing.files.iter().filter_map(|file| Some((file.name, card.read(file.name).ok()?))).collect();
        let kind = if random.bool() { FileKind::Minigame } else { FileKind::Data };
        if apply(&mut card, ("NEW", Some((kind, 30)))).is_ok() {
            assert!(card.read("NEW") == Ok(bytes(99, 30)));
        }
        // A chain that strays into the tables reads whatever they hold by now.
        let is_table =
            |bytes: &[u8]| bytes.chunks(512).any(|block| block.iter().filter(|&&byte| byte == 0).count() > 50);
        assert!(before.into_iter().all(|(name, bytes)| is_table(&bytes) || card.read(name) == Ok(bytes)));
    }
}

#[test]
fn a_pull_while_formatting_leaves_the_card_unformatted() {
    for blocks in 1..=16 {
        let (card, fault) = (&mut fragmented(), Fault::Fatal(Error::Removed));
        match finish(super::format(Flaky { card, quarters: Some(4 * blocks), fault, next: None }, TIME)) {
            Ok(()) => assert!(blocks == 16 && card.0[241..] == CardImage::formatted(TIME).0[241..]),
            Err(_) => assert!(blocks < 16 && card.list() == Err(Error::Unformatted)),
        }
    }
}

#[test]
fn names_and_sizes_have_limits() {
    let mut card = CardImage::formatted(TIME);
    for name in ["", "THIRTEEN_CHAR", "É", "A\0B", "A "] {
        assert_eq!(card.write(name, vec![], TIME), Err(Error::BadName));
    }
    assert_eq!(card.write_minigame("GAME", bytes(0, 129), TIME), Err(Error::TooLarge));
    card.write("ALL", bytes(0, 200), TIME).unwrap();
    assert_eq!(card.write("ALL", vec![], TIME), Err(Error::Full { needed: 1, free: 0 }));
    assert_eq!(card.list().unwrap().files[0].modified, TIME);
}
