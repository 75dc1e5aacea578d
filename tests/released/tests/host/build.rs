//! `dc-build`, as released.

use dc_build::{LinkOptions, PINNED_RUST, Program, Progress, Sysroot, TARGET, Toolchain};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A build tool of someone else's. It is not run here, since cargo would start this test as the compiler's wrapper.
fn tool(manifest: &Path, progress: Progress) -> Result<ExitCode, Box<dyn Error>> {
    if let Some(code) = dc_build::run_as_rustc_wrapper() {
        return Ok(code);
    }
    let sysroot = Sysroot::obtain(&Toolchain::find()?, progress)?;
    let mut cargo = sysroot.cargo("build")?;
    cargo.arg("--manifest-path").arg(manifest);
    let mut options = LinkOptions::default();
    (options.stack_size, options.ram_end, options.linker_script) = (Some(4096), None::<u32>, None::<PathBuf>);
    for program in dc_build::compile(cargo)? {
        let Program { name, kind, is_test, source, manifest, ir, .. } = &program;
        progress(kind, &format!("{name} {is_test} {:?}", [source, manifest, ir]));
        let _: PathBuf = dc_build::link(&program, &sysroot, &options, progress)?;
    }
    Ok(ExitCode::SUCCESS)
}

#[test]
fn the_toolchain_and_its_libraries_are_found() -> Result<(), Box<dyn Error>> {
    let _: fn(&Path, Progress) -> _ = tool;
    assert_eq!(TARGET, "sh4-sega-dreamcast");
    let toolchain = Toolchain::find()?;
    assert!(toolchain.root().is_dir() && Toolchain::cargo().arg("--version").output()?.status.success());
    assert!(toolchain.release() != PINNED_RUST || toolchain.warning().is_none());
    assert!(dc_build::find_rust_src(&toolchain).is_none_or(|library| library.join("core").is_dir()));
    let sysroot = Sysroot::locate(&toolchain)?;
    assert!(!sysroot.is_built() || sysroot.path().is_dir());

    let folder = tempfile::tempdir()?;
    let _lock = dc_build::lock_folder(&folder.path().join("made"), &|_, _| panic!("nobody else has it"))?;
    dc_build::write_atomically(&folder.path().join("made/file"), b"whole")?;
    assert_eq!(std::fs::read(folder.path().join("made/file"))?, b"whole");
    Ok(())
}
