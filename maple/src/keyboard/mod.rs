//! Keyboards.

mod key;
mod layout;

use core::ops::{BitOr, Sub};

pub use key::Key;
pub use layout::Layout;

use crate::edges::Edges;
use crate::frame::Word;

/// In frames.
const REPEAT_DELAY: u8 = 30;
const REPEAT_PERIOD: u8 = 2;
/// Strokes beyond these, between two polls, are lost.
const MAX_STROKES: usize = 32;
const TOO_MANY_KEYS: u8 = 1;

/// A set of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys([u8; 32]);

impl Keys {
    /// Whether it has `key`.
    pub fn contains(&self, key: Key) -> bool {
        self.0[key as usize / 8] >> (key as u8 % 8) & 1 != 0
    }

    /// Its keys.
    pub fn iter(self) -> impl Iterator<Item = Key> {
        (0..=u8::MAX).filter_map(Key::from_usage).filter(move |&key| self.contains(key))
    }
}

impl BitOr for Keys {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl Sub for Keys {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}

/// A key going down, or repeating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stroke {
    /// The key.
    pub key: Key,
    /// What it types. Nothing does while Ctrl or Alt is held.
    pub character: Option<char>,
}

/// A keyboard, as it was at the last [`poll`](crate::Maple::poll).
#[derive(Clone, Debug)]
pub struct Keyboard {
    layout: Layout,
    keys: Edges<Keys>,
    strokes: heapless::Vec<Stroke, MAX_STROKES>,
    caps_lock: bool,
    /// The last key to go down, and the frames until it repeats.
    repeating: Option<(Key, u8)>,
}

impl Keyboard {
    pub(crate) fn new(definition: u32) -> Self {
        let layout = Layout::from_code((definition >> 24) as u8);
        Self { layout, keys: Edges::default(), strokes: heapless::Vec::new(), caps_lock: false, repeating: None }
    }

    pub(crate) fn update(&mut self, [[modifiers, _lights, a, b], [c, d, e, f]]: [Word; 2]) {
        if a == TOO_MANY_KEYS {
            return;
        }
        let mut held = Keys::default();
        held.0[Key::LeftCtrl as usize / 8] = modifiers;
        self.repeating = self.repeating.map(|(key, frames)| (key, frames - 1));
        for key in [a, b, c, d, e, f].into_iter().filter_map(Key::from_usage) {
            held.0[key as usize / 8] |= 1 << (key as u8 % 8);
            match key {
                _ if self.keys.held.contains(key) => {}
                Key::CapsLock => self.caps_lock ^= true,
                _ => self.strike(key, held, REPEAT_DELAY),
            }
        }
        self.keys.update(held);
        match self.repeating {
            Some((key, _)) if !held.contains(key) => self.repeating = None,
            Some((key, 0)) => self.strike(key, held, REPEAT_PERIOD),
            _ => {}
        }
    }

    fn strike(&mut self, key: Key, held: Keys, next: u8) {
        let any = |keys: &[Key]| keys.iter().any(|&key| held.contains(key));
        let character = self.layout.character(key, any(&[Key::LeftShift, Key::RightShift]), self.caps_lock);
        let is_command = any(&[Key::LeftCtrl, Key::RightCtrl, Key::LeftAlt, Key::RightAlt]);
        let _ = self.strokes.push(Stroke { key, character: character.filter(|_| !is_command) });
        self.repeating = Some((key, next));
    }

    pub(crate) fn forget_edges(&mut self) {
        self.keys.forget();
        self.strokes.clear();
    }

    /// What is printed on its keys.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The keys that are down: up to six, and any modifiers.
    pub fn held(&self) -> Keys {
        self.keys.held
    }

    /// The keys that went down between the last two polls.
    pub fn pressed(&self) -> Keys {
        self.keys.pressed
    }

    /// The keys that came up between the last two polls.
    pub fn released(&self) -> Keys {
        self.keys.released
    }

    /// The strokes between the last two polls, in order. A key that is held repeats after 30 frames, and then every 2.
    pub fn strokes(&self) -> &[Stroke] {
        &self.strokes
    }

    /// What those strokes type.
    pub fn text(&self) -> impl Iterator<Item = char> {
        self.strokes.iter().filter_map(|stroke| stroke.character)
    }
}
