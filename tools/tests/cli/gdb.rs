//! Real GDB against every server. These need `gdb-multiarch`, or `DC_GDB`.

use crate::project::{Project, assert_has, assert_in_order, expect, marked_line, places};
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const SOURCE: &str = include_str!("../fixtures/debuggee.rs");

static DEBUGGEE: LazyLock<Project> = LazyLock::new(|| {
    let project = Project::new("debuggee");
    project.write("src/main.rs", SOURCE);
    project
});

static PLAIN: LazyLock<PathBuf> = LazyLock::new(|| build("plain.elf", ""));
static WITH_STUB: LazyLock<PathBuf> = LazyLock::new(|| {
    // Both are built to the same file.
    LazyLock::force(&PLAIN);
    build("stub.elf", "--features dc-boot/gdb")
});

fn build(name: &str, options: &str) -> PathBuf {
    DEBUGGEE.expect(0, &format!("build --profile dev --no-disc {options}"));
    fs::copy(DEBUGGEE.built("elf"), DEBUGGEE.folder.join(name)).unwrap();
    DEBUGGEE.folder.join(name)
}

fn gdb() -> Option<PathBuf> {
    let gdb = dc_run::find_gdb().unwrap().filter(|gdb| {
        let known = Command::new(gdb).args(["--nx", "--batch", "-ex", "set architecture sh4"]).output();
        known.is_ok_and(|output| output.status.success())
    });
    assert!(gdb.is_some() || std::env::var_os("CI").is_none(), "CI must install gdb-multiarch");
    gdb.or_else(|| {
        eprintln!("skipped: there is no GDB for the SH-4");
        None
    })
}

fn line(mark: &str) -> String {
    format!("main.rs:{}", marked_line(SOURCE, mark))
}

/// What GDB said, and what the program printed.
struct Session {
    said: String,
    printed: String,
}

/// Runs `cargo dc run --gdb`, which must exit with `code`, and GDB with `commands`. When the program says that it is
/// spinning, GDB gets a Ctrl-C.
#[track_caller]
fn debug(options: &[&str], code: i32, commands: &str) -> Option<Session> {
    let gdb = gdb()?;
    let elf = if options.contains(&"stub") { &*WITH_STUB } else { &*PLAIN };
    let mut run = DEBUGGEE.command("run --gdb 0 --timeout 200");
    let mut run = run.args(options).arg(elf).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut errors, mut progress) = (BufReader::new(run.stderr.take().unwrap()), String::new());
    while !progress.contains("for GDB on ") {
        assert!(errors.read_line(&mut progress).unwrap() > 0, "{progress}");
    }
    let address = progress.rsplit(' ').next().unwrap().trim();
    assert!(address.starts_with("127.0.0.1:"));

    let transcript = tempfile::NamedTempFile::new().unwrap();
    let commands = format!("set remotetimeout 60\nset confirm off\nset width 0\ntarget remote {address}\n{commands}");
    let mut gdb = Command::new(gdb)
        .args(["--nx", "--batch", "-ex", "set trust-readonly-sections on"])
        .arg(elf)
        .args(commands.lines().flat_map(|command| ["-ex", command.trim()]))
        .stdin(Stdio::null())
        .stdout(transcript.as_file().try_clone().unwrap())
        .stderr(transcript.as_file().try_clone().unwrap())
        .spawn()
        .unwrap();
    let mut printed = String::new();
    for line in BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap) {
        if line == "spinning" {
            assert!(Command::new("kill").args(["-INT", &gdb.id().to_string()]).status().unwrap().success());
        }
        printed += &(line + "\n");
    }
    errors.read_to_string(&mut progress).unwrap();
    gdb.wait().unwrap();
    let said = fs::read_to_string(transcript.path()).unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(code), "{said}\n{printed}\n{progress}");
    Some(Session { said, printed })
}

/// Commands, and what GDB must answer to them in turn.
struct Script(String, Vec<String>);

impl Script {
    /// Breaks on a line, and looks at and changes the stack there.
    fn basics() -> Self {
        let (burn, call, next) = (line("burn"), line("call"), marked_line(SOURCE, "burn") + 1);
        Self(String::new(), Vec::new())
            .then(&format!("break {call}\ncontinue"), &["Breakpoint 1, ", &call])
            .then("step", &["debuggee::burn (ship=0x8c", "amount=30)"])
            .then(&format!("break {burn}\ncontinue"), &["Breakpoint 2, ", &burn])
            .then("backtrace", &["#0  debuggee::burn", &burn, "#1 ", "debuggee::main", &call])
            .then("print left\nprint *ship", &["= 70", "= debuggee::Ship {fuel: 100, speed: 1.5}"])
            .then("next\nprint ship.fuel", &[&format!("\n{next}\t"), "= 70"])
            .then("delete", &[])
    }

    fn then(mut self, commands: &str, answers: &[&str]) -> Self {
        self.0 += &format!("{commands}\n");
        self.1.extend(answers.iter().map(|&answer| answer.into()));
        self
    }

    fn with_bad_addresses(self) -> Self {
        self.then("x/x 0x1000000\nx/x 0xfffffffe", &["Cannot access memory at address 0x1000000", "Cannot access"])
            .then("set var *(0xa05f8000 as *mut u32) = 1", &["Cannot access memory at address 0xa05f8000"])
    }

    /// Stops in a delay slot, and steps out of it.
    fn with_delay_slot(self) -> Self {
        self.then(&format!("tbreak {}\ncontinue", line("slot")), &["debuggee::slot"])
            .then(
                "set language c\nfind /h /1 $pc, +32, 0xa001\ntbreak *((unsigned) $_ + 2)\ncontinue",
                &["Temporary breakpoint"],
            )
            .then("x/i $pc\nset $slot = (int) $pc\nstepi\nprint (int) $pc - $slot", &["add\t#6,", "= 4"])
            .then("set language auto", &[])
    }

