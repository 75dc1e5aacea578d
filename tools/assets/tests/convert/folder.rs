//! What is redone, what is deleted, and what is left alone.

use std::fs;

use dc_assets::convert_folder;

use crate::{Project, TRIANGLE, png, white_png};

fn sample() -> Project {
    let project = Project::new();
    project
        .put("models/Ship.OBJ", format!("mtllib ship.mtl\nusemtl hull\n{TRIANGLE}"))
        .put("models/ship.mtl", "newmtl hull\nKd 1 0 0")
        .put("sky.png", white_png())
        .put("text/story.txt", "once")
        .put(".gitkeep", "");
    project
}

fn counts(project: &Project) -> (usize, usize) {
    let report = project.convert().unwrap();
    (report.converted, report.unchanged)
}

fn listing(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.output(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn converts_and_copies_into_the_same_folders() {
    let project = sample();
    assert_eq!(*project.result("text/story.txt"), *b"once");
    assert_eq!(listing(&project, ""), ["models", "sky.dctex", "text"]);
    assert_eq!(listing(&project, "models"), ["Ship.dcmesh"]);
}

#[test]
fn redoes_only_what_changed() {
    let project = sample();
    assert_eq!(counts(&project), (3, 0));
    assert_eq!(counts(project.put("sky.png", white_png())), (0, 3));
    assert_eq!(counts(project.put("sky.png", png(8, 8, |_, _| [9; 4]))), (1, 2));
    assert_eq!(counts(project.put("text/story.txt", "ONCE")), (1, 2));
    assert_eq!(counts(project.put("models/ship.mtl", "newmtl hull\nKd 0 1 0")), (1, 2));
    assert_eq!(counts(project.put("models/ship.mtl", "newmtl hull\nKd 1 0 0")), (1, 2));
    fs::remove_file(project.output("sky.dctex")).unwrap();
    fs::write(project.output("text/story.txt"), "edited").unwrap();
    assert_eq!(counts(&project), (2, 1));
    assert_eq!(*project.read("text/story.txt"), *b"ONCE");
}

#[test]
fn removes_stale_outputs() {
    let project = sample();
    project.convert().unwrap();
    fs::remove_dir_all(project.asset("text")).unwrap();
    fs::remove_file(project.asset("sky.png")).unwrap();
    assert_eq!(*project.put("text", "now a file").result("text"), *b"now a file");
    assert_eq!(listing(&project, ""), ["models", "text"]);
}

#[test]
fn a_failure_spoils_nothing() {
    let project = sample();
    let before = project.result("sky.dctex");
    project.put("sky.png", "broken").assert_fails("sky.png: not a PNG");
    assert_eq!(*project.read("sky.dctex"), *before);
    assert_eq!(counts(project.put("sky.png", white_png())), (0, 3));
}

#[test]
fn leaves_other_folders_alone() {
    let project = sample();
    fs::create_dir(project.output("")).unwrap();
    fs::write(project.output("thesis.txt"), "precious").unwrap();
    project.assert_fails("did not make");
    assert_eq!(listing(&project, ""), ["thesis.txt"]);
    for output in [project.asset(""), project.asset("new/out"), project.asset("..")] {
        let message =
            convert_folder(&project.asset(""), &output, &Default::default(), &|_| {}).unwrap_err().to_string();
        assert!(message.contains("inside one another"), "{message}");
    }
    assert!(!project.asset("new").exists());
}

#[test]
fn refuses_two_sources_for_one_output() {
    sample().put("SKY.jpg", "").assert_fails("SKY.jpg would both become sky.dctex");
}

#[cfg(unix)]
#[test]
fn refuses_a_loop_of_links() {
    let project = sample();
    std::os::unix::fs::symlink("..", project.asset("text/up")).unwrap();
    project.assert_fails("up: this link leads");
}

#[test]
fn a_texture_that_moves_or_turns_up_redoes_its_model() {
    let project = sample();
    project.put("models/ship.mtl", "newmtl hull\nmap_Kd sky.png").convert().unwrap();
    assert_eq!(counts(project.put("models/sky.png", white_png())), (2, 2));
    assert_eq!(counts(project.put("models/sky.png", png(8, 8, |_, _| [9; 4]))), (1, 3));
}

#[test]
fn every_broken_asset_is_reported_and_the_sound_ones_are_kept() {
    let project = sample();
    project.put("a.png", "").put("b.obj", "").assert_fails("2 assets cannot be converted");
    assert_eq!(counts(project.put("a.png", white_png()).put("b.obj", TRIANGLE)), (2, 3));
}

#[test]
fn what_a_kill_leaves_is_cleared_up() {
    let project = sample();
    project.convert().unwrap();
    let [journal, partial] = ["journal", ".1-1.partial"].map(|name| project.output("../out.state").join(name));
    let lines = fs::read(&journal).unwrap();
    fs::write(&journal, &lines[..lines.len() - 9]).unwrap();
    fs::write(&partial, "half").unwrap();
    assert_eq!([counts(&project), counts(&project)], [(1, 2), (0, 3)]);
    assert!(!partial.exists());
}

#[test]
fn an_output_that_lost_its_contents_but_not_its_size_or_time_is_made_again() {
    let project = sample();
    let (whole, path) = (project.result("sky.dctex"), project.output("sky.dctex"));
    let time = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, vec![0; whole.len()]).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    assert_eq!(counts(&project), (1, 2));
    assert_eq!(*project.read("sky.dctex"), *whole);
}

#[test]
fn a_damaged_record_is_forgotten_and_the_journal_does_not_grow() {
    let project = sample();
    project.convert().unwrap();
    let journal = project.output("../out.state/journal");
    let lines = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, lines.replacen("\"is_sound\":false", "\"is_sound\":true", 1) + "\ntorn").unwrap();
    let report = project.convert().unwrap();
    assert!(report.converted == 1 && report.assets.iter().all(|asset| !asset.is_sound));
    assert_eq!(fs::read_to_string(&journal).unwrap().lines().count(), lines.lines().count());
}

