//! The rules for the file that the boot ROM loads.

use super::{Checker, Rule};
use crate::scramble::descramble;

const ELF_MAGIC: &[u8] = b"\x7FELF";

impl Checker<'_> {
    pub(super) fn boot_file(&mut self) {
        let Some(stored) = self.demand(Rule::BootFile, self.image.stored_boot_file()) else {
            return;
        };
        let name = self.image.header().map(|header| header.boot_file_name()).unwrap_or_default();
        if name != name.to_ascii_uppercase() {
            self.report(Rule::BootFile, format!("the boot file is named {name:?}; name it in capitals"));
        }
        let loaded = descramble(&stored);
        // The margin keeps tiny programs, where chance decides, from being accused.
        let convincing = 2 * coherence(&loaded) + 8;
        let fault = if stored.starts_with(ELF_MAGIC) || loaded.starts_with(ELF_MAGIC) {
            "is an ELF file, and must be a flat program"
        } else if coherence(&stored) > convincing {
            "is not scrambled, and on a CD it must be"
        } else if coherence(&descramble(&loaded)) > convincing {
            "is scrambled twice"
        } else {
            return;
        };
        self.report(Rule::BootFile, format!("the boot file {fault}; build the disc from the ELF"));
    }
}

/// How much `program` looks like SH-4 code in its right order: the number of PC-relative loads that fetch
/// an address in RAM or a device from another 32-byte slice. Shuffling parts the loads from their constants.
fn coherence(program: &[u8]) -> usize {
    let instructions = program.as_chunks::<2>().0.iter().enumerate();
    let coherent = instructions.filter(|&(index, &[displacement, operation])| {
        let constant = ((2 * index) & !3) + 4 + 4 * usize::from(displacement);
        operation >> 4 == 0xD
            && constant / 32 != index / 16
            && matches!(program.get(constant + 3), Some(0x8C | 0xAC | 0xA0 | 0xA5))
    });
    coherent.count()
}
