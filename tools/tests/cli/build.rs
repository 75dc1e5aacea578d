//! `build`, `check`, `clippy` and `disc`.

use crate::project::{Project, assert_has, expect, places};
use dc_disc::{BootFile, Image};
use std::fs;
use std::process::Stdio;

#[test]
fn a_new_package_is_small_and_runs() {
    let project = Project::new("first-steps");
    let build = project.expect(0, "build");
    assert_eq!(build.output, "");
    assert_has(&build.errors, "boots in emulators only");
    let size = BootFile::from_elf(project.built("elf")).unwrap().bytes().len();
    assert!(size <= 16 * 1024, "{size} bytes");
    for place in places() {
        let run = project.expect(0, &format!("run --on {place}"));
        assert_eq!(run.output, "[1, 2, 3]\n");
        assert!(!run.errors.contains("Compiling") && !run.errors.contains("Generating"), "{}", run.errors);
    }
}

#[test]
fn builds_at_once_or_after_damage_give_the_same_disc() {
    let project = Project::new("crowded");
    let builds = [(); 3].map(|()| project.command("build").stderr(Stdio::null()).spawn().unwrap());
    for mut build in builds {
        assert!(build.wait().unwrap().success());
    }
    let disc = fs::read(project.built("cdi")).unwrap();
    let cached = project.target_folder().join("sh4-sega-dreamcast/release/crowded.elf");
    for file in [cached, project.built("elf"), project.built("cdi")] {
        fs::write(file, "cut short").unwrap();
    }
    project.expect(0, "build");
    assert!(fs::read(project.built("cdi")).unwrap() == disc);

    let elf = fs::read(project.built("elf")).unwrap();
    project.configure("[package.metadata.dreamcast]", "logo = 'logo.png'\nstack-size = '32K'").write("logo.png", "cut");
    assert_has(&project.expect(1, "build").errors, "logo.png");
    assert!(fs::read(project.built("cdi")).unwrap() == disc && fs::read(project.built("elf")).unwrap() == elf);
}

#[test]
fn the_commonest_mistakes_get_their_cure() {
    let project = Project::new("mistaken");
    for rest in ["extern crate alloc;", "use dc_boot as _;"] {
        project.write("src/main.rs", &format!("#![no_std]\n#![no_main]\n{rest}\n"));
        assert_has(&project.expect(1, "build").errors, "`#[dc_boot::entry]` on its `fn main`");
    }
    project
        .configure("[dependencies]", "hosted = { path = 'hosted' }")
        .write("hosted/Cargo.toml", "[package]\nname = 'hosted'\nedition = '2024'\n")
        .write("hosted/src/lib.rs", "pub fn name() -> Option<String> { None }\n");
    let errors = project.expect(1, "build").errors;
    assert_has(&errors, "depend on `hosted` with `default-features = false`");
    assert!(!errors.contains("build-std") && !errors.contains("cannot find"), "{errors}");
}

#[test]
fn settings_reach_the_disc_and_the_memory_map() {
    let project = Project::new("settled");
    let settings = "maker = 'ADA'\ndate = 2031-02-03\nlayout = 'data-data'\nlogo = false\nfiles = ['extra']\n\
                    ram-end = 0x8CE00000\nstack-size = '32K'";
    project
        .configure("[package.metadata.dreamcast]", settings)
        .write("extra/levels/one.obj", "left as it is")
        .write("assets/triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        .write("src/main.rs", include_str!("../fixtures/memory_map.rs"));
    assert_eq!(project.expect(0, "run --on sim").output, "8cdf8000..8ce00000\n");
    let image = Image::open(project.built("cdi")).unwrap();
    let header = image.header().unwrap();
    assert_eq!([header.title(), header.maker(), header.date()], ["SETTLED", "ADA", "20310203"]);
    assert_eq!(image.tracks()[0].kind, dc_disc::TrackKind::Mode2);
    let mut files: Vec<String> = image.files().unwrap().into_iter().map(|file| file.path).collect();
    files.sort();
    assert_eq!(files, ["1ST_READ.BIN", "levels/one.obj", "triangle.dcmesh"]);

    let mut disc = project.command("disc --files extra --title OTHER -o other.cdi");
    expect(0, disc.arg(project.built("elf")));
    assert_eq!(Image::open(project.folder.join("other.cdi")).unwrap().header().unwrap().title(), "OTHER");
    assert_eq!(project.expect(0, "run other.cdi --on sim").output, "8cdf8000..8ce00000\n");

    // With its root folder out of place, the disc is still described.
    let mut bytes = std::fs::read(project.folder.join("other.cdi")).unwrap();
    let descriptor = bytes.windows(6).position(|window| window == b"\x01CD001").unwrap();
    bytes[descriptor + 158..][..8].copy_from_slice(&[20, 0, 0, 0, 0, 0, 0, 20]);
    bytes[descriptor + 2336 + 158..][..8].copy_from_slice(&[20, 0, 0, 0, 0, 0, 0, 20]);
    std::fs::write(project.folder.join("other.cdi"), bytes).unwrap();
    let facts = project.expect(0, "inspect other.cdi --json").output;
    for part in [r#""title":"OTHER""#, r#""level":"fault""#, r#""rule":"disc-extents""#, "disc-error-codes"] {
        assert_has(&facts, part);
    }

    project.configure("[package.metadata.dreamcast]", "titel = 'X'");
    assert_has(&project.expect(1, "build").errors, "Cargo.toml: `titel`: there is no such key");
}

#[test]
fn any_profile_builds_and_crates_see_stable_rust() {
    let project = Project::new("profiled");
    project
        .configure("[workspace]", "[features]\nloud = []\n[profile.dev]\npanic = 'unwind'\nlto = 'off'\ndebug = false")
        .write("build.rs", include_str!("../fixtures/probe.rs"))
        .write("src/main.rs", include_str!("../fixtures/profile.rs"));
    let mut run = project.command("run --on sim --no-disc --profile dev --features loud");
    let printed = expect(101, run.env("CARGO_PROFILE_DEV_OVERFLOW_CHECKS", "true"));
    assert_has(&printed.output, "opt-level 0, stable true, nightly false, loud true\n");
    assert_has(&printed.output, "attempt to add with overflow");
    assert!(!project.built("cdi").exists());
}

#[test]
fn check_and_clippy_see_the_consoles_code() {
    let project = Project::new("linted");
    let library =
        "#![no_std]\n#[cfg(target_vendor = \"sega\")]\npub fn one() -> u8 { return 1; }\n#[test]\nfn a() {}\n";
    project
        .configure("[workspace]", "members = ['editor']")
        .write("editor/Cargo.toml", "[package]\nname = 'editor'\nedition = '2024'\n")
        .write("editor/src/main.rs", "fn main() { println!(\"only for the host\") }\n");
    project.write("src/lib.rs", library).expect(0, "check --workspace --all-targets");
    assert_has(&project.expect(101, "clippy -- -D warnings").errors, "unneeded `return`");
}
