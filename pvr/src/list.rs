//! The five display lists, as types that say which one a [`Frame`](crate::Frame) has open.
//!
//! A frame takes them in this order: [`Opaque`], [`CutOut`], [`OpaqueVolumes`], [`Translucent`], [`TranslucentVolumes`].

use dc_hal::bus::Event;

pub(crate) use sealed::Kind;

mod sealed {
    /// The values are the hardware's.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Kind {
        Opaque = 0,
        OpaqueVolumes = 1,
        Translucent = 2,
        TranslucentVolumes = 3,
        CutOut = 4,
    }

    pub trait Sealed {
        const KIND: Kind;
    }
}

impl Kind {
    pub(crate) const COUNT: u32 = 5;

    /// The list that a frame sends after this one.
    pub(crate) fn next(self) -> Option<Self> {
        match self {
            Self::Opaque => Some(Self::CutOut),
            Self::CutOut => Some(Self::OpaqueVolumes),
            Self::OpaqueVolumes => Some(Self::Translucent),
            Self::Translucent => Some(Self::TranslucentVolumes),
            Self::TranslucentVolumes => None,
        }
    }
}

pub(crate) const DONE_EVENTS: [Event; Kind::COUNT as usize] = [
    Event::OpaqueListDone,
    Event::OpaqueModifierListDone,
    Event::TranslucentListDone,
    Event::TranslucentModifierListDone,
    Event::PunchThroughListDone,
];

/// One of the lists.
pub trait List: sealed::Sealed {}

/// A list of polygons that are drawn.
pub trait Polygons: List {}

/// A list of modifier volumes.
pub trait Volumes: List {}

/// A list that a frame takes before `L`.
#[diagnostic::on_unimplemented(
    message = "a frame cannot go from `{Self}` to `{L}`",
    note = "the order is Opaque, CutOut, OpaqueVolumes, Translucent, TranslucentVolumes, and each list is sent once"
)]
pub trait Before<L: List>: List {}

macro_rules! lists {
    () => {};
    ($(#[$doc:meta])* $name:ident: $holds:ident, $($(#[$later_doc:meta])* $later:ident: $later_holds:ident,)*) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name {}

        impl sealed::Sealed for $name {
            const KIND: Kind = Kind::$name;
        }
        impl List for $name {}
        impl $holds for $name {}
        $(impl Before<$later> for $name {})*

        lists!($($(#[$later_doc])* $later: $later_holds,)*);
    };
}

lists! {
    /// Solid polygons, which ignore alpha. Hidden ones cost almost nothing.
    Opaque: Polygons,
    /// Polygons with holes where alpha is low, such as leaves. The hardware calls them punch-through.
    CutOut: Polygons,
    /// Volumes that change opaque and cut-out polygons.
    OpaqueVolumes: Volumes,
    /// Polygons that are blended with what lies behind. The hardware sorts them for each pixel; they are the slowest.
    Translucent: Polygons,
    /// Volumes that change translucent polygons.
    TranslucentVolumes: Volumes,
}
