//! Crash reports, the crash screen and `symbolize`.

use crate::project::{Printed, Project, assert_has, assert_in_order, expect, marked_line, places};
use dc_run::Picture;
use std::sync::LazyLock;

const SOURCE: &str = include_str!("../fixtures/crashes.rs");

/// One program, which crashes as the console's language says.
static CRASHES: LazyLock<Project> = LazyLock::new(|| {
    let project = Project::new("crashes");
    project.use_driver("pvr").write("src/main.rs", SOURCE).expect(0, "build --no-disc");
    project
});

#[track_caller]
fn crash(code: i32, options: &str, machine: &str) -> Printed {
    expect(code, CRASHES.command(&format!("run {options} --machine")).arg(machine).arg(CRASHES.built("elf")))
}

fn line(mark: &str) -> String {
    format!("main.rs:{}\n", marked_line(SOURCE, mark))
}

#[test]
fn every_kind_of_crash_has_a_cause_registers_and_a_true_backtrace() {
    let kinds: [(&str, i32, &str, &[&str]); 4] = [
        ("english", 101, "index out of bounds", &[&line("index"), "inlined in", &line("outer"), &line("panic")]),
        ("french", 102, "stack overflow", &[&line("descend"), "same call again", &line("overflow")]),
        ("german", 101, "memory allocation of 1048576 bytes failed", &[&line("hoard"), &line("heap")]),
        ("spanish", 102, "illegal instruction", &[&line("fault"), "which interrupted", "idle", &line("interrupted")]),
    ];
    for place in places() {
        for (language, code, cause, calls) in kinds {
            let printed = crash(code, &format!("--on {place}"), &format!("language={language}"));
            assert_in_order(&printed.output, &[cause, "pc  0x8c", "r15 0x8c", "backtrace of build "]);
            // Flycast finds an overflow by an interrupt, whose own stack has overwritten the way out by then.
            let is_cut_short = place == "flycast" && language == "french";
            assert_in_order(&printed.errors, if is_cut_short { &calls[..2] } else { calls });
        }
    }
}

/// Reads the screen back with the font's own drawing.
fn text_on(picture: &Picture) -> String {
    let drawing: Vec<&str> = include_str!("../../../pvr/src/crash_screen/font.txt").lines().collect();
    let dots = || (0..8).flat_map(|y| (0..5).map(move |x| (x, y)));
    let read = |column: u32, row: u32| {
        let is_lit = |(x, y): (usize, usize)| {
            picture.pixel(32 + 9 * column + [0, 2, 3, 5, 6][x], 24 + 18 * row + 2 * y as u32).unwrap()[1] > 128
        };
        let is_shown = |&glyph: &usize| {
            dots().all(|(x, y)| is_lit((x, y)) == (drawing[glyph / 16 * 9 + y].as_bytes()[glyph % 16 * 6 + x] == b'#'))
        };
        (0..95).find(is_shown).map_or('\u{FFFD}', |glyph| char::from(b' ' + glyph as u8))
    };
    let row = |row| (0..64).map(|column| read(column, row)).collect::<String>().trim_end().to_owned() + "\n";
    (0..24).map(row).collect::<String>().trim_end().into()
}

#[test]
fn the_television_shows_what_the_link_got() {
    let screen = |place: &str, code, machine| {
        let output = crash(code, &format!("--on {place} --screenshot {place}.png"), machine).output;
        (text_on(&Picture::load(&CRASHES.folder.join(format!("{place}.png"))).unwrap()), output)
    };
    for place in places() {
        let (shown, output) = screen(place, 101, "language=english");
        assert_eq!(shown, output.trim_end(), "{place}");
    }
    let (shown, output) = screen("sim", 102, "language=spanish cable=composite region=europe");
    assert_eq!(shown, output.trim_end());
    let (shown, output) = screen("sim", 101, "language=italian");
    assert_in_order(
        &shown,
        &["panicked at", " !\"#$%&", "xyz{|}~", "[...]", output[output.find("pc  0x").unwrap()..].trim_end()],
    );
}

#[test]
fn symbolize_reads_a_log_or_addresses_and_knows_a_wrong_elf() {
    let Printed { output: log, errors } = crash(101, "--on sim", "language=english");
    CRASHES.write("serial.log", &format!("noise\n{log}").replace('\n', "\r\n"));
    let backtrace = CRASHES.expect(0, "symbolize serial.log").output;
    assert_has(&backtrace, &line("outer"));
    assert_has(&errors, &backtrace);

    let (_, report) = log.split_once("backtrace of build ").unwrap();
    let (build, addresses) = report.split_once('\n').unwrap();
    let with_elf = |code, words: &str| {
        expect(code, CRASHES.command(&format!("symbolize {words} --elf")).arg(CRASHES.built("elf")))
    };
    let typed = with_elf(0, &addresses.replace("0x", "").to_uppercase());
    assert_eq!(typed.output, backtrace);
    assert_has(&typed.errors, build);

    CRASHES.write("other.log", &log.replace(build, "0badf00d"));
    assert_has(&with_elf(1, "other.log").errors, "the crash is from build 0badf00d");
    assert_has(&CRASHES.expect(1, "symbolize other.log").errors, "is build 0badf00d");
    assert_has(&with_elf(1, "8c01O000").errors, "`8c01O000` is not an address");
    assert_has(&with_elf(1, "Cargo.toml").errors, "Cargo.toml has no line");
}
