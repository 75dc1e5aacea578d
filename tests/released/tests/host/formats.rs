//! The public API of `dc-formats`, and the files that each release wrote.

/// Compares some of a record's fields with literals, so that the record may gain others.
macro_rules! assert_fields {
    ($record:expr, $($field:ident: $expected:expr),+ $(,)?) => {{
        let record = $record;
        $(assert_eq!(record.$field, $expected, stringify!($field));)+
    }};
}

mod atlases;
mod models;
mod packs;
pub mod scenes;
mod sounds;
pub mod stories;
mod textures;
mod video;

use std::fs;
use std::path::{Path, PathBuf};

use dc_formats::asset::{self, Asset};
use dc_formats::texture::Image;
use dc_formats::vmu::card::{Entry, FileKind, FileName, Geometry, Link};
use dc_formats::vmu::{Eyecatch, Icon, Save, Timestamp};
use dc_formats::{Buffer, Error, binfnt, mesh};

/// The folder that has one for each release.
pub fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples")
}

pub fn read(path: &Path) -> Buffer {
    Buffer::from(&fs::read(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))[..])
}

/// A file that the first release wrote.
pub fn sample(name: &str) -> Buffer {
    read(&samples().join("0.1/files").join(name))
}

#[test]
fn other_formats_later_versions_and_short_files_are_refused() {
    let mut file = sample("vq.dctex");
    assert_eq!(Image::parse(&file[..40]), Err(Error::Truncated));
    assert_eq!(Image::parse(&sample("font.dcfont")), Err(Error::WrongFormat("dctex")));
    file[5] = 1;
    let error: Box<dyn std::error::Error> = Image::parse(&file).unwrap_err().into();
    assert_eq!(error.downcast_ref(), Some(&Error::UnknownVersion(257)));
}

#[test]
fn buffers_are_aligned_and_assets_are_named() {
    let buffer = Buffer::zeroed(33).unwrap();
    assert_eq!((buffer.as_ptr().addr() % 32, &*buffer), (0, &[0; 33][..]));
    const SHIP: Asset<asset::Model> = Asset::new("ship.dcmesh");
    assert_eq!([SHIP.path(), SHIP.as_ref(), &format!("{SHIP}")], ["ship.dcmesh"; 3]);
}

#[test]
fn dreamcrawlers_files_are_written_and_read() {
    let glyph = binfnt::Glyph { id: 65, x: 1, y: 2, height: 3, width: 4 };
    assert_eq!(binfnt::write(&[glyph]).unwrap(), [1, 65, 1, 2, 3, 4]);
    assert_eq!(binfnt::parse(&[1, 65, 1, 2, 3, 4]).unwrap(), [glyph]);
    let corners = [0.0, 1.0, 2.0].map(|n| mesh::Vertex { position: [n; 3], uv: [n, 0.5], normal: [0.0, 1.0, 0.0] });
    let file = mesh::write(&corners).unwrap();
    let mesh = mesh::Mesh::parse(&file).unwrap();
    assert_eq!(file.len(), 2 + 3 * 34);
    assert!(mesh.vertices().eq(corners) && mesh.triangles().eq([[0, 1, 2]]));
}

#[test]
fn a_memory_cards_parts_are_written_and_read() {
    let frames = [Icon::frame(|x, _| x as u8 % 2)];
    let file = Save::new("Mill", "Day 3", Icon::new([0xF80F; 16], &frames), b"gold").to_bytes().unwrap();
    assert_eq!((file.len(), &file[..5], file[0x80]), (1024, &b"Mill "[..], 0x01));
    assert_fields!(Save::parse(&file).unwrap(), description: b"Day 3", eyecatch: Eyecatch::None, data: b"gold");

    let modified = Timestamp { year: 1999, month: 9, day: 9, hour: 1, minute: 2, second: 3 };
    assert_eq!((modified.weekday(), &*modified.to_string()), (3, "1999-09-09 01:02:03"));
    let geometry = Geometry::parse(&Geometry::STANDARD.root(modified)).unwrap();
    assert_fields!(geometry, fat: 254, directory: 253, directory_blocks: 13, user_blocks: 200);
    assert_eq!([0, 241, 253].map(|block| geometry.empty_fat().get(block)), [Link::Free, Link::End, Link::Next(252)]);
    let (name, kind) = (FileName::new(b"MILL.SAV").unwrap(), FileKind::Data);
    let entry = Entry { name, kind, is_copy_protected: false, modified, blocks: 2, first_block: 199, header_block: 0 };
    assert_eq!(entry.to_bytes()[..8], *b"\x33\0\xC7\0MILL");
    assert_eq!(Entry::parse(&entry.to_bytes()), Some(entry));
}
