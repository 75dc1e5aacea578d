//! `cargo dc debug`, and the options of `run` that it builds on.

use super::run;
use crate::status;
use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use dc_build::Toolchain;
use dc_run::{Gdb, GdbServer, Image, Platform, Symbols};
use signal_hook::{consts, flag};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

const LAST_WORDS: Duration = Duration::from_millis(500);

#[derive(Args)]
#[group(skip)]
#[command(
    after_help = "The profile is dev unless --profile says otherwise. GDB is DC_GDB, or else the first on PATH of \
    gdb-multiarch, sh-elf-gdb and gdb."
)]
pub struct Arguments {
    #[command(flatten)]
    run: run::Arguments,
    /// Passed to GDB, such as `-ex "break main.rs:12" -ex continue`
    #[arg(last = true, value_name = "GDB OPTIONS")]
    passed_on: Vec<OsString>,
}

#[derive(Args)]
pub struct GdbOptions {
    /// Wait for GDB on this port of 127.0.0.1 (0 picks one)
    #[arg(long, value_name = "PORT")]
    gdb: Option<u16>,
    /// Who answers GDB [default: own in the simulator and lxdream, else stub]
    #[arg(long, value_name = "WHO")]
    gdb_server: Option<Server>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Server {
    /// The simulator or emulator itself. Flycast may then listen on every network interface
    Own,
    /// A stub, which is built into the program
    Stub,
}

impl GdbOptions {
    fn choose(&self, platform: Platform, on_ready: impl Fn(u16) + Send + Sync + 'static) -> Result<Gdb> {
        let server = match self.gdb_server {
            Some(Server::Own) => GdbServer::Own,
            Some(Server::Stub) => GdbServer::Stub,
            None => platform.gdb_server(),
        };
        if platform == Platform::Flycast && server == GdbServer::Own {
            status::warning(
                "most builds of Flycast open their GDB server to the whole network, with no password; \
                 leave out `--gdb-server own` unless you trust yours",
            );
        }
        ensure!(
            !platform.is_remote() || server == platform.gdb_server(),
            "there is only one way to debug on {platform}; leave out --gdb-server"
        );
        if platform == Platform::Lxdream {
            status::warning(
                "unless you have changed it, lxdream opens its GDB server to the whole network, with no password; \
                 use a firewall, or `--on sim`",
            );
        }
        Ok(Gdb::new(self.gdb.unwrap_or(0), server, on_ready))
    }

    /// For `run`, where the user starts GDB.
    pub fn for_run(&self, platform: Platform) -> Result<Option<Gdb>> {
        ensure!(self.gdb.is_some() || self.gdb_server.is_none(), "--gdb-server needs --gdb PORT");
        let announce = |port| status::progress("Waiting", &format!("for GDB on 127.0.0.1:{port}"));
        self.gdb.map(|_| self.choose(platform, announce)).transpose()
    }
}

/// Refuses a program that would never answer GDB.
pub fn check_image(image: &Image, gdb: &Gdb) -> Result<()> {
    let Some(symbols) = image.elf().and_then(|elf| Symbols::load(elf).ok()) else { return Ok(()) };
    let has_stub = symbols.address_of("__dc_gdb_exchange").is_some();
    let name = image.path().display();
    match gdb.server {
        GdbServer::Stub => ensure!(
            has_stub,
            "{name} has no GDB stub; build it with `--features dc-boot/gdb`, or use `--gdb-server own`"
        ),
        GdbServer::Own => ensure!(!has_stub, "{name} has the GDB stub, which waits for GDB; use `--gdb-server stub`"),
    }
    Ok(())
}

/// A GDB for the host alone would attach, and then misread every register.
fn check_debugger(debugger: &Path) -> Result<()> {
    let name = debugger.display();
    let probe = Command::new(debugger).args(["-nx", "-batch", "-ex", "set architecture sh4"]).output();
    ensure!(
        probe.with_context(|| format!("cannot start {name}"))?.status.success(),
        "{name} does not know the SH-4; install gdb-multiarch, or name one that does with DC_GDB"
    );
    Ok(())
}

/// Has GDB find the standard library's source, and print its collections as their contents.
fn rust_support() -> Result<Vec<String>> {
    let toolchain = Toolchain::find()?;
    let library = dc_build::find_rust_src(&toolchain);
    let quoted = |path: &Path| serde_json::Value::from(path.to_string_lossy()).to_string();
    let source =
        library.as_deref().and_then(Path::parent).map(|it| format!("set substitute-path /rustc {}", quoted(it)));
    let printers = Some(toolchain.root().join("lib/rustlib/etc")).filter(|it| it.join("gdb_lookup.py").is_file());
    let printers = printers.map(|folder| {
        let register = "import gdb_lookup; gdb_lookup.register_printers(gdb.current_progspace())";
        format!("python import sys; sys.path.insert(0, {}); {register}", quoted(&folder))
    });
    Ok(source.into_iter().chain(printers).flat_map(|command| ["-ex".into(), command]).collect())
}

pub fn execute(mut arguments: Arguments) -> Result<ExitCode> {
    let debugger = dc_run::find_gdb()?
        .context("GDB is not on PATH; install gdb-multiarch, or name one that knows the SH-4 with DC_GDB")?;
    check_debugger(&debugger)?;
    arguments.run.build.cargo.prefer_profile("dev");
    let mut setup = arguments.run.setup()?;
    let (ready, port) = mpsc::channel();
    setup.gdb = Some(arguments.run.gdb.choose(setup.platform, move |port| _ = ready.send(port))?);
    let program = arguments.run.prepare(&setup)?;
    let mut gdb = Command::new(&debugger);
    gdb.arg("--quiet").args(program.image.elf().map(std::path::absolute).transpose()?);
    gdb.args(["-ex", "set architecture sh4", "-ex", "set endian little", "-ex", "set remotetimeout 60"]);
    // GDB reads code two bytes at a time, which is slow over a serial line.
    gdb.args(["-ex", "set trust-readonly-sections on"]).args(rust_support()?);

    // Ctrl-C is GDB's while it runs, and the run ends when GDB does.
    let (is_over, is_starting) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(true)));
    flag::register_conditional_shutdown(consts::SIGINT, run::INTERRUPTED.into(), Arc::clone(&is_starting))?;
    std::thread::scope(|scope| {
        let (passed_on, is_over, is_starting) = (&arguments.passed_on, &is_over, &is_starting);
        let session = scope.spawn(move || {
            let port = port.recv().ok()?;
            is_starting.store(false, Ordering::Relaxed);
            let ending = gdb.args(["-ex", &format!("target remote 127.0.0.1:{port}")]).args(passed_on).status();
            // The end of a program that GDB has seen exit is still on its way.
            std::thread::sleep(LAST_WORDS);
            is_over.store(true, Ordering::Relaxed);
            Some(ending)
        });
        let code = arguments.run.play(&program, setup, is_over, 0);
        let ending = session.join().ok().flatten().transpose();
        ending.with_context(|| format!("cannot start {}", debugger.display())).and(code)
    })
}
