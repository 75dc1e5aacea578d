//! What a BLEND file says of itself, without Blender: its header, and a count of its blocks.

use std::borrow::Cow;
use std::io::Read;

use super::dna::Dna;
use crate::picture::reader::{CUT_SHORT, Parsed, Reader};

const HEADER_BYTES: usize = 17;
const MAX_GIB: usize = 1;

pub(super) struct Header {
    /// The release that saved it, as in 304 for 3.4.
    pub version: u32,
    pub compression: &'static str,
    /// From 5.0 on, a block's length and count have 64 bits.
    has_large_blocks: bool,
    pointer_bytes: usize,
    is_big_endian: bool,
}

pub(super) struct Census {
    pub objects: usize,
    /// The vertices and faces of each, before modifiers.
    pub meshes: Vec<[u64; 2]>,
}

impl Header {
    /// `BLENDER-v304`, and from 5.0 on `BLENDER17-01v0500`.
    pub fn read(file: &[u8]) -> Parsed<Self> {
        let parse = || {
            let (start, compression) = expand(file, HEADER_BYTES)?;
            let rest = start.get(..HEADER_BYTES)?.strip_prefix(b"BLENDER")?;
            let has_large_blocks = rest[0].is_ascii_digit();
            let digits = if has_large_blocks { &rest[6..] } else { &rest[2..5] };
            let version = str::from_utf8(digits).ok()?.parse().ok()?;
            let pointer_bytes = if rest[0] == b'_' { 4 } else { 8 };
            Some(Self { version, compression, has_large_blocks, pointer_bytes, is_big_endian: rest[1] == b'V' })
        };
        parse().ok_or_else(|| "not a Blender file, or cut short".into())
    }

    fn number(&self, bytes: &[u8]) -> u64 {
        super::dna::number(bytes, self.is_big_endian)
    }

    pub fn census(&self, file: &[u8]) -> Parsed<Census> {
        let (bytes, _) = expand(file, MAX_GIB << 30).ok_or(CUT_SHORT)?;
        if bytes.len() >= MAX_GIB << 30 {
            return Err(format!("it expands to more than the limit of {MAX_GIB} GiB; split it"));
        }
        let mut reader = Reader::at(&bytes, if self.has_large_blocks { HEADER_BYTES } else { 12 })?;
        let (mut objects, mut meshes, mut dna) = (0, Vec::new(), None);
        loop {
            let code = reader.array::<4>()?;
            match &code {
                b"ENDB" => break,
                [0, 0, 0, 0] => return Err(CUT_SHORT.into()),
                _ => {}
            }
            let len = match self.has_large_blocks {
                true => &reader.take(28)?[12..20],
                false => &reader.take(12 + self.pointer_bytes)?[..4],
            };
            let block = reader.take(self.number(len).try_into().map_err(|_| CUT_SHORT)?)?;
            match &code {
                b"OB\0\0" => objects += 1,
                b"ME\0\0" if block.is_empty() => return Err(CUT_SHORT.into()),
                b"ME\0\0" => meshes.push(block),
                b"DNA1" => dna = Some(block),
                _ => {}
            }
        }
        let dna = Dna::parse(dna.ok_or(CUT_SHORT)?, self.pointer_bytes, self.is_big_endian)?;
        // Before 2.63 there were no polygons, only faces of three or four corners.
        let faces = dna.field("Mesh", "totpoly").or_else(|| dna.field("Mesh", "totface"));
        let (vertices, faces) = dna.field("Mesh", "totvert").zip(faces).ok_or("its meshes have an unknown layout")?;
        let counts =
            |mesh: &&[u8]| Some([mesh.get(vertices.clone())?, mesh.get(faces.clone())?].map(|n| self.number(n)));
        Ok(Census { objects, meshes: meshes.iter().map(counts).collect::<Option<_>>().ok_or(CUT_SHORT)? })
    }
}

/// The contents, of which no more than `limit` bytes are decompressed, and the compression's name.
fn expand(file: &[u8], limit: usize) -> Option<(Cow<'_, [u8]>, &'static str)> {
    let mut bytes = Vec::new();
    match file {
        [0x1F, 0x8B, ..] => {
            flate2::read::GzDecoder::new(file).take(limit as u64).read_to_end(&mut bytes).ok()?;
            Some((bytes.into(), "gzip"))
        }
        [0x28, 0xB5, 0x2F, 0xFD, ..] => {
            let (mut context, mut input) = (zstd_safe::DCtx::create(), zstd_safe::InBuffer::around(file));
            let mut chunk = vec![0; limit.min(1 << 16)];
            while bytes.len() < limit {
                let mut output = zstd_safe::OutBuffer::around(&mut chunk[..]);
                context.decompress_stream(&mut output, &mut input).ok()?;
                if output.pos() == 0 && input.pos() == file.len() {
                    break;
                }
                bytes.extend_from_slice(output.as_slice());
            }
            Some((bytes.into(), "zstd"))
        }
        _ => Some((file.into(), "none")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIGN: &[u8] = include_bytes!("../../../../tests/fixtures/models/sign.blend");

    fn census(file: &[u8]) -> Parsed<Census> {
        Header::read(file)?.census(file)
    }

    /// One object and one mesh, as a 32-bit PowerPC saved them.
    fn old_file() -> Vec<u8> {
        let block = |code: &[u8], data: &[u8]| [code, &(data.len() as u32).to_be_bytes(), &[0; 12], data].concat();
        let dna = [
            &b"SDNANAME\0\0\0\x04*next\0a[2][1]\0totvert\0totface\0\0\0"[..],
            b"TYPE\0\0\0\x02int\0Mesh\0\0\0\0TLEN\0\x04\0\x14",
            b"STRC\0\0\0\x01\0\x01\0\x04\0\x01\0\0\0\0\0\x01\0\0\0\x02\0\0\0\x03",
        ];
        let mesh = [9u32, 9, 9, 8, 6].map(u32::to_be_bytes);
        let blocks = [block(b"OB\0\0", &[]), block(b"ME\0\0", mesh.as_flattened()), block(b"DNA1", &dna.concat())];
        [&b"BLENDER_V248"[..], &blocks.concat(), b"ENDB"].concat()
    }

    #[test]
    fn counts_are_found_through_the_files_own_description() {
        let found = census(&old_file()).unwrap();
        assert_eq!((found.objects, found.meshes), (1, vec![[8, 6]]));
        assert!(!census(SIGN).unwrap().meshes.is_empty());
    }

    #[test]
    fn every_cut_is_refused_and_damage_is_survived() {
        let file = old_file();
        assert!((0..file.len()).all(|len| census(&file[..len]).is_err()));
        assert!(census(&SIGN[..SIGN.len() / 2]).is_err());
        let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let mut file = file.clone();
            for _ in 0..random.usize(1..=3) {
                let at = random.usize(..file.len());
                file[at] = [0, 0xFF, b'9', random.u8(..)][random.usize(..4)];
            }
            refused += usize::from(census(&file).is_err());
        }
        assert!(refused > 25_000, "{refused}");
    }
}
