//! The mesh format: its frozen bytes, and what it does with damaged ones.

use dc_formats::mesh::{Builder, Material, Mesh, Vertex, Vertices};
use dc_formats::{Buffer, Error};

const MATERIAL: Material = Material::new("m", 0x8011_2233, Some("t.dctex"));

fn square() -> [Vertex; 4] {
    [[0.0, 0.0], [1.0, 0.0], [0.0, 2.0], [1.0, 2.0]]
        .map(|[x, y]| Vertex::new([x, y, -1.0], [0.0, -1.0, 0.0], [y, x], 0xFF44_5566))
}

fn build(vertices: &[Vertex], strip: &[u16]) -> Result<Buffer, Error> {
    let mut builder = Builder::new();
    let material = builder.add_material(MATERIAL);
    builder.add_part(material, vertices, &[strip])?;
    builder.finish()
}

/// The square, laid out word by word from docs/formats.md. Released files look like this for ever.
fn version_1() -> Buffer {
    let [one, two, minus_one] = [1.0, 2.0, -1.0].map(f32::to_bits);
    let text = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes);
    let vertex = |x, y| [x, y, minus_one, y, x, 0xFF44_5566, 0x8001_0000, 0];
    let lines = [
        [text(b"DCMS"), 1, 0, 0, minus_one, one, two, minus_one],
        [288, 1, 320, 1, 0, 0, 0, 0],
        [text(b"mt.d"), text(b"ctex"), 0, 0, 0, 0, 0, 0],
        vertex(0, 0),
        vertex(one, 0),
        vertex(0, two),
        vertex(one, two),
        [4, 0, 0, 0, 0, 0, 0, 0],
        [0x0001_0000, 0x0003_0002, 0, 0, 0, 0, 0, 0],
        [64, 1, 65, 7, 0x8011_2233, 0, 0, 0],
        [0, 0, minus_one, one, two, minus_one, 96, 4],
        [224, 1, 256, 4, 0, 0x0100, 0, 0],
    ];
    Buffer::from(bytemuck::cast_slice(&lines))
}

#[test]
fn writes_version_1() {
    assert_eq!(*build(&square(), &[0, 1, 2, 3]).unwrap(), *version_1());
}

#[test]
fn reads_version_1() {
    let file = version_1();
    let mesh = Mesh::parse(&file).unwrap();
    assert_eq!(mesh.bounds().center(), [0.5, 1.0, -1.0]);
    assert_eq!(mesh.triangle_count(), 2);
    assert_eq!(mesh.materials().collect::<Vec<_>>(), [MATERIAL]);
    let part = mesh.parts().next().unwrap();
    assert!(part.has_uvs());
    assert!(matches!(part.vertices(), Vertices::Float(vertices) if vertices == square()));
    assert_eq!(part.strips().collect::<Vec<_>>(), [[0, 1, 2, 3]]);
}

#[test]
fn says_what_is_wrong_with_a_file() {
    let mut file = version_1();
    assert_eq!(Mesh::parse(b"v 0 0 0").unwrap_err(), Error::WrongFormat("dcmesh"));
    for len in 4..file.len() {
        assert_eq!(Mesh::parse(&file[..len]).unwrap_err(), Error::Truncated);
    }
    let shifted = Buffer::from(&[&[0], &file[..]].concat()[..]);
    assert_eq!(Mesh::parse(&shifted[1..]).unwrap_err(), Error::Misaligned);
    file[4] = 2;
    assert_eq!(Mesh::parse(&file).unwrap_err(), Error::UnknownVersion(2));
}

#[test]
fn refuses_to_write_what_it_would_not_read() {
    assert!(build(&square(), &[0, 1]).is_err());
    assert!(build(&square(), &[0, 1, 4]).is_err());
    for bad in [f32::NAN, f32::INFINITY] {
        let mut vertices = square();
        vertices[2].position[1] = bad;
        assert!(build(&vertices, &[0, 1, 2]).is_err());
    }
}

#[test]
fn a_damaged_file_is_refused_or_safe_to_draw() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..50_000 {
        let mut file = version_1();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..file.len());
            file[at] = [0, 1, 0x7F, 0xFF, random.u8(..)][random.usize(..5)];
        }
        let Ok(mesh) = Mesh::parse(&file) else {
            continue;
        };
        accepted += 1;
        for part in mesh.parts() {
            assert!(mesh.materials().nth(part.material()).is_some());
            let Vertices::Float(vertices) = part.vertices() else { unreachable!() };
            for &index in part.strips().flatten() {
                let vertex = vertices[usize::from(index)];
                assert!(vertex.position.iter().chain(&vertex.uv).all(|value| value.is_finite()));
            }
        }
    }
    assert!((1000..49_000).contains(&accepted), "{accepted} files were accepted");
}
