//! The real editor's files.

use crate::Project;
use crate::support::corpus;

#[test]
fn every_key_is_known_and_no_file_seems_cut_short() {
    for row in corpus::rows(&["chscene", "chprefab", "chenv", "chproject"]) {
        if row.facts.contains("CHSC") {
            continue;
        }
        let warnings =
            dc_assets::convert(&[row.path], &Project::new().output(""), &Default::default()).unwrap().warnings;
        for warning in warnings {
            let doubts = ["is unknown here", "the game's own", "cut short"];
            assert!(!doubts.iter().any(|doubt| warning.contains(doubt)), "{warning}");
        }
    }
}
