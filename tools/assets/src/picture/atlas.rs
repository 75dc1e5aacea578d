//! Puts many pictures on a few textures, for sprite sheets and fonts.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use dc_catalog::text::fold;
use dc_formats::atlas::Region;
use dc_formats::texture::{MIN_SIDE, PixelFormat};

use super::skyline::Skyline;
use super::{Alpha, Picture, Recipe, encode, resample};
use crate::{Job, Memory, Result, parallel};

/// How to make the pages.
pub(crate) struct Atlas {
    pub recipe: Recipe,
    /// The pages of `hero` are `hero.{label}0.dctex` and so on.
    pub label: &'static str,
    /// Whether clear margins are left out.
    pub trims: bool,
    /// Texels around each picture, so that filtering does not mix it with its neighbours.
    pub padding: u32,
    /// Whether those are clear. Otherwise they repeat the picture's edge, so that tiles meet without a seam.
    pub has_clear_padding: bool,
}

struct Page {
    size: [u32; 2],
    format: PixelFormat,
    /// Each picture's number, with the corner of its padding.
    places: Vec<(usize, [u32; 2])>,
}

impl Atlas {
    /// Writes the pages, and gives their paths and each picture's region. Pictures that are alike share their texels.
    pub fn write(&self, job: &Job, pictures: Vec<Picture>) -> Result<(Vec<String>, Vec<Region>)> {
        let (mut numbers, mut regions) = (HashMap::new(), Vec::new());
        for picture in pictures {
            let (region, visible) = self.prepare(job, picture);
            let next = numbers.len();
            regions.push((region, (!region.is_empty()).then(|| *numbers.entry(visible).or_insert(next))));
        }
        let mut pictures: Vec<(Picture, usize)> = numbers.into_iter().collect();
        pictures.sort_unstable_by_key(|(_, number)| *number);
        let pictures: Vec<Picture> = pictures.into_iter().map(|(picture, _)| picture).collect();

        let pages = self.arrange(&pictures);
        let textures =
            parallel::map(&pages, |page| encode::texture(self.paint(page, &pictures), page.format, &self.recipe));
        let (mut paths, mut placed) = (Vec::new(), vec![Region::default(); pictures.len()]);
        for (number, (page, texture)) in (0..).zip(pages.iter().zip(textures)) {
            let texture = texture.map_err(|cause| job.error(cause))?;
            job.uses(Memory::Video, texture.video_bytes());
            paths.push(job.write_extra(&format!("{}{number}.dctex", self.label), texture.image().to_bytes()));
            for &(index, corner) in &page.places {
                let (size, cell) = ([pictures[index].width, pictures[index].height], self.cell(&pictures[index]));
                let start = |axis: usize| corner[axis] + (cell[axis] - size[axis]) / 2;
                let uv = [[0; 2], size]
                    .map(|reach| [0, 1].map(|axis| (start(axis) + reach[axis]) as f32 / page.size[axis] as f32));
                placed[index] = Region { uv, page: number, ..Region::default() };
            }
        }
        let complete = |(region, number): (Region, Option<usize>)| match number {
            Some(number) => Region { uv: placed[number].uv, page: placed[number].page, ..region },
            None => region,
        };
        Ok((paths, regions.into_iter().map(complete).collect()))
    }

    /// What of a picture goes on a page, and where that is drawn.
    fn prepare(&self, job: &Job, picture: Picture) -> (Region, Picture) {
        let (corner, size) = if self.trims { picture.visible_box() } else { ([0; 2], [picture.width, picture.height]) };
        let region =
            Region { offset: corner.map(|at| at as i16), size: size.map(|side| side as u16), ..Region::default() };
        let [width, height] = size.map(|side| side.min(self.recipe.max_side));
        if [width, height] != size {
            job.warn(format!("a picture of {}x{} is shrunk to {width}x{height}, to fit on a page", size[0], size[1]));
        }
        (region, resample::resample(picture.crop(corner, size), width, height))
    }

    fn cell(&self, picture: &Picture) -> [u32; 2] {
        [picture.width, picture.height].map(|side| (side + 2 * self.padding).min(self.recipe.max_side))
    }

