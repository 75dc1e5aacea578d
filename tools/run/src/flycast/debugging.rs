//! GDB in Flycast: our stub on its serial port, or its own server.

use crate::console::Event;
use crate::gdb::{self, Bridge, Gdb, GdbServer};
use crate::process::{START_LIMIT, log_tail};
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

pub(super) struct Debugging {
    route: Route,
    started: Instant,
}

enum Route {
    Stub {
        bridge: Box<Bridge>,
        line: Option<File>,
        events: Sender<Event>,
    },
    /// Flycast's server is at `port`. It has `gdb` until it has been joined to that.
    Own {
        gdb: Option<Gdb>,
        port: u16,
    },
}

impl Debugging {
    pub fn prepare(gdb: &Gdb, events: Sender<Event>) -> Result<Self> {
        let route = match gdb.server {
            GdbServer::Stub if cfg!(not(unix)) => {
                bail!("Flycast's serial port cannot receive on this system; use `--on sim`, or `--gdb-server own`")
            }
            GdbServer::Stub => Route::Stub { bridge: Box::new(Bridge::open(gdb)?), line: None, events },
            GdbServer::Own => {
                let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
                Route::Own { gdb: Some(gdb.clone()), port }
            }
        };
        Ok(Self { route, started: Instant::now() })
    }

    /// The value for `-config`.
    pub fn settings(&self) -> String {
        match self.route {
            // Its recompiler gives up at a breakpoint in a delay slot.
            Route::Stub { .. } => "config:Debug.SerialPTY=yes,config:Dynarec.Enabled=no".into(),
            // Its server stops the emulator from a thread of its own.
            Route::Own { port, .. } => format!(
                "config:Debug.GDBEnabled=yes,config:Debug.GDBWaitForConnection=yes,config:Debug.GDBPort={port},\
                 config:rend.ThreadedRendering=yes,config:Dynarec.Enabled=no"
            ),
        }
    }

    /// Connects what is not connected yet, and passes on GDB's bytes.
    pub fn serve(&mut self, log: &Path) -> Result<()> {
        let is_late = self.started.elapsed() > START_LIMIT;
        match &mut self.route {
            // If Flycast has gone, that is reported.
            Route::Stub { bridge, line: Some(line), .. } => _ = line.write_all(&bridge.for_console()),
            Route::Stub { line, events, .. } => match after(log, "Pseudoterminal is at ") {
                Some(path) => *line = Some(open_line(&path, events.clone())?),
                None if is_late => bail!("Flycast did not open its serial port{}", log_tail(log)),
                None => {}
            },
            Route::Own { gdb: None, .. } => {}
            Route::Own { gdb, port } => match TcpStream::connect((Ipv4Addr::LOCALHOST, *port)) {
                Ok(server) => {
                    load_program(&server).context("Flycast's GDB server does not answer")?;
                    let listener = gdb.take().as_ref().map(Gdb::listen).transpose()?;
                    std::thread::spawn(move || listener?.accept().map(|(gdb, _)| gdb::join(&gdb, &server)).ok());
                }
                Err(_) if is_late => bail!("this Flycast has no GDB server; leave out `--gdb-server own`"),
                Err(_) => {}
            },
        }
        Ok(())
    }

    /// The program's own bytes, among those from the serial port.
    pub fn filter(&mut self, bytes: Vec<u8>) -> Vec<u8> {
        if let Route::Stub { bridge, .. } = &mut self.route { bridge.take_from_console(&bytes) } else { bytes }
    }
}

/// The rest of the line of Flycast's log that has `words`.
fn after(log: &Path, words: &str) -> Option<String> {
    let log = fs::read(log).ok()?;
    Some(String::from_utf8_lossy(&log).split_once(words)?.1.split_once('\n')?.0.trim().into())
}

/// The first step of Flycast's BIOS loads the program, which would wipe out GDB's breakpoints.
fn load_program(mut server: &TcpStream) -> std::io::Result<()> {
    server.set_read_timeout(Some(Duration::from_secs(30)))?;
    server.write_all(b"$s#73")?;
    let mut reply = BufReader::with_capacity(1, server);
    reply.read_until(b'#', &mut Vec::new())?;
    reply.read_exact(&mut [0; 2])?;
    server.set_read_timeout(None)
}

fn open_line(path: &str, events: Sender<Event>) -> Result<File> {
    let line = open_raw(path).with_context(|| format!("cannot open Flycast's serial port, {path}"))?;
    let mut reader = line.try_clone()?;
    std::thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            _ = events.send(Event::Sent(buffer[..count].to_vec()));
        }
    });
    Ok(line)
}

#[cfg(unix)]
fn open_raw(path: &str) -> std::io::Result<File> {
    use rustix::fs::{Mode, OFlags};
    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
    let line = rustix::fs::open(path, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
    let mut settings = tcgetattr(&line)?;
    settings.make_raw();
    tcsetattr(&line, OptionalActions::Now, &settings)?;
    Ok(line.into())
}

#[cfg(not(unix))]
fn open_raw(_: &str) -> std::io::Result<File> {
    Err(std::io::ErrorKind::Unsupported.into())
}
