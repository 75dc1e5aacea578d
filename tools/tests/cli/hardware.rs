//! `--on serial:`, `--on ip:` and `--on lxdream`: against a mock, the simulator's loader, and the real programs where
//! `DC_TOOL_SERIAL`, `DC_DCLOAD_SERIAL`, `DC_FLYCAST`, `DC_TOOL_IP` and `DC_LXDREAM` name them.

#![cfg(unix)]

use crate::project::{Project, assert_has, cargo_dc, expect, repository};
use dc_run::Picture;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

fn peers<const N: usize>(names: [&str; N]) -> Option<[String; N]> {
    let found = names.iter().map(|name| env::var(name).ok()).collect::<Option<Vec<_>>>();
    if found.is_none() {
        eprintln!("skipped: set {}", names.join(", "));
    }
    found?.try_into().ok()
}

fn project(name: &str) -> Project {
    let project = Project::new(name);
    project
        .configure("[dependencies]", "embedded-io = \"0.7\"")
        .configure("[package.metadata.dreamcast]", "files = \"files\"")
        .write("files/note.txt", "first draft")
        .write("src/main.rs", include_str!("../fixtures/watch_a_file.rs"))
        .write("tests/link.rs", include_str!("../fixtures/over_the_link.rs"));
    project
}

/// A program of one instruction, for where none runs.
fn write_elf(folder: &Path) -> std::path::PathBuf {
    let header = [0x464C_457F, 0x0001_0101, 0, 0, 2 | 42 << 16, 1, 0x8C01_0000, 52, 0, 0, 52 | 32 << 16, 1, 0];
    let segment = [1, 84, 0x8C01_0000, 0x8C01_0000, 4, 4, 5, 4, 0x0009_AFFE];
    let path = folder.join("program.elf");
    fs::write(&path, header.into_iter().chain(segment).flat_map(u32::to_le_bytes).collect::<Vec<u8>>()).unwrap();
    path
}

#[test]
fn each_failure_of_the_link_names_its_likely_cause() {
    let folder = tempfile::tempdir().unwrap();
    let elf = write_elf(folder.path());
    let run = |code, behaviour: &str, options: &[&str]| {
        fs::write(folder.path().join("tty"), behaviour).unwrap();
        let mut command = cargo_dc("run --on serial:tty");
        command.arg(&elf).args(options).current_dir(folder.path()).env_remove("DC_RESET").env_remove("DC_BAUD");
        expect(code, command.env("DC_TOOL", repository().join("tools/tests/fixtures/mock-dc-tool")))
    };
    assert_eq!(run(7, "works", &[]).output, "hello\n");
    let silent = run(1, "silent", &["--link-timeout", "0.2", "--baud", "115200"]).errors;
    for part in ["timed out", "wrong baud rate", "start at 57600", "manage 115200", "--reset"] {
        assert_has(&silent, part);
    }
    assert_has(&run(1, "stalls", &["--link-timeout", "2"]).errors, "stopped answering during the upload");
    assert_has(&run(1, "refused", &[]).errors, "Permission denied");
    assert_has(&run(103, "garbled", &[]).errors, "57600 baud is wrong");
    assert_has(&run(103, "unplugged", &[]).errors, "was the cable pulled?");
    assert_has(&run(124, "hangs", &["--timeout", "2"]).errors, "may be hung");
    assert_eq!(run(7, "silent", &["--link-timeout", "1", "--reset", "echo works > tty"]).output, "hello\n");
    assert_has(&run(1, "silent", &["--link-timeout", "0.2", "--reset", "exit 3"]).errors, "`exit 3` failed");
    assert_has(&run(1, "works", &["--frames", "9"]).errors, "--features dc-boot/remote");
}

fn assert_shows_numbers(path: &Path) {
    let picture = Picture::load(path).unwrap();
    assert_eq!(
        [picture.pixel(0, 0), picture.pixel(63, 7), picture.pixel(64, 0)],
        [Some([0; 3]), Some([248, 0, 120]), None]
    );
}

#[test]
fn files_a_screenshot_and_junit_come_through_the_simulators_loader() {
    let project = project("simulated-link");
    let words = "test --test link --bless --junit junit.xml --no-capture --allow video-mode --machine loader=serial";
    assert_has(&project.expect(0, words).output, "the host says: first draft");
    assert_shows_numbers(&project.folder.join("tests/screenshots/numbers.png"));
    let junit = fs::read_to_string(project.folder.join("junit.xml")).unwrap();
    for part in
        [r#"tests="5" failures="0" errors="0" skipped="1""#, "<system-out>the host says", r#"message="on purpose""#]
    {
        assert_has(&junit, part);
    }
}

/// Is ended when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Asking lets an X server remove its socket.
        let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        let _ = self.0.wait();
    }
}

