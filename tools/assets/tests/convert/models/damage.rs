//! Files that are incomplete, boastful or damaged.

use serde_json::json;

use super::{collada, fixture, gltf, sign};
use crate::Project;
use crate::support::fuzz;

#[test]
fn a_missing_texture_or_buffer_is_named() {
    for (extension, missing) in
        [("obj", "letter.png"), ("gltf", "letter.png"), ("gltf", "sign.bin"), ("3ds", "LETTER.PNG")]
    {
        let project = sign(extension);
        std::fs::remove_file(project.asset(&missing.to_lowercase())).unwrap();
        project.assert_fails(&format!("{missing} is missing"));
    }
    let project = Project::new();
    project.put("sign.dae", fixture("sign.dae")).assert_fails("letter.png is missing");
    project.export("sign.dae", "by-hand.dcmesh").unwrap();
    std::fs::remove_dir_all(project.output("")).unwrap();
    let warnings = project.set(json!({ "*.dae": { "missing-textures": "warn" } })).convert().unwrap().warnings;
    assert!(warnings.iter().any(|warning| warning.contains("letter.png is missing")), "{warnings:?}");
}

#[test]
fn a_file_that_is_cut_short_is_named() {
    let names = ["sign.gltf", "sign.bin", "sign.glb", "sign.dae", "sign.stl", "sign.3ds", "sign.fbx"];
    for name in names {
        let (project, file) = (sign(&name[5..].replace("bin", "gltf")), fixture(name));
        for tenths in 0..10 {
            project.put(name, &file[..file.len() * tenths / 10]).assert_fails(&format!("{name}: "));
        }
    }
    for (rest, expected) in [("v 0 0 0.1", "a.obj: it is cut short"), ("v 0 0", "so it may be cut short")] {
        Project::new().put("a.obj", format!("{}{rest}", crate::TRIANGLE)).assert_fails(expected);
    }
    Project::new().put("a.obj", format!("{}v 0 0 0.1\n", crate::TRIANGLE)).convert().unwrap();
    let text = super::formats::TEXT_STL;
    Project::new().put("a.stl", &text[..text.len() - 12]).assert_fails("a.stl: it is cut short");
}

#[test]
fn claims_of_gigabytes_are_refused() {
    let with_word = |name: &str, at: usize| {
        let mut file = fixture(name);
        file[at..at + 4].copy_from_slice(&[0xF0, 0xFF, 0xFF, 0xFF]);
        file
    };
    let endless = |view: Option<u32>| {
        let accessor = json!({ "bufferView": view, "componentType": 5126, "count": 4_000_000_000u32, "type": "VEC3" });
        gltf::document(&[], json!({ "accessors": [accessor] })).into_bytes()
    };
    let first_array = fixture("sign.fbx").windows(9).position(|bytes| bytes == b"Verticesd").unwrap() + 9;
    let doubling = "<node id='x'><instance_node url='#x'/><instance_node url='#x'/></node>";
    for (name, file, expected) in [
        ("a.stl", with_word("sign.stl", 80), "claims 4294967280 triangles"),
        ("a.3ds", with_word("sign.3ds", 8), "claims more than it holds"),
        ("a.glb", with_word("sign.glb", 12), "cut short"),
        ("a.fbx", with_word("sign.fbx", first_array), "a.fbx: it "),
        ("a.mesh", vec![0xFF; 100], "cut short"),
        ("a.gltf", endless(Some(0)), "claims more than its buffer holds"),
        ("a.gltf", endless(None), "more than the limit of 2000000 triangles"),
        (
            "a.gltf",
            gltf::document(&[], json!({ "nodes": [{ "children": [1] }, { "children": [1] }] })).into(),
            "two parents",
        ),
        (
            "a.gltf",
            gltf::document(&[], json!({ "extensionsRequired": ["KHR_draco_mesh_compression"] })).into(),
            "needs KHR_draco",
        ),
        ("a.dae", collada::document(collada::PIERCED, "").replace("'24'", "'4000000000'").into(), "claims 4000000000"),
        ("a.dae", collada::document(collada::PIERCED, doubling).into(), "more than the limit of 65535 nodes"),
        ("a.dae", "<a>".repeat(100_000).into(), "nest deeper"),
        ("a.blend", vec![0; 100], "not a Blender file"),
    ] {
        Project::new().put(name, file).assert_fails(expected);
    }
}

#[test]
fn soak_damaged_files_give_a_model_or_an_error() {
    for (extension, damaged) in [
        ("gltf", "gltf"),
        ("gltf", "bin"),
        ("glb", "glb"),
        ("dae", "dae"),
        ("stl", "stl"),
        ("3ds", "3ds"),
        ("fbx", "fbx"),
    ] {
        fuzz::survive(&sign(extension), &format!("sign.{extension}"), &format!("sign.{damaged}"), 120);
    }
    let project = sign("glb");
    let outputs = ["a.mesh", "a.dcmesh"].map(|name| (name, project.export("sign.glb", name).unwrap().to_vec()));
    let typed = [
        ("a.stl", super::formats::TEXT_STL.into()),
        ("a.dae", collada::document(collada::PIERCED, collada::INSTANCE).into()),
    ];
    for (name, file) in outputs.into_iter().chain(typed) {
        fuzz::survive(Project::new().put(name, file), name, name, 120);
    }
}

/// Most damage to text breaks its syntax. Swapping numbers for others reaches the code behind the parser.
#[test]
fn soak_wrong_numbers_give_a_model_or_an_error() {
    let numbers = ["0", "1", "2", "3", "7", "-1", "255", "65536", "4000000000", "1e30", "1e-40"];
    for extension in ["gltf", "dae"] {
        let (project, name, mut random) = (sign(extension), format!("sign.{extension}"), fastrand::Rng::with_seed(7));
        let text = String::from_utf8(fixture(&name)).unwrap();
        let pieces: Vec<&str> = text.split_inclusive([' ', ',', '\n', '"', '<', '>']).collect();
        let mut accepted = 0;
        for _ in 0..fuzz::rounds(200) {
            let mangle = |piece: &&str| {
                let (word, end) = piece.split_at(piece.len() - 1);
                let is_hit = word.parse::<f64>().is_ok() && random.u8(..200) == 0;
                [if is_hit { numbers[random.usize(..numbers.len())] } else { word }, end].concat()
            };
            match project.put(&name, pieces.iter().map(mangle).collect::<String>()).export(&name, "a.dcmesh") {
                Ok(file) => accepted += super::triangles(&file).len().min(1),
                Err(error) => assert!(!error.to_string().contains("crashed"), "{error}"),
            }
        }
        assert!(accepted > 10, "{accepted} were accepted");
    }
}
