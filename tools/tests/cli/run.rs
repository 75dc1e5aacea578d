//! `run`.

use crate::project::{Project, assert_has, expect, places};
use std::fs;
use std::sync::LazyLock;

/// One program, which does what the controller tells it.
static PLAYER: LazyLock<Project> = LazyLock::new(|| {
    let project = Project::new("player");
    project.use_driver("maple").use_driver("pvr").write("src/main.rs", include_str!("../fixtures/player.rs"));
    for button in ["a", "b", "x", "y", "start"] {
        project.write(&format!("{button}.txt"), &format!("20..30 A press {button}\n"));
    }
    project.expect(0, "build");
    project
});

/// Runs the disc that was built, and so does not wait for other tests' builds.
#[track_caller]
fn play(code: i32, options: &str) -> crate::project::Printed {
    expect(code, PLAYER.command(&format!("run {options}")).arg(PLAYER.built("cdi")))
}

#[test]
fn the_exit_code_says_how_the_program_ended() {
    for place in places() {
        assert_eq!(play(0, &format!("--on {place} --input start.txt")).output, "ready\n");
        assert_has(&play(101, &format!("--on {place} --input b.txt")).output, "the player gave up");
        let fault = play(102, &format!("--on {place} --input x.txt"));
        assert_has(&fault.output, "CPU fault");
        assert_has(&fault.errors, "main.rs:");
        assert_has(&play(124, &format!("--on {place} --timeout 0.2")).errors, "still running");
    }
}

#[test]
fn a_script_plays_and_the_screenshot_shows_it() {
    PLAYER.write("play.txt", "10 A stick 0.5 -0.5\n10 A trigger right 1\n20..22 A press a\n");
    for place in places() {
        let printed = play(0, &format!("--on {place} --input play.txt --frames 40 --screenshot {place}.png"));
        assert_eq!(printed.output, "ready\nstick 0.5 -0.5, triggers 0.0 1.0\n");
        let picture = dc_run::Picture::load(&PLAYER.folder.join(format!("{place}.png"))).unwrap();
        // The program fills the top left quarter once A has been pressed.
        assert!(matches!(picture.pixel(310, 230), Some([240..=255, 120..=136, 0..=8])), "{place}");
        assert_eq!([picture.pixel(330, 230), picture.pixel(310, 250)], [Some([0; 3]); 2], "{place}");
        assert_has(&play(1, &format!("--on {place} --vmu play.txt --frames 1")).errors, "131072");
    }
}

#[test]
fn a_script_waits_for_what_the_program_prints() {
    let script = "after ready\n5 A stick 0.5 0\n9..11 A press a\nafter \"stick 0.5\"\n5..9 A press start\nafter never\n0 A press b";
    PLAYER.write("cues.txt", script);
    for place in places() {
        let printed = play(0, &format!("--on {place} --input cues.txt --timeout 10"));
        assert_eq!(printed.output, "ready\nstick 0.5 0.0, triggers 0.0 0.0\n");
    }
}

#[test]
fn a_script_chooses_the_simulator_or_is_refused() {
    PLAYER.write("erase.txt", "5 A1 erase\n").write("empty-port.txt", "5 B press a\n");
    // Any program will do as Flycast, since it must not be started.
    let mut run = PLAYER.command("run --input erase.txt --frames 6 --headless");
    run.arg(PLAYER.built("cdi")).env("DC_FLYCAST", env!("CARGO_BIN_EXE_cargo-dc"));
    assert_has(&expect(0, &mut run).errors, "in the simulator");
    assert_has(&play(1, "--input empty-port.txt").errors, "`0 B plug controller`");
}

