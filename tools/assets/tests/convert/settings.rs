//! Settings by path and glob.

use dc_assets::Settings;
use serde_json::json;

use crate::{Project, white_png};

#[test]
fn the_most_particular_pattern_wins_and_only_its_files_are_redone() {
    let project = Project::new();
    for name in ["a.png", "ui/b.png", "ui/c.png", "drafts/d.png"] {
        project.put(name, white_png());
    }
    project.convert().unwrap();
    project.set(json!({
        "UI/*.png": { "kind": "copy", "compress": false },
        "ui\\c.png": { "kind": "texture" },
        "drafts": { "kind": "skip" },
    }));
    let report = project.convert().unwrap();
    let made: Vec<_> = report.assets.iter().map(|asset| (asset.outputs[0].as_str(), asset.may_compress)).collect();
    assert_eq!(made, [("a.dctex", true), ("ui/b.png", false), ("ui/c.dctex", false)]);
    assert_eq!((report.converted, report.unchanged), (2, 1));
    assert!(!project.output("drafts").exists() && !project.output("ui/b.dctex").exists());
}

#[test]
fn mistakes_are_refused_with_their_cure() {
    for (table, expected) in [
        (json!({ "*.png": { "compres": true } }), "\"*.png\": there is no setting `compres`; did you mean `compress`?"),
        (json!({ "*.png": { "kind": "textur" } }), "did you mean `texture`?"),
        (json!({ "ship": { "obj": { "pack": false } } }), "if the path is ship.obj, put it in quotes"),
        (json!({ "pack": false }), "settings go under a path or glob"),
        (json!({ "../a": {} }), "inside the assets folder"),
        (json!({ "*.{png": {} }), "has no }"),
    ] {
        let message = Settings::from_table(&table).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
    let project = Project::new();
    project.put("a.txt", "").set(json!({ "a.txt": { "pack": "no" } }));
    project.assert_fails("a.txt: the setting `pack`: \"no\" must be true or false");
    let warnings = project.set(json!({ "assets/a.txt": {} })).convert().unwrap().warnings;
    assert!(warnings[0].contains("\"assets/a.txt\" match nothing"), "{warnings:?}");
}
