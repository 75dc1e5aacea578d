//! What a program must do for itself where the runner can neither count its frames nor see its screen.

use anyhow::{Context, Result};

/// What stands before the orders in a program. dc-boot has the other copy.
const MARK: &[u8] = b"dc:orders=v1\xFF\xFF\xFF\xFF\0\0\0\0\0\0\0\0";
const ORDERS_AT: usize = 16;

/// Orders for a program on a console or in lxdream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Orders {
    /// Exit after this many frames.
    pub frames: Option<u64>,
    /// Send the screen on the way out.
    pub send_screen: bool,
}

impl Orders {
    /// The cargo feature that the program must be built with, if there are any orders.
    pub fn feature(self) -> Option<&'static str> {
        (self != Self::default()).then_some("dc-boot/remote")
    }

    /// `program` is an ELF or a flat binary.
    pub(crate) fn write_into(self, program: &mut [u8]) -> Result<()> {
        let Some(feature) = self.feature() else { return Ok(()) };
        let mark = program.windows(MARK.len()).position(|window| window == MARK).with_context(|| {
            format!("--frames and --screenshot need a program built with `--features {feature}` here")
        })?;
        let words = [self.frames.map_or(0, |frames| frames.try_into().unwrap_or(u32::MAX)), self.send_screen.into()];
        program[mark + ORDERS_AT..mark + MARK.len()].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        Ok(())
    }
}
