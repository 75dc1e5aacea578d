//! The model formats: their frozen bytes, and what they do with damaged ones.

use dc_formats::model::{
    Affine, Batch, Bounds, Builder, Grid, Joint, Keys, Material, Model, RotationKey, Run, Sphere, Track, Transform,
    VectorKey, Vertex,
};
use dc_formats::{Buffer, Error, mesh};

const MATERIAL: Material = Material::new("m", 0x8011_2233, Some("t.dctex"));
const BOUNDS: Bounds = Bounds { min: [0.0; 3], max: [1.0, 2.0, 0.0] };
const SPHERE: Sphere = Sphere { center: [0.0; 3], radius: 2.0 };
const BATCH: Batch = Batch {
    bounds: SPHERE,
    uv_grid: Grid { origin: [0.0; 2], step: [1.0; 2] },
    vertices: &[vertex(0, 0), vertex(1, 0), vertex(0, 1), vertex(1, 1)],
    colors: &[1, 2, 3, 4],
    runs: &[Run { joints: [0, 0], len: 4 }],
    weights: &[0, 0, 0, 9],
    strip_bytes: &[4, 0, 1, 2, 3],
};
const TRACKS: [Track; 2] = [
    Track {
        node: 0,
        keys: Keys::Translation(&[VectorKey { time: 0.0, value: [0.0; 3] }, VectorKey { time: 2.0, value: [2.0; 3] }]),
    },
    Track { node: 0, keys: Keys::Rotation(&[RotationKey { time: 0.0, value: [0, 0, 32767, 0] }]) },
];

const fn vertex(x: i16, y: i16) -> Vertex {
    Vertex { position: [x, y, 0], normal: [0, 0, 32767], uv: [y, x] }
}

fn build(batch: Batch<'_>) -> Result<Buffer, Error> {
    let mut builder = Builder::new();
    let material = builder.add_material(MATERIAL);
    builder.add_part(material, [batch]);
    let joint = Joint { inverse_bind: Affine::IDENTITY, bounds: SPHERE, node: 0 };
    let mesh = builder.add_mesh(BOUNDS, Grid { origin: [0.0; 3], step: [1.0, 2.0, 0.0] }, &[joint]);
    builder.add_node("node", None, Some(mesh), Transform::IDENTITY);
    builder.add_animation("walk", 2.0, TRACKS);
    builder.finish(BOUNDS)
}

/// The same, laid out word by word from docs/formats/model.md. Released files look like this for ever.
fn version_1() -> Buffer {
    let [one, two] = [1.0, 2.0].map(f32::to_bits);
    let text = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes);
    let up = 0x7FFF_0000;
    let lines = [
        [text(b"DCMS"), 1, 0, 0, 0, one, two, 0],
        [448, 1, 480, 1, 544, 1, 608, 1],
        [text(b"mt.d"), text(b"ctex"), 0, 0, 0, 0, 0, 0],
        // 96: vertices; then colours, a run, weights and a strip.
        [0, 0, up, 0, 1, 0, up, 0x1_0000],
        [0x1_0000, 0, up, 1, 0x1_0001, 0, up, 0x1_0001],
        [1, 2, 3, 4, 0, 4, 0x0004_0900, 0x0003_0201],
        // 192: the batch.
        [0, 0, 0, two, 0, 0, one, one],
        [96, 4, 186, 5, 176, 1, 160, 182],
        // 256: the part; the joint; the node's name; keys; the animation's name.
        [192, 1, 0, 0, one, 0, 0, 0],
        [one, 0, 0, 0, one, 0, 0, 0],
        [0, 0, 0, two, 0, text(b"node"), 0, 0],
        [0, 0, two, two, two, two, 0, 0],
        [0x7FFF, text(b"walk"), 0, 0, 0, 0, 0, 0],
        // 416: the tracks; the material; the mesh; the node; the animation.
        [344, 2, 0, 0, 376, 1, 0, 1],
        [64, 1, 65, 7, 0x8011_2233, 0, 2, 0],
        [0, 0, 0, one, two, 0, 0, 0],
        [0, one, two, 0, 256, 1, 272, 1],
        [340, 4, !0, 0, 0, 0, 0, 0],
        [0, 0, one, one, one, one, 0, 0],
        [388, 4, 416, 2, two, 0, 0, 0],
    ];
    Buffer::from(bytemuck::cast_slice(&lines))
}

/// Does all that a renderer would, and gives the vertices.
fn draw(model: Model<'_>, time: f32) -> Vec<[f32; 3]> {
    let mut pose: Vec<_> = model.nodes().map(|node| node.rest()).collect();
    model
        .animations()
        .filter(|animation| animation.name() != "?")
        .for_each(|animation| animation.sample(time, &mut pose));
    let (mut placements, mut drawn) = (vec![Affine::IDENTITY; pose.len()], Vec::new());
    model.place(&pose, &mut placements);
    for node in model.nodes().filter(|node| node.name() != "?") {
        let Some(mesh) = node.mesh().map(|mesh| model.mesh(mesh)) else { continue };
        for part in mesh.parts() {
            assert!(model.materials().nth(part.material()).is_some());
            for batch in part.batches() {
                let positions: Vec<_> = mesh.positions(batch, node.index(), &placements).collect();
                drawn.extend(batch.triangles().flatten().map(|index| positions[usize::from(index)]));
            }
        }
    }
    assert_eq!(drawn.len(), 3 * model.triangle_count());
    drawn
}

