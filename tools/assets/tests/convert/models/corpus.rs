//! Other people's models, against what independent readers found in them.

use std::fs;

use dc_formats::model::Model;
use dc_formats::texture::Image;

use super::{area, has_blender, triangles};
use crate::Project;
use crate::support::corpus;

#[test]
fn models_have_the_expected_facts() {
    for row in corpus::rows(&["obj", "gltf", "glb", "dae", "stl", "3ds", "mesh"]) {
        let (facts, project) = row.check();
        for key in ["nodes", "meshes", "skins", "animations", "images", "vertices"] {
            if let Some(&[expected]) = row.numbers(key).as_deref() {
                assert_eq!(facts[key].as_f64(), Some(expected), "{key} of {}", row.name);
            }
        }
        if row.name.ends_with(".mesh") {
            continue;
        }
        let file = project.read(&format!("{}.dcmesh", row.path.file_stem().unwrap().display()));
        // Only triangles with no area may go.
        let (kept, all) = (triangles(&file).len() as f64, facts["triangles"].as_f64().unwrap());
        assert!(kept <= all && kept > all * 0.95, "{} kept {kept} of {all}", row.name);
        for texture in Model::parse(&file).unwrap().materials().filter_map(|material| material.texture) {
            Image::parse(&project.read(texture)).unwrap();
        }
        if row.name.to_lowercase().contains("concave") {
            assert!(triangles(&file).iter().all(|triangle| area(triangle, 0) > -1e-5), "the ring lost its hole");
        }
    }
}

#[test]
fn dreamcrawlers_sources_give_its_files_exactly() {
    let Some(folder) = corpus::folder().map(|corpus| corpus.join("dreamcrawler")) else { return };
    for (source, result) in
        [("bullet", "bullet"), ("Corridor1_Processed", "Corridor1"), ("RotatingTurretDockProcessed", "TurretDock")]
    {
        let project = Project::new();
        let file =
            project.put("a.obj", fs::read(folder.join(format!("src/{source}.obj"))).unwrap()).export("a.obj", "a.mesh");
        assert!(*file.unwrap() == fs::read(folder.join(format!("{result}.mesh"))).unwrap(), "{result}");
    }
}

#[test]
fn soak_blender_files_have_the_expected_facts() {
    if std::env::var_os("DC_SOAK").is_none() {
        return eprintln!("skipped: set DC_SOAK=1");
    }
    for row in corpus::rows(&["blend"]).into_iter().filter(|_| has_blender()) {
        let facts = match dc_assets::inspect(&row.path, &Default::default()) {
            Err(error) if row.fact("blender") == Some("502") && error.to_string().contains("Blender 5.2 saved it") => {
                continue;
            }
            facts => facts.unwrap(),
        };
        println!("{} {}", row.name, facts.to_json());
        // assimp misses three of this file's ten cubes, which the table's own list of meshes has.
        let is_miscounted = row.name.ends_with("CubeHierarchy_248.blend");
        assert!(!is_miscounted || facts["triangles"] == 10 * 12 + 2);
        for key in ["triangles", "blender", "objects", "compression"].into_iter().skip(is_miscounted.into()) {
            assert!(
                row.fact(key).is_none_or(|fact| facts[key].to_string().trim_matches('"') == fact),
                "{key} of {}",
                row.name
            );
        }
        let meshes =
            facts["vertices_and_faces"].as_array().unwrap().iter().map(|mesh| format!("{}/{}", mesh[0], mesh[1]));
        assert_eq!(Some(&*meshes.collect::<Vec<_>>().join(",")), row.fact("meshes(verts/faces)"), "{}", row.name);
        // The table's boxes for these files have Z up.
        for (n, expected) in row.numbers("bbox").unwrap_or_default().into_iter().enumerate().skip(is_miscounted.into())
        {
            assert!((facts["blender_bounds"][n / 3][n % 3].as_f64().unwrap() - expected).abs() < 1e-3, "{}", row.name);
        }
        dc_assets::convert(std::slice::from_ref(&row.path), &Project::new().output(""), &Default::default()).unwrap();
    }
}
