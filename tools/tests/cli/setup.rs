//! The commands that need no build, and a machine that lacks something.

use crate::project::{assert_has, assert_in_order, cargo_dc, expect};
use std::fs;

#[test]
fn new_replaces_nothing_and_refuses_what_would_not_build() {
    let folder = tempfile::tempdir().unwrap();
    let new = |code, words: &str| expect(code, cargo_dc(&format!("new {words}")).current_dir(&folder)).errors;
    fs::create_dir_all(folder.path().join("old/src")).unwrap();
    fs::write(folder.path().join("old/src/main.rs"), "mine").unwrap();
    assert_has(&new(1, "old"), "main.rs exists already");
    assert_has(&new(1, "3d"), "--name");
    assert_has(&new(1, "core"), "is taken");
    assert_has(&new(1, "game --runtime nowhere"), "nowhere has no boot/Cargo.toml");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("old/src/main.rs")).unwrap(), "mine");

    new(0, "3d --name solid --runtime git@example.org:a/\"b#0a1b");
    let read = |file| fs::read_to_string(folder.path().join("3d").join(file)).unwrap();
    assert_has(&read("Cargo.toml"), r#"dc-engine = { git = "ssh://git@example.org/a/\"b", rev = "0a1b" }"#);
    assert_eq!(read("rust-toolchain.toml"), include_str!("../../../rust-toolchain.toml"));

    expect(0, cargo_dc("new").arg(folder.path().join("L'été indien")));
    assert_has(&fs::read_to_string(folder.path().join("L'été indien/Cargo.toml")).unwrap(), "name = \"Lete-indien\"");
}

#[test]
fn doctor_says_what_is_missing_and_fails_only_without_rust() {
    let report = expect(0, cargo_dc("doctor").env("DC_FLYCAST", "/absent/flycast")).output;
    assert_has(&report, "missing  Flycast         DC_FLYCAST is `/absent/flycast`");
    assert_has(&report, "needed for `--on flycast`; get it from https://");
    assert_has(&report, "cargo dc licence FILE");
    assert_has(&expect(1, cargo_dc("doctor").env("RUSTC", "/absent/rustc")).output, "install Rust");
}

#[test]
fn a_wrong_file_is_named_in_the_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "not a program\n").unwrap();
    for words in ["run notes.txt", "run --input notes.txt", "disc notes.txt -o a.cdi", "licence notes.txt"] {
        let printed = expect(1, cargo_dc(words).current_dir(&folder));
        assert_has(&printed.errors, "notes.txt");
        assert_eq!(printed.output, "");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let burn = |words| expect(1, cargo_dc(words).env("DC_BURNER", "/absent/wodim").current_dir(&folder)).errors;
    assert_has(&burn("burn notes.txt"), "error: /absent/wodim");
    assert_in_order(&burn("burn notes.txt --dry-run"), &["warning: /absent/wodim", "error: notes.txt"]);
}

/// The only programs on `PATH` are scripts that stand in for a Rust without its source, and for the installers.
#[cfg(unix)]
#[test]
fn rust_src_comes_from_conda_forge_when_rustup_fails() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let install = |name: &str, body: &str| {
        fs::write(folder.path().join(name), format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    };
    let check = || {
        let mut command = cargo_dc("check");
        command.env("PATH", folder.path()).env("DC_CACHE_DIR", folder.path().join("cache"));
        expect(1, command.env_remove("RUSTC").env_remove("CARGO")).errors
    };
    install("rustc", r#"[ "$1" = -vV ] && echo 'release: 1.95.0' || echo /absent"#);
    install("cargo", "exit 1");
    install("rustup", "echo 'error: no route'; echo 'a backtrace'; exit 1");
    let errors = check();
    assert_has(&errors, "rustup: error: no route\n  micromamba: not installed");
    assert_has(&errors, "Run `rustup component add rust-src`");

    install(
        "mamba",
        r#"while [ "$1" != --prefix ]; do shift; done
           [ "$3" = rust-src==1.95.0 ] || exit 1
           core="$2/lib/rustlib/src/rust/library/core"
           command -p mkdir -p "$core" && : > "$core/Cargo.toml""#,
    );
    assert_has(&check(), "cache/rust-src/1.95.0/lib/rustlib/src/rust/library");
    let errors = check();
    assert!(!errors.contains("Fetching") && !errors.contains("not been tried"), "{errors}");

    for release in ["1.99.0", "1.96.0-nightly"] {
        install("rustc", &format!(r#"[ "$1" = -vV ] && echo 'release: {release}' || echo /absent"#));
        assert_has(&check(), &format!("warning: Reverie has not been tried with Rust {release}, only with 1.95"));
    }
}
