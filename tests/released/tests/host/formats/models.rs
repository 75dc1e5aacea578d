//! `.dcmesh`.

use dc_formats::model::{
    Affine, Batch, Bounds, Builder, Grid, Keys, Material, Model, Opacity, RotationKey, Run, Sphere, Track, Transform,
    VectorKey, Vertex, Wrap,
};

use super::sample;

const BOUNDS: Bounds = Bounds { min: [-1.0, 0.0, 3.0], max: [1.0, 2.0, 3.0] };
const GRID: Grid<3> = Grid { origin: [-1.0, 0.0, 3.0], step: [0.5, 0.25, 0.0] };
const SQUARE: Batch = Batch {
    bounds: Sphere { center: [0.0, 1.0, 3.0], radius: 1.5 },
    uv_grid: Grid { origin: [0.5, 0.0], step: [0.125, 0.25] },
    vertices: &[vertex(0, 0, [0, 4]), vertex(4, 0, [4, 4]), vertex(0, 8, [0, 0]), vertex(4, 8, [4, 0])],
    colors: &[],
    runs: &[],
    weights: &[],
    strip_bytes: &[4, 0, 1, 2, 3],
};

const fn vertex(x: i16, y: i16, uv: [i16; 2]) -> Vertex {
    Vertex { position: [x, y, 0], normal: [0, 0, 32767], uv }
}

fn positions(model: Model, pose: &[Transform], node: usize) -> Vec<[f32; 3]> {
    let mut placements = vec![Affine::IDENTITY; pose.len()];
    model.place(pose, &mut placements);
    let mesh = model.mesh(0);
    mesh.positions(mesh.parts().next().unwrap().batch(0), node, &placements).collect()
}

#[test]
fn a_static_model_opens() {
    let file = sample("static.dcmesh");
    let model = Model::parse(&file).unwrap();
    assert_eq!((model.bounds(), model.triangle_count()), (Bounds { min: [-1.0, 0.0, -3.0], max: [12.0, 2.0, 3.0] }, 8));
    let [pane, frame] = Vec::from_iter(model.materials())[..] else { panic!() };
    assert_fields!(pane, name: "pane", color: 0x80FF_8040, texture: Some("stone.dctex"), emission: 0x10_2030);
    assert_fields!(pane, opacity: Opacity::Translucent, wrap: [Wrap::Mirror, Wrap::Clamp]);
    assert_fields!(frame, name: "frame", color: 0xFF00_FF00, texture: None, opacity: Opacity::CutOut);
    let flags = [pane, frame].map(|it| [it.is_double_sided, it.is_unlit, it.is_pixelated]);
    assert_eq!(flags, [[true, false, true], [false, true, false]]);

    let nodes = model.nodes().map(|node| (node.name(), node.parent(), node.mesh()));
    assert_eq!(Vec::from_iter(nodes), [("wall", None, Some(0)), ("window", Some(0), Some(0))]);
    let mesh = model.mesh(0);
    assert_eq!((mesh.bounds(), mesh.grid(), mesh.joints(), model.animations().len()), (BOUNDS, GRID, &[][..], 0));
    let parts = Vec::from_iter(mesh.parts().map(|part| (part.material(), Vec::from_iter(part.batches()))));
    let colored = Batch { colors: &[0xFFFF_0000, 0xFF00_FF00, 0xFF00_00FF, 0x80FF_FFFF], ..SQUARE };
    assert_eq!(parts, [(0, vec![colored]), (1, vec![Batch { strip_bytes: &[3, 2, 1, 0, 3, 1, 2, 3], ..SQUARE }])]);
    assert_eq!(Vec::from_iter(parts[0].1[0].triangles()), [[0, 1, 2], [2, 1, 3]]);
    let pose = Vec::from_iter(model.nodes().map(|node| node.rest()));
    assert_eq!(positions(model, &pose, 1), [[12.0, 0.0, -3.0], [8.0, 0.0, -3.0], [12.0, 2.0, -3.0], [8.0, 2.0, -3.0]]);
}

#[test]
fn a_skinned_model_opens_and_moves() {
    let file = sample("skinned.dcmesh");
    let model = Model::parse(&file).unwrap();
    assert_fields!(model.materials().next().unwrap(), name: "cloth", opacity: Opacity::OfTexture);
    let runs = &[Run { joints: [0, 0], len: 2 }, Run { joints: [0, 1], len: 2 }];
    assert_eq!(model.mesh(0).parts().next().unwrap().batch(0), Batch { runs, weights: &[0, 0, 255, 51], ..SQUARE });
    assert_fields!(model.mesh(0).joints()[1], node: 1, bounds: Sphere { center: [0.0, 2.0, 3.0], radius: 1.0 });
    assert_eq!(Vec::from_iter(model.animations().map(|it| (it.name(), it.duration()))), [("wave", 2.0), ("furl", 1.0)]);

    let mut pose = [Transform::IDENTITY; 2];
    model.animation_named("Wave").unwrap().sample(1.0, &mut pose);
    assert_eq!(positions(model, &pose, 0), [[-1.0, 0.0, 3.0], [1.0, 0.0, 3.0], [4.0, 2.0, 3.0], [2.0, 2.0, 3.0]]);
    let turn = [RotationKey { time: 0.0, value: [0, 0, 0, 32767] }, RotationKey { time: 1.0, value: [0, 32767, 0, 0] }];
    let scale = [VectorKey { time: 0.5, value: [1.0, 0.5, 2.0] }];
    assert_eq!(
        Vec::from_iter(model.animation_named("furl").unwrap().tracks()),
        [Track { node: 1, keys: Keys::Rotation(&turn) }, Track { node: 0, keys: Keys::Scale(&scale) }]
    );
}

#[test]
fn a_model_is_built() {
    let mut builder = Builder::new();
    let material = builder.add_material(Material::new("plain", 0xFFFF_FFFF, None));
    builder.add_part(material, [SQUARE]);
    let mesh = builder.add_mesh(BOUNDS, GRID, &[]);
    let node = builder.add_node("square", None, Some(mesh), Transform::IDENTITY);
    let keys = Keys::Translation(&[VectorKey { time: 0.0, value: [2.0, 0.0, 0.0] }]);
    builder.add_animation("aside", 0.0, [Track { node, keys }]);
    let file = builder.finish(BOUNDS).unwrap();
    let (model, mut pose) = (Model::reopen(&file).unwrap(), [Transform::IDENTITY]);
    model.animation_named("aside").unwrap().sample(0.0, &mut pose);
    let halfway = pose[0].blend(&Transform::IDENTITY, 0.5);
    assert_eq!(Bounds::around(positions(model, &[halfway], node)).center(), [1.0, 1.0, 3.0]);
    assert_eq!((halfway.to_affine() * GRID.to_affine()).point([4.0, 8.0, 0.0]), [2.0, 2.0, 3.0]);
}
