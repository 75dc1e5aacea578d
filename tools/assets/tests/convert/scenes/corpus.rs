//! The real editor's files, against what PyYAML found in them.

use std::fs;

use dc_assets::Settings;
use serde_json::Map;

use crate::support::corpus;

#[test]
fn every_file_has_the_expected_facts_and_only_the_binary_one_is_refused() {
    for row in corpus::rows(&["chscene", "chprefab", "chenv", "chproject"]) {
        if fs::read(&row.path).unwrap().starts_with(b"CHSC") {
            let error = dc_assets::inspect(&row.path, &Settings::default()).unwrap_err();
            assert!(error.to_string().contains("a binary CHSC scene"), "{error}");
            continue;
        }
        let (facts, project) = row.check();
        for (theirs, ours) in [("name", "name"), ("Name", "name"), ("StartScene", "start_scene")] {
            assert!(row.fact(theirs).is_none_or(|expected| facts[ours] == expected), "{ours} of {}", row.name);
        }
        if let Some(sections) = row.fact("sections") {
            assert_eq!(facts["sections"], serde_json::Value::from_iter(sections.split(',')));
        }
        if let Some(counts) = row.facts.split("; ").find(|fact| fact.contains("Component=")) {
            let counts = counts.split(", ").map(|count| count.split_once('=').unwrap());
            let expected = Map::from_iter(counts.map(|(key, count)| (key.into(), count.parse().unwrap())));
            assert_eq!(facts["components"].as_object(), Some(&expected), "{}", row.name);
        }
        let converted = dc_assets::convert(std::slice::from_ref(&row.path), &project.output(""), &Settings::default());
        for warning in converted.unwrap().1 {
            assert!(!warning.contains("is unknown here") && !warning.contains("the game's own"), "{warning}");
        }
    }
}
