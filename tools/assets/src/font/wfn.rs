//! The one-bit fonts of Adventure Game Studio.

use super::{Face, Shape, characters::from_ansi, ink};
use crate::picture::Picture;
use crate::picture::reader::{CUT_SHORT, Parsed, Reader, packed_sample};

const SIGNATURE: &[u8] = b"WGT Font File  ";

pub(super) fn is_wfn(file: &[u8]) -> bool {
    file.starts_with(SIGNATURE)
}

/// The font, and how many slots its table has.
pub(super) fn read(file: &[u8]) -> Parsed<(Face, usize)> {
    let (glyphs, table) = file.split_at_checked(Reader::at(file, SIGNATURE.len())?.u16()?.into()).ok_or(CUT_SHORT)?;
    let (offsets @ [_, ..], []) = table.as_chunks::<2>() else { return Err(CUT_SHORT.into()) };
    let mut face = Face::default();
    for (code, &offset) in (0..).zip(offsets).filter(|(_, offset)| **offset != [0, 0]) {
        let mut reader = Reader::at(glyphs, u16::from_le_bytes(offset).into())?;
        let [width, height] = [reader.u16()?, reader.u16()?].map(u32::from);
        face.reserve(width, height)?;
        let row_len = width.div_ceil(8) as usize;
        let rows = reader.take(row_len * height as usize)?;
        let picture = Picture::from_fn(width, height, |x, y| {
            ink(255 * packed_sample(&rows[y as usize * row_len..], x as usize, 1))
        });
        // A font with more slots than a byte can name is in Unicode.
        let character = if offsets.len() > 256 { char::from_u32(code) } else { from_ansi(code) };
        if let Some(character) = character.filter(|_| width > 0) {
            face.line_height = face.line_height.max(height as u16);
            face.shapes.push(Shape { character, picture, offset: [0; 2], advance: width as i16 });
        }
    }
    // The format records no baseline, so take the foot of a capital.
    let foot = face.shapes.iter().find(|shape| shape.character == 'H').map(|shape| shape.picture.visible_box());
    face.baseline = foot.map_or(face.line_height, |(corner, size)| (corner[1] + size[1]) as u16);
    Ok((face, offsets.len()))
}
