//! One signpost, saved in every format by `fixtures/models/make.py`.

use dc_formats::model::{Model, Opacity};
use dc_formats::texture::Image;

use super::{area, distance, fixture, has_blender, mismatch, points, poses, sign, triangles};
use crate::Project;

#[track_caller]
fn assert_is_the_sign(project: &Project, extension: &str) {
    let file = project.result("sign.dcmesh");
    let (model, triangles) = (Model::parse(&file).unwrap(), triangles(&file));
    assert_eq!(triangles.len(), 30, "{extension}");
    assert!(mismatch(&points(&triangles), &poses()[0].1) < 1e-3, "{extension} is not upright");
    assert!(distance(model.bounds().min, [-1.0, 0.0, -1.0]) + distance(model.bounds().max, [1.0, 3.0, 1.0]) < 1e-3);

    let foot: Vec<_> = triangles.iter().filter(|t| t.iter().all(|vertex| vertex.position[1].abs() < 1e-3)).collect();
    assert!((foot.iter().map(|triangle| area(triangle, 1).abs()).sum::<f32>() - 3.0).abs() < 1e-3, "{extension}");
    assert!(foot.iter().all(|triangle| area(triangle, 1) > -1e-3), "{extension} is inside out");
    if !["stl", "3ds", "obj"].contains(&extension) {
        assert_eq!(foot[0][0].color, 0xFF00_FF00, "{extension}");
    }
    if extension == "stl" {
        return;
    }
    let top_left = triangles.as_flattened().iter().find(|vertex| distance(vertex.position, [-0.5, 3.0, 0.25]) < 1e-3);
    assert_eq!(top_left.unwrap().uv, [0.0, 0.0], "{extension}");
    let material = |name| model.materials().find(|material| material.name == name).unwrap();
    let texture = project.read(material("paint").texture.unwrap());
    assert_eq!(Image::parse(&texture).unwrap().color(0, 0, 0), [255, 0, 0, 255], "{extension}");
    // Only the 3DS file was not written by Blender.
    let is_linear = extension != "3ds";
    let wood = material("wood");
    assert_eq!(
        (wood.color, wood.opacity),
        (if is_linear { 0xFFBC_7C3F } else { 0xFF80_330D }, Opacity::Opaque),
        "{extension}"
    );
    assert_eq!((material("paint").color, wood.emission), (!0, 0), "{extension}");
}

#[test]
fn every_format_gives_the_same_upright_model() {
    for extension in ["obj", "stl", "3ds", "dae", "gltf", "glb", "fbx"] {
        let project = sign(extension);
        assert_is_the_sign(&project, extension);
        assert_eq!(project.inspect(&format!("sign.{extension}")).unwrap()["triangles"], 30);
        assert!(!project.output("sign.bin").exists());
    }
}

#[test]
fn the_tree_is_kept() {
    for extension in ["dae", "glb", "fbx"] {
        let file = sign(extension).result("sign.dcmesh");
        let nodes: Vec<_> = Model::parse(&file).unwrap().nodes().collect();
        let parent = |name| nodes[nodes.iter().find(|node| node.name() == name).unwrap().parent().unwrap()].name();
        assert_eq!([parent("board"), parent("high")], ["foot", "middle"], "{extension}");
    }
}

#[test]
fn blender_exports_its_own_files() {
    if !has_blender() {
        return;
    }
    let project = Project::new();
    project.put("sign.BLEND", fixture("sign.blend")).put("Art/LETTER.png", fixture("letter.png"));
    assert_is_the_sign(&project, "blend");
    assert!(project.output("Art/LETTER.dctex").exists() && !project.output("sign.0.dctex").exists());
    super::animation::assert_sways(&project.read("sign.dcmesh"), "sway", |point| point);
    let (facts, mut newer) = (project.inspect("sign.BLEND").unwrap(), Vec::with_capacity(4 << 20));
    zstd_safe::decompress(&mut newer, &fixture("sign.blend")).unwrap();
    newer[9..12].copy_from_slice(b"999");
    let partial = project.put("sign.BLEND", newer).inspect("sign.BLEND").unwrap();
    assert!(partial["unconvertible"].as_str().unwrap().starts_with("Blender 9.99 saved it"), "{partial}");
    assert!(partial["triangles"].is_null() && partial["vertices_and_faces"] == facts["vertices_and_faces"]);
    project.put("sign.BLEND", b"BLENDER17-01v9900").assert_fails("Blender 99.0 saved it, which is newer than");
    project.put("sign.BLEND", &fixture("sign.blend")[..9000]).assert_fails("sign.BLEND: Blender");
}