/// Gives Flycast, its screen, and the pseudo-terminal of its serial port.
fn boot_in_flycast(flycast: &str, program: &str, home: &Path) -> (Running, Running, String) {
    let mut xvfb = Command::new(dc_run::find_xvfb().unwrap());
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "160x120x24"]).stdout(Stdio::piped());
    let mut screen = Running(xvfb.spawn().unwrap());
    let display = BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let settings = "config:UseReios=yes,config:Debug.SerialConsoleEnabled=yes,config:Debug.SerialPTY=yes,\
        config:Dreamcast.Cable=0,config:pvr.rend=0,config:rend.Resolution=120,window:width=160,window:height=120,\
        audio:backend=null,config:FetchBoxart=no,config:UploadCrashLogs=no,config:DiscordPresence=no,\
        config:Debug.GDBEnabled=no,network:EnableUPnP=no,network:DCNet=no";
    let mut command = Command::new(flycast);
    command.args(["-config", settings, program]).env("DISPLAY", format!(":{display}")).env("SDL_VIDEODRIVER", "x11");
    command.env("XDG_CONFIG_HOME", home).env("XDG_DATA_HOME", home).current_dir(home).stderr(Stdio::piped());
    let mut emulator = Running(command.spawn().unwrap());
    let mut log = BufReader::new(emulator.0.stderr.take().unwrap()).lines().map_while(Result::ok);
    let terminal = log.find_map(|line| Some(line.split_once("Pseudoterminal is at ")?.1.trim().to_owned())).unwrap();
    std::thread::spawn(move || log.count());
    (emulator, screen, terminal)
}

#[test]
fn real_dcload_in_flycast_runs_the_tests_twice_and_sees_an_edit() {
    let Some([tool, dcload, flycast]) = peers(["DC_TOOL_SERIAL", "DC_DCLOAD_SERIAL", "DC_FLYCAST"]) else { return };
    let project = project("real-link");
    project.expect(0, "test --test link --no-run");
    project.expect(0, "build --no-disc");
    let home = tempfile::tempdir().unwrap();
    let (_emulator, _screen, terminal) = boot_in_flycast(&flycast, &dcload, home.path());
    let command = |words: &str| {
        let mut command = project.command(&format!("{words} --on serial:{terminal} --link-timeout 30"));
        command.env("DC_TOOL", &tool).env_remove("DC_RESET").env_remove("DC_BAUD");
        command
    };
    for words in ["test --test link --no-capture --timeout 60 --bless", "test --test link --no-capture --timeout 60"] {
        let output = expect(0, &mut command(words)).output;
        for part in ["the host says: first draft", "cannot be set to cable=rgb", "3 passed; 0 failed; 2 ignored"] {
            assert_has(&output, part);
        }
    }
    assert_shows_numbers(&project.folder.join("tests/screenshots/numbers.console.png"));

    let mut run = command("run --timeout 120").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "first draft");
    project.write("files/note.txt", "edited meanwhile");
    assert_eq!((lines.last().unwrap().as_str(), run.wait().unwrap().code()), ("edited meanwhile", Some(7)));
}

/// Answers dc-tool as dcload-ip would for a program that prints `text` and ends. Gives what was uploaded, and where.
fn play_dcload_ip(socket: &std::net::UdpSocket, text: &[u8]) -> (u32, Vec<u8>) {
    const BROADBAND_ADAPTER: u32 = 0o400;
    let (mut packet, mut uploaded) = ([0; 2048], (0, Vec::new()));
    loop {
        let (length, tool) = socket.recv_from(&mut packet).unwrap();
        let address = u32::from_be_bytes(*packet[4..].first_chunk().unwrap());
        let send = |tag: &[u8], words: [u32; 2], rest: &[u8]| {
            socket.send_to(&[tag, words.map(u32::to_be_bytes).as_flattened(), rest].concat(), tool).unwrap();
        };
        match &packet[..4] {
            b"VERS" => send(b"VERS", [BROADBAND_ADAPTER, 5], b"mock\0"),
            b"PBIN" => uploaded = (address, packet[12..length].to_vec()),
            b"EXEC" => {
                send(b"EXEC", [address, 0], b"");
                send(b"DC02", [1, 0x8C10_0000], &(text.len() as u32).to_be_bytes());
            }
            b"SBIQ" => {
                send(b"SBIN", [address, text.len() as u32], text);
                send(b"DBIN", [0, 0], b"");
            }
            b"RETV" => {
                send(b"DC00", [0, 0], b"");
                return uploaded;
            }
            tag => send(tag, [0, 0], b""),
        }
    }
}

#[test]
fn real_dc_tool_ip_talks_to_a_mock_on_loopback() {
    let Some([tool]) = peers(["DC_TOOL_IP"]) else { return };
    let folder = tempfile::tempdir().unwrap();
    let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
    let mut command = cargo_dc(&format!("run --on ip:{}", socket.local_addr().unwrap()));
    command.arg(write_elf(folder.path())).env("DC_TOOL", tool).env_remove("DC_RESET");
    std::thread::scope(|scope| {
        let console = scope.spawn(|| play_dcload_ip(&socket, b"hello\n\x1b_dc:exit=7\x1b\\"));
        assert_eq!(expect(7, &mut command).output, "hello\n");
        assert_eq!(console.join().unwrap(), (0x8C01_0000, vec![0xFE, 0xAF, 0x09, 0x00]));
    });
    assert_has(&expect(1, command.args(["--link-timeout", "0.2"])).errors, "the address is not the one");
}

#[test]
fn the_examples_run_in_lxdream() {
    let Some(_) = peers(["DC_LXDREAM"]) else { return };
    let run = |words: &str| {
        let mut command = cargo_dc(&format!("run --on lxdream --timeout 120 {words}"));
        command.current_dir(repository());
        command
    };
    assert_has(&expect(0, &mut run("-p hello")).output, "[1, 2, 3]");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("viewer.png");
    assert_has(&expect(0, run("-p viewer --frames 90 --screenshot").arg(&path)).output, "triangles");
    let picture = Picture::load(&path).unwrap();
    let colours: std::collections::BTreeSet<_> = (0..640).map(|x| picture.pixel(x, 260)).collect();
    assert!(colours.len() > 20, "a row through the island has {} colours", colours.len());
}
