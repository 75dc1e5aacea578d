//! `.pack`, through the console's own decompressors.

use dc_formats::compression::{lz4, zstandard};
use dc_formats::pack::{BLOCK_SIZE, Block, Builder, Codec, Directory, HEADER_LEN};

use super::sample;

fn contents(pack: &[u8], directory: &Directory<&[u8]>, path: &str) -> String {
    let entry = directory.find(path).unwrap();
    let mut bytes = vec![0; entry.size() as usize];
    for (index, output) in (0..).zip(bytes.chunks_mut(BLOCK_SIZE)) {
        let block = directory.block(&entry, index).unwrap();
        let stored = &pack[block.offset as usize..][..block.stored_len as usize];
        block.check(stored).unwrap();
        match directory.codec() {
            _ if stored.len() == output.len() => output.copy_from_slice(stored),
            Codec::Lz4 => lz4::decompress(stored, output).unwrap(),
            _ => zstandard::Decoder::default().decompress(stored, output).unwrap(),
        }
    }
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_pack_of_each_mode_opens() {
    let long = String::from_iter((0..2400).map(|n| format!("sack {} of flour\n", n * n % 97)));
    for (name, codec) in [("raw.pack", Codec::None), ("fast.pack", Codec::Lz4), ("balanced.pack", Codec::Zstandard)] {
        let pack = sample(name);
        let size = Directory::size(&pack[..HEADER_LEN]).unwrap();
        let directory = Directory::parse(&pack[..size], pack.len() as u64).unwrap();
        assert_eq!((directory.codec(), directory.data_version()), (codec, 7));
        let mut files = vec![("copy.txt", "grist"), ("empty", ""), ("long.txt", &long), ("Notes/été.txt", "grist")];
        files.retain(|file| codec != Codec::None || file.0 != "long.txt");
        assert!(directory.entries().map(|entry| directory.name(&entry)).eq(files.iter().map(|file| file.0)));
        for (path, expected) in files {
            assert_eq!(contents(&pack, &directory, &path.to_ascii_uppercase().replace('/', "\\")), expected);
        }
    }
}

#[test]
fn a_pack_is_made() {
    let mut builder = Builder::default();
    let blocks = builder.add_blocks(&[Block::new(256, b"hi")]);
    builder.add_entry("a.txt", 2, blocks, 0);
    let mut pack = builder.finish(Codec::None, 0).unwrap();
    pack.resize(256, 0);
    pack.extend(b"hi");
    assert_eq!(contents(&pack, &Directory::parse(&pack[..], 258).unwrap(), "a.txt"), "hi");
}
