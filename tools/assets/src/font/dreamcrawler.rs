//! Dreamcrawler's `.binfnt`.

use dc_formats::binfnt::{self, EXTENSION, Glyph};

use super::bmfont::{BmFont, Char};
use crate::{Facts, Job, Result};

fn glyphs(job: &Job) -> Result<Vec<Glyph>> {
    let file = job.bytes()?;
    if job.source().extension() == EXTENSION {
        return Ok(binfnt::parse(&file).map_err(|cause| job.error(cause))?.to_vec());
    }
    if super::outline::is_outline(&file) || super::wfn::is_wfn(&file) {
        return Err(job.error("only a BMFont can become a .binfnt"));
    }
    let font = BmFont::parse(job, &file)?;
    let narrow = |glyph: &Char| {
        let [x, y, width, height] =
            [glyph.corner[0], glyph.corner[1], glyph.size[0], glyph.size[1]].map(|n| u8::try_from(n).ok());
        (glyph.page == 0).then_some(Glyph {
            id: glyph.id.try_into().ok()?,
            x: x?,
            y: y?,
            height: height?,
            width: width?,
        })
    };
    let refuse = |id| {
        job.error(format!("character {id} does not fit a .binfnt, which has codes below 256 and one page of 256x256"))
    };
    font.chars.iter().map(|glyph| narrow(glyph).ok_or_else(|| refuse(glyph.id))).collect()
}

pub(super) fn convert(job: &Job) -> Result<()> {
    let file = binfnt::write(&glyphs(job)?).map_err(|cause| job.error(cause))?;
    job.write_resident(file);
    Ok(())
}

pub(super) fn inspect(job: &Job) -> Result<Facts> {
    Ok(Facts::new("font", &job.source().extension()).with("glyphs", glyphs(job)?.len()))
}