#[cfg(unix)]
#[test]
fn outputs_follow_links_and_spare_pipes_and_inputs() {
    use std::os::unix::fs::{FileTypeExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let dc = |code, words: &str| expect(code, crate::project::cargo_dc(words).current_dir(&folder)).errors;
    fs::copy(PLAYER.built("cdi"), path("v.cdi")).unwrap();
    fs::copy(PLAYER.built("elf"), path("v.elf")).unwrap();
    fs::create_dir(path("art")).unwrap();
    fs::write(path("art/a.obj"), "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let run = "run v.cdi --on sim --frames 5";
    let writers = [
        (format!("{run} --screenshot"), "png"),
        (format!("{run} --wav"), "wav"),
        (format!("{run} --profile-out"), "txt"),
        ("disc v.elf -o".into(), "cdi"),
        ("convert art/a.obj -o".into(), "dcmesh"),
        ("pack art -o".into(), "pack"),
    ];
    for (command, extension) in writers {
        let [pipe, link, target] = ["pipe", "link", "target"].map(|name| format!("{name}.{extension}"));
        expect(0, std::process::Command::new("mkfifo").arg(path(&pipe)));
        assert_has(&dc(1, &format!("{command} {pipe}")), "it is a pipe");
        assert!(fs::metadata(path(&pipe)).unwrap().file_type().is_fifo());
        symlink(&target, path(&link)).unwrap();
        dc(0, &format!("{command} {link}"));
        assert!(path(&link).is_symlink() && path(&target).is_file(), "{command}");
    }
    assert_has(&dc(1, &format!("{run} --vmu pipe.png")), "it is a pipe");
    assert_has(&dc(1, "test --junit pipe.png"), "it is a pipe");
    for option in ["--screenshot v.cdi", "--wav v.elf", "--vmu ./v.cdi"] {
        assert_has(&dc(1, &format!("{run} {option}")), "would replace the input");
    }
    assert_has(&dc(1, &format!("{run} --wav link.png --screenshot target.png")), "two outputs");
}

#[test]
fn flycast_keeps_the_memory_card() {
    if places().contains(&"flycast") {
        play(0, "--on flycast --frames 5 --vmu kept.vmu");
        assert_eq!(fs::metadata(PLAYER.folder.join("kept.vmu")).unwrap().len(), 128 * 1024);
    }
}

#[test]
fn a_broken_rule_stops_the_simulator_unless_it_is_allowed() {
    let report = play(103, "--on sim --input y.txt --frames 40").errors;
    assert_has(&report, "vram-byte-write");
    assert_has(&report, "main.rs:");
    // Each of these options makes the simulator the default.
    play(0, "--input y.txt --frames 40 --allow vram-byte-write");
    assert_has(&play(2, "--allow vram").errors, "vram-byte-write");
    assert_has(&play(1, "--on flycast --allow vram-byte-write").errors, "--on sim");
    assert_has(&PLAYER.expect(0, "rules").output, "vram-byte-write");
}

#[test]
fn a_profile_is_a_report_and_a_flame_graph() {
    play(0, "--frames 10 --profile-out cycles.txt");
    let read = |file| fs::read_to_string(PLAYER.folder.join(file)).unwrap();
    assert_has(&read("cycles.txt"), "dc_pvr");
    assert_has(&read("cycles.svg"), "<svg");
}

/// The stand-in for Flycast prints its own process number and waits.
#[cfg(target_os = "linux")]
#[test]
fn the_emulator_ends_when_the_tool_is_killed() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::PermissionsExt;
    use std::process::Stdio;
    use std::time::Duration;

    let script = PLAYER.write("emulator", "#!/bin/sh\necho $$\nexec sleep 600\n").folder.join("emulator");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    let temporary = tempfile::tempdir().unwrap();
    let mut command = PLAYER.command("run --quiet --on flycast");
    // Naming a display keeps Xvfb out of this; the stand-in never opens it.
    command.arg(PLAYER.built("elf")).env("DC_FLYCAST", script).env("DISPLAY", "none").env("TMPDIR", temporary.path());
    let mut tool = command.stdout(Stdio::piped()).spawn().unwrap();
    let emulator = BufReader::new(tool.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let is_running = || fs::read_to_string(format!("/proc/{emulator}/stat")).is_ok_and(|state| !state.contains(") Z"));
    assert!(is_running());
    tool.kill().unwrap();
    tool.wait().unwrap();
    let has_ended = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        !is_running()
    });
    assert!(has_ended);
}
