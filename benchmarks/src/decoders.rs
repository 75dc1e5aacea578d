//! The decoders of the pack reader, on the packs in `data`. `c/decoders` runs the reference ones on the same.

use dc_formats::compression::{lz4, zstandard};
use dc_formats::pack::{BLOCK_SIZE, Directory};

use crate::{Kernel, Random, checksum};

/// Each pack holds this many files, of one whole block each.
const FILES: usize = 4;

static FAST: &[u8] = include_bytes!("../data/fast.pack");
static BALANCED: &[u8] = include_bytes!("../data/balanced.pack");

/// Decodes every block of the `balanced` pack, or else of the `fast` one.
#[repr(C)]
pub struct Unpack<const IS_BALANCED: bool> {
    /// Each one's offset in the pack, and length.
    blocks: [[usize; 2]; FILES],
    output: [[u8; BLOCK_SIZE]; FILES],
}

/// Of the `fast` mode.
pub type Lz4 = Unpack<false>;
/// Of the `balanced` mode.
pub type Zstandard = Unpack<true>;

impl<const IS_BALANCED: bool> Unpack<IS_BALANCED> {
    fn pack() -> &'static [u8] {
        if IS_BALANCED { BALANCED } else { FAST }
    }
}

impl<const IS_BALANCED: bool> Kernel for Unpack<IS_BALANCED> {
    fn new(_: &mut Random) -> Self {
        let pack = Self::pack();
        let directory = Directory::parse(&pack[..Directory::size(pack).unwrap()], pack.len() as u64).unwrap();
        let mut blocks = directory.entries().map(|entry| directory.block(&entry, 0).unwrap());
        let blocks =
            [(); FILES].map(|()| blocks.next().unwrap()).map(|it| [it.offset as usize, it.stored_len as usize]);
        Self { blocks, output: [[0; BLOCK_SIZE]; FILES] }
    }

    #[inline(never)]
    fn run(&mut self) {
        let blocks = self.blocks.iter().map(|&[offset, len]| &Self::pack()[offset..][..len]).zip(&mut self.output);
        if IS_BALANCED {
            let mut decoder = zstandard::Decoder::default();
            blocks.for_each(|(stored, output)| decoder.decompress(stored, output).unwrap());
        } else {
            blocks.for_each(|(stored, output)| lz4::decompress(stored, output).unwrap());
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_words(self.output.as_flattened().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)))
    }
}