#[cfg(unix)]
#[test]
fn sources_of_one_size_and_time_that_change_places_are_noticed() {
    let project = Project::new();
    for name in ["a", "b"] {
        let file = fs::File::options().write(true).open(project.put(name, name).asset(name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000)).unwrap();
    }
    project.convert().unwrap();
    fs::rename(project.asset("b"), project.asset("a")).unwrap();
    assert_eq!(*project.result("a"), *b"b");
}

#[test]
fn a_write_that_fails_leaves_no_record_and_no_partial_file() {
    let project = sample();
    project.convert().unwrap();
    let obstacle = |_: dc_assets::Progress| {
        fs::remove_dir_all(project.output("text")).and_then(|()| fs::write(project.output("text"), "")).unwrap();
    };
    project.put("text/story.txt", "twice");
    let failure = convert_folder(&project.asset(""), &project.output(""), &Default::default(), &obstacle).unwrap_err();
    assert!(failure.to_string().contains("story.txt: cannot write it"), "{failure}");
    assert_eq!(listing(&project, "../out.state"), ["journal", "lock"]);
    assert_eq!(counts(&project), (1, 2));
    assert_eq!(*project.read("text/story.txt"), *b"twice");
}

#[test]
fn builds_at_once_take_turns() {
    let project = sample();
    let runs = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(|| counts(&project))).map(|run| run.join()));
    assert_eq!(runs.map(|run| run.unwrap().0).iter().sum::<usize>(), 3);
}

#[test]
fn constants_follow_the_folders() {
    let project = sample();
    let constants = || dc_assets::Settings::default().constants(&project.asset(""));
    let code = constants().unwrap();
    let ship = "SHIP_OBJ: dc_engine::asset::Asset<dc_engine::asset::Model> = dc_engine::asset::Asset::new(\"models/Ship.dcmesh\")";
    assert!(code.contains("pub mod r#models {") && code.contains(ship) && !code.contains("MTL"), "{code}");
    project.put("a b.txt", "").put("a-b.txt", "");
    assert!(constants().unwrap_err().to_string().contains("it and a b.txt would both be the constant A_B_TXT"));
}
