//! The game that `new` makes unless told otherwise.

use crate::project::{Project, assert_has, is_soaking, places};
use dc_run::Picture;

#[test]
fn a_new_game_is_short_and_compiles_until_an_asset_is_renamed() {
    let project = Project::made_by("new", "checked-game");
    assert!(std::fs::read_to_string(project.folder.join("src/main.rs")).unwrap().lines().count() < 100);
    if !is_soaking() {
        return;
    }
    project.expect(0, "check --all-targets");
    std::fs::rename(project.folder.join("assets/gem.obj"), project.folder.join("assets/ruby.obj")).unwrap();
    assert_has(&project.expect(101, "check").errors, "cannot find value `GEM_OBJ`");
}

#[test]
fn a_new_game_passes_its_test_and_answers_the_stick() {
    if !is_soaking() {
        return;
    }
    let project = Project::made_by("new", "first-game");
    assert_has(&project.expect(0, "test --release").output, "1 passed");
    project.expect(0, "doc");
    for page in ["dc_engine/struct.Engine.html", "dc_pvr/index.html"] {
        assert!(project.target_folder().join("sh4-sega-dreamcast/doc").join(page).is_file(), "{page}");
    }

    project.write("still.input", "").write("left.input", "0 A stick -1 0");
    for place in places() {
        let [still, moved] = ["still", "left"].map(|name| {
            project.expect(0, &format!("run --on {place} --input {name}.input --frames 150 --screenshot {name}.png"));
            Picture::load(&project.folder.join(format!("{name}.png"))).unwrap()
        });
        // The gem, which turns, is in the other half.
        let left_half = (0..480).flat_map(|y| (0..300).map(move |x| (x, y)));
        let changed = left_half.filter(|&(x, y)| still.pixel(x, y) != moved.pixel(x, y)).count();
        assert!((500..30_000).contains(&changed), "{changed} pixels changed in {place}");
    }
}
