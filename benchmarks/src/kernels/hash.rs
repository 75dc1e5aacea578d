//! Counts the uses of names in a table with open addressing, by their FNV-1a hashes.

use crate::{Kernel, Random, checksum};

const NAMES: usize = 320;
const LONGEST: usize = 15;
const SLOTS: usize = 512;
const USES: usize = 1200;

#[repr(C)]
struct Name {
    len: u8,
    letters: [u8; LONGEST],
}

impl Name {
    fn text(&self) -> &[u8] {
        &self.letters[..usize::from(self.len)]
    }
}

/// Empty while `uses` is 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Slot {
    hash: u32,
    name: u16,
    uses: u16,
}

#[repr(C)]
pub struct State {
    count: usize,
    slots: [Slot; SLOTS],
    names: [Name; NAMES],
    uses: [u16; USES],
}

fn hash_of(text: &[u8]) -> u32 {
    text.iter().fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn count_use(slots: &mut [Slot; SLOTS], names: &[Name], name: u16) {
    let text = names[usize::from(name)].text();
    let hash = hash_of(text);
    let mut index = hash as usize;
    loop {
        let slot = &mut slots[index % SLOTS];
        if slot.uses == 0 {
            *slot = Slot { hash, name, uses: 1 };
            return;
        }
        if slot.hash == hash && names[usize::from(slot.name)].text() == text {
            slot.uses += 1;
            return;
        }
        index = index.wrapping_add(1);
    }
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let names = core::array::from_fn(|_| Name {
            len: 4 + random.below(12) as u8,
            letters: core::array::from_fn(|_| b'a' + random.below(26) as u8),
        });
        let uses = core::array::from_fn(|_| random.below(NAMES as u32) as u16);
        Self { count: USES, slots: [Slot::default(); SLOTS], names, uses }
    }

    #[inline(never)]
    fn run(&mut self) {
        for &name in &self.uses[..self.count] {
            count_use(&mut self.slots, &self.names, name);
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_words(self.slots.iter().flat_map(|slot| [slot.hash, slot.name.into(), slot.uses.into()]))
    }
}
