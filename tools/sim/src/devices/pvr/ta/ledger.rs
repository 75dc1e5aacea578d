//! Which object lists in video memory are complete. It spans frames, as one is drawn while the next is sent.

use std::ops::Range;

use super::bins::Bins;
use crate::Rule;
use crate::devices::bus::bits;
use crate::devices::pvr::control::List;
use crate::devices::pvr::footprint::overlaps;

struct Entry {
    list: List,
    first_blocks: Range<u32>,
    block_bytes: u32,
    /// The cycle of the list's end event.
    end: Option<u64>,
}

#[derive(Default)]
pub(super) struct Ledger {
    entries: Vec<Entry>,
}

impl Ledger {
    /// Notes that the lists of `bins` are yet to be sent, and forgets those that were in their place.
    pub fn expect(&mut self, bins: &Bins) {
        for list in List::ALL.into_iter().filter(|&list| bins.block_bytes(list) != 0) {
            let first_blocks = bins.first_blocks(list);
            self.entries.retain(|entry| !overlaps(&entry.first_blocks, &first_blocks));
            self.entries.push(Entry { list, first_blocks, block_bytes: bins.block_bytes(list), end: None });
        }
    }

    pub fn set_end(&mut self, bins: &Bins, list: List, end: Option<u64>) {
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.first_blocks == bins.first_blocks(list)) {
            entry.end = end;
        }
    }

    /// Why the core cannot follow `pointer` now, as the list `used_as`. Lists that the program wrote itself are not known here, and pass.
    pub fn problem(&self, used_as: List, pointer: u32, parameter_config: u32, now: u64) -> Option<(Rule, String)> {
        let Entry { list, first_blocks, block_bytes, end } =
            self.entries.iter().find(|entry| entry.first_blocks.contains(&pointer))?;
        let burst = bits(parameter_config, 7, 4).max(bits(parameter_config, 3, 0));
        Some(match end {
            None => (Rule::EarlyRender, format!("the region array uses {list}, which has not been sent to its end")),
            Some(end) if now < *end => (Rule::EarlyRender, format!("the render began before the end event of {list}")),
            _ if list.holds_volumes() != used_as.holds_volumes() => (
                Rule::RegionArray,
                format!(
                    "the region array has {list} in the place of {used_as}: check its entries' size in FPU_PARAM_CFG"
                ),
            ),
            _ if !(pointer - first_blocks.start).is_multiple_of(*block_bytes) => (
                Rule::RegionArray,
                format!(
                    "the region array points to {pointer:#x}, inside one of the {block_bytes}-byte blocks of {list}"
                ),
            ),
            _ if block_bytes / 4 <= burst => (
                Rule::RegionArray,
                format!(
                    "{list} has blocks of {} words, which must exceed the pointer burst of {burst} in FPU_PARAM_CFG",
                    block_bytes / 4
                ),
            ),
            _ => return None,
        })
    }
}
