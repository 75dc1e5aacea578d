//! Any file that holds a picture or a texture.

use dc_catalog::Source;
use dc_formats::raw::{self, Raw};
use dc_formats::texture::Image;

use super::pvr::{self, Pvr};
use super::{Picture, Rgba, Texture, decode};
use crate::{Error, Facts, Job, Result};

pub(super) enum Input {
    Picture(Picture),
    /// The hardware can draw it already.
    Texture(Texture),
}

impl Input {
    /// Reads `file`, which is the contents of `source` or was embedded in it. The facts are those of its format.
    pub fn read(job: &Job, source: &Source, file: &[u8]) -> Result<(Self, Facts)> {
        let blame = |cause: String| Error::new(source.path(), cause);
        if file.starts_with(b"DCTX") || source.extension() == dc_formats::texture::EXTENSION {
            let image = Image::parse(file).map_err(|cause| blame(cause.to_string()))?;
            return Ok((Self::Texture(Texture::copy_of(&image)), Facts::new("image", "dctex")));
        }
        if source.extension() == raw::EXTENSION {
            let cure = "if it is not a picture of Dreamcrawler's, give it `kind = \"copy\"`";
            let raw = Raw::parse(file).map_err(|cause| blame(format!("{cause}; {cure}")))?;
            let [width, height] = raw.size();
            decode::check_size(width, height).map_err(blame)?;
            let picture = Picture::from_fn(width, height, |x, y| raw.color(x, y));
            return Ok((Self::Picture(picture), Facts::new("image", "raw").with("type", file[0])));
        }
        if pvr::is_pvr(file) {
            let pvr = Pvr::parse(file).map_err(blame)?;
            if let Some(picture) = pvr.odd_picture().map_err(blame)? {
                return Ok((Self::Picture(picture), pvr.facts()));
            }
            let palette = if pvr.needs_palette() { read_palette(job, source)? } else { Vec::new() };
            return Ok((Self::Texture(pvr.texture(palette).map_err(blame)?), pvr.facts()));
        }
        let (picture, facts) = decode::decode(file).map_err(blame)?;
        Ok((Self::Picture(picture), facts))
    }

    pub fn into_picture(self) -> Picture {
        match self {
            Self::Picture(picture) => picture,
            Self::Texture(texture) => texture.to_picture(),
        }
    }
}

fn read_palette(job: &Job, texture: &Source) -> Result<Vec<Rgba>> {
    let name = format!("{}.pvp", texture.stem());
    let missing = || Error::new(texture.path(), format!("its palette {name} is missing; put that file beside it"));
    let file = job.find_from(texture, &name).ok_or_else(missing)?;
    pvr::read_palette(&job.read(&file)?).map_err(|cause| Error::new(file.path(), cause))
}

/// Reads a picture file that goes into the job's asset.
pub(crate) fn load(job: &Job, source: &Source) -> Result<Picture> {
    Ok(Input::read(job, source, &job.read(source)?)?.0.into_picture())
}
