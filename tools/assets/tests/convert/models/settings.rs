//! Scale, rotation, offset and flattening.

use dc_formats::model::{Model, Transform};
use serde_json::json;

use super::animation::assert_sways;
use super::{area, mismatch, points, poses, sign, triangles};
use crate::{Project, TRIANGLE};

#[test]
fn a_lone_object_has_them_in_its_vertices() {
    let project = Project::new();
    project
        .put("a.obj", TRIANGLE)
        .set(json!({ "a.obj": { "scale": [-2, 3, 1], "rotation": [90, 0, 90], "offset": [0, 0, 5] } }));
    let file = project.result("a.dcmesh");
    assert!(Model::parse(&file).unwrap().nodes().map(|node| node.rest()).eq([Transform::IDENTITY]));
    let triangles = triangles(&file);
    assert!(mismatch(&points(&triangles), &[[0.0, 0.0, 5.0], [0.0, -2.0, 5.0], [0.0, 0.0, 8.0]]) < 1e-4);
    assert!(
        area(&triangles[0], 0) > 2.99 && triangles[0][0].normal == [32767, 0, 0],
        "a mirror must not turn it inside out"
    );
}

#[test]
fn skins_and_animations_follow_them() {
    for scale in [[0.5; 3], [0.5, 1.0, -0.75]] {
        let project = sign("glb");
        project.set(json!({ "*.glb": { "scale": scale, "rotation": [0, 90, 0], "offset": [1, 2, 3] } }));
        let moved = |[x, y, z]: [f32; 3]| [z * scale[2] + 1.0, y * scale[1] + 2.0, 3.0 - x * scale[0]];
        assert_sways(&project.result("sign.dcmesh"), "sway", moved);
    }
}

#[test]
fn flattening_leaves_one_rigid_mesh() {
    let project = sign("fbx");
    let file = project.set(json!({ "*.fbx": { "flatten": true } })).result("sign.dcmesh");
    let model = Model::parse(&file).unwrap();
    assert_eq!([model.nodes().len(), model.meshes().len(), model.animations().len()], [1, 1, 0]);
    assert!(model.mesh(0).joints().is_empty() && mismatch(&points(&triangles(&file)), &poses()[0].1) < 1e-3);
}

#[test]
fn senseless_values_are_refused() {
    let project = Project::new();
    project.put("a.obj", TRIANGLE);
    project.set(json!({ "a.obj": { "scale": [1, 0, 1] } })).assert_fails("`scale`: zero");
    project.set(json!({ "a.obj": { "rotation": 90 } })).assert_fails("`rotation`: give degrees about x, y and z");
    project
        .set(json!({ "a.obj": { "scale": 1e30 } }))
        .assert_fails("a.obj: a coordinate is not a number, or is beyond");
}

#[test]
fn an_embedded_picture_takes_texture_settings_from_its_model() {
    let project = sign("glb");
    let file = project.set(json!({ "*.glb": { "mipmaps": true } })).result("sign.0.dctex");
    assert_eq!(dc_formats::texture::Image::parse(&file).unwrap().layout().levels(), 4);
}
