//! How much of the console an asset takes.

/// One of the console's memories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Main memory.
    Ram,
    /// Video memory.
    Video,
    /// Sound memory.
    Sound,
}

impl Memory {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Ram, Self::Video, Self::Sound];

    /// Its size in bytes, on a stock console.
    pub fn size(self) -> u64 {
        [16 << 20, 8 << 20, 2 << 20][self as usize]
    }

    /// What messages call it.
    pub fn name(self) -> &'static str {
        ["RAM", "video memory", "sound memory"][self as usize]
    }
}

/// The bytes of each [`Memory`] that assets take while they are loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage(pub(crate) [u64; 3]);

impl Usage {
    /// The bytes taken of one memory.
    pub fn of(&self, memory: Memory) -> u64 {
        self.0[memory as usize]
    }

    pub(crate) fn add(&mut self, memory: Memory, bytes: u64) {
        self.0[memory as usize] += bytes;
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), |total, usage| Self(std::array::from_fn(|n| total.0[n] + usage.0[n])))
    }
}

/// A size as people read it, such as `1.5 MiB`.
pub fn format_size(bytes: u64) -> String {
    let (unit, shift) = match bytes {
        ..1024 => return format!("{bytes} B"),
        1024..0x10_0000 => ("KiB", 10),
        _ => ("MiB", 20),
    };
    let number = format!("{:.1}", bytes as f64 / f64::from(1 << shift));
    format!("{} {unit}", number.trim_end_matches(".0"))
}
