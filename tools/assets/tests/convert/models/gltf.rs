//! The corners of glTF that Blender does not write.

use base64::Engine;
use dc_formats::model::{Keys, Model, Opacity, Transform, Wrap};
use serde_json::{Value, json};

use super::{area, distance, points, triangles};
use crate::{Project, white_png};

/// A triangle, whose positions are accessor 0; the `arrays` of floats follow it. `changes` replaces top-level members.
pub(super) fn document(arrays: &[(&str, &[f32])], changes: Value) -> String {
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (kind, numbers) in [("VEC3", &[0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0][..])].iter().chain(arrays) {
        let count = numbers.len() / kind[3..].parse().unwrap_or(1);
        accessors.push(json!({ "bufferView": views.len(), "componentType": 5126, "count": count, "type": kind }));
        views.push(json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": 4 * numbers.len() }));
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let uri = format!("data:application/gltf-buffer;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes));
    let mut document = json!({
        "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "buffers": [{ "uri": uri, "byteLength": bytes.len() }], "bufferViews": views, "accessors": accessors,
    });
    changes.as_object().unwrap().iter().for_each(|(key, value)| document[key] = value.clone());
    document.to_string()
}

fn convert(document: String) -> dc_formats::Buffer {
    Project::new().put("a.gltf", document).put("t.png", white_png()).result("a.dcmesh")
}

/// Animates the one node, and returns its transform as a function of time.
fn animate(
    path: &str,
    interpolation: &str,
    times: &[f32],
    values: (&str, &[f32]),
) -> impl Fn(f32) -> Transform + use<> {
    let animation = json!({
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": path } }],
        "samplers": [{ "input": 1, "output": 2, "interpolation": interpolation }],
    });
    let file = convert(document(&[("SCALAR", times), values], json!({ "animations": [animation] })));
    move |time| {
        let mut pose = [Transform::IDENTITY];
        Model::parse(&file).unwrap().animations().next().unwrap().sample(time, &mut pose);
        pose[0]
    }
}

#[test]
fn steps_hold_and_the_first_key_is_the_start() {
    let at = animate("scale", "STEP", &[1.0, 2.0, 3.0], ("VEC3", &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 3.0, 3.0, 3.0]));
    assert_eq!([-1.0, 0.99, 1.0, 1.99, 2.0, 9.0].map(|time| at(time).scale[0]), [1.0, 1.0, 2.0, 2.0, 3.0, 3.0]);
}

#[test]
fn a_spline_follows_its_cubic() {
    // x = t³ and y = t, from 0 to 2.
    let keys = [[9.0; 3], [0.0; 3], [0.0, 1.0, 0.0], [12.0, 1.0, 0.0], [8.0, 2.0, 0.0], [9.0; 3]];
    let at = animate("translation", "CUBICSPLINE", &[0.0, 2.0], ("VEC3", keys.as_flattened()));
    for time in (0..=50).map(|n| n as f32 / 25.0) {
        assert!(distance(at(time).translation, [time.powi(3), time, 0.0]) < 2e-3, "at {time}");
    }
}

#[test]
fn a_wide_turn_is_even_and_goes_the_short_way() {
    let (sin, cos) = 1.5f32.sin_cos();
    let at = animate("rotation", "LINEAR", &[0.0, 3.0], ("VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -sin, -cos]));
    for time in (0..=50).map(|n| n as f32 * 0.06) {
        assert!(distance(at(time).to_affine().0[0], [time.cos(), time.sin(), 0.0]) < 1e-3, "at {time}");
    }
}

#[test]
fn keys_on_a_line_and_tracks_at_rest_are_dropped() {
    let times: Vec<f32> = (0..40).map(|n| n as f32).collect();
    let line: Vec<f32> = times.iter().flat_map(|&time| [time, 0.0, 0.0]).collect();
    let channel = |sampler, path| json!({ "sampler": sampler, "target": { "node": 0, "path": path } });
    let animation = json!({
        "channels": [channel(0, "translation"), channel(1, "scale")],
        "samplers": [{ "input": 1, "output": 2 }, { "input": 1, "output": 3 }],
    });
    let file = convert(document(
        &[("SCALAR", &times), ("VEC3", &line), ("VEC3", &[1.0; 120])],
        json!({ "animations": [animation] }),
    ));
    let tracks: Vec<_> =
        Model::parse(&file).unwrap().animations().next().unwrap().tracks().map(|track| track.keys).collect();
    assert!(matches!(tracks[..], [Keys::Translation([_, _])]), "{tracks:?}");
}

#[test]
fn nodes_share_a_mesh_even_when_they_shear() {
    let sheared = json!({ "mesh": 0, "matrix": [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1] });
    let file = convert(document(&[], json!({ "nodes": [{ "mesh": 0, "children": [1] }, sheared] })));
    assert_eq!(Model::parse(&file).unwrap().meshes().len(), 1);
    assert!(points(&triangles(&file)).iter().any(|&point| distance(point, [2.0, 1.0, 7.0]) < 1e-5));
}

#[test]
fn sparse_and_quantised_accessors_are_read() {
    let words = [f32::from_bits(0x0000_00FF), f32::from_bits(0x0000_FF00)];
    let sparse = json!({ "count": 2, "indices": { "bufferView": 1, "byteOffset": 0, "componentType": 5121 }, "values": { "bufferView": 2 } });
    let accessors =
        json!([{ "componentType": 5121, "normalized": true, "count": 3, "type": "VEC4", "sparse": sparse }]);
    let file = convert(document(
        &[("SCALAR", &[f32::from_bits(0x0201)]), ("SCALAR", &words)],
        json!({ "accessors": accessors }),
    ));
    assert_eq!(area(&triangles(&file)[0], 2), 0.5);
}

#[test]
fn materials_keep_what_the_console_can_draw() {
    let transform =
        json!({ "offset": [0.5, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 1], "texCoord": 1 });
    let texture = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let changes = json!({
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_1": 1 }, "material": 0 }] }],
        "materials": [{
            "pbrMetallicRoughness": { "baseColorTexture": texture }, "alphaMode": "MASK", "doubleSided": true,
            "emissiveFactor": [1, 0, 0], "extensions": { "KHR_materials_unlit": {} },
        }],
        "textures": [{ "source": 0, "sampler": 0 }], "images": [{ "uri": "t.png" }],
        "samplers": [{ "magFilter": 9728, "wrapS": 33648, "wrapT": 33071 }],
    });
    let file = convert(document(&[("VEC2", &[1.0, 0.0, 1.0, 0.0, 1.0, 0.0])], changes));
    let material = Model::parse(&file).unwrap().materials().next().unwrap();
    assert!(material.is_double_sided && material.is_unlit && material.is_pixelated);
    assert_eq!(
        (material.opacity, material.wrap, material.emission),
        (Opacity::CutOut, [Wrap::Mirror, Wrap::Clamp], 0xFF_0000)
    );
    let [u, v] = triangles(&file)[0][0].uv;
    assert!(distance([u, v, 0.0], [0.5, -2.0, 0.0]) < 1e-5, "{u}, {v}");
}

#[test]
fn a_whole_number_may_have_a_fraction_of_zero() {
    let plain = document(&[], json!({}));
    assert_eq!(*convert(plain.replace(":0", ":0.0").replace("5126", "5.126e3")), *convert(plain.clone()));
    Project::new().put("a.gltf", plain.replace(":0", ":0.5")).assert_fails("floating point `0.5`");
}