#[test]
fn text_formats_survive_editors_and_careless_paths() {
    for extension in ["obj", "gltf", "dae"] {
        let expected = triangles(&sign(extension).result("sign.dcmesh"));
        let careless = |name: &str| {
            let path =
                if extension == "gltf" { r"..\\ART\\Vieille%20L\u00e9ttre.png" } else { r"..\ART\Vieille Léttre.png" };
            let text = String::from_utf8(fixture(name)).unwrap().replace("letter.png", path);
            format!("\u{FEFF}{}", text.replace("sign.bin", r"donn\u00e9es.bin").replace('\n', "\r\n"))
        };
        let project = Project::new();
        let utf16: Vec<u8> = careless(&format!("sign.{extension}")).encode_utf16().flat_map(u16::to_le_bytes).collect();
        project.put(&format!("m/sign.{}", extension.to_uppercase()), utf16).put("m/SIGN.MTL", careless("sign.mtl"));
        project.put("m/Données.BIN", fixture("sign.bin")).put("art/vieille léttre.PNG", fixture("letter.png"));
        let file = project.result("m/sign.dcmesh");
        assert_eq!(triangles(&file), expected, "{extension}");
        assert!(Model::parse(&file).unwrap().materials().any(|m| m.texture == Some("art/vieille léttre.dctex")));
        assert_eq!(project.output("m/Données.BIN").exists(), extension != "gltf");
    }
}

pub(super) const TEXT_STL: &str = "solid a\n facet normal 0 0 0\n outer loop\n vertex 0 0 0\n vertex 1 0 0\n vertex 0 1e0 0\n endloop\n endfacet\nendsolid a\n";

#[test]
fn stl_is_text_or_binary_whatever_it_starts_with() {
    let convert = |file: &[u8]| triangles(&Project::new().put("a.stl", file).result("a.dcmesh"));
    assert_eq!(area(&convert(TEXT_STL.as_bytes())[0], 2), 0.5);
    assert_eq!(convert(format!("\u{FEFF}{}", TEXT_STL.to_uppercase()).as_bytes()), convert(TEXT_STL.as_bytes()));
    assert_eq!(convert(&[format!("{:80}", "solid a").as_bytes(), &fixture("sign.stl")[80..]].concat()).len(), 30);
}

#[test]
fn dreamcrawlers_mesh_goes_both_ways() {
    let project = sign("glb");
    let file = project.export("sign.glb", "a.mesh").unwrap();
    assert_eq!(file.len(), 2 + 34 * 90);
    let mesh = dc_formats::mesh::Mesh::parse(&file).unwrap();
    assert!(mesh.triangles().flatten().eq(0..90));
    let top_left = mesh.vertices().find(|vertex| distance(vertex.position, [-0.5, 3.0, 0.25]) < 1e-3).unwrap();
    assert!(top_left.uv == [0.0, 1.0] && distance(top_left.normal, [0.0, 0.0, 1.0]) < 1e-3);

    let project = sign("glb");
    project.put("b.mesh", &*file).set(serde_json::json!({ "sign.glb": { "kind": "mesh" } }));
    assert_eq!([&*project.result("b.mesh"), &*project.read("sign.mesh")], [&*file; 2]);
    assert!(mismatch(&points(&triangles(&project.export("b.mesh", "c.dcmesh").unwrap())), &poses()[0].1) < 1e-3);

    // Its converter misses the nearest float here.
    let file =
        project.put("d.obj", "v 0.9901 -0.0000 0.7166\nv 1 0 0\nv 0 1 0\nf 1 2 3").export("d.obj", "d.mesh").unwrap();
    let position = dc_formats::mesh::Mesh::parse(&file).unwrap().vertices().next().unwrap().position;
    assert_eq!(position.map(f32::to_bits), [9901.0 * 1e-4, -0.0, 7166.0 * 1e-4].map(f32::to_bits));
    assert_ne!(position, [0.9901, 0.0, 0.7166]);
}

