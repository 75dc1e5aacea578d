//! `cargo dc doctor`.

use crate::runtime::Runtime;
use anyhow::{Context, Result, bail};
use dc_build::{Sysroot, Toolchain};
use dc_disc::{Burner, LicenceStore};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// How to get a program on Linux, macOS and Windows.
type Sources = [&'static str; 3];

const LINKER: Sources =
    ["Debian: `apt install gcc`", "run `xcode-select --install`", "install Visual Studio's build tools"];
const FLYCAST: Sources = ["get it from https://github.com/flyinghead/flycast/releases"; 3];
const LXDREAM: Sources = ["build https://github.com/lxdream/lxdream"; 3];
const GDB: Sources = [
    "Debian: `apt install gdb-multiarch`",
    "run `brew install gdb`",
    "install MSYS2's mingw-w64-ucrt-x86_64-gdb-multiarch",
];
const SERIAL_TOOL: Sources = ["build host-src/tool of https://github.com/KallistiOS/dcload-serial"; 3];
const IP_TOOL: Sources = ["build host-src/tool of https://github.com/sizious/dcload-ip"; 3];
const XVFB: Sources = ["Debian: `apt install xvfb`"; 3];
const FFMPEG: Sources = ["Debian: `apt install ffmpeg`", "run `brew install ffmpeg`", "run `winget install ffmpeg`"];
const BLENDER: Sources = ["get it from https://www.blender.org"; 3];
const BURNER: Sources = [
    "Debian: `apt install wodim`",
    "run `brew install cdrtools`",
    "get cdrtools, or burn the CDI with another program",
];

fn source(sources: Sources) -> &'static str {
    sources[usize::from(cfg!(target_os = "macos")) + 2 * usize::from(cfg!(windows))]
}

#[derive(Default)]
struct Report(String);

impl Report {
    fn line(&mut self, verdict: &str, name: &str, text: &str) {
        self.0 += &format!("{verdict:<8} {name:<15} {text}\n");
    }

    /// Says what was found; or else why not, what needs it, and how to get it.
    fn add(&mut self, name: &str, found: Result<String>, needed_for: &str, cure: &str) -> bool {
        match &found {
            Ok(text) => self.line("ok", name, text),
            Err(error) => {
                self.line("missing", name, &format!("{error:#}"));
                self.line("", "", &format!("needed for {needed_for}; {cure}"));
            }
        }
        found.is_ok()
    }

    fn program(&mut self, name: &str, found: Result<PathBuf>, needed_for: &str, sources: Sources) {
        self.add(name, found.map(|path| path.display().to_string()), needed_for, source(sources));
    }

    /// Whether a build could work.
    fn add_what_builds_need(&mut self) -> bool {
        let toolchain = match Toolchain::find() {
            Ok(toolchain) => toolchain,
            Err(error) => return self.add("Rust", Err(error), "every build", "rustup is at https://rustup.rs"),
        };
        match toolchain.warning() {
            Some(warning) => self.line("untried", "Rust", &warning),
            None => self.line("ok", "Rust", toolchain.release()),
        }
        let cure = "the first build fetches it, or run `rustup component add rust-src`";
        self.add("core and alloc", standard_library(&toolchain), "every build", cure);
        // Windows's is not on PATH. Cargo may have been told of another, so a build could still work without this.
        if cfg!(unix) {
            let found = which::which("cc").ok().context("`cc` is not on PATH");
            self.program("Host linker", found, "build scripts and macros", LINKER);
        }
        let runtime = Runtime::installed_from().map(|runtime| runtime.to_string());
        self.add("Runtime", runtime, "`cargo dc new`", "install the tool again from where Reverie is now");
        true
    }

    fn add_the_rest(&mut self) {
        let or_absent = |found: Result<Option<PathBuf>>, variable: &str| {
            found?.with_context(|| format!("it is not on PATH, and {variable} does not name it"))
        };
        self.line("ok", "Simulator", "built in");
        self.program("Flycast", or_absent(dc_run::find_flycast(), "DC_FLYCAST"), "`--on flycast`", FLYCAST);
        if cfg!(target_os = "linux") {
            self.program("Xvfb", dc_run::find_xvfb(), "emulators without a window", XVFB);
        }
        self.program("lxdream", dc_run::find_lxdream(), "`--on lxdream`", LXDREAM);
        self.program("GDB", or_absent(dc_run::find_gdb(), "DC_GDB"), "`cargo dc debug`", GDB);
        self.program("dc-tool, serial", dc_run::find_dc_tool(true), "`--on serial:DEVICE`", SERIAL_TOOL);
        self.program("dc-tool, IP", dc_run::find_dc_tool(false), "`--on ip:ADDRESS`", IP_TOOL);
        self.add("ffmpeg", dc_assets::ffmpeg_version().map_err(anyhow::Error::msg), "video assets", source(FFMPEG));
        self.program(
            "Blender",
            or_absent(Ok(which::which(dc_assets::blender()).ok()), "DC_BLENDER"),
            ".blend files",
            BLENDER,
        );
        self.add("Licence block", licence(), "booting a CD on a console", "run `cargo dc licence FILE`");
        let burner = Burner::find().map(|burner| burner.path().into());
        self.program("CD burner", burner.map_err(Into::into), "`cargo dc burn`", BURNER);
    }
}

/// Changes nothing, and fails only if a build could not work.
pub fn execute() -> Result<ExitCode> {
    let mut report = Report::default();
    let can_build = report.add_what_builds_need();
    report.add_the_rest();
    let ending = if can_build { "Ready to build." } else { "Not ready to build: see the first line." };
    writeln!(std::io::stdout(), "{}\n{ending}", report.0)?;
    Ok(ExitCode::from(u8::from(!can_build)))
}

fn standard_library(toolchain: &Toolchain) -> Result<String> {
    let sysroot = Sysroot::locate(toolchain)?;
    if sysroot.is_built() {
        return Ok(sysroot.path().display().to_string());
    }
    let source = dc_build::find_rust_src(toolchain).context("their source, rust-src, is not installed")?;
    Ok(format!("the first build compiles them from {}", source.display()))
}

fn licence() -> Result<String> {
    let store = LicenceStore::for_user()?;
    if store.load()?.is_none() {
        bail!("discs boot in emulators only");
    }
    Ok(store.path().display().to_string())
}