#[test]
fn writes_version_1() {
    assert_eq!(*build(BATCH).unwrap(), *version_1());
}

#[test]
fn reads_version_1() {
    let file = version_1();
    let model = Model::parse(&file).unwrap();
    assert_eq!(model.materials().collect::<Vec<_>>(), [MATERIAL]);
    assert!(model.mesh(0).parts().flat_map(|part| part.batches()).eq([BATCH]));
    assert!(model.animation_named("Walk").unwrap().tracks().eq(TRACKS));
    let expected = [[1.0, 1.0], [0.0, 1.0], [1.0, -1.0], [1.0, -1.0], [0.0, 1.0], [0.0, -1.0]];
    assert_eq!(draw(model, 1.0), expected.map(|[x, y]| [x, y, 1.0]));
}

#[test]
fn blending_turns_the_short_way_and_keeps_rotations_of_length_one() {
    for degrees in (0..360).filter(|&degrees| degrees != 180) {
        let (sin, cos) = (degrees as f32 / 2.0).to_radians().sin_cos();
        let other = Transform { translation: [2.0; 3], rotation: [0.0, 0.0, sin, cos], scale: [1.0; 3] };
        let Affine([[x, y, _], .., origin]) = Transform::IDENTITY.blend(&other, 0.5).to_affine();
        let (sin, cos) = (if degrees < 180 { degrees } else { degrees - 360 } as f32 / 2.0).to_radians().sin_cos();
        assert!((x - cos).abs() + (y - sin).abs() < 2e-5 && origin == [1.0; 3], "{degrees}");
    }
}

#[test]
fn says_what_is_wrong_with_a_file() {
    let mut file = version_1();
    assert_eq!(Model::parse(b"v 0 0 0").unwrap_err(), Error::WrongFormat("dcmesh"));
    for len in 4..file.len() {
        assert_eq!(Model::parse(&file[..len]).unwrap_err(), Error::Truncated);
    }
    let shifted = Buffer::from(&[&[0], &file[..]].concat()[..]);
    assert_eq!(Model::parse(&shifted[1..]).unwrap_err(), Error::Misaligned);
    file[4] = 2;
    assert_eq!(Model::parse(&file).unwrap_err(), Error::UnknownVersion(2));
}

#[test]
fn refuses_to_write_what_it_would_not_read() {
    for batch in [
        Batch { strip_bytes: &[2, 0, 1], ..BATCH },
        Batch { strip_bytes: &[3, 0, 1, 4], ..BATCH },
        Batch { strip_bytes: &[4, 0, 1, 2], ..BATCH },
        Batch { colors: &[1], ..BATCH },
        Batch { runs: &[Run { joints: [0, 1], len: 4 }], ..BATCH },
        Batch { runs: &[Run { joints: [0, 0], len: 3 }], ..BATCH },
        Batch { bounds: Sphere { radius: f32::NAN, ..SPHERE }, ..BATCH },
    ] {
        assert!(build(batch).is_err(), "{batch:?}");
    }
}

/// Damages a file many times over, and checks that `is_accepted` says yes to some and no to others.
fn damage(sample: &[u8], is_accepted: impl Fn(&[u8]) -> bool) {
    let rounds = if std::env::var_os("DC_SOAK").is_some_and(|soak| soak == "1") { 5_000_000 } else { 50_000 };
    let mut random = fastrand::Rng::with_seed(1);
    let attempt = |_: &usize| {
        let mut file = Buffer::from(sample);
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..file.len());
            file[at] = [0, 1, 0x7F, 0xFF, random.u8(..)][random.usize(..5)];
        }
        is_accepted(&file)
    };
    let accepted = (0..rounds).filter(attempt).count();
    assert!((rounds / 50..rounds - rounds / 50).contains(&accepted), "{accepted} files were accepted");
}

#[test]
fn soak_a_damaged_model_is_refused_or_safe_to_draw() {
    damage(&version_1(), |file| Model::parse(file).map(|model| [0.5, f32::NAN].map(|time| draw(model, time))).is_ok());
}

#[test]
fn soak_a_damaged_dreamcrawler_mesh_is_refused_or_safe_to_draw() {
    let corners = [0.0, 1.0, 2.0].map(|n| mesh::Vertex { position: [n; 3], uv: [-n; 2], normal: [1.0, 0.0, n] });
    let file = mesh::write(&corners).unwrap();
    assert!(mesh::Mesh::parse(&file).unwrap().vertices().eq(corners));
    assert!((0..file.len()).all(|len| mesh::Mesh::parse(&file[..len]).is_err()));
    damage(&file, |file| {
        let Ok(mesh) = mesh::Mesh::parse(file) else { return false };
        let mut drawn = mesh.triangles().flatten().map(|index| mesh.vertices().nth(index.into()).unwrap());
        assert!(drawn.all(|vertex| vertex.position.iter().all(|n| n.is_finite())));
        true
    });
}
