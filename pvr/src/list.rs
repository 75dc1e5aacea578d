//! The display lists, as types that say which one a [`Frame`](crate::Frame) has open.

use dc_hal::bus::Event;

pub(crate) use sealed::Kind;

mod sealed {
    /// The values are the hardware's.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Kind {
        Opaque = 0,
        Translucent = 2,
        CutOut = 4,
    }

    pub trait Sealed {
        const KIND: Kind;
    }
}

impl Kind {
    pub(crate) const IN_MEMORY_ORDER: [Self; 3] = [Self::Opaque, Self::Translucent, Self::CutOut];

    /// The list that a frame sends after this one.
    pub(crate) fn next(self) -> Option<Self> {
        match self {
            Self::Opaque => Some(Self::CutOut),
            Self::CutOut => Some(Self::Translucent),
            Self::Translucent => None,
        }
    }

    pub(crate) fn done_event(self) -> Event {
        match self {
            Self::Opaque => Event::OpaqueListDone,
            Self::CutOut => Event::PunchThroughListDone,
            Self::Translucent => Event::TranslucentListDone,
        }
    }
}

/// One of the lists.
pub trait List: sealed::Sealed {}

/// Solid polygons, which ignore alpha. Hidden ones cost almost nothing.
#[derive(Debug)]
pub enum Opaque {}

/// Polygons with holes where alpha is below one half, such as leaves. The hardware calls them punch-through.
#[derive(Debug)]
pub enum CutOut {}

/// Polygons that are blended with what lies behind. The hardware sorts them for each pixel; they are the slowest.
#[derive(Debug)]
pub enum Translucent {}

impl List for Opaque {}
impl List for CutOut {}
impl List for Translucent {}

impl sealed::Sealed for Opaque {
    const KIND: Kind = Kind::Opaque;
}

impl sealed::Sealed for CutOut {
    const KIND: Kind = Kind::CutOut;
}

impl sealed::Sealed for Translucent {
    const KIND: Kind = Kind::Translucent;
}
