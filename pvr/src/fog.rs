//! The table that gives the amount of fog at each distance.

use dc_hal::math;

pub(crate) const ENTRIES: usize = 128;
/// Keeps the exponent of FOG_DENSITY, and the distances in the table, well inside their ranges.
const REACH: [f32; 2] = [1e-20, 1e20];

/// How thick [`Fog::Table`](crate::Fog::Table) is at each distance. A distance is a vertex's w, or 1 ÷ its depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FogTable {
    /// FOG_DENSITY: the furthest distance, as a mantissa in 128ths and an exponent.
    pub(crate) density: u32,
    /// From the furthest inwards.
    amounts: [u8; ENTRIES + 1],
}

impl FogTable {
    pub(crate) const fn even(amount: u8) -> Self {
        Self { density: 0x8000, amounts: [amount; ENTRIES + 1] }
    }

    /// None before `start`, and growing evenly to hide everything from `end`.
    pub fn linear(start: f32, end: f32) -> Self {
        Self::from_fn(end, |distance| if distance >= end { 1.0 } else { (distance - start) / (end - start) })
    }

    /// Mist that hides half of what is left every `half_distance`.
    pub fn exponential(half_distance: f32) -> Self {
        Self::from_fn(9.0 * half_distance, |distance| 1.0 - math::powf(0.5, distance / half_distance))
    }

    /// Asks `amount`, which gives from 0 to 1, about 129 distances from `far` down to a 256th of that.
    ///
    /// Anything nearer or further takes the amount at that end.
    pub fn from_fn(far: f32, mut amount: impl FnMut(f32) -> f32) -> Self {
        let far = if far.is_nan() { 1.0 } else { far.clamp(REACH[0], REACH[1]) };
        // Rounded up to seven bits of fraction, so that the table reaches `far`.
        let far = far.to_bits().next_multiple_of(1 << 16);
        let density = (0x80 | far >> 16 & 0x7F) << 8 | (far >> 23).wrapping_sub(127) & 0xFF;
        let amounts = core::array::from_fn(|index| {
            // The index is a small float: three bits of exponent and four of fraction.
            let scaled_depth = f32::from_bits(1.0_f32.to_bits() + ((index as u32) << 19));
            (amount(f32::from_bits(far) / scaled_depth) * 255.0 + 0.5) as u8
        });
        Self { density, amounts }
    }

    /// Each has its own amount and the next one's, between which the hardware interpolates.
    pub(crate) fn entries(&self) -> impl Iterator<Item = u32> {
        self.amounts.windows(2).map(|pair| u32::from(pair[0]) << 8 | u32::from(pair[1]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linear_table_halves_its_distance_every_16_entries() {
        let table = FogTable::linear(0.0, 96.0);
        assert_eq!(table.density, 0xC006);
        assert_eq!([0, 16, 32, 128].map(|index| table.amounts[index]), [255, 128, 64, 1]);
        assert_eq!(FogTable::linear(0.0, 0.25).density, 0x80FE);
    }

    #[test]
    fn any_numbers_give_a_legal_density() {
        for far in [0.0, -1.0, f32::NAN, f32::INFINITY, 255.9] {
            assert_eq!(FogTable::linear(far, far).density >> 15, 1);
        }
    }
}
