//! Each mistake is shown at its line, and nothing takes long to refuse.

use dc_formats::scene::Scene;

use super::{EDITOR, component, entities, game, warnings};
use crate::Project;

#[test]
fn a_mistake_in_an_entity_is_shown_at_its_line() {
    let project = game();
    for (line, expected) in [
        ("Transform: {Translation: [1, 2]}", "`Translation` is a list of 2, but must be 3 numbers"),
        ("Transform: {Scale: 1e39}", "`Scale` is `1e39`, but must be a number"),
        ("Light: {Radius: nan}", "`Radius` is `nan`, but must be a number"),
        ("Light: {Radius: -1}", "`Radius` is `-1`, but must be 0 or more"),
        ("Light: {Color: [1, 0.5, 0]}", "`Color` is a list of 3, but must be 3 or 4 whole numbers from 0 to 255"),
        ("Light: lamp", "`Type` is `lamp`, but must be one of point (0), spot (1), directional (2)"),
        ("Camera: {Near: 5, Far: 2}", "in `Camera`, `Near` must be less than `Far`"),
        ("Collider: mesh", "in `Collider`, a mesh needs a `ModelPath`"),
        ("RigidBody: {Mass: 0}", "in `RigidBody`, a dynamic body's `Mass` must be more than 0"),
        ("Model: models/villain.obj", "the model models/villain.obj is missing"),
        ("Model: stone.png", "stone.png is no model: its kind is `texture`"),
        ("Audio: bang.wav", "the sound bang.wav is missing"),
        ("Widget: {Text Style: {Font: big.ttf}}", "the font big.ttf is missing"),
        ("SceneTransition: attic.chscene", "the scene attic.chscene is missing"),
        ("Spawn: {Prefab: bat.chprefab}", "the prefab bat.chprefab is missing"),
        ("Door: {Sound: !asset creak.wav}", "the asset creak.wav is missing"),
        ("Door: {Key: !entity key}", "`Key` is `key`, but no entity in this file has that"),
        ("Door: {Key: !entiti a}", "`!` is `entiti`, but must be one of"),
        ("Parent: bat", "`Parent` is `bat`, but several entities have that name or tag"),
        ("Scale: 2", "`Scale` belongs below `Transform`"),
        ("Entity: b", "`Entity` is given twice"),
        ("Door: {Speed:3}", "`Speed:3` is a key with no value; put a space after the colon"),
        ("Door: {Speed: 1,5}", "`5` is a key with no value; write fractions with a point"),
        ("\u{A0}Light: spot", "this line has a no-break space"),
        ("Light:\u{A0}spot", "this line has a no-break space"),
        ("Tag: a: b", "not valid YAML"),
        ("Door: &a [*a]", "this alias is inside the value that it names"),
    ] {
        let source = format!("Entities:\n- Tag: bat\n- Tag: bat\n- Entity: a\n  {line}\n- Entity: z\n");
        project.put("a.chscene", source).assert_fails(&format!("a.chscene:5: {expected}"));
    }
    assert!(!project.output("a.dcscene").exists());
}

#[test]
fn a_mistake_in_a_file_as_a_whole_names_the_file_that_has_it() {
    for (name, source, expected) in [
        ("a.chscene", "", "a.chscene:1: this is no scene, or it is cut short"),
        ("a.chscene", "CHSC\x01\0\0\0", "a.chscene: a binary CHSC scene"),
        ("a.chscene", "Scene: a\n\0\0\0", "a.chscene:2: it holds a zero byte"),
        ("a.chscene", "Scene: a\n---\nScene: b", "a.chscene:2: a second document"),
        ("a.chscene", "Entities:\n- Light:\n    Radius:\n", "a.chscene:3: `Radius` is empty"),
        ("a.chscene", "Entities:\n- Light:\n    Color: [1, 2", "not valid YAML"),
        ("a.chscene", "Entities:\n- Entity: a\n- Entity: a", "a.chscene:3: another entity has the id `a`"),
        (
            "a.chscene",
            "Entities:\n- {Entity: a, Parent: b}\n- {Entity: b, Parent: a}",
            ":2: this entity is its own ancestor",
        ),
        ("turret.chprefab", "Entities:\n\n- Light: 7", "turret.chprefab:3: `Type` is `7`"),
        ("turret.chprefab", "Entities:\n- Prefab: turret.chprefab", ":2: turret.chprefab would contain itself"),
        ("turret.chprefab", "Prefab: Turret", "turret.chprefab:1: this is no prefab"),
        ("a.chenv", "Environment:\n  Fog: {Start: 9, End: 3}", "a.chenv:2: in `Fog`, `Start` must be less"),
        ("a.chproject", "Project:\n  StartScene: b.chscene", "a.chproject:2: the scene b.chscene is missing"),
    ] {
        Project::new().put(name, source).assert_fails(expected);
    }
    let project = Project::new();
    project.put("a.chscene", "Entities: [Prefab: b.chprefab]").put("b.chprefab", "Entities:\n- Light: 7");
    assert!(project.inspect("a.chscene").unwrap_err().to_string().contains("b.chprefab:2: `Type` is `7`"));
}