const TEXT_FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "UnitScaleFactor", "double", "Number", "",50
} }
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 { a: 0,0,0,2,0,0,0,0,4 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
        LayerElementUV: 0 {
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "Direct"
            UV: *6 { a: 1,0,1,0,1,0 }
        }
    }
    Model: 2, "Model::sail", "Mesh" { Version: 232 }
    Material: 3, "Material::cloth", "" { ShadingModel: "lambert" }
    Texture: 4, "Texture::t", "" { RelativeFilename: "..\Maps\LETTER.png" }
}
Connections: {
    C: "OO",2,0
    C: "OO",1,2
    C: "OO",3,2
    C: "OP",4,3, "DiffuseColor"
}
"#;

#[test]
fn text_fbx_has_its_own_axes_units_and_paths() {
    let project = Project::new();
    project.put("a.fbx", format!("\u{FEFF}{}", TEXT_FBX.replace('\n', "\r\n"))).assert_fails("LETTER.png is missing");
    let file = project.put("letter.png", fixture("letter.png")).result("a.dcmesh");
    assert!(mismatch(&points(&triangles(&file)), &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]) < 1e-4);
    assert_eq!(Model::parse(&file).unwrap().materials().next().unwrap().texture, Some("letter.dctex"));
}

#[test]
fn an_fbx_texture_is_tiled_and_turned_as_its_exporter_means() {
    for (creator, scale, angle) in
        [("FBX SDK", "4", "90"), ("Blender (stable FBX IO) - 3.4.1 - 4.37.5", "0.25", "-1.570796")]
    {
        let mapping = format!(
            "Properties70: {{
                P: \"Scaling\", \"Vector\", \"\", \"A\",{scale},1,1
                P: \"Rotation\", \"Vector\", \"\", \"A\",0,0,{angle}
                P: \"Translation\", \"Vector\", \"\", \"A\",0.5,0,0
            }}
            RelativeFilename"
        );
        let text =
            TEXT_FBX.replace("7400", &format!("7400\nCreator: {creator:?}\n")).replace("RelativeFilename", &mapping);
        let file = Project::new().put("a.fbx", text).put("letter.png", fixture("letter.png")).result("a.dcmesh");
        let [u, v] = triangles(&file)[0][0].uv;
        assert!(distance([u, v, 0.0], [0.5, -3.0, 0.0]) < 1e-3, "{creator}: {u}, {v}");
    }
}

#[test]
fn the_3ds_keyframer_arranges_instances() {
    let chunk = |id: u16, body: &[u8]| [&id.to_le_bytes()[..], &(body.len() as u32 + 6).to_le_bytes(), body].concat();
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let track = |id, key: &[f32]| chunk(id, &[&[0; 10][..], &[1, 0, 0, 0], &[0; 6], &floats(key)].concat());
    let foot = |parent: u16, rest: &[u8]| {
        let header = chunk(0xB010, &[&b"foot\0\0\0\0\0"[..], &parent.to_le_bytes()].concat());
        chunk(0xB002, &[&header, rest].concat())
    };
    let turned =
        [chunk(0xB013, &floats(&[1.0, 0.0, 0.0])), track(0xB021, &[std::f32::consts::FRAC_PI_2, 0.0, 0.0, 1.0])];
    let keyframer =
        chunk(0xB000, &[foot(0xFFFF, &track(0xB020, &[0.0, 0.0, 9.0])), foot(0, &turned.concat())].concat());
    let project = sign("3ds");
    project.put("sign.3ds", chunk(0x4D4D, &[&fixture("sign.3ds")[6..], &keyframer].concat()));
    let triangles = triangles(&project.result("sign.dcmesh"));
    assert_eq!(triangles.len(), 34);
    // The corner (-1, 1, 0), less the pivot, a quarter turn clockwise, raised by its parent, and with Y up.
    assert!(points(&triangles).iter().any(|&point| distance(point, [1.0, 9.0, -2.0]) < 1e-3));
    crate::support::fuzz::survive(&project, "sign.3ds", "sign.3ds", 120);
}
