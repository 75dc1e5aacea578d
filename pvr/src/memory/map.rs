//! Where the buffers of each frame lie.

use core::ops::Range;

use super::BANK;
use crate::accelerator::BLOCK_BYTES;
use crate::list::Kind;
use crate::renderer::BACKGROUND_WORDS;
use crate::target::MAX_TILES;
use crate::{Config, Error, regions};

/// The accelerator may write at a buffer's limit, so a gap of this size follows each. It is also their alignment.
const GUARD: u32 = 128;

/// No vertex needs more parameter memory than this, so counting vertices is enough to rule out an overflow.
///
/// A vertex takes up to 28 bytes. The accelerator cuts strips into pieces of six triangles, and starts each piece with
/// a 12-byte header and the last two vertices again: 68 bytes for every six vertices at most. A dual vertex, of up to 44
/// bytes, counts as two.
const BYTES_PER_VERTEX: usize = 40;

/// Offsets in the 32-bit view.
#[derive(Clone, Debug)]
pub(crate) struct Buffers {
    /// Starts a bank, since PARAM_BASE must be a multiple of 1 MiB.
    pub parameters: Range<u32>,
    pub background: u32,
    /// The first block of each tile in each list, then room for further blocks.
    pub tile_lists: Range<u32>,
    pub region_array: u32,
    pub framebuffer: u32,
}

impl Buffers {
    const FIRST_BLOCKS: u32 = Kind::COUNT * MAX_TILES * BLOCK_BYTES;

    /// Also returns where they end.
    fn at(start: u32, config: &Config) -> Option<(Self, u32)> {
        let [width, height] = config.resolution.size();
        let mut next = start;
        let mut take = |count: usize, size: usize| {
            let bytes = count.checked_mul(size).filter(|&bytes| bytes <= BANK as usize)? as u32;
            let range = next..next + bytes.next_multiple_of(GUARD);
            next = range.end + GUARD;
            Some(range)
        };
        let buffers = Self {
            parameters: take(config.vertices, BYTES_PER_VERTEX)?,
            background: take(BACKGROUND_WORDS, 4)?.start,
            tile_lists: take(config.tile_entries.checked_add(Self::FIRST_BLOCKS as usize / 4)?, 4)?,
            region_array: take(regions::MAX_WORDS, 4)?.start,
            framebuffer: take((width * height) as usize, config.color_depth.bytes() as usize)?.start,
        };
        (next <= start + BANK).then_some((buffers, next))
    }

    pub fn further_blocks(&self) -> u32 {
        self.tile_lists.start + Self::FIRST_BLOCKS
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub frames: [Buffers; 2],
    /// Offsets in the 64-bit view.
    pub textures: Range<u32>,
}

impl Map {
    pub fn new(config: &Config) -> Result<Self, Error> {
        let bank = |start| Buffers::at(start, config).ok_or(Error::BuffersTooLarge);
        let ((first, end), (second, _)) = (bank(0)?, bank(BANK)?);
        Ok(Self { frames: [first, second], textures: 2 * end..2 * BANK })
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;

    /// Where a byte of the 64-bit view is in the 32-bit view.
    fn alias(offset: u32) -> u32 {
        (offset >> 2 & 1) * BANK + (offset >> 3 << 2 | offset & 3)
    }

    #[test]
    fn nothing_overlaps_through_either_view() {
        for (vertices, entries) in [(0, 0), (1, 1), (24_000, 48_000), (75_555, 99_999)] {
            let layout = Map::new(&Config::new().with_vertices(vertices).with_tile_entries(entries)).unwrap();
            let mut used = vec![false; 2 * BANK as usize / 4];
            let mut claim = |offset: u32| assert!(!core::mem::replace(&mut used[offset as usize / 4], true));
            for frame in &layout.frames {
                assert_eq!(frame.parameters.start % (1 << 20), 0);
                assert!(frame.tile_lists.end - frame.further_blocks() >= entries as u32 * 4);
                let extents = [
                    frame.parameters.start..frame.parameters.end + 4,
                    frame.background..frame.background + 15 * 4,
                    frame.tile_lists.start..frame.tile_lists.end + BLOCK_BYTES,
                    frame.region_array..frame.region_array + 301 * 24,
                    frame.framebuffer..frame.framebuffer + 640 * 480 * 2,
                ];
                assert!(extents.iter().all(|extent| extent.start % 32 == 0));
                extents.into_iter().flat_map(|extent| extent.step_by(4)).for_each(&mut claim);
            }
            layout.textures.step_by(4).map(alias).for_each(claim);
            assert!(used.iter().filter(|&&word| !word).count() < 1024, "memory is wasted");
        }
    }

    #[test]
    fn the_defaults_leave_what_the_manual_says() {
        assert_eq!(Map::new(&Config::new()).unwrap().textures.len() / 1024, 4538);
    }

    #[test]
    fn no_strip_outgrows_its_allowance() {
        for vertices in 3..1000_usize {
            let pieces = (vertices - 2).div_ceil(6);
            assert!(pieces * 12 + (vertices - 2 + 2 * pieces) * 28 < vertices * BYTES_PER_VERTEX);
        }
    }

    #[test]
    fn refuses_buffers_that_do_not_fit() {
        for count in [900_000, usize::MAX / 40 + 1, usize::MAX] {
            for config in [Config::new().with_vertices(count), Config::new().with_tile_entries(count)] {
                assert_eq!(Map::new(&config).unwrap_err(), Error::BuffersTooLarge);
            }
        }
    }
}
