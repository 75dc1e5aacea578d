//! `test` and `bench`.

use crate::project::{Project, assert_has, expect, places};
use std::fs;
use std::process::Command;

/// The lines that `cargo test` and we must agree on. Panic messages and the time taken differ.
fn summary(output: &str) -> Vec<&str> {
    let kept = ["running ", "test ", "failures:", "---- ", "    tests::", "tests::"];
    let lines = output.lines().filter(|line| kept.iter().any(|start| line.starts_with(start)));
    lines.filter_map(|line| line.split("; finished in").next()).collect()
}

#[test]
fn plain_tests_print_what_they_print_on_the_host() {
    let project = Project::new("plain");
    project.write("src/lib.rs", include_str!("../fixtures/plain_tests.rs"));
    let on_host = project.folder.join("on-host");
    expect(
        0,
        Command::new("rustc")
            .args(["--edition=2024", "--test", "src/lib.rs", "-o"])
            .arg(&on_host)
            .current_dir(&project.folder),
    );
    let choices = [
        (101, ""),
        (0, "passes right_message"),
        (0, "--exact tests::passes"),
        (101, "--ignored"),
        (101, "--include-ignored --skip message"),
        (0, "--show-output passes"),
        (0, "--list"),
        (0, "nothing"),
    ];
    for (code, options) in choices {
        let expected = expect(code, Command::new(&on_host).arg("--test-threads=1").args(options.split_whitespace()));
        let actual = project.expect(code, &format!("test --lib -- {options}"));
        assert_eq!(summary(&actual.output), summary(&expected.output), "{options}");
    }

    let captured = project.expect(101, "test --lib").output;
    assert_has(&captured, "---- tests::fails stdout ----\npanicked at src/lib.rs:");
    assert_has(&captured, "Error: \"no disc\"");
    assert_has(&captured, "panic message: \"something else\"");
}

#[test]
fn a_test_that_faults_or_hangs_fails_alone() {
    let project = Project::new("mishaps");
    let program = fs::read_to_string(project.folder.join("src/main.rs")).unwrap();
    project.write("src/main.rs", &(program + include_str!("../fixtures/mishaps.rs")));
    for place in places() {
        let output = project.expect(101, &format!("test tests:: --on {place} --timeout 0.2")).output;
        let expected = [
            "test tests::a_passes_quietly ... ok",
            "test tests::b_faults - should panic ... FAILED",
            "test tests::c_hangs ... FAILED",
            "test tests::d_takes_its_own_time ... ok",
            "test tests::e_exits ... FAILED",
            "test tests::e_exits_like_a_panic - should panic ... FAILED",
            "test tests::f_multiplies ... ok",
        ];
        assert_eq!(summary(&output)[1..8], expected, "{output}");
        assert_has(&output, "CPU fault");
        assert_has(&output, "about to hang\nnote: timed out after 200ms");
        assert!(!output.contains("chatter"));
    }
    check_wishes(&project);
    assert_has(&project.expect(0, "test quietly --no-capture").output, "chatter");
    let shown = project.expect(0, "test --bins -j 2 multiplies -- --show-output --test-threads=4").output;
    assert_has(&shown, "---- tests::f_multiplies stdout ----\nchecks true");
    assert!(!project.expect(2, "test -- --unheard-of").errors.contains("-- --"));

    let figures = project.expect(0, "bench --json --show-output");
    assert_has(&figures.errors, "checks false");
    assert!(!project.expect(0, "test --no-run").errors.contains("Compiling"));
    assert_has(&figures.errors, "cycles/iter");
    let figures: serde_json::Value = serde_json::from_str(&figures.output).unwrap();
    assert_eq!(figures.as_object().unwrap().len(), 1, "{figures}");
    assert!(figures["f_multiplies"].as_u64().unwrap() > 0);
}

/// Machines, actions and facts. They share the program above, to save a build.
fn check_wishes(project: &Project) {
    project.write("fill.input", "after \"fill it\"\n1 A1 fill 3\n");
    let output = project.expect(101, "test wishes::").output;
    let results: Vec<&str> = output.lines().filter_map(|line| Some(line.split_once(" ... ")?.1)).collect();
    assert_eq!(
        results,
        ["ok", "FAILED", "FAILED", "FAILED", "FAILED", "ignored, not today", "ok", "ok", "FAILED"],
        "{output}"
    );
    for reason in [
        "rule `vram-byte-write`",
        "rule `null-pointer`",
        "\"string\" is not a cable",
        "`dance`",
        "no such key",
        "; 1 ignored;",
    ] {
        assert_has(&output, reason);
    }
    if places().contains(&"flycast") {
        let output = project.expect(0, "test wishes::a_ wishes::g_ --on flycast").output;
        assert_has(&output, "a_has_its_own_machine ... ok");
        assert_has(&output, "g_observes ... ignored, Flycast cannot be set to seed=7");
    }
}

#[test]
fn screenshots_are_blessed_and_compared() {
    let project = Project::new("pictured");
    project
        .use_driver("gdrom")
        .use_driver("pvr")
        .write("assets/width.txt", "300")
        .write("tests/screen.rs", include_str!("../fixtures/screenshot.rs"));
    assert_has(&project.expect(101, "test --test screen").output, "bar.png does not exist");
    project.expect(0, "test --test screen --bless");
    for place in places() {
        project.expect(0, &format!("test --test screen --on {place}"));
    }

    project.write("assets/width.txt", "30");
    assert_has(&project.expect(101, "test --test screen").output, "differs in 27000 pixels");
    let difference = project.target_folder().join("dreamcast/screenshots/pictured/bar.diff.png");
    let difference = dc_run::Picture::load(&difference).unwrap();
    assert_eq!([difference.pixel(100, 50), difference.pixel(400, 50)], [Some([255, 0, 0]), Some([0; 3])]);
    project.expect(0, "test --test screen --tolerance 10");

    // Audio alone calls for a disc, so its file is read.
    fs::remove_dir_all(project.folder.join("assets")).unwrap();
    project.configure("[package.metadata.dreamcast]", "audio = 'song.wav'").write("song.wav", "not a song");
    assert_has(&project.expect(1, "test --test screen").errors, "song.wav");
}
