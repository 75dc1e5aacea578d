//! What the player has done to the land, and the form in which that is saved.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Cell, Land};
use crate::math::{Quat, Vec3, Vec4};
use crate::{Error, Transform};

pub(super) const TAG: [u8; 3] = *b"Ld\x01";
/// The state of what has been taken. Any other is a mark.
const TAKEN: u16 = 0;
const TURN_STEPS: f32 = 32_767.0;

/// An entity that an operator put somewhere: by the fragment, the prefab's turn there, and its place in the prefab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    pub cell: Cell,
    pub thing: u16,
    pub member: u16,
}

impl Name {
    /// Whether the other goes wherever this does, as far as names can tell.
    pub fn covers(self, other: Self) -> bool {
        self == other || self == Self { member: 0, ..other }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Move {
    pub name: Name,
    /// For a root: the fragment where it now lies, and its prefab's path.
    pub lodging: Option<(Cell, String)>,
    /// From that fragment's corner, or else within its parent.
    pub pose: Transform,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Changes {
    /// In order.
    states: Vec<(Name, u16)>,
    pub moves: Vec<Move>,
}

impl Changes {
    pub fn counts(&self) -> (usize, usize) {
        (self.states.len(), self.moves.len())
    }

    fn search(&self, name: Name) -> Result<usize, usize> {
        self.states.binary_search_by_key(&name, |&(name, _)| name)
    }

    pub fn is_taken(&self, name: Name) -> bool {
        self.search(name).is_ok_and(|index| self.states[index].1 == TAKEN)
    }

    pub fn mark(&self, name: Name) -> u16 {
        self.search(name).map_or(0, |index| self.states[index].1)
    }

    pub fn moved(&self, name: Name) -> Option<&Move> {
        self.moves.iter().find(|moved| moved.name == name)
    }

    /// Whether a root is where its operator puts it.
    pub fn is_at_home(&self, name: Name) -> bool {
        !self.is_taken(name) && self.moved(name).is_none()
    }

    fn set_state(&mut self, name: Name, state: u16) -> Result<(), Error> {
        match self.search(name) {
            Ok(index) => self.states[index].1 = state,
            Err(_) if self.states.len() == Land::MAX_CHANGES => {
                return Err(Error::new("land", "4,096 things are taken or marked, and it can remember no more"));
            }
            Err(index) => self.states.insert(index, (name, state)),
        }
        Ok(())
    }

    pub fn take(&mut self, name: Name) -> Result<(), Error> {
        // If this drops anything, there is room.
        self.states.retain(|&(other, _)| !name.covers(other));
        self.set_state(name, TAKEN)?;
        self.moves.retain(|moved| !name.covers(moved.name));
        Ok(())
    }

    pub fn set_mark(&mut self, name: Name, mark: u16) -> Result<(), Error> {
        if mark != 0 {
            return self.set_state(name, mark);
        }
        self.states.retain(|&(other, _)| other != name);
        Ok(())
    }

    pub fn add_move(&mut self, moved: Move) -> Result<(), Error> {
        if self.moves.len() == Land::MAX_MOVES {
            return Err(Error::new("land", "256 things have been moved, and it can remember no more"));
        }
        self.moves.push(moved);
        Ok(())
    }
}

/// The section of a saved game. `docs/formats/land.md` has its layout.
#[derive(Debug, PartialEq)]
pub(super) struct Saved {
    /// Unless no land has been made.
    pub seed: Option<u32>,
    pub origin: Cell,
    pub changes: Changes,
}

type Pair = (i32, i32);
/// A fragment, as the way from the one before, and the thing, member and state of each of its changes.
type Group = (Pair, Vec<(u16, u16, u16)>);
/// The name; the way from its fragment to the lodging, and the prefab; the position, the rotation and any scale.
type StoredMove = ((Pair, u16, u16), Option<(Pair, u16)>, [f32; 3], [i16; 4], Option<[f32; 3]>);
type Stored = (Option<u32>, Pair, Vec<Group>, Vec<String>, Vec<StoredMove>);

fn way(from: Cell, to: Cell) -> Pair {
    (to.x.wrapping_sub(from.x), to.z.wrapping_sub(from.z))
}

impl Saved {
    fn store(&self) -> Stored {
        let mut last = Cell::default();
        let groups = self.changes.states.chunk_by(|a, b| a.0.cell == b.0.cell).map(|group| {
            let step = way(core::mem::replace(&mut last, group[0].0.cell), group[0].0.cell);
            (step, group.iter().map(|&(name, state)| (name.thing, name.member, state)).collect())
        });
        let mut paths: Vec<String> = Vec::new();
        let moves = self.changes.moves.iter().map(|Move { name, lodging, pose }| {
            let lodging = lodging.as_ref().map(|(cell, path)| {
                let index = paths.iter().position(|known| known == path).unwrap_or_else(|| {
                    paths.push(path.clone());
                    paths.len() - 1
                });
                (way(name.cell, *cell), index as u16)
            });
            let turn = pose.rotation.to_array().map(|part| crate::math::round(part * TURN_STEPS) as i16);
            let scale = (pose.scale != Vec3::ONE).then_some(pose.scale.into());
            (((name.cell.x, name.cell.z), name.thing, name.member), lodging, pose.translation.into(), turn, scale)
        });
        let moves = moves.collect();
        (self.seed, (self.origin.x, self.origin.z), groups.collect(), paths, moves)
    }

    fn restore((seed, origin, groups, paths, moves): Stored) -> Option<Self> {
        let (mut changes, mut cell) = (Changes::default(), Cell::default());
        for ((x, z), group) in groups {
            cell = cell.offset(x, z);
            changes
                .states
                .extend(group.into_iter().map(|(thing, member, state)| (Name { cell, thing, member }, state)));
        }
        for (((x, z), thing, member), lodging, position, turn, scale) in moves {
            let name = Name { cell: Cell::new(x, z), thing, member };
            let lodging = match lodging {
                Some(((x, z), path)) => Some((name.cell.offset(x, z), paths.get(usize::from(path))?.clone())),
                None => None,
            };
            let rotation = Quat::from_vec4(Vec4::from(turn.map(f32::from)) / TURN_STEPS);
            let pose = Transform { translation: position.into(), rotation, scale: scale.map_or(Vec3::ONE, Vec3::from) };
            if !pose.is_sound() || lodging.is_some() != (member == 0) || changes.moved(name).is_some() {
                return None;
            }
            changes.add_move(Move { name, lodging, pose }).ok()?;
        }
        let is_sound = changes.states.len() <= Land::MAX_CHANGES && changes.states.is_sorted_by(|a, b| a.0 < b.0);
        let origin = Cell::new(origin.0, origin.1);
        is_sound.then_some(Self { seed, origin, changes })
    }
}

impl Serialize for Saved {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.store().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Saved {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::restore(Stored::deserialize(from)?).ok_or_else(|| de::Error::custom("not a land"))
    }
}