#[test]
fn a_file_that_is_cut_short_is_refused_where_that_shows() {
    let project = game();
    let through = |end: &str| &EDITOR[..EDITOR.find(end).unwrap() + end.len()];
    for (source, sign) in [
        ("Entities:\n- Camera:", ":2: the file is cut short: its last key has no value"),
        ("Entities:\n- Tag: a\n-", "its last item is empty"),
        ("Entities:\n- TagComponent:\n    Ta", "its last line is a word with no colon"),
        ("Entities:\n- Tag: \"a", "if the file is not cut short"),
        (through("Tag: Lamp\n  "), "its last line is only indentation"),
        (through("Ambient: 0."), "it has no list of `Entities`"),
        (through("- Entity: 1844"), "its last entity has no `TagComponent`"),
    ] {
        project.put("a.chscene", source).assert_fails(sign);
    }
    let [warning] = &warnings(project.put("a.chscene", through("Ambient: 0.5\n")))[..] else { panic!() };
    assert!(warning.starts_with("a.chscene:13: the file may be cut short"), "{warning}");
    for whole in ["Entities:\n- Camera:\n", "Entities:\n- Tag: a\n  ", "Entities:\n- Camera: # to do:", "Scene: a"] {
        assert_eq!(warnings(project.put("a.chscene", whole)), [""; 0], "{whole}");
    }
}

#[test]
fn slips_in_keys_get_a_suggestion() {
    let source = "Entities:\n- Light: {Radios: 3}\n- Colider: box\n- Fight: {Rounds: 3}\n  Audio: {Loop: true}";
    let warnings = warnings(Project::new().put("a.chscene", source));
    assert_eq!(warnings[0], "a.chscene:2: `Radios` is unknown here, and is ignored; did you mean `Radius`?");
    assert!(warnings[1].starts_with("a.chscene:3: `Colider` is taken for the game's own; did you mean `Collider`?"));
    assert_eq!(warnings[2..], ["a.chscene: dropped what the console has no use for: Audio with no file (line 5)"]);
}

#[test]
fn by_hand_a_missing_asset_is_a_warning_and_one_in_a_neighbouring_folder_is_found() {
    let project = game();
    project.put("scenes/a.chscene", "Entities:\n- Model: models/hero.obj\n- Audio: assets\\sfx\\Bang.ogg");
    let converted = dc_assets::convert(&[project.asset("scenes/a.chscene")], &project.output(""), &Default::default());
    let [warning] = &converted.unwrap().warnings[..] else { panic!() };
    assert!(warning.contains("a.chscene:3: the sound assets\\sfx\\Bang.ogg is missing"), "{warning}");
    let file = project.read("a.dcscene");
    assert_eq!(Vec::from_iter(Scene::parse(&file).unwrap().assets), ["models/hero.dcmesh", "sfx/Bang.dcsnd"]);
    assert!(project.output(component!(entities(&file)[0], Model).path).is_file());
}

#[test]
fn huge_and_endless_input_is_refused() {
    let aliases = |first: &str, next: fn(usize) -> String| first.to_owned() + &String::from_iter((0..40).map(next));
    for (source, expected) in [
        ("- ".repeat(1 << 20), "nested more than 24 deep"),
        ("[".repeat(1 << 20), "a.chscene:1: "),
        ("{a: ".repeat(1 << 18), "a.chscene:1: "),
        (aliases("k: &0 x\n", |n| format!("k{n}: &{} [*{n}]\n", n + 1)), "nested more than 24 deep"),
        (aliases("k: &0 x\n", |n| format!("k{n}: &{} [*{n}, *{n}, *{n}]\n", n + 1)), "it holds too much"),
        (format!("Entities:\n{}", "- {}\n".repeat(65_537)), "more than 65536 entities"),
        (format!("[{}]", "a,".repeat(3 << 20)), "a.chscene: it holds too much"),
        ("#".repeat((16 << 20) + 1), "a.chscene: larger than the limit of 16 MiB"),
    ] {
        Project::new().put("a.chscene", source).assert_fails(expected);
    }
    for (copies, levels, expected) in [(1, 20, "nested more than 16 deep"), (9, 9, "it holds too much")] {
        let project = Project::new();
        project.put(&format!("{levels}.chprefab"), format!("Entities: [Tag: {}]", "x".repeat(1 << 16)));
        for level in 0..levels {
            let placed = format!("- Prefab: {}.chprefab\n", level + 1).repeat(copies);
            project.put(&format!("{level}.chprefab"), format!("Entities:\n{placed}"));
        }
        let message = project.inspect("0.chprefab").unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_newer_layout_is_refused_even_in_a_file_that_another_names() {
    let project = Project::new();
    project.put("a.chscene", "FormatVersion: 1\nEntities: [{Prefab: b.chprefab}]\n");
    assert!(super::warnings(project.put("b.chprefab", "Entities: [{Tag: b}]\nformat_version: 1\n")).is_empty());
    let message = project.put("b.chprefab", "Things: []\nFormatVersion: 2\n").inspect("a.chscene").unwrap_err();
    assert!(message.to_string().contains("b.chprefab:2: version 2 is unknown here"), "{message}");
    for wrong in ["0", "1.5", "new", "[1]"] {
        project.put("b.chprefab", format!("FormatVersion: {wrong}\n")).assert_fails("must be the version");
    }
}
