//! Every file of the corpus, against all that `expected.tsv` says of it.

use std::slice;

use serde_json::json;

use crate::Project;
use crate::models::has_blender;
use crate::support::corpus::{self, Row};

fn refusal(row: &Row) -> String {
    let converted = dc_assets::convert(slice::from_ref(&row.path), &Project::new().output(""), &Default::default());
    converted.unwrap_err().to_string()
}

#[test]
fn every_file_gives_its_facts_and_converts() {
    let (mut rows, mut facts) = (0, 0);
    for row in corpus::all().iter().filter(|row| !row.name.ends_with(".blend")) {
        rows += 1;
        if row.facts == "old binary scene (magic CHSC), not YAML; upstream no longer reads it" {
            for message in [row.inspect().unwrap_err().to_string(), refusal(row)] {
                assert!(message.contains("a binary CHSC scene"), "{message}");
            }
            continue;
        }
        facts += row.check(&row.inspect().unwrap());
        row.convert();
    }
    println!("{facts} facts of {rows} files");
}

#[test]
fn soak_every_blender_file_gives_its_facts_and_converts_unless_it_is_too_new() {
    if !crate::support::is_soaking() {
        return eprintln!("skipped: set DC_SOAK=1");
    }
    for mut row in corpus::rows(&["blend"]).into_iter().filter(|_| has_blender()) {
        let mut facts = row.inspect().unwrap();
        if let Some(cause) = facts["unconvertible"].as_str() {
            assert!(cause.contains("newer than the installed") && refusal(&row).contains(cause), "{cause}");
        } else {
            row.convert();
            // The table's boxes for these files alone have Z up, and `bounds` always has Y up.
            let [min, max]: [[f64; 3]; 2] = serde_json::from_value(facts["bounds"].clone()).unwrap();
            facts["bounds"] = json!([[min[0], -max[2], min[1]], [max[0], -min[2], max[1]]]);
            assert_eq!(facts["bounds"], facts["blender_bounds"], "{}", row.name);
        }
        if row.name.ends_with("CubeHierarchy_248.blend") {
            // The table's own list has ten cubes and a plane, which make 122 triangles, so assimp missed three cubes.
            // One of them, `Cube.004`, is the leftmost thing in Blender's scene.
            assert!(row.facts.starts_with("triangles=86; bbox=[-9.3545 "));
            row.facts = row.facts.replace("triangles=86; bbox=[-9.3545 ", "triangles=122; bbox=[-12.371 ");
        }
        println!("{} facts of {}", row.check(&facts), row.name);
    }
}

#[test]
#[should_panic(expected = "nothing checks the key `flavour`")]
fn an_unknown_key_fails() {
    Row { name: "a".into(), path: "a".into(), facts: "flavour=mint".into() }.check(&json!({ "flavour": "mint" }));
}
