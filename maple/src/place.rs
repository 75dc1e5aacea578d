//! Where devices are plugged in.

/// A controller port, from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Port {
    /// The first.
    A,
    /// The second.
    B,
    /// The third.
    C,
    /// The fourth.
    D,
}

impl Port {
    /// All four, in order.
    pub const ALL: [Self; 4] = [Self::A, Self::B, Self::C, Self::D];
}

/// A slot in the device in a port. A pad's first slot is the one with the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// The first slot in port A.
    A1,
    /// The second slot in port A.
    A2,
    /// The first slot in port B.
    B1,
    /// The second slot in port B.
    B2,
    /// The first slot in port C.
    C1,
    /// The second slot in port C.
    C2,
    /// The first slot in port D.
    D1,
    /// The second slot in port D.
    D2,
}

impl Slot {
    /// All eight, in order.
    pub const ALL: [Self; 8] = [Self::A1, Self::A2, Self::B1, Self::B2, Self::C1, Self::C2, Self::D1, Self::D2];

    /// The port that it belongs to.
    pub fn port(self) -> Port {
        Port::ALL[self as usize / 2]
    }
}

/// A port or a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A port.
    Port(Port),
    /// A slot.
    Slot(Slot),
}

impl Place {
    pub(crate) const COUNT: usize = Port::ALL.len() + Slot::ALL.len();

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Port::ALL.into_iter().map(Self::Port).chain(Slot::ALL.into_iter().map(Self::Slot))
    }

    pub(crate) fn index(self) -> usize {
        match self {
            Self::Port(port) => port as usize,
            Self::Slot(slot) => Port::ALL.len() + slot as usize,
        }
    }
}

impl From<Port> for Place {
    fn from(port: Port) -> Self {
        Self::Port(port)
    }
}

impl From<Slot> for Place {
    fn from(slot: Slot) -> Self {
        Self::Slot(slot)
    }
}
