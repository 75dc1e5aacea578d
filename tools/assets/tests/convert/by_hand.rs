//! `convert` and `inspect`, on files named by hand.

use std::fs;

use dc_assets::{Settings, convert};

use crate::support::fuzz;
use crate::{Project, TRIANGLE, white_png};

fn ship() -> Project {
    let project = Project::new();
    project
        .put("m/Ship.OBJ", format!("mtllib SHIP.mtl\nusemtl hull\n{TRIANGLE}"))
        .put("m/ship.mtl", "newmtl hull\nmap_Kd ..\\Art\\vieux%20m%C3%A9tal.png")
        .put("art/Vieux Me\u{301}tal.PNG", white_png());
    project
}

#[test]
fn a_model_brings_its_textures() {
    let project = ship();
    let file = project.export("m/Ship.OBJ", "boat.DCMESH").unwrap();
    let texture = dc_formats::model::Model::parse(&file).unwrap().materials().next().unwrap().texture;
    assert_eq!(texture, Some("art/Vieux Métal.dctex"));
    let facts = dc_assets::inspect(&project.output(texture.unwrap()), &Settings::default()).unwrap();
    assert_eq!(facts.to_json().parse::<serde_json::Value>().unwrap()["width"], 8);
}

#[test]
fn a_folder_converts_as_in_a_build_and_deletes_nothing() {
    let (project, built) = (ship(), ship());
    fs::create_dir(project.output("")).unwrap();
    fs::write(project.output("thesis.txt"), "precious").unwrap();
    let written = convert(&[project.asset("")], &project.output(""), &Settings::default()).unwrap().files;
    assert_eq!(written.len(), 2);
    assert_eq!(*project.read("m/Ship.dcmesh"), *built.result("m/Ship.dcmesh"));
    assert_eq!(*project.read("thesis.txt"), *b"precious");
}

#[test]
fn refusals_write_nothing() {
    let project = ship();
    project.put("bad.png", "no").put("m/Ship.dcmesh", &*project.export("m/Ship.OBJ", "a.dcmesh").unwrap());
    fs::remove_dir_all(project.output("")).unwrap();
    for (inputs, output, expected) in [
        (&["m/Ship.OBJ"][..], project.output("a.wav"), "cannot become .wav; the choices are .dcmesh"),
        (&["m/Ship.OBJ", "bad.png"], project.output("a.dcmesh"), "several inputs need a folder"),
        (&["m/Ship.OBJ", "bad.png"], project.output(""), "bad.png: "),
        (&["m/Ship.OBJ", "m/Ship.dcmesh"], project.output(""), "would both become Ship.dcmesh"),
        (&["m/Ship.dcmesh"], project.asset("m"), "would replace this input"),
        (&["absent.png"], project.output(""), "absent.png: cannot read it"),
    ] {
        let inputs: Vec<_> = inputs.iter().map(|name| project.asset(name)).collect();
        let message = convert(&inputs, &output, &Settings::default()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        assert!(!project.output("").exists());
    }
}

#[test]
fn a_file_without_its_extension_is_known_by_its_start() {
    assert_eq!(Project::new().put("download", white_png()).inspect("download").unwrap()["height"], 8);
}

#[test]
fn damage_to_a_referenced_file_is_survived() {
    fuzz::survive(&ship(), "m/Ship.OBJ", "m/ship.mtl", 100);
}

#[test]
fn a_git_lfs_pointer_is_told_from_damage() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    Project::new().put("a.glb", pointer).assert_fails("a.glb: it is only Git LFS's pointer");
}

#[test]
fn files_named_together_each_find_their_own_neighbours() {
    let project = ship();
    project.put("n/boat.obj", format!("mtllib ship.mtl\nusemtl hull\n{TRIANGLE}"));
    project.put("n/SHIP.mtl", "newmtl hull\nmap_Kd sail.png").put("n/maps/Sail.png", white_png());
    let inputs = ["m/Ship.OBJ", "n/boat.obj"].map(|name| project.asset(name));
    convert(&inputs, &project.output(""), &Settings::default()).unwrap();
    assert!(project.output("maps/Sail.dctex").exists() && project.output("art/Vieux Métal.dctex").exists());
}

#[test]
fn a_folder_of_sprites_that_a_file_names_is_converted_with_it() {
    let project = Project::new();
    project.put("Art/people.sprites/walk/1.png", crate::white_png());
    project.put("a.adventure", "Adventure: 1\nViews:\n  walk: {Sprites: art/people.sprites}\n");
    let converted = convert(&[project.asset("a.adventure")], &project.output("a.dcadv"), &Settings::default()).unwrap();
    assert_eq!((converted.warnings, converted.files.len()), (vec![], 3));
    let file = project.read("Art/people.dcspr");
    assert!(dc_formats::sprites::Sheet::parse(&file).unwrap().named("walk/1").is_some());
}
