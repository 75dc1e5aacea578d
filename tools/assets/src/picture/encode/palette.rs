//! Chooses a texture's colours.

use std::collections::HashSet;

use super::cluster::{Centres, cluster};
use crate::picture::pixels::mean_color;
use crate::picture::{Picture, Rgba};

pub(super) struct Palette {
    pub colors: Vec<Rgba>,
    /// The entry for all that is clear, and the alpha below which a colour counts as that.
    clear: Option<(usize, u8)>,
    /// The entries that are not clear, as points to search and by their numbers.
    visible: Centres<4>,
    numbers: Vec<usize>,
}

impl Palette {
    /// At most `len` colours for a picture and its mipmaps. The picture is exact if they are enough.
    pub fn new(levels: &[Picture], len: usize) -> Self {
        let picture = &levels[0];
        let has_clear = picture.pixels.iter().any(|pixel| pixel[3] == 0);
        let mut colors = own_colors(picture, len, has_clear).unwrap_or_else(|| {
            let mut colors = Vec::from_iter(has_clear.then_some([0; 4]));
            // The mipmaps get what the picture leaves.
            for pictures in [&levels[..1], &levels[1..]] {
                let pixels = pictures.iter().flat_map(|level| &level.pixels);
                let visible: Vec<Rgba> = pixels.filter(|pixel| pixel[3] != 0).copied().collect();
                if colors.len() < len && !visible.is_empty() {
                    colors.extend(cluster(&visible, len - colors.len(), |color| color).0);
                }
            }
            colors
        });
        let numbers: Vec<usize> = (0..colors.len()).filter(|&index| colors[index][3] != 0).collect();
        let faintest = numbers.iter().map(|&index| colors[index][3]).min().unwrap_or(255);
        let clear = colors.iter().position(|color| color[3] == 0).map(|index| (index, faintest.div_ceil(2)));
        if let Some((index, _)) = clear {
            // Filtering mixes it into every edge.
            let [r, g, b] = mean_color(picture.pixels.iter().copied()).unwrap_or_default();
            colors[index] = [r, g, b, 0];
        }
        let visible = Centres::new(numbers.iter().map(|&index| colors[index].map(f32::from)).collect());
        Self { colors, clear, visible, numbers }
    }

    pub fn index(&self, color: Rgba, guess: usize) -> usize {
        match self.clear {
            Some((clear, limit)) if color[3] < limit || self.numbers.is_empty() => clear,
            _ => {
                let guess = self.numbers.binary_search(&guess).unwrap_or(0);
                self.numbers[self.visible.nearest(&color.map(f32::from), guess).0]
            }
        }
    }
}

/// The start of the source's palette, if that has every colour of the picture.
fn own_colors(picture: &Picture, len: usize, has_clear: bool) -> Option<Vec<Rgba>> {
    let colors = &picture.palette[..len.min(picture.palette.len())];
    let known: HashSet<&Rgba> = colors.iter().collect();
    let is_enough = (!has_clear || colors.iter().any(|color| color[3] == 0))
        && picture.pixels.iter().all(|pixel| pixel[3] == 0 || known.contains(pixel));
    is_enough.then(|| colors.to_vec())
}
