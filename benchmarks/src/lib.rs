//! Kernels of the kinds that games run. Each has a twin in `c/kernels`, with the same algorithm and layout.
//! `docs/speed.md` says how they are measured.

#![no_std]

extern crate alloc;

mod checksum;
pub mod decoders;
mod random;
pub mod timing;
mod vector;

pub use random::Random;

/// What every kernel's input is made from.
pub const SEED: u32 = 1999;

/// Some work, with all its data.
pub trait Kernel {
    /// Makes the input.
    fn new(random: &mut Random) -> Self;
    /// The part that is timed.
    fn run(&mut self);
    /// Sums up the output.
    fn checksum(&self) -> u32;
}

/// Hands every kernel's name to a macro: the integer ones, a semicolon, then the floating-point ones.
#[macro_export]
macro_rules! with_kernels {
    ($receiver:ident) => {
        $receiver! {
            sort hash decompress path format allocate dispatch mix blit script;
            particles matrices project collide raycast water
        }
    };
}

/// One module each, whose `State` is a [`Kernel`].
#[expect(missing_docs, reason = "each module's heading describes its one type")]
pub mod kernels {
    pub mod allocate;
    pub mod blit;
    pub mod collide;
    pub mod decompress;
    pub mod dispatch;
    pub mod format;
    pub mod hash;
    pub mod matrices;
    pub mod mix;
    pub mod particles;
    pub mod path;
    pub mod project;
    pub mod raycast;
    pub mod script;
    pub mod sort;
    pub mod water;
}

/// A kernel, for those who do not need its type.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    /// That of its benchmark, and of its C file.
    pub name: &'static str,
    /// Whether its arithmetic is mostly floating-point.
    pub is_float: bool,
    /// Runs it once, and gives its checksum.
    pub run: fn() -> u32,
}

fn run_once<K: Kernel>() -> u32 {
    let mut kernel = K::new(&mut Random::new(core::hint::black_box(SEED)));
    core::hint::black_box(&mut kernel).run();
    kernel.checksum()
}

macro_rules! listings {
    ($($integer:ident)*; $($float:ident)*) => {
        &[
            $(Listing { name: stringify!($integer), is_float: false, run: run_once::<kernels::$integer::State> },)*
            $(Listing { name: stringify!($float), is_float: true, run: run_once::<kernels::$float::State> },)*
        ]
    };
}

/// Every kernel.
pub const KERNELS: &[Listing] = with_kernels!(listings);

/// The decoders of packs.
pub const DECODERS: [Listing; 2] = [
    Listing { name: "lz4", is_float: false, run: run_once::<decoders::Lz4> },
    Listing { name: "zstandard", is_float: false, run: run_once::<decoders::Zstandard> },
];