    fn with_watchpoints(self) -> Self {
        self.then("rwatch debuggee::LAPS\ncontinue\ndelete", &["Hardware read watchpoint", "Value = "])
            .then(
                "watch debuggee::SCORE\ncontinue\ndelete",
                &["Hardware watchpoint", "Old value = 0", "New value = 41"],
            )
            .then("watch debuggee::TRACK\ncontinue\ndelete", &["Hardware watchpoint", "New value = [0, 0, 0, 0, 9, 0]"])
    }

    fn with_control_c(self) -> Self {
        self.then("set var *(&debuggee::IS_RELEASED as *mut u8) = 0\ncontinue", &["SIGINT"])
            .then("backtrace\nset var *(&debuggee::IS_RELEASED as *mut u8) = 1", &["debuggee::main"])
    }

    fn with_panic(self) -> Self {
        self.then("set var *(&debuggee::ENDING as *mut u32) = 1\ncontinue", &["SIGABRT"])
            .then("backtrace", &["panic_fmt", "debuggee::main", &line("panic")])
            .then("frame function debuggee::main\nprint ship.speed", &["= 3"])
            .then("continue", &["exited with code 0145"])
    }

    #[track_caller]
    fn run(self, options: &[&str], code: i32) {
        let Some(Session { said, printed }) = debug(options, code, &self.0) else { return };
        assert_in_order(&said, &self.1.iter().map(String::as_str).collect::<Vec<_>>());
        assert_has(&printed, "\nleft 70, slot 7\n");
        // The simulated loader has one stream for text and packets, where dc-tool has two.
        assert!(printed.starts_with("lift-off $1+#00\n") || options.contains(&"loader=serial"), "{printed}");
        assert_eq!(printed.contains("out of fuel"), code == 101, "{printed}");
    }
}

fn everything() -> Script {
    Script::basics().with_bad_addresses().with_delay_slot().with_watchpoints().with_control_c().with_panic()
}

#[test]
fn the_simulators_own_server() {
    everything().run(&["--on", "sim"], 101);
}

#[test]
fn the_simulator_stops_at_a_broken_rule() {
    Script::basics()
        .then("set var *(&debuggee::ENDING as *mut u32) = 2\ncontinue", &["vram-byte-write", "SIGBUS"])
        .then("backtrace\ncontinue", &[&line("rule"), "exited with code 0147"])
        .run(&["--on", "sim"], 103);
}

#[test]
fn the_stub_over_the_simulators_serial_port() {
    everything().run(&["--on", "sim", "--gdb-server", "stub"], 101);
}

#[test]
fn the_stub_lets_the_program_go_on_without_gdb() {
    Script::basics().then("detach", &["detached"]).run(&["--on", "sim", "--gdb-server", "stub"], 7);
}

#[test]
fn the_stub_over_dcloads_call() {
    let script = Script::basics().with_delay_slot().with_watchpoints().with_panic();
    script.run(&["--on", "sim", "--gdb-server", "stub", "--machine", "loader=serial"], 101);
}

#[test]
fn the_stub_over_flycasts_pty() {
    if places().contains(&"flycast") {
        let script = Script::basics().with_bad_addresses().with_delay_slot().with_control_c().with_panic();
        script.run(&["--on", "flycast", "--gdb-server", "stub"], 101);
    }
}

#[test]
fn flycasts_own_server() {
    if places().contains(&"flycast") {
        Script::basics().then("continue", &[]).run(&["--on", "flycast", "--gdb-server", "own"], 7);
    }
}

#[test]
fn debug_builds_for_debugging_and_starts_gdb() {
    if gdb().is_some() {
        LazyLock::force(&WITH_STUB);
        let mut command = DEBUGGEE.command("debug --on sim --gdb-server stub --no-disc -- --nx --batch -ex");
        command.arg(format!("break {}", line("burn"))).args(["-ex", "continue", "-ex", "print left", "-ex", "kill"]);
        assert_has(&expect(0, command.stdin(Stdio::null())).output, "$1 = 70");
    }
}

#[test]
fn a_run_that_gdb_could_never_reach_is_refused() {
    assert_has(&expect(1, DEBUGGEE.command("debug --on sim").env("DC_GDB", "false")).errors, "does not know the SH-4");
    let refusal = |options: &str| expect(1, DEBUGGEE.command(&format!("run --on sim {options}")).arg(&*PLAIN)).errors;
    assert_has(&refusal("--gdb 0 --gdb-server stub"), "has no GDB stub");
    assert_has(&refusal("--gdb-server own"), "needs --gdb");
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    assert_has(&refusal(&format!("--gdb {}", taken.local_addr().unwrap().port())), "is another run using it");
}

#[test]
fn the_editors_settings_agree_with_each_other() {
    let read = |name: &str| -> serde_json::Value {
        serde_json::from_slice(&fs::read(DEBUGGEE.folder.join(".vscode").join(name)).unwrap()).unwrap()
    };
    let [launch, tasks, settings, _] = ["launch.json", "tasks.json", "settings.json", "extensions.json"].map(read);
    let launch = &launch["configurations"][0];
    assert_eq!(launch["executable"], "target/dreamcast/debuggee.elf");
    let task = tasks["tasks"].as_array().unwrap().iter().find(|task| task["label"] == launch["preLaunchTask"]).unwrap();
    let port = task["args"].as_array().unwrap().last().unwrap().as_str().unwrap();
    assert_eq!(launch["target"], format!("127.0.0.1:{port}"));
    assert_eq!(settings["rust-analyzer.check.overrideCommand"][2], "check");
}