    /// Translucent pictures get pages of their own, so that they do not cost the others their colour bits.
    fn arrange(&self, pictures: &[Picture]) -> Vec<Page> {
        let least = if self.has_clear_padding { Alpha::CutOut } else { Alpha::Opaque };
        let alphas: Vec<Alpha> = pictures.iter().map(|picture| picture.alpha().max(least)).collect();
        let mut order: Vec<usize> = (0..pictures.len()).collect();
        order.sort_by_key(|&index| Reverse((pictures[index].height, pictures[index].width)));
        let is_apart = |&index: &usize| self.recipe.format.is_none() && alphas[index] == Alpha::Translucent;
        let (translucent, others): (Vec<usize>, Vec<usize>) = order.into_iter().partition(is_apart);
        let mut pages = Vec::new();
        for mut waiting in [others, translucent] {
            while !waiting.is_empty() {
                let (size, places) = self.fill_page(&mut waiting, pictures);
                let alpha = places.iter().map(|&(index, _)| alphas[index]).max().unwrap_or(least);
                pages.push(Page { size, format: self.recipe.format.unwrap_or(alpha.format()), places });
            }
        }
        if pages.is_empty() {
            pages.push(Page { size: [MIN_SIDE; 2], format: PixelFormat::Argb1555, places: Vec::new() });
        }
        pages
    }

    /// The smallest page that holds all that is waiting, or else the largest with as much as fits.
    fn fill_page(&self, waiting: &mut Vec<usize>, pictures: &[Picture]) -> ([u32; 2], Vec<(usize, [u32; 2])>) {
        let area = |[width, height]: [u32; 2]| u64::from(width * height);
        let needed: u64 = waiting.iter().map(|&index| area(self.cell(&pictures[index]))).sum();
        let sides = || (MIN_SIDE.ilog2()..=self.recipe.max_side.ilog2()).map(|bits| 1 << bits);
        let mut sizes: Vec<[u32; 2]> = sides().flat_map(|width| sides().map(move |height| [width, height])).collect();
        sizes.retain(|&size| area(size) >= needed && (size[0] == size[1] || !self.recipe.has_mipmaps));
        sizes.sort_by_key(|&size| (area(size), size[0].max(size[1]), size[1]));
        for size in sizes {
            let mut skyline = Skyline::new(size);
            let places = waiting.iter().map(|&index| Some((index, skyline.place(self.cell(&pictures[index]))?)));
            if let Some(places) = places.collect() {
                waiting.clear();
                return (size, places);
            }
        }
        let size = [self.recipe.max_side; 2];
        let (mut skyline, mut places, mut too_large) = (Skyline::new(size), Vec::new(), HashSet::new());
        waiting.retain(|&index| {
            let cell = self.cell(&pictures[index]);
            let corner = if too_large.contains(&cell) { None } else { skyline.place(cell) };
            match corner {
                Some(corner) => places.push((index, corner)),
                None => _ = too_large.insert(cell),
            }
            corner.is_none()
        });
        (size, places)
    }

    fn paint(&self, page: &Page, pictures: &[Picture]) -> Picture {
        let mut canvas = Picture::from_fn(page.size[0], page.size[1], |_, _| [0; 4]);
        for &(index, [left, top]) in &page.places {
            let picture = &pictures[index];
            let [width, height] = self.cell(picture);
            let [across, down] = [(width - picture.width) / 2, (height - picture.height) / 2];
            for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                let inner =
                    [x.saturating_sub(across).min(picture.width - 1), y.saturating_sub(down).min(picture.height - 1)];
                if !self.has_clear_padding || [inner[0] + across, inner[1] + down] == [x, y] {
                    canvas.pixels[((top + y) * page.size[0] + left + x) as usize] = picture.at(inner[0], inner[1]);
                }
            }
        }
        canvas
    }
}

/// Checks that a sheet or font which is already converted has its pages where it says.
pub(crate) fn link_pages<'a>(job: &Job, paths: impl IntoIterator<Item = &'a str>) -> Result<()> {
    for path in paths {
        if job.link(&job.require(path, "page")?).is_none_or(|found| fold(&found) != fold(path)) {
            return Err(job.error(format!("its page must be at {path} in the assets; convert its source instead")));
        }
    }
    Ok(())
}
